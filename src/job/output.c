#include "job/output.h"

#include "job/describe.h"
#include "job/previous_output.h"
#include "job/target.h"
#include "results/answer_table.h"
#include "results/results_writer.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MANY_ITERATIONS = 20 };

struct output {
    const struct request *request;
    const struct console *console;
    struct file_lock lock;
    bool is_locked;
    struct previous_output previous;
    bool keeps_results, keeps_journal; // they are of this run

    const struct description *description;
    struct results_writer *writer; // with -o
    struct answer_table table;     // without
    uint64_t counts[ANSWER_STATUSES];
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
    if (!request->output)
        return output;
    output->is_locked = target_lock(request, console, &output->lock, error);
    if (output->is_locked &&
        previous_output_inspect(&output->previous, request->output, console->stop, error))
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

static void tell_counts(const struct output *output, const char *state, const uint64_t *counts)
{
    char text[256] = "";
    int used = 0;
    for (int status = 0; status < ANSWER_STATUSES; status++)
        if (counts[status])
            used += snprintf(text + used, sizeof text - (size_t)used, "%s%" PRIu64 " %s",
                             used ? ", " : "", counts[status], answer_status_names[status]);
    console_notice(output->console, "%s is %s: %s%s", output->request->output, state,
                   used ? text : "no boards",
                   counts[ANSWER_LIMIT] ? "; a larger --board-time reopens those at the limit"
                                        : "");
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
    bool reopens = found->counts[ANSWER_LIMIT] &&
                   output->request->board_time > history_board_time(&found->results.history);
    *finished = output->keeps_results && !found->journal.exists && !reopens;
    if (*finished)
        tell_counts(output, "finished already", found->counts);
    return true;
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
    output->counts[answer->status]++;
    hint_at_fewer_iterations(output, answer);
    if (output->writer)
        return results_writer_add(output->writer, answer, error);
    answer_table_row(&output->table, answer, 0);
    return !ferror(output->table.out) || error_errno(error, "cannot write to standard output");
}

static struct journal *open_journal(struct output *output, struct history *history,
                                    struct error *error)
{
    const struct previous_output *found = &output->previous;
    if (!output->keeps_results && !remove_file(found->results_path, error))
        return NULL;
    if (!output->keeps_results && !output->keeps_journal)
        return journal_create(found->journal_path, output->description, error);
    if (!output->keeps_journal && !previous_output_reopen(found, output->console, error))
        return NULL;
    console_notice(output->console, "going on from %s",
                   output->keeps_journal ? found->journal_path : found->results_path);
    struct description description;
    struct journal *journal = journal_open(found->journal_path, true, output->console->stop,
                                           &description, history, error);
    description_free(&description);
    if (journal && journal_damaged_bytes(journal))
        console_notice(output->console,
                       "%" PRIu64 " bytes of it are torn or damaged; that work is done again",
                       journal_damaged_bytes(journal));
    return journal;
}

static bool fill_file(struct output *output, struct job *job, struct batch batch,
                      struct error *error)
{
    struct history history = {0};
    batch.history = &history;
    bool filled = (batch.journal = open_journal(output, &history, error)) &&
                  job_begin_attempt(job, &history, error) &&
                  (output->writer = results_writer_create(output->request->output,
                                                          output->description, error)) &&
                  job_solve(job, &batch, error);
    if (filled)
        filled = results_writer_finish(output->writer, &history, error);
    else
        results_writer_discard(output->writer);
    output->writer = NULL;
    journal_close(batch.journal);
    history_free(&history);
    if (!filled || !remove_file(output->previous.journal_path, error))
        return false;
    tell_counts(output, "finished", output->counts);
    return true;
}

bool output_fill(struct output *output, struct job *job, struct description *description,
                 struct board_source source, struct error *error)
{
    const struct request *request = output->request;
    if (!describe_text(description->facts, "tables", job_tables(job)))
        return error_no_memory(error);
    output->description = description;
    output->may_hint =
        request->tile_costs && request->epsilon == 0 &&
        (request->algorithm == ALGORITHM_IDASTAR || request->algorithm == ALGORITHM_IDDFS);
    struct batch batch = {.first = description->first_board,
                          .count = description->board_count,
                          .first_moves = description->contents.first_moves,
                          .source = source,
                          .sink = {take_answer, hint_at_fewer_iterations, output}};
    if (request->output)
        return fill_file(output, job, batch, error);
    output->table = (struct answer_table){output->console->out,
                                          SYNTAX_TSV,
                                          &description->puzzle,
                                          &description->notation,
                                          .with_first_moves = batch.first_moves,
                                          .with_tiles = request->count || request->per_length};
    answer_table_header(&output->table);
    return job_solve(job, &batch, error);
}
