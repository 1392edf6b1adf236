#include "commands/commands.h"

#include "base/drafts.h"
#include "job/target.h"
#include "results/answer_table.h"
#include "results/npy_writer.h"
#include "results/stored_set.h"

#include <stdlib.h>
#include <unistd.h>

struct exporter {
    const struct stored_set *runs;
    struct answer_table table;
};

/** A block's rows, in memory. */
struct text_part {
    struct answer_table table;
    char *text;
    size_t size;
};

static bool open_text(void *context, void *memory, const struct stored *run, struct error *error)
{
    const struct exporter *exporter = context;
    struct text_part *part = memory;
    part->table = exporter->table;
    part->table.seeded = run->description.seeded;
    return (part->table.out = open_memstream(&part->text, &part->size)) || error_no_memory(error);
}

static void free_text(void *memory)
{
    struct text_part *part = memory;
    if (part->table.out)
        fclose(part->table.out);
    free(part->text);
}

static bool format_rows(void *context, void *memory, const struct answer *answer,
                        struct error *error)
{
    const struct exporter *exporter = context;
    const struct answer_table *table = &((struct text_part *)memory)->table;
    (void)error;
    if (table->rows == ROWS_OF_ITERATIONS)
        iteration_table_rows(table, answer);
    else if (table->rows == ROWS_OF_PATHS)
        path_table_rows(table, answer, stored_set_row(exporter->runs, answer));
    else
        answer_table_row(table, answer);
    return true;
}

static bool write_text(void *context, void *memory, struct error *error)
{
    const struct exporter *exporter = context;
    struct text_part *part = memory;
    if (fflush(part->table.out) != 0 || ferror(part->table.out))
        return error_no_memory(error);
    const char *path = exporter->runs->request->output;
    if (fwrite(part->text, 1, part->size, exporter->table.out) < part->size)
        return error_errno(error, "cannot write %s", path ? path : "to standard output");
    return fseek(part->table.out, 0, SEEK_SET) == 0 || error_no_memory(error);
}

static bool write_table(struct stored_set *runs, const struct console *console, FILE *out,
                        struct error *error)
{
    static const enum table_syntax syntaxes[] = {
        [EXPORT_TSV] = SYNTAX_TSV, [EXPORT_CSV] = SYNTAX_CSV, [EXPORT_JSONL] = SYNTAX_JSONL};
    const struct request *request = runs->request;
    const struct description *description = &runs->description;
    const struct contents *contents = &description->contents;
    enum table_rows rows = request->path         ? ROWS_OF_PATHS
                           : request->iterations ? ROWS_OF_ITERATIONS
                                                 : ROWS_OF_BOARDS;
    struct splitter splitter;
    splitter_init(&splitter, description->puzzle.shape, &description->puzzle.goal);
    struct exporter exporter = {.runs = runs};
    exporter.table = (struct answer_table){
        out,
        syntaxes[request->format],
        &description->puzzle,
        &description->notation,
        rows,
        .with_first_moves = request->path ? contents->path_first_moves : contents->first_moves,
        .with_tiles = true,
        .with_cut_short = contents->cut_short,
        .with_widths = contents->widths,
        .lacks_moves = contents->omit_moves,
        .lacks_effort = contents->omit_iterations,
        .with_walk_length = contents->walks,
        .splitter = contents_have_split(contents) ? &splitter : NULL,
        .split = contents->split};
    answer_table_header(&exporter.table);
    struct visitor visitor = {
        &exporter, sizeof(struct text_part), open_text, format_rows, write_text, free_text};
    return stored_set_visit(runs, console, &visitor, error);
}

static bool export_table(const struct request *request, const struct console *console, FILE *out,
                         struct error *error)
{
    struct stored_set runs;
    bool written =
        stored_set_open(&runs, request, error) && write_table(&runs, console, out, error);
    stored_set_close(&runs);
    return written;
}

static bool refuse_existing(const char *path, struct error *error)
{
    return error_refuse(error, "%s exists; pass --force to replace it", path);
}

