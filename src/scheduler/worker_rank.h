// A rank other than 0: does the tasks that it is sent.
#pragma once

#include "scheduler/master.h"

/** Works for rank 0's master until that is destroyed. False, at once, when memory runs out. */
bool worker_rank_serve(const struct master_plan *plan);
