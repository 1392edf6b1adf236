#include "job/output.h"

#include "base/files.h"
#include "job/describe.h"
#include "job/previous_output.h"
#include "job/target.h"
#include "results/answer_table.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MANY_ITERATIONS = 20, ADVICE_SIZE = 128 };
#define OR " or "

struct output {
    const struct request *request;
    const struct console *console;
    struct file_lock lock;
    bool is_locked;
    struct previous_output previous;
    bool keeps_results, keeps_journal; // they are of this run
    uint64_t search_memory;            // the least that a board at the limit may have had

    struct answer_table table; // without -o
    bool may_hint;
};

struct output *output_claim(const struct request *request, const struct console *console,
                            struct error *error)
{
    struct output *output = calloc(1, sizeof *output);
    if (!output) {
        (void)error_no_memory(error);
        return NULL;
    }
    output->request = request;
    output->console = console;
    output->search_memory = request->search_memory;
    if (!request->output)
        return output;
    output->is_locked = !request->dry_run && target_lock(request, console, &output->lock, error);
    if ((request->dry_run ? target_check(request, error) : output->is_locked) &&
        previous_output_inspect(&output->previous, request->output, request->force, console->stop,
                                error))
        return output;
    output_release(output);
    return NULL;
}

void output_release(struct output *output)
{
    if (!output)
        return;
    previous_output_free(&output->previous);
    if (output->is_locked)
        file_lock_release(&output->lock);
    free(output);
}

const struct description *output_found(const struct output *output)
{
    const struct previous_output *previous = &output->previous;
    const struct previous_file *found =
        previous->journal.exists ? &previous->journal : &previous->results;
    return found->exists && !found->unreadable.fault ? &found->description : NULL;
}

static const char *advice_for_limits(const struct output *output, char text[ADVICE_SIZE])
{
    if (output->search_memory < output->request->search_memory)
        return "; some at the limit had less --search-memory, so run this again";
    const struct request *request = output->request;
    char limits[ADVICE_SIZE / 2];
    snprintf(limits, sizeof limits, "%s%s%s",
             isfinite(request->board_time) ? OR "--board-time" : "",
             request->board_nodes ? OR "--board-nodes" : "",
             request->algorithm == ALGORITHM_ASTAR ? OR "--search-memory" : "");
    if (!*limits)
        return "; at those, cheap tiles led the search too deep";
    snprintf(text, ADVICE_SIZE, "; a larger %s reopens those %s", limits + strlen(OR),
             request->algorithm == ALGORITHM_BEAM ? "cut short" : "at the limit");
    return text;
}

static void tell_counts(const struct output *output, const char *state,
                        const struct answer_counts *counts)
{
    char text[256] = "", advice[ADVICE_SIZE];
    int used = 0;
    for (int status = 0; status < ANSWER_STATUSES; status++) {
        if (counts->by_status[status])
            used +=
                snprintf(text + used, sizeof text - (size_t)used, "%s%" PRIu64 " %s",
                         used ? ", " : "", counts->by_status[status], answer_status_names[status]);
        if (status == ANSWER_BOUNDED && counts->cut_short)
            used += snprintf(text + used, sizeof text - (size_t)used, " (%" PRIu64 " cut short)",
                             counts->cut_short);
    }
    console_notice(output->console, "%s is %s: %s%s", output->request->output, state,
                   used ? text : "no boards",
                   counts_at_limit(counts) ? advice_for_limits(output, advice) : "");
}

static bool has_more_memory(const struct output *output)
{
    return output->request->search_memory >
           history_search_memory(&output->previous.results.history);
}

static bool reopens_results(const struct output *output)
{
    const struct previous_output *found = &output->previous;
    return output->keeps_results && counts_at_limit(&found->counts) &&
           (board_limits_exceed(describe_limits(output->request),
                                history_board_limits(&found->results.history)) ||
            has_more_memory(output));
}

bool output_check(struct output *output, const struct description *description, bool *finished,
                  struct error *error)
{
    const struct previous_output *found = &output->previous;
    *finished = false;
    bool force = output->request->force;
    if (!previous_file_check(&found->results, found->results_path, description, force,
                             &output->keeps_results, error) ||
        !previous_file_check(&found->journal, found->journal_path, description, force,
                             &output->keeps_journal, error))
        return false;
    *finished = output->keeps_results && !found->journal.exists && !reopens_results(output) &&
                found->results.description.total_boards == description->total_boards;
    if (*finished && output->is_locked)
        side_files_remove_folder(&found->files); // what a kill at the very end has left
    if (*finished)
        tell_counts(output, "finished already", &found->counts);
    return true;
}

