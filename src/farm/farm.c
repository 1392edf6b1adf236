#include "farm/farm.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "farm/team.h"

// A rank of one thread learns nothing from the post in mid-search but cancellations.
#define LONE_POLL_SECONDS 500e-6

enum letter { LETTER_TASK, LETTER_CANCEL, LETTER_RELEASE, LETTER_REPORT, LETTER_STOP };

/** Ends every message, so that a task or a report is posted without being copied. */
struct envelope {
    uint32_t letter, thread;
    uint64_t serial;
};

struct farm {
    struct farm_plan plan;
    struct team *team;
    struct bytes incoming;

    // Rank 0. Workers are numbered rank by rank.
    struct schedule *schedule;
    int *first_worker, *rank_of_worker;
    const struct clerk *clerk;
    farm_chore *chore;

    // Other ranks.
    bool released, asked_to_stop;
    double last_poll;
};

static void post_letter(struct farm *farm, int rank, struct envelope envelope, struct bytes *body)
{
    bytes_put(body, &envelope, sizeof envelope);
    farm->plan.post.send(farm->plan.post.context, rank, body);
}

// Leaves the body in `incoming`.
static bool receive_letter(struct farm *farm, int *rank, struct envelope *envelope)
{
    const struct post *post = &farm->plan.post;
    if (post->ranks == 1 || !post->receive(post->context, rank, &farm->incoming))
        return false;
    farm->incoming.size -= sizeof *envelope;
    memcpy(envelope, farm->incoming.data + farm->incoming.size, sizeof *envelope);
    return true;
}

static void obey(struct farm *farm, struct envelope envelope, struct bytes *body)
{
    if (envelope.letter == LETTER_TASK)
        team_assign(farm->team, (int)envelope.thread, body);
    else if (envelope.letter == LETTER_CANCEL)
        team_cancel(farm->team, (int)envelope.thread, envelope.serial);
    else
        farm->released = true;
}

static void order(struct farm *farm, int worker, struct envelope envelope, struct bytes *body)
{
    int rank = farm->rank_of_worker[worker];
    envelope.thread = (uint32_t)(worker - farm->first_worker[rank]);
    if (rank == 0)
        obey(farm, envelope, body);
    else
        post_letter(farm, rank, envelope, body);
}

static void order_task(void *context, int worker, struct bytes *task)
{
    order(context, worker, (struct envelope){.letter = LETTER_TASK}, task);
}

static void order_cancel(void *context, int worker, uint64_t serial)
{
    order(context, worker, (struct envelope){LETTER_CANCEL, .serial = serial}, &(struct bytes){0});
}

static bool create_schedule(struct farm *farm)
{
    const struct farm_plan *plan = &farm->plan;
    farm->first_worker = calloc((size_t)plan->post.ranks + 1, sizeof *farm->first_worker);
    if (!farm->first_worker)
        return false;
    for (int rank = 0; rank < plan->post.ranks; rank++)
        farm->first_worker[rank + 1] = farm->first_worker[rank] + plan->threads[rank];
    int workers = farm->first_worker[plan->post.ranks];
    farm->rank_of_worker = calloc((size_t)workers + 1, sizeof *farm->rank_of_worker);
    if (!farm->rank_of_worker)
        return false;
    for (int rank = 0; rank < plan->post.ranks; rank++)
        for (int worker = farm->first_worker[rank]; worker < farm->first_worker[rank + 1]; worker++)
            farm->rank_of_worker[worker] = rank;
    farm->schedule = schedule_create(plan->terms, plan->engine->splits, workers,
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
    if (farm->team && (plan->post.rank > 0 || create_schedule(farm)))
        return farm;
    farm_destroy(farm);
    return NULL;
}

void farm_destroy(struct farm *farm)
{
    if (!farm)
        return;
    for (int rank = 1; farm->schedule && rank < farm->plan.post.ranks; rank++)
        post_letter(farm, rank, (struct envelope){.letter = LETTER_RELEASE}, &(struct bytes){0});
    schedule_destroy(farm->schedule);
    team_destroy(farm->team);
    bytes_free(&farm->incoming);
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
    int reports = 0, thread, rank;
    for (struct bytes report; team_collect(farm->team, &thread, &report); reports++) {
        schedule_report(farm->schedule, thread, cursor_over(&report), now);
        bytes_free(&report);
    }
    // One round of the ranks at most, so that a flood of reports cannot starve the chore.
    for (struct envelope envelope;
         reports <= farm->plan.post.ranks && receive_letter(farm, &rank, &envelope); reports++) {
        if (envelope.letter == LETTER_STOP)
            farm->asked_to_stop = true;
        else
            schedule_report(farm->schedule, farm->first_worker[rank] + (int)envelope.thread,
                            cursor_over(&farm->incoming), now);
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
    if (searching && farm->plan.threads[farm->plan.post.rank] == 1 &&
        now < farm->last_poll + LONE_POLL_SECONDS)
        return ERRANDS_QUIET;
    farm->last_poll = now;
    if (!farm->asked_to_stop && stop_is_set(farm)) {
        farm->asked_to_stop = true;
        post_letter(farm, 0, (struct envelope){.letter = LETTER_STOP}, &(struct bytes){0});
    }
    bool active = false;
    int thread, rank;
    for (struct bytes report; team_collect(farm->team, &thread, &report); active = true)
        post_letter(farm, 0, (struct envelope){LETTER_REPORT, .thread = (uint32_t)thread}, &report);
    for (struct envelope envelope; !farm->released && receive_letter(farm, &rank, &envelope);
         active = true)
        obey(farm, envelope, &farm->incoming);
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
        struct tally tally = schedule_tally(farm->schedule, worker);
        total.boards += tally.boards;
        total.subtrees += tally.subtrees;
        total.generated += tally.generated;
        total.busy_seconds += tally.busy_seconds;
    }
    return total;
}

struct longest_board farm_longest_board(const struct farm *farm)
{
    return schedule_longest_board(farm->schedule);
}
