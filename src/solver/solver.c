#include "solver/solver.h"

#include <math.h>

#include "base/clock.h"

bool solver_init(struct solver *solver, const struct engine *engine,
                 const struct search_config *config, struct error *error)
{
    *solver = (struct solver){
        .engine = engine, .config = config, .workspace = engine->workspace_create(engine)};
    return solver->workspace || error_no_memory(error);
}

void solver_free(struct solver *solver)
{
    if (solver->workspace)
        solver->engine->workspace_destroy(solver->workspace);
    task_result_free(&solver->result);
    solver->workspace = NULL;
}

bool solver_search(struct solver *solver, const struct assignment *assignment, double time_slice,
                   struct poller *poller, struct error *error)
{
    task_result_clear(&solver->result);
    poller->deadline = clock_seconds() + time_slice;
    if (!solver->engine->search(solver->workspace, assignment, poller, &solver->result, error))
        return false;
    solver->generated += solver->result.effort.generated;
    return true;
}

// One call of solver_advance. The engine expands the boards that await it until one reaches the
// frontier limit. That one is searched next, while its frontier is still in the workspace.
struct advance {
    struct solver *solver;
    struct poller *poller;
    struct board_search *next, *end;
    double deadline;
    bool expanded_any, reached_limit, stopped, failed;
    struct error *error;
};

static bool has_time(const struct advance *advance)
{
    return !advance->stopped && !advance->failed &&
           (!advance->expanded_any || clock_seconds() < advance->deadline);
}

static const struct query *take_query(void *context)
{
    struct advance *advance = context;
    while (advance->next < advance->end && advance->next->stage != BOARD_TO_EXPAND)
        advance->next++;
    if (advance->next == advance->end || advance->reached_limit || !has_time(advance))
        return NULL;
    advance->expanded_any = true;
    if (advance->solver->engine->expands_slowly)
        advance->poller->deadline =
            clock_seconds() + advance->solver->config->board_time - advance->next->spent;
    return &advance->next++->query;
}

static void give_expansion(void *context, const struct query *query,
                           const struct expansion *expansion)
{
    struct advance *advance = context;
    struct board_search *search = (struct board_search *)query;
    for (size_t i = 0; i < expansion->iteration_count; i++)
        advance->solver->generated += expansion->iterations[i].effort.generated;
    if (advance->failed ||
        !board_search_expanded(search, advance->solver->config, expansion, advance->error))
        advance->failed = true;
    else if (expansion->outcome == OUTCOME_FRONTIER_LIMIT)
        advance->reached_limit = true;
    else if (expansion->outcome == OUTCOME_STOPPED && clock_seconds() >= advance->poller->deadline)
        board_search_give_up(search, advance->solver->config);
    else if (expansion->outcome == OUTCOME_STOPPED)
        advance->stopped = true;
}

// A beam heeds no deadline, so the scheduler must deal it, and can then cancel it; unless it takes
// only milliseconds.
static bool has_long_beam(const struct work_list *work_list)
{
    enum { WIDEST_SHORT_BEAM = 256 };
    return work_list->choice.beam_width || work_list->beam_width > WIDEST_SHORT_BEAM;
}

static bool search_alone(struct advance *advance, struct board_search *search)
{
    struct solver *solver = advance->solver;
    while (search->stage == BOARD_SPLIT && has_time(advance)) {
        double start = clock_seconds();
        double time_left = solver->config->board_time - search->spent;
        if (time_left <= 0) {
            board_search_give_up(search, solver->config);
            break;
        }
        if (has_long_beam(&search->work_list) && isfinite(advance->deadline)) {
            advance->stopped = true;
            break;
        }
        struct work_item *item = work_list_assign(&search->work_list, WHOLE_ITEM);
        if (!item)
            return error_no_memory(advance->error);
        struct assignment assignment =
            work_list_assignment(&search->work_list, &search->query, item);
        if (!solver_search(solver, &assignment, fmin(time_left, advance->deadline - start),
                           advance->poller, advance->error))
            return false;
        if (!work_list_complete(&search->work_list, item, &solver->result, (struct cutting){0}))
            return error_no_memory(advance->error);
        if (work_list_is_complete(&search->work_list) &&
            !board_search_end_iteration(search, solver->config, advance->error))
            return false;
        search->spent += clock_seconds() - start;
        advance->poller->deadline = INFINITY;
        advance->stopped = !poller_poll(advance->poller);
    }
    return true;
}

bool solver_advance(struct solver *solver, struct board_search *searches, size_t count,
                    double time_slice, struct poller *poller, struct error *error)
{
    struct advance advance = {.solver = solver,
                              .poller = poller,
                              .end = searches + count,
                              .deadline = clock_seconds() + time_slice,
                              .error = error};
    struct feed feed = {take_query, give_expansion, &advance};
    for (struct board_search *unfinished = searches;
         unfinished < advance.end && has_time(&advance);) {
        advance.next = unfinished;
        advance.reached_limit = false;
        poller->deadline = INFINITY;
        if (!solver->engine->expand(solver->workspace, &feed, poller, error) || advance.failed)
            return false;
        for (struct board_search *search = unfinished; search < advance.next; search++)
            if (!search_alone(&advance, search))
                return false;
        while (unfinished < advance.end && unfinished->stage == BOARD_DONE)
            unfinished++;
    }
    return true;
}
