#include "store/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "store/description_json.h"
#include "store/replay.h"

// The first line of a journal, with the version of its format.
#define SIGNATURE_STEM "tilestar journal "
#define SIGNATURE SIGNATURE_STEM "1\n"

enum { SIGNATURE_BYTES = sizeof SIGNATURE - 1, MAX_ATTEMPTS = 1 << 17, LEAST_RANK_BYTES = 19 };
enum { RECOVERY_BYTES = 1 << 20 }; // several of the largest blocks of answers

struct journal {
    struct frame_file file;
    struct replay replay;
    struct bytes payload; // of the frame at hand
    uint64_t damaged_bytes;
};

char *journal_path(const char *output, struct error *error)
{
    return path_with_suffix(output, JOURNAL_SUFFIX, error);
}

static struct journal *new_journal(const char *path, struct error *error)
{
    struct journal *journal = calloc(1, sizeof *journal);
    if (journal && (journal->file.path = strdup(path))) {
        journal->file.descriptor = -1;
        return journal;
    }
    free(journal);
    (void)error_no_memory(error);
    return NULL;
}

void journal_close(struct journal *journal)
{
    if (!journal)
        return;
    if (journal->file.descriptor >= 0)
        close(journal->file.descriptor);
    replay_free(&journal->replay);
    bytes_free(&journal->payload);
    free(journal->file.path);
    free(journal);
}

static bool write_head(struct frame_file *file, const char *temporary,
                       const struct description *description, struct error *error)
{
    file->descriptor = open(temporary, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, DEFFILEMODE);
    if (file->descriptor < 0 || dprintf(file->descriptor, SIGNATURE) < 0)
        return error_errno(error, "cannot write %s", file->path);
    file->end = SIGNATURE_BYTES;
    char *text = description_to_json(description);
    struct cursor payload = {(const uint8_t *)text, text ? strlen(text) : 0, !text};
    bool written = frame_append(file, FRAME_DESCRIPTION, payload, error);
    free(text);
    return written;
}

struct journal *journal_create(const char *path, const struct description *description,
                               struct error *error)
{
    char *temporary = path_with_suffix(path, PART_SUFFIX, error);
    struct journal *journal = temporary ? new_journal(path, error) : NULL;
    if (journal && !(write_head(&journal->file, temporary, description, error) &&
                     publish_file(temporary, path, error))) {
        unlink(temporary);
        journal_close(journal);
        journal = NULL;
    }
    free(temporary);
    return journal;
}

bool journal_add_answers(struct journal *journal, struct cursor answers, struct error *error)
{
    return (answers.size == 0 && !answers.failed) ||
           frame_append(&journal->file, FRAME_ANSWERS, answers, error);
}

bool journal_add_checkpoint(struct journal *journal, uint64_t number, struct cursor checkpoint,
                            struct error *error)
{
    if (checkpoint.failed)
        return error_no_memory(error);
    journal->payload.size = 0;
    bytes_put_count(&journal->payload, number);
    bytes_put(&journal->payload, checkpoint.data, checkpoint.size);
    return frame_append(&journal->file, FRAME_CHECKPOINT, cursor_over(&journal->payload), error);
}

bool journal_add_attempt(struct journal *journal, size_t index, const struct attempt *attempt,
                         struct error *error)
{
    if (index >= MAX_ATTEMPTS)
        return error_fail(error, "%s cannot record more than %d attempts", journal->file.path,
                          MAX_ATTEMPTS);
    char *facts = json_dumps(attempt->facts, JSON_COMPACT);
    if (!facts)
        return error_no_memory(error);
    struct bytes *payload = &journal->payload;
    payload->size = 0;
    bytes_put_count(payload, index);
    bytes_put_sized(payload, facts, strlen(facts));
    free(facts);
    bytes_put_count(payload, attempt->rank_count);
    for (size_t rank = 0; rank < attempt->rank_count; rank++) {
        const struct rank_work *work = &attempt->ranks[rank];
        bytes_put_count(payload, work->boards);
        bytes_put_count(payload, work->subtrees);
        bytes_put_count(payload, work->generated);
        bytes_put_real(payload, work->busy_seconds);
        bytes_put_real(payload, work->idle_seconds);
    }
    return frame_append(&journal->file, FRAME_ATTEMPT, cursor_over(payload), error);
}

static bool take_attempt(struct cursor payload, struct history *history)
{
    size_t index = cursor_count_up_to(&payload, MAX_ATTEMPTS - 1);
    struct cursor facts = cursor_sized(&payload);
    size_t rank_count = cursor_count_up_to(&payload, payload.size / LEAST_RANK_BYTES);
    if (payload.failed)
        return false;
    while (history->count <= index)
        if (!history_add(history, 0))
            return false;
    struct attempt *attempt = &history->attempts[index];
    attempt_free(attempt);
    *attempt = (struct attempt){json_loadb((const char *)facts.data, facts.size, 0, NULL),
                                calloc(rank_count + 1, sizeof *attempt->ranks), rank_count};
    for (size_t rank = 0; attempt->ranks && rank < rank_count; rank++) {
        struct rank_work *work = &attempt->ranks[rank];
        work->boards = cursor_count(&payload);
        work->subtrees = cursor_count(&payload);
        work->generated = cursor_count(&payload);
        work->busy_seconds = cursor_real(&payload);
        work->idle_seconds = cursor_real(&payload);
    }
    return attempt->ranks && facts_are_valid(attempt->facts) && !payload.failed;
}

