#include "cluster.h"

#include <math.h>
#include <stdlib.h>

#include "support.h"

enum { CANCEL_LAGS = 3, MOST_EVENTS = 1000000 };

struct virtual_worker {
    struct bytes tasks[TASKS_PER_WORKER];
    bool cancelled[TASKS_PER_WORKER];
    uint64_t assigned, reported;
    double due; // of its next report
};

struct cluster {
    const struct cluster_plan *plan;
    struct scheduler *scheduler;
    struct virtual_worker *workers;
    double now;
};

static double random_time(struct cluster *cluster)
{
    return cluster->now + 1e-4 * (double)((uint64_t)1 << random_below(cluster->plan->random, 12));
}

static void give_task(void *context, int number, struct cursor task)
{
    struct cluster *cluster = context;
    struct virtual_worker *worker = &cluster->workers[number];
    assert_in_range(worker->assigned - worker->reported, 0, TASKS_PER_WORKER - 1);
    if (worker->assigned == worker->reported)
        worker->due = random_time(cluster);
    worker->cancelled[worker->assigned % TASKS_PER_WORKER] = false;
    bytes_put(&worker->tasks[worker->assigned++ % TASKS_PER_WORKER], task.data, task.size);
}

static void give_cancel(void *context, int number, uint64_t serial)
{
    struct cluster *cluster = context;
    struct virtual_worker *worker = &cluster->workers[number];
    assert_in_range(serial, worker->reported, worker->assigned - 1);
    worker->cancelled[serial % TASKS_PER_WORKER] =
        random_below(cluster->plan->random, CANCEL_LAGS) > 0;
}

static void finish_task(struct cluster *cluster, int number)
{
    struct virtual_worker *worker = &cluster->workers[number];
    size_t place = worker->reported++ % TASKS_PER_WORKER;
    struct bytes report = {0};
    cluster->plan->do_task(cluster->plan->context, cursor_over(&worker->tasks[place]),
                           worker->cancelled[place], &report);
    bytes_free(&worker->tasks[place]);
    worker->due = random_time(cluster);
    scheduler_report(cluster->scheduler, number, cursor_over(&report), cluster->now);
    bytes_free(&report);
}

static bool is_at_work(const struct virtual_worker *worker)
{
    return worker->reported < worker->assigned;
}

static void play_next_event(struct cluster *cluster)
{
    double due = INFINITY;
    int next = -1;
    for (int number = 0; number < cluster->plan->workers; number++)
        if (is_at_work(&cluster->workers[number]) && cluster->workers[number].due < due)
            due = cluster->workers[next = number].due;
    if (next < 0)
        return;
    cluster->now = fmax(cluster->now, due);
    finish_task(cluster, next);
}

struct cluster_outcome cluster_run(const struct cluster_plan *plan,
                                   const struct work_source *source, uint64_t events)
{
    struct cluster cluster = {plan,
                              .workers = calloc((size_t)plan->workers, sizeof *cluster.workers)};
    cluster.scheduler = scheduler_create(plan->config, true, plan->workers,
                                         (struct dispatch){give_task, give_cancel, &cluster});
    assert_true(cluster.workers && cluster.scheduler);
    scheduler_begin(cluster.scheduler, source, cluster.now);
    for (uint64_t event = 0; !scheduler_is_over(cluster.scheduler); event++) {
        assert_in_range(event, 0, MOST_EVENTS);
        if (event == events)
            scheduler_stop(cluster.scheduler, &(struct error){FAULT_STOPPED, ""});
        play_next_event(&cluster);
        scheduler_tick(cluster.scheduler, cluster.now);
    }
    struct cluster_outcome outcome = {*scheduler_outcome(cluster.scheduler), 0};
    for (int worker = 0; worker < plan->workers; worker++) {
        assert_false(is_at_work(&cluster.workers[worker]));
        outcome.generated += scheduler_tally(cluster.scheduler, worker).generated;
    }
    scheduler_destroy(cluster.scheduler);
    free(cluster.workers);
    return outcome;
}
