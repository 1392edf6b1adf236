// From the words of a command line to what they ask for.
#pragma once

#include "cli/commands.h"

enum action { ACTION_RUN, ACTION_HELP, ACTION_VERSION };

struct invocation {
    enum action action;
    enum command_id command; // COMMANDS if none is named
    struct request request;  // borrows from `argv` and from the two below
    char **files;
    char *command_line;
};

/** Sets `command` as soon as it is known, and must be followed by `invocation_free`, even if it
 *  fails. Uses getopt_long, so only one thread may call it. */
bool invocation_read(int argc, char *argv[], struct invocation *invocation, struct error *error);
void invocation_free(struct invocation *invocation);
