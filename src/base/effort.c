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
    }
    return NAN;
}
