// The commands, declared once for dispatch, help, the manual page and completion.
#pragma once

#include "commands/commands.h"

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
    bool is_parallel;                       // if not, only the first of a launcher's tasks works
    command_work *run;
};

extern const struct command commands[COMMANDS];
