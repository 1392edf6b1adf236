#include "job/sampler.h"

#include <time.h>

#include "base/clock.h"

double cpu_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void show_no_progress(void *context, const struct progress *progress)
{
    (void)context, (void)progress;
}

bool sampler_open(struct sampler *sampler, const struct engine *engine,
                  const struct search_config *config, int threads, double seconds,
                  const struct console *console, struct error *error)
{
    *sampler = (struct sampler){seconds, .config = *config, .run_board_time = config->board_time,
                                .threads = threads, .console = *console};
    sampler->config.board_time = fmin(config->board_time, seconds / 2);
    sampler->console.progress = show_no_progress;
    sampler->scheduling.plan = (struct master_plan){.engine = engine,
                                                    .config = &sampler->config,
                                                    .transport.ranks = 1,
                                                    .threads = &sampler->threads,
                                                    .stop = console->stop};
    return (sampler->scheduling.master = master_create(&sampler->scheduling.plan)) ||
           error_no_memory(error);
}

void sampler_close(struct sampler *sampler)
{
    master_destroy(sampler->scheduling.master);
}

static enum supply next_board(void *context, struct answer *answer, struct error *error)
{
    struct sampler *sampler = context;
    const struct batch *batch = sampler->batch;
    if (answer->number == batch->count)
        return SUPPLY_ENDED;
    if (answer->number > 0 && clock_seconds() > sampler->deadline) {
        sampler->is_cut_short = true;
        return SUPPLY_ENDED;
    }
    return batch->source.next(batch->source.context, answer, error);
}

// A* and RBFS have one iteration, which the node limit leaves unfinished.
static bool had_all_its_nodes(const struct answer *answer, uint64_t board_nodes)
{
    size_t count = answer_iteration_count(answer);
    return count == 1 ? board_nodes && answer_effort(answer).generated >= board_nodes
                      : iterations_reaching(answer_iterations(answer), count, board_nodes) > 0;
}

static bool take_answer(void *context, const struct answer *answer, struct error *error)
{
    struct sampler *sampler = context;
    sampler->is_cut_short |= answer_met_limit(answer) &&
                             sampler->config.board_time < sampler->run_board_time &&
                             !had_all_its_nodes(answer, sampler->config.board_nodes);
    return sampler->batch->sink.take(sampler->batch->sink.context, answer, error);
}

bool sampler_solve(struct sampler *sampler, const struct batch *batch, struct error *error)
{
    struct batch limited = {.count = BATCH_UNCOUNTED,
                            .labelling = batch->labelling,
                            .source = {next_board, .context = sampler},
                            .sink = {.take = take_answer, .context = sampler}};
    sampler->batch = batch;
    sampler->deadline = clock_seconds() + 2 * sampler->seconds;
    double before = cpu_seconds();
    bool solved = batch_run(&limited, &sampler->scheduling, &sampler->console, error);
    sampler->cpu_seconds = cpu_seconds() - before;
    return solved || (error->fault == FAULT_STOPPED && error_stopped(error));
}
