// The checksummed frames that a journal consists of.
#pragma once

#include "base/bytes.h"
#include "base/error.h"

/** The values are those in the file. */
enum frame_kind { FRAME_DESCRIPTION = 1, FRAME_ANSWERS, FRAME_CHECKPOINT, FRAME_ATTEMPT };

enum { FRAME_HEAD_BYTES = 9 };

struct frame_file {
    char *path;
    int descriptor;
    uint64_t end; // nothing is read past it, and the next frame goes there
};

/** Leaves the file as it was if the frame cannot be written whole. */
bool frame_append(struct frame_file *file, enum frame_kind kind, struct cursor payload,
                  struct error *error);

enum frame_state { FRAME_WHOLE, FRAME_TORN, FRAME_UNREADABLE };

/** Replaces `payload` with that of the frame at `offset`. FRAME_UNREADABLE sets `error`. */
enum frame_state frame_read(const struct frame_file *file, uint64_t offset, enum frame_kind *kind,
                            struct bytes *payload, struct error *error);
