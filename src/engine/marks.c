#include "engine/marks.h"

enum { OUTLINE_MARKS = 128 };

struct spot marks_spot(struct marks marks, uint32_t root)
{
    struct spot spot = {.ahead = marks};
    for (const struct mark *end = marks.end; spot.ahead.first < end;) {
        const struct mark *middle = spot.ahead.first + (end - spot.ahead.first) / 2;
        if (middle->root <= root)
            spot.ahead.first = middle + 1;
        else
            end = middle;
    }
    if (spot.ahead.first > marks.first)
        spot.behind = spot.ahead.first[-1];
    spot.expanded = (double)spot.behind.expanded;
    const struct mark *next = spot.ahead.first;
    if (next < marks.end)
        spot.expanded += (double)(next->expanded - spot.behind.expanded) *
                         (root - spot.behind.root) / (next->root - spot.behind.root);
    return spot;
}

void marks_append(struct bytes *list, uint64_t expanded, struct marks more)
{
    size_t count = marks_count(more);
    struct mark *room = count ? bytes_extend(list, count * sizeof *room) : NULL;
    float shift = (float)expanded;
    for (size_t at = 0; room && at < count; at++)
        room[at] = (struct mark){more.first[at].root, shift + more.first[at].expanded};
}

void marks_thin(struct bytes *list, size_t enough)
{
    struct mark *marks = (struct mark *)(void *)list->data;
    size_t count = list->size / sizeof *marks, kept = 0;
    if (count <= 2 * enough)
        return;
    double gap = (double)marks[count - 1].expanded / (double)enough, due = gap;
    for (size_t at = 0; at < count; at++)
        if (marks[at].expanded >= due) {
            marks[kept++] = marks[at];
            due = marks[at].expanded + gap;
        }
    list->size = kept * sizeof *marks;
}

// Strides over the marks, since rank 0 keeps all waiting meanwhile.
void marks_outline(struct marks marks, struct bytes *outline)
{
    outline->size = 0;
    size_t count = marks_count(marks), stride = count / OUTLINE_MARKS + 1;
    for (size_t at = (count - 1) % stride; at < count; at += stride)
        bytes_put(outline, &marks.first[at], sizeof(struct mark));
}

void marks_encode(struct marks marks, struct bytes *bytes)
{
    bytes_put_count(bytes, marks_count(marks));
    for (const struct mark *mark = marks.first; mark < marks.end; mark++) {
        bytes_put_count(bytes, mark->root);
        bytes_put_count(bytes, (uint64_t)mark->expanded);
    }
}

void marks_decode(struct cursor *cursor, struct bytes *list)
{
    for (uint64_t left = cursor_count(cursor); left && !cursor->failed; left--) {
        struct mark mark = {.root = (uint32_t)cursor_count_up_to(cursor, UINT32_MAX)};
        mark.expanded = (float)cursor_count_up_to(cursor, INT64_MAX);
        bytes_put(list, &mark, sizeof mark);
    }
}
