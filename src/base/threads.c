#include "base/threads.h"

#include <omp.h>
#include <stdlib.h>

#include "base/control_group.h"

int threads_by_default(int sharing_cores, int sharing_quota)
{
    if (getenv("OMP_NUM_THREADS"))
        return omp_get_max_threads();
    int cores = omp_get_max_threads() / sharing_cores;
    int quota = control_group_cores("") / sharing_quota;
    int threads = cores < quota ? cores : quota;
    return threads > 1 ? threads : 1;
}

int threads_granted(int wanted)
{
    int granted = 1;
    int was_dynamic = omp_get_dynamic();
    omp_set_dynamic(0);
#pragma omp parallel num_threads(wanted ? wanted : threads_by_default(1, 1))
#pragma omp master
    granted = omp_get_num_threads();
    omp_set_dynamic(was_dynamic);
    return granted;
}
