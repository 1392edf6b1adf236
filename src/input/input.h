// A command's boards: all read and checked before any search, then spooled to a temporary file so
// that memory does not grow with their number.
#pragma once

#include "input/board_source.h"
#include "input/record.h"
#include "request/console.h"
#include "request/request.h"

struct input;

struct input_summary {
    struct shape shape;
    struct board goal;
    uint64_t count;
    size_t id_width; // the longest id; 0 if no board has one
    uint64_t digest; // of the ids and boards in order, whatever their layout and file names
};

/** For a command that wants more of a file than its boards. */
struct input_notes {
    /** `layout` is NULL for a file that is not text. */
    bool (*begin)(void *context, const char *name, const struct text_layout *layout,
                  struct error *error);
    /** Refusing, with the cause alone, makes the record a bad row. */
    bool (*take)(void *context, const struct record *record, struct error *error);
    void *context;
};

/** Reads `request->board` or `request->files`, settles the shape and the goal, and gives any hints
 *  to the console. Heeds the console's stop flag. `notes` may be NULL. */
struct input *input_read(const struct request *request, const struct console *console,
                         const struct input_notes *notes, struct input_summary *summary,
                         struct error *error);
/** Gives any board by its number, fastest in order. */
struct board_source input_source(struct input *input);
/** Takes NULL. */
void input_close(struct input *input);
