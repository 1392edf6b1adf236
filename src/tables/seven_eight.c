#include "tables/seven_eight.h"

enum { UPPER_ROWS = 0x00FF, LOWER_ROWS = 0xFF00 };

bool fifteen_identity(const struct table_form *form, struct shape shape, int blank, uint64_t memory,
                      struct table_identity *identity)
{
    if (!shape_equals(shape, (struct shape){4, 4}))
        return false;
    *identity = table_identity_of(form, shape, blank);
    identity->pattern_count = FIFTEEN_PATTERNS;
    identity->homes[0] = UPPER_ROWS & ~cell_bit(blank);
    identity->homes[1] = LOWER_ROWS;
    return form->bytes(identity) <= memory;
}
