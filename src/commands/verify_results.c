#include "commands/verify.h"

#include "results/results_check.h"
#include "results/stored.h"

#include <inttypes.h>

enum { MOST_FAULTS_SHOWN = 100 };

struct audit {
    const struct console *console;
    const char *path;
    struct stored ahead, behind; // when solving again, the source reads one and the sink the other
    uint64_t boards, replayed, faults;
};

static void note_fault(struct audit *audit, const struct answer *answer, const char *fault)
{
    char name[ANSWER_NAME_SIZE];
    if (fault && audit->faults++ < MOST_FAULTS_SHOWN)
        console_notice(audit->console, "%s: board %s: %s", audit->path, answer_name(answer, name),
                       fault);
}

static const char *fault_of(const struct description *description, const struct answer *answer)
{
    const struct puzzle *puzzle = &description->puzzle;
    const struct bytes *moves = &answer->moves;
    if (board_reaches(puzzle->shape, &answer->board, &puzzle->goal) ==
        (answer->status == ANSWER_UNSOLVABLE))
        return "its status contradicts its parity";
    if (!answer_has_solution(answer))
        return NULL;
    if (answer->lower_bound > answer->cost ||
        (answer->status == ANSWER_SOLVED) != (answer->lower_bound == answer->cost))
        return "its status, cost and lower bound disagree";
    if (description->contents.omit_moves)
        return NULL;
    int64_t cost = puzzle_replay(puzzle, &answer->board, moves->data, moves->size);
    if (cost != answer->cost)
        return cost == COST_NONE ? "its moves are illegal or miss the goal"
                                 : "its moves do not have its cost";
    bool is_labelled = !description->contents.first_moves || !moves->size ||
                       answer->first_moves >> moves->data[0] & 1;
    return is_labelled ? NULL : "its first move is not among its labels";
}

static bool check_file(struct audit *audit, struct error *error)
{
    struct stored stored;
    bool whole =
        stored_open(&stored, audit->path, error) &&
        (!stored.results || results_check_contents(results_reader_file(stored.results),
                                                   &stored.history, audit->console->stop, error));
    for (; whole && stored_next(&stored, error); audit->boards++) {
        note_fault(audit, &stored.answer, fault_of(&stored.description, &stored.answer));
        audit->replayed +=
            answer_has_solution(&stored.answer) && !stored.description.contents.omit_moves;
        whole = !atomic_load(audit->console->stop) || error_stopped(error);
    }
    stored_close(&stored);
    return whole && !error->fault;
}

static bool read_next(struct audit *audit, struct stored *stored, struct error *error)
{
    return stored_next(stored, error) ||
           (!error->fault && error_fail(error, "%s changed while it was read", audit->path));
}

// A board that met its time limit claims no solution, and might take days: the goal is solved
// instead.
static enum supply next_board(void *context, struct answer *answer, struct error *error)
{
    struct audit *audit = context;
    const struct stored *stored = &audit->ahead;
    if (!read_next(audit, &audit->ahead, error))
        return SUPPLY_FAILED;
    answer->id.size = 0;
    answer->board = stored->answer.status == ANSWER_LIMIT ? stored->description.puzzle.goal
                                                          : stored->answer.board;
    return SUPPLY_READY;
}

static bool compare_answer(void *context, const struct answer *optimum, struct error *error)
{
    struct audit *audit = context;
    const struct answer *recorded = &audit->behind.answer;
    if (!read_next(audit, &audit->behind, error))
        return false;
    if (!answer_has_solution(recorded))
        return true;
    if (recorded->lower_bound > optimum->cost)
        note_fault(audit, recorded, "a cheaper solution exists");
    else if (recorded->cost < optimum->cost)
        note_fault(audit, recorded, "its cost is below the optimum");
    else if (recorded->first_moves != optimum->first_moves)
        note_fault(audit, recorded, "its first moves are not the optimal ones");
    return true;
}

static bool solve_again(struct audit *audit, struct job *job, const struct request *request,
                        struct error *error)
{
    bool solved = stored_open(&audit->ahead, audit->path, error) &&
                  stored_open(&audit->behind, audit->path, error);
    const struct description *description = &audit->ahead.description;
    struct method method = {description->puzzle, request->algorithm, request->heuristic,
                            .memory = request->memory, .search_memory = request->search_memory};
    struct batch batch = {.count = audit->boards,
                          .first_moves = description->contents.first_moves,
                          .source = {next_board, audit},
                          .sink = {.take = compare_answer, .context = audit}};
    solved = solved && method_check(&method, error) && job_prepare(job, &method, error) &&
             job_solve(job, &batch, error);
    stored_close(&audit->ahead);
    stored_close(&audit->behind);
    return solved;
}

bool verify_results(struct job *job, const struct request *request, const char *path,
                    const struct console *console, bool *found_fault, struct error *error)
{
    struct audit audit = {.console = console, .path = path};
    if (!check_file(&audit, error)) {
        if (error->fault == FAULT_STOPPED)
            return false;
        console_notice(console, "%s", error->message);
        *found_fault = true;
        return true;
    }
    if (request->resolve && !solve_again(&audit, job, request, error))
        return false;
    *found_fault |= audit.faults > 0;
    fprintf(console->out,
            "%s: %s; %" PRIu64 " boards%s, checksums right, %" PRIu64
            " solutions replayed%s, %" PRIu64 " faults\n",
            path, audit.faults ? "wrong" : "sound", audit.boards,
            stored_is_unfinished(path) ? " so far" : "", audit.replayed,
            request->resolve ? ", solved again" : "", audit.faults);
    return true;
}
