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
    struct beam_hint hint;
    bool has_told_width;
    struct store_worker *store;   // during a run with -o
    struct scheduling scheduling; // on rank 0, has a master from a batch until the next instruction
};

/** What rank 0 tells the others whenever they are not serving its master. */
struct instruction {
    enum { OPEN_ENGINE, OPEN_STORE, SERVE_MASTER, SYNC_STORE, CLOSE_STORE, END_JOB } kind;
    struct method method;
    size_t setup_size; // of the store's, which follows
    enum fault fault;
};

static void stop_scheduler(struct job *job)
{
    for (int rank = 0; job->scheduling.master && rank < job->ranks.count; rank++)
        job->scheduling.earlier[rank] = scheduling_tally(&job->scheduling, rank);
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
    job->config = (struct search_config){method->puzzle, job->engine->rule,
                                         job->request->board_time, job->request->board_nodes};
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
    scheduling->plan = (struct master_plan){.engine = job->engine,
                                            .config = &job->config,
                                            .threads = job->placement.threads,
                                            .stop = console->stop,
                                            .store = job->store ? &job->store->calls : NULL};
    if (job->ranks.rank == 0 && !scheduling->earlier) {
        scheduling->began = clock_seconds();
        if (!(scheduling->earlier = calloc((size_t)job->ranks.count, sizeof *scheduling->earlier)))
            run_out_of_memory(job);
    }
    struct abort_notice abort_notice = {console->notice, console->context};
    if (!transport_open(&scheduling->plan.transport, &job->ranks, abort_notice) ||
        (job->ranks.rank == 0 && !(scheduling->master = master_create(&scheduling->plan))))
        run_out_of_memory(job);
}

static bool open_own_store(struct job *job, struct cursor setup, struct error *error)
{
    const struct ranks *ranks = &job->ranks;
    job->store = store_worker_open(setup, ranks->rank, ranks->count,
                                   job->placement.threads[ranks->rank], error);
    return job->store;
}

/** Rank 0 has filled the setup, and opened its own. */
static bool open_stores(struct job *job, struct bytes *setup, struct error *error)
{
    if (setup->failed)
        run_out_of_memory(job);
    ranks_broadcast(&job->ranks, setup->data, setup->size);
    return ranks_agree(&job->ranks, job->store || open_own_store(job, cursor_over(setup), error),
                       error);
}

static bool sync_stores(struct job *job, struct error *error)
{
    return ranks_agree(&job->ranks, log_writer_sync(&job->store->logs, error), error);
}

static bool close_stores(struct job *job, struct error *error)
{
    store_worker_close(job->store);
    job->store = NULL;
    return ranks_agree(&job->ranks, true, error);
}

// Rank 0 learns of any failure, and reports it.
static enum fault run_worker_rank(struct job *job)
{
    for (;;) {
        struct instruction instruction;
        struct bytes setup = {0};
        struct error error;
        ranks_broadcast(&job->ranks, &instruction, sizeof instruction);
        switch (instruction.kind) {
        case OPEN_ENGINE:
            open_engines(job, &instruction.method, &error);
            break;
        case OPEN_STORE:
            bytes_extend(&setup, instruction.setup_size);
            open_stores(job, &setup, &error);
            bytes_free(&setup);
            break;
        case SERVE_MASTER:
            start_scheduler(job);
            if (!worker_rank_serve(&job->scheduling.plan))
                run_out_of_memory(job);
            stop_scheduler(job);
            break;
        case SYNC_STORE:
            sync_stores(job, &error);
            break;
        case CLOSE_STORE:
            close_stores(job, &error);
            break;
        case END_JOB:
            return instruction.fault;
        }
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
    free(job.scheduling.earlier);
    placement_free(&job.placement);
    ranks_end(&job.ranks);
    return error->fault == FAULT_NONE;
}

bool job_prepare(struct job *job, const struct method *method, struct error *error)
{
    job->has_told_width = job->has_told_width || advise_of_narrower_beam(method, job->console);
    instruct_workers(job, (struct instruction){OPEN_ENGINE, .method = *method});
    return open_engines(job, method, error);
}

void job_allow_beam_hint(struct job *job)
{
    job->hint = (struct beam_hint){.is_allowed = true, .has_tables = *job->engine->tables};
    for (int rank = 0; rank < job->ranks.count; rank++)
        job->hint.threads += job->placement.threads[rank];
    job->scheduling.hint = &job->hint;
}

const char *job_tables(const struct job *job)
{
    return job->engine->tables;
}

const char *job_patterns(const struct job *job)
{
    return job->engine->patterns;
}

bool job_check_disk(const struct job *job, const struct planned_output *output,
                    struct board_source source, struct error *error)
{
    return disk_space_sample_and_check(output, job->engine, &job->config, source, job->console,
                                       error);
}

bool job_begin_attempt(const struct job *job, struct history *history, struct error *error)
{
    struct attempt *attempt = history_add(history, (size_t)job->ranks.count);
    return (attempt && describe_attempt(job->request, job->ranks.count, job->placement.threads[0],
                                        job->engine->kernel, attempt->facts)) ||
           error_no_memory(error);
}

static const struct scheduling *running_scheduler(struct job *job)
{
    if (!job->scheduling.master) {
        instruct_workers(job, (struct instruction){.kind = SERVE_MASTER});
        start_scheduler(job);
    }
    return &job->scheduling;
}

bool job_solve(struct job *job, const struct batch *batch, struct error *error)
{
    return batch_run(batch, running_scheduler(job), job->console, error);
}

bool job_work_on_store(struct job *job, struct store_run *run, struct error *error)
{
    struct bytes setup = {0};
    bool worked =
        store_run_begin(run, &setup, error) && open_own_store(job, cursor_over(&setup), error);
    if (worked) {
        instruct_workers(job, (struct instruction){OPEN_STORE, .setup_size = setup.size});
        worked = open_stores(job, &setup, error) &&
                 store_run_work(run, running_scheduler(job), job->store, error);
        if (!worked && error->fault == FAULT_STOPPED) {
            instruct_workers(job, (struct instruction){.kind = SYNC_STORE});
            sync_stores(job, error);
        }
        instruct_workers(job, (struct instruction){.kind = CLOSE_STORE});
        close_stores(job, error);
    }
    bytes_free(&setup);
    return worked;
}
