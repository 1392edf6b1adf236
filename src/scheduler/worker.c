#include "scheduler/worker.h"

#include <math.h>
#include <string.h>

static struct board_search *searches_of(const struct worker *worker)
{
    return (struct board_search *)(void *)worker->searches.data;
}

static bool unpack_searches(struct worker *worker, struct cursor list, size_t *count)
{
    for (*count = 0; cursor_has_more(&list); ++*count) {
        if (*count == worker->searches.size / sizeof(struct board_search))
            bytes_put(&worker->searches, &(struct board_search){0}, sizeof(struct board_search));
        if (worker->searches.failed ||
            !board_search_decode(cursor_sized(&list), worker->config, &searches_of(worker)[*count]))
            return false;
    }
    return true;
}

static bool do_boards(struct worker *worker, const struct task *task, struct poller *poller,
                      struct report *report, struct error *error)
{
    size_t count;
    if (!unpack_searches(worker, task->searches, &count))
        return error_no_memory(error);
    struct board_search *searches = searches_of(worker);
    if (poller_poll(poller) &&
        !solver_advance(&worker->solver, searches, count, task->time_slice, poller, error))
        return false;

    worker->answers.size = worker->to_expand.size = worker->split.size = 0;
    for (struct board_search *search = searches; search < searches + count; search++) {
        if (search->stage == BOARD_DONE) {
            answer_encode(&search->answer, worker->config->puzzle.shape, &worker->answers);
            report->answer_count++;
        } else {
            board_search_list_put(search->stage == BOARD_SPLIT ? &worker->split
                                                               : &worker->to_expand,
                                  search, worker->config, &worker->scratch);
        }
    }
    report->answers = cursor_over(&worker->answers);
    report->to_expand = cursor_over(&worker->to_expand);
    report->split = cursor_over(&worker->split);
    return true;
}

static bool do_subtrees(struct worker *worker, const struct task *task, struct poller *poller,
                        struct report *report, struct error *error)
{
    struct task_result *result = &worker->solver.result;
    if (!poller_poll(poller)) {
        task_result_clear(result);
        bytes_put(&result->before, task->assignment.subtrees.data, task->assignment.subtrees.size);
    } else if (!solver_search(&worker->solver, &task->assignment, task->time_slice, poller,
                              error)) {
        return false;
    }
    worker->result.size = 0;
    task_result_encode(result, &worker->result);
    report->result = cursor_over(&worker->result);
    return true;
}

static bool do_task(struct worker *worker, struct cursor message, struct poller *poller,
                    struct report *report, struct error *error)
{
    struct task task;
    if (!task_decode(message, worker->config->puzzle.shape, &task))
        return error_fail(error, "a task arrived damaged");
    if (!worker->solver.workspace &&
        !solver_init(&worker->solver, worker->engine, worker->config, error))
        return false;
    poller->deadline = INFINITY;
    return task.kind == TASK_BOARDS ? do_boards(worker, &task, poller, report, error)
                                    : do_subtrees(worker, &task, poller, report, error);
}

void worker_do(struct worker *worker, struct cursor task, struct poller *poller,
               struct bytes *report)
{
    double start = poller_clock(poller);
    worker->solver.generated = 0;
    struct report outcome = {0};
    struct error error;
    if (!do_task(worker, task, poller, &outcome, &error))
        outcome.failure = (struct cursor){(uint8_t *)error.message, strlen(error.message), false};
    outcome.busy_seconds = poller_clock(poller) - start;
    outcome.generated = worker->solver.generated;
    report_encode(&outcome, report);
}

void worker_free(struct worker *worker)
{
    for (size_t i = 0; i < worker->searches.size / sizeof(struct board_search); i++)
        board_search_free(&searches_of(worker)[i]);
    solver_free(&worker->solver);
    bytes_free(&worker->searches);
    bytes_free(&worker->answers);
    bytes_free(&worker->to_expand);
    bytes_free(&worker->split);
    bytes_free(&worker->result);
    bytes_free(&worker->scratch);
}
