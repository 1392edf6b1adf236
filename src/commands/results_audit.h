// What `verify` has found in one results file.
#pragma once

#include "request/console.h"
#include "solver/answer.h"

enum { MOST_FAULTS_SHOWN = 100 };

struct findings {
    uint64_t replayed, faults;
    uint64_t later_masks; // of path rows other than the first of each
    struct {
        char name[ANSWER_NAME_SIZE];
        const char *fault;
    } first[MOST_FAULTS_SHOWN];
};

/** Keeps `fault`, which is a phrase such as "its moves do not have its cost". */
void findings_note(struct findings *findings, const struct answer *answer, const char *fault);
/** Adds `more` to `all`, and empties it. */
void findings_move(struct findings *all, struct findings *more);

struct results_audit {
    const struct console *console;
    const char *path;
    uint64_t boards, shown;
    uint64_t unsettled; // boards that solving again neither confirmed nor refuted
    struct findings findings;
};

void results_audit_show_new_faults(struct results_audit *audit);
