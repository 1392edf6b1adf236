// The commands, declared once for dispatch, help, the manual page and completion.
#pragma once

#include "run/console.h"
#include "run/request.h"

enum command_id {
    COMMAND_SOLVE,
    COMMAND_GENERATE,
    COMMAND_VERIFY,
    COMMAND_REPORT,
    COMMAND_EXPORT,
    COMMAND_MERGE,
    COMMAND_TABLES,
    COMMANDS
};

enum { MOST_EXAMPLES = 5 };

struct example {
    const char *purpose, *line;
};

struct command {
    const char *name;
    const char *operands; // as the usage line shows them
    const char *summary, *details;
    struct example examples[MOST_EXAMPLES]; // unused ones are NULL
    bool heeds_stop;                        // if not, signals end it as they end any program
    bool (*run)(const struct request *, const struct console *, struct error *);
};

extern const struct command commands[COMMANDS];
