// A command's boards: all read and checked before any search, then spooled to a temporary file so
// that memory does not grow with their number.
#pragma once

#include "run/console.h"
#include "run/request.h"
#include "solver/answer.h"

struct input;

struct input_summary {
    struct shape shape;
    struct board goal;
    uint64_t count;
    size_t id_width; // the longest id; 0 if no board has one
    uint64_t digest; // of the ids and boards in order, whatever their layout and file names
};

/** Reads `request->board` or `request->files`, settles the shape and the goal, and gives any hints
 *  to the console. Heeds the console's stop flag. */
struct input *input_read(const struct request *request, const struct console *console,
                         struct input_summary *summary, struct error *error);

/** Sets the number, id and board of the next one. False at the end, and on failure, which alone
 *  sets `error`. */
bool input_next(struct input *input, struct answer *answer, struct error *error);

/** Takes NULL. */
void input_close(struct input *input);

/** The goal that `request->goal` names or lists, for a command that reads no boards. The shape is
 *  `request->size`, else the square that a listed goal fills, else 4x4. */
bool input_goal_alone(const struct request *request, struct shape *shape, struct board *goal,
                      struct error *error);
