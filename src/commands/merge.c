#include "commands/commands.h"

#include "base/files.h"
#include "commands/first_sampler.h"
#include "job/describe.h"
#include "job/job.h"
#include "job/target.h"
#include "results/answer_order.h"
#include "results/stored.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_NAMED = 20 };

struct shard {
    int number;
    const char *path;
    struct description description;
    struct history history;
};

struct merger {
    const struct request *request;
    const struct console *console;
    struct description whole, work; // of the output, and of the side files
    int shard_count;                // of the run
    struct shard *shards;
    struct history history; // the shards'
    struct sources sources;
    struct previous_output previous;
    bool is_finished; // the output holds all that the shards do
    bool goes_on;     // from the journal of this very merge
};

static bool add_shard(struct merger *merger, int file, struct stored *stored, struct error *error)
{
    const struct description *description = &stored->description;
    const char *first = merger->request->files[0];
    struct error why;
    if (file == 0) {
        merger->whole = description_copy(description);
        merger->shard_count = description->shards;
    }
    if (!first_sampler_check_mix(stored->path, description, first, &merger->whole, error))
        return false;
    if (!description_same_run(description, &merger->whole, &why))
        return error_refuse(error, "%s is not of the same run as %s: %s", stored->path, first,
                            why.message);
    if (description->shards != merger->shard_count)
        return error_refuse(error, "%s is one of %d shards, but %s is one of %d", stored->path,
                            description->shards, first, merger->shard_count);
    merger->shards[file] = (struct shard){description->shard, stored->path,
                                          description_copy(description), stored->history};
    stored->history = (struct history){0};
    return true;
}

static int compare_shards(const void *one, const void *other)
{
    return ((const struct shard *)one)->number - ((const struct shard *)other)->number;
}

static bool check_complete(const struct merger *merger, struct error *error)
{
    const struct shard *shards = merger->shards;
    int given = merger->request->file_count, missing = merger->shard_count - given;
    for (int at = 1; at < given; at++)
        if (shards[at].number == shards[at - 1].number)
            return error_refuse(error, "shard %d/%d is repeated: %s and %s", shards[at].number,
                                merger->shard_count, shards[at - 1].path, shards[at].path);
    char list[MOST_NAMED * 32] = "";
    for (int number = 0, at = 0, named = 0, used = 0;
         number < merger->shard_count && named < MOST_NAMED; number++)
        if (at < given && shards[at].number == number)
            at++;
        else
            used +=
                sprintf(list + used, "%s%d/%d", named++ ? ", " : "", number, merger->shard_count);
    return !missing || error_refuse(error, "%d of %d shards missing: %s%s", missing,
                                    merger->shard_count, list, missing > MOST_NAMED ? ", ..." : "");
}

// Reopening a shard adds an attempt to it, so what was packed from the old one is not used.
static bool describe_work(struct merger *merger, struct error *error)
{
    struct bytes attempts = {0};
    bool described = true;
    for (const struct shard *shard = merger->shards;
         described && shard < merger->shards + merger->request->file_count; shard++)
        described = history_append(&merger->history, &shard->history) &&
                    sources_add(&merger->sources, shard->path, &shard->description);
    for (size_t attempt = 0; attempt < merger->history.count; attempt++)
        history_encode_attempt(&merger->history, attempt, &attempts);
    merger->work = description_copy(&merger->whole);
    json_decref(merger->work.options);
    merger->work.options = json_copy(merger->whole.options);
    described = described && !attempts.failed &&
                describe_number(merger->work.options, MERGE_OPTION,
                                hash_bytes(0, attempts.data, attempts.size));
    bytes_free(&attempts);
    return described || error_no_memory(error);
}

static bool gather_shards(struct merger *merger, struct error *error)
{
    const struct request *request = merger->request;
    for (int file = 0; file < request->file_count; file++) {
        if (stored_is_unfinished(request->files[file]))
            return error_refuse(error, "%s is unfinished; run its command again first",
                                request->files[file]);
        struct stored stored;
        bool admitted = stored_open(&stored, request->files[file], error) &&
                        add_shard(merger, file, &stored, error);
        stored_close(&stored);
        if (!admitted)
            return false;
    }
    qsort(merger->shards, (size_t)request->file_count, sizeof *merger->shards, compare_shards);
    merger->whole.shard = 0;
    merger->whole.shards = 1;
    describe_total(&merger->whole, merger->whole.total_boards);
    bool may_repeat = merger->shard_count > 1 && is_of_first_sampler(&merger->whole);
    return check_complete(merger, error) &&
           (!may_repeat ||
            first_sampler_check_distinct(request->files, request->file_count, error)) &&
           describe_work(merger, error);
}

static bool next_answer(const struct merger *merger, struct stored *stored, struct error *error)
{
    return atomic_load(merger->console->stop) ? error_stopped(error) : stored_next(stored, error);
}

/** Which side proves more of some board. Either may have been reopened since the last merge. */
struct comparison {
    bool shards_prove_more, output_proves_more;
    bool shards_tried_longer; // at every board that they left at the limit
};

