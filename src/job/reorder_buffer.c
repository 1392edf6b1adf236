#include "job/reorder_buffer.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    NARROWEST_WINDOW = 1 << 16,
    WIDEST_WINDOW = 1 << 22,
    WINDOW_PER_WORKER = 1 << 12,
    BOARDS_PER_STEP = 512, // between two looks at the workers
};

static bool read_next_entry(struct collator *collator, struct error *error)
{
    error->fault = FAULT_NONE;
    if (!collator->batch->journal ||
        !journal_next(collator->batch->journal, &collator->entry, error))
        collator->entry.number = UINT64_MAX;
    return error->fault == FAULT_NONE;
}

bool collator_init(struct collator *collator, const struct batch *batch, const struct terms *terms,
                   int workers, struct error *error)
{
    size_t width = NARROWEST_WINDOW;
    while (width < WIDEST_WINDOW && width < (size_t)workers * WINDOW_PER_WORKER)
        width *= 2;
    if (batch->count < width)
        width = batch->count + 1;
    *collator = (struct collator){
        .batch = batch,
        .terms = terms,
        .next_in = batch->first,
        .next_out = batch->first,
        .end = batch->count == BATCH_UNCOUNTED ? BATCH_UNCOUNTED : batch->first + batch->count,
        .window = calloc(width, sizeof *collator->window),
        .width = width};
    return collator->window ? read_next_entry(collator, error) : error_no_memory(error);
}

static struct bytes *slot_of(const struct collator *collator, uint64_t number)
{
    return &collator->window[number % collator->width];
}

void collator_free(struct collator *collator)
{
    for (uint64_t number = collator->next_out; number < collator->next_in; number++)
        bytes_free(slot_of(collator, number));
    free(collator->window);
    answer_free(&collator->answer);
    bytes_free(&collator->scratch);
}

static bool hold(struct collator *collator, uint64_t number, struct cursor encoded,
                 struct error *error)
{
    struct bytes *slot = slot_of(collator, number);
    bytes_put(slot, encoded.data, encoded.size);
    collator->done++;
    return !slot->failed || error_no_memory(error);
}

static bool take_answers(void *context, struct cursor answers, struct error *error)
{
    struct collator *collator = context;
    struct journal *journal = collator->batch->journal;
    if (journal && !journal_add_answers(journal, answers, error))
        return false;
    while (cursor_has_more(&answers)) {
        uint64_t number;
        struct cursor encoded;
        if (answer_skip(&answers, &number, &encoded) && !hold(collator, number, encoded, error))
            return false;
    }
    return !answers.failed || error_no_memory(error);
}

static bool take_checkpoint(void *context, uint64_t number, struct cursor pursuit,
                            struct error *error)
{
    struct journal *journal = ((struct collator *)context)->batch->journal;
    return !journal || journal_add_checkpoint(journal, number, pursuit, error);
}

/** Leaves the pursuit done if the board needs no search. */
static bool start_afresh(struct collator *collator, struct pursuit *pursuit, struct error *error)
{
    answer_reset(&pursuit->answer);
    pursuit_begin(pursuit, collator->terms, collator->batch->first_moves);
    if (pursuit->stage != PURSUIT_DONE)
        return true;
    collator->scratch.size = 0;
    answer_encode(&pursuit->answer, collator->terms->puzzle.shape, &collator->scratch);
    return take_answers(collator, cursor_over(&collator->scratch), error);
}

/** The same, for the board of the journal's next entry. */
static bool take_up(struct collator *collator, struct pursuit *pursuit, struct error *error)
{
    const struct terms *terms = collator->terms;
    const struct journal_entry *entry = &collator->entry;
    struct answer *answer = &pursuit->answer;
    struct board expected = answer->board;
    struct cursor bytes = entry->bytes;
    bool decoded = entry->answered ? answer_decode(&bytes, terms->puzzle.shape, answer)
                                   : pursuit_decode(bytes, terms, pursuit);
    if (!decoded || answer->number != entry->number || !board_equals(&answer->board, &expected))
        return error_fail(error, "the journal's record of board %" PRIu64 " is not of this run",
                          entry->number + 1);
    if (!entry->answered) {
        pursuit->stage = PURSUIT_TO_OPEN; // its frontier is grown again, and compared
    } else if (answer->status == ANSWER_LIMIT && answer->time_limit < terms->board_time) {
        pursuit_begin(pursuit, terms, collator->batch->first_moves);
    } else {
        pursuit->stage = PURSUIT_DONE;
        collator->done_before++;
        if (!hold(collator, entry->number, entry->bytes, error))
            return false;
    }
    return read_next_entry(collator, error);
}

static enum supply supply(void *context, struct pursuit *pursuit, struct error *error)
{
    struct collator *collator = context;
    const struct board_source *source = &collator->batch->source;
    for (int step = 0; step < BOARDS_PER_STEP; step++) {
        if (collator->next_in == collator->end)
            return SUPPLY_ENDED;
        if (collator->next_in - collator->next_out == collator->width)
            break;
        pursuit->answer.number = collator->next_in;
        enum supply given = source->next(source->context, &pursuit->answer, error);
        if (given != SUPPLY_READY)
            return given;
        bool is_known = collator->entry.number == collator->next_in++;
        if (!(is_known ? take_up : start_afresh)(collator, pursuit, error))
            return SUPPLY_FAILED;
        if (pursuit->stage != PURSUIT_DONE)
            return SUPPLY_READY;
    }
    return SUPPLY_LATER;
}

static uint64_t boards_left(void *context)
{
    const struct collator *collator = context;
    return collator->end - collator->next_in;
}

struct clerk collator_clerk(struct collator *collator)
{
    return (struct clerk){supply, boards_left, take_answers, take_checkpoint, collator};
}

bool collator_has_read_journal(const struct collator *collator)
{
    return collator->entry.number == UINT64_MAX;
}

double collator_done_ahead(const struct collator *collator)
{
    const struct batch *batch = collator->batch;
    if (!collator->done_before || collator_has_read_journal(collator))
        return 0;
    double share_done = (double)collator->done_before / (double)(collator->next_in - batch->first);
    return share_done * (double)(journal_end(batch->journal) - collator->next_in);
}

bool collator_deliver(struct collator *collator, bool *more, struct error *error)
{
    const struct sink *sink = &collator->batch->sink;
    *more = false;
    for (int step = 0; step < BOARDS_PER_STEP; step++) {
        struct bytes *slot = slot_of(collator, collator->next_out);
        if (!slot->size)
            break;
        struct cursor encoded = cursor_over(slot);
        bool decoded = answer_decode(&encoded, collator->terms->puzzle.shape, &collator->answer);
        bytes_free(slot);
        collator->next_out++;
        if (!decoded)
            return error_no_memory(error);
        if (!sink->take(sink->context, &collator->answer, error))
            return false;
        *more = true;
    }
    return true;
}
