#include "scheduler/master.h"

#include <stdlib.h>

#include "base/clock.h"
#include "scheduler/thread_pool.h"

struct farm {
    struct farm_plan plan;
    struct roster roster;
    struct team *team;
    struct courier *courier;
    struct schedule *schedule;
    const struct clerk *clerk;
    farm_chore *chore;
    bool asked_to_stop;
};

static void order_task(void *context, int worker, struct cursor task)
{
    struct farm *farm = context;
    struct address to = roster_address_of(&farm->roster, worker);
    if (to.rank == 0)
        team_assign(farm->team, to.thread, task);
    else
        courier_send(farm->courier,
                     &(struct letter){LETTER_TASK, to.rank, to.thread, .body = task});
}

static void cancel_task(void *context, int worker, uint64_t serial)
{
    struct farm *farm = context;
    struct address to = roster_address_of(&farm->roster, worker);
    if (to.rank == 0)
        team_cancel(farm->team, to.thread, serial);
    else
        courier_send(farm->courier,
                     &(struct letter){LETTER_CANCEL, to.rank, to.thread, .serial = serial});
}

static void order_lot(void *context, int gang, struct cursor lot)
{
    struct farm *farm = context;
    courier_send(farm->courier,
                 &(struct letter){LETTER_LOT, roster_foreman(&farm->roster, gang), .body = lot});
}

static void cancel_lot(void *context, int gang, uint64_t serial)
{
    struct farm *farm = context;
    courier_send(
        farm->courier,
        &(struct letter){LETTER_CANCEL_LOT, roster_foreman(&farm->roster, gang), .serial = serial});
}

struct farm *farm_create(const struct farm_plan *plan)
{
    struct farm *farm = calloc(1, sizeof *farm);
    if (!farm)
        return NULL;
    farm->plan = *plan;
    if (roster_init(&farm->roster, plan->post.ranks, plan->threads) &&
        (farm->team = team_create(plan->engine, plan->terms, plan->threads[0])) &&
        (farm->courier = courier_create(plan->post, farm->roster.group_size)) &&
        (farm->schedule = schedule_create(plan->terms, plan->engine->splits, &farm->roster,
                                          (struct dispatch){order_task, cancel_task, farm},
                                          (struct dispatch){order_lot, cancel_lot, farm})))
        return farm;
    farm_destroy(farm);
    return NULL;
}

void farm_destroy(struct farm *farm)
{
    if (!farm)
        return;
    if (farm->schedule) {
        for (int rank = farm->plan.post.ranks - 1; rank > 0; rank--)
            courier_send(farm->courier, &(struct letter){LETTER_RELEASE, .rank = rank});
        courier_flush(farm->courier);
    }
    schedule_destroy(farm->schedule);
    team_destroy(farm->team);
    courier_destroy(farm->courier);
    roster_free(&farm->roster);
    free(farm);
}

static void take_in(struct farm *farm, const struct letter *letter, double now)
{
    const struct roster *roster = &farm->roster;
    if (letter->kind == LETTER_STOP)
        farm->asked_to_stop = true;
    else if (letter->kind == LETTER_LOT_REPORT)
        schedule_lot_report(farm->schedule, roster_gang_of(roster, letter->rank), letter->body,
                            now);
    else
        schedule_report(farm->schedule,
                        roster_worker_at(roster, (struct address){letter->rank, letter->thread}),
                        letter->body, now);
}

// One round at most, so that a flood of reports cannot hold up the chore or a stop.
static bool take_in_reports(struct farm *farm, double now)
{
    int own = 0, posted = 0;
    for (struct letter letter = {.kind = LETTER_REPORT};
         own < TASKS_PER_WORKER * farm->plan.threads[0] &&
         team_collect(farm->team, &letter.thread, &letter.body);
         own++)
        take_in(farm, &letter, now);
    for (struct letter letter;
         posted <= farm->plan.post.ranks && courier_receive(farm->courier, &letter); posted++)
        take_in(farm, &letter, now);
    return own + posted > 0;
}

static enum errands_outcome leading_errands(void *context, bool searching)
{
    struct farm *farm = context;
    struct error error;
    if (farm->asked_to_stop || farm_plan_says_stop(&farm->plan)) {
        (void)error_stopped(&error);
        schedule_stop(farm->schedule, &error);
    }
    double now = clock_seconds();
    bool active = take_in_reports(farm, now), more = false;
    if (farm->chore && schedule_outcome(farm->schedule)->fault == FAULT_NONE &&
        !farm->chore(farm->clerk->context, &more, &error))
        schedule_stop(farm->schedule, &error);
    schedule_tick(farm->schedule, now);
    courier_flush(farm->courier);
    if (active || more || searching)
        return ERRANDS_ACTIVE;
    return schedule_is_over(farm->schedule) ? ERRANDS_OVER : ERRANDS_QUIET;
}

bool farm_run(struct farm *farm, const struct clerk *clerk, farm_chore *chore, struct error *error)
{
    farm->clerk = clerk;
    farm->chore = chore;
    schedule_begin(farm->schedule, clerk, clock_seconds());
    team_run(farm->team, leading_errands, farm);
    const struct error *outcome = schedule_outcome(farm->schedule);
    if (outcome->fault == FAULT_NONE)
        return true;
    *error = *outcome;
    return false;
}

int farm_workers(const struct farm *farm)
{
    return farm->roster.workers;
}

struct tally farm_tally(const struct farm *farm, int rank)
{
    struct tally total = {0};
    struct worker_range workers = roster_rank(&farm->roster, rank);
    for (int worker = workers.first; worker < workers.first + workers.count; worker++) {
        struct tally tally = schedule_tally(farm->schedule, worker);
        total.boards += tally.boards;
        total.slices += tally.slices;
        total.generated += tally.generated;
        total.busy_seconds += tally.busy_seconds;
    }
    return total;
}

struct longest_board farm_longest_board(const struct farm *farm)
{
    return schedule_longest_board(farm->schedule);
}
