// Has segments packed, and copies them into the results file. A segment's chunks depend on how many
// ragged rows come before it, so segments are counted in order; but then any number are packed at
// once. A packed segment is good for as long as the count before it holds.
#include "job/store_state.h"

#include <math.h>
#include <unistd.h>

enum {
    SEGMENTS_COUNTED_PER_STEP = 16,
    // Neighbours in a source file share chunks, which one worker need inflate only once.
    MOST_SEGMENTS_PER_TASK = 16,
    LAST_TASKS = 4, // for each worker
    SEGMENTS_PER_SYNC = 64,
};

bool packing_begin(struct store_run *run, struct error *error)
{
    struct packing *packing = &run->packing;
    char path[PATH_MAX];
    draft_path(&run->index.files, "", path);
    packing->totals.least_limits = NO_BOARD_LIMITS;
    packing->surveyed.sources = packing->adopted_file.sources = run->plan.sources;
    packing->logs.files = &run->index.files;
    return (packing->writer = results_writer_create(path, run->plan.description, error)) &&
           frame_file_open(&packing->draft, path, error);
}

void packing_free(struct store_run *run)
{
    struct packing *packing = &run->packing;
    char path[PATH_MAX];
    background_sync_finish(&packing->sync, &(struct error){0});
    results_writer_free(packing->writer);
    frame_file_close(&packing->draft);
    unlink(draft_path(&run->index.files, "", path));
    segment_reader_destroy(packing->reader);
    source_reader_free(&packing->surveyed);
    source_reader_free(&packing->adopted_file);
    log_reader_free(&packing->logs);
}

static bool is_readable(struct store_run *run, const struct index_entry *entry)
{
    return run->own->ranks == 1 || is_synced(run, entry);
}

/** Whether the segment is packed whole, to follow its `start`, and has no newer answers. */
static bool is_packed(const struct store_run *run, uint64_t segment, struct index_entry *packed)
{
    struct cursor entries = index_entries(&run->index, segment);
    return entry_next(&entries, packed) && packed->kind == ENTRY_SEGMENT && !entries.size &&
           packed->summary.boards == segment_size(run->plan.description, segment) &&
           ragged_equal(packed->start, state_of(run, segment)->start);
}

static void add_to_totals(struct store_totals *totals, const struct summary *summary)
{
    for (int status = 0; status < ANSWER_STATUSES; status++)
        totals->counts.by_status[status] += summary->by_status[status];
    totals->counts.cut_short += summary->cut_short;
    if (summary_at_limit(summary))
        totals->least_limits = board_limits_least(totals->least_limits, summary->least_limits);
}

static void count_segment(struct packing *packing, const struct summary *summary)
{
    packing->rows = ragged_sum(packing->rows, summary->rows);
    packing->counted++;
    packing->is_ready = false;
}

/** For a segment that has several answers to some board. Those may prove to be damaged. */
static bool summarize_answers(struct store_run *run, uint64_t segment, struct error *error)
{
    struct packing *packing = &run->packing;
    if (!packing->reader &&
        !(packing->reader = segment_reader_create(&run->index.files, run->plan.description,
                                                  run->plan.sources, error)))
        return false;
    if (!segment_reader_load(packing->reader, segment, index_entries(&run->index, segment), error))
        return false;
    if (packing->reader->damaged.size)
        return open_boards_take_back(run, cursor_over(&packing->reader->damaged), error);
    packing->summary = (struct summary){0};
    for (uint32_t board = 0; board < segment_size(run->plan.description, segment); board++) {
        if (!segment_reader_answer(packing->reader, board, &run->answer, error))
            return false;
        summary_add_answer(&packing->summary, &run->answer, &run->plan.description->contents);
    }
    packing->is_ready = true;
    return true;
}

/** Makes the segment ready, unless a worker could not yet read all of it. */
static bool summarize(struct store_run *run, uint64_t segment, struct error *error)
{
    struct packing *packing = &run->packing;
    struct cursor entries = index_entries(&run->index, segment);
    struct summary in_sources = {0};
    bool has_packed = false;
    packing->summary = (struct summary){0};
    for (struct index_entry entry; entry_next(&entries, &entry);) {
        if (!is_readable(run, &entry))
            return true;
        has_packed |= entry.kind == ENTRY_SEGMENT;
        summary_add(&packing->summary, &entry.summary);
    }
    if (!has_packed && !source_reader_summarize(&packing->surveyed, segment, &in_sources, error))
        return false;
    summary_add(&packing->summary, &in_sources);
    packing->is_ready = packing->summary.boards == segment_size(run->plan.description, segment);
    return packing->is_ready || summarize_answers(run, segment, error);
}

static bool adopt_if_possible(struct store_run *run, uint64_t segment, struct error *error)
{
    struct packing *packing = &run->packing;
    if (segment != packing->adopted || index_entries(&run->index, segment).size ||
        sources_in_segment(run->plan.sources, segment) < SEGMENT_BOARDS)
        return true;
    const struct results_file *file = source_reader_first_file(&packing->adopted_file, error);
    if (file && results_file_description(file)->board_count / SEGMENT_BOARDS > segment &&
        results_writer_can_adopt(run->plan.description, file)) {
        packing->adopted++;
        add_to_totals(&packing->totals, &packing->summary);
        count_segment(packing, &packing->summary);
    }
    return file;
}

