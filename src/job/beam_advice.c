#include "job/beam_advice.h"

#include "beam/engine.h"
#include "solver/growth.h"

#include <inttypes.h>

#define DAY_SECONDS 86400.0
#define HOUR_SECONDS 3600.0
// Each iteration takes several times the last, so a board that ends within seconds has none so
// long.
#define STALL_SECONDS 10.0

bool advise_of_narrower_beam(const struct method *method, const struct console *console)
{
    if (method->algorithm != ALGORITHM_BEAM ||
        beam_engine_width(method) == method_beam_width(method))
        return false;
    console_notice(console, "--search-memory lowers the widest beam from %" PRIu32 " to %" PRIu32,
                   method_beam_width(method), beam_engine_width(method));
    return true;
}

/** The thread seconds of what is left of the present iteration, and of the next. */
static double seconds_ahead(const struct board_search *search)
{
    double present = likely_seconds(search), next = forecast_iterations(search).next * HOUR_SECONDS;
    return present * (1 - share_done(search)) +
           (next > 0 ? next : present * likely_growth(&search->answer));
}

static bool ends_within_a_day(const struct beam_hint *hint, const struct board_search *search,
                              const struct search_config *config)
{
    return config->board_time <= DAY_SECONDS ||
           (config->board_nodes &&
            (double)config->board_nodes * seconds_per_node(search) <= DAY_SECONDS * hint->threads);
}

void beam_hint_watch(struct beam_hint *hint, const struct board_search *search,
                     const struct search_config *config, const struct console *console)
{
    const struct answer *answer = &search->answer;
    if (!hint->is_allowed || search->subproblem != MAIN_PROBLEM ||
        ends_within_a_day(hint, search, config))
        return;
    if (hint->number != answer->number || hint->lower_bound != answer->lower_bound) {
        hint->number = answer->number;
        hint->lower_bound = answer->lower_bound;
        hint->spent = search->spent;
    }
    bool is_long = seconds_ahead(search) > DAY_SECONDS * hint->threads;
    bool has_stalled = !hint->has_tables && search->spent - hint->spent > STALL_SECONDS;
    if (!is_long && !has_stalled)
        return;
    hint->is_allowed = false;
    char name[ANSWER_NAME_SIZE];
    console_notice(console,
                   "board %s %s; --algorithm beam finds a short solution in seconds, and "
                   "--board-time limits each board",
                   answer_name(answer, name),
                   is_long ? "may take over a day"
                           : "has no tables, and its lower bound has stalled");
}
