// Gives a journal's boards by rising number. It notes one place for each frame, and holds only the
// frames whose numbers lie on both sides of the board that it has come to.
#pragma once

#include "store/frames.h"
#include "store/journal.h"

/** Starts as all zeros. */
struct replay {
    struct bytes places;      // of frames; by lowest number once it has begun
    struct bytes checkpoints; // places too, thinned out now and then to each board's last
    size_t checkpoints_kept;  // bytes of them after the last thinning
    size_t next_place;
    uint64_t end;               // one past the highest number
    struct bytes heap;          // the entries of loaded frames that are still to be given
    struct loaded_frame *given; // holds the entry that was given last
};

/** Notes a frame of answers or a checkpoint, in the file's order. False if it is malformed. */
bool replay_note(struct replay *replay, enum frame_kind kind, struct cursor payload,
                 uint64_t offset);
/** Ends the noting. False if memory ran out. */
bool replay_begin(struct replay *replay);

/** As `journal_next`. */
bool replay_next(struct replay *replay, const struct frame_file *file, struct journal_entry *entry,
                 struct error *error);
void replay_free(struct replay *replay);
