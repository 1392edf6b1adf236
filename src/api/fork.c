// GNU OpenMP keeps its threads between parallel regions. A forked child has none of them, yet waits
// for them in its first region. So they are ended before each fork; either process then starts new
// ones when it needs them.
#include <omp.h>
#include <pthread.h>

static void end_idle_threads(void)
{
    omp_pause_resource_all(omp_pause_soft);
}

// On loading, not on first use: the parent's threads may be another library's.
__attribute__((constructor)) static void prepare_for_forks(void)
{
    pthread_atfork(end_idle_threads, NULL, NULL);
}
