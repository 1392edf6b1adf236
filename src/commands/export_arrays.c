#include "commands/export_arrays.h"

#include "input/npy.h"
#include "results/array_rows.h"
#include "results/stored_set.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

enum { FLUSH_EVERY = 1024, CHARACTER_BYTES = 4 };

struct array_file {
    FILE *out;
    char path[PATH_MAX], temporary[PATH_MAX + sizeof PART_SUFFIX];
    uint64_t rows;
    bool is_wanted;
};

struct exporter {
    const struct request *request;
    struct stored_set runs;
    size_t longest; // solution
    struct array_rows rows;
    struct array_file files[ARRAYS];
    locale_t utf8;
};

static bool note_length(void *context, const struct answer *answer, struct error *error)
{
    size_t *longest = context;
    (void)error;
    if (answer->moves.size > *longest)
        *longest = answer->moves.size;
    return true;
}

// A .npy file must know its width before its first row.
static bool find_longest(const struct request *request, size_t *longest, struct error *error)
{
    struct stored_set runs;
    bool found = stored_set_open(&runs, request, error) &&
                 stored_set_visit(&runs, NULL, note_length, longest, error);
    stored_set_close(&runs);
    return found;
}

static void write_head(const struct exporter *exporter, enum array array)
{
    static const char kinds[] = {
        [ELEMENT_UINT8] = 'u', [ELEMENT_STATUS] = 'u',  [ELEMENT_INT16] = 'i',
        [ELEMENT_INT64] = 'i', [ELEMENT_FLOAT32] = 'f', [ELEMENT_FLOAT64] = 'f',
        [ELEMENT_TEXT] = 'U'};
    const struct layout *layout = &exporter->rows.arrays[array].layout;
    char type[32];
    snprintf(type, sizeof type, "%c%c%zu", BYTE_ORDER == LITTLE_ENDIAN ? '<' : '>',
             kinds[layout->element], layout->element_size);
    size_t columns = array == ARRAY_MOVES ? exporter->longest : layout->chunk_columns;
    npy_write_head(exporter->files[array].out, type, exporter->files[array].rows,
                   layout->is_matrix ? (int64_t)columns : -1);
}

static bool name_file(struct exporter *exporter, enum array array, struct error *error)
{
    const struct request *request = exporter->request;
    const char *name = array_path(array);
    struct array_file *file = &exporter->files[array];
    file->is_wanted = exporter->rows.arrays[array].layout.path &&
                      (!request->iterations || strstr(name, "iterations/") == name);
    if (snprintf(file->path, PATH_MAX, "%s/%s.npy", request->output, name) >= PATH_MAX)
        return error_refuse(error, "the name of the folder is too long");
    for (char *slash; (slash = strchr(file->path + strlen(request->output) + 1, '/'));)
        *slash = '_';
    snprintf(file->temporary, sizeof file->temporary, "%s" PART_SUFFIX, file->path);
    return request->force || !path_exists(file->path) ||
           error_refuse(error, "%s exists; pass --force to replace it", file->path);
}

static bool open_files(struct exporter *exporter, struct error *error)
{
    for (enum array array = 0; array < ARRAYS; array++)
        if (!name_file(exporter, array, error))
            return false;
    if (!make_folders(exporter->request->output, error))
        return false;
    for (enum array array = 0; array < ARRAYS; array++) {
        struct array_file *file = &exporter->files[array];
        if (!file->is_wanted)
            continue;
        if (!(file->out = fopen(file->temporary, "we")))
            return error_errno(error, "cannot write %s", file->path);
        write_head(exporter, array);
    }
    return true;
}

static void write_text(const struct exporter *exporter, const char *text, size_t size, FILE *out)
{
    wchar_t characters[MAX_ID_BYTES] = {0};
    locale_t usual = uselocale(exporter->utf8);
    mbsnrtowcs(characters, &text, size, MAX_ID_BYTES, &(mbstate_t){0});
    uselocale(usual);
    fwrite(characters, CHARACTER_BYTES, size, out);
}

static void write_row(const struct exporter *exporter, enum array array, uint8_t *row)
{
    const struct pending *pending = &exporter->rows.arrays[array];
    FILE *out = exporter->files[array].out;
    size_t size = array == ARRAY_MOVES ? exporter->longest : pending->row_size;
    if (pending->layout.element == ELEMENT_TEXT) {
        write_text(exporter, (char *)row, size, out);
        return;
    }
    fwrite_unlocked(row, 1, size < pending->row_size ? size : pending->row_size, out);
    for (size_t column = pending->row_size; column < size; column++)
        fputc_unlocked(NO_MOVE, out);
}

static bool flush_rows(struct exporter *exporter, struct error *error)
{
    for (enum array array = 0; array < ARRAYS; array++) {
        struct pending *pending = &exporter->rows.arrays[array];
        struct array_file *file = &exporter->files[array];
        if (pending->bytes.failed)
            return error_no_memory(error);
        for (size_t at = 0; file->out && at < pending->bytes.size;
             at += pending->row_size, file->rows++)
            write_row(exporter, array, pending->bytes.data + at);
        pending->bytes.size = 0;
        if (file->out && ferror(file->out))
            return error_errno(error, "cannot write %s", file->path);
    }
    return true;
}

static bool take_answer(void *context, const struct answer *answer, struct error *error)
{
    struct exporter *exporter = context;
    if (answer->moves.size > exporter->longest)
        return error_fail(error, "the run went on while it was being exported; try again");
    rows_add_answer(&exporter->rows, answer);
    return exporter->rows.boards % FLUSH_EVERY || flush_rows(exporter, error);
}

static bool close_files(struct exporter *exporter, bool complete, struct error *error)
{
    for (enum array array = 0; array < ARRAYS; array++) {
        struct array_file *file = &exporter->files[array];
        if (!file->out)
            continue;
        bool flushed = fflush(file->out) == 0;
        rewind(file->out);
        write_head(exporter, array);
        if ((fclose(file->out) != 0 || !flushed) && complete)
            complete = error_errno(error, "cannot write %s", file->path);
    }
    for (struct array_file *file = exporter->files; file < exporter->files + ARRAYS; file++)
        if (file->out && !(complete = complete && publish_file(file->temporary, file->path, error)))
            unlink(file->temporary);
    // An earlier export's other arrays would pass for part of this one.
    for (struct array_file *file = exporter->files; file < exporter->files + ARRAYS; file++)
        complete = complete && (file->is_wanted || remove_file(file->path, error));
    return complete;
}

static bool write_arrays(struct exporter *exporter, const struct console *console,
                         struct error *error)
{
    exporter->utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    if (!exporter->utf8)
        return error_errno(error, "cannot convert ids for NumPy");
    rows_init(&exporter->rows, &exporter->runs.description);
    bool written = open_files(exporter, error) &&
                   stored_set_visit(&exporter->runs, console, take_answer, exporter, error);
    rows_add_run(&exporter->rows, &exporter->runs.history);
    written = close_files(exporter, written && flush_rows(exporter, error), error);
    rows_free(&exporter->rows);
    freelocale(exporter->utf8);
    return written;
}

bool export_arrays(const struct request *request, const struct console *console,
                   struct error *error)
{
    struct exporter *exporter = calloc(1, sizeof *exporter);
    if (!exporter)
        return error_no_memory(error);
    exporter->request = request;
    bool exported = find_longest(request, &exporter->longest, error) &&
                    stored_set_open(&exporter->runs, request, error) &&
                    write_arrays(exporter, console, error);
    stored_set_close(&exporter->runs);
    free(exporter);
    return exported;
}
