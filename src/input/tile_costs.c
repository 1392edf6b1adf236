#include "input/tile_costs.h"

#include "engine/cost_ratios.h"
#include "input/source.h"

#define LIST_GAPS " \t\r\n,;[]()\""

static bool read_amount(struct span word, const char *what, struct ratio *amount,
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
    *amount = (struct ratio){above, below};
    return true;
}

static bool read_list(const char *at, int tiles, struct ratio *amounts, struct error *error)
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

static bool read_file(const char *path, int tiles, struct ratio *amounts, struct error *error)
{
    struct source source;
    bool read =
        source_open(&source, path, error) && source_expect_text(&source, error) &&
        (source.ended || error_refuse(error, "%s is too large for a list of costs", path)) &&
        read_list(source.scan.at, tiles, amounts, error);
    source_close(&source);
    return read;
}

static bool read_costs(const char *costs, int tiles, struct cost_ratios *ratios,
                       struct error *error)
{
    if (costs[0] == '@')
        return read_file(costs + 1, tiles, ratios->of_tile, error);
    if (cost_ratios_by_rule(ratios, costs))
        return true;
    return is_letter(costs[0]) && !strpbrk(costs, " ,")
               ? error_refuse(error,
                              "--tile-costs takes heavy, inverse, sqrt, a list or @FILE, not '%s'",
                              costs)
               : read_list(costs, tiles, ratios->of_tile, error);
}

bool tile_costs_apply(const char *costs, const char *step, struct method *method,
                      struct error *error)
{
    struct cost_ratios ratios = unit_cost_ratios();
    return (!costs || read_costs(costs, shape_cells(method->puzzle.shape) - 1, &ratios, error)) &&
           (!step || read_amount(span_of(step), "--round", &ratios.step, error)) &&
           cost_ratios_apply(&ratios, method, error);
}
