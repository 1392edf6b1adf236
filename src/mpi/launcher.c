#include "mpi/launcher.h"

#include <stdlib.h>

struct signature {
    enum launcher kind;
    const char *present, *rank, *tasks; // environment variables
};

// mpirun comes first: inside a Slurm job its ranks inherit the variables of the step that started
// its daemons. A batch script has SLURM_PROCID too, but no step.
static const struct signature signatures[] = {
    {LAUNCHER_OPEN_MPI, "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
    {LAUNCHER_OTHER, "MPI_LOCALNRANKS", "PMI_RANK", "PMI_SIZE"},
    {LAUNCHER_SLURM, "SLURM_STEP_NUM_TASKS", "SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},
    {LAUNCHER_OTHER, "PMI_RANK", "PMI_RANK", "PMI_SIZE"},
    {LAUNCHER_OTHER, "PMIX_RANK", "PMIX_RANK", NULL},
    {LAUNCHER_NONE, NULL, NULL, NULL},
};

static const struct signature *signature(void)
{
    const struct signature *found = signatures;
    while (found->present && !getenv(found->present))
        found++;
    return found;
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
    return number_in(signature()->tasks);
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
