// Finds the boards that lack an answer, a segment at a time, and deals them.
#include "job/store_state.h"

#include "base/clock.h"

#include <inttypes.h>
#include <string.h>

// The file is finished a few syncs after the last board, so they come faster as the end nears.
#define SYNCS_IN_TIME_LEFT 32
#define SHORTEST_SYNC_GAP 0.02

/** How many of the segment's answers met a limit below this attempt's, or a few more. */
static bool count_limits(struct store_run *run, uint64_t segment, uint32_t *limits,
                         struct error *error)
{
    struct cursor entries = index_entries(&run->index, segment);
    struct summary in_sources;
    uint32_t packed = 0;
    *limits = 0;
    for (struct index_entry entry; entry_next(&entries, &entry);) {
        packed = entry.kind == ENTRY_SEGMENT ? entry.summary.boards : packed;
        if (board_limits_exceed(run->plan.limits, entry.summary.least_limits))
            *limits += summary_at_limit(&entry.summary);
    }
    if (!run->plan.reopens_sources || sources_in_segment(run->plan.sources, segment) <= packed)
        return true;
    if (!source_reader_summarize(&run->dealing.reader->sources, segment, &in_sources, error))
        return false;
    *limits += summary_at_limit(&in_sources);
    return true;
}

static void set_open(struct store_run *run, uint64_t segment, uint32_t open)
{
    struct segment_state *state = state_of(run, segment);
    uint64_t done_now = run->done - run->done_before;
    run->done = run->done + state->open - open;
    run->done_before = run->done > done_now ? run->done - done_now : 0;
    state->open = open;
}

static bool estimate_open(struct store_run *run, uint64_t segment, struct error *error)
{
    bool has[SEGMENT_BOARDS];
    uint32_t limits, answered = index_mark(&run->index, segment,
                                           sources_in_segment(run->plan.sources, segment), has);
    if (!count_limits(run, segment, &limits, error))
        return false;
    answered -= limits < answered ? limits : answered;
    set_open(run, segment, segment_size(run->plan.description, segment) - answered);
    return true;
}

static bool add_segment(struct store_run *run, struct error *error)
{
    struct segment_state state = {.open = segment_size(run->plan.description, known_segments(run))};
    bytes_put(&run->segments, &state, sizeof state);
    return !run->segments.failed || error_no_memory(error);
}

bool open_boards_count(struct store_run *run, struct error *error)
{
    run->dealing.board = SEGMENT_BOARDS;
    run->dealing.reader =
        segment_reader_create(&run->index.files, run->plan.description, run->plan.sources, error);
    bool counted = run->dealing.reader;
    for (uint64_t segment = 0; counted && (segment < index_end(&run->index) ||
                                           sources_in_segment(run->plan.sources, segment));
         segment++)
        counted = (!atomic_load(run->plan.console->stop) || error_stopped(error)) &&
                  add_segment(run, error) && estimate_open(run, segment, error);
    return counted;
}

static bool is_at_place(struct store_index *index, const struct index_entry *entry,
                        const void *context)
{
    (void)index;
    const struct index_entry *other = context;
    return entry->offset == other->offset &&
           memcmp(&entry->log, &other->log, sizeof other->log) == 0;
}

bool open_boards_take_back(struct store_run *run, struct cursor damaged, struct error *error)
{
    char path[PATH_MAX];
    struct index_entry entry = {0};
    while (entry_next(&damaged, &entry)) {
        log_path(&run->index.files, entry.log, path);
        // Doing it again might never end.
        if (is_of_this_attempt(run, entry.log))
            return error_fail(error,
                              "what this job has just written to %s cannot be read back; run the "
                              "same command to go on",
                              path);
        console_notice(run->plan.console,
                       "%s is damaged at byte %" PRIu64 ", so the work on %" PRIu32
                       " boards is done again",
                       path, entry.offset, entry.summary.boards);
        index_drop(&run->index, entry.segment, is_at_place, &entry);
    }
    struct segment_state *state = state_of(run, entry.segment);
    state->is_dealt = state->is_packing = false;
    if (entry.segment < run->dealing.next_segment)
        run->dealing.next_segment = entry.segment;
    packing_rewind(run, entry.segment);
    return estimate_open(run, entry.segment, error);
}

static const struct checkpoint *checkpoint_of(const struct store_run *run, uint64_t number)
{
    return index_checkpoints(&run->index, number, number + 1, &(size_t){0});
}

// A board that was reopened stays open, even if this attempt's limit is lower.
static bool find_reopened(struct store_run *run, uint64_t segment, struct error *error)
{
    struct dealing *dealing = &run->dealing;
    uint64_t first = segment_first_board(run->plan.description, segment);
    for (uint32_t board = 0; board < segment_size(run->plan.description, segment); board++) {
        if (!segment_reader_has(dealing->reader, board))
            continue;
        if (!segment_reader_answer(dealing->reader, board, &run->answer, error))
            return false;
        if (answer_met_limit(&run->answer) &&
            (board_limits_exceed(run->plan.limits, run->answer.limits) ||
             checkpoint_of(run, first + board)))
            dealing->needs[board] = NEEDS_RESUMING;
    }
    return true;
}

