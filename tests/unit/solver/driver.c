#include "solver/driver.h"

#include <string.h>

#include "support.h"
#include "textbook/textbook.h"

struct driver {
    const struct engine *engine;
    struct query query;
    bool taken;
    struct random *cuts;
    void *workspaces[2];
    int64_t bound, overflow, best;
    uint32_t roots;
    struct driven driven;
};

static const struct query *take_once(void *context)
{
    struct driver *driver = context;
    bool taken = driver->taken;
    driver->taken = true;
    return taken ? NULL : &driver->query;
}

static void keep_moves(struct driven *driven, const uint8_t *moves, size_t length)
{
    assert_true(length <= LONGEST_TESTED);
    if (length)
        memcpy(driven->moves, moves, length);
    driven->length = length;
}

static void keep_iteration(struct driven *driven, struct iteration iteration)
{
    assert_true(driven->iteration_count < LONGEST_TESTED);
    driven->iterations[driven->iteration_count++] = iteration;
}

static void keep_expansion(void *context, const struct query *query,
                           const struct expansion *expansion)
{
    struct driver *driver = context;
    assert_ptr_equal(query, &driver->query);
    driver->driven = (struct driven){.outcome = expansion->outcome,
                                     .reached_limit = expansion->outcome == OUTCOME_FRONTIER_LIMIT,
                                     .estimate = expansion->estimate,
                                     .lower_bound = expansion->lower_bound};
    for (size_t i = 0; i < expansion->iteration_count; i++) {
        keep_iteration(&driver->driven, expansion->iterations[i]);
        effort_add(&driver->driven.effort, expansion->iterations[i].effort);
        if (expansion->iterations[i].complete)
            driver->driven.complete = driver->driven.effort;
    }
    keep_moves(&driver->driven, expansion->moves, expansion->length);
    driver->bound = expansion->next_bound;
    driver->roots = expansion->frontier_size;
}

static bool carry_on_mostly(void *context)
{
    return random_below(context, 8) != 0;
}

/** Moves the front of `list` to `item`: all of it without cuts, else some entries or roots. */
static void cut_item(struct random *cuts, struct cursor *list, struct bytes *item,
                     struct bytes *rest)
{
    uint64_t entries = cuts ? 1 + random_below(cuts, 8) : UINT64_MAX;
    for (struct subtrees next; subtrees_next(list, &next);) {
        if (entries && cuts && next.count > 1) {
            uint32_t count = 1 + (uint32_t)random_below(cuts, 1 + (next.count - 2) / 16);
            subtrees_put(item, (struct subtrees){.first = next.first, .count = count});
            next.first += count, next.count -= count;
            entries = 0;
        }
        subtrees_put(entries ? item : rest, next);
        entries -= entries > 0;
    }
}

static void append(struct bytes *list, const struct bytes *more)
{
    if (more->size)
        bytes_put(list, more->data, more->size);
}

static void search_iteration(struct driver *driver)
{
    const struct engine *engine = driver->engine;
    struct bytes list = {0}, item = {0}, rest = {0};
    struct task_result result = {0};
    struct poller poller = poller_idle();
    if (driver->cuts)
        poller.carry_on = carry_on_mostly, poller.context = driver->cuts;
    subtrees_put(&list, (struct subtrees){.count = driver->roots});
    for (int64_t bound = driver->bound; list.size;) {
        struct cursor cursor = cursor_over(&list);
        item.size = rest.size = 0;
        cut_item(driver->cuts, &cursor, &item, &rest);
        struct assignment assignment = {driver->query, bound, .subtrees = cursor_over(&item)};
        void *workspace = driver->workspaces[driver->cuts ? random_below(driver->cuts, 2) : 0];
        struct error error;
        task_result_clear(&result);
        assert_true(engine->search(workspace, &assignment, &poller, &result, &error));
        effort_add(&driver->driven.effort, result.effort);
        if (result.overflow < driver->overflow)
            driver->overflow = result.overflow;
        if (result.cost != COST_NONE) {
            assert_true(result.cost <= bound);
            keep_moves(&driver->driven, result.moves.data, result.moves.size);
            driver->best = result.cost;
            if (engine->rule.branch_and_bound)
                bound = result.cost - 1;
            else
                result.after.size = rest.size = 0; // an earlier solution may lie in `before`
        }
        list.size = 0;
        append(&list, &result.before);
        append(&list, &result.after);
        append(&list, &rest);
    }
    bytes_free(&list), bytes_free(&item), bytes_free(&rest);
    task_result_free(&result);
}

static void finish_split(struct driver *driver)
{
    const struct deepening_rule *rule = &driver->engine->rule;
    struct driven *driven = &driver->driven;
    while (driven->lower_bound <= driver->query.ceiling) {
        if (driver->bound > driver->query.ceiling)
            driver->bound = driver->query.ceiling;
        driver->overflow = COST_NONE;
        uint64_t before = driven->effort.generated;
        search_iteration(driver);
        keep_iteration(driven, (struct iteration){driver->bound,
                                                  {.generated = driven->effort.generated - before},
                                                  .complete = driver->best == COST_NONE});
        if (driver->best != COST_NONE) {
            driven->outcome = OUTCOME_SOLVED;
            if (rule->branch_and_bound)
                driven->lower_bound = driver->best;
            return;
        }
        assert_true(driver->overflow > driver->bound && driver->overflow != COST_NONE);
        driven->complete = driven->effort;
        driven->lower_bound = driver->overflow;
        struct deepening_rule adapted =
            rule_adapted(rule, driven->iterations, driven->iteration_count);
        driver->bound = rule_next_bound(&adapted, driver->bound, driver->overflow);
    }
    driven->outcome = OUTCOME_ABOVE_CEILING;
}

struct driven drive_engine(const struct engine *engine, struct query query, struct random *cuts)
{
    struct driver driver = {.engine = engine, .query = query, .cuts = cuts, .best = COST_NONE};
    for (int i = 0; i < 2; i++)
        assert_non_null(driver.workspaces[i] = engine->workspace_create(engine));
    struct feed feed = {take_once, keep_expansion, &driver};
    struct poller poller = poller_idle();
    struct error error;
    if (!engine->expand(driver.workspaces[0], &feed, &poller, &error))
        fail_msg("%s", error.message);
    if (driver.driven.reached_limit)
        finish_split(&driver);
    for (int i = 0; i < 2; i++)
        engine->workspace_destroy(driver.workspaces[i]);
    return driver.driven;
}

struct engine *open_textbook(const struct method *method)
{
    struct table_store store = {.folder = test_tables_folder(), .threads = 2};
    struct error error;
    struct engine *engine = textbook_engine_open(method, &store, &error);
    if (!engine)
        fail_msg("%s", error.message);
    return engine;
}
