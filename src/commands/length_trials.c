#include "commands/length_trials.h"

#include "commands/first_sampler.h"
#include "dataset/enumeration.h"
#include "dataset/length_sampler.h"
#include "job/describe.h"
#include "job/previous_output.h"

#include <stdlib.h>

/** A journal's fact: how many of its trials the first sampler made. The present one's follow. */
#define FIRST_SAMPLERS_TRIALS "first_samplers_trials"

struct trials {
    const struct generator *generator;
    struct quotas *quotas;
    struct journal *journal; // NULL without -o
    uint64_t inherited;
    struct length_sampler *sampler;
};

static bool count_inherited(struct trials *trials, const struct description *found,
                            const char *path, struct error *error)
{
    trials->inherited =
        (uint64_t)json_integer_value(json_object_get(found->facts, FIRST_SAMPLERS_TRIALS));
    if (!is_of_first_sampler(found))
        return true;
    struct description description;
    struct history history;
    struct journal *journal =
        journal_open(path, trials->generator->console->stop, &description, &history, error);
    if (!journal)
        return false;
    trials->inherited = journal_end(journal);
    journal_close(journal);
    description_free(&description);
    history_free(&history);
    return true;
}

/** Sets `goes_on` if the journal at `path` is of this run, under either sampler. */
static bool check_journal(struct trials *trials, const char *path, const struct description *ours,
                          bool *goes_on, struct error *error)
{
    const struct generator *generator = trials->generator;
    struct previous_file found;
    previous_journal_inspect(&found, path, NULL);
    // Every shard makes the same trials.
    found.description.shard = ours->shard;
    found.description.shards = ours->shards;
    struct description expected = *ours;
    expected.options = json_copy(ours->options);
    if (is_of_first_sampler(&found.description))
        json_object_del(expected.options, SAMPLER_OPTION);
    bool checked =
        previous_file_check(&found, path, &expected, generator->request->force, goes_on, error) &&
        (!*goes_on || count_inherited(trials, &found.description, path, error));
    // Shards have come different ways, and would choose different boards from what they kept.
    if (trials->inherited && ours->shards > 1 && !is_of_first_sampler(&generator->description)) {
        trials->inherited = 0;
        *goes_on = false;
    }
    json_decref(expected.options);
    previous_file_free(&found);
    return checked;
}

static bool open_journal(struct trials *trials, struct error *error)
{
    const struct generator *generator = trials->generator;
    struct description ours = generator->description;
    ours.options = json_copy(ours.options);
    ours.facts = json_copy(ours.facts);
    struct side_files files;
    char path[PATH_MAX];
    bool goes_on;
    if ((describe_text(ours.options, SAMPLER_OPTION, PRESENT_SAMPLER) || error_no_memory(error)) &&
        side_files_init(&files, generator->request->output, error) &&
        check_journal(trials, side_path(&files, TRIALS_SUFFIX, path), &ours, &goes_on, error) &&
        (json_object_set_new(ours.facts, FIRST_SAMPLERS_TRIALS,
                             json_integer((json_int_t)trials->inherited)) == 0 ||
         error_no_memory(error)))
        trials->journal =
            journal_begin(&files, TRIALS_SUFFIX, &ours, goes_on, generator->console->stop, error);
    json_decref(ours.options);
    json_decref(ours.facts);
    return trials->journal;
}

static enum supply next_trial(void *context, struct answer *answer, struct error *error)
{
    const struct trials *trials = context;
    answer->id.size = 0;
    return length_sampler_next(trials->sampler, &answer->board, error);
}

static bool record_trial(void *context, const struct answer *answer, struct error *error)
{
    const struct trials *trials = context;
    (void)error;
    length_sampler_record(trials->sampler, (int)answer->moves.size);
    return true;
}

// Users asked for boards, not trials.
static void count_boards(void *context, struct progress *progress)
{
    const struct trials *trials = context;
    double share_before = (double)progress->done_before / ((double)progress->done + 1);
    length_sampler_count(trials->sampler, &progress->done, &progress->total);
    progress->done_before = (uint64_t)(share_before * (double)progress->done);
    progress->noun = "boards chosen";
}

static bool solve_trials(struct trials *trials, struct error *error)
{
    struct batch batch = {.first = trials->inherited,
                          .count = BATCH_UNCOUNTED,
                          .source = {next_trial, .context = trials},
                          .sink = {.take = record_trial, .context = trials},
                          .recount = count_boards,
                          .journal = trials->journal};
    trials->sampler = length_sampler_create(trials->quotas, error);
    bool solved = trials->sampler && job_solve(trials->generator->job, &batch, error);
    length_sampler_free(trials->sampler);
    return solved;
}

static bool show_enumeration(void *context, double share_done)
{
    const struct console *console = ((const struct trials *)context)->generator->console;
    if (share_done > 0)
        console->task_progress(console->context, "listing the boards near the goal", share_done);
    return !atomic_load(console->stop);
}

bool length_trials_run(const struct generator *generator, struct quotas *quotas, bool *inherits,
                       struct error *error)
{
    struct trials trials = {generator, quotas, .journal = NULL};
    struct enumeration_watch watch = {show_enumeration, &trials};
    bool done = (!generator->request->output || open_journal(&trials, error)) &&
                job_prepare(generator->job, &generator->method, error) &&
                enumerate_small_layers(quotas, watch, error) &&
                first_sampler_keep_trials(quotas, trials.journal, trials.inherited,
                                          generator->console->stop, error) &&
                solve_trials(&trials, error) && enumerate_large_layers(quotas, watch, error);
    journal_close(trials.journal);
    *inherits = trials.inherited > 0;
    return done;
}

bool length_trials_remove(const struct request *request, struct error *error)
{
    char *path = path_with_suffix(request->output, TRIALS_SUFFIX, error);
    bool removed = path && remove_file(path, error);
    free(path);
    return removed;
}
