#include "results/stored_scan.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/threads.h"

// A block of a results file spans a few chunks of each array, as the chunks at its ends are
// inflated twice. It is smaller where boards have so many rows that the threads' parts would fill
// memory.
enum { MOST_BLOCK_BOARDS = 1 << 14, MOST_BLOCK_BYTES = 1 << 23, JOURNAL_BLOCK_BOARDS = 1 << 10 };

struct scan {
    struct stored *run;
    const struct visitor *visitor;
    const atomic_bool *stop;
    uint64_t block_boards, blocks; // a block of a store is a segment

    pthread_mutex_t lock; // guards the rest
    pthread_cond_t turn_changed;
    uint64_t next_block, turn, count;
    bool is_over; // no more blocks are to be claimed
    struct error failure;
};

struct scanner {
    void *part;
    struct results_reader *reader;
    struct store_cursor cursor;
    struct answer answers[JOURNAL_BLOCK_BOARDS]; // of a journal; the others need only one
    uint64_t block, count;
    struct error failure;
};

static uint64_t choose_block_boards(const struct stored *run)
{
    if (!run->results)
        return run->view ? SEGMENT_BOARDS : JOURNAL_BLOCK_BOARDS;
    double bytes = 0;
    for (enum array array = 0; array < ARRAYS; array++) {
        const struct stored_array *stored =
            results_file_array(results_reader_file(run->results), array);
        bytes += (double)stored->rows * (double)(stored->columns * stored->layout.element_size);
    }
    uint64_t boards = MOST_BLOCK_BOARDS;
    while (boards > 1 &&
           bytes * (double)boards > MOST_BLOCK_BYTES * (double)run->description.board_count)
        boards /= 2;
    return boards;
}

// A journal of the first release can only be read in order, so that is done here.
static bool claim_block(struct scan *scan, struct scanner *scanner)
{
    struct stored *run = scan->run;
    pthread_mutex_lock(&scan->lock);
    scanner->block = scan->next_block++;
    scanner->count = 0;
    bool is_claimed = !scan->is_over && scanner->block < scan->blocks;
    while (is_claimed && run->journal && !scan->is_over && scanner->count < scan->block_boards) {
        scan->is_over = !stored_next(run, &scanner->failure);
        if (!scan->is_over) {
            struct answer spare = scanner->answers[scanner->count];
            scanner->answers[scanner->count++] = run->answer;
            run->answer = spare;
        }
    }
    pthread_mutex_unlock(&scan->lock);
    return is_claimed;
}

static bool take(const struct scan *scan, struct scanner *scanner, const struct answer *answer)
{
    return scan->visitor->take(scan->visitor->context, scanner->part, answer, &scanner->failure);
}

static void take_block(const struct scan *scan, struct scanner *scanner)
{
    struct error *error = &scanner->failure;
    struct answer *answer = scanner->answers;
    if (scan->stop && atomic_load(scan->stop)) {
        (void)error_stopped(error);
    } else if (scanner->reader) {
        if (results_reader_seek(scanner->reader, scanner->block * scan->block_boards, error))
            while (scanner->count < scan->block_boards &&
                   results_reader_next(scanner->reader, answer, error) &&
                   take(scan, scanner, answer))
                scanner->count++;
    } else if (scanner->cursor.view) {
        if (store_cursor_load(&scanner->cursor, scanner->block, error))
            while (store_cursor_next(&scanner->cursor, answer, error) &&
                   take(scan, scanner, answer))
                scanner->count++;
    } else {
        while (answer < scanner->answers + scanner->count && take(scan, scanner, answer))
            answer++;
    }
}

static void note_failure(struct scan *scan, const struct error *failure)
{
    if (!failure->fault || scan->failure.fault)
        return;
    scan->failure = *failure;
    scan->is_over = true;
    pthread_cond_broadcast(&scan->turn_changed);
}

static void commit_in_turn(struct scan *scan, struct scanner *scanner)
{
    pthread_mutex_lock(&scan->lock);
    while (scan->turn != scanner->block && !scan->failure.fault)
        pthread_cond_wait(&scan->turn_changed, &scan->lock);
    bool has_turn = !scan->failure.fault;
    pthread_mutex_unlock(&scan->lock);
    if (!has_turn)
        return;
    scan->visitor->commit(scan->visitor->context, scanner->part, &scanner->failure);
    pthread_mutex_lock(&scan->lock);
    note_failure(scan, &scanner->failure);
    scan->count += scanner->count;
    scan->run->cursor.damaged_bytes += scanner->cursor.damaged_bytes;
    scanner->cursor.damaged_bytes = 0;
    scan->turn++;
    pthread_cond_broadcast(&scan->turn_changed);
    pthread_mutex_unlock(&scan->lock);
}

static bool open_scanner(const struct scan *scan, struct scanner *scanner, struct error *error)
{
    const struct visitor *visitor = scan->visitor;
    scanner->cursor.view = scan->run->view;
    return (!visitor->open_part ||
            visitor->open_part(visitor->context, scanner->part, scan->run, error)) &&
           (!scan->run->results ||
            (scanner->reader = results_reader_clone(scan->run->results, error)));
}

static void scan_blocks(struct scan *scan)
{
    struct error failure = {0};
    struct scanner *scanner = calloc(1, sizeof *scanner);
    if (!scanner || !(scanner->part = calloc(1, scan->visitor->part_size))) {
        (void)error_no_memory(&failure);
    } else {
        for (bool is_open = open_scanner(scan, scanner, &failure);
             is_open && claim_block(scan, scanner); commit_in_turn(scan, scanner))
            take_block(scan, scanner);
        if (scan->visitor->free_part)
            scan->visitor->free_part(scanner->part);
        for (int at = 0; at < JOURNAL_BLOCK_BOARDS; at++)
            answer_free(&scanner->answers[at]);
        results_reader_close(scanner->reader);
        store_cursor_free(&scanner->cursor);
        free(scanner->part);
    }
    free(scanner);
    pthread_mutex_lock(&scan->lock);
    note_failure(scan, &failure);
    pthread_mutex_unlock(&scan->lock);
}

static int threads_for(uint64_t blocks, int wanted)
{
    int threads = wanted ? wanted : threads_by_default(1, 1);
    if (blocks < (uint64_t)threads)
        return blocks ? (int)blocks : 1;
    return threads;
}

bool stored_scan(struct stored *run, const struct visitor *visitor, int threads,
                 const atomic_bool *stop, uint64_t *count, struct error *error)
{
    struct scan scan = {run,
                        visitor,
                        stop,
                        choose_block_boards(run),
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .turn_changed = PTHREAD_COND_INITIALIZER};
    scan.blocks = run->view
                      ? store_view_end(run->view)
                      : (run->description.board_count + scan.block_boards - 1) / scan.block_boards;
#pragma omp parallel num_threads(threads_for(scan.blocks, threads))
    scan_blocks(&scan);
    *count += scan.count;
    if (scan.failure.fault)
        *error = scan.failure;
    return !scan.failure.fault;
}
