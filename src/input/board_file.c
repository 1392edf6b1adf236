#include "input/board_file.h"

#include "base/files.h"

#include <string.h>

#define HDF5_SIGNATURE "\x89HDF\r\n\x1a\n"

bool is_hdf5_file(const char *path)
{
    char start[sizeof HDF5_SIGNATURE] = "";
    // A pipe has no size, and is left unread.
    FILE *file = file_size(path) ? fopen(path, "rb") : NULL;
    bool is_hdf5 =
        file && fread(start, sizeof start - 1, 1, file) == 1 && strcmp(start, HDF5_SIGNATURE) == 0;
    if (file)
        fclose(file);
    return is_hdf5;
}

static bool open_results(struct board_file *file, const char *path,
                         const struct layout_options *options, struct error *error)
{
    if (options->positions)
        return error_refuse(error, "%s holds tiles, so --positions does not apply", path);
    struct history history = {0};
    file->format = FILE_RESULTS;
    file->source.name = path;
    file->results = results_reader_open(path, &file->description, &history, error);
    history_free(&history);
    file->statements = (struct statements){.goal_line = 1, .goal = file->description.puzzle.goal};
    struct shape shape = file->description.puzzle.shape, wanted = options->shape;
    return file->results && (!wanted.rows || shape_equals(shape, wanted) ||
                             error_refuse(error, "%s: the boards are %dx%d, not %dx%d", path,
                                          shape.rows, shape.columns, wanted.rows, wanted.columns));
}

bool board_file_open(struct board_file *file, const char *path,
                     const struct layout_options *options, struct error *error)
{
    *file = (struct board_file){0};
    if (is_hdf5_file(path))
        return open_results(file, path, options, error);
    struct source *source = &file->source;
    if (!source_open(source, path, error))
        return false;
    if (source_starts_with(source, HDF5_SIGNATURE))
        return error_refuse(error, "%s: HDF5 is read from a plain file, not a pipe or gzip",
                            source->name);
    if (source_starts_with(source, "PK\x03\x04"))
        return error_refuse(
            error, "%s: a zip archive, such as .xlsx or .npz; save the boards as CSV or .npy",
            source->name);
    if (source_starts_with(source, NPY_SIGNATURE)) {
        file->format = FILE_NPY;
        return npy_open(&file->npy, source, options, error);
    }
    return reader_open(&file->text, source, options, error);
}

enum record_outcome board_file_next(struct board_file *file, struct record *record,
                                    struct error *error)
{
    if (file->format == FILE_TEXT)
        return reader_next(&file->text, record, error);
    if (file->format == FILE_NPY)
        return npy_next(&file->npy, record, error);
    struct answer *answer = &file->answer;
    error->fault = FAULT_NONE;
    if (!results_reader_next(file->results, answer, error))
        return error->fault ? RECORD_FAILED : RECORD_ENDED;
    *record = (struct record){.line = answer->number - file->description.first_board + 1,
                              .shape = file->description.puzzle.shape,
                              .board = answer->board,
                              .id = {(const char *)answer->id.data, answer->id.size}};
    return RECORD_READ;
}

const struct statements *board_file_statements(const struct board_file *file)
{
    return file->format == FILE_TEXT ? &file->text.parser.statements : &file->statements;
}

void board_file_close(struct board_file *file)
{
    reader_close(&file->text);
    npy_close(&file->npy);
    results_reader_close(file->results);
    description_free(&file->description);
    answer_free(&file->answer);
    source_close(&file->source);
}
