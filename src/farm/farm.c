#include "farm/farm.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "farm/team.h"

// In mid-search, a rank of one thread learns nothing from the post but cancellations. A solution
// may cancel subtrees at any time; whole boards are cancelled only when the job stops.
static const double lone_poll_seconds[] = {[TASK_BOARDS] = 0.1, [TASK_SUBTREES] = 0.004};

// From so many threads on, the first of rank 0 only deals and writes: all would wait for its share.
enum { THREADS_TO_SPARE_ONE = 64 };

struct farm {
    struct farm_plan plan;
    struct team *team;
    struct courier *courier;

    // Rank 0. Workers are numbered rank by rank; a spared thread would be number -1.
    struct schedule *schedule;
    int *first_worker, *rank_of_worker;
    const struct clerk *clerk;
    farm_chore *chore;

    // Other ranks.
    bool released, asked_to_stop, is_sending;
    enum task_kind last_task;
    double last_poll;
};

static void obey(struct farm *farm, const struct letter *letter)
{
    if (letter->kind == LETTER_TASK) {
        farm->last_task = task_kind_of(letter->body);
        team_assign(farm->team, letter->thread, letter->body);
    } else if (letter->kind == LETTER_CANCEL) {
        team_cancel(farm->team, letter->thread, letter->serial);
    } else {
        farm->released = true;
    }
}

static void order(struct farm *farm, int worker, struct letter letter)
{
    letter.rank = farm->rank_of_worker[worker];
    letter.thread = worker - farm->first_worker[letter.rank];
    if (letter.rank == 0)
        obey(farm, &letter);
    else
        courier_send(farm->courier, &letter);
}

static void order_task(void *context, int worker, struct cursor task)
{
    order(context, worker, (struct letter){LETTER_TASK, .body = task});
}

static void order_cancel(void *context, int worker, uint64_t serial)
{
    order(context, worker, (struct letter){LETTER_CANCEL, .serial = serial});
}

static bool create_schedule(struct farm *farm)
{
    const struct farm_plan *plan = &farm->plan;
    int ranks = plan->post.ranks, threads = 0;
    for (int rank = 0; rank < ranks; rank++)
        threads += plan->threads[rank];
    farm->first_worker = calloc((size_t)ranks + 1, sizeof *farm->first_worker);
    farm->rank_of_worker = calloc((size_t)threads + 1, sizeof *farm->rank_of_worker);
    if (!farm->first_worker || !farm->rank_of_worker)
        return false;
    farm->first_worker[0] = threads >= THREADS_TO_SPARE_ONE ? -1 : 0;
    for (int rank = 0, worker = 0; rank < ranks; rank++) {
        farm->first_worker[rank + 1] = farm->first_worker[rank] + plan->threads[rank];
        while (worker < farm->first_worker[rank + 1])
            farm->rank_of_worker[worker++] = rank;
    }
    farm->schedule = schedule_create(plan->terms, plan->engine->splits, farm->first_worker[ranks],
                                     (struct dispatch){order_task, order_cancel, farm});
    return farm->schedule;
}

struct farm *farm_create(const struct farm_plan *plan)
{
    struct farm *farm = calloc(1, sizeof *farm);
    if (!farm)
        return NULL;
    farm->plan = *plan;
    farm->team = team_create(plan->engine, plan->terms, plan->threads[plan->post.rank]);
    farm->courier = courier_create(plan->post);
    if (farm->team && farm->courier && (plan->post.rank > 0 || create_schedule(farm)))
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
    free(farm->first_worker);
    free(farm->rank_of_worker);
    free(farm);
}

static bool stop_is_set(const struct farm *farm)
{
    return farm->plan.stop && atomic_load(farm->plan.stop);
}

static bool take_in_reports(struct farm *farm, double now)
{
    int reports = 0, thread;
    for (struct cursor report; team_collect(farm->team, &thread, &report); reports++)
        schedule_report(farm->schedule, farm->first_worker[0] + thread, report, now);
    // One round of the ranks at most, so that a flood of reports cannot starve the chore.
    for (struct letter letter;
         reports <= farm->plan.post.ranks && courier_receive(farm->courier, &letter); reports++) {
        if (letter.kind == LETTER_STOP)
            farm->asked_to_stop = true;
        else
            schedule_report(farm->schedule, farm->first_worker[letter.rank] + letter.thread,
                            letter.body, now);
    }
    return reports > 0;
}

static enum errands_outcome leading_errands(void *context, bool searching)
{
    struct farm *farm = context;
    struct error error;
    if (farm->asked_to_stop || stop_is_set(farm)) {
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

static enum errands_outcome serving_errands(void *context, bool searching)
{
    struct farm *farm = context;
    double now = clock_seconds();
    int rank = farm->plan.post.rank;
    // The receiver of a long message may be waiting for this rank to call MPI.
    farm->is_sending = farm->is_sending && farm->plan.post.is_sending(farm->plan.post.context);
    if (searching && farm->plan.threads[rank] == 1 && !courier_relays(farm->courier) &&
        now < farm->last_poll + lone_poll_seconds[farm->last_task])
        return ERRANDS_QUIET;
    farm->last_poll = now;
    if (!farm->asked_to_stop && stop_is_set(farm)) {
        farm->asked_to_stop = true;
        courier_send(farm->courier, &(struct letter){LETTER_STOP, .rank = rank});
    }
    for (struct letter report = {LETTER_REPORT, .rank = rank};
         team_collect(farm->team, &report.thread, &report.body);)
        courier_send(farm->courier, &report);
    bool active = false;
    for (struct letter letter; !farm->released && courier_receive(farm->courier, &letter);
         active = true)
        obey(farm, &letter);
    if (courier_flush(farm->courier))
        active = farm->is_sending = true;
    if (farm->released)
        return ERRANDS_OVER;
    return active ? ERRANDS_ACTIVE : ERRANDS_QUIET;
}

void farm_serve(struct farm *farm)
{
    team_run(farm->team, serving_errands, farm);
}

struct tally farm_tally(const struct farm *farm, int rank)
{
    struct tally total = {0};
    for (int worker = farm->first_worker[rank]; worker < farm->first_worker[rank + 1]; worker++) {
        struct tally tally =
            worker < 0 ? (struct tally){0} : schedule_tally(farm->schedule, worker);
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
