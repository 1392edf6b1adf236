#include "tables/sweep.h"

#include <string.h>

#include "tables/pages.h"

// A slot's cells fix the parity of its distances. So one level reads the `latest` rows of one
// parity and writes those of the other, and each row has one writer.
struct sweep {
    const struct pattern *pattern;
    const struct slots *slots;
    size_t words; // in a row
    uint64_t *seen, *latest;
    bool *active; // whether the slot's `latest` row has a bit set
    uint32_t *rerankings;
    layer_recorder *record;
    void *context;
};

// A vertical slide passes this many members at most.
static int most_passed(const struct pattern *pattern)
{
    return pattern->grid.shape.columns - 1;
}

size_t reranking_count(const struct pattern *pattern)
{
    return (size_t)rank_count(pattern->members) * pattern->members * (2 * most_passed(pattern) + 1);
}

const uint32_t *reranking(const struct pattern *pattern, const uint32_t *rerankings, int from,
                          int to)
{
    int reach = most_passed(pattern);
    size_t number = from * (2 * reach + 1) + reach + to - from;
    return rerankings + number * rank_count(pattern->members);
}

int list_rerankings(int members, int reach, uint32_t rank, uint32_t after[MOST_RERANKINGS])
{
    struct placement order = placement_at(cell_bit(members) - 1, rank, members);
    int count = 0;
    for (int from = 0; from < members; from++)
        for (int to = from - reach; to <= from + reach; to++)
            after[count++] = to < 0 || to >= members
                                 ? 0
                                 : placement_rank_after(&order, from, to > from ? to + 1 : to - 1);
    return count;
}

void tabulate_rerankings(const struct pattern *pattern, uint32_t *rerankings)
{
    int members = pattern->members;
    for (uint32_t rank = 0; rank < rank_count(members); rank++) {
        uint32_t after[MOST_RERANKINGS];
        int count = list_rerankings(members, most_passed(pattern), rank, after);
        for (int way = 0; way < count; way++)
            rerankings[(size_t)way * rank_count(members) + rank] = after[way];
    }
}

static void list_edges(const struct sweep *sweep, struct layer *layer, struct edge *edges)
{
    struct slot slot = sweep->slots->list[layer->slot];
    struct slide slides[MAX_SLIDES];
    int others = layer->edge_count =
        list_slides(&sweep->pattern->grid, slot.cells, slot.region, slides);
    for (const struct slide *slide = slides; slide < slides + layer->edge_count; slide++) {
        uint32_t cells = slot.cells ^ cell_bit(slide->from) ^ cell_bit(slide->to);
        uint32_t other = slots_find(sweep->slots, cells, slide->from);
        int before = cells_before(slot.cells, slide->from), after = cells_before(cells, slide->to);
        edges[sweep->active[other] ? layer->nearer_count++ : --others] = (struct edge){
            .slide = *slide,
            .cells = cells,
            .nearer = sweep->active[other] ? sweep->latest + other * sweep->words : NULL,
            .there = reranking(sweep->pattern, sweep->rerankings, before, after),
            .back = before == after ? NULL
                                    : reranking(sweep->pattern, sweep->rerankings, after, before),
        };
    }
}

static void follow_edge(const struct edge *edge, size_t words, uint64_t *restrict reached)
{
    const uint64_t *restrict nearer = edge->nearer;
    const uint32_t *back = edge->back;
    if (!back) {
        for (size_t word = 0; word < words; word++)
            reached[word] |= nearer[word];
        return;
    }
    for (size_t word = 0; word < words; word++, back += RANKS_PER_WORD)
        for (uint64_t bits = nearer[word]; bits; bits &= bits - 1) {
            uint32_t rank = back[__builtin_ctzll(bits)];
            reached[rank / RANKS_PER_WORD] |= (uint64_t)1 << rank % RANKS_PER_WORD;
        }
}

