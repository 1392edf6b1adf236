#include "results/stored_set.h"

#include <inttypes.h>

static bool add_run(struct stored_set *set, const struct stored *run, struct error *error)
{
    struct description *all = &set->description;
    struct error why;
    if (!description_same_columns(&run->description, all, &why))
        return error_refuse(error, "%s cannot go with %s: %s", run->path, set->current.path,
                            why.message);
    all->board_count += run->description.board_count;
    all->contents.widths |= run->description.contents.widths;
    all->contents.cut_short |= run->description.contents.cut_short;
    all->contents.walks |= run->description.contents.walks;
    if (run->description.id_width > all->id_width)
        all->id_width = run->description.id_width;
    return history_append(&set->history, &run->history) || error_no_memory(error);
}

// The first run stays open, as opening a journal reads all of it.
bool stored_set_open(struct stored_set *set, const struct request *request, struct error *error)
{
    *set = (struct stored_set){.request = request};
    if (!stored_open(&set->current, request->files[0], error))
        return false;
    if (request->iterations && set->current.description.contents.omit_iterations)
        return error_refuse(error, "%s was made with --omit iterations", set->current.path);
    if (request->path && !set->current.description.contents.path)
        return error_refuse(error, "%s has no path rows: it was made without --labels path",
                            set->current.path);
    set->description = description_copy(&set->current.description);
    bool added = history_append(&set->history, &set->current.history) || error_no_memory(error);
    for (int file = 1; added && file < request->file_count; file++) {
        struct stored run;
        added = stored_open(&run, request->files[file], error) && add_run(set, &run, error);
        stored_close(&run);
    }
    return added;
}

void stored_set_close(struct stored_set *set)
{
    stored_close(&set->current);
    description_free(&set->description);
    history_free(&set->history);
    bytes_free(&set->checkpoints);
}

bool stored_set_visit(struct stored_set *set, const struct console *console,
                      const struct visitor *visitor, struct error *error)
{
    struct stored *run = &set->current;
    for (int file = 0; file < set->request->file_count; file++) {
        if (file > 0) {
            set->rows_before += run->description.board_count;
            stored_close(run);
            if (!stored_open(run, set->request->files[file], error))
                return false;
        }
        uint64_t count = 0;
        if (!stored_scan(run, visitor, set->request->threads, console->stop, &count, error))
            return false;
        stored_checkpoints(run, &set->checkpoints);
        if (!run->results)
            console_notice(console, "%s is unfinished: it has %" PRIu64 " of %" PRIu64 " boards",
                           run->path, count, run->description.board_count);
        if (stored_damaged_bytes(run))
            console_notice(console,
                           "%s: its side files are damaged in %" PRIu64
                           " bytes; its command does any lost work again",
                           run->path, stored_damaged_bytes(run));
    }
    return !set->checkpoints.failed || error_no_memory(error);
}
