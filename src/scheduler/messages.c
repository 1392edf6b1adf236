#include "scheduler/messages.h"

#include <string.h>

static void put_cursor(struct bytes *bytes, struct cursor cursor)
{
    bytes_put_sized(bytes, cursor.data, cursor.size);
    bytes->failed |= cursor.failed;
}

static void copy_sized(struct cursor *cursor, struct bytes *copy)
{
    struct cursor part = cursor_sized(cursor);
    bytes_put(copy, part.data, part.size);
}

static void put_assignment(struct bytes *bytes, const struct assignment *assignment,
                           struct shape shape)
{
    bytes_put(bytes, assignment->query.board.tiles, (size_t)shape_cells(shape));
    bytes_put_integer(bytes, assignment->query.ceiling);
    bytes_put_integer(bytes, assignment->bound);
    put_cursor(bytes, assignment->subtrees);
}

static struct assignment take_assignment(struct cursor *message, struct shape shape)
{
    struct assignment assignment = {0};
    const uint8_t *tiles = cursor_take(message, (size_t)shape_cells(shape));
    if (tiles)
        memcpy(assignment.query.board.tiles, tiles, (size_t)shape_cells(shape));
    assignment.query.ceiling = cursor_integer(message);
    assignment.bound = cursor_integer(message);
    assignment.subtrees = cursor_sized(message);
    return assignment;
}

static void put_haul(struct bytes *bytes, const struct haul *haul)
{
    put_cursor(bytes, haul->result);
    bytes_put_count(bytes, haul->made.roots_begun);
    bytes_put_count(bytes, haul->made.roots_left);
    bytes_put_real(bytes, haul->made.seconds);
}

static struct haul take_haul(struct cursor *message)
{
    struct haul haul = {.result = cursor_sized(message)};
    haul.made.roots_begun = cursor_count(message);
    haul.made.roots_left = cursor_count(message);
    haul.made.seconds = cursor_real(message);
    return haul;
}

void task_encode(const struct task *task, struct shape shape, struct bytes *bytes)
{
    bytes_put_count(bytes, task->kind);
    bytes_put_real(bytes, task->time_slice);
    if (task->kind == TASK_BOARDS)
        put_cursor(bytes, task->searches);
    else
        put_assignment(bytes, &task->assignment, shape);
}

bool task_decode(struct cursor message, struct shape shape, struct task *task)
{
    *task = (struct task){.kind = (enum task_kind)cursor_count_up_to(&message, TASK_SUBTREES)};
    task->time_slice = cursor_real(&message);
    if (task->kind == TASK_BOARDS)
        task->searches = cursor_sized(&message);
    else
        task->assignment = take_assignment(&message, shape);
    return !message.failed;
}

void report_encode(const struct report *report, struct bytes *bytes)
{
    bytes_put_real(bytes, report->busy_seconds);
    bytes_put_count(bytes, report->generated);
    put_cursor(bytes, report->failure);
    bytes_put_count(bytes, report->answer_count);
    put_cursor(bytes, report->answers);
    put_cursor(bytes, report->to_expand);
    put_cursor(bytes, report->split);
    put_haul(bytes, &report->haul);
}

bool report_decode(struct cursor message, struct report *report)
{
    report->busy_seconds = cursor_real(&message);
    report->generated = cursor_count(&message);
    report->failure = cursor_sized(&message);
    report->answer_count = cursor_count(&message);
    report->answers = cursor_sized(&message);
    report->to_expand = cursor_sized(&message);
    report->split = cursor_sized(&message);
    report->haul = take_haul(&message);
    return !message.failed;
}

void task_result_encode(const struct task_result *result, struct bytes *bytes)
{
    effort_encode(result->effort, bytes);
    bytes_put_integer(bytes, result->overflow);
    bytes_put_integer(bytes, result->cost);
    put_cursor(bytes, cursor_over(&result->before));
    put_cursor(bytes, cursor_over(&result->moves));
    put_cursor(bytes, cursor_over(&result->after));
    put_cursor(bytes, cursor_over(&result->marks));
}

bool task_result_next(struct cursor *run, struct task_result *result)
{
    task_result_clear(result);
    result->effort = effort_decode(run);
    result->overflow = cursor_integer(run);
    result->cost = cursor_integer(run);
    copy_sized(run, &result->before);
    copy_sized(run, &result->moves);
    copy_sized(run, &result->after);
    copy_sized(run, &result->marks);
    return !run->failed && !task_result_failed(result);
}

void lot_encode(const struct lot *lot, struct shape shape, struct bytes *bytes)
{
    bytes_put_count(bytes, lot->serial);
    put_assignment(bytes, &lot->assignment, shape);
    bytes_put_integer(bytes, lot->floor);
    bytes_put_count(bytes, lot->branch_and_bound);
    bytes_put_real(bytes, lot->pace.aim);
    bytes_put_real(bytes, lot->pace.root_seconds);
    bytes_put_count(bytes, lot->pace.runs_short);
    bytes_put_count(bytes, lot->pace.has_plenty);
    bytes_put_real(bytes, lot->budget);
    put_cursor(bytes, lot->cuts);
}

struct lot lot_decode(struct cursor message, struct shape shape)
{
    struct lot lot = {.serial = cursor_count(&message)};
    lot.assignment = take_assignment(&message, shape);
    lot.floor = cursor_integer(&message);
    lot.branch_and_bound = cursor_count(&message);
    lot.pace.aim = cursor_real(&message);
    lot.pace.root_seconds = cursor_real(&message);
    lot.pace.runs_short = cursor_count(&message);
    lot.pace.has_plenty = cursor_count(&message);
    lot.budget = cursor_real(&message);
    lot.cuts = cursor_sized(&message);
    return lot;
}

void lot_report_encode(const struct lot_report *report, struct bytes *bytes)
{
    bytes_put_count(bytes, report->serial);
    bytes_put_count(bytes, report->stage);
    put_cursor(bytes, report->failure);
    put_haul(bytes, &report->haul);
    put_cursor(bytes, report->shares);
}

bool lot_report_decode(struct cursor message, struct lot_report *report)
{
    report->serial = cursor_count(&message);
    report->stage = (enum lot_stage)cursor_count_up_to(&message, LOT_OVER);
    report->failure = cursor_sized(&message);
    report->haul = take_haul(&message);
    report->shares = cursor_sized(&message);
    return !message.failed;
}

void share_put(struct bytes *run, struct share share)
{
    bytes_put_count(run, (uint64_t)share.worker);
    bytes_put_count(run, share.generated);
    bytes_put_real(run, share.busy_seconds);
}

struct share share_next(struct cursor *run)
{
    struct share share = {.worker = (int)cursor_count(run)};
    share.generated = cursor_count(run);
    share.busy_seconds = cursor_real(run);
    return share;
}

void board_search_list_put(struct bytes *list, const struct board_search *search,
                           const struct search_config *config, struct bytes *scratch)
{
    scratch->size = 0;
    board_search_encode(search, config, scratch);
    put_cursor(list, cursor_over(scratch));
}
