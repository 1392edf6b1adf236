#include "job/previous_output.h"

#include "job/target.h"
#include "results/results_reader.h"

#include <stdlib.h>
#include <unistd.h>

enum { FRAME_BYTES = 1 << 16 };

static void inspect_results(struct previous_output *previous)
{
    struct previous_file *found = &previous->results;
    struct results_reader *reader = results_reader_open(previous->results_path, &found->description,
                                                        &found->history, &found->unreadable);
    if (reader)
        results_reader_count(reader, previous->counts, &found->unreadable);
    results_reader_close(reader);
}

bool previous_output_inspect(struct previous_output *previous, const char *output,
                             const atomic_bool *stop, struct error *error)
{
    *previous = (struct previous_output){output, .journal_path = journal_path(output, error)};
    if (!previous->journal_path)
        return false;
    // An empty file, such as mktemp makes, holds nothing to lose.
    previous->results.exists = file_size(output) > 0;
    if (previous->results.exists)
        inspect_results(previous);
    struct previous_file *found = &previous->journal;
    found->exists = path_exists(previous->journal_path);
    if (found->exists)
        journal_close(journal_open(previous->journal_path, false, stop, &found->description,
                                   &found->history, &found->unreadable));
    return found->unreadable.fault != FAULT_STOPPED || error_stopped(error);
}

static void leftover_free(struct previous_file *previous_file)
{
    description_free(&previous_file->description);
    history_free(&previous_file->history);
}

void previous_output_free(struct previous_output *previous)
{
    leftover_free(&previous->results);
    leftover_free(&previous->journal);
    free(previous->journal_path);
}

bool previous_file_is_of(const struct previous_file *previous_file,
                         const struct description *description, struct error *error)
{
    const struct description *found = &previous_file->description;
    *error = previous_file->unreadable;
    if (!previous_file->exists || error->fault || !description_same_run(found, description, error))
        return false;
    return (found->shard == description->shard && found->shards == description->shards) ||
           error_refuse(error, "it was made with --shard %d/%d, not %d/%d", found->shard,
                        found->shards, description->shard, description->shards);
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

// The journal takes its name only when it is whole, for a journal outranks the results beside it.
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
    leftover_free(&copy);
    return copied;
}
