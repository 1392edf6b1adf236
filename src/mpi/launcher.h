// What the launcher says through the environment, before MPI has started.
#pragma once

#include <stdbool.h>

enum launcher { LAUNCHER_NONE, LAUNCHER_OPEN_MPI, LAUNCHER_SLURM, LAUNCHER_OTHER };

enum launcher launcher_kind(void);
/** This process's place among those launched; 0 without a launcher. */
int launcher_rank(void);
/** How many processes were launched; 0 if the launcher does not say. */
int launcher_tasks(void);
/** The flags with which this launcher gives each rank several cores. */
const char *launcher_binding_advice(void);
