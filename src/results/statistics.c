#include "results/statistics.h"

static void add_iterations(struct statistics *statistics, const struct answer *answer)
{
    const struct iteration *iterations = answer_iterations(answer);
    for (size_t at = 0; at < answer_iteration_count(answer); at++) {
        struct iteration_sums *sums =
            &statistics->iterations[at < ITERATION_ROWS ? at : ITERATION_ROWS - 1];
        sums->count++;
        sums->bound += (double)iterations[at].bound;
        effort_add(&sums->effort, iterations[at].effort);
        if (at == 0 || !iterations[at].complete)
            continue;
        sums->generated_after += (double)iterations[at].effort.generated;
        sums->generated_before += (double)iterations[at - 1].effort.generated;
        sums->steps += (double)iterations[at].bound - (double)iterations[at - 1].bound;
        sums->pairs++;
    }
}

static bool is_harder(struct effort effort, int64_t lower_bound, const struct hard_board *other)
{
    return effort.generated != other->effort.generated ? effort.generated > other->effort.generated
                                                       : lower_bound > other->lower_bound;
}

static void rank_board(struct statistics *statistics, const struct answer *answer,
                       struct effort effort)
{
    int place = statistics->hard_count;
    for (; place > 0 && is_harder(effort, answer->lower_bound, &statistics->hardest[place - 1]);
         place--)
        if (place < HARDEST_BOARDS)
            statistics->hardest[place] = statistics->hardest[place - 1];
    if (place == HARDEST_BOARDS)
        return;
    statistics->hard_count += statistics->hard_count < HARDEST_BOARDS;
    struct hard_board *board = &statistics->hardest[place];
    *board = (struct hard_board){
        "",    answer->status, (int64_t)answer->moves.size, answer->lower_bound, answer->estimate,
        effort};
    answer_name(answer, board->name);
}

void statistics_add(struct statistics *statistics, const struct answer *answer)
{
    struct effort effort = answer_effort(answer);
    statistics->boards++;
    statistics->by_status[answer->status]++;
    effort_add(&statistics->effort, effort);
    if (answer_has_solution(answer)) {
        statistics->by_length[answer->moves.size]++;
        statistics->costs += (double)answer->cost;
    }
    add_iterations(statistics, answer);
    if (answer->status != ANSWER_UNSOLVABLE)
        rank_board(statistics, answer, effort);
}
