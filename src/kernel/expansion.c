// Opens several boards in turns, so that one board's table entries arrive while the others compute.
#include "kernel/workspace.h"

/** What is known of the board that a strand works on. */
struct record {
    const struct query *query; // NULL while the strand is idle
    int64_t estimate;
    struct iteration iterations[MAX_PATH / BOUND_STEP + 1];
    size_t iteration_count;
    double began; // the present iteration, on the loom's `share`
};

/** Boards are placed several at a time, because that too waits for memory. */
enum { PLACED_TOGETHER = 4 };

struct loom {
    struct workspace *workspace;
    const struct feed *feed;
    struct watch *watch;
    struct error *error;
    bool dry, failed;

    struct record records[STRANDS];
    struct strand *last; // to take a turn
    int busy;            // strands
    double share, now;   // the seconds that a strand busy from the start would have had, and when

    struct block starts; // of the boards that were taken and wait for a strand
    const struct query *queries[PLACED_TOGETHER];
    uint32_t estimates[BLOCK_NODES];
    int taken, begun;
};

static void share_out_time(struct loom *loom)
{
    double now = watch_clock(loom->watch);
    if (loom->busy > 0)
        loom->share += (now - loom->now) / loom->busy;
    loom->now = now;
}

// The time that the feed takes is nobody's.
static void give(struct loom *loom, const struct query *query, const struct opening *opening)
{
    loom->feed->give(loom->feed->context, query, opening);
    loom->now = watch_clock(loom->watch);
}

static void take_boards(struct loom *loom)
{
    const struct board *boards[PLACED_TOGETHER];
    loom->taken = loom->begun = 0;
    while (loom->taken < PLACED_TOGETHER && !loom->dry) {
        const struct query *query = loom->feed->take(loom->feed->context);
        loom->dry = !query;
        if (query) {
            boards[loom->taken] = &query->board;
            loom->queries[loom->taken++] = query;
        }
    }
    loom->now = watch_clock(loom->watch);
    if (loom->taken > 0 && !strand_place(loom->workspace->strands, boards, loom->taken,
                                         &loom->starts, loom->estimates, loom->error)) {
        loom->failed = true;
        for (int i = 0; i < loom->taken; i++)
            loom->estimates[i] = 0;
    }
}

/** Gives back the next waiting board with no more than its estimate. */
static void give_unsearched(struct loom *loom, enum outcome outcome)
{
    static const struct iteration met_the_goal = {0};
    int64_t estimate = loom->estimates[loom->begun];
    struct opening opening = {.outcome = outcome,
                              .estimate = estimate,
                              .lower_bound = estimate,
                              .iterations = &met_the_goal,
                              .iteration_count = outcome == OUTCOME_SOLVED};
    give(loom, loom->queries[loom->begun++], &opening);
}

static void employ(struct loom *loom, struct strand *strand, struct record *record)
{
    while (!record->query) {
        if (loom->begun == loom->taken)
            take_boards(loom);
        if (loom->begun == loom->taken || loom->failed)
            return;
        uint32_t estimate = loom->estimates[loom->begun];
        if (estimate > loom->queries[loom->begun]->ceiling) {
            give_unsearched(loom, OUTCOME_ABOVE_CEILING);
        } else if (estimate == 0) {
            give_unsearched(loom, OUTCOME_SOLVED);
        } else {
            strand_begin(strand, node_in_block(loom->starts.words, loom->begun), estimate);
            record->query = loom->queries[loom->begun++];
            record->estimate = estimate;
            record->iteration_count = 0;
            record->began = loom->share;
            loom->busy++;
        }
    }
}

static void end_iteration(struct loom *loom, const struct dive *dive, struct record *record,
                          bool complete)
{
    share_out_time(loom);
    struct effort effort = {dive->expanded, dive->generated, loom->share - record->began};
    record->iterations[record->iteration_count++] =
        (struct iteration){dive->bound, effort, complete};
    record->began = loom->share;
}

static void finish(struct loom *loom, struct record *record, struct opening opening)
{
    opening.estimate = record->estimate;
    opening.iterations = record->iterations;
    opening.iteration_count = record->iteration_count;
    give(loom, record->query, &opening);
    record->query = NULL;
    loom->busy--;
}

static void finish_solved(struct loom *loom, const struct strand *strand, struct record *record)
{
    uint8_t moves[MAX_PATH];
    uint32_t length = node_moves(strand->goal, strand->dive.model->path_field, 0, moves);
    end_iteration(loom, &strand->dive, record, false);
    finish(loom, record,
           (struct opening){
               .outcome = OUTCOME_SOLVED, .lower_bound = length, .moves = moves, .length = length});
}

static void go_past_iteration(struct loom *loom, struct strand *strand, struct record *record)
{
    const struct model *model = strand->dive.model;
    int64_t next = strand->dive.bound + BOUND_STEP;
    end_iteration(loom, &strand->dive, record, true);
    if (next > record->query->ceiling) {
        finish(loom, record,
               (struct opening){.outcome = OUTCOME_ABOVE_CEILING, .lower_bound = next});
    } else if (next > model->longest) {
        loom->failed = true;
        error_set(loom->error, FAULT_FAILED,
                  "a board has no solution within %u moves; check the "
                  "table %s with `tilestar tables verify`",
                  model->longest, model->tables);
    } else if (strand_is_frozen(strand)) {
        struct opening opening = {.outcome = OUTCOME_FROZEN,
                                  .lower_bound = next,
                                  .next_bound = next,
                                  .frontier_size = strand->frontier.count,
                                  .frontier_hash = frontier_hash(&strand->frontier, model)};
        workspace_keep_frozen(loom->workspace, strand, &record->query->board);
        finish(loom, record, opening);
    } else {
        strand_deepen(strand);
    }
}

static void take_turn(struct loom *loom, struct strand *strand, struct record *record)
{
    enum strand_event event = strand_advance(strand);
    strand->stepper->locate(&loom->last->dive, &loom->last->step);
    loom->last = strand;
    if (event == STRAND_STEPPED)
        return;
    if (event == STRAND_SOLVED)
        finish_solved(loom, strand, record);
    else
        go_past_iteration(loom, strand, record);
    if (!loom->failed)
        employ(loom, strand, record);
}

static void give_back_the_rest(struct loom *loom)
{
    for (int i = 0; i < STRANDS; i++) {
        const struct dive *dive = &loom->workspace->strands[i].dive;
        struct record *record = &loom->records[i];
        if (!record->query)
            continue;
        if (!loom->failed)
            end_iteration(loom, dive, record, false);
        finish(loom, record,
               (struct opening){.outcome = OUTCOME_STOPPED, .lower_bound = dive->bound});
    }
    while (loom->begun < loom->taken)
        give_unsearched(loom, OUTCOME_STOPPED);
}

bool open_boards(void *workspace, const struct feed *feed, struct watch *watch, struct error *error)
{
    struct loom loom = {.workspace = workspace, .feed = feed, .watch = watch, .error = error};
    struct strand *strands = loom.last = loom.workspace->strands;
    for (int i = 0; i < STRANDS && !loom.failed; i++)
        employ(&loom, &strands[i], &loom.records[i]);
    for (int steps = 0; loom.busy > 0 && !loom.failed;) {
        for (int i = 0; i < STRANDS && !loom.failed; i++)
            if (loom.records[i].query)
                take_turn(&loom, &strands[i], &loom.records[i]);
        steps += loom.busy;
        if (steps >= STEPS_PER_LOOK) {
            steps = 0;
            if (!watch_carry_on(watch))
                break;
        }
    }
    give_back_the_rest(&loom);
    return !loom.failed;
}
