#include "store/journal.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "store/replay.h"

struct journal {
    struct frame_file file;
    struct replay replay;
    struct history *history; // while it is being opened
    uint64_t damaged_bytes;
};

void journal_close(struct journal *journal)
{
    if (!journal)
        return;
    frame_file_close(&journal->file);
    replay_free(&journal->replay);
    free(journal);
}

static bool note_frame(void *context, enum frame_kind kind, struct cursor payload, uint64_t offset,
                       struct error *error)
{
    struct journal *journal = context;
    bool is_valid = kind == FRAME_ATTEMPT
                        ? history_decode_attempt(payload, journal->history)
                        : (kind == FRAME_ANSWERS || kind == FRAME_CHECKPOINT) &&
                              replay_note(&journal->replay, kind, payload, offset);
    return is_valid ||
           error_refuse(error, "%s is damaged at byte %" PRIu64, journal->file.path, offset);
}

/** Opens `file`, and gives the frames that follow its description to the scan. */
static bool scan_journal(struct frame_file *file, const char *path, struct frame_scan *scan,
                         struct description *description, struct error *error)
{
    struct file_head head;
    *description = (struct description){0};
    if (!frame_file_open(file, path, error) ||
        !frame_file_read_head(file, &head, description, error))
        return false;
    scan->offset = head.end;
    scan->damaged_bytes = head.was_mended;
    return frame_file_scan(file, scan, error);
}

struct journal *journal_open(const char *path, const atomic_bool *stop,
                             struct description *description, struct history *history,
                             struct error *error)
{
    *description = (struct description){0};
    *history = (struct history){0};
    struct journal *journal = calloc(1, sizeof *journal);
    if (!journal) {
        (void)error_no_memory(error);
        return NULL;
    }
    journal->history = history;
    struct frame_scan scan = {note_frame, journal, .stop = stop};
    if (scan_journal(&journal->file, path, &scan, description, error) &&
        (replay_begin(&journal->replay) || error_no_memory(error))) {
        journal->damaged_bytes = scan.damaged_bytes;
        return journal;
    }
    description_free(description);
    history_free(history);
    journal_close(journal);
    return NULL;
}

static bool copy_frame(void *context, enum frame_kind kind, struct cursor payload, uint64_t offset,
                       struct error *error)
{
    struct journal *journal = context;
    offset = journal->file.end;
    return kind == FRAME_ATTEMPT || (frame_append(&journal->file, frame_of(kind, payload), error) &&
                                     note_frame(journal, kind, payload, offset, error));
}

static bool copy_work(struct journal *journal, const char *path, const atomic_bool *stop,
                      struct error *error)
{
    struct frame_file old;
    struct description description;
    struct frame_scan scan = {copy_frame, journal, .stop = stop};
    bool copied = scan_journal(&old, path, &scan, &description, error) &&
                  (replay_begin(&journal->replay) || error_no_memory(error));
    journal->damaged_bytes = scan.damaged_bytes;
    description_free(&description);
    frame_file_close(&old);
    return copied;
}

struct journal *journal_begin(const struct side_files *files, const char *suffix,
                              const struct description *description, bool goes_on,
                              const atomic_bool *stop, struct error *error)
{
    char draft[PATH_MAX], path[PATH_MAX];
    side_path(files, suffix, path);
    draft_path(files, suffix, draft);
    struct journal *journal = calloc(1, sizeof *journal);
    if ((journal || error_no_memory(error)) && side_files_make_folder(files, error) &&
        frame_file_create(&journal->file, draft, FORMAT_OF_ANSWERS, description, error) &&
        (!goes_on || copy_work(journal, path, stop, error)) &&
        frame_file_publish(&journal->file, path, error))
        return journal;
    journal_close(journal);
    unlink(draft);
    return NULL;
}

bool journal_add_answers(struct journal *journal, struct cursor answers, struct error *error)
{
    return (answers.size == 0 && !answers.failed) ||
           frame_append(&journal->file, frame_of(FRAME_ANSWERS, answers), error);
}

bool journal_add_checkpoint(struct journal *journal, uint64_t number, struct cursor checkpoint,
                            struct error *error)
{
    return frame_append_checkpoint(&journal->file, number, checkpoint, error);
}

bool journal_sync(struct journal *journal, struct error *error)
{
    return frame_file_keeps_its_name(&journal->file, error) &&
           (fdatasync(journal->file.descriptor) == 0 ||
            error_errno(error, "cannot write %s", journal->file.path));
}

uint64_t journal_damaged_bytes(const struct journal *journal)
{
    return journal->damaged_bytes;
}

bool journal_next(struct journal *journal, struct journal_entry *entry, struct error *error)
{
    return replay_next(&journal->replay, &journal->file, entry, error);
}

uint64_t journal_end(const struct journal *journal)
{
    return journal->replay.end;
}