static bool export_to_file(const struct request *request, const struct console *console,
                           struct error *error)
{
    if (file_size(request->output) && !request->force)
        return refuse_existing(request->output, error);
    char temporary[PATH_MAX];
    if (!draft_name(request->output, temporary, error))
        return false;
    drafts_remove(request->output, "");
    FILE *out = fopen(temporary, "wxe");
    bool written = out ? export_table(request, console, out, error)
                       : error_errno(error, "cannot write %s", temporary);
    if (out && fclose(out) != 0 && written)
        written = error_errno(error, "cannot write %s", request->output);
    written = written && draft_is_kept(temporary, request->output, error) &&
              publish_file(temporary, request->output, error);
    unlink(temporary);
    return written;
}

static bool keep_longer(size_t *longest, size_t length)
{
    *longest = length > *longest ? length : *longest;
    return true;
}

static bool note_length(void *context, void *part, const struct answer *answer, struct error *error)
{
    (void)context, (void)error;
    return keep_longer(part, answer->moves.size);
}

static bool commit_length(void *context, void *part, struct error *error)
{
    (void)error;
    return keep_longer(context, *(size_t *)part);
}

// A .npy file must know its width before its first row.
static bool find_longest(const struct request *request, const atomic_bool *stop, size_t *longest,
                         struct error *error)
{
    struct visitor visitor = {longest, sizeof *longest, .take = note_length,
                              .commit = commit_length};
    bool found = true;
    for (int file = 0; found && file < request->file_count; file++) {
        struct stored run;
        found = stored_open(&run, request->files[file], error);
        if (found && run.results)
            keep_longer(longest,
                        results_file_array(results_reader_file(run.results), ARRAY_MOVES)->columns);
        else if (found)
            found = stored_scan(&run, &visitor, request->threads, stop, &(uint64_t){0}, error);
        stored_close(&run);
    }
    return found;
}

// Arrays that this export lacks count too: left there, they would pass for part of it.
static bool check_array_files(const struct request *request, struct error *error)
{
    char path[PATH_MAX];
    for (int file = 0; file < NPY_FILES; file++) {
        if (!npy_file_path(request->output, file, path, error) ||
            !target_spares_inputs(request, path, error))
            return false;
        if (!request->force && path_exists(path))
            return error_refuse(error,
                                "%s exists; name another folder, or pass --force to remove all of "
                                "the earlier export's arrays",
                                path);
    }
    return true;
}

static bool write_arrays(struct stored_set *runs, size_t longest, const struct console *console,
                         struct error *error)
{
    struct npy_writer *writer = npy_writer_create(runs, longest, error);
    struct visitor visitor = npy_writer_visitor(writer);
    if (writer && stored_set_visit(runs, console, &visitor, error))
        return npy_writer_finish(writer, &runs->history, error);
    npy_writer_discard(writer);
    return false;
}

static bool export_to_folder(const struct request *request, const struct console *console,
                             struct error *error)
{
    size_t longest = 0;
    struct file_lock lock;
    bool is_new = !path_exists(request->output);
    if (!(request->path || find_longest(request, console->stop, &longest, error)) ||
        !target_lock_folder(request, console, &lock, error))
        return false;
    struct stored_set runs;
    bool exported = stored_set_open(&runs, request, error) && check_array_files(request, error) &&
                    write_arrays(&runs, longest, console, error);
    stored_set_close(&runs);
    file_lock_release(&lock);
    if (!exported && is_new)
        rmdir(request->output);
    return exported;
}

bool run_export(const struct request *request, const struct console *console, struct error *error)
{
    if (request->format == EXPORT_NPY)
        return export_to_folder(request, console, error);
    if (!request->output)
        return export_table(request, console, console->out, error);
    struct file_lock lock;
    if (!target_lock(request, console, &lock, error))
        return false;
    bool exported =
        target_is_no_run(request->output, error) && export_to_file(request, console, error);
    file_lock_release(&lock);
    return exported;
}
