// Files of checksummed frames: journals and logs. Each begins with a line that names its format,
// and a frame with the run's description.
#pragma once

#include <stdatomic.h>

#include "base/bytes.h"
#include "base/files.h"
#include "store/description.h"

/** The values are those in the file. */
enum frame_kind {
    FRAME_DESCRIPTION = 1,
    FRAME_ANSWERS,
    FRAME_CHECKPOINT,
    FRAME_ATTEMPT,
    FRAME_ENTRIES,
    FRAME_SEGMENT,
    FRAME_KINDS_END
};

/** The first line is "tilestar journal N". */
enum frame_format { FORMAT_UNKNOWN, FORMAT_OF_ANSWERS, FORMAT_OF_STORE };

enum { FRAME_HEAD_BYTES = 9, SIGNATURE_BYTES = sizeof "tilestar journal 1\n" - 1 };

/** Closed while `path` is NULL. */
struct frame_file {
    char *path;
    int descriptor;
    uint64_t end; // nothing is read past it, and the next frame goes there
    bool is_new;  // its name has yet to be synced
};

// Close the file even if one of these two fails.

/** Fails if `path` exists. */
bool frame_file_create(struct frame_file *file, const char *path, enum frame_format format,
                       const struct description *description, struct error *error);
/** To read. Leaves the cause of a failure in errno too. */
bool frame_file_open(struct frame_file *file, const char *path, struct error *error);
void frame_file_close(struct frame_file *file);

/** Syncs the file and renames it. It stays open. */
bool frame_file_publish(struct frame_file *file, const char *path, struct error *error);
/** Refuses once another job has replaced or removed the file. */
bool frame_file_keeps_its_name(const struct frame_file *file, struct error *error);

struct file_head {
    enum frame_format format;
    uint64_t end;    // where the next frame starts
    bool was_mended; // it has a wrong byte
};

/** Mends one wrong byte. Sets the format even if it fails. The caller frees the description. */
bool frame_file_read_head(const struct frame_file *file, struct file_head *head,
                          struct description *description, struct error *error);

/** A frame with its checksum worked out. Borrows the payload. */
struct frame {
    uint8_t head[FRAME_HEAD_BYTES];
    struct cursor payload;
};

struct frame frame_of(enum frame_kind kind, struct cursor payload);
/** Leaves the file as it was if the frame cannot be written whole. */
bool frame_append(struct frame_file *file, struct frame frame, struct error *error);
/** Its payload is the board's number, and then the search. */
bool frame_append_checkpoint(struct frame_file *file, uint64_t number, struct cursor search,
                             struct error *error);

enum frame_state {
    FRAME_WHOLE,
    FRAME_TORN, // the file ends inside it
    FRAME_DAMAGED,
    FRAME_UNREADABLE, // sets the error
};

/** Replaces `payload` with that of the frame at `offset`. */
enum frame_state frame_read(const struct frame_file *file, uint64_t offset, enum frame_kind *kind,
                            struct bytes *payload, struct error *error);

struct frame_scan {
    /** Returning false ends the scan as a failure. */
    bool (*take)(void *context, enum frame_kind kind, struct cursor payload, uint64_t offset,
                 struct error *error);
    void *context;
    const atomic_bool *stop; // may be NULL
    uint64_t offset;         // where to begin; afterwards, the end of the last whole frame
    uint64_t damaged_bytes;  // passed over. A torn last frame, which any kill leaves, is no damage.
};

/** Gives every whole frame, however much damage lies between them. */
bool frame_file_scan(const struct frame_file *file, struct frame_scan *scan, struct error *error);
