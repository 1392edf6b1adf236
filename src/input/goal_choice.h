// The goal in force, and the signs that a file was meant for another.
#pragma once

#include "input/statements.h"
#include "puzzle/goal.h"
#include "request/console.h"
#include "request/request.h"

/** The shape that the options give: --size, else that of a listed goal, else no rows. */
bool goal_shape_given(const struct request *request, struct shape *shape, struct error *error);
/** The goal that --goal names or lists, or the default. */
bool goal_for_shape(const struct request *request, struct shape shape, struct board *goal,
                    struct error *error);
/** For a command that reads no boards. Without a given shape, it is 4x4. */
bool goal_without_boards(const struct request *request, struct shape *shape, struct board *goal,
                         struct error *error);

/** How one file's boards stand to the goal in force. */
struct goal_evidence {
    uint64_t boards, unsolvable;
};

/** Refuses a file that is plainly meant for another goal, and hints where it may be. */
bool goal_suits_file(const struct request *request, const struct console *console, const char *name,
                     struct shape shape, const struct board *goal, struct goal_evidence evidence,
                     const struct statements *statements, struct error *error);
