#include "commands/commands.h"

#include "commands/export_arrays.h"
#include "job/target.h"
#include "puzzle/split.h"
#include "results/answer_table.h"
#include "results/stored_set.h"

#include <stdlib.h>
#include <unistd.h>

struct exporter {
    const struct request *request;
    struct answer_table table;
    struct splitter splitter;
    const int *percents; // of the split
};

static bool take_answer(void *context, const struct answer *answer, struct error *error)
{
    struct exporter *exporter = context;
    const struct answer_table *table = &exporter->table;
    if (exporter->request->iterations)
        iteration_table_rows(table, answer);
    else
        answer_table_row(table, answer,
                         table->with_split ? splitter_part(&exporter->splitter, exporter->percents,
                                                           SPLIT_PARTS, &answer->board)
                                           : 0);
    const char *path = exporter->request->output;
    return !ferror(table->out) ||
           error_errno(error, "cannot write %s", path ? path : "to standard output");
}

static bool write_table(struct stored_set *runs, const struct console *console, FILE *out,
                        struct error *error)
{
    static const enum table_syntax syntaxes[] = {
        [EXPORT_TSV] = SYNTAX_TSV, [EXPORT_CSV] = SYNTAX_CSV, [EXPORT_JSONL] = SYNTAX_JSONL};
    const struct request *request = runs->request;
    const struct description *description = &runs->description;
    const struct contents *contents = &description->contents;
    struct exporter exporter = {.request = request, .percents = contents->split};
    exporter.table = (struct answer_table){out,
                                           syntaxes[request->format],
                                           &description->puzzle,
                                           &description->notation,
                                           .with_first_moves = contents->first_moves,
                                           .with_tiles = true,
                                           .with_split = contents_have_split(contents),
                                           .lacks_moves = contents->omit_moves,
                                           .lacks_effort = contents->omit_iterations};
    splitter_init(&exporter.splitter, description->puzzle.shape, &description->puzzle.goal);
    (request->iterations ? iteration_table_header : answer_table_header)(&exporter.table);
    return stored_set_visit(runs, console, take_answer, &exporter, error);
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

static bool export_to_file(const struct request *request, const struct console *console,
                           struct error *error)
{
    if (file_size(request->output) && !request->force)
        return error_refuse(error, "%s exists; pass --force to replace it", request->output);
    char *temporary = path_with_suffix(request->output, PART_SUFFIX, error);
    if (!temporary)
        return false;
    FILE *out = fopen(temporary, "we");
    bool written = out ? export_table(request, console, out, error)
                       : error_errno(error, "cannot write %s", temporary);
    if (out && fclose(out) != 0 && written)
        written = error_errno(error, "cannot write %s", request->output);
    written = written && publish_file(temporary, request->output, error);
    unlink(temporary);
    free(temporary);
    return written;
}

bool run_export(const struct request *request, const struct console *console, struct error *error)
{
    if (request->format == EXPORT_NPY)
        return export_arrays(request, console, error);
    if (!request->output)
        return export_table(request, console, console->out, error);
    struct file_lock lock;
    if (!target_lock(request, console, &lock, error))
        return false;
    bool exported = export_to_file(request, console, error);
    file_lock_release(&lock);
    return exported;
}
