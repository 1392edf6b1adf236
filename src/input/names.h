// What the name of a column, or a JSON key, says about its values.
#pragma once

#include <stdint.h>

#include "input/span.h"

enum { MAX_FIELDS = 1024 };

#define NO_VALUES "none null nan n/a na -" // what a field without a value may hold

enum role {
    ROLE_NONE,
    ROLE_BOARD,
    ROLE_GOAL,
    ROLE_ID,
    ROLE_ANSWER, // a length or moves
    ROLE_COST,
    ROLE_SIZE,
    ROLE_ROWS,
    ROLE_COLUMNS,
    ROLES
};

struct meaning {
    enum role role;
    bool plain; // no other word qualifies it, as "next" does in "next_state"
};

struct meaning name_meaning(struct span text);

/** Equal for texts that differ only in letter case and punctuation. */
uint64_t name_key(struct span text);

struct name {
    struct excerpt shown;
    struct meaning meaning;
    uint64_t exact, key, last_key; // of "a.b": the text itself, its key, and the key of "b"
    uint64_t stem;                 // its key with the digits left out
    int numbers[2]; // that it holds, as in "t7" or "r2c3", row first; -1 where it has none
};

/** `last` is the innermost key of a JSON path, else the whole text. */
struct name name_from(struct span text, struct span last);

struct header {
    int count;
    struct name names[MAX_FIELDS];
};

/** The names, with commas between them, as far as they fit a message. */
struct name_list {
    char text[400];
};

struct name_list header_list(const struct header *header);
