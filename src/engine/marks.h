// Where in the frontier a search spent its work. The next iteration will spend its own much the
// same way, so marks tell how to cut it evenly. They are no part of any answer, and may be lost.
#pragma once

#include "base/bytes.h"

/** When the search was in this root, it had expanded so many nodes. */
struct mark {
    uint32_t root;
    float expanded; // rough, to keep messages short
};

/** In search order. Borrows. */
struct marks {
    const struct mark *first, *end;
};

static inline struct marks marks_in(const struct bytes *list)
{
    const struct mark *first = (const struct mark *)(const void *)list->data;
    return (struct marks){first, first ? first + list->size / sizeof *first : NULL};
}

static inline size_t marks_count(struct marks marks)
{
    return marks.first ? (size_t)(marks.end - marks.first) : 0;
}

/** A root's place among marks. Between two of them, work is taken to be spread evenly. */
struct spot {
    struct mark behind; // all zeros before the first
    struct marks ahead;
    double expanded; // before the root
};

struct spot marks_spot(struct marks marks, uint32_t root);

/** Adds the marks of a search that began after `expanded` nodes. */
void marks_append(struct bytes *list, uint64_t expanded, struct marks more);

/** If there are more than twice `enough`, keeps at most that many, about evenly apart in work. */
void marks_thin(struct bytes *list, size_t enough);

/** Replaces the contents of `outline` with a few of the marks, the last among them. */
void marks_outline(struct marks marks, struct bytes *outline);

void marks_encode(struct marks marks, struct bytes *bytes);
/** Adds to `list`. */
void marks_decode(struct cursor *cursor, struct bytes *list);
