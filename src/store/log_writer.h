// One rank's logs: append-only files that hold its answers and its packed segments. A frame is in
// the file once its call returns, so killing the process loses none. A sync protects it from the
// node's death too, and lets other nodes read it.
#pragma once

#include "store/background_sync.h"
#include "store/index_entry.h"

#define SYNC_SECONDS 1.0 // the longest that work waits for a sync

struct open_log {
    struct log_name name;
    struct frame_file file; // made when it is first needed
    uint64_t frames, boards;
};

/** What a sync has achieved for one log. */
struct sync_news {
    struct log_name log;
    uint64_t end, frames;
    bool is_closed; // no frame will follow
};

struct log_writer {
    const struct side_files *files;
    const struct description *description;
    uint64_t boards_per_log;
    pthread_mutex_t lock; // guards the two logs
    struct open_log segments, answers;
    atomic_bool is_dirty, is_full;

    struct background_sync sync;
    struct sync_news news[MOST_SYNCED_FILES]; // of that sync
    struct frame_file closing;                // a full log, while it is being synced
    double last_sync;
};

/** Borrows the names and the description. */
void log_writer_init(struct log_writer *writer, const struct side_files *files,
                     const struct description *description, int rank, int ranks);
/** Makes the first log of answers now. */
bool log_writer_open(struct log_writer *writer, struct error *error);
/** Waits until all is on disk. */
bool log_writer_sync(struct log_writer *writer, struct error *error);
void log_writer_free(struct log_writer *writer);

// Any thread may call these two. Each adds an entry for every frame that it writes.

/** A run of encoded answers, with any numbers in any order. */
bool log_writer_add_answers(struct log_writer *writer, struct cursor answers, struct bytes *entries,
                            struct error *error);
bool log_writer_add_segment(struct log_writer *writer, struct cursor packed, struct bytes *entries,
                            struct error *error);

/** One thread calls this often. Starts a sync `gap` seconds after the last, and adds a
 *  `struct sync_news` for each log when it has ended. Never waits. */
bool log_writer_poll(struct log_writer *writer, double gap, struct bytes *news,
                     struct error *error);
