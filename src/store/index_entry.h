// What the index knows of one frame of a log. Workers report these, journals keep them, and pack
// tasks are made of them.
#pragma once

#include "solver/answer.h"
#include "store/description.h"
#include "store/frames.h"
#include "store/side_files.h"

/** A run's boards are packed in segments of this many, counted from its first. */
enum { SEGMENT_BOARDS = 4096 };

static inline uint64_t segment_count(const struct description *description)
{
    return (description->board_count + SEGMENT_BOARDS - 1) / SEGMENT_BOARDS;
}

static inline uint32_t segment_size(const struct description *description, uint64_t segment)
{
    uint64_t left = description->board_count - segment * SEGMENT_BOARDS;
    return left < SEGMENT_BOARDS ? (uint32_t)left : SEGMENT_BOARDS;
}

static inline uint64_t segment_first_board(const struct description *description, uint64_t segment)
{
    return description->first_board + segment * SEGMENT_BOARDS;
}

/** Rows of the arrays that have any number of them for a board. */
struct ragged_rows {
    uint64_t iterations, path;
};

static inline struct ragged_rows ragged_sum(struct ragged_rows rows, struct ragged_rows more)
{
    return (struct ragged_rows){rows.iterations + more.iterations, rows.path + more.path};
}

static inline bool ragged_equal(struct ragged_rows rows, struct ragged_rows other)
{
    return rows.iterations == other.iterations && rows.path == other.path;
}

/** Of some answers of one segment. Starts as all zeros. */
struct summary {
    uint32_t boards, by_status[ANSWER_STATUSES];
    uint32_t cut_short; // of those that are bounded
    struct ragged_rows rows;
    struct board_limits least_limits; // that a board at the limit had, if there is one
};

/** How many met a limit, so that a larger one would reopen them. */
static inline uint32_t summary_at_limit(const struct summary *summary)
{
    return summary->by_status[ANSWER_LIMIT] + summary->cut_short;
}

void summary_add(struct summary *summary, const struct summary *more);
void summary_add_answer(struct summary *summary, const struct answer *answer,
                        const struct contents *contents);

/** The values are those in the file. */
enum entry_kind {
    ENTRY_ANSWERS,
    ENTRY_SEGMENT,
    ENTRY_LOG, // all frames before `offset` are accounted for
};

struct index_entry {
    enum entry_kind kind;
    struct log_name log;
    uint64_t offset, size; // of the frame, with its head
    uint64_t segment;
    struct summary summary;
    struct ragged_rows start; // ENTRY_SEGMENT: the rows before it, when it was packed
    struct cursor runs;       // ENTRY_ANSWERS: the first and the count of each run of boards
};

void entry_encode(const struct index_entry *entry, struct bytes *bytes);
/** False at the end of the list, and if it is malformed. Borrows the runs. */
bool entry_next(struct cursor *list, struct index_entry *entry);

/** Describes the answers at the head of the list that lie in one segment, and steps over them. The
 *  entry borrows `runs`. False if they are not answers of this run. */
bool entry_of_answers(struct cursor *answers, const struct description *description,
                      struct index_entry *entry, struct bytes *runs);

/** A packed segment begins with its entry, which has no place. */
static inline bool entry_of_packed(struct cursor *packed, struct index_entry *entry)
{
    return entry_next(packed, entry) && entry->kind == ENTRY_SEGMENT;
}

/** Whether it is of boards that the run has. */
bool entry_fits(const struct index_entry *entry, const struct description *description);
/** Sets `has[i]` for each board i of the segment that it holds. It must fit. */
void entry_mark(const struct index_entry *entry, bool has[SEGMENT_BOARDS]);
