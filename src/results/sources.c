#include "results/sources.h"

#include <stdlib.h>
#include <string.h>

#include "results/segment.h"

struct source_file {
    char *path;
    uint64_t first, end; // rows of the run
    char fingerprint[FINGERPRINT_TEXT];
};

static struct source_file *files_of(const struct sources *sources, size_t *count)
{
    *count = sources->files.size / sizeof(struct source_file);
    return (struct source_file *)(void *)sources->files.data;
}

static bool add_file(struct sources *sources, struct cursor path, uint64_t rows,
                     const char *fingerprint)
{
    struct source_file file = {strndup((const char *)path.data, path.size), sources->rows,
                               .end = sources->rows + rows};
    memcpy(file.fingerprint, fingerprint, FINGERPRINT_TEXT);
    if (file.path)
        bytes_put(&sources->files, &file, sizeof file);
    if (!file.path || sources->files.failed) {
        free(file.path);
        return false;
    }
    sources->rows = file.end;
    return true;
}

// Other ranks may have another working folder.
bool sources_add(struct sources *sources, const char *path, const struct description *description)
{
    char fingerprint[FINGERPRINT_TEXT], whole[PATH_MAX];
    description_fingerprint(description, fingerprint);
    path = realpath(path, whole) ? whole : path;
    return add_file(sources, (struct cursor){(const uint8_t *)path, strlen(path), false},
                    description->board_count, fingerprint);
}

void sources_free(struct sources *sources)
{
    size_t count;
    struct source_file *files = files_of(sources, &count);
    for (size_t at = 0; at < count; at++)
        free(files[at].path);
    bytes_free(&sources->files);
    sources->rows = 0;
}

void sources_encode(const struct sources *sources, struct bytes *bytes)
{
    size_t count;
    const struct source_file *files = files_of(sources, &count);
    bytes_put_count(bytes, sources->had_less_memory);
    bytes_put_count(bytes, count);
    for (size_t at = 0; at < count; at++) {
        bytes_put_sized(bytes, files[at].path, strlen(files[at].path));
        bytes_put_count(bytes, files[at].end - files[at].first);
        bytes_put(bytes, files[at].fingerprint, FINGERPRINT_TEXT);
    }
}

bool sources_decode(struct cursor *cursor, struct sources *sources)
{
    sources->had_less_memory = cursor_count(cursor);
    for (uint64_t count = cursor_count(cursor); count > 0; count--) {
        struct cursor path = cursor_sized(cursor);
        uint64_t rows = cursor_count(cursor);
        const char *fingerprint = (const char *)cursor_take(cursor, FINGERPRINT_TEXT);
        if (!fingerprint || !add_file(sources, path, rows, fingerprint))
            return false;
    }
    return true;
}

uint32_t sources_in_segment(const struct sources *sources, uint64_t segment)
{
    uint64_t first = segment * SEGMENT_BOARDS, left = sources->rows - first;
    return sources->rows <= first ? 0 : left < SEGMENT_BOARDS ? (uint32_t)left : SEGMENT_BOARDS;
}

void source_reader_free(struct source_reader *reader)
{
    for (enum array array = 0; array < ARRAYS; array++)
        array_reader_free(&reader->arrays[array]);
    results_reader_close(reader->answers);
    *reader = (struct source_reader){.sources = reader->sources};
}

static bool open_file(struct source_reader *reader, const struct source_file *file,
                      struct error *error)
{
    struct description description;
    struct history history;
    char fingerprint[FINGERPRINT_TEXT];
    source_reader_free(reader);
    if (!(reader->answers = results_reader_reopen(file->path, &description, &history, error)))
        return false;
    description_fingerprint(&description, fingerprint);
    reader->limits = history_board_limits(&history);
    if (reader->sources->had_less_memory)
        reader->limits.seconds = 0;
    description_free(&description);
    history_free(&history);
    if (strcmp(fingerprint, file->fingerprint) != 0)
        return error_refuse(error, "%s was replaced while it was being read", file->path);
    for (enum array array = 0; array < ARRAYS; array++)
        array_reader_init(&reader->arrays[array], results_reader_file(reader->answers), array);
    reader->file = file;
    return true;
}

/** Rows of the open file. */
struct part {
    uint64_t first, count;
};

