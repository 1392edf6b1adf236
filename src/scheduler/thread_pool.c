#include "scheduler/thread_pool.h"

#include <math.h>
#include <omp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/clock.h"

/** Tasks and reports sit at their serial number modulo TASKS_PER_WORKER. */
struct member {
    struct team *team;
    struct worker worker;
    pthread_cond_t has_task;
    struct bytes tasks[TASKS_PER_WORKER], reports[TASKS_PER_WORKER];
    _Atomic uint64_t cancelled[TASKS_PER_WORKER]; // one more than the serial number
    uint64_t assigned, finished, collected;
};

struct team {
    pthread_mutex_t lock; // guards the members' counts and `over`
    atomic_int uncollected;
    bool over;
    enum errands_outcome (*errands)(void *context, bool searching);
    void *context;
    int size;
    struct member members[];
};

int team_size_granted(int wanted)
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

int team_cores(void)
{
    return omp_get_num_procs();
}

struct team *team_create(const struct engine *engine, const struct terms *terms, int threads)
{
    struct team *team = calloc(1, sizeof *team + (size_t)threads * sizeof *team->members);
    if (!team)
        return NULL;
    team->size = threads;
    pthread_mutex_init(&team->lock, NULL);
    for (struct member *member = team->members; member < team->members + threads; member++) {
        member->team = team;
        member->worker = (struct worker){.engine = engine, .terms = terms};
        pthread_cond_init(&member->has_task, NULL);
    }
    return team;
}

void team_destroy(struct team *team)
{
    if (!team)
        return;
    for (struct member *member = team->members; member < team->members + team->size; member++) {
        worker_free(&member->worker);
        for (int place = 0; place < TASKS_PER_WORKER; place++) {
            bytes_free(&member->tasks[place]);
            bytes_free(&member->reports[place]);
        }
        pthread_cond_destroy(&member->has_task);
    }
    pthread_mutex_destroy(&team->lock);
    free(team);
}

void team_assign(struct team *team, int thread, struct cursor task)
{
    struct member *member = &team->members[thread];
    struct bytes *copy = &member->tasks[member->assigned % TASKS_PER_WORKER];
    copy->size = 0;
    bytes_put(copy, task.data, task.size);
    pthread_mutex_lock(&team->lock);
    member->assigned++;
    pthread_mutex_unlock(&team->lock);
    pthread_cond_signal(&member->has_task);
}

void team_cancel(struct team *team, int thread, uint64_t serial)
{
    atomic_store(&team->members[thread].cancelled[serial % TASKS_PER_WORKER], serial + 1);
}

bool team_collect(struct team *team, int *thread, struct cursor *report)
{
    if (!atomic_load(&team->uncollected))
        return false;
    pthread_mutex_lock(&team->lock);
    struct member *member = team->members;
    while (member->collected == member->finished)
        member++;
    *report = cursor_over(&member->reports[member->collected++ % TASKS_PER_WORKER]);
    atomic_fetch_sub(&team->uncollected, 1);
    pthread_mutex_unlock(&team->lock);
    *thread = (int)(member - team->members);
    return true;
}

static bool task_is_wanted(void *context)
{
    struct member *member = context;
    if (member == member->team->members)
        member->team->errands(member->team->context, true);
    uint64_t serial = member->finished;
    return atomic_load(&member->cancelled[serial % TASKS_PER_WORKER]) != serial + 1;
}

static void do_next_task(struct member *member)
{
    size_t place = member->finished % TASKS_PER_WORKER;
    struct watch watch = {task_is_wanted, member, .deadline = INFINITY};
    member->reports[place].size = 0;
    worker_do(&member->worker, cursor_over(&member->tasks[place]), &watch, &member->reports[place]);
    pthread_mutex_lock(&member->team->lock);
    member->finished++;
    atomic_fetch_add(&member->team->uncollected, 1);
    pthread_mutex_unlock(&member->team->lock);
}

static bool await_task(struct member *member)
{
    struct team *team = member->team;
    pthread_mutex_lock(&team->lock);
    while (member->finished == member->assigned && !team->over)
        pthread_cond_wait(&member->has_task, &team->lock);
    bool has_task = member->finished < member->assigned;
    pthread_mutex_unlock(&team->lock);
    return has_task;
}

// Inside a caller's own parallel region, OpenMP may start fewer threads than the team has members.
static bool stand_in(struct team *team, int threads)
{
    bool had_task = false;
    for (struct member *member = team->members + threads; member < team->members + team->size;
         member++)
        if (member->finished < member->assigned) {
            do_next_task(member);
            had_task = true;
        }
    return had_task;
}

static void lead(struct team *team, int threads)
{
    struct member *self = team->members;
    double last_active = clock_seconds();
    for (enum errands_outcome outcome;
         (outcome = team->errands(team->context, false)) != ERRANDS_OVER;) {
        bool has_task = self->finished < self->assigned;
        if (has_task)
            do_next_task(self);
        if (stand_in(team, threads) || has_task || outcome == ERRANDS_ACTIVE)
            last_active = clock_seconds();
        else
            clock_nap(last_active);
    }
    pthread_mutex_lock(&team->lock);
    team->over = true;
    pthread_mutex_unlock(&team->lock);
    for (int thread = 1; thread < team->size; thread++)
        pthread_cond_signal(&team->members[thread].has_task);
}

void team_run(struct team *team, enum errands_outcome (*errands)(void *context, bool searching),
              void *context)
{
    team->errands = errands;
    team->context = context;
    team->over = false;
    int was_dynamic = omp_get_dynamic();
    omp_set_dynamic(0);
#pragma omp parallel num_threads(team->size)
    {
        struct member *member = &team->members[omp_get_thread_num()];
        if (member == team->members)
            lead(team, omp_get_num_threads());
        else
            while (await_task(member))
                do_next_task(member);
    }
    omp_set_dynamic(was_dynamic);
}
