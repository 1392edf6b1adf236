// `tilestar export --format npy`: a file for each array of the results format.
#pragma once

#include "commands/commands.h"

command_work export_arrays;
