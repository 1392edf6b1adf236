#include "scheduler/thread_pool.h"

#include <math.h>
#include <omp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/clock.h"

/** Tasks and reports sit at their serial number modulo TASKS_PER_WORKER. */
struct member {
    struct thread_pool *pool;
    struct worker worker;
    pthread_cond_t has_task;
    struct bytes tasks[TASKS_PER_WORKER], reports[TASKS_PER_WORKER];
    _Atomic uint64_t cancelled[TASKS_PER_WORKER]; // one more than the serial number
    uint64_t assigned, finished, collected;
};

struct thread_pool {
    pthread_mutex_t lock; // guards the members' counts and `over`
    atomic_int uncollected;
    bool over;
    enum progress_outcome (*progress)(void *context, bool searching);
    void *context;
    int size;
    struct member members[];
};

int threads_granted(int wanted)
{
    int granted = 1;
    int was_dynamic = omp_get_dynamic();
    omp_set_dynamic(0);
#pragma omp parallel num_threads(wanted ? wanted : omp_get_max_threads())
#pragma omp master
    granted = omp_get_num_threads();
    omp_set_dynamic(was_dynamic);
    return granted;
}

int cores_available(void)
{
    return omp_get_num_procs();
}

struct thread_pool *thread_pool_create(const struct engine *engine,
                                       const struct search_config *config, int threads)
{
    struct thread_pool *pool = calloc(1, sizeof *pool + (size_t)threads * sizeof *pool->members);
    if (!pool)
        return NULL;
    pool->size = threads;
    pthread_mutex_init(&pool->lock, NULL);
    for (struct member *member = pool->members; member < pool->members + threads; member++) {
        member->pool = pool;
        member->worker = (struct worker){.engine = engine, .config = config};
        pthread_cond_init(&member->has_task, NULL);
    }
    return pool;
}

void thread_pool_destroy(struct thread_pool *pool)
{
    if (!pool)
        return;
    for (struct member *member = pool->members; member < pool->members + pool->size; member++) {
        worker_free(&member->worker);
        for (int place = 0; place < TASKS_PER_WORKER; place++) {
            bytes_free(&member->tasks[place]);
            bytes_free(&member->reports[place]);
        }
        pthread_cond_destroy(&member->has_task);
    }
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

void thread_pool_assign(struct thread_pool *pool, int thread, struct cursor task)
{
    struct member *member = &pool->members[thread];
    struct bytes *copy = &member->tasks[member->assigned % TASKS_PER_WORKER];
    copy->size = 0;
    bytes_put(copy, task.data, task.size);
    pthread_mutex_lock(&pool->lock);
    member->assigned++;
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_signal(&member->has_task);
}

void thread_pool_cancel(struct thread_pool *pool, int thread, uint64_t serial)
{
    atomic_store(&pool->members[thread].cancelled[serial % TASKS_PER_WORKER], serial + 1);
}

bool thread_pool_collect(struct thread_pool *pool, int *thread, struct cursor *report)
{
    if (!atomic_load(&pool->uncollected))
        return false;
    pthread_mutex_lock(&pool->lock);
    struct member *member = pool->members;
    while (member->collected == member->finished)
        member++;
    *report = cursor_over(&member->reports[member->collected++ % TASKS_PER_WORKER]);
    atomic_fetch_sub(&pool->uncollected, 1);
    pthread_mutex_unlock(&pool->lock);
    *thread = (int)(member - pool->members);
    return true;
}

static bool task_is_wanted(void *context)
{
    struct member *member = context;
    if (member == member->pool->members)
        member->pool->progress(member->pool->context, true);
    uint64_t serial = member->finished;
    return atomic_load(&member->cancelled[serial % TASKS_PER_WORKER]) != serial + 1;
}

static void do_next_task(struct member *member)
{
    size_t place = member->finished % TASKS_PER_WORKER;
    struct poller poller = {task_is_wanted, member, .deadline = INFINITY};
    member->reports[place].size = 0;
    worker_do(&member->worker, cursor_over(&member->tasks[place]), &poller,
              &member->reports[place]);
    pthread_mutex_lock(&member->pool->lock);
    member->finished++;
    atomic_fetch_add(&member->pool->uncollected, 1);
    pthread_mutex_unlock(&member->pool->lock);
}

static bool await_task(struct member *member)
{
    struct thread_pool *pool = member->pool;
    pthread_mutex_lock(&pool->lock);
    while (member->finished == member->assigned && !pool->over)
        pthread_cond_wait(&member->has_task, &pool->lock);
    bool has_task = member->finished < member->assigned;
    pthread_mutex_unlock(&pool->lock);
    return has_task;
}

// Inside a caller's own parallel region, OpenMP may start fewer threads than the thread pool has
// members.
static bool stand_in(struct thread_pool *pool, int threads)
{
    bool had_task = false;
    for (struct member *member = pool->members + threads; member < pool->members + pool->size;
         member++)
        if (member->finished < member->assigned) {
            do_next_task(member);
            had_task = true;
        }
    return had_task;
}

static void lead(struct thread_pool *pool, int threads)
{
    struct member *self = pool->members;
    double last_active = clock_seconds();
    for (enum progress_outcome outcome;
         (outcome = pool->progress(pool->context, false)) != PROGRESS_OVER;) {
        bool has_task = self->finished < self->assigned;
        if (has_task)
            do_next_task(self);
        if (stand_in(pool, threads) || has_task || outcome == PROGRESS_ACTIVE)
            last_active = clock_seconds();
        else
            clock_nap(last_active);
    }
    pthread_mutex_lock(&pool->lock);
    pool->over = true;
    pthread_mutex_unlock(&pool->lock);
    for (int thread = 1; thread < pool->size; thread++)
        pthread_cond_signal(&pool->members[thread].has_task);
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
        struct member *member = &pool->members[omp_get_thread_num()];
        if (member == pool->members)
            lead(pool, omp_get_num_threads());
        else
            while (await_task(member))
                do_next_task(member);
    }
    omp_set_dynamic(was_dynamic);
}
