#include "kernel/intake.h"

static bool is_in_frontier(const struct intake *intake, const struct dfs *dfs)
{
    const struct subtrees *named = &intake->current;
    if (named->count == 0 || (uint64_t)named->first + named->count > intake->frontier->count)
        return false;
    uint32_t root_depth = frontier_entry_depth(frontier_root(intake->frontier, named->first));
    return named->depth == 0 ||
           (named->count == 1 && (uint64_t)root_depth + named->depth <= dfs->bound);
}

/** The next single subtree. */
static bool take(struct intake *intake, const struct dfs *dfs, struct subtrees *one)
{
    if (!intake_has_more(intake))
        return false;
    if (intake->current.count == 0)
        intake->failed =
            !subtrees_next(&intake->list, &intake->current) || !is_in_frontier(intake, dfs);
    if (intake->failed)
        return false;
    *one = intake->current;
    intake->current.first++;
    intake->current.count--;
    return true;
}

// All lanes walk down together. One that reaches its node is saved, and then repeats the moves of
// the deepest.
static bool walk_down(const struct intake *intake, const struct dfs *dfs, struct step *step,
                      struct subtrees *named, int deepest, uint32_t *arrived)
{
    uint32_t *walkers = step->own.words, last = named[deepest].depth;
    for (uint32_t depth = 0;; depth++) {
        uint32_t moves[BLOCK_NODES];
        for (int lane = 0; lane < BLOCK_NODES; lane++) {
            struct node walker = node_in_block(walkers, lane);
            if (named[lane].depth == depth && named[lane].count > 0) {
                node_copy(node_in_block(arrived, lane), walker, dfs->fields);
                node_copy(walker, node_in_block(walkers, deepest), dfs->fields);
                named[lane] = (struct subtrees){.depth = last, .moves = named[deepest].moves};
            }
            if (depth == last)
                continue;
            if (named[lane].moves[depth] >= MOVE_COUNT)
                return false;
            moves[lane] = dfs->model->rules.frame.move[named[lane].moves[depth]];
            if (!(*node_field(walker, FIELD_STATE) >> moves[lane] & 1))
                return false;
        }
        if (depth == last)
            return true;
        intake->stepper->follow(dfs, step, moves);
    }
}

int intake_admit(struct intake *intake, struct dfs *dfs, struct step *step)
{
    struct subtrees taken[BLOCK_NODES], named[BLOCK_NODES];
    int count = 0;
    while (count < BLOCK_NODES && take(intake, dfs, &taken[count]))
        count++;
    if (count == 0)
        return 1;

    // The first goes in the last lane in use, and so on top. Spare lanes repeat it.
    uint32_t deferred[BLOCK_NODES], *block = step->own.words;
    int deepest = 0;
    for (int lane = 0; lane < BLOCK_NODES; lane++) {
        named[lane] = taken[lane < count ? count - 1 - lane : 0];
        deferred[lane] = frontier_root(intake->frontier, named[lane].first);
        deepest = named[lane].depth > named[deepest].depth ? lane : deepest;
    }
    intake->stepper->fetch(dfs, intake->frontier->kept, deferred, block);
    for (int lane = 0; lane < BLOCK_NODES; lane++)
        *node_field(node_in_block(block, lane), FIELD_PROGRESS) =
            named[lane].first << LABEL_SHIFT | frontier_entry_depth(deferred[lane]);

    struct block arrived;
    uint32_t depth = named[deepest].depth;
    if (depth > 0 && !walk_down(intake, dfs, step, named, deepest, arrived.words))
        intake->failed = true;
    else
        intake->stepper->admit(dfs, depth > 0 ? arrived.words : block, (unsigned)count);
    return 1 + (int)depth;
}
