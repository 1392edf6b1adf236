#include "results/statistics.h"

static void merge_beams(struct beam_sums *sums, struct beam_sums more)
{
    sums->count += more.count;
    sums->width += more.width;
    sums->cost += more.cost;
    effort_add(&sums->effort, more.effort);
}

static void add_beams(struct statistics *statistics, const struct answer *answer)
{
    for (size_t at = 0, count = answer_beam_count(answer); at < count; at++) {
        const struct iteration *beam = &answer_iterations(answer)[at];
        if (beam->complete)
            merge_beams(&statistics->beams[width_doublings(beam->width)],
                        (struct beam_sums){1, beam->width, (double)beam->bound, beam->effort});
    }
}

static void add_iterations(struct statistics *statistics, const struct answer *answer)
{
    size_t beams = answer_beam_count(answer), count = answer_iteration_count(answer) - beams;
    const struct iteration *iterations = count ? answer_iterations(answer) + beams : NULL;
    for (size_t at = 0; at < count; at++) {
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

/** Makes room for a board among the hardest. NULL if it is not one of them. */
static struct hard_board *place_among_hardest(struct statistics *statistics, struct effort effort,
                                              int64_t lower_bound)
{
    int place = statistics->hard_count;
    for (; place > 0 && is_harder(effort, lower_bound, &statistics->hardest[place - 1]); place--)
        if (place < HARDEST_BOARDS)
            statistics->hardest[place] = statistics->hardest[place - 1];
    if (place == HARDEST_BOARDS)
        return NULL;
    statistics->hard_count += statistics->hard_count < HARDEST_BOARDS;
    return &statistics->hardest[place];
}

static void rank_board(struct statistics *statistics, const struct answer *answer,
                       struct effort effort)
{
    struct hard_board *board = place_among_hardest(statistics, effort, answer->lower_bound);
    if (!board)
        return;
    *board = (struct hard_board){
        "",    answer->status, (int64_t)answer->moves.size, answer->lower_bound, answer->estimate,
        effort};
    answer_name(answer, board->name);
}

void statistics_add(struct statistics *statistics, const struct answer *answer)
{
    struct effort effort = answer_effort(answer);
    statistics->boards++;
    statistics->cut_short += answer->is_cut_short;
    statistics->by_status[answer->status]++;
    effort_add(&statistics->effort, effort);
    if (answer_has_solution(answer)) {
        statistics->by_length[answer->moves.size]++;
        statistics->costs += (double)answer->cost;
    }
    add_beams(statistics, answer);
    add_iterations(statistics, answer);
    if (answer->status != ANSWER_UNSOLVABLE)
        rank_board(statistics, answer, effort);
}

static void merge_iterations(struct iteration_sums *sums, const struct iteration_sums *later)
{
    sums->count += later->count;
    sums->bound += later->bound;
    effort_add(&sums->effort, later->effort);
    sums->generated_after += later->generated_after;
    sums->generated_before += later->generated_before;
    sums->steps += later->steps;
    sums->pairs += later->pairs;
}

void statistics_merge(struct statistics *statistics, const struct statistics *later)
{
    statistics->boards += later->boards;
    statistics->cut_short += later->cut_short;
    for (int status = 0; status < ANSWER_STATUSES; status++)
        statistics->by_status[status] += later->by_status[status];
    for (int length = 0; length <= MAX_SOLUTION_LENGTH; length++)
        statistics->by_length[length] += later->by_length[length];
    statistics->costs += later->costs;
    effort_add(&statistics->effort, later->effort);
    for (int at = 0; at < ITERATION_ROWS; at++)
        merge_iterations(&statistics->iterations[at], &later->iterations[at]);
    for (int at = 0; at < BEAM_ROWS; at++)
        merge_beams(&statistics->beams[at], later->beams[at]);
    for (const struct hard_board *board = later->hardest;
         board < later->hardest + later->hard_count; board++) {
        struct hard_board *place =
            place_among_hardest(statistics, board->effort, board->lower_bound);
        if (place)
            *place = *board;
    }
}