static bool compare_with_output(const struct merger *merger, struct comparison *comparison,
                                struct error *error)
{
    const struct request *request = merger->request;
    struct stored output, shard;
    bool compared = stored_open(&output, request->output, error);
    struct board_limits of_shards = NO_BOARD_LIMITS;
    for (int at = 0; compared && at < request->file_count; at++) {
        merger->console->task_progress(merger->console->context, "comparing",
                                       (double)at / request->file_count);
        compared = stored_open(&shard, merger->shards[at].path, error);
        while (compared && next_answer(merger, &shard, error) && stored_next(&output, error)) {
            comparison->shards_prove_more |= answer_is_better(&shard.answer, &output.answer);
            comparison->output_proves_more |= answer_is_better(&output.answer, &shard.answer);
            if (answer_met_limit(&shard.answer))
                of_shards = board_limits_least(of_shards, shard.answer.limits);
        }
        compared = compared && !error->fault;
        stored_close(&shard);
    }
    struct board_limits of_output = history_board_limits(&output.history);
    comparison->shards_tried_longer =
        board_limits_exceed(of_shards, of_output) && !board_limits_exceed(of_output, of_shards);
    stored_close(&output);
    return compared;
}

// The same run's output is made again only if that gains something and loses nothing.
static bool check_earlier_merge(struct merger *merger, bool has_open_boards, struct error *error)
{
    const struct request *request = merger->request;
    struct comparison comparison = {.shards_prove_more = request->force};
    if (!request->force && has_open_boards && !compare_with_output(merger, &comparison, error))
        return false;
    if (comparison.shards_prove_more && comparison.output_proves_more)
        return error_refuse(
            error, "%s and the shards each have results that the other lacks; " DISCARD_ADVICE,
            request->output);
    merger->is_finished = comparison.output_proves_more ||
                          !(comparison.shards_prove_more || comparison.shards_tried_longer);
    console_notice(merger->console, "%s is %s", request->output,
                   merger->is_finished ? "finished already" : "made again");
    return true;
}

// The journal of another merge holds nothing that its shards lack.
static bool check_output(struct merger *merger, struct error *error)
{
    const struct request *request = merger->request;
    struct previous_output *found = &merger->previous;
    bool is_ours;
    if (!previous_output_inspect(found, request->output, request->force, merger->console->stop,
                                 error))
        return false;
    if (found->journal.exists && !request->force &&
        !json_object_get(found->journal.description.options, MERGE_OPTION))
        return error_refuse(error, "%s is an unfinished run; " DISCARD_ADVICE, request->output);
    if (!previous_file_check(&found->journal, found->journal_path, &merger->work, true,
                             &merger->goes_on, error) ||
        !previous_file_check(&found->results, request->output, &merger->whole, request->force,
                             &is_ours, error))
        return false;
    if (merger->goes_on)
        console_notice(merger->console, "going on from %s", found->journal_path);
    bool is_as_large = found->results.description.total_boards == merger->whole.total_boards;
    return merger->goes_on || !is_ours ||
           (is_as_large
                ? check_earlier_merge(merger, counts_at_limit(&found->counts), error)
                : request->force || error_refuse(error, "%s has a smaller --count; " DISCARD_ADVICE,
                                                 request->output));
}

// Each limit is the least of the shards that have a board at theirs.
static bool record_merge(struct merger *merger, const struct store_totals *totals,
                         struct error *error)
{
    uint64_t least_memory = UINT64_MAX;
    for (int at = 0; at < merger->request->file_count; at++) {
        uint64_t memory = history_search_memory(&merger->shards[at].history);
        least_memory = memory < least_memory ? memory : least_memory;
    }
    struct attempt *attempt = history_add(&merger->history, 0);
    return (attempt && history_set_search_memory(&merger->history, least_memory) &&
            describe_command(attempt->facts, merger->request->command_line,
                             totals->least_limits)) ||
           error_no_memory(error);
}

static bool write_whole(struct merger *merger, struct job *job, struct error *error)
{
    struct store_plan plan = {.description = &merger->whole,
                              .work = &merger->work,
                              .previous = &merger->previous,
                              .keeps_journal = merger->goes_on,
                              .sources = &merger->sources,
                              .is_merge = true,
                              .console = merger->console};
    struct store_run *run = previous_output_is_unchanged(&merger->previous, error)
                                ? store_run_open(&plan, error)
                                : NULL;
    bool written = run && job_work_on_store(job, run, error) &&
                   record_merge(merger, store_run_totals(run), error) &&
                   store_run_finish(run, &merger->history, error);
    store_run_close(run);
    if (written)
        console_notice(merger->console, "%s is finished: %" PRIu64 " board%s",
                       merger->request->output, merger->whole.board_count,
                       merger->whole.board_count == 1 ? "" : "s");
    return written;
}

static bool remove_side_files(const struct merger *merger, struct error *error)
{
    const struct previous_output *found = &merger->previous;
    if (found->journal.exists &&
        !(previous_output_is_unchanged(found, error) && remove_file(found->journal_path, error)))
        return false;
    side_files_remove_folder(&found->files);
    return true;
}

static bool lead(struct job *job, const struct request *request, const struct console *console,
                 struct error *error)
{
    struct file_lock lock;
    if (!target_lock(request, console, &lock, error))
        return false;
    struct merger merger = {request, console,
                            .shards = calloc((size_t)request->file_count, sizeof *merger.shards)};
    bool merged =
        (merger.shards || error_no_memory(error)) && gather_shards(&merger, error) &&
        check_output(&merger, error) &&
        (merger.is_finished ? remove_side_files(&merger, error) : write_whole(&merger, job, error));
    for (int at = 0; merger.shards && at < request->file_count; at++) {
        description_free(&merger.shards[at].description);
        history_free(&merger.shards[at].history);
    }
    free(merger.shards);
    description_free(&merger.whole);
    description_free(&merger.work);
    history_free(&merger.history);
    sources_free(&merger.sources);
    previous_output_free(&merger.previous);
    file_lock_release(&lock);
    return merged;
}

bool run_merge(const struct request *request, const struct console *console, struct error *error)
{
    return job_run(request, console, lead, error);
}
