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
    bytes_put_count(bytes, assignment->query.barred_moves);
    bytes_put_integer(bytes, assignment->bound);
    put_cursor(bytes, assignment->subtrees);
    choice_encode(&assignment->choice, bytes);
    bytes_put_count(bytes, assignment->beam_width);
}

static struct assignment take_assignment(struct cursor *message, struct shape shape)
{
    struct assignment assignment = {0};
    const uint8_t *tiles = cursor_take(message, (size_t)shape_cells(shape));
    if (tiles)
        memcpy(assignment.query.board.tiles, tiles, (size_t)shape_cells(shape));
    assignment.query.ceiling = cursor_integer(message);
    assignment.query.barred_moves = (uint8_t)cursor_count_up_to(message, UINT8_MAX);
    assignment.bound = cursor_integer(message);
    assignment.subtrees = cursor_sized(message);
    assignment.choice = choice_decode(message);
    assignment.beam_width = (uint32_t)cursor_count_up_to(message, GREATEST_BEAM_WIDTH);
    return assignment;
}

void task_encode(const struct task *task, struct shape shape, struct bytes *bytes)
{
    bytes_put_count(bytes, task->kind);
    bytes_put_real(bytes, task->time_slice);
    if (task->kind == TASK_SUBTREES)
        put_assignment(bytes, &task->assignment, shape);
    else
        put_cursor(bytes, task->kind == TASK_BOARDS ? task->searches : task->order);
}

bool task_decode(struct cursor message, struct shape shape, struct task *task)
{
    *task = (struct task){.kind = (enum task_kind)cursor_count_up_to(&message, TASK_PACK)};
    task->time_slice = cursor_real(&message);
    if (task->kind == TASK_SUBTREES)
        task->assignment = take_assignment(&message, shape);
    else
        *(task->kind == TASK_BOARDS ? &task->searches : &task->order) = cursor_sized(&message);
    return !message.failed;
}

void report_encode(const struct report *report, struct bytes *bytes)
{
    bytes_put_real(bytes, report->busy_seconds);
    bytes_put_count(bytes, report->generated);
    put_cursor(bytes, report->failure);
    put_cursor(bytes, report->receipt);
    bytes_put_count(bytes, report->answer_count);
    put_cursor(bytes, report->answers);
    put_cursor(bytes, report->to_expand);
    put_cursor(bytes, report->split);
    put_cursor(bytes, report->result);
}

bool report_decode(struct cursor message, struct report *report)
{
    report->busy_seconds = cursor_real(&message);
    report->generated = cursor_count(&message);
    report->failure = cursor_sized(&message);
    report->receipt = cursor_sized(&message);
    report->answer_count = cursor_count(&message);
    report->answers = cursor_sized(&message);
    report->to_expand = cursor_sized(&message);
    report->split = cursor_sized(&message);
    report->result = cursor_sized(&message);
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
    choice_encode(&result->choice, bytes);
}

bool task_result_decode(struct cursor encoded, struct task_result *result)
{
    task_result_clear(result);
    result->effort = effort_decode(&encoded);
    result->overflow = cursor_integer(&encoded);
    result->cost = cursor_integer(&encoded);
    copy_sized(&encoded, &result->before);
    copy_sized(&encoded, &result->moves);
    copy_sized(&encoded, &result->after);
    result->choice = choice_decode(&encoded);
    return !encoded.failed && !task_result_failed(result);
}

void board_search_list_put(struct bytes *list, const struct board_search *search,
                           const struct search_config *config, struct bytes *scratch)
{
    scratch->size = 0;
    board_search_encode(search, config, scratch);
    put_cursor(list, cursor_over(scratch));
}
