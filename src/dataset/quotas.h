// The boards chosen for each length of `generate --lengths`.
//
// A length's boards are the start of a sequence that depends on the puzzle, the seed and that
// length alone. So asking for more boards, or for more lengths, keeps those that there were.
#pragma once

#include "base/error.h"
#include "base/key_set.h"
#include "puzzle/puzzle.h"

enum { LONGEST_QUOTA_LENGTH = 1000, LARGEST_QUOTA = 1000000000 };

enum quota_method { BY_NOTHING_YET, BY_ENUMERATION, BY_UNIFORM, BY_WALK, BY_CLIMB, QUOTA_METHODS };

extern const char *const quota_method_names[QUOTA_METHODS];

struct quota {
    enum quota_method method;
    uint64_t wanted;   // 0 below the shortest length
    bool is_closed;    // to trials: full, given up, or left to enumeration
    uint64_t existing; // boards of this length, if they were enumerated
    double likely;     // else an estimate of them, which tends to be too high
    int stream;        // of the trials that it takes its boards from: see length_sampler.h
    struct key_set boards;
};

struct quotas {
    const struct puzzle *puzzle;
    uint64_t seed;
    int shortest, longest;
    struct quota *by_length; // from 0 to `longest`
};

/** Borrows the puzzle. Free them even if this fails. */
bool quotas_init(struct quotas *quotas, const struct puzzle *puzzle, int shortest, int longest,
                 uint64_t wanted, uint64_t seed, struct error *error);
void quotas_free(struct quotas *quotas);

/** How many of its boards trials are to find. Walks repeat boards more and more, so beyond an
 *  eighth of those that are likely to exist, enumeration is the cheaper way. */
uint64_t quota_from_trials(const struct quota *quota);
/** Adds a trial's board, unless the quota is closed or has it. Closes one that then has enough. */
bool quota_offer(struct quota *quota, const struct board *board);

/** A pilot is a sample of uniform boards, whose lengths decide the methods. */
enum { PILOT_TRIALS = 4000 };

struct pilot {
    int of_length[LONGEST_QUOTA_LENGTH + 1];
};

/** Whether uniform boards are easy enough to solve, and may have a length that is still open. */
bool quotas_need_pilot(const struct quotas *quotas);
/** For the lengths that have none. The pilot is empty if none was needed. */
void quotas_choose_methods(struct quotas *quotas, const struct pilot *pilot);
