#include "commands/commands.h"

#include "commands/report_progress.h"
#include "input/span.h"
#include "puzzle/goal.h"
#include "results/run_names.h"
#include "results/statistics.h"
#include "tables/pool.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BAR_COLUMNS = 50, MOST_BARS = 100, MOST_RANK_ROWS = 16 };

struct reporter {
    FILE *out;
    struct stored_set runs;
    struct statistics statistics;
};

static bool take_answer(void *context, void *part, const struct answer *answer, struct error *error)
{
    (void)context, (void)error;
    statistics_add(part, answer);
    return true;
}

static bool commit_statistics(void *context, void *part, struct error *error)
{
    (void)error;
    statistics_merge(context, part);
    memset(part, 0, sizeof(struct statistics));
    return true;
}

/** Safe to show, whatever the file held. */
static struct excerpt text_in(const json_t *object, const char *name)
{
    const char *text = json_string_value(json_object_get(object, name));
    return span_excerpt(span_of(text ? text : ""));
}

static double in_units(const struct reporter *reporter, double cost)
{
    return cost / (double)reporter->runs.description.puzzle.cost_scale;
}

static void print_patterns(FILE *out, const json_t *facts)
{
    const char *text = json_string_value(json_object_get(facts, "patterns"));
    // It may be longer than an excerpt, and is shown only as far as it is a list of tiles.
    int length = text ? (int)strspn(text, "0123456789,/ ") : 0;
    if (length)
        fprintf(out, "Patterns    %.*s\n", length, text);
    const char *tables = json_string_value(json_object_get(facts, "tables"));
    if (length && tables && strstr(tables, pool_form.name))
        fputs("            at first; each large iteration chooses its own from the pool\n", out);
}

static void print_summary(const struct reporter *reporter)
{
    const struct description *description = &reporter->runs.description;
    const struct statistics *all = &reporter->statistics;
    struct shape shape = description->puzzle.shape;
    FILE *out = reporter->out;
    fprintf(out, "Puzzle      %dx%d, goal %s%s\n", shape.rows, shape.columns,
            goal_spell(shape, &description->puzzle.goal).text,
            puzzle_has_unit_costs(&description->puzzle) ? "" : ", with tile costs");
    struct excerpt tables = text_in(description->facts, "tables");
    fprintf(out, "Search      algorithm %s, heuristic %s%s%s\n",
            text_in(description->options, "algorithm").text,
            text_in(description->options, "heuristic").text, *tables.text ? ", tables " : "",
            tables.text);
    print_patterns(out, description->facts);
    struct excerpt width = text_in(description->options, "beam_width");
    if (*width.text)
        fprintf(out, "Beams       up to width %s, within %s\n", width.text,
                text_in(description->options, "search_memory").text);
    const json_t *guarantee = json_object_get(description->facts, "guarantee");
    if (guarantee)
        fprintf(out, "Guarantee   no cost is above %.6g times the optimum\n",
                json_number_value(guarantee));
    fprintf(out, "Boards      %" PRIu64, all->boards);
    fprintf(out, all->boards < description->board_count ? " of %" PRIu64 " (unfinished)\n" : "\n",
            description->board_count);
    for (int status = 0; status < ANSWER_STATUSES; status++) {
        if (!all->by_status[status])
            continue;
        fprintf(out, "  %-9s %" PRIu64, answer_status_names[status], all->by_status[status]);
        fprintf(out,
                status == ANSWER_BOUNDED && all->cut_short ? " (%" PRIu64 " cut short)\n" : "\n",
                all->cut_short);
    }
    if (all->effort.generated)
        fprintf(out, "Nodes       %" PRIu64 " generated, %.0f a board, in %.2f s of thread time\n",
                all->effort.generated, (double)all->effort.generated / (double)all->boards,
                all->effort.seconds);
}

static uint64_t count_between(const uint64_t *by_length, int first, int end)
{
    uint64_t count = 0;
    for (int length = first; length < end && length <= MAX_SOLUTION_LENGTH; length++)
        count += by_length[length];
    return count;
}

