// Reads the frames that entries point to.
#pragma once

#include "store/index_entry.h"

/** Starts with `files` set and all else zero. */
struct log_reader {
    const struct side_files *files;
    struct log_name name; // of `file`, which stays open for the next frame
    struct frame_file file;
    struct bytes payload;
};

/** Into `payload`. A frame that is not whole, or whose log is gone, is FRAME_DAMAGED. */
enum frame_state log_reader_read(struct log_reader *reader, const struct index_entry *entry,
                                 struct error *error);
/** Leaves it fit to use again. */
void log_reader_free(struct log_reader *reader);
