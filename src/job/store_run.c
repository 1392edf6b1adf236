#include "job/store_state.h"

#include "base/clock.h"
#include "base/files.h"
#include "store/recovery.h"
#include "store/upgrade.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define RECORD_GAP_PER_SECOND 0.05 // records of the attempt thin out as it grows old

static void show_upgrade(void *context, double share_done)
{
    const struct console *console = ((struct store_run *)context)->plan.console;
    console->task_progress(console->context, "upgrading the journal", share_done);
}

// Its logs have a tag of their own, and so count as those of an earlier attempt.
static bool upgrade(struct store_run *run, struct error *error)
{
    struct side_files files;
    struct log_writer logs;
    if (!side_files_init(&files, run->index.files.output, error))
        return false;
    size_t logs_before = run->index.log_names.count;
    log_writer_init(&logs, &files, run->plan.description, 0, 1);
    bool upgraded = upgrade_journal(
        &run->index, &logs, (struct upgrade_progress){show_upgrade, run, run->plan.console->stop},
        error);
    log_writer_free(&logs);
    run->has_progressed = upgraded || run->index.log_names.count > logs_before;
    if (!upgraded && error->fault == FAULT_STOPPED && run->has_progressed)
        error_set(error, FAULT_STOPPED,
                  "stopped early, while upgrading the journal; progress was saved, so run the same "
                  "command to go on");
    return upgraded;
}

static bool read_side_files(struct store_run *run, struct error *error)
{
    const struct store_plan *plan = &run->plan;
    enum frame_format format =
        plan->keeps_journal ? plan->previous->journal.format : FORMAT_UNKNOWN;
    if (!side_files_make_folder(&run->index.files, error) ||
        !index_recover(&run->index, format == FORMAT_OF_STORE ? plan->previous->journal_path : NULL,
                       plan->console->stop, error) ||
        (format == FORMAT_OF_ANSWERS && !upgrade(run, error)))
        return false;
    if (run->index.damaged_bytes)
        console_notice(plan->console,
                       "the files beside %s are damaged in %" PRIu64
                       " bytes; any work that only those held is done again",
                       run->index.files.output, run->index.damaged_bytes);
    return true;
}

struct store_run *store_run_open(const struct store_plan *plan, struct error *error)
{
    struct side_files files;
    if (!side_files_init(&files, plan->previous->results_path, error))
        return NULL;
    struct store_run *run = calloc(1, sizeof *run);
    if (!run) {
        (void)error_no_memory(error);
        return NULL;
    }
    run->plan = *plan;
    index_init(&run->index, &files);
    run->index.description = description_copy(plan->work);
    if (read_side_files(run, error))
        return run;
    store_run_close(run);
    return NULL;
}

void store_run_close(struct store_run *run)
{
    if (!run)
        return;
    packing_free(run);
    segment_reader_destroy(run->dealing.reader);
    index_journal_close(&run->journal);
    index_free(&run->index);
    bytes_free(&run->segments);
    bytes_free(&run->replaced);
    bytes_free(&run->scratch);
    answer_free(&run->answer);
    free(run);
}

struct history *store_run_history(struct store_run *run)
{
    return &run->index.history;
}

/** Where locks fail, another job's taking over is the cause of whatever went wrong. */
static bool fail(const struct store_run *run, struct error *error)
{
    if (run->journal.file.path)
        frame_file_keeps_its_name(&run->journal.file, error);
    return false;
}

static void remove_if_unused(struct store_run *run, struct log_name name)
{
    char path[PATH_MAX];
    const struct log_state *log = index_log(&run->index, name);
    bool is_complete =
        !is_of_this_attempt(run, name) || (log->is_closed && log->frames == log->synced_frames);
    // A job that has taken over may need it.
    if (!log->users && is_complete &&
        frame_file_keeps_its_name(&run->journal.file, &(struct error){0}))
        unlink(log_path(&run->index.files, name, path));
}

bool store_run_begin(struct store_run *run, struct bytes *setup, struct error *error)
{
    char path[PATH_MAX];
    const struct side_files *files = &run->index.files;
    // Where locks fail, the job that this takes over from has gone on since the logs were read.
    if (!index_journal_create(&run->journal, &run->index, error) ||
        !index_recover(&run->index, NULL, run->plan.console->stop, error) ||
        !open_boards_count(run, error))
        return fail(run, error);
    side_files_remove_drafts(files);
    unlink(side_path(files, PART_SUFFIX, path)); // the first release's draft
    for (size_t number = 0; number < run->index.log_names.count; number++)
        remove_if_unused(run, index_log_name(&run->index, number));
    store_setup_encode(files, &run->index.description, run->plan.sources, &run->plan.boards, setup);
    return ((!setup->failed || error_no_memory(error)) && packing_begin(run, error)) ||
           fail(run, error);
}

