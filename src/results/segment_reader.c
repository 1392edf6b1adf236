#include "results/segment_reader.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "results/answer_order.h"

enum { BOARDS_PER_POLL = 256 };

struct segment_reader *segment_reader_create(const struct side_files *files,
                                             const struct description *description,
                                             const struct sources *sources, struct error *error)
{
    struct segment_reader *reader = calloc(1, sizeof *reader);
    if (!reader) {
        (void)error_no_memory(error);
        return NULL;
    }
    reader->description = description;
    reader->logs.files = files;
    reader->sources.sources = sources;
    rows_init(&reader->rows, description);
    return reader;
}

void segment_reader_destroy(struct segment_reader *reader)
{
    if (!reader)
        return;
    log_reader_free(&reader->logs);
    source_reader_free(&reader->sources);
    chunk_packer_free(&reader->packer);
    rows_free(&reader->rows);
    bytes_free(&reader->answers);
    bytes_free(&reader->damaged);
    free(reader);
}

static bool malformed(const struct segment_reader *reader, struct error *error)
{
    return error_fail(error, "the store of %s has a malformed answer, or memory ran out",
                      reader->logs.files->output);
}

static bool decode_at(const struct segment_reader *reader, uint32_t place, struct answer *answer)
{
    struct cursor answers = cursor_over(&reader->answers);
    cursor_take(&answers, place - 1);
    return answer_decode(&answers, reader->description->puzzle.shape, answer);
}

bool segment_reader_answer(const struct segment_reader *reader, uint32_t board,
                           struct answer *answer, struct error *error)
{
    return decode_at(reader, reader->places[board], answer) || malformed(reader, error);
}

static bool proves_as_much(const struct segment_reader *reader, uint32_t place,
                           uint32_t other_place)
{
    struct answer answer = {0}, other = {0};
    bool does = decode_at(reader, place, &answer) && decode_at(reader, other_place, &other) &&
                answer_met_limit(&other) && !answer_is_better(&other, &answer);
    answer_free(&answer);
    answer_free(&other);
    return does;
}

static bool place_answers(struct segment_reader *reader, uint64_t segment, struct error *error)
{
    uint64_t first = segment_first_board(reader->description, segment), number;
    struct cursor answers = cursor_over(&reader->answers), encoded;
    memset(reader->places, 0, sizeof reader->places);
    while (cursor_has_more(&answers) && answer_skip(&answers, &number, &encoded)) {
        if (number - first >= segment_size(reader->description, segment))
            return malformed(reader, error);
        uint32_t *kept = &reader->places[number - first];
        uint32_t place = (uint32_t)(encoded.data - reader->answers.data) + 1;
        if (!*kept || proves_as_much(reader, place, *kept))
            *kept = place;
    }
    return !answers.failed || malformed(reader, error);
}

static bool add_packed(struct segment_reader *reader, struct error *error)
{
    struct index_entry entry;
    if (!segment_unpack(&reader->packer, cursor_over(&reader->logs.payload), &reader->rows, &entry))
        return malformed(reader, error);
    struct results_reader *rows = results_reader_over_rows(&reader->rows, entry.summary.boards,
                                                           entry.summary.least_limits, error);
    struct answer answer = {0};
    bool read = rows;
    for (uint32_t board = 0; read && board < entry.summary.boards; board++)
        if ((read = results_reader_next(rows, &answer, error) || malformed(reader, error)))
            answer_encode(&answer, reader->description->puzzle.shape, &reader->answers);
    answer_free(&answer);
    results_reader_close(rows);
    return read;
}

bool segment_reader_load(struct segment_reader *reader, uint64_t segment, struct cursor entries,
                         struct error *error)
{
    uint64_t first = segment * SEGMENT_BOARDS;
    uint32_t packed_boards = 0;
    reader->answers.size = reader->damaged.size = 0;
    // Older answers come first, so that the newer of two equals is kept.
    struct cursor rest = entries;
    struct index_entry entry;
    if (entry_next(&rest, &entry) && entry.kind == ENTRY_SEGMENT) {
        enum frame_state state = log_reader_read(&reader->logs, &entry, error);
        if (state == FRAME_UNREADABLE || (state == FRAME_WHOLE && !add_packed(reader, error)))
            return false;
        if (state == FRAME_WHOLE)
            packed_boards = entry.summary.boards;
        else
            entry_encode(&entry, &reader->damaged);
        entries = rest;
    }
    if (!source_reader_answers(&reader->sources, first + packed_boards,
                               first + sources_in_segment(reader->sources.sources, segment),
                               &reader->answers, error))
        return false;
    while (entry_next(&entries, &entry)) {
        enum frame_state state = log_reader_read(&reader->logs, &entry, error);
        if (state == FRAME_UNREADABLE)
            return false;
        if (state == FRAME_WHOLE)
            bytes_put(&reader->answers, reader->logs.payload.data, reader->logs.payload.size);
        else
            entry_encode(&entry, &reader->damaged);
    }
    log_reader_free(&reader->logs);
    return (!reader->damaged.failed || error_no_memory(error)) &&
           place_answers(reader, segment, error);
}

static bool add_answers(struct segment_reader *reader, struct index_entry *entry,
                        struct poller *poller, struct error *error)
{
    struct answer answer = {0};
    bool added = true;
    for (uint32_t board = 0; added && board < segment_size(reader->description, entry->segment);
         board++) {
        added = segment_reader_has(reader, board)
                    ? segment_reader_answer(reader, board, &answer, error)
                    : malformed(reader, error);
        if (added) {
            rows_add_answer(&reader->rows, &answer);
            summary_add_answer(&entry->summary, &answer, &reader->description->contents);
        }
        if (board % BOARDS_PER_POLL == 0)
            poller_poll(poller);
    }
    answer_free(&answer);
    return added;
}

bool segment_reader_pack(struct segment_reader *reader, uint64_t segment, struct ragged_rows start,
                         struct cursor entries, struct poller *poller, struct bytes *packed,
                         struct error *error)
{
    struct index_entry entry = {ENTRY_SEGMENT, .segment = segment, .start = start};
    packed->size = reader->damaged.size = 0;
    if (entries.size && !segment_reader_load(reader, segment, entries, error))
        return false;
    if (reader->damaged.size)
        return true;
    rows_restart(&reader->rows, segment * SEGMENT_BOARDS, start.iterations);
    if (!(entries.size ? add_answers(reader, &entry, poller, error)
                       : source_reader_rows(&reader->sources, segment, &reader->rows,
                                            &entry.summary, error)))
        return false;
    segment_pack(&reader->packer, &reader->rows, &entry, poller, packed);
    return !packed->failed || error_no_memory(error);
}