/** Opens the file that has row `first` of the run, and finds its part of the rows up to `end`. */
static bool find_part(struct source_reader *reader, uint64_t first, uint64_t end, struct part *part,
                      struct error *error)
{
    const struct source_file *file = reader->file;
    if (!file || first < file->first || first >= file->end) {
        for (file = files_of(reader->sources, &(size_t){0}); first >= file->end;)
            file++;
        if (!open_file(reader, file, error))
            return false;
    }
    *part = (struct part){first - file->first, (end < file->end ? end : file->end) - first};
    return true;
}

const struct results_file *source_reader_first_file(struct source_reader *reader,
                                                    struct error *error)
{
    return find_part(reader, 0, 0, &(struct part){0}, error) ? results_reader_file(reader->answers)
                                                             : NULL;
}

static bool read_offset(struct source_reader *reader, uint64_t row, uint64_t *offset,
                        struct error *error)
{
    struct array_reader *offsets = &reader->arrays[ARRAY_ITERATION_OFFSETS];
    offsets->next = row;
    const uint64_t *value = offsets->stored->layout.path ? array_reader_next(offsets, error) : NULL;
    *offset = value ? *value : 0;
    return value || !offsets->stored->layout.path;
}

struct survey {
    struct summary summary;
    uint64_t first_iteration;
    size_t longest;
};

static bool survey_part(struct source_reader *reader, struct part part, struct survey *survey,
                        struct error *error)
{
    const struct results_file *file = results_reader_file(reader->answers);
    struct array_reader *statuses = &reader->arrays[ARRAY_STATUS];
    struct array_reader *lengths = &reader->arrays[ARRAY_LENGTH];
    struct array_reader *marks = &reader->arrays[ARRAY_CUT_SHORT];
    *survey = (struct survey){.summary = {(uint32_t)part.count, .least_limits = reader->limits}};
    uint64_t solved_moves = 0, end;
    for (statuses->next = lengths->next = marks->next = part.first;
         statuses->next < part.first + part.count;) {
        const uint8_t *status = array_reader_next(statuses, error);
        const int16_t *length = status ? array_reader_next(lengths, error) : NULL;
        if (!length)
            return false;
        if (*status >= ANSWER_STATUSES || (*status == ANSWER_SOLVED && *length < 0))
            return results_file_damaged(file, ARRAY_STATUS, "it has an impossible value", error);
        const uint8_t *cut_short =
            marks->stored->layout.path ? array_reader_next(marks, error) : &(uint8_t){0};
        if (!cut_short)
            return false;
        if (*cut_short > (*status == ANSWER_BOUNDED))
            return results_file_damaged(file, ARRAY_CUT_SHORT, "it has an impossible value", error);
        survey->summary.cut_short += *cut_short;
        survey->summary.by_status[*status]++;
        solved_moves += *status == ANSWER_SOLVED ? (uint64_t)*length : 0;
        survey->longest = *length > (int)survey->longest ? (size_t)*length : survey->longest;
    }
    if (!read_offset(reader, part.first, &survey->first_iteration, error) ||
        !read_offset(reader, part.first + part.count, &end, error))
        return false;
    survey->summary.rows =
        (struct ragged_rows){end - survey->first_iteration,
                             results_file_description(file)->contents.path ? solved_moves : 0};
    return end >= survey->first_iteration ||
           results_file_damaged(file, ARRAY_ITERATION_OFFSETS, "it has an impossible value", error);
}

bool source_reader_summarize(struct source_reader *reader, uint64_t segment,
                             struct summary *summary, struct error *error)
{
    uint64_t row = segment * SEGMENT_BOARDS;
    uint64_t end = row + sources_in_segment(reader->sources, segment);
    *summary = (struct summary){0};
    for (struct part part; row < end; row += part.count) {
        struct survey survey;
        if (!find_part(reader, row, end, &part, error) ||
            !survey_part(reader, part, &survey, error))
            return false;
        summary_add(summary, &survey.summary);
    }
    return true;
}

/** Adds the part's answers to whichever of the two is not NULL. */
static bool read_answers(struct source_reader *reader, struct part part, struct bytes *encoded,
                         struct array_rows *rows, struct error *error)
{
    struct shape shape =
        results_file_description(results_reader_file(reader->answers))->puzzle.shape;
    struct answer answer = {0};
    bool read = results_reader_seek(reader->answers, part.first, error);
    for (; read && part.count > 0; part.count--) {
        read = results_reader_next(reader->answers, &answer, error);
        answer.limits = reader->limits;
        if (read && encoded)
            answer_encode(&answer, shape, encoded);
        else if (read)
            rows_add_answer(rows, &answer);
    }
    answer_free(&answer);
    return read;
}

