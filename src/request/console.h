// What a command may ask of the program that runs it, which alone prints and handles signals.
#pragma once

#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>

#include "base/error.h"
#include "tables/store.h"

struct progress {
    uint64_t done, total; // boards; `total` is 0 while it is unknown
    uint64_t done_before; // of `done`, by earlier attempts
    double seconds;       // since the search began
    const char *noun;     // for what is counted; NULL for "boards"

    // The split board that has taken longest so far; `long_id` is NULL if there is none.
    const char *long_id;
    double long_bound, long_share_done, long_seconds;
    uint32_t long_beam_width; // of its beam, if it is at one; `long_bound` is then its best cost
    double long_hours, long_next_hours; // core-hours, likely, of its iteration and the next; or 0
    bool long_holds_run;                // no other board can go on, but for any that are split too
};

/** Only a rank's first thread calls these. */
struct console {
    FILE *out; // for results
    /** One sentence, with no newline, for standard error. */
    void (*notice)(void *context, const char *text);
    /** Called some ten times a second; the console decides how often to show it. */
    void (*progress)(void *context, const struct progress *progress);
    /** The same for any other long task, such as "building table NAME". */
    void (*task_progress)(void *context, const char *task, double share_done);
    void *context;
    /** While this is on, a stop also makes a blocked read fail. */
    void (*awaits_input)(bool on);
    const atomic_bool *stop; // a signal has asked the run to stop
};

void console_notice(const struct console *console, const char *format, ...) PRINTF_LIKE(2);

/** A store that reports to the console and heeds its stop flag. */
struct table_store console_table_store(const struct console *console, const char *folder,
                                       int threads);
