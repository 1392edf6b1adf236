#include "cluster.h"

#include <math.h>
#include <stdlib.h>

#include "scheduler/courier.h"
#include "scheduler/foreman.h"
#include "support.h"

enum { MOST_RANKS = 3000, CANCEL_LAGS = 3, MOST_EVENTS = 1000000 };

struct virtual_worker {
    struct bytes tasks[TASKS_PER_WORKER];
    bool cancelled[TASKS_PER_WORKER];
    uint64_t assigned, reported;
    double due; // of its next report
};

struct mail {
    struct mail *next;
    double due;
    enum letter_kind kind;
    int worker;
    uint64_t serial;
    struct bytes body;
};

struct virtual_gang {
    struct cluster *cluster;
    struct foreman *foreman;
    struct mail *orders, *reports; // on their way
};

struct cluster {
    const struct cluster_plan *plan;
    struct topology topology;
    struct scheduler *scheduler;
    struct virtual_worker *workers;
    struct virtual_gang *gangs;
    double now;
    struct cluster_outcome outcome;
};

static double random_time(struct cluster *cluster)
{
    return cluster->now + 1e-4 * (double)((uint64_t)1 << random_below(cluster->plan->random, 12));
}

static void transport(struct cluster *cluster, struct mail **queue, struct mail mail,
                      struct cursor body)
{
    while (*queue)
        queue = &(*queue)->next;
    assert_non_null(*queue = malloc(sizeof **queue));
    mail.due = random_time(cluster);
    bytes_put(&mail.body, body.data, body.size);
    **queue = mail;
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
    assert_true(serial < worker->assigned);
    if (serial >= worker->reported)
        worker->cancelled[serial % TASKS_PER_WORKER] =
            random_below(cluster->plan->random, CANCEL_LAGS) > 0;
}

static struct virtual_gang *gang_of(const struct cluster *cluster, int worker)
{
    int gang =
        topology_gang_of(&cluster->topology, topology_address_of(&cluster->topology, worker).rank);
    return gang == NO_GANG ? NULL : &cluster->gangs[gang];
}

static void order_task(void *context, int worker, struct cursor task)
{
    struct virtual_gang *gang = gang_of(context, worker);
    if (gang)
        transport(context, &gang->orders, (struct mail){.kind = LETTER_TASK, .worker = worker},
                  task);
    else
        give_task(context, worker, task);
}

static void cancel_task(void *context, int worker, uint64_t serial)
{
    struct virtual_gang *gang = gang_of(context, worker);
    if (gang)
        transport(context, &gang->orders,
                  (struct mail){.kind = LETTER_CANCEL, .worker = worker, .serial = serial},
                  (struct cursor){0});
    else
        give_cancel(context, worker, serial);
}

static void order_lot(void *context, int gang, struct cursor lot)
{
    struct cluster *cluster = context;
    cluster->outcome.lots += lot.size > 0;
    transport(cluster, &cluster->gangs[gang].orders, (struct mail){.kind = LETTER_LOT}, lot);
}

static void cancel_lot(void *context, int gang, uint64_t serial)
{
    struct cluster *cluster = context;
    cluster->outcome.lots_cancelled++;
    transport(cluster, &cluster->gangs[gang].orders,
              (struct mail){.kind = LETTER_CANCEL_LOT, .serial = serial}, (struct cursor){0});
}

static void report_on_lot(void *context, struct cursor encoded)
{
    struct virtual_gang *gang = context;
    struct lot_report report;
    assert_true(lot_report_decode(encoded, &report));
    gang->cluster->outcome.lots_solved += report.stage == LOT_SOLVED;
    transport(gang->cluster, &gang->reports, (struct mail){.kind = LETTER_LOT_REPORT}, encoded);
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
    struct virtual_gang *gang = gang_of(cluster, number);
    if (!gang)
        scheduler_report(cluster->scheduler, number, cursor_over(&report), cluster->now);
    else if (!foreman_take_report(gang->foreman, number, cursor_over(&report)))
        transport(cluster, &gang->reports, (struct mail){.kind = LETTER_REPORT, .worker = number},
                  cursor_over(&report));
    if (gang)
        foreman_deal(gang->foreman);
    bytes_free(&report);
}

