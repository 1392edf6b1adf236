// Boards for a batch, one after another.
#pragma once

#include "dataset/seeded.h"
#include "scheduler/scheduler.h"

struct board_source {
    /** Sets the id and the board of the one whose number is in `answer`; numbers come in order,
     *  unless the run has -o. If this is NULL, the boards are the `seeded` ones.
     *  SUPPLY_LATER waits for the sink to have taken more, and the same number is asked again.
     *  Only an uncounted batch may say SUPPLY_ENDED. */
    enum supply (*next)(void *context, struct answer *answer, struct error *error);
    void *context;
    struct seeded_boards seeded;
};

static inline enum supply board_source_next(const struct board_source *source,
                                            const struct puzzle *puzzle, struct answer *answer,
                                            struct error *error)
{
    if (source->next)
        return source->next(source->context, answer, error);
    answer->id.size = 0;
    answer->board = seeded_board(&source->seeded, puzzle, answer->number);
    return SUPPLY_READY;
}
