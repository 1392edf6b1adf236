// Where the finished work of a run lies, in memory: for each segment, the entries of its packed
// form and of the answers that are not in that.
#pragma once

#include "base/key_set.h"
#include "store/history.h"
#include "store/index_entry.h"

struct log_state {
    uint64_t end;    // of the last frame that has been seen
    uint64_t size;   // on disk, when the index was read
    uint64_t users;  // entries that point into it
    uint64_t frames; // that have been added
    // For a log of this attempt, as its writer last reported.
    uint64_t synced_end, synced_frames;
    bool is_closed;
};

/** How far an unfinished board has come. */
struct checkpoint {
    uint64_t number;
    struct bytes search; // an encoded board search
};

struct store_index {
    struct side_files files;
    struct description description;
    struct history history;
    struct bytes segments; // for each, a `struct bytes` of entries: any packed form, then answers
    struct bytes checkpoints; // `struct checkpoint`, by rising number
    struct key_set log_names;
    struct bytes logs;      // a `struct log_state` for each name
    uint64_t damaged_bytes; // that reading it has met
};

void index_init(struct store_index *index, const struct side_files *files);
void index_free(struct store_index *index);

/** Valid until the segment changes. */
struct cursor index_entries(const struct store_index *index, uint64_t segment);
/** One past the last segment that may have entries. */
uint64_t index_end(const struct store_index *index);
/** How many boards of the segment have an answer, if the first `known` have one elsewhere. Sets
 *  `has[i]` for each of them, and clears the rest. */
uint32_t index_mark(const struct store_index *index, uint64_t segment, uint32_t known,
                    bool has[SEGMENT_BOARDS]);

/** Adds it if it is new; NULL when memory runs out. Valid until the next is added. */
struct log_state *index_log(struct store_index *index, struct log_name name);

static inline struct log_name index_log_name(const struct store_index *index, size_t number)
{
    return *(const struct log_name *)key_set_key(&index->log_names, number);
}

/** Whether the frame's log was gone, or ended before it, when the index was read. */
bool index_is_missing(struct store_index *index, const struct index_entry *entry);

/** Adds an entry that is later than all others. A packed segment replaces the segment's entries,
 *  which go to `replaced` with their users still counted; if that is NULL, they are released.
 *  Passes over an entry that does not fit the run. False when memory runs out. */
bool index_add(struct store_index *index, const struct index_entry *entry, struct bytes *replaced);
/** The same for one of unknown age: it replaces only what cannot be better. */
bool index_add_found(struct store_index *index, const struct index_entry *entry);
/** The same for one whose frame is missing: it replaces nothing, not even a checkpoint. */
bool index_add_missing(struct store_index *index, const struct index_entry *entry);

typedef bool entry_test(struct store_index *index, const struct index_entry *entry,
                        const void *context);
/** Forgets those of the segment's entries that pass the test, and returns their frames' size. */
uint64_t index_drop(struct store_index *index, uint64_t segment, entry_test *test,
                    const void *context);

/** Replaces any earlier one of that board. False when memory runs out. */
bool index_add_checkpoint(struct store_index *index, uint64_t number, struct cursor search);
/** Those of the boards from `first` up to `end`. */
const struct checkpoint *index_checkpoints(const struct store_index *index, uint64_t first,
                                           uint64_t end, size_t *count);
