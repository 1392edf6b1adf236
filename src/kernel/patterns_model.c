#include "kernel/patterns_model.h"

#include <stdlib.h>

#include "tables/sweep.h"

DECLARE_STEPPERS(patterns);

enum { LOW_WORDS = 1 << LOW_CELLS, HIGH_WORDS = 1 << HIGH_CELLS, CELLS_PER_WORD = 8 };

bool patterns_model_choose(struct shape shape, int blank, uint64_t memory,
                           struct table_identity *identity)
{
    return partition_choose(shape, blank, memory, identity) && identity->pattern_count > 1 &&
           identity->pattern_count <= WIDE_PATTERNS;
}

static bool place(const struct model *model, const struct board *boards, int count, uint32_t *block)
{
    const struct patterns_model *patterns = (const struct patterns_model *)model;
    int per_view = patterns->partition.count;
    for (int lane = 0; lane < count; lane++) {
        struct lookup lookups[MOST_VIEWS * WIDE_PATTERNS];
        if (!partition_look_up(&patterns->partition, model->views, &boards[lane], lookups))
            return false;
        struct node node = node_in_block(block, lane);
        for (int at = 0; at < model->views * per_view; at++) {
            int first = FIRST_MODEL_FIELD + at / per_view * VIEW_FIELDS, pattern = at % per_view;
            const struct placement *placement = &lookups[at].placement;
            *node_field(node, first + VIEW_PATTERNS + pattern) =
                placement->cells | (uint32_t)lookups[at].distance << patterns->distance_shift;
            *node_field(node, first + VIEW_RANKS + pattern / 2) |= placement->rank
                                                                   << pattern % 2 * 16;
        }
    }
    return true;
}

static void write_index(const struct slots *slots, uint32_t *index, uint32_t start)
{
    uint32_t *low = index + start, *high = low + LOW_WORDS, *records = high + HIGH_WORDS;
    for (int part = 0; part < LOW_WORDS; part++)
        low[part] = slots->low[part] * RECORD_WORDS;
    for (int part = 0; part < HIGH_WORDS; part++)
        high[part] = slots->high[part] * RECORD_WORDS + (uint32_t)(records - index);
    for (uint32_t slot = 0; slot < slots->count; slot++) {
        uint32_t set = slots_set_number(slots, slots->list[slot].cells), first = slots->first[set];
        uint32_t *record = records + (size_t)set * RECORD_WORDS;
        record[RECORD_WORDS - 1] |= first << FIRST_SLOT_SHIFT;
        for (uint32_t left = slots->list[slot].region; left; left &= left - 1)
            record[cells_first(left) / CELLS_PER_WORD] |= (slot - first)
                                                          << cells_first(left) % CELLS_PER_WORD * 4;
    }
}

static void write_rerankings(int members, int reach, uint16_t *rerankings)
{
    for (uint32_t rank = 0; rank < rank_count(members); rank++) {
        uint32_t after[MOST_RERANKINGS];
        int count = list_rerankings(members, reach, rank, after);
        for (int way = 0; way < count; way++)
            *rerankings++ = (uint16_t)after[way];
    }
}

/** Patterns of one size share their index and their rerankings. */
static bool index_tables(struct patterns_model *patterns, struct error *error)
{
    const struct bit_tables *bits = &patterns->partition.bits;
    uint32_t index_at[MAX_MEMBERS + 2] = {0}, reranking_at[MAX_MEMBERS + 2] = {0};
    uint32_t ways = 2 * patterns->reach + 1;
    for (int members = 0; members <= MAX_MEMBERS; members++) {
        const struct slots *slots = bits->slots[members];
        index_at[members + 1] =
            index_at[members] +
            (slots ? LOW_WORDS + HIGH_WORDS + slots->set_count * RECORD_WORDS : 0);
        reranking_at[members + 1] =
            reranking_at[members] + (slots ? rank_count(members) * members * ways : 0);
    }
    if (!pages_allocate(&patterns->index_pages, index_at[MAX_MEMBERS + 1] * sizeof(uint32_t),
                        error) ||
        !pages_allocate(&patterns->reranking_pages,
                        (reranking_at[MAX_MEMBERS + 1] + 1) * sizeof(uint16_t), error))
        return false;
    patterns->index = patterns->index_pages.data;
    patterns->rerankings = patterns->reranking_pages.data;
    for (int members = 0; members <= MAX_MEMBERS; members++)
        if (bits->slots[members]) {
            write_index(bits->slots[members], patterns->index_pages.data, index_at[members]);
            write_rerankings(members, (int)patterns->reach,
                             (uint16_t *)patterns->reranking_pages.data + reranking_at[members]);
        }
    for (int pattern = 0; pattern < patterns->partition.count; pattern++) {
        const struct pattern_table *table = &bits->patterns[pattern];
        int members = table->pattern.members;
        patterns->first_word[pattern] = (uint32_t)(table->words - bits->patterns[0].words);
        patterns->row_words[pattern] = table->row_words;
        patterns->first_low[pattern] = index_at[members];
        patterns->first_reranking[pattern] = reranking_at[members] + patterns->reach;
        patterns->rank_stride[pattern] = members * ways;
    }
    return true;
}

static void close_model(struct model *model)
{
    struct patterns_model *patterns = (struct patterns_model *)model;
    pages_free(&patterns->index_pages);
    pages_free(&patterns->reranking_pages);
    partition_close(&patterns->partition);
    free(patterns);
}

struct model *patterns_model_open(const struct table_identity *identity,
                                  const struct table_store *store, struct error *error)
{
    struct patterns_model *patterns = calloc(1, sizeof *patterns);
    if (!patterns) {
        (void)error_no_memory(error);
        return NULL;
    }
    int cells = shape_cells(table_shape(identity));
    patterns->reach = identity->columns - 1;
    // Distances stay below 64 on 5x5, and below 256 on the narrowest boards.
    patterns->distance_shift = cells > 24 ? 25 : 24;
    if (!partition_open(&patterns->partition, identity, store, error) ||
        !index_tables(patterns, error)) {
        close_model(&patterns->model);
        return NULL;
    }
    for (int cell = 0; cell < cells; cell++)
        patterns->mirror_cell[cell / 16][cell % 16] = patterns->partition.mirror.cell[cell];
    patterns->model = (struct model){.tables = patterns->partition.file.name,
                                     .entries = patterns->partition.file.data,
                                     .views = patterns->partition.views,
                                     .path_field = PATTERNS_FIELDS,
                                     .longest = MAX_PATH,
                                     .steppers = STEPPERS(patterns),
                                     .place = place,
                                     .close = close_model};
    return &patterns->model;
}