struct planned_output output_plan(const struct output *output,
                                  const struct description *description)
{
    return (struct planned_output){description, &output->previous, output->keeps_results,
                                   output->keeps_journal};
}

static void hint_at_fewer_iterations(void *context, const struct answer *answer)
{
    struct output *output = context;
    char name[ANSWER_NAME_SIZE];
    if (!output->may_hint || answer_iteration_count(answer) <= MANY_ITERATIONS)
        return;
    output->may_hint = false;
    console_notice(output->console,
                   "board %s takes over %d iterations; --algorithm idastar-cr needs fewer and is "
                   "exact, and so does --epsilon 0.02 for answers within 2%%",
                   answer_name(answer, name), MANY_ITERATIONS);
}

static bool take_answer(void *context, const struct answer *answer, struct error *error)
{
    struct output *output = context;
    hint_at_fewer_iterations(output, answer);
    answer_table_row(&output->table, answer);
    return !ferror(output->table.out) || error_errno(error, "cannot write to standard output");
}

/** Discards a results file of another run, and else makes it the source of its rows. */
static bool take_results(const struct output *output, struct sources *sources, struct error *error)
{
    const struct previous_output *found = &output->previous;
    if (!previous_output_is_unchanged(found, error))
        return false;
    if (output->keeps_journal || output->keeps_results)
        console_notice(output->console, "going on from %s",
                       output->keeps_journal ? found->journal_path : found->results_path);
    if (!output->keeps_results)
        return !found->results.exists || remove_file(found->results_path, error);
    sources->had_less_memory = has_more_memory(output);
    return sources_add(sources, found->results_path, &found->results.description) ||
           error_no_memory(error);
}

// A journal begins with the attempts of the results file that it goes on from.
static bool begin_attempt(struct output *output, const struct job *job, struct history *history,
                          struct error *error)
{
    // A journal's boards at the limit stay there until it is finished.
    if (history_search_memory(history) < output->search_memory)
        output->search_memory = history_search_memory(history);
    return (output->keeps_journal || !output->keeps_results ||
            history_append(history, &output->previous.results.history) || error_no_memory(error)) &&
           job_begin_attempt(job, history, error) &&
           (output->request->algorithm != ALGORITHM_ASTAR ||
            history_set_search_memory(history, output->search_memory) || error_no_memory(error));
}

static bool fill_file(struct output *output, struct job *job, const struct description *description,
                      struct board_source boards, struct error *error)
{
    struct sources sources = {0};
    struct store_plan plan = {.description = description,
                              .work = description,
                              .previous = &output->previous,
                              .keeps_journal = output->keeps_journal,
                              .sources = &sources,
                              .reopens_sources = reopens_results(output),
                              .limits = describe_limits(output->request),
                              .boards = boards,
                              .glimpse = hint_at_fewer_iterations,
                              .context = output,
                              .console = output->console};
    struct store_run *run =
        take_results(output, &sources, error) ? store_run_open(&plan, error) : NULL;
    bool filled = run && begin_attempt(output, job, store_run_history(run), error) &&
                  job_work_on_store(job, run, error) &&
                  store_run_finish(run, store_run_history(run), error);
    if (filled)
        tell_counts(output, "finished", &store_run_totals(run)->counts);
    store_run_close(run);
    sources_free(&sources);
    return filled;
}

bool output_fill(struct output *output, struct job *job, struct description *description,
                 struct board_source source, struct error *error)
{
    const struct request *request = output->request;
    if (!describe_text(description->facts, "tables", job_tables(job)) ||
        !describe_text(description->facts, "patterns", job_patterns(job)))
        return error_no_memory(error);
    output->may_hint =
        request->tile_costs && request->epsilon == 0 &&
        (request->algorithm == ALGORITHM_IDASTAR || request->algorithm == ALGORITHM_IDDFS);
    if (request->algorithm == ALGORITHM_AUTO && !request->per_length)
        job_allow_beam_hint(job);
    struct planned_output planned = output_plan(output, description);
    if (request->output)
        return job_check_disk(job, &planned, source, error) &&
               fill_file(output, job, description, source, error);
    struct batch batch = {.first = description->first_board,
                          .count = description->board_count,
                          .labelling = contents_labelling(&description->contents),
                          .source = source,
                          .sink = {take_answer, hint_at_fewer_iterations, output}};
    output->table = (struct answer_table){output->console->out,
                                          SYNTAX_TSV,
                                          &description->puzzle,
                                          &description->notation,
                                          .with_first_moves = description->contents.first_moves,
                                          .with_tiles = request->count || request->per_length,
                                          .with_cut_short = description->contents.cut_short,
                                          .with_walk_length = description->contents.walks,
                                          .seeded = description->seeded};
    answer_table_header(&output->table);
    return job_solve(job, &batch, error);
}
