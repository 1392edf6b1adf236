#include "job/previous_output.h"

#include "job/target.h"
#include "results/results_check.h"
#include "results/results_reader.h"

#include <stdlib.h>
#include <unistd.h>

enum { FRAME_BYTES = 1 << 16 };

// A file counts as finished only if all of it can be read.
static bool inspect_results(struct previous_output *previous, const atomic_bool *stop,
                            struct error *error)
{
    struct previous_file *found = &previous->results;
    struct results_reader *reader = results_reader_open(previous->results_path, &found->description,
                                                        &found->history, &found->unreadable);
    if (reader && results_check_contents(results_reader_file(reader), &found->history, stop,
                                         &found->unreadable))
        results_reader_count(reader, previous->counts, &found->unreadable);
    results_reader_close(reader);
    return found->unreadable.fault != FAULT_STOPPED || error_stopped(error);
}

bool previous_output_inspect(struct previous_output *previous, const char *output,
                             const atomic_bool *stop, struct error *error)
{
    *previous = (struct previous_output){output, .journal_path = journal_path(output, error)};
    if (!previous->journal_path)
        return false;
    // An empty file, such as mktemp makes, holds nothing to lose.
    previous->results.exists = file_size(output) > 0;
    return (!previous->results.exists || inspect_results(previous, stop, error)) &&
           previous_journal_inspect(&previous->journal, previous->journal_path, stop, error);
}

bool previous_journal_inspect(struct previous_file *file, const char *path, const atomic_bool *stop,
                              struct error *error)
{
    *file = (struct previous_file){.exists = path_exists(path)};
    if (file->exists)
        journal_close(
            journal_open(path, false, stop, &file->description, &file->history, &file->unreadable));
    return file->unreadable.fault != FAULT_STOPPED || error_stopped(error);
}

void previous_file_free(struct previous_file *file)
{
    description_free(&file->description);
    history_free(&file->history);
}

void previous_output_free(struct previous_output *previous)
{
    previous_file_free(&previous->results);
    previous_file_free(&previous->journal);
    free(previous->journal_path);
}

static bool is_same_shard(const struct description *found, const struct description *description,
                          struct error *why)
{
    return description_same_run(found, description, why) &&
           ((found->shard == description->shard && found->shards == description->shards) ||
            error_refuse(why, "it was made with --shard %d/%d, not %d/%d", found->shard,
                         found->shards, description->shard, description->shards));
}

bool previous_file_check(const struct previous_file *file, const char *path,
                         const struct description *description, bool force, bool *is_ours,
                         struct error *error)
{
    struct error why = file->unreadable;
    *is_ours = file->exists && !why.fault && is_same_shard(&file->description, description, &why);
    if (*is_ours || !file->exists || force)
        return true;
    if (file->unreadable.fault)
        return error_refuse(error, "%s; " DISCARD_ADVICE, why.message);
    return error_refuse(error, "%s is of another run: %s; " DISCARD_ADVICE, path, why.message);
}

static bool copy_answers(struct results_reader *reader, const struct description *description,
                         struct journal *journal, const struct console *console,
                         struct error *error)
{
    struct answer answer = {0};
    struct bytes frame = {0};
    error->fault = FAULT_NONE;
    for (bool more = true; more && !error->fault; frame.size = 0) {
        while (frame.size < FRAME_BYTES && (more = results_reader_next(reader, &answer, error)))
            answer_encode(&answer, description->puzzle.shape, &frame);
        console->task_progress(console->context, "reopening the results",
                               (double)(answer.number - description->first_board) /
                                   (double)description->board_count);
        if (!error->fault && journal_add_answers(journal, cursor_over(&frame), error) &&
            atomic_load(console->stop))
            (void)error_stopped(error);
    }
    bytes_free(&frame);
    answer_free(&answer);
    return !error->fault;
}

// The journal takes its name only when it is whole, because it is read in place of the results.
bool previous_output_reopen(const struct previous_output *previous, const struct console *console,
                            struct error *error)
{
    struct previous_file copy = {0};
    char *temporary = path_with_suffix(previous->journal_path, NEW_SUFFIX, error);
    if (!temporary)
        return false;
    struct results_reader *reader =
        results_reader_open(previous->results_path, &copy.description, &copy.history, error);
    struct journal *journal = reader ? journal_create(temporary, &copy.description, error) : NULL;
    bool copied = journal && copy_answers(reader, &copy.description, journal, console, error);
    for (size_t index = 0; copied && index < copy.history.count; index++)
        copied = journal_add_attempt(journal, index, &copy.history.attempts[index], error);
    journal_close(journal);
    results_reader_close(reader);
    copied = copied && publish_file(temporary, previous->journal_path, error);
    unlink(temporary);
    free(temporary);
    previous_file_free(&copy);
    return copied;
}
