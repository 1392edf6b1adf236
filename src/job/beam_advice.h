// What a run tells the user about beams.
#pragma once

#include "engine/method.h"
#include "request/console.h"
#include "solver/board_search.h"

/** Says so, and returns true, if --search-memory holds no beam as wide as the method asks. */
bool advise_of_narrower_beam(const struct method *method, const struct console *console);

/** Names `--algorithm beam`, once, when a search looks hopeless. All zeros never does. */
struct beam_hint {
    bool is_allowed, has_tables;
    int threads; // of all ranks

    // The board that is watched, and how long it had taken when its lower bound last rose.
    uint64_t number;
    int64_t lower_bound;
    double spent;
};

/** Call often, with the split board that has taken longest. */
void beam_hint_watch(struct beam_hint *hint, const struct board_search *search,
                     const struct search_config *config, const struct console *console);
