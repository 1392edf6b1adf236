#include "scheduler/worker_rank.h"

#include "base/clock.h"
#include "scheduler/foreman.h"
#include "scheduler/thread_pool.h"

// In mid-search, a rank of one thread learns nothing from the post but cancellations. A solution
// may cancel subtrees at any time; whole boards are cancelled only when the job stops.
static const double lone_poll_seconds[] = {[TASK_BOARDS] = 0.1, [TASK_SUBTREES] = 0.004};
// A foreman's members hold a second task, so it can let a few of their reports gather.
#define FOREMANS_POLL_SECONDS 150e-6

struct outpost {
    const struct farm_plan *plan;
    int rank;
    struct roster roster;
    struct team *team;
    struct courier *courier;
    struct foreman *foreman; // NULL unless this rank is one
    bool released, asked_to_stop, is_sending;
    struct task last_task;
    double last_poll;
};

/** Carries out an order for one of this rank's threads, or passes it on to its own rank. */
static void deliver(struct outpost *outpost, const struct letter *letter)
{
    if (letter->rank != outpost->rank) {
        courier_send(outpost->courier, letter);
    } else if (letter->kind == LETTER_TASK) {
        task_decode(letter->body, outpost->plan->terms->puzzle.shape, &outpost->last_task);
        team_assign(outpost->team, letter->thread, letter->body);
    } else if (letter->kind == LETTER_CANCEL) {
        team_cancel(outpost->team, letter->thread, letter->serial);
    } else {
        outpost->released = true;
    }
}

static void order_task(void *context, int worker, struct cursor task)
{
    struct address to = roster_address_of(&((struct outpost *)context)->roster, worker);
    deliver(context, &(struct letter){LETTER_TASK, to.rank, to.thread, .body = task});
}

static void cancel_task(void *context, int worker, uint64_t serial)
{
    struct address to = roster_address_of(&((struct outpost *)context)->roster, worker);
    deliver(context, &(struct letter){LETTER_CANCEL, to.rank, to.thread, .serial = serial});
}

static void report_on_lot(void *context, struct cursor report)
{
    struct outpost *outpost = context;
    courier_send(outpost->courier,
                 &(struct letter){LETTER_LOT_REPORT, outpost->rank, .body = report});
}

/** Returns whether the foreman has dealt with the letter. */
static bool show_foreman(struct outpost *outpost, const struct letter *letter)
{
    int worker = roster_worker_at(&outpost->roster, (struct address){letter->rank, letter->thread});
    switch (letter->kind) {
    case LETTER_TASK:
        foreman_pass_task(outpost->foreman, worker, letter->body);
        return true;
    case LETTER_CANCEL:
        foreman_pass_cancel(outpost->foreman, worker, letter->serial);
        return true;
    case LETTER_LOT:
        foreman_take_lot(outpost->foreman, letter->body);
        return true;
    case LETTER_CANCEL_LOT:
        foreman_cancel_lot(outpost->foreman, letter->serial);
        return true;
    case LETTER_REPORT:
        return foreman_take_report(outpost->foreman, worker, letter->body);
    default:
        return false;
    }
}

static void handle(struct outpost *outpost, const struct letter *letter)
{
    if (outpost->foreman && show_foreman(outpost, letter))
        return;
    if (letter_is_report(letter))
        courier_send(outpost->courier, letter);
    else
        deliver(outpost, letter);
}

static bool can_skip_post(const struct outpost *outpost, double now)
{
    double gap =
        outpost->foreman ? FOREMANS_POLL_SECONDS : lone_poll_seconds[outpost->last_task.kind];
    return outpost->plan->threads[outpost->rank] == 1 && now < outpost->last_poll + gap;
}

static enum errands_outcome errands(void *context, bool searching)
{
    struct outpost *outpost = context;
    const struct post *post = &outpost->plan->post;
    double now = clock_seconds();
    // The receiver of a long message may be waiting for this rank to call MPI.
    outpost->is_sending = outpost->is_sending && post->is_sending(post->context);
    if (searching && can_skip_post(outpost, now))
        return ERRANDS_QUIET;
    outpost->last_poll = now;
    if (!outpost->asked_to_stop && farm_plan_says_stop(outpost->plan)) {
        outpost->asked_to_stop = true;
        courier_send(outpost->courier, &(struct letter){LETTER_STOP, .rank = outpost->rank});
    }
    for (struct letter report = {LETTER_REPORT, .rank = outpost->rank};
         team_collect(outpost->team, &report.thread, &report.body);)
        handle(outpost, &report);
    bool active = false;
    for (struct letter letter; !outpost->released && courier_receive(outpost->courier, &letter);
         active = true)
        handle(outpost, &letter);
    if (outpost->foreman)
        foreman_deal(outpost->foreman);
    if (courier_flush(outpost->courier)) {
        active = true;
        outpost->is_sending = post->is_sending(post->context);
    }
    if (outpost->released)
        return ERRANDS_OVER;
    return active ? ERRANDS_ACTIVE : ERRANDS_QUIET;
}

static bool appoint_foreman(struct outpost *outpost)
{
    int gang = roster_gang_of(&outpost->roster, outpost->rank);
    if (gang == NO_GANG || roster_foreman(&outpost->roster, gang) != outpost->rank)
        return true;
    outpost->foreman = foreman_create(outpost->plan->terms, roster_gang(&outpost->roster, gang),
                                      (struct dispatch){order_task, cancel_task, outpost},
                                      (struct lot_reporter){report_on_lot, outpost});
    return outpost->foreman;
}

bool outpost_serve(const struct farm_plan *plan)
{
    struct outpost outpost = {plan, .rank = plan->post.rank};
    bool is_ready =
        roster_init(&outpost.roster, plan->post.ranks, plan->threads) &&
        (outpost.team = team_create(plan->engine, plan->terms, plan->threads[outpost.rank])) &&
        (outpost.courier = courier_create(plan->post, outpost.roster.group_size)) &&
        appoint_foreman(&outpost);
    if (is_ready)
        team_run(outpost.team, errands, &outpost);
    foreman_destroy(outpost.foreman);
    courier_destroy(outpost.courier);
    team_destroy(outpost.team);
    roster_free(&outpost.roster);
    return is_ready;
}
