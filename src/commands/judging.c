#include "commands/judging.h"

#include "textbook/conflict_bound.h"

#include <inttypes.h>
#include <string.h>

/** A board and its answer, judged without a search. */
struct replayed_row {
    struct answer answer; // has only the number, the id and the board
    struct claimed claimed;
    struct cost_bounds known;
    struct judgement judged;
};

struct judging {
    struct claimed_boards input;
    const struct puzzle *puzzle;
    struct verdict_table *table;
    struct conflict_bound *bound;
    struct spool open_boards; // the tiles and name of each board that needs a search
    struct replayed_row row;  // during the search, the first that waits for it
};

static struct cost_bounds bounds_without_search(const struct judging *judging,
                                                const struct board *board)
{
    if (!board_reaches(judging->puzzle->shape, board, &judging->puzzle->goal))
        return (struct cost_bounds){COST_NONE, COST_NONE};
    int64_t lower = conflict_bound_of(judging->bound, board);
    return (struct cost_bounds){lower, lower ? COST_NONE : 0};
}

static bool replay_row(struct judging *judging, uint64_t number, struct error *error)
{
    struct replayed_row *row = &judging->row;
    struct cursor kept;
    if (atomic_load(judging->table->console->stop))
        return error_stopped(error);
    row->answer.number = number;
    if (board_source_next(&judging->input.boards, judging->puzzle, &row->answer, error) !=
            SUPPLY_READY ||
        !spool_take(judging->input.claims, number, &kept, error))
        return false;
    memcpy(&row->claimed, kept.data, kept.size);
    row->known = bounds_without_search(judging, &row->answer.board);
    row->judged = claims_judge(&row->claimed, judging->puzzle, row->known);
    return !answer_failed(&row->answer) || error_no_memory(error);
}

static bool list_open_boards(struct judging *judging, uint64_t *count, struct error *error)
{
    const struct replayed_row *row = &judging->row;
    size_t cells = (size_t)shape_cells(judging->puzzle->shape);
    if (!spool_open(&judging->open_boards, error))
        return false;
    for (uint64_t number = 0; number < judging->input.count; number++) {
        if (!replay_row(judging, number, error))
            return false;
        if (row->judged.is_final)
            continue;
        uint8_t entry[MAX_CELLS + ANSWER_NAME_SIZE];
        memcpy(entry, row->answer.board.tiles, cells);
        size_t size = cells + strlen(answer_name(&row->answer, (char *)entry + cells));
        if (!spool_put(&judging->open_boards, (struct cursor){entry, size, false}, error))
            return false;
        ++*count;
    }
    return spool_rewind(&judging->open_boards, error);
}

// The batch numbers only the open boards, so each has its row's name as an id, for the progress.
static enum supply next_open_board(void *context, struct answer *answer, struct error *error)
{
    struct judging *judging = context;
    struct cursor entry;
    if (!spool_take(&judging->open_boards, answer->number, &entry, error))
        return SUPPLY_FAILED;
    size_t cells = (size_t)shape_cells(judging->puzzle->shape);
    memcpy(answer->board.tiles, entry.data, cells);
    answer->id.size = 0;
    bytes_put(&answer->id, entry.data + cells, entry.size - cells);
    return SUPPLY_READY;
}

static void print_row(struct judging *judging)
{
    const struct replayed_row *row = &judging->row;
    char name[ANSWER_NAME_SIZE];
    verdict_table_add(judging->table, answer_name(&row->answer, name), &row->claimed, &row->judged);
}

/** Goes on to the next row that waits for a search, or to the end. */
static bool print_ready_rows(struct judging *judging, struct error *error)
{
    const struct verdict_table *table = judging->table;
    while (table->rows < judging->input.count) {
        if (!replay_row(judging, table->rows, error))
            return false;
        if (!judging->row.judged.is_final && !table->request->replay_only)
            break;
        print_row(judging);
    }
    return true;
}

static bool take_search_result(void *context, const struct answer *found, struct error *error)
{
    struct judging *judging = context;
    struct replayed_row *row = &judging->row;
    row->judged = claims_judge(&row->claimed, judging->puzzle,
                               cost_bounds_narrow(row->known, judging->puzzle, found));
    print_row(judging);
    return print_ready_rows(judging, error);
}

static bool judge_rows(struct judging *judging, struct job *job, const struct method *method,
                       struct error *error)
{
    const struct verdict_table *table = judging->table;
    struct batch batch = {.source = {next_open_board, .context = judging},
                          .sink = {.take = take_search_result, .context = judging}};
    if (!table->request->replay_only && !list_open_boards(judging, &batch.count, error))
        return false;
    if (batch.count) {
        bool is_limited = isfinite(table->request->board_time) || table->request->board_nodes;
        console_notice(table->console, "answers that need a search: %" PRIu64 " of %" PRIu64 "%s",
                       batch.count, judging->input.count,
                       is_limited ? "" : "; --board-time limits it, and --replay-only skips it");
        if (!job_prepare(job, method, error))
            return false;
    }
    verdict_table_begin(table);
    if (!print_ready_rows(judging, error))
        return false;
    fflush(table->console->out);
    return !batch.count || job_solve(job, &batch, error);
}

bool judge_answers(struct job *job, const struct method *method, struct claimed_boards input,
                   struct verdict_table *table, struct error *error)
{
    struct judging judging = {input, &method->puzzle, table,
                              .bound = conflict_bound_open(&method->puzzle, error)};
    bool done = judging.bound && judge_rows(&judging, job, method, error);
    conflict_bound_close(judging.bound);
    spool_close(&judging.open_boards);
    answer_free(&judging.row.answer);
    return done;
}
