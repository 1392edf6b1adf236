// The console of the real program: messages and progress on a terminal or in a log.
#pragma once

#include "request/console.h"

struct screen {
    FILE *out, *messages;
    FILE *clearing_out; // where results and the bar share a terminal: `out`, but clears the bar
    bool draws_bar, bar_is_drawn;
    double (*clock)(void);
    double began, shown; // when the present task was first seen, and last shown
    char task[128];      // empty for the search
};

/** `messages` gets a bar if it is a terminal, else a plain line now and then. The console borrows
 *  `screen`, which must stay where it is until `screen_close`. */
struct console screen_open(struct screen *screen, FILE *out, FILE *messages,
                           const atomic_bool *stop);

/** Clears the bar, and fails if any results could not be written. Notices may still follow. */
bool screen_close(struct screen *screen, struct error *error);
