#include "solver/solver.h"

#include <math.h>

#include "base/clock.h"

bool solver_init(struct solver *solver, const struct engine *engine, const struct terms *terms,
                 struct error *error)
{
    *solver = (struct solver){
        .engine = engine, .terms = terms, .workspace = engine->workspace_create(engine)};
    return solver->workspace || error_no_memory(error);
}

void solver_free(struct solver *solver)
{
    if (solver->workspace)
        solver->engine->workspace_destroy(solver->workspace);
    findings_free(&solver->findings);
    solver->workspace = NULL;
}

bool solver_search(struct solver *solver, const struct assignment *assignment, double allowance,
                   struct watch *watch, struct error *error)
{
    findings_clear(&solver->findings);
    watch->deadline = clock_seconds() + allowance;
    if (!solver->engine->search(solver->workspace, assignment, watch, &solver->findings, error))
        return false;
    solver->generated += solver->findings.effort.generated;
    return true;
}

// Each pass opens the pursuits that await it, and breaks off when one freezes: its frontier is then
// still in the workspace.
struct pass {
    struct solver *solver;
    struct watch *watch;
    struct pursuit *next, *end;
    double deadline;
    bool opened_any, froze, stopped, failed;
    struct error *error;
};

static bool has_time(const struct pass *pass)
{
    return !pass->stopped && !pass->failed &&
           (!pass->opened_any || clock_seconds() < pass->deadline);
}

static const struct query *take_query(void *context)
{
    struct pass *pass = context;
    while (pass->next < pass->end && pass->next->stage != PURSUIT_TO_OPEN)
        pass->next++;
    if (pass->next == pass->end || pass->froze || !has_time(pass))
        return NULL;
    pass->opened_any = true;
    if (!pass->solver->engine->splits)
        pass->watch->deadline =
            clock_seconds() + pass->solver->terms->board_time - pass->next->spent;
    return &pass->next++->query;
}

static void give_opening(void *context, const struct query *query, const struct opening *opening)
{
    struct pass *pass = context;
    struct pursuit *pursuit = (struct pursuit *)query;
    for (size_t i = 0; i < opening->iteration_count; i++)
        pass->solver->generated += opening->iterations[i].effort.generated;
    if (pass->failed || !pursuit_opened(pursuit, pass->solver->terms, opening, pass->error))
        pass->failed = true;
    else if (opening->outcome == OUTCOME_FROZEN)
        pass->froze = true;
    else if (opening->outcome == OUTCOME_STOPPED && clock_seconds() >= pass->watch->deadline)
        pursuit_give_up(pursuit, pass->solver->terms);
    else if (opening->outcome == OUTCOME_STOPPED)
        pass->stopped = true;
}

static bool search_alone(struct pass *pass, struct pursuit *pursuit)
{
    struct solver *solver = pass->solver;
    while (pursuit->stage == PURSUIT_SPLIT && has_time(pass)) {
        double start = clock_seconds();
        double time_left = solver->terms->board_time - pursuit->spent;
        if (time_left <= 0) {
            pursuit_give_up(pursuit, solver->terms);
            break;
        }
        struct piece *piece = ledger_lend(&pursuit->ledger, UINT64_MAX, false);
        if (!piece)
            return error_no_memory(pass->error);
        struct assignment assignment = ledger_assignment(&pursuit->ledger, &pursuit->query, piece);
        if (!solver_search(solver, &assignment, fmin(time_left, pass->deadline - start),
                           pass->watch, pass->error))
            return false;
        if (!ledger_settle(&pursuit->ledger, piece, &solver->findings, (struct strain){0}))
            return error_no_memory(pass->error);
        if (ledger_is_settled(&pursuit->ledger) &&
            !pursuit_end_iteration(pursuit, solver->terms, pass->error))
            return false;
        pursuit->spent += clock_seconds() - start;
        pass->watch->deadline = INFINITY;
        pass->stopped = !watch_carry_on(pass->watch);
    }
    return true;
}

bool solver_pursue(struct solver *solver, struct pursuit *pursuits, size_t count, double allowance,
                   struct watch *watch, struct error *error)
{
    struct pass pass = {.solver = solver,
                        .watch = watch,
                        .end = pursuits + count,
                        .deadline = clock_seconds() + allowance,
                        .error = error};
    struct feed feed = {take_query, give_opening, &pass};
    for (struct pursuit *unfinished = pursuits; unfinished < pass.end && has_time(&pass);) {
        pass.next = unfinished;
        pass.froze = false;
        watch->deadline = INFINITY;
        if (!solver->engine->open(solver->workspace, &feed, watch, error) || pass.failed)
            return false;
        for (struct pursuit *pursuit = unfinished; pursuit < pass.next; pursuit++)
            if (!search_alone(&pass, pursuit))
                return false;
        while (unfinished < pass.end && unfinished->stage == PURSUIT_DONE)
            unfinished++;
    }
    return true;
}
