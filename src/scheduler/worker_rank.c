#include "scheduler/worker_rank.h"

#include "base/clock.h"
#include "scheduler/thread_pool.h"

// While a rank of one thread searches, only a cancellation needs its attention, so it calls MPI
// seldom. A solution may cancel subtrees at any time; whole boards are cancelled only by a stop.
// Calling it at every poll costs 17% on 8-puzzles, with two ranks over TCP.
#define POLL_SECONDS_ON_SUBTREES 0.004
#define POLL_SECONDS_ON_BOARDS 0.1

struct worker_rank {
    const struct master_plan *plan;
    struct thread_pool *pool;
    struct bytes received;
    bool released, asked_to_stop, is_sending;
    struct task last_task;
    double last_poll;
};

static void handle_message(struct worker_rank *self, const struct message *message)
{
    if (message->kind == MESSAGE_TASK) {
        task_decode(message->body, self->plan->config->puzzle.shape, &self->last_task);
        thread_pool_assign(self->pool, message->thread, message->body);
    } else if (message->kind == MESSAGE_CANCEL) {
        thread_pool_cancel(self->pool, message->thread, message->serial);
    } else {
        self->released = true;
    }
}

static bool is_poll_due(const struct worker_rank *self, double now)
{
    return self->plan->threads[self->plan->transport.rank] > 1 ||
           now >= self->last_poll + (self->last_task.kind == TASK_SUBTREES
                                         ? POLL_SECONDS_ON_SUBTREES
                                         : POLL_SECONDS_ON_BOARDS);
}

static enum progress_outcome make_progress(void *context, bool searching)
{
    struct worker_rank *self = context;
    const struct transport *transport = &self->plan->transport;
    double now = clock_seconds();
    // The receiver of a long message may be waiting for this rank to call MPI.
    self->is_sending = self->is_sending && transport->is_sending(transport->context);
    if (searching && !is_poll_due(self, now))
        return PROGRESS_QUIET;
    self->last_poll = now;

    if (!self->asked_to_stop && master_plan_says_stop(self->plan)) {
        self->asked_to_stop = true;
        message_send(transport, &(struct message){.kind = MESSAGE_STOP});
    }
    bool active = false;
    for (struct message report = {.kind = MESSAGE_REPORT};
         thread_pool_collect(self->pool, &report.thread, &report.body); active = true)
        message_send(transport, &report);
    if (active)
        self->is_sending = transport->is_sending(transport->context);
    for (struct message message;
         !self->released && message_receive(transport, &self->received, &message); active = true)
        handle_message(self, &message);
    struct message receipt = {.kind = MESSAGE_RECEIPT};
    if (thread_pool_poll_store(self->pool, &receipt.body))
        message_send(transport, &receipt);
    if (self->released)
        return PROGRESS_OVER;
    return active ? PROGRESS_ACTIVE : PROGRESS_QUIET;
}

bool worker_rank_serve(const struct master_plan *plan)
{
    struct worker_rank self = {plan,
                               .pool = thread_pool_create(plan->engine, plan->config, plan->store,
                                                          plan->threads[plan->transport.rank])};
    if (!self.pool)
        return false;
    thread_pool_run(self.pool, make_progress, &self);
    thread_pool_destroy(self.pool);
    bytes_free(&self.received);
    return true;
}
