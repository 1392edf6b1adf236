#include "scheduler/thread_pool.h"

#include <math.h>
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/clock.h"
#include "engine/team.h"

/** Tasks and reports sit at their serial number modulo TASKS_PER_WORKER. */
struct pool_thread {
    struct thread_pool *pool;
    struct worker worker;
    pthread_cond_t has_task;
    struct bytes tasks[TASKS_PER_WORKER], reports[TASKS_PER_WORKER];
    _Atomic uint64_t cancelled[TASKS_PER_WORKER]; // one more than the serial number
    _Atomic uint64_t assigned;
    uint64_t finished, collected;
    struct team team;
    int last_helped; // the thread in whose team it last found work
};

struct thread_pool {
    pthread_mutex_t lock; // guards the threads' counts and `over`
    atomic_int uncollected, open_teams;
    bool over;
    enum progress_outcome (*progress)(void *context, bool searching);
    void *context;
    int size;
    int idle; // threads with no task to do or to report
    struct bytes receipt;
    struct pool_thread threads[];
};

static void announce_team(void *context, bool is_open)
{
    struct thread_pool *pool = context;
    pthread_mutex_lock(&pool->lock);
    atomic_fetch_add(&pool->open_teams, is_open ? 1 : -1);
    pthread_mutex_unlock(&pool->lock);
    for (int number = 1; is_open && number < pool->size; number++)
        pthread_cond_signal(&pool->threads[number].has_task);
}

// While a team is open, idle threads do not sleep: its loops are too short to wake them for each.
static void help_a_team(struct pool_thread *thread)
{
    struct thread_pool *pool = thread->pool;
    for (int tried = 0; tried < pool->size; tried++) {
        if (team_help(&pool->threads[thread->last_helped].team))
            return;
        thread->last_helped = (thread->last_helped + 1) % pool->size;
    }
    sched_yield();
}

struct thread_pool *thread_pool_create(const struct engine *engine,
                                       const struct search_config *config,
                                       const struct worker_store *store, int size)
{
    struct thread_pool *pool = calloc(1, sizeof *pool + (size_t)size * sizeof *pool->threads);
    if (!pool)
        return NULL;
    pool->size = pool->idle = size;
    pthread_mutex_init(&pool->lock, NULL);
    for (struct pool_thread *thread = pool->threads; thread < pool->threads + size; thread++) {
        thread->pool = pool;
        thread->worker =
            (struct worker){engine, config, store, .thread = (int)(thread - pool->threads)};
        thread->team.announce = announce_team;
        thread->team.context = pool;
        pthread_cond_init(&thread->has_task, NULL);
    }
    return pool;
}

void thread_pool_destroy(struct thread_pool *pool)
{
    if (!pool)
        return;
    for (struct pool_thread *thread = pool->threads; thread < pool->threads + pool->size;
         thread++) {
        worker_free(&thread->worker);
        for (int place = 0; place < TASKS_PER_WORKER; place++) {
            bytes_free(&thread->tasks[place]);
            bytes_free(&thread->reports[place]);
        }
        pthread_cond_destroy(&thread->has_task);
    }
    pthread_mutex_destroy(&pool->lock);
    bytes_free(&pool->receipt);
    free(pool);
}

void thread_pool_assign(struct thread_pool *pool, int number, struct cursor task)
{
    struct pool_thread *thread = &pool->threads[number];
    struct bytes *copy = &thread->tasks[thread->assigned % TASKS_PER_WORKER];
    copy->size = 0;
    bytes_put(copy, task.data, task.size);
    pthread_mutex_lock(&pool->lock);
    pool->idle -= thread->assigned++ == thread->collected;
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_signal(&thread->has_task);
}

void thread_pool_cancel(struct thread_pool *pool, int number, uint64_t serial)
{
    atomic_store(&pool->threads[number].cancelled[serial % TASKS_PER_WORKER], serial + 1);
}

bool thread_pool_collect(struct thread_pool *pool, int *number, struct cursor *report)
{
    if (!atomic_load(&pool->uncollected))
        return false;
    pthread_mutex_lock(&pool->lock);
    struct pool_thread *thread = pool->threads;
    while (thread->collected == thread->finished)
        thread++;
    *report = cursor_over(&thread->reports[thread->collected++ % TASKS_PER_WORKER]);
    pool->idle += thread->collected == thread->assigned;
    atomic_fetch_sub(&pool->uncollected, 1);
    pthread_mutex_unlock(&pool->lock);
    *number = (int)(thread - pool->threads);
    return true;
}

