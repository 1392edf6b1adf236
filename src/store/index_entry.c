#include "store/index_entry.h"

#include <string.h>

void summary_add(struct summary *summary, const struct summary *more)
{
    if (summary_at_limit(more))
        summary->least_limits = summary_at_limit(summary)
                                    ? board_limits_least(summary->least_limits, more->least_limits)
                                    : more->least_limits;
    summary->boards += more->boards;
    summary->cut_short += more->cut_short;
    for (int status = 0; status < ANSWER_STATUSES; status++)
        summary->by_status[status] += more->by_status[status];
    summary->rows = ragged_sum(summary->rows, more->rows);
}

void summary_add_answer(struct summary *summary, const struct answer *answer,
                        const struct contents *contents)
{
    struct summary one = {
        .boards = 1, .cut_short = answer->is_cut_short, .least_limits = answer->limits};
    one.by_status[answer->status] = 1;
    one.rows.iterations = contents->omit_iterations ? 0 : answer_iteration_count(answer);
    one.rows.path = contents->path && answer->status == ANSWER_SOLVED ? answer->moves.size : 0;
    summary_add(summary, &one);
}

static void put_ragged(struct bytes *bytes, struct ragged_rows rows)
{
    bytes_put_count(bytes, rows.iterations);
    bytes_put_count(bytes, rows.path);
}

static struct ragged_rows take_ragged(struct cursor *cursor)
{
    uint64_t iterations = cursor_count(cursor);
    return (struct ragged_rows){iterations, cursor_count(cursor)};
}

// Those cut short are a second digit of the bounded count, so entries without any keep their bytes.
enum { COUNT_BASE = SEGMENT_BOARDS + 1 };

static void put_counts(struct bytes *bytes, const struct summary *summary)
{
    for (int status = 0; status < ANSWER_STATUSES; status++) {
        uint64_t cut_short = status == ANSWER_BOUNDED ? summary->cut_short : 0;
        bytes_put_count(bytes, cut_short * COUNT_BASE + summary->by_status[status]);
    }
}

static void take_counts(struct cursor *cursor, struct summary *summary)
{
    for (int status = 0; status < ANSWER_STATUSES; status++) {
        uint64_t end = status == ANSWER_BOUNDED ? COUNT_BASE * COUNT_BASE : COUNT_BASE;
        uint32_t digits = (uint32_t)cursor_count_up_to(cursor, end - 1);
        summary->boards += summary->by_status[status] = digits % COUNT_BASE;
        summary->cut_short += digits / COUNT_BASE;
    }
    cursor->failed |= summary->cut_short > summary->by_status[ANSWER_BOUNDED];
}

void entry_encode(const struct index_entry *entry, struct bytes *bytes)
{
    bytes_put_count(bytes, entry->kind);
    bytes_put_count(bytes, entry->log.tag);
    bytes_put_count(bytes, entry->log.rank);
    bytes_put_count(bytes, entry->log.serial);
    bytes_put_count(bytes, entry->offset);
    if (entry->kind == ENTRY_LOG)
        return;
    bytes_put_count(bytes, entry->size);
    bytes_put_count(bytes, entry->segment);
    put_counts(bytes, &entry->summary);
    if (summary_at_limit(&entry->summary))
        board_limits_encode(entry->summary.least_limits, bytes);
    put_ragged(bytes, entry->summary.rows);
    if (entry->kind == ENTRY_SEGMENT)
        put_ragged(bytes, entry->start);
    else
        bytes_put_sized(bytes, entry->runs.data, entry->runs.size);
}

bool entry_next(struct cursor *list, struct index_entry *entry)
{
    if (!cursor_has_more(list))
        return false;
    *entry = (struct index_entry){.kind = (enum entry_kind)cursor_count_up_to(list, ENTRY_LOG)};
    entry->log.tag = cursor_count(list);
    entry->log.rank = (uint32_t)cursor_count_up_to(list, UINT32_MAX);
    entry->log.serial = (uint32_t)cursor_count_up_to(list, UINT32_MAX);
    entry->offset = cursor_count_up_to(list, INT64_MAX);
    if (entry->kind == ENTRY_LOG)
        return !list->failed;
    entry->size = cursor_count_up_to(list, UINT32_MAX);
    entry->segment = cursor_count(list);
    struct summary *summary = &entry->summary;
    take_counts(list, summary);
    if (summary_at_limit(summary))
        summary->least_limits = board_limits_decode(list);
    summary->rows = take_ragged(list);
    if (entry->kind == ENTRY_SEGMENT)
        entry->start = take_ragged(list);
    else
        entry->runs = cursor_sized(list);
    return !list->failed;
}

static void put_run(struct bytes *runs, uint64_t first, uint64_t end)
{
    if (end > first) {
        bytes_put_count(runs, first % SEGMENT_BOARDS);
        bytes_put_count(runs, end - first);
    }
}

bool entry_of_answers(struct cursor *answers, const struct description *description,
                      struct index_entry *entry, struct bytes *runs)
{
    struct answer answer = {0};
    uint64_t first = 0, end = 0;
    bool valid = true;
    *entry = (struct index_entry){.kind = ENTRY_ANSWERS};
    runs->size = 0;
    for (struct cursor ahead = *answers; cursor_has_more(&ahead); *answers = ahead) {
        valid = answer_decode(&ahead, description->puzzle.shape, &answer);
        uint64_t row = answer.number - description->first_board;
        valid &= row < description->board_count;
        if (!valid || (entry->summary.boards && row / SEGMENT_BOARDS != entry->segment))
            break;
        entry->segment = row / SEGMENT_BOARDS;
        summary_add_answer(&entry->summary, &answer, &description->contents);
        if (row != end) {
            put_run(runs, first, end);
            first = row;
        }
        end = row + 1;
    }
    put_run(runs, first, end);
    answer_free(&answer);
    entry->runs = cursor_over(runs);
    return valid && !runs->failed && !answers->failed;
}

bool entry_fits(const struct index_entry *entry, const struct description *description)
{
    if (entry->segment >= segment_count(description))
        return false;
    uint64_t size = segment_size(description, entry->segment), boards = 0;
    struct cursor runs = entry->runs;
    while (cursor_has_more(&runs)) {
        uint64_t first = cursor_count_up_to(&runs, size);
        boards += cursor_count_up_to(&runs, size - first);
    }
    return !runs.failed && entry->summary.boards <= size &&
           (entry->kind == ENTRY_SEGMENT || boards == entry->summary.boards);
}

void entry_mark(const struct index_entry *entry, bool has[SEGMENT_BOARDS])
{
    if (entry->kind == ENTRY_SEGMENT)
        memset(has, true, entry->summary.boards);
    for (struct cursor runs = entry->runs; cursor_has_more(&runs);) {
        uint64_t first = cursor_count(&runs);
        memset(has + first, true, cursor_count(&runs));
    }
}
