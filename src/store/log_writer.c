#include "store/log_writer.h"

#include "base/clock.h"

// A log of answers goes when all in it are packed. So that those which wait take little disk, each
// holds only a small part of the rank's share of the run.
enum { LOGS_PER_RANK = 32, LEAST_BOARDS_PER_LOG = 4 * SEGMENT_BOARDS };

void log_writer_init(struct log_writer *writer, const struct side_files *files,
                     const struct description *description, int rank, int ranks)
{
    uint64_t share = description->board_count / LOGS_PER_RANK / (uint64_t)ranks;
    *writer =
        (struct log_writer){files,
                            description,
                            share > LEAST_BOARDS_PER_LOG ? share : LEAST_BOARDS_PER_LOG,
                            .segments.name = {files->tag, (uint32_t)rank, SEGMENTS_SERIAL},
                            .answers.name = {files->tag, (uint32_t)rank, FIRST_ANSWERS_SERIAL},
                            .last_sync = clock_seconds()};
    pthread_mutex_init(&writer->lock, NULL);
}

void log_writer_free(struct log_writer *writer)
{
    background_sync_finish(&writer->sync, &(struct error){0});
    frame_file_close(&writer->segments.file);
    frame_file_close(&writer->answers.file);
    frame_file_close(&writer->closing);
    pthread_mutex_destroy(&writer->lock);
}

static bool open_log(const struct log_writer *writer, struct open_log *log, struct error *error)
{
    char path[PATH_MAX];
    if (log->file.path || frame_file_create(&log->file, log_path(writer->files, log->name, path),
                                            FORMAT_OF_STORE, writer->description, error))
        return true;
    frame_file_close(&log->file);
    remove(path);
    return false;
}

bool log_writer_open(struct log_writer *writer, struct error *error)
{
    return open_log(writer, &writer->answers, error);
}

static bool append(struct log_writer *writer, struct open_log *log, struct frame frame,
                   struct index_entry entry, struct bytes *entries, struct error *error)
{
    pthread_mutex_lock(&writer->lock);
    bool written = open_log(writer, log, error) && frame_append(&log->file, frame, error);
    if (written) {
        entry.log = log->name;
        entry.size = FRAME_HEAD_BYTES + frame.payload.size;
        entry.offset = log->file.end - entry.size;
        log->frames++;
        log->boards += entry.summary.boards;
        atomic_store(&writer->is_dirty, true);
        atomic_store(&writer->is_full, writer->answers.boards >= writer->boards_per_log);
    }
    pthread_mutex_unlock(&writer->lock);
    if (written)
        entry_encode(&entry, entries);
    return written && (!entries->failed || error_no_memory(error));
}

bool log_writer_add_answers(struct log_writer *writer, struct cursor answers, struct bytes *entries,
                            struct error *error)
{
    struct bytes runs = {0};
    bool added = !answers.failed || error_no_memory(error);
    while (added && cursor_has_more(&answers)) {
        struct cursor payload = answers;
        struct index_entry entry;
        added = entry_of_answers(&answers, writer->description, &entry, &runs) ||
                error_fail(error, "an answer is not of this run, or memory ran out");
        payload.size -= answers.size;
        added = added && append(writer, &writer->answers, frame_of(FRAME_ANSWERS, payload), entry,
                                entries, error);
    }
    bytes_free(&runs);
    return added;
}

bool log_writer_add_segment(struct log_writer *writer, struct cursor packed, struct bytes *entries,
                            struct error *error)
{
    struct cursor head = packed;
    struct index_entry entry;
    return (entry_of_packed(&head, &entry) || error_no_memory(error)) &&
           append(writer, &writer->segments, frame_of(FRAME_SEGMENT, packed), entry, entries,
                  error);
}

static struct sync_news news_of(const struct open_log *log, bool is_closed)
{
    return (struct sync_news){log->name, log->file.end, log->frames, is_closed};
}

/** The caller holds the lock. */
static bool start_sync(struct log_writer *writer, struct error *error)
{
    struct open_log answers = writer->answers, segments = writer->segments;
    writer->answers.file.is_new = writer->segments.file.is_new = false;
    bool is_full = atomic_exchange(&writer->is_full, false);
    if (is_full) {
        writer->closing = answers.file;
        writer->answers = (struct open_log){.name = answers.name};
        writer->answers.name.serial++;
    }
    writer->news[0] = news_of(&answers, is_full);
    writer->news[1] = news_of(&segments, false);
    writer->last_sync = clock_seconds();
    atomic_store(&writer->is_dirty, false);
    return background_sync_start(&writer->sync, answers.file, segments.file, error);
}

static bool finish_sync(struct log_writer *writer, struct error *error)
{
    bool synced = background_sync_finish(&writer->sync, error);
    frame_file_close(&writer->closing);
    return synced;
}

bool log_writer_poll(struct log_writer *writer, double gap, struct bytes *news, struct error *error)
{
    if (writer->sync.is_started) {
        if (!background_sync_is_done(&writer->sync))
            return true;
        if (!finish_sync(writer, error))
            return false;
        bytes_put(news, writer->news, sizeof writer->news);
    }
    bool is_due = atomic_load(&writer->is_dirty) &&
                  (atomic_load(&writer->is_full) || clock_seconds() >= writer->last_sync + gap);
    if (!is_due || pthread_mutex_trylock(&writer->lock) != 0)
        return true;
    bool started = start_sync(writer, error);
    pthread_mutex_unlock(&writer->lock);
    return started;
}

bool log_writer_sync(struct log_writer *writer, struct error *error)
{
    atomic_store(&writer->is_full, false);
    return finish_sync(writer, error) &&
           (!atomic_load(&writer->is_dirty) ||
            (start_sync(writer, error) && finish_sync(writer, error)));
}
