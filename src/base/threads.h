// How many OpenMP threads to run.
#pragma once

/** OMP_NUM_THREADS, else a share of the cores that this process may run on and of its CPU quota.
 *  So many processes share each. */
int threads_by_default(int sharing_cores, int sharing_quota);
/** How many threads OpenMP grants of those wanted; 0 wants the default of a lone process. */
int threads_granted(int wanted);
