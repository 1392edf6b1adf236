#include "store/history.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct attempt *history_add(struct history *history, size_t rank_count)
{
    struct attempt *attempts = realloc(history->attempts, (history->count + 1) * sizeof *attempts);
    if (!attempts)
        return NULL;
    history->attempts = attempts;
    struct attempt attempt = {json_object(), calloc(rank_count + 1, sizeof *attempt.ranks),
                              rank_count};
    if (!attempt.facts || !attempt.ranks) {
        attempt_free(&attempt);
        return NULL;
    }
    attempts[history->count] = attempt;
    return &attempts[history->count++];
}

bool history_append(struct history *history, const struct history *more)
{
    for (size_t at = 0; at < more->count; at++) {
        const struct attempt *original = &more->attempts[at];
        struct attempt *copy = history_add(history, original->rank_count);
        if (!copy || json_object_update(copy->facts, original->facts) != 0)
            return false;
        memcpy(copy->ranks, original->ranks, original->rank_count * sizeof *copy->ranks);
    }
    return true;
}

void attempt_free(struct attempt *attempt)
{
    json_decref(attempt->facts);
    free(attempt->ranks);
}

double history_board_time(const struct history *history)
{
    const json_t *limit =
        history->count ? json_object_get(history->attempts[history->count - 1].facts, "board_time")
                       : NULL;
    return json_is_number(limit) ? json_number_value(limit) : INFINITY;
}

void history_free(struct history *history)
{
    for (size_t i = 0; i < history->count; i++)
        attempt_free(&history->attempts[i]);
    free(history->attempts);
    *history = (struct history){0};
}
