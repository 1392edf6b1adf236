#include "job/previous_output.h"

#include "results/results_check.h"
#include "results/results_reader.h"
#include "store/recovery.h"

// A file counts as finished only if all of it can be read.
static bool inspect_results(struct previous_output *previous, bool checks_contents,
                            const atomic_bool *stop, struct error *error)
{
    struct previous_file *found = &previous->results;
    struct results_reader *reader = results_reader_open(previous->results_path, &found->description,
                                                        &found->history, &found->unreadable);
    if (reader &&
        (!checks_contents || results_check_contents(results_reader_file(reader), &found->history,
                                                    stop, &found->unreadable)))
        results_reader_count(reader, &previous->counts, &found->unreadable);
    results_reader_close(reader);
    return found->unreadable.fault != FAULT_STOPPED || error_stopped(error);
}

// An empty file, such as mktemp makes, holds nothing to lose.
static bool results_exist(const char *path, struct stat *status)
{
    return stat(path, status) == 0 && status->st_size > 0;
}

bool previous_output_inspect(struct previous_output *previous, const char *output, bool force,
                             const atomic_bool *stop, struct error *error)
{
    *previous = (struct previous_output){.results_path = output};
    if (!side_files_init(&previous->files, output, error))
        return false;
    side_path(&previous->files, JOURNAL_SUFFIX, previous->journal_path);
    previous_journal_inspect(&previous->journal, previous->journal_path, &previous->files);
    previous->results.exists = results_exist(output, &previous->results.status);
    return !previous->results.exists ||
           inspect_results(previous, force || !previous->journal.exists, stop, error);
}

void previous_journal_inspect(struct previous_file *file, const char *path,
                              const struct side_files *files)
{
    *file = (struct previous_file){0};
    file->exists = stat(path, &file->status) == 0;
    if (file->exists)
        journal_describe(path, files, &file->description, &file->format, &file->unreadable);
}

static bool is_same_file(const struct previous_file *file, bool exists, const struct stat *status)
{
    return exists == file->exists && (!exists || status->st_ino == file->status.st_ino);
}

bool previous_output_is_unchanged(const struct previous_output *previous, struct error *error)
{
    struct stat status;
    return (is_same_file(&previous->journal, stat(previous->journal_path, &status) == 0, &status) &&
            is_same_file(&previous->results, results_exist(previous->results_path, &status),
                         &status)) ||
           error_refuse(error, "another job is writing %s, or has just finished it",
                        previous->results_path);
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
}

bool previous_file_check(const struct previous_file *file, const char *path,
                         const struct description *description, bool force, bool *is_ours,
                         struct error *error)
{
    struct error why = file->unreadable;
    *is_ours =
        file->exists && !why.fault && description_leads_to(&file->description, description, &why);
    if (*is_ours || !file->exists || force)
        return true;
    if (file->unreadable.fault)
        return error_refuse(error, "%s; " DISCARD_ADVICE, why.message);
    if (json_object_get(file->description.options, MERGE_OPTION))
        return error_refuse(error, "%s is of an unfinished merge; run that again, " DISCARD_ADVICE,
                            path);
    return error_refuse(error, "%s is of another run: %s; " DISCARD_ADVICE, path, why.message);
}
