// The rules that a command line must keep as a whole.
#pragma once

#include "cli/commands.h"

/** Refuses missing operands and options that conflict, and settles defaults that depend on other
 *  options. */
bool usage_settle(enum command_id command, struct request *request, struct error *error);
