#include "input/tile_costs.h"

#include "input/source.h"

#include <math.h>

#define LARGEST_SCALED_COST ((double)LARGEST_TILE_COST)
#define LARGEST_EXACT_SCALE INT64_C(1000000000000)
#define ROUNDED_SCALE INT64_C(1000000000)
#define LIST_GAPS " \t\r\n,;[]()\""

enum { STEP = BLANK }; // the blank has no cost, so the rounding step takes its place

struct amount {
    double value;
    int64_t denominator; // in lowest terms; 0 if none is small enough
};

static struct amount fraction(double above, double below)
{
    // The least power of ten that makes both whole, to the precision of a double.
    for (int64_t power = 1; power <= LARGEST_EXACT_SCALE; power *= 10) {
        double top = above * (double)power, bottom = below * (double)power;
        if (top > 0x1p50 || bottom > 0x1p50)
            break;
        if (fabs(top - round(top)) <= 0x1p-51 * top &&
            fabs(bottom - round(bottom)) <= 0x1p-51 * bottom)
            return (struct amount){above / below,
                                   llround(bottom) / common_divisor(llround(top), llround(bottom))};
    }
    return (struct amount){above / below, 0};
}

static bool read_amount(struct span word, const char *what, struct amount *amount,
                        struct error *error)
{
    const char *slash = memchr(word.at, '/', word.size);
    double above, below = 1;
    if (!span_number(span_between(word.at, slash ? slash : span_end(word)), &above) ||
        (slash && !span_number(span_between(slash + 1, span_end(word)), &below)) || below <= 0)
        return error_refuse(error, "%s is \"%s\", which is not a number", what,
                            span_excerpt(word).text);
    if (above <= 0)
        return error_refuse(error, "%s is %s, but must be above zero", what,
                            span_excerpt(word).text);
    *amount = fraction(above, below);
    return true;
}

static bool read_list(const char *at, int tiles, struct amount *amounts, struct error *error)
{
    int count = 0;
    for (size_t size; *(at += strspn(at, LIST_GAPS)); at += size) {
        size = strcspn(at, *at == '#' ? "\r\n" : "#" LIST_GAPS);
        char what[48];
        snprintf(what, sizeof what, "the cost of tile %d", count + 1);
        if (*at != '#' && ++count <= tiles &&
            !read_amount((struct span){at, size}, what, &amounts[count], error))
            return false;
    }
    return count == tiles ||
           error_refuse(error,
                        "--tile-costs lists %d costs, but the board has %d tiles besides the blank",
                        count, tiles);
}

static bool read_file(const char *path, int tiles, struct amount *amounts, struct error *error)
{
    struct source source;
    bool read =
        source_open(&source, path, error) && source_expect_text(&source, error) &&
        (source.ended || error_refuse(error, "%s is too large for a list of costs", path)) &&
        read_list(source.scan.at, tiles, amounts, error);
    source_close(&source);
    return read;
}

static bool read_costs(const char *costs, int tiles, struct amount *amounts, struct error *error)
{
    struct span text = span_of(costs);
    if (costs[0] == '@')
        return read_file(costs + 1, tiles, amounts, error);
    if (!span_is_one_of(text, "heavy inverse sqrt"))
        return is_letter(costs[0]) && !strpbrk(costs, " ,")
                   ? error_refuse(
                         error,
                         "--tile-costs takes heavy, inverse, sqrt, a list or @FILE, not '%s'",
                         costs)
                   : read_list(costs, tiles, amounts, error);
    for (int tile = 1; tile <= tiles; tile++)
        amounts[tile] = span_is_one_of(text, "heavy")     ? fraction(tile, 1)
                        : span_is_one_of(text, "inverse") ? fraction(1, tile)
                                                          : fraction(sqrt(tile), 1);
    return true;
}

static int64_t choose_scale(const struct amount *amounts, int tiles)
{
    int64_t scale = 1;
    double largest = 0;
    for (int tile = 0; tile <= tiles; tile++) {
        int64_t denominator = amounts[tile].denominator;
        if (!denominator ||
            scale / common_divisor(scale, denominator) > LARGEST_EXACT_SCALE / denominator)
            return ROUNDED_SCALE;
        scale = scale / common_divisor(scale, denominator) * denominator;
        largest = fmax(largest, amounts[tile].value);
    }
    return scale > ROUNDED_SCALE && largest * (double)scale > LARGEST_SCALED_COST ? ROUNDED_SCALE
                                                                                  : scale;
}

bool tile_costs_apply(const char *costs, const char *step, struct method *method,
                      struct error *error)
{
    struct puzzle *puzzle = &method->puzzle;
    int tiles = shape_cells(puzzle->shape) - 1;
    struct amount amounts[MAX_CELLS] = {{0, 1}};
    for (int tile = 1; tile <= tiles; tile++)
        amounts[tile] = (struct amount){1, 1};
    if ((costs && !read_costs(costs, tiles, amounts, error)) ||
        (step && !read_amount(span_of(step), "--round", &amounts[STEP], error)))
        return false;
    double scale = (double)(puzzle->cost_scale = choose_scale(amounts, tiles));
    for (int tile = 1; tile <= tiles; tile++) {
        double value = amounts[tile].value;
        if (value * scale > LARGEST_SCALED_COST)
            return error_refuse(
                error, "the cost of tile %d, %g, is too large to sum; the limit is %g here", tile,
                value, LARGEST_SCALED_COST / scale);
        if ((puzzle->tile_cost[tile] = llround(value * scale)) == 0)
            return error_refuse(error, "the cost of tile %d, %g, rounds to zero", tile, value);
        if (value < amounts[STEP].value)
            return error_refuse(error, "--round %s would make the cost of tile %d, %g, zero", step,
                                tile, value);
    }
    method->round_step = llround(amounts[STEP].value * scale);
    return true;
}
