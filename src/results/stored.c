#include "results/stored.h"

#include <string.h>

#include "base/files.h"
#include "store/recovery.h"

static bool names_journal(const char *path)
{
    const char *ending = strrchr(path, '.');
    return ending && strcmp(ending, JOURNAL_SUFFIX) == 0;
}

bool stored_is_unfinished(const char *path)
{
    char beside[PATH_MAX];
    snprintf(beside, sizeof beside, "%s" JOURNAL_SUFFIX, path);
    return names_journal(path) || path_exists(beside);
}

static bool open_unfinished(struct stored *stored, const char *output, struct error *error)
{
    char path[PATH_MAX];
    struct side_files files;
    enum frame_format format;
    if (!side_files_init(&files, output, error) ||
        !journal_describe(side_path(&files, JOURNAL_SUFFIX, path), &files, &stored->description,
                          &format, error))
        return false;
    if (format == FORMAT_OF_ANSWERS) {
        description_free(&stored->description);
        stored->journal = journal_open(path, NULL, &stored->description, &stored->history, error);
        return stored->journal;
    }
    stored->cursor.view = stored->view = store_view_open(&files, &stored->description, error);
    return stored->view && (history_append(&stored->history, &stored->view->index.history) ||
                            error_no_memory(error));
}

bool stored_open(struct stored *stored, const char *path, struct error *error)
{
    *stored = (struct stored){.path = path};
    if (!stored_is_unfinished(path))
        return (stored->results =
                    results_reader_open(path, &stored->description, &stored->history, error));
    char output[PATH_MAX];
    size_t length = strlen(path) - (names_journal(path) ? strlen(JOURNAL_SUFFIX) : 0);
    snprintf(output, sizeof output, "%.*s", (int)length, path);
    return open_unfinished(stored, output, error);
}

static bool next_in_view(struct stored *stored, struct error *error)
{
    while (!store_cursor_next(&stored->cursor, &stored->answer, error))
        if (error->fault || stored->next_segment == store_view_end(stored->view) ||
            !store_cursor_load(&stored->cursor, stored->next_segment++, error))
            return false;
    return true;
}

bool stored_next(struct stored *stored, struct error *error)
{
    error->fault = FAULT_NONE;
    if (stored->results)
        return results_reader_next(stored->results, &stored->answer, error);
    if (stored->view)
        return next_in_view(stored, error);
    for (struct journal_entry entry; journal_next(stored->journal, &entry, error);) {
        if (entry.answered)
            return answer_decode(&entry.bytes, stored->description.puzzle.shape, &stored->answer) ||
                   error_fail(error, "the journal of %s has a damaged answer", stored->path);
        bytes_put_sized(&stored->checkpoints, entry.bytes.data, entry.bytes.size);
    }
    return false;
}

bool stored_count(struct stored *stored, uint64_t *count, struct error *error)
{
    if (!stored->journal) {
        *count =
            stored->view ? store_view_boards_done(stored->view) : stored->description.board_count;
        return true;
    }
    for (*count = 0; stored_next(stored, error);)
        ++*count;
    return !error->fault;
}

void stored_checkpoints(const struct stored *stored, struct bytes *list)
{
    bytes_put(list, stored->checkpoints.data, stored->checkpoints.size);
    list->failed |= stored->checkpoints.failed;
    size_t count = 0;
    const struct checkpoint *checkpoints =
        stored->view ? index_checkpoints(&stored->view->index, 0, UINT64_MAX, &count) : NULL;
    for (size_t at = 0; at < count; at++)
        bytes_put_sized(list, checkpoints[at].search.data, checkpoints[at].search.size);
}

uint64_t stored_damaged_bytes(const struct stored *stored)
{
    return stored->view      ? stored->view->index.damaged_bytes + stored->cursor.damaged_bytes
           : stored->journal ? journal_damaged_bytes(stored->journal)
                             : 0;
}

void stored_close(struct stored *stored)
{
    results_reader_close(stored->results);
    store_cursor_free(&stored->cursor);
    store_view_close(stored->view);
    journal_close(stored->journal);
    description_free(&stored->description);
    history_free(&stored->history);
    bytes_free(&stored->checkpoints);
    answer_free(&stored->answer);
}
