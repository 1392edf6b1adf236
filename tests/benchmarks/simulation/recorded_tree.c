// A stand-in for the search of hard boards: it sleeps through a recorded tree, scaled to the
// seconds that the board is to take. The board itself is an easy one, which the real engine solves;
// the stand-in pretends that several iterations lead up to that length, and that the solution lies
// at a random node of the last.
//
// An iteration is a line of work, from 0 to the nodes of the recorded one. A root is a stretch of
// it, and a branch is a stretch of its root, whose two ends are written in base 4 as its moves.
#include "base/clock.h"
#include "host.h"
#include "stand_in.h"
#include "tree.h"

#include <stdio.h>
#include <stdlib.h>

#define NODES_PER_SECOND 5e7 // only for the counts that are reported

enum { DIGITS = 16 };
#define ROOT_UNITS ((double)((UINT64_C(1) << 2 * DIGITS) - 1))

static const struct recorded_tree *tree;
static struct bytes board_seconds; // of double; a board's hash picks one
static double seconds_alone;       // of all boards so far, searched in order by one thread

/** A workspace: the board whose frontier it holds. */
struct scaled_board {
    struct board board;
    struct bytes moves;
    double seconds;      // in order, up to the solution
    double solution_at;  // on the line of work
    double node_seconds; // of the last iteration
    int64_t first_bound; // of those that are split
    struct random random;
};

static void take_board(struct scaled_board *self, const struct query *query)
{
    self->board = query->board;
    const struct bytes *moves = &solve_for_real(&query->board)->moves;
    self->moves.size = 0;
    bytes_put(&self->moves, moves->data, moves->size);
    self->random = random_stream(hash_bytes(0, &query->board, sizeof query->board), 0);
    const double *seconds = (const double *)(const void *)board_seconds.data;
    self->seconds = seconds[random_below(&self->random, board_seconds.size / sizeof *seconds)];
    double nodes = tree->nodes_before[tree->roots];
    double share = ((double)random_below(&self->random, 1 << 30) + 0.5) / (1 << 30);
    self->solution_at = share * nodes;

    // As many iterations are split as leave the first of them longer than the frontier's expansion.
    double split_seconds = self->seconds - tree->frontier_seconds, work = share, first = 1;
    for (self->first_bound = (int64_t)self->moves.size;
         self->first_bound > 3 &&
         split_seconds * first / tree->growth / work > tree->frontier_seconds;
         self->first_bound -= 2)
        work += first /= tree->growth;
    self->node_seconds = split_seconds / work / nodes;
    host_work(fmin(self->seconds, tree->frontier_seconds));
}

static bool expand(void *workspace, const struct feed *feed, struct poller *poller,
                   struct error *error)
{
    (void)poller, (void)error;
    struct scaled_board *self = workspace;
    for (const struct query *query; (query = feed->take(feed->context));) {
        take_board(self, query);
        seconds_alone += self->seconds;
        int64_t length = (int64_t)self->moves.size, bound = self->first_bound;
        struct expansion solved = {OUTCOME_SOLVED, length, length, .moves = self->moves.data,
                                   .length = self->moves.size};
        double seconds = self->node_seconds * tree->nodes_before[tree->roots] *
                         pow(tree->growth, (double)(bound - length) / 2 - 1);
        uint64_t nodes = (uint64_t)(seconds * NODES_PER_SECOND);
        struct iteration last = {bound - 2, {nodes, nodes, seconds}, .complete = true};
        struct expansion split = {
            OUTCOME_FRONTIER_LIMIT,      bound - 2, bound, &last, 1, .next_bound = bound,
            .frontier_size = tree->roots};
        feed->give(feed->context, query, self->node_seconds > 0 ? &split : &solved);
    }
    return true;
}

/** A stretch of one root, in ROOT_UNITS. */
struct branch {
    uint32_t root;
    uint64_t from, to;
};

static struct branch branch_of(struct subtrees subtrees)
{
    struct branch branch = {subtrees.first, 0, 0};
    for (int digit = 0; digit < DIGITS; digit++) {
        branch.from = 4 * branch.from + subtrees.moves[digit];
        branch.to = 4 * branch.to + subtrees.moves[DIGITS + digit];
    }
    return branch;
}

static void put_branch(struct bytes *list, struct branch branch)
{
    uint8_t moves[2 * DIGITS];
    for (int digit = DIGITS; digit--; branch.from /= 4, branch.to /= 4) {
        moves[digit] = branch.from % 4;
        moves[DIGITS + digit] = branch.to % 4;
    }
    subtrees_put(list, (struct subtrees){branch.root, 1, 2 * DIGITS, moves});
}

static double place_of(uint32_t root, uint64_t units)
{
    const double *before = tree->nodes_before + root;
    return before[0] + (before[1] - before[0]) * ((double)units / ROOT_UNITS);
}

