#include "store/upgrade.h"

#include "store/journal.h"

enum { FRAME_BYTES = 1 << 16 };

struct upgrade {
    struct store_index *index;
    struct log_writer *logs;
    struct bytes answers, entries, news;
    uint64_t segment;
    bool has[SEGMENT_BOARDS]; // from an upgrade that was stopped
};

static bool log_answers(struct upgrade *upgrade, struct error *error)
{
    upgrade->entries.size = 0;
    if (!log_writer_add_answers(upgrade->logs, cursor_over(&upgrade->answers), &upgrade->entries,
                                error) ||
        !log_writer_poll(upgrade->logs, SYNC_SECONDS, &upgrade->news, error))
        return false;
    upgrade->answers.size = upgrade->news.size = 0;
    struct cursor entries = cursor_over(&upgrade->entries);
    for (struct index_entry entry; entry_next(&entries, &entry);)
        if (!index_add(upgrade->index, &entry, NULL))
            return error_no_memory(error);
    return true;
}

static bool take_entry(struct upgrade *upgrade, const struct journal_entry *entry,
                       struct error *error)
{
    struct store_index *index = upgrade->index;
    uint64_t row = entry->number - index->description.first_board;
    if (row >= index->description.board_count)
        return error_refuse(error, "the journal of %s has a board that is not of its run",
                            index->files.output);
    if (!entry->answered)
        return index_add_checkpoint(index, entry->number, entry->bytes) || error_no_memory(error);
    if (row / SEGMENT_BOARDS != upgrade->segment)
        index_mark(index, upgrade->segment = row / SEGMENT_BOARDS, 0, upgrade->has);
    if (!upgrade->has[row % SEGMENT_BOARDS])
        bytes_put(&upgrade->answers, entry->bytes.data, entry->bytes.size);
    return upgrade->answers.size < FRAME_BYTES || log_answers(upgrade, error);
}

// An upgrade that was killed has not synced its last answers, and the old journal is about to go.
static bool sync_earlier_logs(const struct store_index *index, struct error *error)
{
    char path[PATH_MAX];
    for (size_t number = 0; number < index->log_names.count; number++)
        if (!sync_path(log_path(&index->files, index_log_name(index, number), path)))
            return error_errno(error, "cannot write %s", path);
    sync_name(draft_path(&index->files, "", path));
    return true;
}

bool upgrade_journal(struct store_index *index, struct log_writer *logs,
                     struct upgrade_progress progress, struct error *error)
{
    char path[PATH_MAX];
    struct description found;
    if (!sync_earlier_logs(index, error))
        return false;
    struct journal *journal = journal_open(side_path(&index->files, JOURNAL_SUFFIX, path),
                                           progress.stop, &found, &index->history, error);
    if (!journal)
        return false;
    index->damaged_bytes += journal_damaged_bytes(journal);
    struct upgrade upgrade = {index, logs, .segment = UINT64_MAX};
    error->fault = FAULT_NONE;
    for (struct journal_entry entry;
         journal_next(journal, &entry, error) && take_entry(&upgrade, &entry, error);) {
        if (entry.number % SEGMENT_BOARDS == 0)
            progress.show(progress.context, (double)(entry.number - found.first_board) /
                                                (double)(journal_end(journal) - found.first_board));
        if (atomic_load(progress.stop)) {
            (void)error_stopped(error);
            break;
        }
    }
    bool upgraded = !error->fault && log_answers(&upgrade, error) && log_writer_sync(logs, error);
    journal_close(journal);
    description_free(&found);
    bytes_free(&upgrade.answers);
    bytes_free(&upgrade.entries);
    bytes_free(&upgrade.news);
    return upgraded;
}