static void deliver_first(struct cluster *cluster, int gang, struct mail **queue)
{
    struct mail mail = **queue;
    free(*queue);
    *queue = mail.next;
    struct foreman *foreman = cluster->gangs[gang].foreman;
    struct cursor body = cursor_over(&mail.body);
    if (mail.kind == LETTER_TASK)
        foreman_pass_task(foreman, mail.worker, body);
    else if (mail.kind == LETTER_CANCEL)
        foreman_pass_cancel(foreman, mail.worker, mail.serial);
    else if (mail.kind == LETTER_LOT)
        foreman_take_lot(foreman, body);
    else if (mail.kind == LETTER_CANCEL_LOT)
        foreman_cancel_lot(foreman, mail.serial);
    else if (mail.kind == LETTER_REPORT)
        scheduler_report(cluster->scheduler, mail.worker, body, cluster->now);
    else
        scheduler_lot_report(cluster->scheduler, gang, body, cluster->now);
    foreman_deal(foreman);
    bytes_free(&mail.body);
}

static bool is_at_work(const struct virtual_worker *worker)
{
    return worker->reported < worker->assigned;
}

static void play_next_event(struct cluster *cluster)
{
    double due = INFINITY;
    int next = -1;
    struct mail **queue = NULL;
    for (int number = 0; number < cluster->topology.workers; number++)
        if (is_at_work(&cluster->workers[number]) && cluster->workers[number].due < due)
            due = cluster->workers[next = number].due;
    for (int at = 0; at < 2 * cluster->topology.gang_count; at++) {
        struct virtual_gang *gang = &cluster->gangs[at / 2];
        struct mail **first = at % 2 ? &gang->orders : &gang->reports;
        if (*first && (*first)->due < due) {
            due = (*first)->due;
            next = at / 2;
            queue = first;
        }
    }
    if (next < 0)
        return;
    cluster->now = fmax(cluster->now, due);
    if (queue)
        deliver_first(cluster, next, queue);
    else
        finish_task(cluster, next);
}

static void build(struct cluster *cluster)
{
    const struct cluster_plan *plan = cluster->plan;
    int threads[MOST_RANKS];
    assert_in_range(plan->ranks, 1, MOST_RANKS);
    for (int rank = 0; rank < plan->ranks; rank++)
        threads[rank] = plan->threads;
    const struct topology *topology = &cluster->topology;
    assert_true(topology_init(&cluster->topology, plan->ranks, threads));
    assert_non_null(cluster->workers = calloc((size_t)topology->workers, sizeof *cluster->workers));
    assert_non_null(cluster->gangs =
                        calloc((size_t)topology->gang_count + 1, sizeof *cluster->gangs));
    for (int at = 0; at < topology->gang_count; at++) {
        struct virtual_gang *gang = &cluster->gangs[at];
        gang->cluster = cluster;
        gang->foreman = foreman_create(plan->config, topology_gang(topology, at),
                                       (struct dispatch){give_task, give_cancel, cluster},
                                       (struct lot_reporter){report_on_lot, gang});
    }
    cluster->scheduler = scheduler_create(plan->config, true, topology,
                                          (struct dispatch){order_task, cancel_task, cluster},
                                          (struct dispatch){order_lot, cancel_lot, cluster});
}

// Only a cancellation or an empty order that came too late may still be in the transport.
static void dismantle(struct cluster *cluster)
{
    for (int gang = 0; gang < cluster->topology.gang_count; gang++) {
        while (cluster->gangs[gang].orders)
            deliver_first(cluster, gang, &cluster->gangs[gang].orders);
        assert_null(cluster->gangs[gang].reports);
        foreman_destroy(cluster->gangs[gang].foreman);
    }
    for (int worker = 0; worker < cluster->topology.workers; worker++) {
        assert_false(is_at_work(&cluster->workers[worker]));
        cluster->outcome.generated += scheduler_tally(cluster->scheduler, worker).generated;
    }
    scheduler_destroy(cluster->scheduler);
    topology_free(&cluster->topology);
    free(cluster->workers);
    free(cluster->gangs);
}

struct cluster_outcome cluster_run(const struct cluster_plan *plan,
                                   const struct work_source *source, uint64_t events)
{
    struct cluster cluster = {.plan = plan};
    build(&cluster);
    scheduler_begin(cluster.scheduler, source, cluster.now);
    for (uint64_t event = 0; !scheduler_is_over(cluster.scheduler); event++) {
        assert_in_range(event, 0, MOST_EVENTS);
        if (event == events)
            scheduler_stop(cluster.scheduler, &(struct error){FAULT_STOPPED, ""});
        play_next_event(&cluster);
        scheduler_tick(cluster.scheduler, cluster.now);
    }
    cluster.outcome.error = *scheduler_outcome(cluster.scheduler);
    dismantle(&cluster);
    return cluster.outcome;
}
