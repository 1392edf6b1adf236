#include "results/npy_writer.h"

#include "base/drafts.h"
#include "base/files.h"
#include "results/array_rows.h"

#include <inttypes.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

enum { CHARACTER_BYTES = 4 };

// The header always takes 128 bytes, so that it can be written again once the rows are counted.
enum { HEADER_TEXT_BYTES = 118 };

struct array_file {
    FILE *out; // NULL if the array is not written
    char path[PATH_MAX], temporary[PATH_MAX];
    struct layout layout;
    uint64_t rows;
    bool is_wanted;
};

struct npy_writer {
    size_t longest; // solution
    const struct stored_set *runs;
    struct array_file files[NPY_FILES];
    uint64_t boards, iterations; // so far
    locale_t utf8;
};

/** The rows of some answers, with offsets and sources that count from the first of them. */
struct part {
    struct array_rows rows;
    struct bytes converted[NPY_FILES]; // of those arrays whose rows differ in NumPy
};

static void write_header(const struct npy_writer *writer, int array)
{
    static const char kinds[] = {
        [ELEMENT_UINT8] = 'u', [ELEMENT_STATUS] = 'u',  [ELEMENT_INT16] = 'i',
        [ELEMENT_INT64] = 'i', [ELEMENT_FLOAT32] = 'f', [ELEMENT_FLOAT64] = 'f',
        [ELEMENT_TEXT] = 'U'};
    const struct array_file *file = &writer->files[array];
    const struct layout *layout = &file->layout;
    char text[HEADER_TEXT_BYTES], columns[24] = "";
    if (layout->is_matrix)
        snprintf(columns, sizeof columns, " %zu",
                 array == ARRAY_MOVES ? writer->longest : layout->chunk_columns);
    snprintf(text, sizeof text,
             "{'descr': '%c%c%u', 'fortran_order': False, 'shape': (%" PRIu64 ",%s), }",
             BYTE_ORDER == LITTLE_ENDIAN ? '<' : '>', kinds[layout->element],
             (unsigned)layout->element_size, file->rows, columns);
    fprintf(file->out, "\x93NUMPY%c%c%c%c%-*s\n", 1, 0, HEADER_TEXT_BYTES, 0, HEADER_TEXT_BYTES - 1,
            text);
}

/** The array whose rows the file holds. */
static enum array rows_of(int file)
{
    return file == NPY_PATH_ID ? ARRAY_ID : (enum array)file;
}

static const char *name_of(int file)
{
    return file == NPY_PATH_ID ? "path/id" : array_path((enum array)file);
}

bool npy_file_path(const char *folder, int file, char path[PATH_MAX], struct error *error)
{
    if (snprintf(path, PATH_MAX, "%s/%s.npy", folder, name_of(file)) >= PATH_MAX)
        return error_refuse(error, "the name of the folder is too long");
    for (char *slash; (slash = strchr(path + strlen(folder) + 1, '/'));)
        *slash = '_';
    return true;
}

static bool is_asked_for(const struct request *request, int file)
{
    const char *group = request->path ? "path/" : request->iterations ? "iterations/" : NULL;
    return group ? strncmp(name_of(file), group, strlen(group)) == 0 : file != NPY_PATH_ID;
}

static bool open_file(struct npy_writer *writer, int array, struct error *error)
{
    const struct request *request = writer->runs->request;
    struct array_file *file = &writer->files[array];
    if (!npy_file_path(request->output, array, file->path, error) ||
        !draft_name(file->path, file->temporary, error))
        return false;
    file->layout = layout_of(rows_of(array), &writer->runs->description);
    file->is_wanted = file->layout.path && is_asked_for(request, array);
    if (!file->is_wanted)
        return true;
    if (!(file->out = fopen(file->temporary, "wxe")))
        return error_errno(error, "cannot write %s", file->path);
    write_header(writer, array);
    if (array == ARRAY_ITERATION_OFFSETS)
        file->rows = fwrite(&(int64_t){0}, sizeof(int64_t), 1, file->out);
    return true;
}

