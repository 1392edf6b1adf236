#include "results/results_check.h"

#include "results/array_reader.h"

enum { ROWS_BETWEEN_STOPS = 1 << 22 };

static bool may_go_on(const atomic_bool *stop, struct error *error)
{
    return !stop || !atomic_load(stop) || error_stopped(error);
}

static bool find_longest(struct array_reader *lengths, uint64_t first, uint64_t count,
                         size_t *longest, struct error *error)
{
    *longest = 0;
    for (lengths->next = first; lengths->next < first + count;) {
        const int16_t *length = array_reader_next(lengths, error);
        if (!length)
            return false;
        *longest = *length > (int)*longest ? (size_t)*length : *longest;
    }
    return true;
}

// Rows that were written before the array grew wider have no chunks in its later columns.
static bool find_chunks_of_moves(const struct results_file *file, const atomic_bool *stop,
                                 struct error *error)
{
    const struct stored_array *moves = results_file_array(file, ARRAY_MOVES);
    struct array_reader lengths;
    array_reader_init(&lengths, file, ARRAY_LENGTH);
    bool found = true;
    for (uint64_t first = 0, count; found && first < moves->rows; first += count) {
        size_t longest;
        count = moves->rows - first;
        count = count < moves->layout.chunk_rows ? count : moves->layout.chunk_rows;
        found = may_go_on(stop, error) &&
                (results_file_find_chunks(file, ARRAY_MOVES, first, count, moves->columns,
                                          &(struct error){0}) ||
                 (find_longest(&lengths, first, count, &longest, error) &&
                  results_file_find_chunks(file, ARRAY_MOVES, first, count, longest, error)));
    }
    array_reader_free(&lengths);
    return found;
}

bool results_check_index(const struct results_file *file, const atomic_bool *stop,
                         struct error *error)
{
    for (enum array array = 0; array < ARRAYS; array++) {
        const struct stored_array *stored = results_file_array(file, array);
        for (uint64_t first = 0, count; array != ARRAY_MOVES && first < stored->rows;
             first += count) {
            count = stored->rows - first;
            count = count < ROWS_BETWEEN_STOPS ? count : ROWS_BETWEEN_STOPS;
            if (!may_go_on(stop, error) ||
                !results_file_find_chunks(file, array, first, count, stored->columns, error))
                return false;
        }
    }
    return find_chunks_of_moves(file, stop, error);
}

static bool check_rows(struct array_reader *reader, struct error *error)
{
    const struct stored_array *stored = reader->stored;
    if (!stored->is_packed)
        return array_reader_load(reader, error);
    for (size_t column = 0; column < stored->columns; column += stored->layout.chunk_columns)
        if (!results_file_read_chunk(reader->file, reader->array, reader->next, column,
                                     &reader->packed, error))
            return false;
    return true;
}

static bool check_arrays(const struct results_file *file, enum array first, enum array end,
                         const atomic_bool *stop, struct error *error)
{
    bool sound = true;
    for (enum array array = first; sound && array < end; array++) {
        struct array_reader reader;
        array_reader_init(&reader, file, array);
        for (; sound && reader.next < reader.stored->rows;
             reader.next += reader.stored->layout.chunk_rows)
            sound = may_go_on(stop, error) && check_rows(&reader, error);
        array_reader_free(&reader);
    }
    return sound;
}

bool results_check_run(const struct results_file *file, const struct history *history,
                       struct error *error)
{
    return results_file_check_metadata(file, history, error) &&
           check_arrays(file, ARRAY_RANK_ATTEMPT, ARRAYS, NULL, error);
}

bool results_check_contents(const struct results_file *file, const struct history *history,
                            const atomic_bool *stop, struct error *error)
{
    return results_check_run(file, history, error) &&
           check_arrays(file, 0, ARRAY_RANK_ATTEMPT, stop, error);
}
