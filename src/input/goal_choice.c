#include "input/goal_choice.h"

#include "input/goal_text.h"

#include <inttypes.h>

enum { TELLING_BOARDS = 8 };

static bool parse_option(const char *text, struct shape *shape, struct board *goal,
                         struct error *error)
{
    struct error cause;
    struct board_rules rules = {.shape = *shape};
    return goal_parse(span_of(text), &rules, shape, goal, &cause) ||
           error_refuse(error, "--goal: %s", cause.message);
}

bool goal_shape_given(const struct request *request, struct shape *shape, struct error *error)
{
    struct board goal;
    *shape = request->size;
    return !request->goal || goal_named(span_of(request->goal)) != GOAL_PRESETS ||
           parse_option(request->goal, shape, &goal, error);
}

bool goal_for_shape(const struct request *request, struct shape shape, struct board *goal,
                    struct error *error)
{
    return parse_option(request->goal ? request->goal : goal_preset_name(GOAL_BLANK_LAST), &shape,
                        goal, error);
}

bool goal_without_boards(const struct request *request, struct shape *shape, struct board *goal,
                         struct error *error)
{
    if (!goal_shape_given(request, shape, error))
        return false;
    if (!shape->rows)
        *shape = (struct shape){4, 4};
    return goal_for_shape(request, *shape, goal, error);
}

// Boards fall in two classes, so those that miss one goal reach every goal that it misses.
static const char *preset_of_other_class(struct shape shape, const struct board *goal)
{
    for (enum goal_preset preset = 0; preset < GOAL_PRESETS; preset++) {
        struct board other = goal_preset_board(preset, shape);
        if (!board_reaches(shape, &other, goal))
            return goal_preset_name(preset);
    }
    return NULL;
}

bool goal_suits_file(const struct request *request, const struct console *console, const char *name,
                     struct shape shape, const struct board *goal, struct goal_evidence evidence,
                     const struct statements *statements, struct error *error)
{
    struct goal_spelling ours = goal_spell(shape, goal);
    if (statements->bad_goal_line && !request->goal)
        return error_refuse(
            error, "%s:%" PRIu64 ": the goal is not a valid %dx%d board; mend it, or pass --goal",
            name, statements->bad_goal_line, shape.rows, shape.columns);
    if (statements->unclear_goal_line && !statements->goal_line && !request->goal)
        return error_refuse(error,
                            "%s:%" PRIu64 ": \"%s\" may give another goal; pass --goal "
                            "blank-last, blank-first, spiral or a list of tiles",
                            name, statements->unclear_goal_line, statements->unclear_goal.text);
    if (statements->goal_line && !board_equals(&statements->goal, goal)) {
        struct goal_spelling theirs = goal_spell(shape, &statements->goal);
        if (!request->goal)
            return error_refuse(
                error, "%s:%" PRIu64 ": the file's goal is not the default, %s; pass --goal %s",
                name, statements->goal_line, ours.text, theirs.text);
        console_notice(console, "%s:%" PRIu64 ": the file's goal is %s, but --goal %s counts", name,
                       statements->goal_line, theirs.text, ours.text);
    } else if (statements->goal_line) {
        return true;
    } else if (!request->goal && shape.rows == 5 && shape.columns == 5) {
        return error_refuse(error,
                            "%s: 5x5 boards need --goal blank-last or --goal blank-first; both are "
                            "in wide use, and the boards cannot tell which is meant",
                            name);
    }
    const char *other = evidence.unsolvable ? preset_of_other_class(shape, goal) : NULL;
    if (other && evidence.unsolvable == evidence.boards && evidence.boards >= TELLING_BOARDS)
        return error_refuse(error,
                            "%s: none of its %" PRIu64 " boards can reach the goal %s, but all can "
                            "reach another; pass --goal %s",
                            name, evidence.boards, ours.text, other);
    if (other)
        console_notice(console,
                       "%s: %" PRIu64 " of %" PRIu64 " boards cannot reach the goal %s, but could "
                       "with --goal %s",
                       name, evidence.unsolvable, evidence.boards, ours.text, other);
    return true;
}
