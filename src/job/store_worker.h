// A rank's part in a run with -o: it makes the boards of its ranges, logs their answers and packs
// segments. Rank 0 sends it orders and gets receipts, which are no lasting format.
#pragma once

#include "input/board_source.h"
#include "results/segment_reader.h"
#include "scheduler/worker.h"
#include "store/log_writer.h"

/** What rank 0 tells every rank before the first task. */
void store_setup_encode(const struct side_files *files, const struct description *description,
                        const struct sources *sources, const struct board_source *boards,
                        struct bytes *setup);

/** The boards follow, one by one, unless they come from a seed. */
void order_range(struct bytes *order, struct range range, double sync_gap);
void order_board(struct bytes *order, const struct answer *answer, struct shape shape);
/** An order may have several. */
void order_pack(struct bytes *order, uint64_t segment, struct ragged_rows start,
                struct cursor entries);

/** A receipt is a list of parts: one of these, and sized bytes. */
enum receipt_part {
    RECEIPT_ENTRIES, // of frames that have been written
    RECEIPT_DAMAGED, // entries of frames that could not be read; their segment was not packed
    RECEIPT_SYNCED,  // `struct sync_news`
    RECEIPT_FAILURE, // a message
    RECEIPT_DEEPEST, // the task's longest encoded answer, which has the most iterations or nearly
};

struct store_worker {
    struct worker_store calls;
    struct side_files files;
    struct description description;
    struct sources sources;
    bool is_seeded; // its boards are the description's seeded ones
    int rank, ranks, threads;
    struct log_writer logs;
    _Atomic double sync_gap;
    struct segment_reader **readers; // for each thread, while it has use for one
};

/** Rank 0 opens its own before it sends the setup to the others, which refuse if they cannot see
 *  its files. */
struct store_worker *store_worker_open(struct cursor setup, int rank, int ranks, int threads,
                                       struct error *error);
/** Does not sync. Takes NULL. */
void store_worker_close(struct store_worker *worker);