/** What is left of `whole` from `place` on falls into branches as at one of the recorded stops. */
static void put_leftovers(struct branch whole, double place, struct bytes *list)
{
    const double *before = tree->nodes_before + whole.root;
    uint64_t first = (uint64_t)((place - before[0]) / (before[1] - before[0]) * ROOT_UNITS);
    first = first < whole.from ? whole.from : first < whole.to ? first : whole.to;
    const struct stop *stop = &tree->stops[hash_mix(first) % RECORDED_STOPS];
    struct branch branch = {whole.root, first, first};
    for (uint32_t next = 1; next <= stop->branches; next++, branch.from = branch.to) {
        double share = stop->nodes_before[next] / stop->nodes_before[stop->branches];
        branch.to = first + (uint64_t)(share * (double)(whole.to - first));
        if (branch.to > branch.from)
            put_branch(list, branch);
    }
}

/** Searches up to `*nodes_left` of the subtrees, and lists the rest. Returns whether it solved. */
static bool search_subtrees(struct scaled_board *self, struct subtrees subtrees, bool has_solution,
                            double *nodes_left, struct bytes *rest)
{
    struct branch branch = subtrees.depth
                               ? branch_of(subtrees)
                               : (struct branch){subtrees.first, 0, (uint64_t)ROOT_UNITS};
    uint32_t last_root = subtrees.first + subtrees.count - 1;
    double from = place_of(branch.root, branch.from), to = place_of(last_root, branch.to);
    double reached = fmin(to, from + *nodes_left);
    bool solved = has_solution && from <= self->solution_at && self->solution_at < reached;
    *nodes_left -= (solved ? self->solution_at : reached) - from;
    if (solved || reached == to)
        return solved;
    *nodes_left = 0;
    while (branch.root < last_root && tree->nodes_before[branch.root + 1] <= reached)
        branch.root++;
    put_leftovers(branch, reached, rest);
    if (branch.root < last_root)
        subtrees_put(rest, (struct subtrees){branch.root + 1, last_root - branch.root, 0, NULL});
    return false;
}

// The real search also heeds a cancellation within 4 ms. Simulating those polls would take hours,
// so a task runs out its time slice, which makes the job's end later than it is.
static bool search(void *workspace, const struct assignment *assignment, struct poller *poller,
                   struct task_result *result, struct error *error)
{
    (void)error;
    struct scaled_board *self = workspace;
    if (!board_equals(&self->board, &assignment->query.board))
        take_board(self, &assignment->query);
    int64_t beyond = assignment->bound - (int64_t)self->moves.size;
    double node_seconds = self->node_seconds * pow(tree->growth, (double)beyond / 2);
    double nodes = fmax(poller->deadline - clock_seconds(), 30e-6) / node_seconds, left = nodes;
    struct cursor list = assignment->subtrees;
    bool solved = false;
    for (struct subtrees subtrees; !solved && left > 0 && subtrees_next(&list, &subtrees);)
        solved = search_subtrees(self, subtrees, beyond >= 0, &left, &result->before);
    if (solved) {
        result->cost = (int64_t)self->moves.size;
        bytes_put(&result->moves, self->moves.data, self->moves.size);
    } else {
        bytes_put(&result->before, list.data, list.size);
    }
    double seconds = (nodes - left) * node_seconds;
    uint64_t generated = (uint64_t)(seconds * NODES_PER_SECOND);
    result->effort = (struct effort){generated, generated, seconds};
    result->overflow = assignment->bound + 2;
    host_search(seconds, poller);
    return true;
}

static void *create_workspace(const struct engine *engine)
{
    (void)engine;
    return calloc(1, sizeof(struct scaled_board));
}

static void destroy_workspace(void *workspace)
{
    bytes_free(&((struct scaled_board *)workspace)->moves);
    free(workspace);
}

__attribute__((destructor)) static void print_seconds_alone(void)
{
    if (seconds_alone > 0)
        printf("Seconds alone: %f\n", seconds_alone);
}

static struct bytes read_file_named_by(const char *variable)
{
    const char *path = getenv(variable);
    FILE *file = path ? fopen(path, "rb") : NULL;
    if (!file)
        abort();
    struct bytes all = {0};
    char piece[1 << 16];
    while (!feof(file) && !ferror(file))
        bytes_put(&all, piece, fread(piece, 1, sizeof piece, file));
    fclose(file);
    return all;
}

void stand_in_recorded_tree(struct engine *engine)
{
    tree = (const void *)read_file_named_by("RECORDED_TREE").data;
    board_seconds = read_file_named_by("BOARD_SECONDS");
    engine->workspace_create = create_workspace;
    engine->workspace_destroy = destroy_workspace;
    engine->expand = expand;
    engine->search = search;
}
