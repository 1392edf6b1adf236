#include "commands/verify.h"

#include "results/derived_rows.h"
#include "results/results_check.h"
#include "results/stored_scan.h"
#include "solver/path_row.h"

#include <inttypes.h>
#include <string.h>

/** What one thread has found in a block of answers. */
struct audit_part {
    const struct stored *run;
    struct derived_rows derived; // of a finished run
    struct findings findings;
};

// /path has the moves of a file that omits /moves.
static bool has_moves(const struct description *description, const struct answer *answer)
{
    return description->contents.omit_moves
               ? description->contents.path && answer->status == ANSWER_SOLVED
               : answer_has_solution(answer);
}

// Beams grow wider, and each records the best cost so far, which the answer cannot exceed.
static bool beams_agree(const struct answer *answer)
{
    struct iteration last = {.bound = COST_NONE};
    for (size_t at = 0, count = answer_beam_count(answer); at < count; at++) {
        struct iteration beam = answer_iterations(answer)[at];
        if (beam.width <= last.width || beam.bound > last.bound)
            return false;
        last = beam;
    }
    return !answer_has_solution(answer) || answer->cost <= last.bound;
}

static bool ends_its_walk(const struct description *description, const struct answer *answer)
{
    struct board end = seeded_board(&description->seeded, &description->puzzle, answer->number);
    return board_equals(&answer->board, &end);
}

static int legal_moves(struct shape shape, const struct board *board)
{
    int blank = board_blank(board), mask = 0;
    for (int move = 0; move < MOVE_COUNT; move++)
        mask |= (shape_neighbour(shape, blank, move) != NO_CELL) << move;
    return mask;
}

// What can be told without a search. The move back leads to a costlier row. The last row has one
// tile out of place, so any move but that tile's adds to the cost.
static const char *fault_of_path_masks(const struct description *description,
                                       const struct answer *answer)
{
    const struct puzzle *puzzle = &description->puzzle;
    const uint8_t *moves = answer->moves.data;
    for (struct path_row row = path_row_first(answer); row.step < answer->moves.size;
         path_row_advance(&row, puzzle, answer)) {
        int mask = path_row_first_moves(&row, answer), own = 1 << moves[row.step];
        int possible =
            row.step + 1 < answer->moves.size ? legal_moves(puzzle->shape, &row.board) : own;
        if (row.step)
            possible &= ~(1 << move_opposite(moves[row.step - 1]));
        if (!(mask & own))
            return "a move of its path is not among that row's first moves";
        if (mask & ~possible)
            return "a row of its path has a first move that cannot be optimal";
        if (!row.step && description->contents.first_moves && mask != answer->first_moves)
            return "its first moves are not those of its path's first row";
    }
    return NULL;
}

static const char *fault_of(const struct description *description, const struct answer *answer)
{
    const struct puzzle *puzzle = &description->puzzle;
    const struct bytes *moves = &answer->moves;
    if (board_reaches(puzzle->shape, &answer->board, &puzzle->goal) ==
        (answer->status == ANSWER_UNSOLVABLE))
        return "its status contradicts its parity";
    if (description->contents.walks && !ends_its_walk(description, answer))
        return "its board is not the end of its walk";
    if (!beams_agree(answer))
        return "its beams contradict each other or its cost";
    if (!answer_has_solution(answer))
        return NULL;
    if (answer->lower_bound > answer->cost ||
        (answer->status == ANSWER_SOLVED) != (answer->lower_bound == answer->cost))
        return "its status, cost and lower bound disagree";
    if (!has_moves(description, answer))
        return NULL;
    int64_t cost = puzzle_replay(puzzle, &answer->board, moves->data, moves->size);
    if (cost != answer->cost)
        return cost == COST_NONE ? "its moves are illegal or miss the goal"
                                 : "its moves do not have its cost";
    if (description->contents.first_moves && moves->size &&
        !(answer->first_moves >> moves->data[0] & 1))
        return "its first move is not among its labels";
    return description->contents.path_first_moves ? fault_of_path_masks(description, answer) : NULL;
}

static bool open_part(void *context, void *memory, const struct stored *run, struct error *error)
{
    struct audit_part *part = memory;
    (void)context, (void)error;
    part->run = run;
    if (run->results)
        derived_rows_init(&part->derived, results_reader_file(run->results));
    return true;
}

static void free_part(void *memory)
{
    derived_rows_free(&((struct audit_part *)memory)->derived);
}

static bool check_answer(void *context, void *memory, const struct answer *answer,
                         struct error *error)
{
    struct audit_part *part = memory;
    const char *fault = fault_of(&part->run->description, answer);
    (void)context;
    if (!fault && part->run->results &&
        !derived_rows_compare(&part->derived, answer, &fault, error))
        return false;
    if (fault)
        findings_note(&part->findings, answer, fault);
    if (answer->path_first_moves.size)
        part->findings.later_masks += answer->path_first_moves.size - 1;
    part->findings.replayed += has_moves(&part->run->description, answer);
    return true;
}

static bool commit_findings(void *context, void *memory, struct error *error)
{
    (void)error;
    findings_move(context, &((struct audit_part *)memory)->findings);
    return true;
}

// Between them, the answers and what is derived from them read every array that describes boards.
static bool check_file(struct results_audit *audit, int threads, struct error *error)
{
    struct visitor visitor = {&audit->findings, sizeof(struct audit_part), open_part,
                              check_answer,     commit_findings,           free_part};
    struct stored run;
    bool whole = stored_open(&run, audit->path, error) &&
                 (!run.results ||
                  results_check_run(results_reader_file(run.results), &run.history, error)) &&
                 stored_scan(&run, &visitor, threads, audit->console->stop, &audit->boards, error);
    if (whole && stored_damaged_bytes(&run))
        whole = error_refuse(error,
                             "%s: its side files are damaged in %" PRIu64 " bytes, and still hold "
                             "%" PRIu64 " boards; its command does any lost work again",
                             audit->path, stored_damaged_bytes(&run), audit->boards);
    stored_close(&run);
    results_audit_show_new_faults(audit);
    return whole;
}

bool verify_results(struct job *job, const struct request *request, const char *path,
                    const struct console *console, bool *found_fault, struct error *error)
{
    struct results_audit audit = {.console = console, .path = path};
    if (!check_file(&audit, request->threads, error)) {
        if (error->fault == FAULT_STOPPED)
            return false;
        console_notice(console, "%s", error->message);
        *found_fault = true;
        return true;
    }
    if (request->resolve && !verify_resolve(job, request, &audit, error))
        return false;
    *found_fault |= audit.findings.faults > 0;
    char resolved[64] = "";
    if (audit.unsettled)
        snprintf(resolved, sizeof resolved, ", solved again but for %" PRIu64 " unsettled",
                 audit.unsettled);
    else if (request->resolve)
        strcpy(resolved, ", solved again");
    fprintf(console->out,
            "%s: %s; %" PRIu64 " boards%s, checksums right, %" PRIu64
            " solutions replayed%s, %" PRIu64 " faults\n",
            path, audit.findings.faults ? "wrong" : "sound", audit.boards,
            stored_is_unfinished(path) ? " so far" : "", audit.findings.replayed, resolved,
            audit.findings.faults);
    return true;
}
