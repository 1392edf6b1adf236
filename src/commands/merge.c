#include "commands/commands.h"

#include "job/describe.h"
#include "job/previous_output.h"
#include "job/target.h"
#include "results/results_writer.h"
#include "results/stored.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_NAMED = 20 };

struct shard {
    int number;
    const char *path;
};

struct merger {
    const struct request *request;
    const struct console *console;
    struct description whole;
    int shard_count; // of the run
    struct shard *shards;
    struct history history;
    double board_time; // the least of the shards that have a board at the limit
    bool is_finished;  // the output holds all that the shards do
};

static bool add_shard(struct merger *merger, int file, const struct stored *stored,
                      struct error *error)
{
    const struct description *description = &stored->description;
    const char *first = merger->request->files[0];
    struct error why;
    if (file == 0) {
        merger->whole = description_copy(description);
        merger->shard_count = description->shards;
    }
    if (!description_same_run(description, &merger->whole, &why))
        return error_refuse(error, "%s is not of the same run as %s: %s", stored->path, first,
                            why.message);
    if (description->shards != merger->shard_count)
        return error_refuse(error, "%s is one of %d shards, but %s is one of %d", stored->path,
                            description->shards, first, merger->shard_count);
    merger->shards[file] = (struct shard){description->shard, stored->path};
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
    return check_complete(merger, error);
}

static bool next_answer(const struct merger *merger, struct stored *stored, struct error *error)
{
    return atomic_load(merger->console->stop) ? error_stopped(error) : stored_next(stored, error);
}

static bool proves_more(const struct answer *answer, const struct answer *other)
{
    return other->status == ANSWER_LIMIT &&
           (answer->status != ANSWER_LIMIT || answer->lower_bound > other->lower_bound);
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
    comparison->shards_tried_longer = true;
    for (int at = 0; compared && at < request->file_count; at++) {
        merger->console->task_progress(merger->console->context, "comparing",
                                       (double)at / request->file_count);
        compared = stored_open(&shard, merger->shards[at].path, error);
        while (compared && next_answer(merger, &shard, error) && stored_next(&output, error)) {
            comparison->shards_prove_more |= proves_more(&shard.answer, &output.answer);
            comparison->output_proves_more |= proves_more(&output.answer, &shard.answer);
            comparison->shards_tried_longer &= shard.answer.status != ANSWER_LIMIT ||
                                               shard.answer.time_limit > output.answer.time_limit;
        }
        compared = compared && !error->fault;
        stored_close(&shard);
    }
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

static bool check_output(struct merger *merger, struct error *error)
{
    const struct request *request = merger->request;
    struct previous_output found;
    bool is_ours;
    bool is_free = previous_output_inspect(&found, request->output, merger->console->stop, error);
    if (is_free && found.journal.exists)
        is_free = request->force ? remove_file(found.journal_path, error)
                                 : error_refuse(error, "%s is an unfinished run; " DISCARD_ADVICE,
                                                request->output);
    is_free = is_free &&
              previous_file_check(&found.results, request->output, &merger->whole, request->force,
                                  &is_ours, error) &&
              (!is_ours || check_earlier_merge(merger, found.counts[ANSWER_LIMIT], error));
    previous_output_free(&found);
    return is_free;
}

static bool copy_shard(struct merger *merger, const char *path, struct results_writer *writer,
                       struct error *error)
{
    struct stored stored;
    bool copied = stored_open(&stored, path, error) &&
                  (history_append(&merger->history, &stored.history) || error_no_memory(error));
    while (copied && next_answer(merger, &stored, error)) {
        if (stored.answer.status == ANSWER_LIMIT)
            merger->board_time = fmin(merger->board_time, stored.answer.time_limit);
        copied = results_writer_add(writer, &stored.answer, error);
    }
    stored_close(&stored);
    return copied && !error->fault;
}

static bool record_merge(struct merger *merger, struct error *error)
{
    struct attempt *attempt = history_add(&merger->history, 0);
    return (attempt &&
            describe_command(attempt->facts, merger->request->command_line, merger->board_time)) ||
           error_no_memory(error);
}

static bool write_whole(struct merger *merger, struct error *error)
{
    const struct request *request = merger->request;
    struct results_writer *writer = results_writer_create(request->output, &merger->whole, error);
    bool copied = writer;
    for (int at = 0; copied && at < request->file_count; at++) {
        merger->console->task_progress(merger->console->context, "merging",
                                       (double)at / request->file_count);
        copied = copy_shard(merger, merger->shards[at].path, writer, error);
    }
    if (!copied || !record_merge(merger, error)) {
        results_writer_discard(writer);
        return false;
    }
    if (!results_writer_finish(writer, &merger->history, error))
        return false;
    console_notice(merger->console, "%s is finished: %" PRIu64 " board%s", request->output,
                   merger->whole.board_count, merger->whole.board_count == 1 ? "" : "s");
    return true;
}

bool run_merge(const struct request *request, const struct console *console, struct error *error)
{
    struct file_lock lock;
    if (!target_lock(request, console, &lock, error))
        return false;
    struct merger merger = {request, console, .board_time = INFINITY,
                            .shards = calloc((size_t)request->file_count, sizeof *merger.shards)};
    bool merged = (merger.shards || error_no_memory(error)) && gather_shards(&merger, error) &&
                  check_output(&merger, error) &&
                  (merger.is_finished || write_whole(&merger, error));
    free(merger.shards);
    description_free(&merger.whole);
    history_free(&merger.history);
    file_lock_release(&lock);
    return merged;
}
