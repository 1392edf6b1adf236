#include "commands/verify.h"

#include "job/describe.h"
#include "results/derived_rows.h"
#include "results/results_check.h"
#include "results/stored_scan.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_FAULTS_SHOWN = 100 };

struct findings {
    uint64_t replayed, faults;
    struct {
        char name[ANSWER_NAME_SIZE];
        const char *fault;
    } first[MOST_FAULTS_SHOWN];
};

struct audit {
    const struct console *console;
    const char *path;
    // When solving again: the answers whose boards are being solved wait in `queue`, from `start`.
    struct stored run;
    struct bytes queue;
    size_t start;
    struct answer recorded;
    bool finds_labels;
    uint64_t boards, shown;
    uint64_t unsettled; // boards that solving again neither confirmed nor refuted
    struct findings findings;
};

/** What one thread has found in a block of answers. */
struct audit_part {
    const struct stored *run;
    struct derived_rows derived; // of a finished run
    struct findings findings;
};

static void note_fault(struct findings *findings, const struct answer *answer, const char *fault)
{
    if (findings->faults < MOST_FAULTS_SHOWN) {
        answer_name(answer, findings->first[findings->faults].name);
        findings->first[findings->faults].fault = fault;
    }
    findings->faults++;
}

static void show_new_faults(struct audit *audit)
{
    const struct findings *findings = &audit->findings;
    for (; audit->shown < findings->faults && audit->shown < MOST_FAULTS_SHOWN; audit->shown++)
        console_notice(audit->console, "%s: board %s: %s", audit->path,
                       findings->first[audit->shown].name, findings->first[audit->shown].fault);
}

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
    bool is_labelled = !description->contents.first_moves || !moves->size ||
                       answer->first_moves >> moves->data[0] & 1;
    return is_labelled ? NULL : "its first move is not among its labels";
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
        note_fault(&part->findings, answer, fault);
    part->findings.replayed += has_moves(&part->run->description, answer);
    return true;
}

static bool commit_findings(void *context, void *memory, struct error *error)
{
    struct findings *all = context, *more = &((struct audit_part *)memory)->findings;
    (void)error;
    for (uint64_t at = 0; at < more->faults && all->faults + at < MOST_FAULTS_SHOWN; at++)
        all->first[all->faults + at] = more->first[at];
    all->faults += more->faults;
    all->replayed += more->replayed;
    more->faults = more->replayed = 0;
    return true;
}

// Between them, the answers and what is derived from them read every array that describes boards.
static bool check_file(struct audit *audit, int threads, struct error *error)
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
    show_new_faults(audit);
    return whole;
}

// A board that met a limit claims no solution, and might take days: the goal is solved
// instead.
static enum supply next_board(void *context, struct answer *answer, struct error *error)
{
    struct audit *audit = context;
    struct stored *stored = &audit->run;
    if (!stored_next(stored, error)) {
        if (!error->fault)
            error_set(error, FAULT_FAILED, "%s changed while it was read", audit->path);
        return SUPPLY_FAILED;
    }
    answer_encode(&stored->answer, stored->description.puzzle.shape, &audit->queue);
    answer->id.size = 0;
    answer->board = stored->answer.status == ANSWER_LIMIT ? stored->description.puzzle.goal
                                                          : stored->answer.board;
    return SUPPLY_READY;
}

static bool dequeue(struct audit *audit)
{
    struct cursor rest = cursor_over(&audit->queue);
    cursor_take(&rest, audit->start);
    if (!answer_decode(&rest, audit->run.description.puzzle.shape, &audit->recorded))
        return false;
    audit->start = audit->queue.size - rest.size;
    if (audit->start > rest.size) {
        memmove(audit->queue.data, rest.data, rest.size);
        audit->queue.size = rest.size;
        audit->start = 0;
    }
    return true;
}

static bool compare_answer(void *context, const struct answer *found, struct error *error)
{
    struct audit *audit = context;
    const struct answer *recorded = &audit->recorded;
    if (!dequeue(audit))
        return error_no_memory(error);
    if (!answer_has_solution(recorded))
        return true;
    // A limit, or an inexact algorithm, may have left only bounds, and no labels.
    bool has_labels = audit->finds_labels && found->status == ANSWER_SOLVED;
    if (recorded->lower_bound > found->cost)
        note_fault(&audit->findings, recorded, "a cheaper solution exists");
    else if (recorded->cost < found->lower_bound)
        note_fault(&audit->findings, recorded, "its cost is below the optimum");
    else if (has_labels && recorded->first_moves != found->first_moves)
        note_fault(&audit->findings, recorded, "its first moves are not the optimal ones");
    else if (found->lower_bound < recorded->lower_bound || (recorded->first_moves && !has_labels))
        audit->unsettled++;
    show_new_faults(audit);
    return true;
}

static bool solve_again(struct audit *audit, struct job *job, const struct request *request,
                        struct error *error)
{
    bool solved = stored_open(&audit->run, audit->path, error);
    const struct description *description = &audit->run.description;
    struct method method = {description->puzzle,
                            request->algorithm,
                            request->heuristic,
                            .memory = request->memory,
                            .search_memory = request->search_memory,
                            .beam_width = (uint32_t)request->beam_width};
    audit->finds_labels = description->contents.first_moves && method.algorithm != ALGORITHM_BEAM;
    struct batch batch = {.count = audit->boards,
                          .labelling = audit->finds_labels ? LABEL_BOARD : LABEL_NONE,
                          .source = {next_board, .context = audit},
                          .sink = {.take = compare_answer, .context = audit}};
    solved = solved && describe_partition(request, &method, error) &&
             method_check(&method, error) && job_prepare(job, &method, error) &&
             job_solve(job, &batch, error);
    stored_close(&audit->run);
    bytes_free(&audit->queue);
    answer_free(&audit->recorded);
    return solved;
}

bool verify_results(struct job *job, const struct request *request, const char *path,
                    const struct console *console, bool *found_fault, struct error *error)
{
    struct audit audit = {.console = console, .path = path};
    if (!check_file(&audit, request->threads, error)) {
        if (error->fault == FAULT_STOPPED)
            return false;
        console_notice(console, "%s", error->message);
        *found_fault = true;
        return true;
    }
    if (request->resolve && !solve_again(&audit, job, request, error))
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
