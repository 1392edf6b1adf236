#include "scheduler/master.h"

#include <stdlib.h>

#include "base/clock.h"
#include "scheduler/thread_pool.h"

struct master {
    struct master_plan plan;
    struct topology topology;
    struct thread_pool *pool;
    struct courier *courier;
    struct scheduler *scheduler;
    const struct work_source *source;
    progress_step *step;
    bool asked_to_stop;
};

static void order_task(void *context, int worker, struct cursor task)
{
    struct master *master = context;
    struct address to = topology_address_of(&master->topology, worker);
    if (to.rank == 0)
        thread_pool_assign(master->pool, to.thread, task);
    else
        courier_send(master->courier,
                     &(struct letter){LETTER_TASK, to.rank, to.thread, .body = task});
}

static void cancel_task(void *context, int worker, uint64_t serial)
{
    struct master *master = context;
    struct address to = topology_address_of(&master->topology, worker);
    if (to.rank == 0)
        thread_pool_cancel(master->pool, to.thread, serial);
    else
        courier_send(master->courier,
                     &(struct letter){LETTER_CANCEL, to.rank, to.thread, .serial = serial});
}

static void order_lot(void *context, int gang, struct cursor lot)
{
    struct master *master = context;
    courier_send(
        master->courier,
        &(struct letter){LETTER_LOT, topology_foreman(&master->topology, gang), .body = lot});
}

static void cancel_lot(void *context, int gang, uint64_t serial)
{
    struct master *master = context;
    courier_send(master->courier,
                 &(struct letter){LETTER_CANCEL_LOT, topology_foreman(&master->topology, gang),
                                  .serial = serial});
}

struct master *master_create(const struct master_plan *plan)
{
    struct master *master = calloc(1, sizeof *master);
    if (!master)
        return NULL;
    master->plan = *plan;
    if (topology_init(&master->topology, plan->transport.ranks, plan->threads) &&
        (master->pool = thread_pool_create(plan->engine, plan->config, plan->threads[0])) &&
        (master->courier = courier_create(plan->transport, master->topology.group_size)) &&
        (master->scheduler = scheduler_create(plan->config, plan->engine->splits, &master->topology,
                                              (struct dispatch){order_task, cancel_task, master},
                                              (struct dispatch){order_lot, cancel_lot, master})))
        return master;
    master_destroy(master);
    return NULL;
}

void master_destroy(struct master *master)
{
    if (!master)
        return;
    if (master->scheduler) {
        for (int rank = master->plan.transport.ranks - 1; rank > 0; rank--)
            courier_send(master->courier, &(struct letter){LETTER_RELEASE, .rank = rank});
        courier_flush(master->courier);
    }
    scheduler_destroy(master->scheduler);
    thread_pool_destroy(master->pool);
    courier_destroy(master->courier);
    topology_free(&master->topology);
    free(master);
}

static void take_in(struct master *master, const struct letter *letter, double now)
{
    const struct topology *topology = &master->topology;
    if (letter->kind == LETTER_STOP)
        master->asked_to_stop = true;
    else if (letter->kind == LETTER_LOT_REPORT)
        scheduler_lot_report(master->scheduler, topology_gang_of(topology, letter->rank),
                             letter->body, now);
    else
        scheduler_report(
            master->scheduler,
            topology_worker_at(topology, (struct address){letter->rank, letter->thread}),
            letter->body, now);
}

// One round at most, so that a flood of reports cannot hold up the progress step or a stop.
static bool take_in_reports(struct master *master, double now)
{
    int own = 0, posted = 0;
    for (struct letter letter = {.kind = LETTER_REPORT};
         own < TASKS_PER_WORKER * master->plan.threads[0] &&
         thread_pool_collect(master->pool, &letter.thread, &letter.body);
         own++)
        take_in(master, &letter, now);
    for (struct letter letter;
         posted <= master->plan.transport.ranks && courier_receive(master->courier, &letter);
         posted++)
        take_in(master, &letter, now);
    return own + posted > 0;
}

static enum progress_outcome make_progress(void *context, bool searching)
{
    struct master *master = context;
    struct error error;
    if (master->asked_to_stop || master_plan_says_stop(&master->plan)) {
        (void)error_stopped(&error);
        scheduler_stop(master->scheduler, &error);
    }
    double now = clock_seconds();
    bool active = take_in_reports(master, now), more = false;
    if (master->step && scheduler_outcome(master->scheduler)->fault == FAULT_NONE &&
        !master->step(master->source->context, &more, &error))
        scheduler_stop(master->scheduler, &error);
    scheduler_tick(master->scheduler, now);
    courier_flush(master->courier);
    if (active || more || searching)
        return PROGRESS_ACTIVE;
    return scheduler_is_over(master->scheduler) ? PROGRESS_OVER : PROGRESS_QUIET;
}

bool master_run(struct master *master, const struct work_source *source, progress_step *step,
                struct error *error)
{
    master->source = source;
    master->step = step;
    scheduler_begin(master->scheduler, source, clock_seconds());
    thread_pool_run(master->pool, make_progress, master);
    const struct error *outcome = scheduler_outcome(master->scheduler);
    if (outcome->fault == FAULT_NONE)
        return true;
    *error = *outcome;
    return false;
}

int master_workers(const struct master *master)
{
    return master->topology.workers;
}

struct tally master_tally(const struct master *master, int rank)
{
    struct tally total = {0};
    struct worker_range workers = topology_rank(&master->topology, rank);
    for (int worker = workers.first; worker < workers.first + workers.count; worker++) {
        struct tally tally = scheduler_tally(master->scheduler, worker);
        total.boards += tally.boards;
        total.slices += tally.slices;
        total.generated += tally.generated;
        total.busy_seconds += tally.busy_seconds;
    }
    return total;
}

struct longest_board master_longest_board(const struct master *master)
{
    return scheduler_longest_board(master->scheduler);
}