static bool take_entry(struct store_run *run, const struct index_entry *entry, struct error *error)
{
    bool is_packed = entry->kind == ENTRY_SEGMENT;
    struct bytes old = {0};
    bool added = index_add(&run->index, entry, &old) && !old.failed;
    entry_encode(entry, &run->journal.entries);
    if (is_packed) {
        entry_encode(entry, &run->replaced);
        bytes_put_sized(&run->replaced, old.data, old.size);
        packing_note(run, entry);
    } else {
        state_of(run, entry->segment)->open -= entry->summary.boards;
        run->dealing.in_flight -= entry->summary.boards;
        run->done += entry->summary.boards;
    }
    run->has_progressed = true;
    bytes_free(&old);
    return (added && !run->replaced.failed) || error_no_memory(error);
}

static bool take_news(struct store_run *run, const uint8_t *data, struct error *error)
{
    struct sync_news news;
    memcpy(&news, data, sizeof news);
    struct log_state *log = index_log(&run->index, news.log);
    if (!log)
        return error_no_memory(error);
    log->synced_end = news.end;
    log->synced_frames = news.frames;
    log->is_closed = news.is_closed;
    remove_if_unused(run, news.log);
    return true;
}

static bool take_part(struct store_run *run, enum receipt_part part, struct cursor contents,
                      struct error *error)
{
    bool taken = true;
    switch (part) {
    case RECEIPT_ENTRIES:
        for (struct index_entry entry; taken && entry_next(&contents, &entry);)
            taken = take_entry(run, &entry, error);
        return taken;
    case RECEIPT_SYNCED:
        while (taken && contents.size >= sizeof(struct sync_news))
            taken = take_news(run, cursor_take(&contents, sizeof(struct sync_news)), error);
        return taken;
    case RECEIPT_DAMAGED:
        return open_boards_take_back(run, contents, error);
    case RECEIPT_DEEPEST:
        if (run->plan.glimpse &&
            answer_decode(&contents, run->plan.description->puzzle.shape, &run->answer))
            run->plan.glimpse(run->plan.context, &run->answer);
        return true;
    default:
        return error_fail(error, "%.*s", (int)contents.size, (const char *)contents.data);
    }
}

static bool take_receipt(void *context, struct cursor receipt, struct error *error)
{
    struct store_run *run = context;
    run->has_news = true;
    while (cursor_has_more(&receipt)) {
        enum receipt_part part = (enum receipt_part)cursor_count(&receipt);
        if (!take_part(run, part, cursor_sized(&receipt), error))
            return false;
    }
    return !receipt.failed || error_no_memory(error);
}

// Of split boards, which end on rank 0.
static bool take_answers(void *context, struct cursor answers, struct error *error)
{
    struct store_run *run = context;
    struct bytes receipt = {0};
    bool taken = run->own->calls.keep(run->own, answers, &receipt, error) &&
                 take_receipt(run, cursor_over(&receipt), error);
    bytes_free(&receipt);
    return taken;
}

static bool take_checkpoint(void *context, uint64_t number, struct cursor search,
                            struct error *error)
{
    struct store_run *run = context;
    run->has_checkpoint = true;
    return index_journal_add_checkpoint(&run->journal, number, search, error);
}

/** Lets go of the answers whose packed segments are synced. */
static void release_replaced(struct store_run *run)
{
    struct cursor queue = cursor_over(&run->replaced);
    cursor_take(&queue, run->replaced_start);
    for (struct index_entry packed, entry;
         entry_next(&queue, &packed) && is_synced(run, &packed);) {
        for (struct cursor old = cursor_sized(&queue); entry_next(&old, &entry);) {
            index_log(&run->index, entry.log)->users--;
            remove_if_unused(run, entry.log);
        }
        run->replaced_start = run->replaced.size - queue.size;
    }
    if (run->replaced_start > run->replaced.size / 2) {
        run->replaced.size -= run->replaced_start;
        memmove(run->replaced.data, run->replaced.data + run->replaced_start, run->replaced.size);
        run->replaced_start = 0;
    }
}