bool journal_sync(struct journal *journal, struct error *error)
{
    return fdatasync(journal->file.descriptor) == 0 ||
           error_errno(error, "cannot write %s", journal->file.path);
}

static bool open_signed(struct frame_file *file, bool to_append, struct error *error)
{
    struct stat status;
    char signature[SIGNATURE_BYTES] = {0};
    file->descriptor = open(file->path, (to_append ? O_RDWR : O_RDONLY) | O_CLOEXEC);
    if (file->descriptor < 0 || fstat(file->descriptor, &status) != 0 ||
        read(file->descriptor, signature, sizeof signature) < 0)
        return error_refuse(error, "cannot open %s: %s", file->path, strerror(errno));
    file->end = (uint64_t)status.st_size;
    if (memcmp(signature, SIGNATURE_STEM, strlen(SIGNATURE_STEM)) != 0)
        return error_refuse(error, "%s is not a Tilestar journal", file->path);
    if (memcmp(signature, SIGNATURE, sizeof signature) != 0)
        return error_refuse(error, "%s is a journal of a later version of Tilestar", file->path);
    return true;
}

static bool take_frame(struct journal *journal, enum frame_kind kind, uint64_t offset,
                       struct description *description, struct history *history)
{
    struct cursor payload = cursor_over(&journal->payload);
    if (offset == SIGNATURE_BYTES)
        return kind == FRAME_DESCRIPTION &&
               description_from_json((const char *)payload.data, payload.size, description);
    if (kind == FRAME_ATTEMPT)
        return take_attempt(payload, history);
    return (kind == FRAME_ANSWERS || kind == FRAME_CHECKPOINT) &&
           replay_note(&journal->replay, kind, payload, offset);
}

/** The next place where a whole frame starts, if one is near; else the file's end. */
static uint64_t next_whole_frame(struct journal *journal, uint64_t offset)
{
    struct frame_file near = journal->file;
    if (near.end - offset > RECOVERY_BYTES)
        near.end = offset + RECOVERY_BYTES;
    enum frame_kind kind;
    while (++offset < near.end)
        if (frame_read(&near, offset, &kind, &journal->payload, &(struct error){0}) == FRAME_WHOLE)
            return offset;
    return journal->file.end;
}

// Steps over damage, whose boards are then solved again, and moves the file's end back to that of
// its last whole frame.
static bool scan(struct journal *journal, const atomic_bool *stop, struct description *description,
                 struct history *history, struct error *error)
{
    struct frame_file *file = &journal->file;
    uint64_t offset = SIGNATURE_BYTES, sound_end = offset;
    do {
        if (stop && atomic_load(stop))
            return error_stopped(error);
        enum frame_kind kind;
        enum frame_state state = frame_read(file, offset, &kind, &journal->payload, error);
        if (state == FRAME_UNREADABLE)
            return false;
        if (state == FRAME_TORN && offset > SIGNATURE_BYTES) {
            uint64_t next = next_whole_frame(journal, offset);
            journal->damaged_bytes += next - offset;
            offset = next;
        } else if (state == FRAME_TORN ||
                   !take_frame(journal, kind, offset, description, history)) {
            return error_refuse(error, "%s is damaged at byte %" PRIu64, file->path, offset);
        } else {
            sound_end = offset += FRAME_HEAD_BYTES + journal->payload.size;
        }
    } while (offset < file->end);
    file->end = sound_end;
    return replay_begin(&journal->replay) || error_no_memory(error);
}

uint64_t journal_damaged_bytes(const struct journal *journal)
{
    return journal->damaged_bytes;
}

static bool cut_torn_tail(const struct frame_file *file, struct error *error)
{
    return ftruncate(file->descriptor, (off_t)file->end) == 0 ||
           error_errno(error, "cannot write %s", file->path);
}

struct journal *journal_open(const char *path, bool to_append, const atomic_bool *stop,
                             struct description *description, struct history *history,
                             struct error *error)
{
    *description = (struct description){0};
    *history = (struct history){0};
    struct journal *journal = new_journal(path, error);
    if (journal && open_signed(&journal->file, to_append, error) &&
        scan(journal, stop, description, history, error) &&
        (!to_append || cut_torn_tail(&journal->file, error)))
        return journal;
    description_free(description);
    history_free(history);
    journal_close(journal);
    return NULL;
}

bool journal_next(struct journal *journal, struct journal_entry *entry, struct error *error)
{
    return replay_next(&journal->replay, &journal->file, entry, error);
}

uint64_t journal_end(const struct journal *journal)
{
    return journal->replay.end;
}
