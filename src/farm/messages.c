#include "farm/messages.h"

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

void task_encode(const struct task *task, struct shape shape, struct bytes *bytes)
{
    bytes_put_count(bytes, task->kind);
    bytes_put_real(bytes, task->allowance);
    if (task->kind == TASK_BOARDS) {
        put_cursor(bytes, task->pursuits);
        return;
    }
    bytes_put(bytes, task->assignment.query.board.tiles, (size_t)shape_cells(shape));
    bytes_put_integer(bytes, task->assignment.query.ceiling);
    bytes_put_integer(bytes, task->assignment.bound);
    put_cursor(bytes, task->assignment.subtrees);
}

enum task_kind task_kind_of(struct cursor message)
{
    return (enum task_kind)cursor_count_up_to(&message, TASK_SUBTREES);
}

bool task_decode(struct cursor message, struct shape shape, struct task *task)
{
    *task = (struct task){.kind = (enum task_kind)cursor_count_up_to(&message, TASK_SUBTREES)};
    task->allowance = cursor_real(&message);
    if (task->kind == TASK_BOARDS) {
        task->pursuits = cursor_sized(&message);
        return !message.failed;
    }
    const uint8_t *tiles = cursor_take(&message, (size_t)shape_cells(shape));
    if (tiles)
        memcpy(task->assignment.query.board.tiles, tiles, (size_t)shape_cells(shape));
    task->assignment.query.ceiling = cursor_integer(&message);
    task->assignment.bound = cursor_integer(&message);
    task->assignment.subtrees = cursor_sized(&message);
    return !message.failed;
}

void report_encode(const struct report *report, struct bytes *bytes)
{
    bytes_put_real(bytes, report->busy_seconds);
    bytes_put_count(bytes, report->generated);
    put_cursor(bytes, report->failure);
    bytes_put_count(bytes, report->answer_count);
    put_cursor(bytes, report->answers);
    put_cursor(bytes, report->to_open);
    put_cursor(bytes, report->split);
    put_cursor(bytes, report->findings);
}

bool report_decode(struct cursor message, struct report *report)
{
    report->busy_seconds = cursor_real(&message);
    report->generated = cursor_count(&message);
    report->failure = cursor_sized(&message);
    report->answer_count = cursor_count(&message);
    report->answers = cursor_sized(&message);
    report->to_open = cursor_sized(&message);
    report->split = cursor_sized(&message);
    report->findings = cursor_sized(&message);
    return !message.failed;
}

void findings_encode(const struct findings *findings, struct bytes *bytes)
{
    effort_encode(findings->effort, bytes);
    bytes_put_integer(bytes, findings->overflow);
    bytes_put_integer(bytes, findings->cost);
    put_cursor(bytes, cursor_over(&findings->before));
    put_cursor(bytes, cursor_over(&findings->moves));
    put_cursor(bytes, cursor_over(&findings->after));
}

bool findings_decode(struct cursor encoded, struct findings *findings)
{
    findings_clear(findings);
    findings->effort = effort_decode(&encoded);
    findings->overflow = cursor_integer(&encoded);
    findings->cost = cursor_integer(&encoded);
    copy_sized(&encoded, &findings->before);
    copy_sized(&encoded, &findings->moves);
    copy_sized(&encoded, &findings->after);
    return !encoded.failed && !findings_failed(findings);
}

void pursuit_list_put(struct bytes *list, const struct pursuit *pursuit, const struct terms *terms,
                      struct bytes *scratch)
{
    scratch->size = 0;
    pursuit_encode(pursuit, terms, scratch);
    put_cursor(list, cursor_over(scratch));
}
