#include "scheduler/worker.h"

#include <math.h>
#include <string.h>

static struct pursuit *pursuits_of(const struct worker *worker)
{
    return (struct pursuit *)(void *)worker->pursuits.data;
}

static bool unpack_pursuits(struct worker *worker, struct cursor list, size_t *count)
{
    for (*count = 0; cursor_has_more(&list); ++*count) {
        if (*count == worker->pursuits.size / sizeof(struct pursuit))
            bytes_put(&worker->pursuits, &(struct pursuit){0}, sizeof(struct pursuit));
        if (worker->pursuits.failed ||
            !pursuit_decode(cursor_sized(&list), worker->terms, &pursuits_of(worker)[*count]))
            return false;
    }
    return true;
}

static bool do_boards(struct worker *worker, const struct task *task, struct watch *watch,
                      struct report *report, struct error *error)
{
    size_t count;
    if (!unpack_pursuits(worker, task->pursuits, &count))
        return error_no_memory(error);
    struct pursuit *pursuits = pursuits_of(worker);
    if (watch_carry_on(watch) &&
        !solver_pursue(&worker->solver, pursuits, count, task->allowance, watch, error))
        return false;

    worker->answers.size = worker->to_open.size = worker->split.size = 0;
    for (struct pursuit *pursuit = pursuits; pursuit < pursuits + count; pursuit++) {
        if (pursuit->stage == PURSUIT_DONE) {
            answer_encode(&pursuit->answer, worker->terms->puzzle.shape, &worker->answers);
            report->answer_count++;
        } else {
            pursuit_list_put(pursuit->stage == PURSUIT_SPLIT ? &worker->split : &worker->to_open,
                             pursuit, worker->terms, &worker->scratch);
        }
    }
    report->answers = cursor_over(&worker->answers);
    report->to_open = cursor_over(&worker->to_open);
    report->split = cursor_over(&worker->split);
    return true;
}

static bool do_subtrees(struct worker *worker, const struct task *task, struct watch *watch,
                        struct report *report, struct error *error)
{
    struct findings *findings = &worker->solver.findings;
    if (!watch_carry_on(watch)) {
        findings_clear(findings);
        bytes_put(&findings->before, task->assignment.subtrees.data,
                  task->assignment.subtrees.size);
    } else if (!solver_search(&worker->solver, &task->assignment, task->allowance, watch, error)) {
        return false;
    }
    worker->findings.size = 0;
    findings_encode(findings, &worker->findings);
    uint64_t roots = subtrees_portion(task->assignment.subtrees).roots;
    uint64_t left = subtrees_portion(cursor_over(&findings->before)).roots;
    report->haul = (struct haul){cursor_over(&worker->findings),
                                 {roots - left, left, findings->effort.seconds}};
    return true;
}

static bool do_task(struct worker *worker, struct cursor message, struct watch *watch,
                    struct report *report, struct error *error)
{
    struct task task;
    if (!task_decode(message, worker->terms->puzzle.shape, &task))
        return error_fail(error, "a task arrived damaged");
    if (!worker->solver.workspace &&
        !solver_init(&worker->solver, worker->engine, worker->terms, error))
        return false;
    watch->deadline = INFINITY;
    return task.kind == TASK_BOARDS ? do_boards(worker, &task, watch, report, error)
                                    : do_subtrees(worker, &task, watch, report, error);
}

void worker_do(struct worker *worker, struct cursor task, struct watch *watch, struct bytes *report)
{
    double start = watch_clock(watch);
    worker->solver.generated = 0;
    struct report outcome = {0};
    struct error error;
    if (!do_task(worker, task, watch, &outcome, &error))
        outcome.failure = (struct cursor){(uint8_t *)error.message, strlen(error.message), false};
    outcome.busy_seconds = watch_clock(watch) - start;
    outcome.generated = worker->solver.generated;
    report_encode(&outcome, report);
}

void worker_free(struct worker *worker)
{
    for (size_t i = 0; i < worker->pursuits.size / sizeof(struct pursuit); i++)
        pursuit_free(&pursuits_of(worker)[i]);
    solver_free(&worker->solver);
    bytes_free(&worker->pursuits);
    bytes_free(&worker->answers);
    bytes_free(&worker->to_open);
    bytes_free(&worker->split);
    bytes_free(&worker->findings);
    bytes_free(&worker->scratch);
}
