// What the launcher says through the environment, before MPI has started.
#pragma once

#include <stdbool.h>

enum launcher { LAUNCHER_NONE, LAUNCHER_OPEN_MPI, LAUNCHER_SLURM, LAUNCHER_OTHER };

/** From now on, the answers are those for a process that no launcher has started. */
void launcher_ignore(void);

enum launcher launcher_kind(void);
/** This process's place among those launched; 0 without a launcher. */
int launcher_rank(void);
/** How many processes were launched at least: not every launcher tells the total. */
int launcher_tasks(void);
/** Whether other processes were launched too, or may have been. */
bool launcher_may_have_others(void);
/** Whether MPI has a way to join the processes. Without --mpi, srun may give it none. */
bool launcher_offers_mpi(void);
/** Whether the launcher runs this program itself, and not a script that calls it. */
bool launcher_runs_program_itself(void);
/** The flags with which this launcher gives each rank several cores. */
const char *launcher_binding_advice(void);