static void print_histogram(const struct reporter *reporter)
{
    const uint64_t *by_length = reporter->statistics.by_length;
    int shortest = MAX_SOLUTION_LENGTH, longest = 0;
    double solutions = 0, moves = 0, tallest = 0;
    for (int length = 0; length <= MAX_SOLUTION_LENGTH; length++)
        if (by_length[length]) {
            shortest = length < shortest ? length : shortest;
            longest = length;
            solutions += (double)by_length[length];
            moves += (double)by_length[length] * length;
        }
    if (solutions == 0)
        return;
    fprintf(reporter->out, "\nLengths: mean %.2f, from %d to %d", moves / solutions, shortest,
            longest);
    fprintf(reporter->out,
            puzzle_has_unit_costs(&reporter->runs.description.puzzle) ? "\n" : "; mean cost %.6g\n",
            in_units(reporter, reporter->statistics.costs / solutions));
    int width = (longest - shortest) / MOST_BARS + 1;
    for (int length = shortest; length <= longest; length += width)
        tallest = fmax(tallest, (double)count_between(by_length, length, length + width));
    for (int length = shortest; length <= longest; length += width) {
        uint64_t count = count_between(by_length, length, length + width);
        fprintf(reporter->out, "%6d%c %10" PRIu64 "%s", length, width > 1 ? '+' : ' ', count,
                count ? " " : "");
        for (int column = 0; column < ceil((double)count / tallest * BAR_COLUMNS); column++)
            fputc('#', reporter->out);
        fputc('\n', reporter->out);
    }
}

static void print_beams(const struct reporter *reporter)
{
    const struct beam_sums *rows = reporter->statistics.beams;
    bool has_header = false;
    for (const struct beam_sums *row = rows; row < rows + BEAM_ROWS; row++) {
        double count = (double)row->count;
        if (!row->count)
            continue;
        if (!has_header)
            fprintf(reporter->out,
                    "\nComplete beams (means; the cost is the best so far)\n"
                    "%9s %8s %10s %14s %14s %10s\n",
                    "width", "count", "cost", "expanded", "generated", "seconds");
        has_header = true;
        fprintf(reporter->out, "%9.0f %8" PRIu64 " %10.2f %14.0f %14.0f %10.6f\n",
                row->width / count, row->count, in_units(reporter, row->cost / count),
                (double)row->effort.expanded / count, (double)row->effort.generated / count,
                row->effort.seconds / count);
    }
}

static void print_iterations(const struct reporter *reporter)
{
    const struct iteration_sums *rows = reporter->statistics.iterations;
    struct iteration_sums all = {0};
    if (!rows->count)
        return;
    fprintf(reporter->out,
            "\nIterations (means; growth is over the one before, where complete)\n"
            "%7s %10s %10s %14s %14s %10s %7s\n",
            "number", "count", "bound", "expanded", "generated", "seconds", "growth");
    for (int at = 0; at < ITERATION_ROWS && rows[at].count; at++) {
        const struct iteration_sums *row = &rows[at];
        double count = (double)row->count;
        fprintf(reporter->out, "%6d%c %10" PRIu64 " %10.2f %14.0f %14.0f %10.6f", at + 1,
                at + 1 == ITERATION_ROWS ? '+' : ' ', row->count,
                in_units(reporter, row->bound / count), (double)row->effort.expanded / count,
                (double)row->effort.generated / count, row->effort.seconds / count);
        fprintf(reporter->out, row->generated_before > 0 ? " %7.2f\n" : "\n",
                row->generated_after / fmax(row->generated_before, 1));
        all.generated_after += row->generated_after;
        all.generated_before += row->generated_before;
        all.steps += row->steps;
        all.pairs += row->pairs;
    }
    double growth = all.generated_after / fmax(all.generated_before, 1);
    if (all.generated_before > 0 && all.steps > 0)
        fprintf(reporter->out,
                "Effective branching factor: %.2f an iteration, %.2f for each 1 of bound\n", growth,
                pow(growth, all.pairs / in_units(reporter, all.steps)));
}