struct npy_writer *npy_writer_create(const struct stored_set *runs, size_t longest,
                                     struct error *error)
{
    struct npy_writer *writer = calloc(1, sizeof *writer);
    if (!writer) {
        (void)error_no_memory(error);
        return NULL;
    }
    writer->longest = longest;
    writer->runs = runs;
    writer->utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    bool opened = writer->utf8 || error_errno(error, "cannot convert ids for NumPy");
    for (int array = 0; opened && array < NPY_FILES; array++)
        opened = open_file(writer, array, error);
    // Only now, so that of two exports that no lock keeps apart, one at most can finish.
    for (struct array_file *file = writer->files; opened && file < writer->files + NPY_FILES;
         file++)
        drafts_remove(file->path, file->temporary);
    if (opened)
        return writer;
    npy_writer_discard(writer);
    return NULL;
}

static bool open_part(void *context, void *memory, const struct stored *run, struct error *error)
{
    const struct npy_writer *writer = context;
    struct part *part = memory;
    (void)error;
    rows_init(&part->rows, &writer->runs->description);
    if (run)
        part->rows.seeded = run->description.seeded;
    part->rows.arrays[ARRAY_ITERATION_OFFSETS].bytes.size = 0; // the file has the first already
    return true;
}

static void free_part(void *memory)
{
    struct part *part = memory;
    rows_free(&part->rows);
    for (int array = 0; array < NPY_FILES; array++)
        bytes_free(&part->converted[array]);
}

static void convert_texts(const struct npy_writer *writer, struct part *part, enum array array)
{
    struct pending_rows *pending = &part->rows.arrays[array];
    size_t width = pending->row_size;
    for (size_t at = 0; at < pending->bytes.size; at += width) {
        const char *text = (const char *)pending->bytes.data + at;
        wchar_t *characters = bytes_extend(&part->converted[array], width * CHARACTER_BYTES);
        if (!characters)
            break;
        wmemset(characters, 0, width);
        locale_t usual = uselocale(writer->utf8);
        mbsnrtowcs(characters, &text, width, width, &(mbstate_t){0});
        uselocale(usual);
    }
    pending->bytes.size = 0;
}

static void convert_moves(const struct npy_writer *writer, struct part *part)
{
    struct pending_rows *pending = &part->rows.arrays[ARRAY_MOVES];
    size_t width = writer->longest, kept = width < pending->row_size ? width : pending->row_size;
    uint8_t *row = pending->bytes.size ? bytes_extend(&part->converted[ARRAY_MOVES], width) : NULL;
    if (row) {
        memcpy(row, pending->bytes.data, kept);
        memset(row + kept, NO_MOVE, width - kept);
    }
    pending->bytes.size = 0;
}

/** Gives the last answer's path rows its id. */
static void repeat_id(const struct npy_writer *writer, struct part *part, size_t rows)
{
    const struct bytes *ids = &part->converted[ARRAY_ID];
    size_t size = writer->files[ARRAY_ID].layout.element_size * CHARACTER_BYTES;
    for (; rows > 0 && ids->size >= size; rows--)
        bytes_put(&part->converted[NPY_PATH_ID], ids->data + ids->size - size, size);
}

static bool add_answer(void *context, void *memory, const struct answer *answer,
                       struct error *error)
{
    const struct npy_writer *writer = context;
    struct part *part = memory;
    if (writer->files[ARRAY_MOVES].is_wanted && answer->moves.size > writer->longest)
        return error_fail(error, "the run went on while it was being exported; try again");
    if (writer->runs->request->path)
        part->rows.boards = stored_set_row(writer->runs, answer);
    rows_add_answer(&part->rows, answer);
    convert_texts(writer, part, ARRAY_ID);
    convert_moves(writer, part);
    if (writer->files[NPY_PATH_ID].is_wanted && answer->status == ANSWER_SOLVED)
        repeat_id(writer, part, answer->moves.size);
    return true;
}

