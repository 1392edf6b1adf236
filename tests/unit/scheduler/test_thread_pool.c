// A pool that gets fewer threads than it asks for, as inside a caller's own parallel region.
#include <omp.h>

#include "scheduler/thread_pool.h"
#include "support.h"

enum { MISSING_THREAD = 1, MOST_POLLS = 10 };

struct scene {
    struct thread_pool *pool;
    int polls;
};

static bool pack_until_cancelled(void *context, int thread, struct cursor order,
                                 struct poller *poller, struct bytes *receipt, struct error *error)
{
    struct scene *scene = context;
    (void)thread, (void)order, (void)receipt, (void)error;
    while (scene->polls < MOST_POLLS && poller_poll(poller))
        scene->polls++;
    return true;
}

static enum progress_outcome cancel_once_begun(void *context, bool searching)
{
    struct scene *scene = context;
    int thread;
    struct cursor report;
    if (searching && scene->polls)
        thread_pool_cancel(scene->pool, MISSING_THREAD, 0);
    return thread_pool_collect(scene->pool, &thread, &report) ? PROGRESS_OVER : PROGRESS_ACTIVE;
}

static void the_task_of_a_missing_thread_can_be_cancelled(void **state)
{
    (void)state;
    struct scene scene = {0};
    struct search_config config = {.puzzle.shape = {4, 4}};
    struct worker_store store = {.pack = pack_until_cancelled, .context = &scene};
    struct bytes task = {0};
    scene.pool = thread_pool_create(NULL, &config, &store, 2);
    task_encode(&(struct task){.kind = TASK_PACK}, config.puzzle.shape, &task);
    thread_pool_assign(scene.pool, MISSING_THREAD, cursor_over(&task));
    omp_set_max_active_levels(0);
    thread_pool_run(scene.pool, cancel_once_begun, &scene);
    thread_pool_destroy(scene.pool);
    bytes_free(&task);
    assert_int_equal(scene.polls, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_task_of_a_missing_thread_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
