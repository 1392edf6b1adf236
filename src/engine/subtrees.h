// Parts of a board's search tree, named so that any thread of any rank can find them.
// A list of them is a run of bytes, in the order in which one thread would search them.
#pragma once

#include "base/bytes.h"

/** With `depth` 0, the `count` roots of the board's frontier from number `first` on.
 *  Otherwise `count` is 1, and this is the subtree that `moves` lead to from root `first`. */
struct subtrees {
    uint32_t first, count, depth;
    const uint8_t *moves; // a byte each; borrowed
};

void subtrees_put(struct bytes *list, struct subtrees subtrees);
/** Appends what is left of a list: `current`, unless its count is 0, and then `rest`. */
void subtrees_put_rest(struct bytes *list, struct subtrees current, struct cursor rest);
/** False at the end of the list. */
bool subtrees_next(struct cursor *list, struct subtrees *subtrees);
/** Whether `a` is searched before `b`. They must not overlap. */
bool subtrees_precede(struct subtrees a, struct subtrees b);

/** How many subtrees: whole roots of the frontier, and branches left over inside roots. */
struct portion {
    uint64_t roots, branches;
};

struct portion subtrees_portion(struct cursor list);
/** How many branches at the end of `list` also end `other`. */
uint64_t subtrees_common_end(struct cursor list, struct cursor other);
