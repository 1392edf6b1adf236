#include "results/npy_writer.h"

#include "base/files.h"
#include "results/array_rows.h"

#include <inttypes.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

enum { FLUSH_EVERY = 1024, CHARACTER_BYTES = 4 };

// The header always takes 128 bytes, so that it can be written again once the rows are counted.
enum { HEADER_TEXT_BYTES = 118 };

struct array_file {
    FILE *out; // NULL if the array is not written
    char path[PATH_MAX], temporary[PATH_MAX + sizeof PART_SUFFIX];
    uint64_t rows;
    bool is_wanted;
};

struct npy_writer {
    size_t longest; // solution
    struct array_rows rows;
    struct array_file files[ARRAYS];
    locale_t utf8;
};

static void write_header(const struct npy_writer *writer, enum array array)
{
    static const char kinds[] = {
        [ELEMENT_UINT8] = 'u', [ELEMENT_STATUS] = 'u',  [ELEMENT_INT16] = 'i',
        [ELEMENT_INT64] = 'i', [ELEMENT_FLOAT32] = 'f', [ELEMENT_FLOAT64] = 'f',
        [ELEMENT_TEXT] = 'U'};
    const struct layout *layout = &writer->rows.arrays[array].layout;
    const struct array_file *file = &writer->files[array];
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

bool npy_array_path(const char *folder, enum array array, char path[PATH_MAX], struct error *error)
{
    if (snprintf(path, PATH_MAX, "%s/%s.npy", folder, array_path(array)) >= PATH_MAX)
        return error_refuse(error, "the name of the folder is too long");
    for (char *slash; (slash = strchr(path + strlen(folder) + 1, '/'));)
        *slash = '_';
    return true;
}

static bool open_file(struct npy_writer *writer, const char *folder, enum array array,
                      bool only_iterations, struct error *error)
{
    const char *name = array_path(array);
    struct array_file *file = &writer->files[array];
    if (!npy_array_path(folder, array, file->path, error))
        return false;
    snprintf(file->temporary, sizeof file->temporary, "%s" PART_SUFFIX, file->path);
    file->is_wanted = writer->rows.arrays[array].layout.path &&
                      (!only_iterations || strstr(name, "iterations/") == name);
    if (!file->is_wanted)
        return true;
    if (!(file->out = fopen(file->temporary, "we")))
        return error_errno(error, "cannot write %s", file->path);
    write_header(writer, array);
    return true;
}

struct npy_writer *npy_writer_create(const char *folder, const struct description *description,
                                     size_t longest, bool only_iterations, struct error *error)
{
    struct npy_writer *writer = calloc(1, sizeof *writer);
    if (!writer) {
        (void)error_no_memory(error);
        return NULL;
    }
    writer->longest = longest;
    rows_init(&writer->rows, description);
    writer->utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    bool opened = writer->utf8 || error_errno(error, "cannot convert ids for NumPy");
    for (enum array array = 0; opened && array < ARRAYS; array++)
        opened = open_file(writer, folder, array, only_iterations, error);
    if (opened)
        return writer;
    npy_writer_discard(writer);
    return NULL;
}

static void write_text(const struct npy_writer *writer, const char *text, size_t size, FILE *out)
{
    wchar_t characters[MAX_ID_BYTES] = {0};
    locale_t usual = uselocale(writer->utf8);
    mbsnrtowcs(characters, &text, size, MAX_ID_BYTES, &(mbstate_t){0});
    uselocale(usual);
    fwrite(characters, CHARACTER_BYTES, size, out);
}

static void write_row(const struct npy_writer *writer, enum array array, uint8_t *row)
{
    const struct pending_rows *pending = &writer->rows.arrays[array];
    FILE *out = writer->files[array].out;
    size_t size = array == ARRAY_MOVES ? writer->longest : pending->row_size;
    if (pending->layout.element == ELEMENT_TEXT) {
        write_text(writer, (char *)row, size, out);
        return;
    }
    fwrite_unlocked(row, 1, size < pending->row_size ? size : pending->row_size, out);
    for (size_t column = pending->row_size; column < size; column++)
        fputc_unlocked(NO_MOVE, out);
}

static bool flush_rows(struct npy_writer *writer, struct error *error)
{
    for (enum array array = 0; array < ARRAYS; array++) {
        struct pending_rows *pending = &writer->rows.arrays[array];
        struct array_file *file = &writer->files[array];
        if (pending->bytes.failed)
            return error_no_memory(error);
        for (size_t at = 0; file->out && at < pending->bytes.size;
             at += pending->row_size, file->rows++)
            write_row(writer, array, pending->bytes.data + at);
        pending->bytes.size = 0;
        if (file->out && ferror(file->out))
            return error_errno(error, "cannot write %s", file->path);
    }
    return true;
}

bool npy_writer_add(struct npy_writer *writer, const struct answer *answer, struct error *error)
{
    if (answer->moves.size > writer->longest)
        return error_fail(error, "the run went on while it was being exported; try again");
    rows_add_answer(&writer->rows, answer);
    return writer->rows.boards % FLUSH_EVERY || flush_rows(writer, error);
}

static bool complete_file(struct npy_writer *writer, enum array array, struct error *error)
{
    struct array_file *file = &writer->files[array];
    if (!file->is_wanted)
        return true;
    bool written = fseek(file->out, 0, SEEK_SET) == 0;
    write_header(writer, array);
    return (written && fflush(file->out) == 0 && fsync(fileno(file->out)) == 0) ||
           error_errno(error, "cannot write %s", file->path);
}

bool npy_writer_finish(struct npy_writer *writer, const struct history *history,
                       struct error *error)
{
    rows_add_run(&writer->rows, history);
    bool done = flush_rows(writer, error);
    for (enum array array = 0; done && array < ARRAYS; array++)
        done = complete_file(writer, array, error);
    for (struct array_file *file = writer->files; done && file < writer->files + ARRAYS; file++)
        done = remove_file(file->path, error);
    for (struct array_file *file = writer->files; done && file < writer->files + ARRAYS; file++)
        done = !file->is_wanted || publish_file(file->temporary, file->path, error);
    npy_writer_discard(writer);
    return done;
}

void npy_writer_discard(struct npy_writer *writer)
{
    if (!writer)
        return;
    for (struct array_file *file = writer->files; file < writer->files + ARRAYS; file++) {
        if (file->out)
            fclose(file->out);
        unlink(file->temporary); // also one that a killed export left
    }
    if (writer->utf8)
        freelocale(writer->utf8);
    rows_free(&writer->rows);
    free(writer);
}