bool source_reader_answers(struct source_reader *reader, uint64_t first, uint64_t end,
                           struct bytes *answers, struct error *error)
{
    for (struct part part; first < end; first += part.count)
        if (!find_part(reader, first, end, &part, error) ||
            !read_answers(reader, part, answers, NULL, error))
            return false;
    return !answers->failed || error_no_memory(error);
}

static bool copy_moves(struct array_reader *from, uint64_t count, size_t longest,
                       struct pending_rows *to, struct error *error)
{
    if (longest > from->row_size)
        return results_file_damaged(from->file, from->array, "it has the wrong shape", error);
    uint8_t *row =
        pending_rows_widen(to, longest) ? bytes_extend(&to->bytes, count * to->row_size) : NULL;
    if (!row)
        return error_no_memory(error);
    memset(row, NO_MOVE, count * to->row_size);
    for (; count > 0 && longest > 0; count--, row += to->row_size) {
        const void *moves = array_reader_next(from, error);
        if (!moves)
            return false;
        memcpy(row, moves, longest);
    }
    return true;
}

/** The numbers in /path/source and /iterations/offsets count rows, and move by `shift`. */
static bool copy_rows(struct array_reader *from, uint64_t count, uint64_t shift,
                      struct pending_rows *to, struct error *error)
{
    size_t start = to->bytes.size;
    if (!array_reader_append(from, count, &to->bytes, error))
        return false;
    for (size_t row = 0; shift && row < count; row++)
        ((uint64_t *)(void *)(to->bytes.data + start))[row] += shift;
    return true;
}

static bool copy_part(struct source_reader *reader, struct part part, const struct survey *survey,
                      struct array_rows *rows, struct error *error)
{
    struct array_reader *path_sources = &reader->arrays[ARRAY_PATH_SOURCE];
    if (part.first != reader->next_row &&
        !array_reader_seek_value(path_sources, (int64_t)part.first, error))
        return false;
    struct ragged_rows start = {survey->first_iteration, path_sources->next};
    bool copied = true;
    for (enum array array = 0; copied && array_is_in_segments(array); array++) {
        struct array_reader *from = &reader->arrays[array];
        struct pending_rows *to = &rows->arrays[array];
        uint64_t count = array_row_at(array, part.count, survey->summary.rows);
        uint64_t shift = array == ARRAY_PATH_SOURCE         ? rows->boards - part.first
                         : array == ARRAY_ITERATION_OFFSETS ? rows->iterations - start.iterations
                                                            : 0;
        from->next = array_row_at(array, part.first, start) + (array == ARRAY_ITERATION_OFFSETS);
        if (to->layout.path)
            copied = array == ARRAY_MOVES ? copy_moves(from, count, survey->longest, to, error)
                                          : copy_rows(from, count, shift, to, error);
    }
    reader->next_row = copied ? part.first + part.count : UINT64_MAX;
    rows->boards += part.count;
    rows->iterations += survey->summary.rows.iterations;
    return copied;
}

// An array that the file lacks is worked out from its answers.
static bool lacks_an_array(const struct source_reader *reader, const struct array_rows *rows)
{
    for (enum array array = 0; array_is_in_segments(array); array++)
        if (rows->arrays[array].layout.path && !reader->arrays[array].stored->layout.path)
            return true;
    return false;
}

bool source_reader_rows(struct source_reader *reader, uint64_t segment, struct array_rows *rows,
                        struct summary *summary, struct error *error)
{
    uint64_t row = segment * SEGMENT_BOARDS;
    uint64_t end = row + sources_in_segment(reader->sources, segment);
    *summary = (struct summary){0};
    for (struct part part; row < end; row += part.count) {
        struct survey survey;
        if (!find_part(reader, row, end, &part, error) ||
            !survey_part(reader, part, &survey, error) ||
            !(lacks_an_array(reader, rows) ? read_answers(reader, part, NULL, rows, error)
                                           : copy_part(reader, part, &survey, rows, error)))
            return false;
        summary_add(summary, &survey.summary);
    }
    return true;
}
