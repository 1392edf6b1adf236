#include "scheduler/worker.h"

#include <math.h>
#include <string.h>

#include "engine/team.h"

static struct board_search *searches_of(const struct worker *worker)
{
    return (struct board_search *)(void *)worker->searches.data;
}

/** NULL when memory runs out. */
static struct board_search *search_at(struct worker *worker, size_t place)
{
    if (place == worker->searches.size / sizeof(struct board_search))
        bytes_put(&worker->searches, &(struct board_search){0}, sizeof(struct board_search));
    return worker->searches.failed ? NULL : &searches_of(worker)[place];
}

static bool unpack_searches(struct worker *worker, struct cursor list, size_t *count)
{
    for (*count = 0; cursor_has_more(&list); ++*count) {
        struct board_search *search = search_at(worker, *count);
        if (!search || !board_search_decode(cursor_sized(&list), worker->config, search))
            return false;
    }
    return true;
}

static bool begin_range(struct worker *worker, struct cursor order, size_t *count)
{
    const struct worker_store *store = worker->store;
    struct range range = store->open_range(store->context, &order);
    for (*count = 0; *count < range.count; ++*count) {
        struct board_search *search = search_at(worker, *count);
        if (!search)
            return false;
        search->answer.number = range.first + *count;
        store->begin_board(store->context, &order, worker->config, search);
    }
    return !order.failed;
}

static bool do_boards(struct worker *worker, const struct task *task, struct poller *poller,
                      struct report *report, struct error *error)
{
    size_t count;
    if (!(task->kind == TASK_RANGE ? begin_range(worker, task->order, &count)
                                   : unpack_searches(worker, task->searches, &count)))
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
    report->to_expand = cursor_over(&worker->to_expand);
    report->split = cursor_over(&worker->split);
    if (worker->store)
        return worker->store->keep(worker->store->context, cursor_over(&worker->answers),
                                   &worker->receipt, error);
    report->answers = cursor_over(&worker->answers);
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
    if (task.kind == TASK_PACK)
        return worker->store->pack(worker->store->context, worker->thread, task.order, poller,
                                   &worker->receipt, error);
    if (!worker->solver.workspace &&
        !solver_init(&worker->solver, worker->engine, worker->config, error))
        return false;
    return (task.kind == TASK_SUBTREES ? do_subtrees : do_boards)(worker, &task, poller, report,
                                                                  error);
}

// What other threads do for a task counts as its worker's.
static double busy_clock(const struct poller *poller)
{
    return poller_clock(poller) + (poller->team ? poller->team->helped_seconds : 0);
}

void worker_do(struct worker *worker, struct cursor task, struct poller *poller,
               struct bytes *report)
{
    double start = busy_clock(poller);
    poller->deadline = INFINITY;
    worker->solver.generated = worker->receipt.size = 0;
    struct report outcome = {0};
    struct error error;
    if (!do_task(worker, task, poller, &outcome, &error))
        outcome.failure = (struct cursor){(uint8_t *)error.message, strlen(error.message), false};
    outcome.receipt = cursor_over(&worker->receipt);
    outcome.busy_seconds = busy_clock(poller) - start;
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
    bytes_free(&worker->receipt);
    bytes_free(&worker->scratch);
}
