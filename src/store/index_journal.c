#include "store/index_journal.h"

#include <stdio.h>

enum { ENTRIES_PER_FRAME_BYTES = 1 << 16 };

bool index_journal_flush(struct index_journal *journal, struct error *error)
{
    struct cursor entries = cursor_over(&journal->entries);
    journal->entries.size = 0;
    journal->is_dirty |= entries.size > 0;
    return (!entries.size && !entries.failed) ||
           frame_append(&journal->file, frame_of(FRAME_ENTRIES, entries), error);
}

bool index_journal_add_checkpoint(struct index_journal *journal, uint64_t number,
                                  struct cursor search, struct error *error)
{
    journal->is_dirty = true;
    return index_journal_flush(journal, error) &&
           frame_append_checkpoint(&journal->file, number, search, error);
}

bool index_journal_add_attempt(struct index_journal *journal, const struct history *history,
                               size_t attempt, struct error *error)
{
    if (attempt >= MAX_ATTEMPTS)
        return error_fail(error, "%s cannot record more than %d attempts", journal->file.path,
                          MAX_ATTEMPTS);
    struct bytes payload = {0};
    history_encode_attempt(history, attempt, &payload);
    bool added =
        frame_append(&journal->file, frame_of(FRAME_ATTEMPT, cursor_over(&payload)), error);
    journal->is_dirty = true;
    bytes_free(&payload);
    return added;
}

// The logs' ends come after the entries, so that a journal that is cut short claims no frame that
// it lacks.
static bool add_entries(struct index_journal *journal, const struct store_index *index,
                        struct error *error)
{
    for (uint64_t segment = 0; segment < index_end(index); segment++) {
        struct cursor entries = index_entries(index, segment);
        bytes_put(&journal->entries, entries.data, entries.size);
        if (journal->entries.size > ENTRIES_PER_FRAME_BYTES && !index_journal_flush(journal, error))
            return false;
    }
    const struct log_state *logs = (const struct log_state *)(const void *)index->logs.data;
    for (size_t number = 0; number < index->log_names.count; number++)
        if (logs[number].users)
            entry_encode(&(struct index_entry){ENTRY_LOG, index_log_name(index, number),
                                               .offset = logs[number].end},
                         &journal->entries);
    return index_journal_flush(journal, error);
}

bool index_journal_create(struct index_journal *journal, const struct store_index *index,
                          struct error *error)
{
    char draft[PATH_MAX], path[PATH_MAX];
    size_t count;
    const struct checkpoint *checkpoints = index_checkpoints(index, 0, UINT64_MAX, &count);
    bool written =
        frame_file_create(&journal->file, draft_path(&index->files, JOURNAL_SUFFIX, draft),
                          FORMAT_OF_STORE, &index->description, error) &&
        add_entries(journal, index, error);
    for (size_t at = 0; written && at < count; at++)
        written = index_journal_add_checkpoint(journal, checkpoints[at].number,
                                               cursor_over(&checkpoints[at].search), error);
    for (size_t attempt = 0; written && attempt < index->history.count; attempt++)
        written = index_journal_add_attempt(journal, &index->history, attempt, error);
    written = written && frame_file_publish(&journal->file,
                                            side_path(&index->files, JOURNAL_SUFFIX, path), error);
    journal->is_dirty = false;
    if (!written) {
        frame_file_close(&journal->file);
        remove(draft);
    }
    return written;
}

bool index_journal_sync(struct index_journal *journal, bool waits, struct error *error)
{
    struct background_sync *sync = &journal->sync;
    if (sync->is_started && !waits && !background_sync_is_done(sync))
        return true;
    if (!background_sync_finish(sync, error) || !index_journal_flush(journal, error))
        return false;
    if (!journal->is_dirty)
        return true;
    journal->is_dirty = false;
    return background_sync_start(sync, journal->file, (struct frame_file){0}, error) &&
           (!waits || background_sync_finish(sync, error));
}

void index_journal_close(struct index_journal *journal)
{
    background_sync_finish(&journal->sync, &(struct error){0});
    frame_file_close(&journal->file);
    bytes_free(&journal->entries);
}
