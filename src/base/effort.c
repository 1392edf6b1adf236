#include "base/effort.h"

#include <math.h>

double iteration_measure(const struct iteration *iteration, tilestar_measure measure, int64_t scale)
{
    switch (measure) {
    case TILESTAR_BOUND:
        return (double)iteration->bound / (double)scale;
    case TILESTAR_EXPANDED:
        return (double)iteration->effort.expanded;
    case TILESTAR_GENERATED:
        return (double)iteration->effort.generated;
    case TILESTAR_SECONDS:
        return iteration->effort.seconds;
    case TILESTAR_COMPLETE:
        return iteration->complete;
    case TILESTAR_WIDTH:
        return iteration->width;
    }
    return NAN;
}

int width_doublings(uint32_t width)
{
    int doublings = 0;
    while ((uint64_t)1 << doublings < width)
        doublings++;
    return doublings;
}

size_t iterations_reaching(const struct iteration *iterations, size_t count, uint64_t most_nodes)
{
    uint64_t nodes = 0;
    for (size_t at = 0; most_nodes && at < count && iterations[at].complete; at++) {
        nodes += iterations[at].effort.generated;
        if (nodes >= most_nodes)
            return at + 1;
    }
    return 0;
}
