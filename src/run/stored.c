#include "run/stored.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool names_journal(const char *path)
{
    const char *ending = strrchr(path, '.');
    return ending && strcmp(ending, JOURNAL_SUFFIX) == 0;
}

bool stored_is_unfinished(const char *path)
{
    char *beside = journal_path(path, &(struct error){0});
    bool is_unfinished = names_journal(path) || (beside && path_exists(beside));
    free(beside);
    return is_unfinished;
}

bool stored_open(struct stored *stored, const char *path, struct error *error)
{
    *stored = (struct stored){.path = path};
    if (!stored_is_unfinished(path))
        return (stored->results =
                    results_reader_open(path, &stored->description, &stored->history, error));
    char *journal = path_with_suffix(path, names_journal(path) ? "" : JOURNAL_SUFFIX, error);
    if (journal)
        stored->journal =
            journal_open(journal, false, &stored->description, &stored->history, error);
    free(journal);
    return stored->journal;
}

bool stored_next(struct stored *stored, struct error *error)
{
    error->fault = FAULT_NONE;
    if (stored->results)
        return results_reader_next(stored->results, &stored->answer, error);
    for (struct journal_entry entry; journal_next(stored->journal, &entry, error);)
        if (entry.answered)
            return answer_decode(&entry.bytes, stored->description.puzzle.shape, &stored->answer) ||
                   error_fail(error, "the journal of %s has a damaged answer", stored->path);
    return false;
}

void stored_close(struct stored *stored)
{
    results_reader_close(stored->results);
    journal_close(stored->journal);
    description_free(&stored->description);
    history_free(&stored->history);
    answer_free(&stored->answer);
}

static bool are_alike(const struct request *request, struct error *error)
{
    struct stored first;
    bool alike = stored_open(&first, request->files[0], error);
    for (int file = 1; alike && file < request->file_count; file++) {
        struct stored other;
        struct error why;
        alike =
            stored_open(&other, request->files[file], error) &&
            (description_same_columns(&other.description, &first.description, &why) ||
             error_refuse(error, "%s cannot go with %s: %s", other.path, first.path, why.message));
        stored_close(&other);
    }
    stored_close(&first);
    return alike;
}

static bool visit_run(struct stored *stored, const struct console *console,
                      const struct stored_visitor *visitor, struct error *error)
{
    if (visitor->begin && !visitor->begin(visitor->context, stored, error))
        return false;
    uint64_t count = 0;
    for (; stored_next(stored, error); count++)
        if (!visitor->take(visitor->context, &stored->answer, error))
            return false;
    if (error->fault)
        return false;
    if (console && stored->journal)
        console_notice(console,
                       "%s is unfinished: its journal has %" PRIu64 " of %" PRIu64 " boards",
                       stored->path, count, stored->description.board_count);
    return !visitor->end || visitor->end(visitor->context, stored, error);
}

bool stored_visit(const struct request *request, const struct console *console,
                  struct stored_visitor visitor, struct error *error)
{
    bool visited = are_alike(request, error);
    for (int file = 0; visited && file < request->file_count; file++) {
        struct stored stored;
        visited = stored_open(&stored, request->files[file], error) &&
                  visit_run(&stored, console, &visitor, error);
        stored_close(&stored);
    }
    return visited;
}
