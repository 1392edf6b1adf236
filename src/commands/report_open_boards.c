#include "commands/report_progress.h"

#include "input/span.h"
#include "solver/growth.h"

#include <inttypes.h>

enum { MOST_OPEN_BOARDS = 5, MOST_ITERATION_ROWS = 24 };

static void print_effort(FILE *out, const struct puzzle *puzzle, size_t number, int64_t bound,
                         struct effort effort)
{
    fprintf(out, "%7zu %10.6g %16" PRIu64 " %16" PRIu64 " %12.3f", number,
            puzzle_user_cost(puzzle, bound), effort.expanded, effort.generated, effort.seconds);
}

static void print_beams(FILE *out, const struct puzzle *puzzle, const struct board_search *search)
{
    const struct work_list *work_list = &search->work_list;
    size_t count = answer_beam_count(&search->answer);
    if (count || work_list->beam_width)
        fprintf(out, "%7s %10s %16s %16s %12s\n", "width", "cost", "expanded", "generated",
                "seconds");
    for (size_t at = 0; at < count; at++) {
        const struct iteration *beam = &answer_iterations(&search->answer)[at];
        print_effort(out, puzzle, beam->width, beam->bound, beam->effort);
        fputc('\n', out);
    }
    if (work_list->beam_width)
        fprintf(out, "%7" PRIu32 "  under way\n", work_list->beam_width);
}

static void print_iterations(FILE *out, const struct puzzle *puzzle,
                             const struct board_search *search)
{
    size_t beams = answer_beam_count(&search->answer);
    size_t count = answer_iteration_count(&search->answer) - beams;
    const struct iteration *iterations = count ? answer_iterations(&search->answer) + beams : NULL;
    bool is_in_one = search->subproblem == MAIN_PROBLEM && search->work_list.frontier_size &&
                     !search->work_list.beam_width;
    if (!count && !is_in_one)
        return;
    fprintf(out, "%7s %10s %16s %16s %12s %7s\n", "number", "bound", "expanded", "generated",
            "seconds", "growth");
    for (size_t at = count > MOST_ITERATION_ROWS ? count - MOST_ITERATION_ROWS : 0; at < count;
         at++) {
        print_effort(out, puzzle, at + 1, iterations[at].bound, iterations[at].effort);
        if (at > 0 && iterations[at].complete && iterations[at - 1].effort.generated)
            fprintf(out, " %7.2f",
                    (double)iterations[at].effort.generated /
                        (double)iterations[at - 1].effort.generated);
        fputc('\n', out);
    }
    if (is_in_one) {
        print_effort(out, puzzle, count + 1, search->work_list.bound, search->work_list.effort);
        fputs("  so far\n", out);
    }
}

static void print_forecast(FILE *out, const struct board_search *search)
{
    const struct probe_choice *choice = &search->work_list.choice;
    if (choice->state != CHOICE_MADE)
        return;
    struct iteration_forecast forecast = forecast_iterations(search);
    int views = choice->views[choice->direction].count;
    fprintf(out,
            "This iteration searches %s, with %d partition%s. If it finds no solution, it takes\n"
            "about %.2g nodes and %.2g core-hours",
            choice->direction == FORWARDS ? "forwards" : "backwards", views, views == 1 ? "" : "s",
            choice->likely_nodes, forecast.present);
    if (forecast.next > 0)
        fprintf(out, ", and the next about %.2g core-hours", forecast.next);
    fputs(".\n", out);
}

static void print_board(FILE *out, const struct puzzle *puzzle, const struct board_search *search)
{
    const struct answer *answer = &search->answer;
    char name[ANSWER_NAME_SIZE];
    fprintf(out,
            "\nBoard %s, after %.1f s: ", span_excerpt(span_of(answer_name(answer, name))).text,
            search->spent);
    if (search->subproblem != MAIN_PROBLEM && search->labelling == LABEL_PATH)
        fprintf(out, "solved at a cost of %.6g; row %zu of %zu of its path is being labelled\n",
                puzzle_user_cost(puzzle, answer->cost), search->row.step + 1, answer->moves.size);
    else if (search->subproblem != MAIN_PROBLEM)
        fprintf(out, "solved at a cost of %.6g; its first moves are being labelled\n",
                puzzle_user_cost(puzzle, answer->cost));
    else
        fprintf(out, "lower bound %.6g proved, from an estimate of %.6g\n",
                puzzle_user_cost(puzzle, answer->lower_bound),
                puzzle_user_cost(puzzle, answer->estimate));
    if (search->subproblem == MAIN_PROBLEM && answer_has_solution(answer))
        fprintf(out, "Its best solution so far costs %.6g.\n",
                puzzle_user_cost(puzzle, answer->cost));
    print_beams(out, puzzle, search);
    print_iterations(out, puzzle, search);
    print_forecast(out, search);
}

void report_open_boards(FILE *out, const struct stored_set *runs)
{
    struct search_config config = {.puzzle = runs->description.puzzle};
    // Those that have taken longest, and a spare to decode into.
    struct board_search searches[MOST_OPEN_BOARDS + 1] = {0};
    int count = 0, shown = 0;
    for (struct cursor list = cursor_over(&runs->checkpoints); cursor_has_more(&list);) {
        if (!board_search_decode(cursor_sized(&list), &config, &searches[shown]))
            continue;
        for (int at = shown; at > 0 && searches[at].spent > searches[at - 1].spent; at--) {
            struct board_search longer = searches[at];
            searches[at] = searches[at - 1];
            searches[at - 1] = longer;
        }
        shown += shown < MOST_OPEN_BOARDS;
        count++;
    }
    for (int at = 0; at < shown; at++)
        print_board(out, &config.puzzle, &searches[at]);
    if (count > shown)
        fprintf(out, "\n%d more boards are being searched.\n", count - shown);
    for (int at = 0; at <= MOST_OPEN_BOARDS; at++)
        board_search_free(&searches[at]);
}
