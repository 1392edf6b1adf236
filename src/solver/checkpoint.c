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

static bool has_step(enum labelling labelling, int subproblem)
{
    return labelling == LABEL_PATH && subproblem != MAIN_PROBLEM;
}

static bool take_row(struct cursor *encoded, const struct puzzle *puzzle, int subproblem,
                     struct board_search *search)
{
    const struct answer *answer = &search->answer;
    search->row = path_row_first(answer);
    if (!has_step(search->labelling, subproblem))
        return true;
    uint64_t step = cursor_count(encoded);
    if (step >= answer->path_first_moves.size)
        return false;
    while (search->row.step < step)
        path_row_advance(&search->row, puzzle, answer);
    return true;
}

void board_search_encode(const struct board_search *search, const struct search_config *config,
                         struct bytes *bytes)
{
    answer_encode(&search->answer, config->puzzle.shape, bytes);
    bytes_put_count(bytes, search->stage);
    bytes_put_count(bytes, search->labelling);
    bytes_put_count(bytes, (uint64_t)search->subproblem);
    if (has_step(search->labelling, search->subproblem))
        bytes_put_count(bytes, search->row.step);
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
    search->labelling = (enum labelling)cursor_count_up_to(&encoded, LABEL_PATH);
    int subproblem = (int)cursor_count_up_to(&encoded, MAIN_PROBLEM);
    if (!take_row(&encoded, &config->puzzle, subproblem, search))
        return false;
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
