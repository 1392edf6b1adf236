// Options by the program's names, with their values as text.
#include "api/handles.h"

#include "base/quantities.h"
#include "puzzle/goal.h"

#include <locale.h>
#include <stdio.h>

/** Sets the options' error if it is false. */
typedef bool chooser(tilestar_options *options, const char *name, const char *value);

static bool refuse(tilestar_options *options, const char *name, const char *wanted,
                   const char *value)
{
    return error_refuse(&options->error, "--%s takes %s, not '%.100s'", name, wanted, value);
}

/** The value's place among the words, or -1 with a refusal. */
static int choose_word(tilestar_options *options, const char *name, const char *value,
                       const char *const *words, int count)
{
    struct error list;
    int word = find_word(words, count, value, strlen(value), &list);
    if (word < 0)
        refuse(options, name, list.message, value);
    return word;
}

static bool choose_algorithm(tilestar_options *options, const char *name, const char *value)
{
    int word = choose_word(options, name, value, algorithm_names, ALGORITHMS);
    if (word >= 0)
        options->method.algorithm = (enum algorithm)word;
    return word >= 0;
}

static bool choose_heuristic(tilestar_options *options, const char *name, const char *value)
{
    int word = choose_word(options, name, value, heuristic_names, HEURISTICS);
    if (word >= 0)
        options->method.heuristic = (enum heuristic)word;
    return word >= 0;
}

static bool choose_kernel(tilestar_options *options, const char *name, const char *value)
{
    int word = choose_word(options, name, value, kernel_names, KERNEL_CHOICES);
    if (word >= 0)
        options->kernel = (enum kernel_choice)word;
    return word >= 0;
}

static bool choose_copy(tilestar_options *options, const char *name, const char *value)
{
    int word = choose_word(options, name, value, (const char *const[]){"no", "yes"}, 2);
    if (word >= 0)
        options->copies_tables = word;
    return word >= 0;
}

static bool choose_goal(tilestar_options *options, const char *name, const char *value)
{
    const char *presets[GOAL_PRESETS];
    for (enum goal_preset preset = 0; preset < GOAL_PRESETS; preset++)
        presets[preset] = goal_preset_name(preset);
    int word = choose_word(options, name, value, presets, GOAL_PRESETS);
    struct puzzle *puzzle = &options->method.puzzle;
    if (word >= 0)
        puzzle->goal = goal_preset_board((enum goal_preset)word, puzzle->shape);
    return word >= 0;
}

static bool choose_bytes(tilestar_options *options, const char *name, const char *value)
{
    struct method *method = &options->method;
    return parse_bytes(value, strcmp(name, "memory") ? &method->search_memory : &method->memory) ||
           refuse(options, name, BYTES_WANTED, value);
}

static bool choose_beam_width(tilestar_options *options, const char *name, const char *value)
{
    uint64_t width;
    if (!parse_whole(value, &width) || width < 1 || width > GREATEST_BEAM_WIDTH)
        return refuse(options, name, "a whole number from 1 to 2^28", value);
    options->method.beam_width = (uint32_t)width;
    return true;
}

static bool choose_epsilon(tilestar_options *options, const char *name, const char *value)
{
    double epsilon;
    if (!parse_real(value, &epsilon) || epsilon > GREATEST_EPSILON)
        return refuse(options, name, "a number from 0 to 1000, such as 0.05", value);
    options->method.epsilon = epsilon;
    return true;
}

static bool choose_board_time(tilestar_options *options, const char *name, const char *value)
{
    double seconds;
    if (!parse_seconds(value, &seconds) || seconds <= 0)
        return refuse(options, name, SECONDS_WANTED, value);
    options->limits.seconds = seconds;
    return true;
}

static bool choose_board_nodes(tilestar_options *options, const char *name, const char *value)
{
    uint64_t nodes;
    if (!parse_whole(value, &nodes) || nodes < 1)
        return refuse(options, name, "a whole number above zero, such as 1e9", value);
    options->limits.nodes = nodes;
    return true;
}

static bool choose_partition(tilestar_options *options, const char *name, const char *value)
{
    (void)name;
    return tilestar_options_set_partition(options, value) == TILESTAR_OK;
}

static bool choose_folder(tilestar_options *options, const char *name, const char *value)
{
    (void)name;
    return tilestar_options_set_folder(options, value) == TILESTAR_OK;
}

static bool scan_ratio(const char **text, struct ratio *ratio)
{
    ratio->below = 1;
    *text += strspn(*text, " ");
    return scan_real(text, &ratio->above) && ratio->above > 0 &&
           (!scan_word(text, "/") || (scan_real(text, &ratio->below) && ratio->below > 0));
}

static bool take_costs(tilestar_options *options, const struct cost_ratios *costs)
{
    if (!cost_ratios_apply(costs, &options->method, &options->error))
        return false;
    options->costs = *costs;
    return true;
}

static bool choose_costs(tilestar_options *options, const char *name, const char *value)
{
    struct cost_ratios costs = unit_cost_ratios();
    if (cost_ratios_by_rule(&costs, value))
        return take_costs(options, &costs);
    int tiles = shape_cells(options->method.puzzle.shape) - 1, listed = 0;
    const char *rest = value;
    while (listed < tiles && scan_ratio(&rest, &costs.of_tile[listed + 1])) {
        listed++;
        scan_word(&rest, ",");
    }
    char wanted[128];
    snprintf(wanted, sizeof wanted,
             "heavy, inverse, sqrt, or a cost above zero for each of the %d tiles", tiles);
    return listed == tiles && !*rest ? take_costs(options, &costs)
                                     : refuse(options, name, wanted, value);
}

static bool choose_round(tilestar_options *options, const char *name, const char *value)
{
    struct cost_ratios costs = options->costs;
    const char *rest = value;
    return scan_ratio(&rest, &costs.step) && !*rest
               ? take_costs(options, &costs)
               : refuse(options, name, "a step above zero, such as 0.1 or 1/8", value);
}

static const struct {
    const char *name;
    chooser *choose;
} choices[] = {
    {"algorithm", choose_algorithm},
    {"heuristic", choose_heuristic},
    {"kernel", choose_kernel},
    {"copy-tables", choose_copy},
    {"goal", choose_goal},
    {"memory", choose_bytes},
    {"search-memory", choose_bytes},
    {"beam-width", choose_beam_width},
    {"epsilon", choose_epsilon},
    {"board-time", choose_board_time},
    {"board-nodes", choose_board_nodes},
    {"partition", choose_partition},
    {"tables", choose_folder},
    {"tile-costs", choose_costs},
    {"round", choose_round},
};

static bool choose(tilestar_options *options, const char *name, const char *value)
{
    for (size_t at = 0; at < sizeof choices / sizeof *choices; at++)
        if (strcmp(name, choices[at].name) == 0)
            return choices[at].choose(options, name, value);
    return error_refuse(&options->error, "there is no option --%.100s", name);
}

// The caller's locale may have a decimal comma.
static bool choose_in_c_locale(tilestar_options *options, const char *name, const char *value)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return error_no_memory(&options->error);
    locale_t callers = uselocale(plain);
    bool chosen = choose(options, name, value);
    uselocale(callers);
    freelocale(plain);
    return chosen;
}

tilestar_result tilestar_options_choose(tilestar_options *options, const char *name,
                                        const char *value)
{
    if (!options)
        return TILESTAR_REFUSED;
    bool chosen = name && value ? choose_in_c_locale(options, name, value)
                                : error_refuse(&options->error, "the name or the value is NULL");
    return chosen ? TILESTAR_OK : result_of(&options->error);
}
