// Searches subtrees of one frozen frontier. Several steps share one stack and are in flight at
// once, which hides memory's latency but strays from the order of the subtrees; so what is left at
// the end is sorted. No node's fate depends on that order, so neither do the counts.
#include <stdlib.h>

#include "kernel/intake.h"
#include "kernel/workspace.h"

struct pass {
    struct workspace *workspace;
    struct dive *dive;
    struct intake intake;
    struct watch *watch;
    int steps;    // since the last look at the watch
    bool stopped; // by the watch
    bool solved;
    uint32_t goal[MAX_FIELDS]; // the first that was met, in the order of the subtrees
};

static void look_at_watch(struct pass *pass, int steps)
{
    pass->steps += steps;
    if (pass->steps < STEPS_PER_LOOK)
        return;
    pass->steps = 0;
    pass->stopped |= !watch_carry_on(pass->watch);
}

static bool regrow(struct pass *pass, const struct board *board, struct error *error)
{
    struct strand *strand = pass->workspace->strands;
    struct block starts;
    uint32_t estimates[BLOCK_NODES];
    if (!strand_place(strand, &board, 1, &starts, estimates, error))
        return false;
    strand_begin(strand, node_in_block(starts.words, 0), estimates[0]);
    while (!strand_is_frozen(strand)) {
        enum strand_event event = strand_advance(strand);
        if (event == STRAND_SOLVED || estimates[0] == 0 ||
            strand->dive.bound >= strand->dive.model->longest)
            return error_fail(error, "a board was split that has no frozen frontier");
        if (event == STRAND_EXHAUSTED)
            strand_deepen(strand);
        look_at_watch(pass, 1);
    }
    workspace_keep_frozen(pass->workspace, strand, board);
    return true;
}

// Neither node is the other's ancestor, so they differ before either path ends.
static int compare_nodes(const struct dive *dive, struct node a, struct node b)
{
    uint32_t first = node_label(a), second = node_label(b);
    for (int field = dive->model->path_field; first == second && field < dive->fields; field++) {
        first = *node_field(a, field);
        second = *node_field(b, field);
    }
    return (first > second) - (first < second);
}

static int compare_places(const void *a, const void *b, void *dive)
{
    return compare_nodes(dive, dive_node(dive, *(const uint32_t *)a),
                         dive_node(dive, *(const uint32_t *)b));
}

static struct node goal_of(struct pass *pass)
{
    return (struct node){pass->goal, 1};
}

static void settle(struct pass *pass, struct step *step)
{
    unsigned goals = pass->intake.stepper->settle(pass->dive, step);
    step->count = 0;
    for (; goals; goals &= goals - 1) {
        struct node goal = node_in_block(step->children, (size_t)__builtin_ctz(goals));
        if (!pass->solved || compare_nodes(pass->dive, goal, goal_of(pass)) < 0)
            node_copy(goal_of(pass), goal, pass->dive->fields);
        pass->solved = true;
    }
}

// A stop waits for headway: a step, or else the end of some subtrees.
static bool is_to_end(const struct pass *pass, bool has_begun)
{
    bool headway = pass->dive->generated > 0 || (has_begun && pass->dive->height == 0);
    return pass->solved || pass->intake.failed || (pass->stopped && headway);
}

static void run(struct pass *pass)
{
    struct dive *dive = pass->dive;
    struct step *steps = pass->workspace->steps;
    bool has_begun = false;
    for (int turn = 0, idle = 0; idle < STEPS_IN_FLIGHT; turn = (turn + 1) % STEPS_IN_FLIGHT) {
        struct step *step = &steps[turn];
        settle(pass, step);
        pass->intake.stepper->locate(dive, &steps[(turn + STEPS_IN_FLIGHT - 1) % STEPS_IN_FLIGHT]);
        while (dive->height < BLOCK_NODES && intake_has_more(&pass->intake) &&
               !is_to_end(pass, has_begun)) {
            look_at_watch(pass, intake_admit(&pass->intake, dive, step));
            has_begun = true;
        }
        if (dive->height == 0 || is_to_end(pass, has_begun)) {
            idle++;
            continue;
        }
        pass->intake.stepper->propose(dive, step);
        look_at_watch(pass, 1);
        idle = 0;
    }
}

/** Names the nodes on the stack, in order, up to the goal if there is one. */
static void put_leftovers(struct pass *pass, struct bytes *list)
{
    struct dive *dive = pass->dive;
    uint32_t *places = pass->workspace->leftovers;
    size_t count = 0;
    for (size_t place = dive->height; place-- > 0;)
        if (!pass->solved || compare_nodes(dive, dive_node(dive, place), goal_of(pass)) < 0)
            places[count++] = (uint32_t)place;
    qsort_r(places, count, sizeof *places, compare_places, dive);
    for (size_t i = 0; i < count; i++) {
        struct node node = dive_node(dive, places[i]);
        uint8_t moves[MAX_PATH];
        uint32_t root = node_label(node);
        uint32_t root_depth = ticket_depth(frontier_root(pass->intake.frontier, root));
        uint32_t depth = node_moves(node, dive->model->path_field, root_depth, moves);
        subtrees_put(list, (struct subtrees){root, 1, depth, moves});
    }
}

static void put_solution(struct pass *pass, struct findings *findings)
{
    uint8_t moves[MAX_PATH];
    uint32_t length = node_moves(goal_of(pass), pass->dive->model->path_field, 0, moves);
    findings->cost = length;
    bytes_put(&findings->moves, moves, length);
}

/** The least length above the bound that parity allows. No subtree ends for good below it. */
static int64_t overflow_of(const struct assignment *assignment, const struct model *model)
{
    struct board canonical = frame_board(&model->frame, &assignment->query.board);
    int apart = shape_distance(model->frame.shape, board_blank(&canonical), model->frame.blank);
    return assignment->bound + BOUND_STEP - (assignment->bound + apart) % 2;
}

bool search_subtrees(void *context, const struct assignment *assignment, struct watch *watch,
                     struct findings *findings, struct error *error)
{
    struct workspace *workspace = context;
    const struct board *board = &assignment->query.board;
    struct pass pass = {
        .workspace = workspace,
        .dive = &workspace->dive,
        .intake = {workspace->strands->stepper, &workspace->frozen, .list = assignment->subtrees},
        .watch = watch};
    bool has_frontier =
        workspace->frozen.count > 0 && board_equals(&workspace->frozen_board, board);
    if (!has_frontier && !regrow(&pass, board, error))
        return false;

    double began = watch_clock(watch);
    dive_begin(pass.dive, assignment->bound);
    run(&pass);
    if (pass.intake.failed)
        return error_fail(error, "a subtree was named that the board's frontier does not have");
    put_leftovers(&pass, &findings->before);
    if (pass.solved)
        put_solution(&pass, findings);
    else
        intake_put_rest(&pass.intake, &findings->before);
    findings->overflow = overflow_of(assignment, pass.dive->model);
    findings->effort =
        (struct effort){pass.dive->expanded, pass.dive->generated, watch_clock(watch) - began};
    return !findings_failed(findings) || error_no_memory(error);
}
