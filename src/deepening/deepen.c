// The one loop of the family: a bounded search, a rule for the next bound and a stopping condition.
#include "deepening/pass.h"

static int64_t first_bound(const tilestar_search *search)
{
    return search->algorithm == TILESTAR_DEPTH_LIMITED ? search->limit : search->proved;
}

static int64_t next_bound(const tilestar_search *search, const struct bounded_pass *pass,
                          int64_t bound)
{
    const struct descent *last = &pass->descent;
    if (pass->excesses)
        return bound + excesses_admitting(pass->excesses, last->expanded);
    return bound_after(bound, last->overflow, 0, search->epsilon);
}

static tilestar_outcome iterate(tilestar_search *search, struct bounded_pass *pass)
{
    search->proved = search_estimate(search, trail_state(&pass->trail, 0));
    for (int64_t bound = first_bound(search);; bound = next_bound(search, pass, bound)) {
        if (search->proved > search->limit)
            return TILESTAR_CUT_OFF;
        if (search->is_invalid || !timeline_allows_iteration(&search->timeline))
            return TILESTAR_STOPPED;
        bound = bound < search->limit ? bound : search->limit;

        bool has_ended = pass_run(pass, bound), is_solved = pass->solution != UNBOUNDED;
        timeline_log(&search->timeline, bound, pass->descent.expanded, pass->descent.generated,
                     has_ended && !is_solved);
        if (!has_ended)
            return TILESTAR_STOPPED;
        if (is_solved && pass->branch_and_bound)
            search->proved = pass->solution;
        if (is_solved)
            return TILESTAR_FOUND;
        search->proved = pass->descent.overflow;
        if (search->proved == UNBOUNDED)
            return TILESTAR_EXHAUSTED;
    }
}

tilestar_outcome deepen(tilestar_search *search)
{
    struct bounded_pass pass;
    tilestar_outcome outcome =
        pass_init(&pass, search) ? iterate(search, &pass) : TILESTAR_NO_MEMORY;
    pass_free(&pass);
    return outcome;
}
