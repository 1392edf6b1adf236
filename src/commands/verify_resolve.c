// `verify --resolve`. Another search may take another optimal path, so where a path has masks, each
// of its rows is solved and labelled as a board of its own.
#include "commands/verify.h"

#include "job/describe.h"
#include "results/stored.h"
#include "solver/path_row.h"

#include <string.h>

struct resolver {
    struct results_audit *audit;
    bool finds_labels;

    struct stored run;
    struct path_row row; // of the run's present answer: the last to be supplied

    // The answers whose boards are being solved wait here, from `start`.
    struct bytes queue;
    size_t start;

    struct answer recorded;
    size_t step; // the row of its path that is compared next
    const char *fault;
    bool is_unsettled;
};

static bool solves_row(const struct resolver *resolver, const struct answer *answer, size_t step)
{
    return resolver->finds_labels && step < answer->path_first_moves.size;
}

// A board that met a limit claims no solution, and might take days: the goal is solved instead.
static enum supply next_board(void *context, struct answer *answer, struct error *error)
{
    struct resolver *resolver = context;
    struct stored *run = &resolver->run;
    const struct puzzle *puzzle = &run->description.puzzle;
    if (solves_row(resolver, &run->answer, resolver->row.step + 1)) {
        path_row_advance(&resolver->row, puzzle, &run->answer);
    } else if (stored_next(run, error)) {
        answer_encode(&run->answer, puzzle->shape, &resolver->queue);
        resolver->row = path_row_first(&run->answer);
    } else {
        if (!error->fault)
            error_set(error, FAULT_FAILED, "%s changed while it was read", resolver->audit->path);
        return SUPPLY_FAILED;
    }
    answer->id.size = 0;
    answer->board = run->answer.status == ANSWER_LIMIT ? puzzle->goal : resolver->row.board;
    return SUPPLY_READY;
}

static bool dequeue(struct resolver *resolver)
{
    struct cursor rest = cursor_over(&resolver->queue);
    cursor_take(&rest, resolver->start);
    if (!answer_decode(&rest, resolver->run.description.puzzle.shape, &resolver->recorded))
        return false;
    resolver->start = resolver->queue.size - rest.size;
    if (resolver->start > rest.size) {
        memmove(resolver->queue.data, rest.data, rest.size);
        resolver->queue.size = rest.size;
        resolver->start = 0;
    }
    return true;
}

// A limit, or an inexact algorithm, may have left only bounds, and no labels.
static bool has_labels(const struct resolver *resolver, const struct answer *found)
{
    return resolver->finds_labels && found->status == ANSWER_SOLVED;
}

static void compare_board(struct resolver *resolver, const struct answer *found)
{
    const struct answer *recorded = &resolver->recorded;
    bool is_labelled = resolver->run.description.contents.first_moves;
    if (recorded->lower_bound > found->cost)
        resolver->fault = "a cheaper solution exists";
    else if (recorded->cost < found->lower_bound)
        resolver->fault = "its cost is below the optimum";
    else if (is_labelled && has_labels(resolver, found) &&
             recorded->first_moves != found->first_moves)
        resolver->fault = "its first moves are not the optimal ones";
    resolver->is_unsettled = found->lower_bound < recorded->lower_bound ||
                             (recorded->first_moves && !has_labels(resolver, found));
}

static void compare_path_row(struct resolver *resolver, const struct answer *found)
{
    if (!has_labels(resolver, found))
        resolver->is_unsettled = true;
    else if (resolver->recorded.path_first_moves.data[resolver->step] != found->first_moves)
        resolver->fault = "the first moves of a row of its path are not the optimal ones";
}

static bool compare_answer(void *context, const struct answer *found, struct error *error)
{
    struct resolver *resolver = context;
    const struct answer *recorded = &resolver->recorded;
    if (resolver->step == 0 && !dequeue(resolver))
        return error_no_memory(error);
    if (resolver->step == 0 && answer_has_solution(recorded))
        compare_board(resolver, found);
    if (!resolver->fault && recorded->path_first_moves.size)
        compare_path_row(resolver, found);
    if (solves_row(resolver, recorded, ++resolver->step))
        return true;

    if (resolver->fault)
        findings_note(&resolver->audit->findings, recorded, resolver->fault);
    else
        resolver->audit->unsettled += resolver->is_unsettled;
    results_audit_show_new_faults(resolver->audit);
    resolver->step = 0;
    resolver->fault = NULL;
    resolver->is_unsettled = false;
    return true;
}

bool verify_resolve(struct job *job, const struct request *request, struct results_audit *audit,
                    struct error *error)
{
    struct resolver resolver = {.audit = audit};
    bool solved = stored_open(&resolver.run, audit->path, error);
    const struct description *description = &resolver.run.description;
    struct method method = {description->puzzle,
                            request->algorithm,
                            request->heuristic,
                            .memory = request->memory,
                            .search_memory = request->search_memory,
                            .beam_width = (uint32_t)request->beam_width};
    resolver.finds_labels = contents_labelling(&description->contents) != LABEL_NONE &&
                            method.algorithm != ALGORITHM_BEAM;
    struct batch batch = {.count = audit->boards +
                                   (resolver.finds_labels ? audit->findings.later_masks : 0),
                          .labelling = resolver.finds_labels ? LABEL_BOARD : LABEL_NONE,
                          .source = {next_board, .context = &resolver},
                          .sink = {.take = compare_answer, .context = &resolver}};
    solved = solved && describe_partition(request, &method, error) &&
             method_check(&method, error) && job_prepare(job, &method, error) &&
             job_solve(job, &batch, error);
    stored_close(&resolver.run);
    bytes_free(&resolver.queue);
    answer_free(&resolver.recorded);
    return solved;
}
