#include "base/random.h"

static uint64_t random_next(struct random *random)
{
    return hash_add(random->drawn++, random->key);
}

uint64_t random_below(struct random *random, uint64_t limit)
{
    uint64_t uneven = -limit % limit; // draws below this would favour small results
    uint64_t draw = random_next(random);
    while (draw < uneven)
        draw = random_next(random);
    return draw % limit;
}