static void show_progress(struct store_run *run, double now)
{
    const struct console *console = run->plan.console;
    uint64_t total = run->plan.description->board_count;
    const struct board_search *longest = master_longest_board(run->scheduling->master).search;
    if (longest && run->plan.glimpse)
        run->plan.glimpse(run->plan.context, &longest->answer);
    if (run->done < total)
        run->all_done_at = now;
    if (now - run->all_done_at > SYNC_SECONDS)
        console->task_progress(
            console->context, run->plan.is_merge ? "merging" : "writing the results",
            (double)run->packing.copied / (double)segment_count(run->plan.description));
    else if (!run->plan.is_merge)
        scheduling_show(
            run->scheduling,
            (struct progress){run->done, total, run->done_before, .seconds = now - run->began},
            false, console);
}

static bool record_attempt(struct store_run *run, struct error *error)
{
    struct history *history = &run->index.history;
    return run->plan.is_merge ||
           ((scheduling_record(run->scheduling, &history->attempts[history->count - 1]) ||
             error_no_memory(error)) &&
            index_journal_add_attempt(&run->journal, history, history->count - 1, error));
}

static bool start_syncs(struct store_run *run, double now, struct error *error)
{
    if (now >= run->record_due) {
        run->record_due = now + RECORD_GAP_PER_SECOND * (now - run->began);
        if (!record_attempt(run, error))
            return false;
    }
    return index_journal_sync(&run->journal, false, error);
}

static bool step(void *context, bool *more, struct error *error)
{
    struct store_run *run = context;
    double now = clock_seconds();
    if (now >= run->progress_due) {
        run->progress_due = now + PROGRESS_SECONDS;
        show_progress(run, now);
        if (!frame_file_keeps_its_name(&run->journal.file, error) ||
            !index_journal_flush(&run->journal, error))
            return false;
    }
    if (now >= run->sync_due) {
        run->sync_due = now + SYNC_SECONDS;
        if (!start_syncs(run, now, error))
            return false;
    }
    if (!run->has_news)
        return true;
    release_replaced(run);
    return packing_step(run, more, error);
}

bool store_run_work(struct store_run *run, const struct scheduling *scheduling,
                    struct store_worker *own, struct error *error)
{
    run->scheduling = scheduling;
    run->own = own;
    run->began = run->all_done_at = clock_seconds();
    run->sync_due = run->began + SYNC_SECONDS;
    struct work_source source = {
        open_boards_supply,       open_boards_left, take_answers, take_checkpoint, run,
        open_boards_supply_range, packing_supply,   take_receipt};
    struct error outcome = {0};
    master_run(scheduling->master, &source, step, &outcome);
    // A stop that came with the last segment is too late.
    bool is_copied = run->packing.copied == segment_count(run->plan.description) &&
                     (outcome.fault == FAULT_NONE || outcome.fault == FAULT_STOPPED);
    bool recorded =
        record_attempt(run, error) && (is_copied ? index_journal_flush(&run->journal, error)
                                                 : index_journal_sync(&run->journal, true, error));
    if (is_copied && recorded)
        return true;
    if (outcome.fault == FAULT_FAILED || outcome.fault == FAULT_REFUSED)
        *error = outcome;
    else if (recorded)
        error_set_resumable(error, run->plan.is_merge ? packing_boards_packed(run) : run->done,
                            run->has_progressed || (run->has_checkpoint &&
                                                    scheduling_has_searched_subtrees(scheduling)));
    return fail(run, error);
}

const struct store_totals *store_run_totals(const struct store_run *run)
{
    return &run->packing.totals;
}

bool store_run_finish(struct store_run *run, const struct history *history, struct error *error)
{
    struct packing *packing = &run->packing;
    const struct side_files *files = &run->index.files;
    if (!results_writer_finish(packing->writer, history, error) ||
        !background_sync_finish(&packing->sync, error) ||
        !frame_file_keeps_its_name(&run->journal.file, error) ||
        !publish_file(packing->draft.path, files->output, error))
        return fail(run, error);
    if (!frame_file_keeps_its_name(&run->journal.file, &(struct error){0}))
        return true; // the side files are now another job's
    if (!remove_file(run->journal.file.path, error))
        return false;
    // NFS keeps a file that is open, and with it the folder.
    log_reader_free(&packing->logs);
    side_files_remove_folder(files);
    return true;
}
