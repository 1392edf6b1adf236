// Boards for a batch, one after another.
#pragma once

#include "scheduler/scheduler.h"

struct board_source {
    /** Sets the id and the board of the one whose number is in `answer`; numbers come in order.
     *  SUPPLY_LATER waits for the sink to have taken more, and the same number is asked again.
     *  Only an uncounted batch may say SUPPLY_ENDED. */
    enum supply (*next)(void *context, struct answer *answer, struct error *error);
    void *context;
};
