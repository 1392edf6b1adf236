#include "commands/dry_run.h"

#include "base/threads.h"
#include "job/beam_advice.h"
#include "job/length_forecast.h"
#include "results/stored.h"
#include "solver/engines.h"
#include "tables/file.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SECONDS_PER_HOUR 3600.0

enum { MOST_SAMPLING_THREADS = 8, HEXADECIMAL = 16 };

// Measured: the program with MPI and HDF5, rank 0's index of a segment, and a board that
// `generate --lengths` keeps, besides its tiles.
enum { RANK_BYTES = 40 << 20, SEGMENT_BYTES = 400, CHOSEN_BOARD_BYTES = 16 };
enum { THREAD_BYTES = 64 << 20 }; // the most that any workspace but that of A* takes

struct plan {
    const struct request *request;
    FILE *out;
    struct planned_output output;
    struct forecast forecast;
    int threads;
    uint64_t done; // boards, by earlier attempts
};

static double mapped_table_bytes(void)
{
    double bytes = 0;
    char line[2 * PATH_MAX], *end;
    FILE *maps = fopen("/proc/self/maps", "re");
    while (maps && fgets(line, sizeof line, maps))
        if (strstr(line, TABLE_SUFFIX "\n")) {
            uint64_t first = strtoull(line, &end, HEXADECIMAL);
            bytes += (double)(strtoull(end + 1, NULL, HEXADECIMAL) - first);
        }
    if (maps)
        fclose(maps);
    return bytes;
}

static bool count_done(struct plan *plan, struct error *error)
{
    const struct planned_output *output = &plan->output;
    if (!output->keeps_journal) {
        plan->done = output->keeps_results ? output->previous->results.description.board_count -
                                                 counts_at_limit(&output->previous->counts)
                                           : 0;
        return true;
    }
    struct stored run;
    bool counted =
        stored_open(&run, plan->request->output, error) && stored_count(&run, &plan->done, error);
    stored_close(&run);
    return counted;
}

static void print_boards(const struct plan *plan)
{
    const struct description *description = plan->output.description;
    fprintf(plan->out, "Boards      %" PRIu64, description->board_count);
    if (description->shards > 1)
        fprintf(plan->out, ", in this one of %d shards", description->shards);
    if (plan->done)
        fprintf(plan->out, "; %" PRIu64 " are done already", plan->done);
    fprintf(plan->out, "\nSample      %" PRIu64 " boards\n", plan->forecast.sampled);
}

static void print_time(const struct plan *plan)
{
    const struct forecast *forecast = &plan->forecast;
    double left = (double)(plan->output.description->board_count - plan->done);
    double hours = (forecast->cpu_seconds * left + forecast->extra_cpu_seconds) / SECONDS_PER_HOUR;
    fprintf(plan->out, hours < 1000 ? "Core-hours  %s%.3g" : "Core-hours  %s%.0f",
            forecast->is_lower_bound ? "at least " : "", hours);
    if (forecast->is_lower_bound)
        fputs(", perhaps far more: the boards take too long to sample\n", plan->out);
    else if (forecast->extra_cpu_seconds > forecast->cpu_seconds * left)
        fputs(" on cores like this machine's, most of them to find the boards\n", plan->out);
    else
        fprintf(plan->out, " on cores like this machine's, with a sampling error of %.0f%%\n",
                100 * forecast->relative_error);
}

static void print_disk(const struct plan *plan)
{
    const struct description *description = plan->output.description;
    fprintf(plan->out, "Final size  %s%s\n",
            size_text(forecast_file_bytes(&plan->forecast, description)).text,
            plan->request->output ? "" : ", with -o");
    struct disk_space disk = {forecast_peak_bytes(&plan->forecast, description, 0), 0, INFINITY};
    if (plan->request->output)
        disk = disk_space_of(&plan->output, &plan->forecast);
    fprintf(plan->out, "Peak disk   %s", size_text(disk.peak).text);
    fprintf(plan->out, isinf(disk.free) ? "\n" : "; there is room for %s\n",
            size_text(disk.free + disk.taken).text);
}

static void print_memory(const struct plan *plan, const struct engine *engine)
{
    const struct request *request = plan->request;
    const struct description *description = plan->output.description;
    double tables = mapped_table_bytes();
    double thread = request->algorithm == ALGORITHM_ASTAR
                        ? (double)request->search_memory
                        : THREAD_BYTES + (double)engine->beam_bytes;
    double first_rank = RANK_BYTES + SEGMENT_BYTES * (double)segment_count(description);
    if (request->per_length)
        first_rank += ((double)description->total_boards + plan->forecast.listed_boards) *
                      (CHOSEN_BOARD_BYTES + shape_cells(description->puzzle.shape));
    fprintf(plan->out, "Memory      at most %s on a node with one rank of %d thread%s\n",
            size_text(tables + first_rank + thread * plan->threads).text, plan->threads,
            plan->threads == 1 ? "" : "s");
    fprintf(plan->out, "  tables    %s%s\n", size_text(tables).text,
            request->copy_tables ? " for each rank" : ", shared by the node's ranks");
    fprintf(plan->out, "  a thread  up to %s\n  a rank    %s; %s for rank 0\n",
            size_text(thread).text, size_text(RANK_BYTES).text, size_text(first_rank).text);
}

static struct engine *open_engine(const struct plan *plan, const struct method *method,
                                  const struct console *console, struct error *error)
{
    struct table_store store = console_table_store(console, plan->request->tables, plan->threads);
    store.builds_only_small = true;
    return engine_open(method, plan->request->kernel, &store, error);
}

bool dry_run(const struct request *request, const struct console *console,
             const struct method *method, struct description *description,
             const struct output *output, const struct board_source *boards, struct error *error)
{
    struct plan plan = {request, console->out, output_plan(output, description),
                        .threads = threads_granted(request->threads)};
    advise_of_narrower_beam(method, console);
    // The job's nodes may have the tables, or the memory or the processor, that this one lacks.
    struct engine *engine = open_engine(&plan, method, console, error);
    if (!engine && error->fault != FAULT_STOPPED)
        console_notice(console, "the command is valid, but there is no forecast: %s",
                       error->message);
    if (!engine)
        return error->fault != FAULT_STOPPED;
    struct sampler sampler;
    struct search_config config = {method->puzzle, engine->rule, request->board_time,
                                   request->board_nodes};
    int threads = plan.threads < MOST_SAMPLING_THREADS ? plan.threads : MOST_SAMPLING_THREADS;
    bool sampled =
        sampler_open(&sampler, engine, &config, threads, FULL_SAMPLE_SECONDS, console, error) &&
        (boards ? forecast_from_sample(&plan.forecast, &sampler, description, *boards,
                                       MOST_IN_FULL_SAMPLE, error)
                : forecast_from_lengths(&plan.forecast, &sampler, request, description, error)) &&
        count_done(&plan, error);
    sampler_close(&sampler);
    if (sampled) {
        plan.done = plan.done < description->board_count ? plan.done : description->board_count;
        print_boards(&plan);
        print_time(&plan);
        print_disk(&plan);
        print_memory(&plan, engine);
    }
    engine->close(engine);
    return sampled && (!request->output || disk_space_check(&plan.output, &plan.forecast, error));
}
