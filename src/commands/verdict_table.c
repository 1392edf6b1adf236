#include "commands/verdict_table.h"

#include "results/fields.h"

#include <inttypes.h>
#include <math.h>

void verdict_table_begin(const struct verdict_table *table)
{
    fputs("id\tclaimed\toptimal\tverdict\tlower_bound\tupper_bound\tfailing_step\n",
          table->console->out);
}

static void tally(struct verdict_table *table, const struct claimed *claimed,
                  const struct judgement *judged)
{
    table->rows++;
    table->verdicts[judged->verdict]++;
    table->faults += verdict_is_fault(judged->verdict);
    table->fit_other_mover += claimed->fits_other_mover;
    table->fit_move_numbers += claimed->fits_move_numbers;
    if (judged->solution_cost == COST_NONE)
        return;
    double least = puzzle_user_cost(table->puzzle, judged->solution_cost - judged->bounds.upper);
    table->solutions++;
    table->least_excess += least;
    table->most_excess +=
        puzzle_user_cost(table->puzzle, judged->solution_cost - judged->bounds.lower);
    if (judged->bounds.lower == judged->bounds.upper) {
        table->solutions_with_optimum++;
        table->known_excess += least;
    }
}

void verdict_table_add(struct verdict_table *table, const char *name, const struct claimed *claimed,
                       const struct judgement *judged)
{
    tally(table, claimed, judged);
    char id[FIELD_ID_BYTES + 1], said[FIELD_NUMBER_BYTES] = "", step[FIELD_NUMBER_BYTES] = "";
    char lower[FIELD_NUMBER_BYTES], upper[FIELD_NUMBER_BYTES];
    struct cost_bounds bounds = judged->bounds;
    *field_text(id, name, '\t') = '\0';
    *field_cost(lower, bounds.lower, table->puzzle->cost_scale) = '\0';
    *field_cost(upper, bounds.upper, table->puzzle->cost_scale) = '\0';
    if (!isnan(judged->claimed_cost))
        snprintf(said, sizeof said, "%.12g", judged->claimed_cost);
    else if (claimed->says_unsolvable)
        snprintf(said, sizeof said, "unsolvable");
    if (judged->verdict == VERDICT_ILLEGAL)
        *field_count(step, claimed->replay.moves) = '\0';
    const char *optimal = bounds.lower == COST_NONE      ? "unsolvable"
                          : bounds.lower == bounds.upper ? lower
                                                         : "";
    fprintf(table->console->out, "%s\t%s\t%s\t%s\t%s\t%s\t%s\n", id, said, optimal,
            verdict_names[judged->verdict], lower, upper, step);
}

static const char *solutions_word(uint64_t count)
{
    return count == 1 ? "solution" : "solutions";
}

// Known optima are mostly those of easy boards, so their mean alone would flatter.
static void tell_excess(const struct verdict_table *table)
{
    const char *measure = puzzle_has_unit_costs(table->puzzle) ? "length" : "cost";
    uint64_t known = table->solutions_with_optimum, all = table->solutions;
    if (known)
        console_notice(table->console,
                       "mean excess %s: %.3f over the %" PRIu64 " %s whose optimum is known",
                       measure, table->known_excess / (double)known, known, solutions_word(known));
    if (known < all)
        console_notice(table->console,
                       "mean excess %s: between %.3f and %.3f over the %" PRIu64 " %s in all",
                       measure, table->least_excess / (double)all, table->most_excess / (double)all,
                       all, solutions_word(all));
}

static void tell_hints(const struct verdict_table *table)
{
    const struct console *console = table->console;
    if (table->verdicts[VERDICT_UNREADABLE])
        console_notice(console, "an unreadable answer is neither moves nor a length; "
                                "--answer-pattern picks one out of a longer reply");
    if (table->fit_other_mover)
        console_notice(
            console, "%" PRIu64 " of the failed solutions would reach the goal with --moves-of %s",
            table->fit_other_mover, table->request->notation.of_tile ? "blank" : "tile");
    if (table->fit_move_numbers)
        console_notice(console,
                       "%" PRIu64 " of the failed solutions would reach the goal with "
                       "--move-numbers",
                       table->fit_move_numbers);
}

void verdict_table_summarise(const struct verdict_table *table)
{
    fflush(table->console->out);
    for (int verdict = 0; verdict < VERDICTS; verdict++)
        console_notice(table->console, "%s: %" PRIu64 " of %" PRIu64 " (%.2f%%)",
                       verdict_names[verdict], table->verdicts[verdict], table->rows,
                       100 * (double)table->verdicts[verdict] / (double)table->rows);
    tell_excess(table);
    tell_hints(table);
}