static void add_to_each(struct bytes *numbers, uint64_t amount)
{
    for (size_t at = 0; at < numbers->size / sizeof(uint64_t); at++)
        ((uint64_t *)(void *)numbers->data)[at] += amount;
}

static bool write_array(struct npy_writer *writer, struct part *part, int array,
                        struct error *error)
{
    struct array_file *file = &writer->files[array];
    struct pending_rows *pending = &part->rows.arrays[rows_of(array)];
    bool is_text = file->layout.element == ELEMENT_TEXT;
    struct bytes *rows =
        is_text || array == ARRAY_MOVES ? &part->converted[array] : &pending->bytes;
    if (rows->failed || pending->bytes.failed)
        return error_no_memory(error);
    size_t size = rows->size;
    rows->size = 0;
    if (!file->out)
        return true;
    file->rows += array == ARRAY_MOVES ? part->rows.boards
                                       : size / pending->row_size / (is_text ? CHARACTER_BYTES : 1);
    return size == 0 || fwrite(rows->data, size, 1, file->out) == 1 ||
           error_errno(error, "cannot write %s", file->path);
}

static bool write_part(void *context, void *memory, struct error *error)
{
    struct npy_writer *writer = context;
    struct part *part = memory;
    add_to_each(&part->rows.arrays[ARRAY_ITERATION_OFFSETS].bytes, writer->iterations);
    if (!writer->runs->request->path) // else there is no file of boards for them to index
        add_to_each(&part->rows.arrays[ARRAY_PATH_SOURCE].bytes, writer->boards);
    for (int array = 0; array < NPY_FILES; array++)
        if (!write_array(writer, part, array, error))
            return false;
    writer->boards += part->rows.boards;
    writer->iterations += part->rows.iterations;
    part->rows.boards = part->rows.iterations = 0;
    return true;
}

struct visitor npy_writer_visitor(struct npy_writer *writer)
{
    return (struct visitor){writer,     sizeof(struct part), open_part,
                            add_answer, write_part,          free_part};
}

static bool complete_file(struct npy_writer *writer, int array, struct error *error)
{
    struct array_file *file = &writer->files[array];
    if (!file->is_wanted)
        return true;
    bool written = fseek(file->out, 0, SEEK_SET) == 0;
    write_header(writer, array);
    return ((written && fflush(file->out) == 0 && fsync(fileno(file->out)) == 0) ||
            error_errno(error, "cannot write %s", file->path)) &&
           draft_is_kept(file->temporary, file->path, error);
}

bool npy_writer_finish(struct npy_writer *writer, const struct history *history,
                       struct error *error)
{
    struct part part = {0};
    open_part(writer, &part, NULL, error);
    rows_add_run(&part.rows, history);
    convert_texts(writer, &part, ARRAY_QUOTA_METHOD);
    bool done = write_part(writer, &part, error);
    free_part(&part);
    for (int array = 0; done && array < NPY_FILES; array++)
        done = complete_file(writer, array, error);
    for (struct array_file *file = writer->files; done && file < writer->files + NPY_FILES; file++)
        done = remove_file(file->path, error);
    for (struct array_file *file = writer->files; done && file < writer->files + NPY_FILES; file++)
        done = !file->is_wanted || publish_file(file->temporary, file->path, error);
    npy_writer_discard(writer);
    return done;
}

void npy_writer_discard(struct npy_writer *writer)
{
    if (!writer)
        return;
    for (struct array_file *file = writer->files; file < writer->files + NPY_FILES; file++) {
        if (!file->out)
            continue;
        fclose(file->out);
        unlink(file->temporary);
    }
    if (writer->utf8)
        freelocale(writer->utf8);
    free(writer);
}
