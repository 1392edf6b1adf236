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

static void keep_opening(void *context, const struct query *query, const struct opening *opening)
{
    struct driver *driver = context;
    assert_ptr_equal(query, &driver->query);
    driver->driven = (struct driven){.outcome = opening->outcome,
                                     .froze = opening->outcome == OUTCOME_FROZEN,
                                     .estimate = opening->estimate,
                                     .lower_bound = opening->lower_bound,
                                     .iteration_count = opening->iteration_count};
    for (size_t i = 0; i < opening->iteration_count; i++) {
        effort_add(&driver->driven.effort, opening->iterations[i].effort);
        if (opening->iterations[i].complete)
            driver->driven.complete = driver->driven.effort;
    }
    keep_moves(&driver->driven, opening->moves, opening->length);
    driver->bound = opening->next_bound;
    driver->roots = opening->frontier_size;
}

static bool carry_on_mostly(void *context)
{
    return random_below(context, 8) != 0;
}

/** Moves the front of `list` to `piece`: all of it without cuts, else some entries or roots. */
static void cut_piece(struct random *cuts, struct cursor *list, struct bytes *piece,
                      struct bytes *rest)
{
    uint64_t entries = cuts ? 1 + random_below(cuts, 8) : UINT64_MAX;
    for (struct subtrees next; subtrees_next(list, &next);) {
        if (entries && cuts && next.count > 1) {
            uint32_t count = 1 + (uint32_t)random_below(cuts, 1 + (next.count - 2) / 16);
            subtrees_put(piece, (struct subtrees){.first = next.first, .count = count});
            next.first += count, next.count -= count;
            entries = 0;
        }
        subtrees_put(entries ? piece : rest, next);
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
    struct bytes list = {0}, piece = {0}, rest = {0};
    struct findings findings = {0};
    struct watch watch = watch_forever();
    if (driver->cuts)
        watch.carry_on = carry_on_mostly, watch.context = driver->cuts;
    subtrees_put(&list, (struct subtrees){.count = driver->roots});
    for (int64_t bound = driver->bound; list.size;) {
        struct cursor cursor = cursor_over(&list);
        piece.size = rest.size = 0;
        cut_piece(driver->cuts, &cursor, &piece, &rest);
        struct assignment assignment = {driver->query, bound, cursor_over(&piece)};
        void *workspace = driver->workspaces[driver->cuts ? random_below(driver->cuts, 2) : 0];
        struct error error;
        findings_clear(&findings);
        assert_true(engine->search(workspace, &assignment, &watch, &findings, &error));
        effort_add(&driver->driven.effort, findings.effort);
        if (findings.overflow < driver->overflow)
            driver->overflow = findings.overflow;
        if (findings.cost != COST_NONE) {
            assert_true(findings.cost <= bound);
            keep_moves(&driver->driven, findings.moves.data, findings.moves.size);
            driver->best = findings.cost;
            if (engine->rule.branch_and_bound)
                bound = findings.cost - 1;
            else
                findings.after.size = rest.size = 0; // an earlier solution may lie in `before`
        }
        list.size = 0;
        append(&list, &findings.before);
        append(&list, &findings.after);
        append(&list, &rest);
    }
    bytes_free(&list), bytes_free(&piece), bytes_free(&rest);
    findings_free(&findings);
}

static void finish_frozen(struct driver *driver)
{
    const struct deepening_rule *rule = &driver->engine->rule;
    struct driven *driven = &driver->driven;
    while (driven->lower_bound <= driver->query.ceiling) {
        if (driver->bound > driver->query.ceiling)
            driver->bound = driver->query.ceiling;
        driver->overflow = COST_NONE;
        search_iteration(driver);
        driven->iteration_count++;
        if (driver->best != COST_NONE) {
            driven->outcome = OUTCOME_SOLVED;
            if (rule->branch_and_bound)
                driven->lower_bound = driver->best;
            return;
        }
        assert_true(driver->overflow > driver->bound && driver->overflow != COST_NONE);
        driven->complete = driven->effort;
        driven->lower_bound = driver->overflow;
        driver->bound = rule_next_bound(rule, driver->bound, driver->overflow);
    }
    driven->outcome = OUTCOME_ABOVE_CEILING;
}

struct driven drive_engine(const struct engine *engine, struct query query, struct random *cuts)
{
    struct driver driver = {.engine = engine, .query = query, .cuts = cuts, .best = COST_NONE};
    for (int i = 0; i < 2; i++)
        assert_non_null(driver.workspaces[i] = engine->workspace_create(engine));
    struct feed feed = {take_once, keep_opening, &driver};
    struct watch watch = watch_forever();
    struct error error;
    if (!engine->open(driver.workspaces[0], &feed, &watch, &error))
        fail_msg("%s", error.message);
    if (driver.driven.froze)
        finish_frozen(&driver);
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
