#pragma once

#include "engine/poller.h"

/** Ends a stretch of computing. With `catch_up`, the simulation runs on to this rank's clock. */
void host_leave(bool catch_up);
/** Begins a stretch of computing, and passes on the result of the call before it. */
int host_enter(int result);

/** Lets time pass, as if the rank computed. */
void host_work(double seconds);
/** The same, for a search. On rank 0 it polls, since all other ranks wait for that. */
void host_search(double seconds, struct poller *poller);
/** Says that an idle rank has something to do at this time, though no message comes. */
void host_wake_by(double time);

void host_note_send(int to_rank);
void host_note_receive(void);
/** Whether any message to this rank is on its way or waiting. */
bool host_expects_message(void);
