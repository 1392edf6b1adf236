#include "mpi/launcher.h"

#include "mpi/slurm_task.h"

#include <stdlib.h>
#include <unistd.h>

struct signature {
    enum launcher kind;
    const char *present, *rank, *tasks, *node_tasks; // environment variables
};

// Each MPI's own launcher comes first: inside a Slurm job its ranks inherit the variables of the
// step that started its daemons. A batch script has SLURM_PROCID too, but no step.
static const struct signature signatures[] = {
    {LAUNCHER_OPEN_MPI, "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE",
     NULL},
    {LAUNCHER_OTHER, "MPI_LOCALNRANKS", "PMI_RANK", "PMI_SIZE", NULL}, // Hydra
    {LAUNCHER_OTHER, "MV2_COMM_WORLD_SIZE", "MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE", NULL},
    {LAUNCHER_OTHER, "PALS_RANKID", "PALS_RANKID", NULL, "PALS_LOCAL_SIZE"},
    {LAUNCHER_SLURM, "SLURM_STEP_NUM_TASKS", "SLURM_PROCID", "SLURM_STEP_NUM_TASKS", NULL},
    {LAUNCHER_OTHER, "PMI_RANK", "PMI_RANK", "PMI_SIZE", NULL},
    {LAUNCHER_OTHER, "PMIX_RANK", "PMIX_RANK", NULL, NULL},
};
static const struct signature no_launcher = {.kind = LAUNCHER_NONE};

// Chosen once, since MPI_Init sets some of these variables itself.
static const struct signature *chosen;

static const struct signature *find_signature(void)
{
    for (size_t at = 0; at < sizeof signatures / sizeof *signatures; at++)
        if (getenv(signatures[at].present))
            return signatures[at].kind == LAUNCHER_SLURM && slurm_task_has_no_peers()
                       ? &no_launcher
                       : &signatures[at];
    return &no_launcher;
}

static const struct signature *signature(void)
{
    if (!chosen)
        chosen = find_signature();
    return chosen;
}

void launcher_ignore(void)
{
    chosen = &no_launcher;
}

static int number_in(const char *variable)
{
    const char *text = variable ? getenv(variable) : NULL;
    return text ? (int)strtol(text, NULL, 10) : 0;
}

enum launcher launcher_kind(void)
{
    return signature()->kind;
}

int launcher_rank(void)
{
    return number_in(signature()->rank);
}

int launcher_tasks(void)
{
    int tasks = number_in(signature()->tasks);
    if (!tasks)
        tasks = number_in(signature()->node_tasks);
    return tasks > launcher_rank() ? tasks : launcher_rank() + 1;
}

bool launcher_may_have_others(void)
{
    return launcher_kind() != LAUNCHER_NONE && number_in(signature()->tasks) != 1;
}

bool launcher_offers_mpi(void)
{
    return launcher_kind() != LAUNCHER_SLURM || getenv("PMIX_RANK") || getenv("PMI_RANK");
}

// mpirun and Hydra give each of their processes a process group of its own.
bool launcher_runs_program_itself(void)
{
    return launcher_kind() == LAUNCHER_SLURM ? slurm_task_is_this_process() : getpgrp() == getpid();
}

const char *launcher_binding_advice(void)
{
    switch (launcher_kind()) {
    case LAUNCHER_OPEN_MPI:
        return "give mpirun --bind-to none, or --map-by slot:PE=n for n threads";
    case LAUNCHER_SLURM:
        return "give srun --cpus-per-task=n for n threads";
    case LAUNCHER_OTHER:
        return "give the launcher -bind-to none";
    default:
        return "ask for fewer with --threads";
    }
}
