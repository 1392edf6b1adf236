// Rank 0, with another rank that never stops sending.
#include "scheduler/master.h"
#include "support.h"

enum { FLOOD = 10000 };

struct scene {
    struct transport sender;
    struct bytes in_transit;
    int received, received_before_step;
};

static void send_to_first(void *context, int rank, struct bytes *message)
{
    struct scene *scene = context;
    assert_int_equal(rank, 0);
    scene->in_transit = *message;
    *message = (struct bytes){0};
}

static void drop(void *context, int rank, struct bytes *message)
{
    (void)context, (void)rank;
    bytes_free(message);
}

// Of all messages, only a stop may come without having been asked for.
static bool receive_flood(void *context, int *rank, struct bytes *message)
{
    struct scene *scene = context;
    if (scene->received == FLOOD)
        return false;
    scene->received++;
    message_send(&scene->sender, &(struct message){.kind = MESSAGE_STOP});
    bytes_free(message);
    *message = scene->in_transit;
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

static bool note_step(void *context, bool *more, struct error *error)
{
    (void)error;
    struct scene *scene = context;
    if (!scene->received_before_step)
        scene->received_before_step = scene->received;
    *more = false;
    return true;
}

static void a_flood_of_messages_does_not_hold_up_the_progress_step(void **state)
{
    (void)state;
    struct scene scene = {0};
    scene.sender = (struct transport){1, 2, send_to_first, .context = &scene};
    struct master_plan plan = {&(struct engine){.splits = true},
                               &(struct search_config){.puzzle.shape = {4, 4}},
                               {0, 2, drop, receive_flood, .context = &scene},
                               .threads = (const int[]){1, 1}};
    struct master *master = master_create(&plan);
    struct error error;
    assert_false(master_run(master,
                            &(struct work_source){supply_later, one_board_left, .context = &scene},
                            note_step, &error));
    assert_int_equal(error.fault, FAULT_STOPPED);
    assert_in_range(scene.received_before_step, 1, 2 * plan.transport.ranks);
    master_destroy(master);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_flood_of_messages_does_not_hold_up_the_progress_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
