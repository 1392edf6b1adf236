#include "scheduler/courier.h"

#include <stdlib.h>
#include <string.h>

struct envelope {
    uint32_t kind, rank, thread, size;
    uint64_t serial;
};

struct outbox {
    struct bytes bundle;
    bool is_due;
};

struct courier {
    struct transport transport;
    int group_size;

    struct bytes arrived;
    struct cursor unread;

    struct outbox *outboxes; // to each rank
    int *due, due_count;     // the ranks below this one whose outboxes are to go
    // Rank 0 answers each bundle of reports, and the next waits for that. So bundles grow as large
    // as rank 0 needs them to be, and are not held up when it has time.
    bool awaits_answer;
};

struct courier *courier_create(struct transport transport, int group_size)
{
    struct courier *courier = malloc(sizeof *courier);
    if (!courier)
        return NULL;
    *courier =
        (struct courier){.transport = transport,
                         .group_size = group_size,
                         .outboxes = calloc((size_t)transport.ranks, sizeof *courier->outboxes),
                         .due = calloc((size_t)transport.ranks, sizeof *courier->due)};
    if (courier->outboxes && courier->due)
        return courier;
    courier_destroy(courier);
    return NULL;
}

void courier_destroy(struct courier *courier)
{
    if (!courier)
        return;
    bytes_free(&courier->arrived);
    free(courier->outboxes);
    free(courier->due);
    free(courier);
}

static int relay_of(const struct courier *courier, int rank)
{
    return rank - (rank - 1) % courier->group_size;
}

/** The next rank on the way to rank 0. */
static int rank_above(const struct courier *courier)
{
    int relay = relay_of(courier, courier->transport.rank);
    return relay == courier->transport.rank ? 0 : relay;
}

/** The one below this rank that leads to `rank`. It will go with the next flush, even if empty. */
static struct outbox *make_due(struct courier *courier, int rank)
{
    int next = courier->transport.rank == 0 ? relay_of(courier, rank) : rank;
    struct outbox *outbox = &courier->outboxes[next];
    if (!outbox->is_due)
        courier->due[courier->due_count++] = next;
    outbox->is_due = true;
    return outbox;
}

static struct bytes *upward_bundle(struct courier *courier)
{
    return &courier->outboxes[rank_above(courier)].bundle;
}

static void put_letter(struct bytes *bundle, const struct letter *letter)
{
    struct envelope envelope = {letter->kind, (uint32_t)letter->rank, (uint32_t)letter->thread,
                                (uint32_t)letter->body.size, letter->serial};
    bytes_put(bundle, &envelope, sizeof envelope);
    bytes_put(bundle, letter->body.data, letter->body.size);
    bundle->failed |= letter->body.failed;
}

static struct letter take_letter(struct cursor *bundle)
{
    struct envelope envelope;
    memcpy(&envelope, cursor_take(bundle, sizeof envelope), sizeof envelope);
    return (struct letter){
        envelope.kind, (int)envelope.rank, (int)envelope.thread, envelope.serial,
        (struct cursor){cursor_take(bundle, envelope.size), envelope.size, false}};
}

void courier_send(struct courier *courier, const struct letter *letter)
{
    if (letter->kind == LETTER_STOP) { // its relay may have been released
        struct bytes alone = {0};
        put_letter(&alone, letter);
        courier->transport.send(courier->transport.context, 0, &alone);
    } else if (letter_is_report(letter)) {
        put_letter(upward_bundle(courier), letter);
    } else {
        put_letter(&make_due(courier, letter->rank)->bundle, letter);
    }
}

bool courier_flush(struct courier *courier)
{
    const struct transport *transport = &courier->transport;
    bool sent = courier->due_count > 0;
    for (int at = 0; at < courier->due_count; at++) {
        struct outbox *outbox = &courier->outboxes[courier->due[at]];
        outbox->is_due = false;
        transport->send(transport->context, courier->due[at], &outbox->bundle);
    }
    courier->due_count = 0;
    if (transport->rank == 0 || courier->awaits_answer)
        return sent;
    struct bytes *upward = upward_bundle(courier);
    if (!upward->size && !upward->failed)
        return sent;
    transport->send(transport->context, rank_above(courier), upward);
    courier->awaits_answer = rank_above(courier) == 0;
    return true;
}

static bool open_next_bundle(struct courier *courier)
{
    const struct transport *transport = &courier->transport;
    if (transport->rank == 0)
        courier_flush(courier); // the answer to the last
    int sender;
    if (transport->ranks == 1 ||
        !transport->receive(transport->context, &sender, &courier->arrived))
        return false;
    courier->unread = cursor_over(&courier->arrived);
    courier->awaits_answer &= sender != 0;
    return true;
}

bool courier_receive(struct courier *courier, struct letter *letter)
{
    while (!cursor_has_more(&courier->unread))
        if (!open_next_bundle(courier))
            return false;
    *letter = take_letter(&courier->unread);
    if (courier->transport.rank == 0 && letter_is_report(letter))
        make_due(courier, letter->rank);
    return true;
}
