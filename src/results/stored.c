#include "results/stored.h"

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
            journal_open(journal, false, NULL, &stored->description, &stored->history, error);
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
