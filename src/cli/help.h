// The text of --help.
#pragma once

#include "cli/commands.h"

/** For one command or, with COMMANDS, for the program. */
void help_print(FILE *out, enum command_id command);