bool thread_pool_poll_store(struct thread_pool *pool, struct cursor *receipt)
{
    const struct worker_store *store = pool->threads->worker.store;
    pool->receipt.size = 0;
    if (store)
        store->poll(store->context, pool->idle > 0, &pool->receipt);
    *receipt = cursor_over(&pool->receipt);
    return receipt->size > 0;
}

static bool task_is_wanted(void *context)
{
    struct pool_thread *thread = context;
    uint64_t serial = thread->finished;
    return atomic_load(&thread->cancelled[serial % TASKS_PER_WORKER]) != serial + 1;
}

// The first thread's poll callback, whichever thread's task it is doing.
static bool progress_and_check_task(void *context)
{
    struct pool_thread *thread = context;
    thread->pool->progress(thread->pool->context, true);
    return task_is_wanted(thread);
}

static void do_next_task(struct pool_thread *thread, bool (*carry_on)(void *context))
{
    size_t place = thread->finished % TASKS_PER_WORKER;
    struct poller poller = {carry_on, thread, .deadline = INFINITY, .team = &thread->team};
    thread->reports[place].size = 0;
    worker_do(&thread->worker, cursor_over(&thread->tasks[place]), &poller,
              &thread->reports[place]);
    pthread_mutex_lock(&thread->pool->lock);
    thread->finished++;
    atomic_fetch_add(&thread->pool->uncollected, 1);
    pthread_mutex_unlock(&thread->pool->lock);
}

static bool await_task(struct pool_thread *thread)
{
    struct thread_pool *pool = thread->pool;
    pthread_mutex_lock(&pool->lock);
    while (thread->finished == thread->assigned && !pool->over)
        if (atomic_load(&pool->open_teams)) {
            pthread_mutex_unlock(&pool->lock);
            while (thread->finished == thread->assigned && atomic_load(&pool->open_teams))
                help_a_team(thread);
            pthread_mutex_lock(&pool->lock);
        } else {
            pthread_cond_wait(&thread->has_task, &pool->lock);
        }
    bool has_task = thread->finished < thread->assigned;
    pthread_mutex_unlock(&pool->lock);
    return has_task;
}

// Inside a caller's own parallel region, OpenMP may start fewer threads than the pool has. The
// first thread then does the others' tasks too.
static bool do_tasks_of_missing_threads(struct thread_pool *pool, int started)
{
    bool had_task = false;
    for (struct pool_thread *thread = pool->threads + started; thread < pool->threads + pool->size;
         thread++)
        if (thread->finished < thread->assigned) {
            do_next_task(thread, progress_and_check_task);
            had_task = true;
        }
    return had_task;
}

static void run_first_thread(struct thread_pool *pool, int started)
{
    struct pool_thread *self = pool->threads;
    double last_active = clock_seconds();
    for (enum progress_outcome outcome;
         (outcome = pool->progress(pool->context, false)) != PROGRESS_OVER;) {
        bool has_task = self->finished < self->assigned;
        if (has_task)
            do_next_task(self, progress_and_check_task);
        if (do_tasks_of_missing_threads(pool, started) || has_task || outcome == PROGRESS_ACTIVE)
            last_active = clock_seconds();
        else if (atomic_load(&pool->open_teams))
            help_a_team(self);
        else
            clock_nap(last_active);
    }
    pthread_mutex_lock(&pool->lock);
    pool->over = true;
    pthread_mutex_unlock(&pool->lock);
    for (int number = 1; number < pool->size; number++)
        pthread_cond_signal(&pool->threads[number].has_task);
}

void thread_pool_run(struct thread_pool *pool,
                     enum progress_outcome (*progress)(void *context, bool searching),
                     void *context)
{
    pool->progress = progress;
    pool->context = context;
    pool->over = false;
    int was_dynamic = omp_get_dynamic();
    omp_set_dynamic(0);
#pragma omp parallel num_threads(pool->size)
    {
        struct pool_thread *thread = &pool->threads[omp_get_thread_num()];
        if (thread == pool->threads)
            run_first_thread(pool, omp_get_num_threads());
        else
            while (await_task(thread))
                do_next_task(thread, task_is_wanted);
    }
    omp_set_dynamic(was_dynamic);
}
