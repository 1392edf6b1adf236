// Slurm's variables are inherited, so they can describe a step that this process is no part of.
// These look at the task itself: the process that Slurm started, which is this one or an ancestor.
#pragma once

#include <stdbool.h>

bool slurm_task_is_this_process(void);
/** Whether this process was started from a batch script or typed into the shell of `srun --pty`.
 *  No other task runs it then, whatever the variables say. */
bool slurm_task_has_no_peers(void);
