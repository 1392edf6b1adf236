#include "engine/marks.h"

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
