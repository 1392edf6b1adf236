// The wide engine's `search`: runs the probe or the beam if an assignment names one, and else finds
// its roots and searches their subtrees.
#include <math.h>

#include "kernel/interleaver.h"
#include "kernel/patterns_model.h"
#include "kernel/roots.h"
#include "probe/bounded_beam.h"
#include "probe/probe.h"

// The first two beams are so many times narrower. That solves about half of what the others do.
enum { NARROWING = 16 };

/** Leaves the assignment to do if it was stopped. False for a failure. */
static bool check_ending(enum ending ending, const struct workspace *workspace,
                         const struct assignment *assignment, struct task_result *result,
                         struct error *error)
{
    if (ending == ENDING_STOPPED)
        bytes_put(&result->before, assignment->subtrees.data, assignment->subtrees.size);
    if (ending == ENDING_BAD_TABLES)
        return fail_without_way_to_goal(workspace->setup.model->tables, error);
    return ending != ENDING_NO_MEMORY || error_no_memory(error);
}

static int bound_of(const struct assignment *assignment)
{
    return assignment->bound < MAX_PATH ? (int)assignment->bound : MAX_PATH;
}

static bool run_probe(struct workspace *workspace, const struct assignment *assignment,
                      struct poller *poller, struct task_result *result, struct error *error)
{
    const struct patterns_model *usual = (const struct patterns_model *)workspace->setup.model;
    struct route routes[DIRECTIONS];
    routes_of(workspace, &assignment->query, routes);
    struct probe probe = {routes,
                          &usual->views,
                          bound_of(assignment),
                          assignment->bound < assignment->query.ceiling,
                          workspace->setup.tuning.always_chooses,
                          poller};
    struct assignment chosen = *assignment;
    struct probe_choice *choice = &chosen.choice;
    enum ending ending = probe_choose(&probe, choice);
    if (ending != ENDING_DONE)
        return check_ending(ending, workspace, assignment, result, error);

    bool is_usual = choice_keeps_frontier(choice);
    uint32_t width = workspace->setup.tuning.beam_width;
    if (!is_usual)
        choice->beam_width = width ? width : beam_width_for(choice->likely_nodes);
    if (!(is_usual && roots_are_at_hand(workspace, &chosen)) &&
        !roots_expand(workspace, &chosen, poller, &result->effort, error))
        return false;
    choice->roots = workspace->split_frontier.count;
    choice->frontier_hash = is_usual ? 0 : workspace->choice_hash;
    result->choice = *choice;
    // The beams are a work item of their own.
    subtrees_put(&result->before,
                 (struct subtrees){.count = choice->beam_width ? BEAMS : choice->roots});
    if (choice->beam_width)
        subtrees_put(&result->after,
                     (struct subtrees){.first = BEAMS, .count = choice->roots - BEAMS});
    return true;
}

static bool run_beam(struct workspace *workspace, const struct assignment *assignment,
                     struct poller *poller, struct task_result *result, struct error *error)
{
    const struct probe_choice *choice = &assignment->choice;
    struct route routes[DIRECTIONS];
    routes_of(workspace, &assignment->query, routes);
    struct cursor rest = assignment->subtrees;
    struct subtrees first;
    subtrees_next(&rest, &first);
    enum direction direction = first.first % DIRECTIONS;
    struct bounded_beam beam = {&routes[direction],
                                &choice->views[direction],
                                &choice->views[direction == FORWARDS ? BACKWARDS : FORWARDS],
                                bound_of(assignment),
                                first.first < DIRECTIONS ? 1 + choice->beam_width / NARROWING
                                                         : choice->beam_width,
                                poller};
    struct effort effort = {0};
    struct bytes *moves = &result->moves;
    enum ending ending = bounded_beam_search(&beam, moves, &effort);
    if (ending != ENDING_DONE)
        return check_ending(ending, workspace, assignment, result, error);
    result->effort = effort;
    if (!moves->size) {
        subtrees_put_rest(&result->before,
                          (struct subtrees){.first = first.first + 1, .count = first.count - 1},
                          rest);
        return true;
    }
    result->cost = (int64_t)moves->size;
    for (size_t step = 0; step < moves->size; step++)
        moves->data[step] = workspace->setup.model->rules.frame.original[moves->data[step]];
    if (direction == BACKWARDS)
        moves_reverse(moves->data, moves->size);
    return true;
}

static bool run_subtrees(struct workspace *workspace, const struct assignment *assignment,
                         struct poller *poller, struct task_result *result, struct error *error)
{
    if (!search_subtrees(workspace, assignment, poller, result, error))
        return false;
    if (assignment->choice.direction == BACKWARDS)
        moves_reverse(result->moves.data, result->moves.size);
    return true;
}

static bool begins_with_beam(const struct assignment *assignment)
{
    struct cursor list = assignment->subtrees;
    struct subtrees first;
    return assignment->choice.beam_width && subtrees_next(&list, &first) && first.first < BEAMS &&
           first.count > 0;
}

static bool is_sound(const struct workspace *workspace, const struct assignment *assignment)
{
    const struct probe_choice *choice = &assignment->choice;
    if (choice_keeps_frontier(choice))
        return choice->direction == FORWARDS && !choice->beam_width;
    if (choice->beam_width > WIDEST_BEAM)
        return false;
    struct route routes[DIRECTIONS];
    routes_of(workspace, &assignment->query, routes);
    for (int direction = 0; direction < DIRECTIONS; direction++)
        if (!views_are_sound(routes->images, &choice->views[direction],
                             board_blank(&routes[direction].target)))
            return false;
    return true;
}

static bool find_roots(struct workspace *workspace, const struct assignment *assignment,
                       struct poller *poller, struct error *error)
{
    return roots_are_at_hand(workspace, assignment) ||
           (roots_expand(workspace, assignment, poller, &(struct effort){0}, error) &&
            (roots_are_at_hand(workspace, assignment) ||
             error_fail(error, "an iteration's frontier is not the one that its probe found")));
}

bool search_assignment(void *context, const struct assignment *assignment, struct poller *poller,
                       struct task_result *result, struct error *error)
{
    struct workspace *workspace = context;
    const struct probe_choice *choice = &assignment->choice;
    if ((choice->state != CHOICE_NONE && !workspace->setup.model->probes) ||
        !is_sound(workspace, assignment))
        return error_fail(error, "an iteration's choice does not fit its board and tables");
    bool is_probe = choice->state == CHOICE_WANTED, is_beam = begins_with_beam(assignment);
    if (is_probe || is_beam)
        poller->deadline = INFINITY;
    else if (!find_roots(workspace, assignment, poller, error))
        return false;

    double began = poller_clock(poller);
    if (!(is_probe  ? run_probe
          : is_beam ? run_beam
                    : run_subtrees)(workspace, assignment, poller, result, error))
        return false;
    result->overflow = move_rules_overflow(&workspace->setup.model->rules, assignment);
    // A probe or a beam that was stopped begins again, so its time would distort the forecast.
    bool is_lost =
        is_probe ? result->choice.state != CHOICE_MADE : is_beam && !result->effort.expanded;
    result->effort.seconds = is_lost ? 0 : poller_clock(poller) - began;
    return !task_result_failed(result) || error_no_memory(error);
}