/** Counts segments up to one that needs packing, or that is not complete. */
static bool count_segments(struct store_run *run, struct error *error)
{
    struct packing *packing = &run->packing;
    for (int step = 0; step < SEGMENTS_COUNTED_PER_STEP && !packing->is_ready; step++) {
        uint64_t segment = packing->counted;
        struct segment_state *state = segment < known_segments(run) ? state_of(run, segment) : NULL;
        if (!state || !state->is_dealt || state->open || state->is_packing)
            break;
        struct index_entry packed;
        state->start = packing->rows;
        if (is_packed(run, segment, &packed))
            count_segment(packing, &packed.summary);
        else if (!summarize(run, segment, error) ||
                 (packing->is_ready && !adopt_if_possible(run, segment, error)))
            return false;
        if (packing->counted == segment)
            break;
        run->has_news = true;
    }
    return true;
}

bool packing_supply(void *context, struct bytes *order, struct error *error)
{
    struct store_run *run = context;
    struct packing *packing = &run->packing;
    uint64_t share = (segment_count(run->plan.description) - packing->counted) / LAST_TASKS /
                     (uint64_t)master_workers(run->scheduling->master);
    for (uint64_t taken = 0; taken <= share && taken < MOST_SEGMENTS_PER_TASK; taken++) {
        if (!count_segments(run, error))
            return false;
        struct cursor entries = index_entries(&run->index, packing->counted);
        if (!packing->is_ready || (taken > 0 && entries.size))
            break;
        order_pack(order, packing->counted, packing->rows, entries);
        state_of(run, packing->counted)->is_packing = run->has_news = true;
        count_segment(packing, &packing->summary);
        if (entries.size)
            break;
    }
    return !order->failed || error_no_memory(error);
}

/** Of a segment that is counted. */
static struct ragged_rows end_of(const struct store_run *run, uint64_t segment)
{
    return segment + 1 == run->packing.counted ? run->packing.rows
                                               : state_of(run, segment + 1)->start;
}

void packing_note(struct store_run *run, const struct index_entry *packed)
{
    state_of(run, packed->segment)->is_packing = false;
    // Its answers are the truth, should their entries have counted otherwise.
    if (packed->segment < run->packing.counted &&
        !ragged_equal(ragged_sum(packed->start, packed->summary.rows),
                      end_of(run, packed->segment)))
        packing_rewind(run, packed->segment);
}

/** Copies the next segment, if it is there to be read. */
static bool copy_segment(struct store_run *run, struct error *error)
{
    struct packing *packing = &run->packing;
    uint64_t segment = packing->copied;
    struct index_entry packed;
    if (segment < packing->adopted) {
        packing->copied++;
        return results_writer_adopt(packing->writer,
                                    results_reader_file(packing->adopted_file.answers),
                                    end_of(run, segment), error);
    }
    if (segment == packing->counted || state_of(run, segment)->is_packing ||
        !is_packed(run, segment, &packed) || !is_readable(run, &packed))
        return true;
    enum frame_state state = log_reader_read(&packing->logs, &packed, error);
    if (state == FRAME_DAMAGED) {
        run->scratch.size = 0;
        entry_encode(&packed, &run->scratch);
        return open_boards_take_back(run, cursor_over(&run->scratch), error);
    }
    packing->copied++;
    add_to_totals(&packing->totals, &packed.summary);
    return state == FRAME_WHOLE &&
           results_writer_add(packing->writer, cursor_over(&packing->logs.payload), error);
}

// The results file is synced as it grows, so that little is left to wait for at the end.
static bool sync_draft(struct packing *packing, struct error *error)
{
    if (packing->copied < packing->synced + SEGMENTS_PER_SYNC ||
        (packing->sync.is_started && !background_sync_is_done(&packing->sync)))
        return true;
    packing->synced = packing->copied;
    return background_sync_finish(&packing->sync, error) &&
           background_sync_start(&packing->sync, packing->draft, (struct frame_file){0}, error);
}

bool packing_step(struct store_run *run, bool *more, struct error *error)
{
    uint64_t copied = run->packing.copied;
    run->has_news = false;
    bool stepped =
        count_segments(run, error) && copy_segment(run, error) && sync_draft(&run->packing, error);
    *more = run->has_news |= run->packing.copied > copied;
    return stepped;
}

uint64_t packing_boards_packed(const struct store_run *run)
{
    uint64_t boards = run->packing.adopted * SEGMENT_BOARDS;
    for (uint64_t segment = run->packing.adopted; segment < index_end(&run->index); segment++) {
        struct cursor entries = index_entries(&run->index, segment);
        struct index_entry packed;
        boards += entry_of_packed(&entries, &packed) ? packed.summary.boards : 0;
    }
    return boards;
}
