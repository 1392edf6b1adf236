// The options, declared once for parsing, help, the manual page and completion.
#pragma once

#include <stddef.h>

#include "cli/commands.h"

enum option_group { GROUP_BOARDS, GROUP_PUZZLE, GROUP_SEARCH, GROUP_OUTPUT, GROUP_RUN, GROUPS };

extern const char *const option_group_titles[GROUPS];
extern const char *const export_format_names[EXPORT_FORMATS];

struct option_row {
    const char *name;
    const char *argument; // as help shows it; NULL for a flag
    unsigned commands;    // bit c: `enum command_id` c takes it
    enum option_group group;
    const char *help;

    /** Stores the value in the request, or says what the option takes: "a time such as 90s". */
    bool (*read)(const struct option_row *row, const char *text, struct request *request,
                 struct error *error);
    size_t field;             // the offset in the request, for readers that serve several options
    uint64_t least, most;     // of a whole number
    const char *const *words; // the values that it takes, or the usual ones
    int word_count;

    char letter;   // of the short form, if any
    bool per_rank; // the ranks of a job may have different values
    bool once;     // a second value is refused, where otherwise the last one counts
};

enum { MOST_OPTIONS = 64 };

extern const struct option_row options[];
extern const size_t option_count;

static inline bool option_applies(const struct option_row *row, enum command_id command)
{
    return row->commands >> command & 1;
}

/** A request in which no option is given. Its format is EXPORT_FORMATS. */
struct request options_defaults(void);
