// `tilestar export --format npy`: a file for each array of the results format.
#pragma once

#include "run/commands.h"

command_work export_arrays;
