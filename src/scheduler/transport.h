// Messages between rank 0 and the worker ranks. The scheduler knows MPI only through this.
#pragma once

#include "base/bytes.h"

/** Carries bytes between ranks, in order between any two. No call waits. */
struct transport {
    int rank, ranks;
    /** Takes the memory of `bytes`, and leaves it zeroed. */
    void (*send)(void *context, int rank, struct bytes *bytes);
    /** Replaces the contents of `bytes` with a message that has arrived, if any. */
    bool (*receive)(void *context, int *rank, struct bytes *bytes);
    /** Whether a message is still on its way out. Asking helps it along. */
    bool (*is_sending)(void *context);
    void *context;
};

enum message_kind {
    // From rank 0.
    MESSAGE_TASK,
    MESSAGE_CANCEL,
    MESSAGE_RELEASE, // the last: the rank stops working
    // To rank 0.
    MESSAGE_REPORT,
    MESSAGE_RECEIPT, // of its store
    MESSAGE_STOP,    // the rank has had a signal; may never be read
};

struct message {
    enum message_kind kind;
    int rank, thread; // of the worker
    uint64_t serial;  // of the task to cancel
    struct cursor body;
};

/** From rank 0 to the message's rank, or from that rank to rank 0. Copies the body. */
void message_send(const struct transport *transport, const struct message *message);
/** False if none has arrived. The body borrows from `buffer`. */
bool message_receive(const struct transport *transport, struct bytes *buffer,
                     struct message *message);
