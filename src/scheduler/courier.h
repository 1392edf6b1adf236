// Takes letters between rank 0 and the others, in order. A message costs rank 0 far more than a
// letter does, so letters travel in bundles, and in a large job by way of a few relaying ranks.
#pragma once

#include "base/bytes.h"

/** Carries bytes between ranks, in order between any two. Neither call waits. */
struct transport {
    int rank, ranks;
    /** Takes the message's memory, and leaves it zeroed. */
    void (*send)(void *context, int rank, struct bytes *message);
    /** Replaces the contents of `message` with one that has arrived, if any. */
    bool (*receive)(void *context, int *rank, struct bytes *message);
    /** Whether a message is still on its way out. Asking helps it along. */
    bool (*is_sending)(void *context);
    void *context;
};

enum letter_kind {
    LETTER_TASK,
    LETTER_CANCEL,
    LETTER_LOT,
    LETTER_CANCEL_LOT,
    LETTER_RELEASE, // the last that a rank takes; a relay's must follow those of its group
    LETTER_REPORT,
    LETTER_LOT_REPORT,
    LETTER_STOP, // may overtake reports, and may never be read
};

struct letter {
    enum letter_kind kind;
    int rank, thread; // at the end that is not rank 0
    uint64_t serial;
    struct cursor body;
};

static inline bool letter_is_report(const struct letter *letter)
{
    return letter->kind == LETTER_REPORT || letter->kind == LETTER_LOT_REPORT;
}

struct courier;

/** From rank 1 on, the first of each `group_size` ranks relays for the rest. NULL when memory runs
 *  out. */
struct courier *courier_create(struct transport transport, int group_size);
/** Takes NULL. */
void courier_destroy(struct courier *courier);

/** Copies the letter, which leaves with a later flush. */
void courier_send(struct courier *courier, const struct letter *letter);
/** The next letter that has arrived, whose body holds until the next call. A relay also gets those
 *  to and from its group, and passes one on by sending it. */
bool courier_receive(struct courier *courier, struct letter *letter);
/** Call often. Returns whether anything left. */
bool courier_flush(struct courier *courier);
