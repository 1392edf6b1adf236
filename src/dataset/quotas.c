#include "dataset/quotas.h"

#include "puzzle/scramble.h"

#include <stdlib.h>

enum {
    MOST_CELLS_FOR_UNIFORM = 16, // random boards of more take too long to solve by the thousand
    RAREST_UNIFORM = 500,        // one in so many
    LIKELY_PER_WALKED = 8,
};

const char *const quota_method_names[QUOTA_METHODS] = {"none", "enumeration", "uniform", "walk",
                                                       "climb"};

bool quotas_init(struct quotas *quotas, const struct puzzle *puzzle, int shortest, int longest,
                 uint64_t wanted, uint64_t seed, struct error *error)
{
    *quotas = (struct quotas){puzzle, seed, shortest, longest,
                              calloc((size_t)longest + 1, sizeof *quotas->by_length)};
    for (int length = 0; quotas->by_length && length <= longest; length++)
        quotas->by_length[length] =
            (struct quota){.wanted = length < shortest ? 0 : wanted,
                           .is_closed = length < shortest,
                           .boards.key_size = (size_t)shape_cells(puzzle->shape)};
    return quotas->by_length || error_no_memory(error);
}

void quotas_free(struct quotas *quotas)
{
    for (int length = 0; quotas->by_length && length <= quotas->longest; length++)
        key_set_free(&quotas->by_length[length].boards);
    free(quotas->by_length);
    quotas->by_length = NULL;
}

uint64_t quota_from_trials(const struct quota *quota)
{
    double most = quota->likely / LIKELY_PER_WALKED;
    return quota->method == BY_WALK && most < (double)quota->wanted ? (uint64_t)most
                                                                    : quota->wanted;
}

bool quota_offer(struct quota *quota, const struct board *board)
{
    if (quota->is_closed || !key_set_add(&quota->boards, board->tiles))
        return false;
    quota->is_closed = quota->boards.count >= quota_from_trials(quota);
    return true;
}

// The pilot says nothing of shorter ones, so that their methods are the same without it.
static int shortest_piloted(const struct puzzle *puzzle)
{
    return shape_cells(puzzle->shape) <= MOST_CELLS_FOR_UNIFORM
               ? mean_manhattan(puzzle->shape, &puzzle->goal)
               : LONGEST_QUOTA_LENGTH + 1;
}

bool quotas_need_pilot(const struct quotas *quotas)
{
    for (int length = shortest_piloted(quotas->puzzle); length <= quotas->longest; length++)
        if (!quotas->by_length[length].is_closed)
            return true;
    return false;
}

static bool is_usual(const struct pilot *pilot, int length)
{
    return pilot->of_length[length] * RAREST_UNIFORM >= PILOT_TRIALS;
}

void quotas_choose_methods(struct quotas *quotas, const struct pilot *pilot)
{
    int first_usual = shortest_piloted(quotas->puzzle), last_usual = LONGEST_QUOTA_LENGTH;
    while (first_usual <= last_usual && !is_usual(pilot, first_usual))
        first_usual++;
    while (first_usual < last_usual && !is_usual(pilot, last_usual))
        last_usual--;
    for (int length = 0; length <= quotas->longest; length++)
        if (quotas->by_length[length].method == BY_NOTHING_YET)
            quotas->by_length[length].method = length < first_usual  ? BY_WALK
                                               : length > last_usual ? BY_CLIMB
                                                                     : BY_UNIFORM;
}
