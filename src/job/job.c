#include "job/job.h"

#include "base/clock.h"
#include "job/describe.h"
#include "job/join.h"
#include "job/placement.h"
#include "mpi/transport.h"
#include "scheduler/worker_rank.h"
#include "solver/engines.h"

#include <stdlib.h>

struct job {
    const struct request *request;
    const struct console *console;
    struct ranks ranks;
    struct placement placement;
    struct engine *engine;
    struct search_config config;
    struct scheduling scheduling; // on rank 0, has a master from a batch until the next instruction
};

/** What rank 0 tells the others whenever they are not serving its master. */
struct instruction {
    enum { OPEN_ENGINE, SERVE_MASTER, END_JOB } kind;
    struct method method;
    enum fault fault;
};

static void stop_scheduler(struct job *job)
{
    master_destroy(job->scheduling.master);
    job->scheduling.master = NULL;
    transport_close(&job->scheduling.plan.transport);
}

static void instruct_workers(struct job *job, struct instruction instruction)
{
    stop_scheduler(job);
    ranks_broadcast(&job->ranks, &instruction, sizeof instruction);
}

static void close_engine(struct job *job)
{
    if (job->engine)
        job->engine->close(job->engine);
    job->engine = NULL;
}

struct table_store job_table_store(const struct job *job)
{
    struct table_store store =
        console_table_store(job->console, job->request->tables, job->placement.node_threads);
    store.private_copy = job->request->copy_tables;
    return store;
}

static bool open_own_engine(struct job *job, const struct method *method, bool may_build,
                            struct error *error)
{
    struct table_store store = job_table_store(job);
    store.may_not_build = !may_build;
    bool leads_node = job->ranks.node_rank == 0;
    if (!leads_node) {
        store.just_checked = true;
        store.threads = job->placement.threads[job->ranks.rank];
    }
    if (job->ranks.rank > 0)
        store.progress = NULL;
    if (leads_node)
        placement_spread(&job->placement, true);
    job->engine = engine_open(method, job->request->kernel, &store, error);
    if (leads_node)
        placement_spread(&job->placement, false);
    return job->engine;
}

// Rank 0 builds what is missing, then one rank of each node checks the files, then the rest map
// them. Mostly nothing is missing, so the other nodes try without waiting for rank 0.
static bool open_engines(struct job *job, const struct method *method, struct error *error)
{
    close_engine(job);
    int own_turn = job->ranks.rank == 0 ? 0 : job->ranks.node_rank == 0 ? 1 : 2;
    if (own_turn == 1)
        open_own_engine(job, method, false, &(struct error){0});
    for (int turn = 0; turn < 3; turn++) {
        bool opened = turn != own_turn || job->engine || open_own_engine(job, method, true, error);
        if (!ranks_agree(&job->ranks, opened, error))
            return false;
    }
    job->config =
        (struct search_config){method->puzzle, job->engine->rule, job->request->board_time};
    return true;
}

static _Noreturn void run_out_of_memory(const struct job *job)
{
    console_notice(job->console, "rank %d is out of memory", job->ranks.rank);
    ranks_abort();
}

static void start_scheduler(struct job *job)
{
    const struct console *console = job->console;
    struct scheduling *scheduling = &job->scheduling;
    *scheduling = (struct scheduling){.plan = {.engine = job->engine,
                                               .config = &job->config,
                                               .threads = job->placement.threads,
                                               .stop = console->stop},
                                      .began = clock_seconds()};
    struct abort_notice abort_notice = {console->notice, console->context};
    if (!transport_open(&scheduling->plan.transport, &job->ranks, abort_notice) ||
        (job->ranks.rank == 0 && !(scheduling->master = master_create(&scheduling->plan))))
        run_out_of_memory(job);
}

static enum fault run_worker_rank(struct job *job)
{
    for (;;) {
        struct instruction instruction;
        ranks_broadcast(&job->ranks, &instruction, sizeof instruction);
        if (instruction.kind == END_JOB)
            return instruction.fault;
        if (instruction.kind == OPEN_ENGINE) {
            // Rank 0 learns of a failure, and reports it.
            open_engines(job, &instruction.method, &(struct error){0});
            continue;
        }
        start_scheduler(job);
        if (!worker_rank_serve(&job->scheduling.plan))
            run_out_of_memory(job);
        stop_scheduler(job);
    }
}

static enum fault run_rank_0(struct job *job, job_leader *lead)
{
    struct error error = {0};
    if (lead(job, job->request, job->console, &error))
        error.fault = FAULT_NONE;
    else if (error.message[0])
        console_notice(job->console, "%s", error.message);
    fflush(job->console->out);
    instruct_workers(job, (struct instruction){END_JOB, .fault = error.fault});
    return error.fault;
}

bool job_run(const struct request *request, const struct console *console, job_leader *lead,
             struct error *error)
{
    struct job job = {.request = request, .console = console};
    if (join_ranks(&job.ranks, request, console, error) &&
        placement_settle(&job.placement, &job.ranks, request->threads, console, error))
        error->fault = job.ranks.rank == 0 ? run_rank_0(&job, lead) : run_worker_rank(&job);
    else if (job.ranks.rank == 0)
        console_notice(console, "%s", error->message);
    error->message[0] = '\0';
    close_engine(&job);
    placement_free(&job.placement);
    ranks_end(&job.ranks);
    return error->fault == FAULT_NONE;
}

bool job_prepare(struct job *job, const struct method *method, struct error *error)
{
    instruct_workers(job, (struct instruction){OPEN_ENGINE, .method = *method});
    return open_engines(job, method, error);
}

const char *job_tables(const struct job *job)
{
    return job->engine->tables;
}

bool job_begin_attempt(const struct job *job, struct history *history, struct error *error)
{
    struct attempt *attempt = history_add(history, (size_t)job->ranks.count);
    return (attempt && describe_attempt(job->request, job->ranks.count, job->placement.threads[0],
                                        job->engine->kernel, attempt->facts)) ||
           error_no_memory(error);
}

bool job_solve(struct job *job, const struct batch *batch, struct error *error)
{
    if (!job->scheduling.master) {
        instruct_workers(job, (struct instruction){.kind = SERVE_MASTER});
        start_scheduler(job);
    }
    return batch_run(batch, &job->scheduling, job->console, error);
}
