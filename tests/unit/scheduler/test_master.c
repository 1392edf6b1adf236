// Rank 0, with another rank that never stops sending.
#include "scheduler/master.h"
#include "support.h"

enum { FLOOD = 10000 };

struct scene {
    struct courier *sender;
    struct bytes in_post;
    int received, received_before_chore;
};

static void post_to_first(void *context, int rank, struct bytes *message)
{
    struct scene *scene = context;
    assert_int_equal(rank, 0);
    scene->in_post = *message;
    *message = (struct bytes){0};
}

static void drop(void *context, int rank, struct bytes *message)
{
    (void)context, (void)rank;
    bytes_free(message);
}

// Of all letters, only a stop may come without having been asked for.
static bool receive_flood(void *context, int *rank, struct bytes *message)
{
    struct scene *scene = context;
    if (scene->received == FLOOD)
        return false;
    scene->received++;
    courier_send(scene->sender, &(struct letter){LETTER_STOP, .rank = 1});
    bytes_free(message);
    *message = scene->in_post;
    *rank = 1;
    return true;
}

static enum supply supply_later(void *context, struct board_search *search, struct error *error)
{
    (void)context, (void)search, (void)error;
    return SUPPLY_LATER;
}

static uint64_t one_board_left(void *context)
{
    (void)context;
    return 1;
}

static bool note_chore(void *context, bool *more, struct error *error)
{
    (void)error;
    struct scene *scene = context;
    if (!scene->received_before_chore)
        scene->received_before_chore = scene->received;
    *more = false;
    return true;
}

static void a_flood_of_letters_does_not_hold_up_the_chore(void **state)
{
    (void)state;
    struct scene scene = {0};
    scene.sender = courier_create((struct transport){1, 2, post_to_first, .context = &scene}, 1);
    struct master_plan plan = {&(struct engine){.splits = true},
                               &(struct search_config){.puzzle.shape = {4, 4}},
                               {0, 2, drop, receive_flood, .context = &scene},
                               .threads = (const int[]){1, 1}};
    struct master *master = master_create(&plan);
    struct error error;
    assert_false(master_run(master,
                            &(struct work_source){supply_later, one_board_left, .context = &scene},
                            note_chore, &error));
    assert_int_equal(error.fault, FAULT_STOPPED);
    assert_in_range(scene.received_before_chore, 1, 2 * plan.transport.ranks);
    master_destroy(master);
    courier_destroy(scene.sender);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_flood_of_letters_does_not_hold_up_the_chore),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
