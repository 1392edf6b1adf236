#include "engine/cost_ratios.h"

#include <math.h>
#include <strings.h>

#define LARGEST_SCALED_COST ((double)LARGEST_TILE_COST)
#define LARGEST_EXACT_SCALE INT64_C(1000000000000)
#define ROUNDED_SCALE INT64_C(1000000000)

struct cost_ratios unit_cost_ratios(void)
{
    struct cost_ratios ratios = {.step = {0, 1}};
    for (int tile = 1; tile < MAX_CELLS; tile++)
        ratios.of_tile[tile] = (struct ratio){1, 1};
    return ratios;
}

bool cost_ratios_by_rule(struct cost_ratios *ratios, const char *name)
{
    bool is_heavy = strcasecmp(name, "heavy") == 0, is_inverse = strcasecmp(name, "inverse") == 0;
    if (!is_heavy && !is_inverse && strcasecmp(name, "sqrt") != 0)
        return false;
    for (int tile = 1; tile < MAX_CELLS; tile++)
        ratios->of_tile[tile] = is_heavy     ? (struct ratio){tile, 1}
                                : is_inverse ? (struct ratio){1, tile}
                                             : (struct ratio){sqrt(tile), 1};
    return true;
}

static double value_of(struct ratio ratio)
{
    return ratio.above / ratio.below;
}

/** In lowest terms; 0 if none is small enough. */
static int64_t denominator_of(struct ratio ratio)
{
    // The least power of ten that makes both whole, to the precision of a double.
    for (int64_t power = 1; power <= LARGEST_EXACT_SCALE; power *= 10) {
        double top = ratio.above * (double)power, bottom = ratio.below * (double)power;
        if (top > 0x1p50 || bottom > 0x1p50)
            break;
        if (fabs(top - round(top)) <= 0x1p-51 * top &&
            fabs(bottom - round(bottom)) <= 0x1p-51 * bottom)
            return llround(bottom) / common_divisor(llround(top), llround(bottom));
    }
    return 0;
}

static int64_t choose_scale(const struct cost_ratios *ratios, int tiles)
{
    int64_t scale = 1;
    double largest = 0;
    for (int tile = 0; tile <= tiles; tile++) {
        struct ratio ratio = tile ? ratios->of_tile[tile] : ratios->step;
        int64_t denominator = denominator_of(ratio);
        if (!denominator ||
            scale / common_divisor(scale, denominator) > LARGEST_EXACT_SCALE / denominator)
            return ROUNDED_SCALE;
        scale = scale / common_divisor(scale, denominator) * denominator;
        largest = fmax(largest, value_of(ratio));
    }
    return scale > ROUNDED_SCALE && largest * (double)scale > LARGEST_SCALED_COST ? ROUNDED_SCALE
                                                                                  : scale;
}

bool cost_ratios_apply(const struct cost_ratios *ratios, struct method *method, struct error *error)
{
    struct puzzle puzzle = method->puzzle;
    int tiles = shape_cells(puzzle.shape) - 1;
    double scale = (double)(puzzle.cost_scale = choose_scale(ratios, tiles));
    double step = value_of(ratios->step);
    for (int tile = 1; tile <= tiles; tile++) {
        double value = value_of(ratios->of_tile[tile]);
        if (value * scale > LARGEST_SCALED_COST)
            return error_refuse(
                error, "the cost of tile %d, %g, is too large to sum; the limit is %g here", tile,
                value, LARGEST_SCALED_COST / scale);
        if ((puzzle.tile_cost[tile] = llround(value * scale)) == 0)
            return error_refuse(error, "the cost of tile %d, %g, rounds to zero", tile, value);
        if (value < step)
            return error_refuse(error, "--round %g would make the cost of tile %d, %g, zero", step,
                                tile, value);
    }
    method->puzzle = puzzle;
    method->round_step = llround(step * scale);
    return true;
}
