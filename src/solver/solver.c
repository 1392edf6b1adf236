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

// Each pass opens the board searches that await it, and breaks off when one freezes: its frontier
// is then still in the workspace.
struct pass {
    struct solver *solver;
    struct poller *poller;
    struct board_search *next, *end;
    double deadline;
    bool expanded_any, reached_limit, stopped, failed;
    struct error *error;
};

static bool has_time(const struct pass *pass)
{
    return !pass->stopped && !pass->failed &&
           (!pass->expanded_any || clock_seconds() < pass->deadline);
}

static const struct query *take_query(void *context)
{
    struct pass *pass = context;
    while (pass->next < pass->end && pass->next->stage != BOARD_TO_EXPAND)
        pass->next++;
    if (pass->next == pass->end || pass->reached_limit || !has_time(pass))
        return NULL;
    pass->expanded_any = true;
    if (!pass->solver->engine->splits)
        pass->poller->deadline =
            clock_seconds() + pass->solver->config->board_time - pass->next->spent;
    return &pass->next++->query;
}

static void give_expansion(void *context, const struct query *query,
                           const struct expansion *expansion)
{
    struct pass *pass = context;
    struct board_search *search = (struct board_search *)query;
    for (size_t i = 0; i < expansion->iteration_count; i++)
        pass->solver->generated += expansion->iterations[i].effort.generated;
    if (pass->failed ||
        !board_search_expanded(search, pass->solver->config, expansion, pass->error))
        pass->failed = true;
    else if (expansion->outcome == OUTCOME_FRONTIER_LIMIT)
        pass->reached_limit = true;
    else if (expansion->outcome == OUTCOME_STOPPED && clock_seconds() >= pass->poller->deadline)
        board_search_give_up(search, pass->solver->config);
    else if (expansion->outcome == OUTCOME_STOPPED)
        pass->stopped = true;
}

static bool search_alone(struct pass *pass, struct board_search *search)
{
    struct solver *solver = pass->solver;
    while (search->stage == BOARD_SPLIT && has_time(pass)) {
        double start = clock_seconds();
        double time_left = solver->config->board_time - search->spent;
        if (time_left <= 0) {
            board_search_give_up(search, solver->config);
            break;
        }
        struct work_item *item = work_list_assign(&search->work_list, WHOLE_ITEM);
        if (!item)
            return error_no_memory(pass->error);
        struct assignment assignment =
            work_list_assignment(&search->work_list, &search->query, item);
        if (!solver_search(solver, &assignment, fmin(time_left, pass->deadline - start),
                           pass->poller, pass->error))
            return false;
        if (!work_list_complete(&search->work_list, item, &solver->result, 0))
            return error_no_memory(pass->error);
        if (work_list_is_complete(&search->work_list) &&
            !board_search_end_iteration(search, solver->config, pass->error))
            return false;
        search->spent += clock_seconds() - start;
        pass->poller->deadline = INFINITY;
        pass->stopped = !poller_poll(pass->poller);
    }
    return true;
}

bool solver_advance(struct solver *solver, struct board_search *searches, size_t count,
                    double time_slice, struct poller *poller, struct error *error)
{
    struct pass pass = {.solver = solver,
                        .poller = poller,
                        .end = searches + count,
                        .deadline = clock_seconds() + time_slice,
                        .error = error};
    struct feed feed = {take_query, give_expansion, &pass};
    for (struct board_search *unfinished = searches; unfinished < pass.end && has_time(&pass);) {
        pass.next = unfinished;
        pass.reached_limit = false;
        poller->deadline = INFINITY;
        if (!solver->engine->expand(solver->workspace, &feed, poller, error) || pass.failed)
            return false;
        for (struct board_search *search = unfinished; search < pass.next; search++)
            if (!search_alone(&pass, search))
                return false;
        while (unfinished < pass.end && unfinished->stage == BOARD_DONE)
            unfinished++;
    }
    return true;
}