static void print_hardest(const struct reporter *reporter)
{
    const struct statistics *all = &reporter->statistics;
    if (all->hard_count)
        fprintf(reporter->out, "\nHardest boards\n  %-8s %7s %11s %9s %14s %10s  %s\n", "status",
                "length", "lower_bound", "estimate", "generated", "seconds", "id");
    for (const struct hard_board *board = all->hardest; board < all->hardest + all->hard_count;
         board++) {
        char length[24] = "";
        if (board->status != ANSWER_LIMIT)
            snprintf(length, sizeof length, "%" PRId64, board->length);
        fprintf(reporter->out, "  %-8s %7s %11.6g %9.6g %14" PRIu64 " %10.4f  %s\n",
                answer_status_names[board->status], length,
                in_units(reporter, (double)board->lower_bound),
                in_units(reporter, (double)board->estimate), board->effort.generated,
                board->effort.seconds, span_excerpt(span_of(board->name)).text);
    }
}

static double busy_percent(double busy, double idle)
{
    return busy > 0 ? 100 * busy / (busy + idle) : 0;
}

static void print_attempt(FILE *out, size_t number, const struct attempt *attempt, bool with_ranks)
{
    double busy = 0, idle = 0, least = 100, most = 0;
    for (const struct rank_work *work = attempt->ranks; work < attempt->ranks + attempt->rank_count;
         work++) {
        busy += work->busy_seconds;
        idle += work->idle_seconds;
        least = fmin(least, busy_percent(work->busy_seconds, work->idle_seconds));
        most = fmax(most, busy_percent(work->busy_seconds, work->idle_seconds));
    }
    const json_t *facts = attempt->facts;
    fprintf(
        out,
        "  attempt %zu: %zu x %.0f threads, %.2f s, busy %.1f%% (ranks from %.1f%% to %.1f%%)\n",
        number, attempt->rank_count, json_number_value(json_object_get(facts, "threads")),
        json_number_value(json_object_get(facts, "wall_seconds")), busy_percent(busy, idle), least,
        most);
    if (!with_ranks)
        return;
    fprintf(out, "  %6s %10s %10s %14s %10s %10s\n", "rank", "boards", "subtrees", "generated",
            "busy s", "idle s");
    for (size_t rank = 0; rank < attempt->rank_count; rank++) {
        const struct rank_work *work = &attempt->ranks[rank];
        fprintf(out, "  %6zu %10" PRIu64 " %10" PRIu64 " %14" PRIu64 " %10.2f %10.2f\n", rank,
                work->boards, work->subtrees, work->generated, work->busy_seconds,
                work->idle_seconds);
    }
}

static void print_balance(const struct reporter *reporter)
{
    const struct history *history = &reporter->runs.history;
    size_t rows = 0;
    for (size_t at = 0; at < history->count; at++)
        rows += history->attempts[at].rank_count;
    if (rows)
        fputs("\nBalance between ranks\n", reporter->out);
    for (size_t at = 0; at < history->count; at++)
        if (history->attempts[at].rank_count)
            print_attempt(reporter->out, at, &history->attempts[at], rows <= MOST_RANK_ROWS);
}

static bool report_runs(const struct request *request, const struct console *console,
                        struct error *error)
{
    struct reporter *reporter = calloc(1, sizeof *reporter);
    if (!reporter)
        return error_no_memory(error);
    reporter->out = console->out;
    struct visitor visitor = {&reporter->statistics, sizeof reporter->statistics,
                              .take = take_answer, .commit = commit_statistics};
    bool read = stored_set_open(&reporter->runs, request, error) &&
                report_shards(console->out, &reporter->runs, error) &&
                stored_set_visit(&reporter->runs, console, &visitor, error);
    if (read) {
        print_summary(reporter);
        report_open_boards(console->out, &reporter->runs);
        print_histogram(reporter);
        print_beams(reporter);
        print_iterations(reporter);
        print_hardest(reporter);
        print_balance(reporter);
    }
    stored_set_close(&reporter->runs);
    free(reporter);
    return read;
}

bool run_report(const struct request *request, const struct console *console, struct error *error)
{
    struct run_names names = {0};
    bool listed = run_names_add_operands(&names, request->files, request->file_count, error);
    run_names_drop_merges(&names, console);
    struct request named = *request;
    named.files = run_names_list(&names);
    named.file_count = run_names_count(&names);
    bool reported = listed && report_runs(&named, console, error);
    run_names_free(&names);
    return reported;
}
