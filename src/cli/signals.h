// Signals only set a flag, which commands poll.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

extern atomic_bool stop_requested;

/** Makes a file that outgrows its limit a write error, not a sudden death. */
void signals_ignore_file_limit(void);
/** The same for a pipe that has no reader. */
void signals_ignore_broken_pipe(void);

/** From now on USR1, TERM and INT set `stop_requested`, however often they come, and so do HUP,
 *  USR2 and XCPU where they would end the process. Only an INT that comes a second or more after
 *  another ends it at once. */
void signals_catch_stops(void);
/** Whether those signals, and the timer's, make a blocked system call fail or go on. */
void signals_interrupt_calls(bool interrupts);
/** Sets `stop_requested` after so many seconds, unless they are infinite. */
void signals_stop_after(double seconds);
