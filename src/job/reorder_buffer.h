// Takes a batch's boards from its source and its journal, and passes their answers to its sink in
// order. Answers that come early wait in a window of fixed size, so memory does not grow.
#pragma once

#include "job/batch.h"

struct reorder_buffer {
    const struct batch *batch;
    const struct search_config *config;
    uint64_t next_in, next_out, end; // board numbers
    uint64_t done, done_before;      // answered boards, and those of them that the journal held
    struct bytes *window;            // encoded answers, at their number modulo `width`
    size_t width;
    struct journal_entry entry; // the journal's next; its number is UINT64_MAX after the last
    struct answer answer;
    struct bytes scratch;
};

/** Borrows the batch and the configuration. Free it even if this fails. */
bool reorder_buffer_init(struct reorder_buffer *buffer, const struct batch *batch,
                         const struct search_config *config, int workers, struct error *error);
void reorder_buffer_free(struct reorder_buffer *buffer);

/** The work source's context is the reorder buffer. */
struct work_source reorder_buffer_source(struct reorder_buffer *buffer);

/** Whether no more boards can be taken until the oldest has its answer. */
static inline bool reorder_buffer_is_full(const struct reorder_buffer *buffer)
{
    return buffer->next_in - buffer->next_out == buffer->width;
}

/** Gives the sink a few of the answers whose turn has come. Sets `*more` if there were any. */
bool reorder_buffer_deliver(struct reorder_buffer *buffer, bool *more, struct error *error);
