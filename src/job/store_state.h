// The state of a store_run, shared by its parts: open_boards.c deals the boards that lack an
// answer, packing.c has segments packed and copies them, and store_run.c keeps the journal.
#pragma once

#include "job/store_run.h"
#include "results/results_writer.h"
#include "store/index_journal.h"

struct segment_state {
    uint32_t open; // boards that await an answer; until they are dealt, it may be an estimate
    bool is_dealt, is_packing;
    struct ragged_rows start; // once it is counted
};

enum board_need { NEEDS_NOTHING, NEEDS_BEGINNING, NEEDS_RESUMING };

struct dealing {
    uint64_t next_segment;         // all before it have been dealt, or are being
    uint64_t segment;              // that is being dealt,
    uint32_t board;                // and how far that has come
    uint8_t needs[SEGMENT_BOARDS]; // `enum board_need`
    uint64_t in_flight;            // boards that are out
    struct segment_reader *reader; // has the answers that are reopened
};

struct packing {
    uint64_t counted;        // those before it are packed, or being packed, in their final place
    struct ragged_rows rows; // of those
    bool is_ready;           // segment `counted` awaits a worker,
    struct summary summary;  // and has this
    uint64_t adopted;        // those before it are copied from the first source file as they are
    uint64_t copied, synced; // in the results file

    struct segment_reader *reader;
    struct source_reader surveyed, adopted_file;
    struct log_reader logs;
    struct results_writer *writer;
    struct frame_file draft; // the writer's, to sync it while it grows
    struct background_sync sync;
    struct store_totals totals;
};

struct store_run {
    struct store_plan plan;
    struct store_index index;
    struct index_journal journal;
    const struct scheduling *scheduling;
    struct store_worker *own;

    struct bytes segments; // `struct segment_state`; no later segment has an answer
    uint64_t done, done_before;
    struct dealing dealing;
    struct packing packing;
    /** For each segment packed, its entry and the sized entries that it replaced, from
     *  `replaced_start` on: their logs stay until it is synced. */
    struct bytes replaced;
    size_t replaced_start;

    bool has_news, has_progressed, has_checkpoint;
    double began, all_done_at, progress_due, sync_due, record_due;
    struct answer answer;
    struct bytes scratch;
};

static inline uint64_t known_segments(const struct store_run *run)
{
    return run->segments.size / sizeof(struct segment_state);
}

/** Of a known segment. Valid until another becomes known. */
static inline struct segment_state *state_of(const struct store_run *run, uint64_t segment)
{
    return (struct segment_state *)(void *)run->segments.data + segment;
}

static inline bool is_of_this_attempt(const struct store_run *run, struct log_name log)
{
    return log.tag == run->index.files.tag;
}

/** Whether the frame is safe from the death of its node. */
static inline bool is_synced(struct store_run *run, const struct index_entry *entry)
{
    return !is_of_this_attempt(run, entry->log) ||
           index_log(&run->index, entry->log)->synced_end >= entry->offset + entry->size;
}

// open_boards.c

/** Counts the boards that the index and the sources leave open. */
bool open_boards_count(struct store_run *run, struct error *error);
/** Forgets frames, all of one segment, that could not be read, so that their work is done again. */
bool open_boards_take_back(struct store_run *run, struct cursor damaged, struct error *error);

// These three are those of a work source.
enum supply open_boards_supply(void *context, struct board_search *search, struct error *error);
bool open_boards_supply_range(void *context, size_t most, struct bytes *order, struct error *error);
uint64_t open_boards_left(void *context);

// packing.c

bool packing_begin(struct store_run *run, struct error *error);
void packing_free(struct store_run *run);
bool packing_supply(void *context, struct bytes *order, struct error *error);
/** A worker has packed a segment. */
void packing_note(struct store_run *run, const struct index_entry *packed);
/** Counts and copies a little. Sets `*more` if it did. */
bool packing_step(struct store_run *run, bool *more, struct error *error);

uint64_t packing_boards_packed(const struct store_run *run);

/** Has the segment, and all after it, counted again. */
static inline void packing_rewind(struct store_run *run, uint64_t segment)
{
    struct packing *packing = &run->packing;
    if (segment < packing->counted) {
        packing->counted = segment;
        packing->rows = state_of(run, segment)->start;
    }
    packing->is_ready = false;
    run->has_news = true;
}
