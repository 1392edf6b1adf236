// The boards chosen for each length of `generate --lengths`.
#pragma once

#include "base/error.h"
#include "base/key_set.h"
#include "puzzle/puzzle.h"

#include <stdatomic.h>

enum quota_method { BY_NOTHING_YET, BY_ENUMERATION, BY_UNIFORM, BY_WALK, BY_CLIMB };

extern const char *const quota_method_names[];

struct quota {
    enum quota_method method;
    bool is_closed;    // full, or given up
    uint64_t existing; // boards of this length, if they were enumerated
    struct key_set boards;
};

struct quotas {
    const struct puzzle *puzzle;
    uint64_t seed, wanted; // of each length
    int shortest, longest;
    struct quota *by_length; // from 0 to `longest`; those below `shortest` start closed
};

/** Borrows the puzzle. Free them even if this fails. */
bool quotas_init(struct quotas *quotas, const struct puzzle *puzzle, int shortest, int longest,
                 uint64_t wanted, uint64_t seed, struct error *error);
void quotas_free(struct quotas *quotas);

/** Fills the lengths that a breadth-first search from the goal can hold, with uniform samples. */
bool quotas_enumerate(struct quotas *quotas, const atomic_bool *stop, struct error *error);
