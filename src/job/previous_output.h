// What earlier starts of the program left under an output's name: a results file, a journal, or
// both.
#pragma once

#include "request/console.h"
#include "store/journal.h"

struct leftover {
    bool exists;
    struct error unreadable; // FAULT_NONE if it could be read
    struct description description;
    struct history history;
};

struct leftovers {
    const char *results_path;
    char *journal_path;
    struct leftover results, journal;
    uint64_t counts[ANSWER_STATUSES]; // of the results file
};

/** Changes nothing on disk. Free it even if this fails. */
bool leftovers_inspect(struct leftovers *leftovers, const char *output, const atomic_bool *stop,
                       struct error *error);
void leftovers_free(struct leftovers *leftovers);

/** Whether it exists and is of the run described. If it exists but is not, `error` says why. */
bool leftover_is_of(const struct leftover *leftover, const struct description *description,
                    struct error *error);

/** Makes a journal that holds all of the results file, so that a run can go on from it. */
bool leftovers_reopen(const struct leftovers *leftovers, const struct console *console,
                      struct error *error);
