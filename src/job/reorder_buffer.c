#include "job/reorder_buffer.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    NARROWEST_WINDOW = 1 << 16,
    WIDEST_WINDOW = 1 << 22,
    WINDOW_PER_WORKER = 1 << 12,
    BOARDS_PER_STEP = 512, // between two looks at the workers
};

static bool read_next_entry(struct reorder_buffer *buffer, struct error *error)
{
    error->fault = FAULT_NONE;
    if (!buffer->batch->journal || !journal_next(buffer->batch->journal, &buffer->entry, error))
        buffer->entry.number = UINT64_MAX;
    return error->fault == FAULT_NONE;
}

bool reorder_buffer_init(struct reorder_buffer *buffer, const struct batch *batch,
                         const struct search_config *config, int workers, struct error *error)
{
    size_t width = NARROWEST_WINDOW;
    while (width < WIDEST_WINDOW && width < (size_t)workers * WINDOW_PER_WORKER)
        width *= 2;
    if (batch->count < width)
        width = batch->count + 1;
    *buffer = (struct reorder_buffer){
        .batch = batch,
        .config = config,
        .next_in = batch->first,
        .next_out = batch->first,
        .end = batch->count == BATCH_UNCOUNTED ? BATCH_UNCOUNTED : batch->first + batch->count,
        .window = calloc(width, sizeof *buffer->window),
        .width = width};
    return buffer->window ? read_next_entry(buffer, error) : error_no_memory(error);
}

static struct bytes *slot_of(const struct reorder_buffer *buffer, uint64_t number)
{
    return &buffer->window[number % buffer->width];
}

void reorder_buffer_free(struct reorder_buffer *buffer)
{
    for (uint64_t number = buffer->next_out; number < buffer->next_in; number++)
        bytes_free(slot_of(buffer, number));
    free(buffer->window);
    answer_free(&buffer->answer);
    bytes_free(&buffer->scratch);
}

static bool hold(struct reorder_buffer *buffer, uint64_t number, struct cursor encoded,
                 struct error *error)
{
    struct bytes *slot = slot_of(buffer, number);
    bytes_put(slot, encoded.data, encoded.size);
    buffer->done++;
    return !slot->failed || error_no_memory(error);
}

static bool take_answers(void *context, struct cursor answers, struct error *error)
{
    struct reorder_buffer *buffer = context;
    struct journal *journal = buffer->batch->journal;
    if (journal && !journal_add_answers(journal, answers, error))
        return false;
    while (cursor_has_more(&answers)) {
        uint64_t number;
        struct cursor encoded;
        if (answer_skip(&answers, &number, &encoded) && !hold(buffer, number, encoded, error))
            return false;
    }
    return !answers.failed || error_no_memory(error);
}

static bool take_checkpoint(void *context, uint64_t number, struct cursor search,
                            struct error *error)
{
    struct journal *journal = ((struct reorder_buffer *)context)->batch->journal;
    return !journal || journal_add_checkpoint(journal, number, search, error);
}

/** Leaves the board search done if the board needs no search. */
static bool start_afresh(struct reorder_buffer *buffer, struct board_search *search,
                         struct error *error)
{
    answer_reset(&search->answer);
    board_search_begin(search, buffer->config, buffer->batch->labelling);
    if (search->stage != BOARD_DONE)
        return true;
    buffer->scratch.size = 0;
    answer_encode(&search->answer, buffer->config->puzzle.shape, &buffer->scratch);
    return take_answers(buffer, cursor_over(&buffer->scratch), error);
}

/** The same, for the board of the journal's next entry. */
static bool take_up(struct reorder_buffer *buffer, struct board_search *search, struct error *error)
{
    const struct search_config *config = buffer->config;
    const struct journal_entry *entry = &buffer->entry;
    struct answer *answer = &search->answer;
    struct board expected = answer->board;
    struct cursor bytes = entry->bytes;
    bool decoded = entry->answered ? answer_decode(&bytes, config->puzzle.shape, answer)
                                   : board_search_decode(bytes, config, search);
    if (!decoded || answer->number != entry->number || !board_equals(&answer->board, &expected))
        return error_fail(error, "the journal's record of board %" PRIu64 " is not of this run",
                          entry->number + 1);
    if (!entry->answered) {
        search->stage = BOARD_TO_EXPAND; // its frontier is expanded again, and compared
    } else {
        search->stage = BOARD_DONE;
        buffer->done_before++;
        if (!hold(buffer, entry->number, entry->bytes, error))
            return false;
    }
    return read_next_entry(buffer, error);
}

static enum supply supply(void *context, struct board_search *search, struct error *error)
{
    struct reorder_buffer *buffer = context;
    const struct board_source *source = &buffer->batch->source;
    for (int step = 0; step < BOARDS_PER_STEP; step++) {
        if (buffer->next_in == buffer->end)
            return SUPPLY_ENDED;
        if (reorder_buffer_is_full(buffer))
            break;
        search->answer.number = buffer->next_in;
        enum supply given =
            board_source_next(source, &buffer->config->puzzle, &search->answer, error);
        if (given != SUPPLY_READY)
            return given;
        bool is_known = buffer->entry.number == buffer->next_in++;
        if (!(is_known ? take_up : start_afresh)(buffer, search, error))
            return SUPPLY_FAILED;
        if (search->stage != BOARD_DONE)
            return SUPPLY_READY;
    }
    return SUPPLY_LATER;
}

static uint64_t boards_left(void *context)
{
    const struct reorder_buffer *buffer = context;
    return buffer->end - buffer->next_in;
}

struct work_source reorder_buffer_source(struct reorder_buffer *buffer)
{
    return (struct work_source){supply, boards_left, take_answers, take_checkpoint,
                                .context = buffer};
}

bool reorder_buffer_deliver(struct reorder_buffer *buffer, bool *more, struct error *error)
{
    const struct sink *sink = &buffer->batch->sink;
    *more = false;
    for (int step = 0; step < BOARDS_PER_STEP; step++) {
        struct bytes *slot = slot_of(buffer, buffer->next_out);
        if (!slot->size)
            break;
        struct cursor encoded = cursor_over(slot);
        bool decoded = answer_decode(&encoded, buffer->config->puzzle.shape, &buffer->answer);
        bytes_free(slot);
        buffer->next_out++;
        if (!decoded)
            return error_no_memory(error);
        if (!sink->take(sink->context, &buffer->answer, error))
            return false;
        *more = true;
    }
    return true;
}
