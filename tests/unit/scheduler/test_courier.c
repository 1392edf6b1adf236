// Couriers of many ranks, over a transport that delivers in any order but that of one sender.
#include <stdlib.h>

#include "base/random.h"
#include "scheduler/courier.h"
#include "support.h"

enum { TASKS = 6, AT_ONCE = 2 };

struct parcel {
    struct parcel *next;
    int sender;
    struct bytes message;
};

struct rank {
    struct job *job;
    struct courier *courier;
    struct parcel *inbox;
    uint64_t assigned, reported; // as rank 0 counts them
    uint64_t done;
    bool is_released;
};

struct job {
    struct random random;
    struct rank *ranks;
    int count, group_size;
    uint64_t reports, stops, messages_to_first;
};

static void send(void *context, int to, struct bytes *message)
{
    struct rank *sender = context;
    struct parcel **link = &sender->job->ranks[to].inbox;
    while (*link)
        link = &(*link)->next;
    assert_non_null(*link = malloc(sizeof **link));
    **link = (struct parcel){NULL, (int)(sender - sender->job->ranks), *message};
    *message = (struct bytes){0};
    sender->job->messages_to_first += to == 0;
}

static bool receive(void *context, int *sender, struct bytes *message)
{
    struct rank *rank = context;
    struct parcel *chosen = rank->inbox, **link = &rank->inbox;
    while (chosen && random_below(&rank->job->random, 4) == 0)
        chosen = chosen->next;
    if (!chosen)
        return false;
    while ((*link)->sender != chosen->sender)
        link = &(*link)->next;
    struct parcel *parcel = *link;
    *link = parcel->next;
    *sender = parcel->sender;
    bytes_free(message);
    *message = parcel->message;
    free(parcel);
    return true;
}

static void send_numbered(struct rank *from, enum letter_kind kind, int rank, uint64_t number)
{
    uint8_t body[] = {(uint8_t)rank, (uint8_t)number};
    courier_send(from->courier,
                 &(struct letter){kind, rank, rank % 3, number, {body, sizeof body, false}});
}

static void assert_numbered(const struct letter *letter, int rank, uint64_t number)
{
    assert_int_equal(letter->rank, rank);
    assert_int_equal(letter->thread, rank % 3);
    assert_int_equal(letter->serial, number);
    assert_int_equal(letter->body.size, 2);
    assert_memory_equal(letter->body.data, ((uint8_t[]){(uint8_t)rank, (uint8_t)number}), 2);
}

static void lead(struct job *job)
{
    for (struct letter letter; courier_receive(job->ranks->courier, &letter);) {
        job->stops += letter.kind == LETTER_STOP;
        job->reports += letter.kind == LETTER_REPORT;
        if (letter.kind == LETTER_REPORT)
            assert_numbered(&letter, letter.rank, job->ranks[letter.rank].reported++);
    }
    for (int number = 1; number < job->count; number++) {
        struct rank *rank = &job->ranks[number];
        while (rank->assigned < TASKS && rank->assigned < rank->reported + AT_ONCE)
            send_numbered(job->ranks, LETTER_TASK, number, rank->assigned++);
    }
    courier_flush(job->ranks->courier);
}

static void serve(struct job *job, int number)
{
    struct rank *rank = &job->ranks[number];
    if (rank->is_released)
        return;
    for (struct letter letter; !rank->is_released && courier_receive(rank->courier, &letter);) {
        if (letter.rank != number) {
            courier_send(rank->courier, &letter);
            continue;
        }
        rank->is_released = letter.kind == LETTER_RELEASE;
        if (rank->is_released)
            break;
        assert_numbered(&letter, number, rank->done);
        send_numbered(rank, LETTER_REPORT, number, rank->done++);
    }
    courier_flush(rank->courier);
}

static void run_job(struct job *job)
{
    assert_non_null(job->ranks = calloc((size_t)job->count, sizeof *job->ranks));
    for (int number = 0; number < job->count; number++)
        job->ranks[number] = (struct rank){
            job, .courier = courier_create((struct transport){number, job->count, send, receive,
                                                              .context = &job->ranks[number]},
                                           job->group_size)};
    courier_send(job->ranks[job->count - 1].courier,
                 &(struct letter){LETTER_STOP, .rank = job->count - 1});
    for (int round = 0; job->reports < (uint64_t)(job->count - 1) * TASKS || !job->stops; round++) {
        assert_in_range(round, 0, 1000);
        lead(job);
        for (int turn = 1; turn < job->count; turn++)
            serve(job, 1 + (int)random_below(&job->random, (uint64_t)job->count - 1));
    }
    for (int number = job->count - 1; number > 0; number--)
        courier_send(job->ranks->courier, &(struct letter){LETTER_RELEASE, .rank = number});
    courier_flush(job->ranks->courier);
    for (int round = 0; round < 100; round++)
        for (int number = 1; number < job->count; number++)
            serve(job, number);
    for (int number = 0; number < job->count; number++) {
        assert_int_equal(job->ranks[number].is_released, number > 0);
        assert_null(job->ranks[number].inbox);
        courier_destroy(job->ranks[number].courier);
    }
    free(job->ranks);
}

static void letters_arrive_once_and_in_order_and_none_is_left_in_the_post(void **state)
{
    (void)state;
    const int counts[] = {2, 7, 128, 129, 134, 1024, 3000},
              group_sizes[] = {1, 9, 1, 16, 12, 64, 110};
    for (size_t at = 0; at < sizeof counts / sizeof *counts; at++) {
        struct job job = {random_stream(1, at), .count = counts[at], .group_size = group_sizes[at]};
        run_job(&job);
        assert_int_equal(job.stops, 1);
    }
}

static void relays_spare_rank_0_most_messages(void **state)
{
    (void)state;
    struct job job = {random_stream(2, 0), .count = 1024, .group_size = 64};
    run_job(&job);
    assert_true(job.messages_to_first < job.reports / 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(letters_arrive_once_and_in_order_and_none_is_left_in_the_post),
        cmocka_unit_test(relays_spare_rank_0_most_messages),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
