// A board search as bytes, for tasks and journals.
#include "solver/board_search.h"

// Format 1 allows a 0 and a list of pairs of counts before the work list, which never begins with
// 0. They only served to estimate progress.
static void skip_progress_hints(struct cursor *encoded)
{
    struct cursor ahead = *encoded;
    if (cursor_count(&ahead) != 0)
        return;
    for (uint64_t pairs = cursor_count(&ahead); pairs && !ahead.failed; pairs--) {
        cursor_count(&ahead);
        cursor_count(&ahead);
    }
    *encoded = ahead;
}

void board_search_encode(const struct board_search *search, const struct search_config *config,
                         struct bytes *bytes)
{
    answer_encode(&search->answer, config->puzzle.shape, bytes);
    bytes_put_count(bytes, search->stage);
    bytes_put_count(bytes, search->wants_first_moves);
    bytes_put_count(bytes, (uint64_t)search->subproblem);
    bytes_put_real(bytes, search->spent);
    if (search->work_list.frontier_size) {
        bytes_put_count(bytes, search->frontier_hash);
        work_list_encode(&search->work_list, bytes);
    }
}

bool board_search_decode(struct cursor encoded, const struct search_config *config,
                         struct board_search *search)
{
    if (!answer_decode(&encoded, config->puzzle.shape, &search->answer))
        return false;
    search->stage = (enum board_stage)cursor_count_up_to(&encoded, BOARD_SPLIT);
    search->wants_first_moves = cursor_count_up_to(&encoded, true);
    int subproblem = (int)cursor_count_up_to(&encoded, MAIN_PROBLEM);
    search->spent = cursor_real(&encoded);
    work_list_free(&search->work_list);
    if (cursor_has_more(&encoded)) {
        search->frontier_hash = cursor_count(&encoded);
        skip_progress_hints(&encoded);
        if (!work_list_decode(&encoded, &search->work_list))
            return false;
    }
    return !encoded.failed &&
           (answer_has_solution(&search->answer) || subproblem == MAIN_PROBLEM) &&
           (search->stage == BOARD_TO_EXPAND || search->work_list.frontier_size) &&
           board_search_pose(search, config, subproblem);
}