/** Sets `*was_slow` if that took reading its answers. Leaves it undealt if they are damaged. */
static bool begin_segment(struct store_run *run, uint64_t segment, bool *was_slow,
                          struct error *error)
{
    struct dealing *dealing = &run->dealing;
    uint64_t first = segment_first_board(run->plan.description, segment);
    uint32_t size = segment_size(run->plan.description, segment), limits, open = 0;
    bool has[SEGMENT_BOARDS];
    index_mark(&run->index, segment, sources_in_segment(run->plan.sources, segment), has);
    for (uint32_t board = 0; board < SEGMENT_BOARDS; board++)
        dealing->needs[board] = has[board] || board >= size ? NEEDS_NOTHING : NEEDS_BEGINNING;
    size_t count;
    const struct checkpoint *checkpoints =
        index_checkpoints(&run->index, first, first + size, &count);
    for (size_t at = 0; at < count; at++) {
        uint64_t board = checkpoints[at].number - first;
        *was_slow |= has[board];
        dealing->needs[board] = has[board] ? NEEDS_NOTHING : NEEDS_RESUMING;
    }
    if (!count_limits(run, segment, &limits, error))
        return false;
    if ((*was_slow |= limits > 0)) {
        if (!segment_reader_load(dealing->reader, segment, index_entries(&run->index, segment),
                                 error))
            return false;
        if (dealing->reader->damaged.size)
            return open_boards_take_back(run, cursor_over(&dealing->reader->damaged), error);
        if (!find_reopened(run, segment, error))
            return false;
    }
    for (uint32_t board = 0; board < SEGMENT_BOARDS; board++)
        open += dealing->needs[board] != NEEDS_NOTHING;
    set_open(run, segment, open);
    state_of(run, segment)->is_dealt = run->has_news = true;
    dealing->segment = segment;
    dealing->board = open ? 0 : SEGMENT_BOARDS;
    return true;
}

/** Moves on to the next board that needs something, if one is found soon enough. */
static bool find_next(struct store_run *run, enum board_need *need, struct error *error)
{
    struct dealing *dealing = &run->dealing;
    for (bool was_slow = false;;) {
        while (dealing->board < SEGMENT_BOARDS && dealing->needs[dealing->board] == NEEDS_NOTHING)
            dealing->board++;
        *need = dealing->board < SEGMENT_BOARDS ? dealing->needs[dealing->board] : NEEDS_NOTHING;
        if (*need != NEEDS_NOTHING || was_slow ||
            dealing->next_segment == segment_count(run->plan.description))
            return true;
        uint64_t segment = dealing->next_segment++;
        if ((segment == known_segments(run) && !add_segment(run, error)) ||
            (!state_of(run, segment)->is_dealt && !begin_segment(run, segment, &was_slow, error)))
            return false;
    }
}

static uint64_t next_number(const struct store_run *run)
{
    return segment_first_board(run->plan.description, run->dealing.segment) + run->dealing.board;
}

// Beams go on from the best solution and the last width. Without its iterations, only searching
// again tells how many nodes a board has had.
static bool can_go_on_from(const struct answer *answer, const struct contents *contents,
                           const struct search_config *config)
{
    if (answer->is_cut_short)
        return !contents->omit_moves && !contents->omit_iterations;
    return !config->board_nodes || !contents->omit_iterations;
}

static bool resume_board(struct store_run *run, struct board_search *search, struct error *error)
{
    const struct search_config *config = run->scheduling->plan.config;
    const struct checkpoint *checkpoint = checkpoint_of(run, next_number(run));
    if (!checkpoint) {
        if (!segment_reader_answer(run->dealing.reader, run->dealing.board, &search->answer, error))
            return false;
        if (!can_go_on_from(&search->answer, &run->plan.description->contents, config))
            answer_reset(&search->answer);
        board_search_begin(search, config, contents_labelling(&run->plan.description->contents));
        return true;
    }
    if (!board_search_decode(cursor_over(&checkpoint->search), config, search) ||
        search->answer.number != checkpoint->number)
        return error_fail(error, "the journal's record of board %" PRIu64 " is not of this run",
                          checkpoint->number + 1);
    search->stage = BOARD_TO_EXPAND; // its frontier is expanded again, and compared
    return true;
}

enum supply open_boards_supply(void *context, struct board_search *search, struct error *error)
{
    struct store_run *run = context;
    enum board_need need;
    if (!find_next(run, &need, error) ||
        (need == NEEDS_RESUMING && !resume_board(run, search, error)))
        return SUPPLY_FAILED;
    // Until the last segment is copied, damage may open boards again.
    if (need != NEEDS_RESUMING)
        return run->packing.copied == segment_count(run->plan.description) ? SUPPLY_ENDED
                                                                           : SUPPLY_LATER;
    run->dealing.board++;
    run->dealing.in_flight++;
    return SUPPLY_READY;
}

uint64_t open_boards_left(void *context)
{
    const struct store_run *run = context;
    return run->plan.description->board_count - run->done - run->dealing.in_flight;
}

static double sync_gap(struct store_run *run)
{
    double seconds_left = (clock_seconds() - run->began) * (double)open_boards_left(run) /
                          (double)(run->done - run->done_before + 1);
    return fmin(fmax(seconds_left / SYNCS_IN_TIME_LEFT, SHORTEST_SYNC_GAP), SYNC_SECONDS);
}

bool open_boards_supply_range(void *context, size_t most, struct bytes *order, struct error *error)
{
    struct store_run *run = context;
    struct dealing *dealing = &run->dealing;
    const struct board_source *boards = &run->plan.boards;
    struct range range = {next_number(run), 0};
    for (; range.count < most && dealing->board < SEGMENT_BOARDS &&
           dealing->needs[dealing->board] == NEEDS_BEGINNING;
         dealing->board++)
        range.count++;
    if (!range.count)
        return true;
    dealing->in_flight += range.count;
    order_range(order, range, sync_gap(run));
    for (uint64_t at = 0; boards->next && at < range.count; at++) {
        run->answer.number = range.first + at;
        if (boards->next(boards->context, &run->answer, error) != SUPPLY_READY)
            return false;
        order_board(order, &run->answer, run->plan.description->puzzle.shape);
    }
    return true;
}
