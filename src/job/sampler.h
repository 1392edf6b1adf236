// Solves samples of a run on this process's own threads, apart from the job's ranks and counts.
#pragma once

#include "job/batch.h"

/** Stays where it is while it is open. */
struct sampler {
    double seconds;     // that one sample may take, roughly
    double cpu_seconds; // that the last one took
    bool is_cut_short;  // it has stopped on a board before the run would

    struct search_config config;
    double run_board_time, deadline;
    int threads;
    struct scheduling scheduling;
    struct console console;
    const struct batch *batch;
};

/** `config` is the run's. Close it even if this fails. */
bool sampler_open(struct sampler *sampler, const struct engine *engine,
                  const struct search_config *config, int threads, double seconds,
                  const struct console *console, struct error *error);
void sampler_close(struct sampler *sampler);

/** As `job_solve`, but gives up on a board, and on the rest of the batch, that take too long. */
bool sampler_solve(struct sampler *sampler, const struct batch *batch, struct error *error);

/** Of this process, so far. Unlike wall time, it does not grow when a login node is crowded. */
double cpu_seconds(void);