// Finds and records the slot's placements at `distance`. Returns whether there are any.
static bool expand_slot(const struct sweep *sweep, uint32_t slot, int distance)
{
    size_t words = sweep->words;
    uint64_t *reached = sweep->latest + slot * words, *seen = sweep->seen + slot * words, any = 0;
    struct edge edges[MAX_SLIDES];
    struct layer layer = {slot, distance, reached, edges, 0, 0};
    list_edges(sweep, &layer, edges);
    if (layer.nearer_count == 0)
        return false;

    memset(reached, 0, words * sizeof *reached);
    for (int i = 0; i < layer.nearer_count; i++)
        follow_edge(&edges[i], words, reached);
    for (size_t word = 0; word < words; word++) {
        reached[word] &= ~seen[word];
        seen[word] |= reached[word];
        any |= reached[word];
    }
    if (any)
        sweep->record(sweep->context, &layer);
    return any;
}

// Threads take slots in batches of some milliseconds' work. Returns how many have new placements.
static uint64_t sweep_level(const struct sweep *sweep, int distance,
                            struct build_progress *progress, double share_done)
{
    const uint32_t count = sweep->slots->count, batch = 1 + 16384 / (sweep->words + 16);
    uint64_t active = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : active) num_threads(progress->threads)
    for (uint32_t first = 0; first < count; first += batch) {
        if (!build_progress_update(progress, share_done))
            continue;
        for (uint32_t slot = first; slot < first + batch && slot < count; slot++)
            if (pattern_is_odd(sweep->pattern, sweep->slots->list[slot].cells) == distance % 2) {
                sweep->active[slot] = expand_slot(sweep, slot, distance);
                active += sweep->active[slot];
            }
    }
    return active;
}

// Estimated from a few hundred slots, spread evenly.
static double share_seen(const struct sweep *sweep)
{
    double seen = 0, all = 0;
    for (size_t slot = 0; slot < sweep->slots->count; slot += 1 + sweep->slots->count / 256) {
        for (size_t word = 0; word < sweep->words; word++)
            seen += __builtin_popcountll(sweep->seen[slot * sweep->words + word]);
        all += rank_count(sweep->pattern->members);
    }
    return seen / all;
}

static void sweep_levels(const struct sweep *sweep, struct build_progress *progress)
{
    uint32_t goal = slots_find(sweep->slots, sweep->pattern->home, sweep->pattern->blank);
    uint64_t *row = sweep->latest + goal * sweep->words;
    row[0] = sweep->seen[goal * sweep->words] = 1;
    sweep->active[goal] = true;
    sweep->record(sweep->context, &(struct layer){.slot = goal, .ranks = row});
    for (int distance = 1; sweep_level(sweep, distance, progress, share_seen(sweep)); distance++)
        continue;
}

static uint64_t working_bytes(const struct pattern *pattern, uint32_t slot_count)
{
    return slot_count * (2 * words_per_slot(pattern->members) * sizeof(uint64_t) + sizeof(bool)) +
           reranking_count(pattern) * sizeof(uint32_t);
}

uint64_t sweep_bytes(const struct pattern *pattern, uint32_t slot_count)
{
    return working_bytes(pattern, slot_count) + 2 * sizeof(struct slot) * slot_count;
}

bool sweep_pattern(const struct pattern *pattern, const struct slots *slots, layer_recorder *record,
                   void *context, struct build_progress *progress, struct error *error)
{
    struct pages memory;
    if (!pages_allocate(&memory, working_bytes(pattern, slots->count), error))
        return false;
    struct sweep sweep = {.pattern = pattern,
                          .slots = slots,
                          .words = words_per_slot(pattern->members),
                          .seen = memory.data,
                          .record = record,
                          .context = context};
    sweep.latest = sweep.seen + slots->count * sweep.words;
    sweep.rerankings = (uint32_t *)(sweep.latest + slots->count * sweep.words);
    sweep.active = (bool *)(sweep.rerankings + reranking_count(pattern));
    tabulate_rerankings(pattern, sweep.rerankings);
    sweep_levels(&sweep, progress);
    pages_free(&memory);
    return build_progress_check(progress, error);
}
