#include "job/scheduling.h"

#include "base/clock.h"
#include "solver/growth.h"

#include <inttypes.h>

void scheduling_show(const struct scheduling *scheduling, struct progress progress,
                     bool answers_wait, const struct console *console)
{
    const struct search_config *config = scheduling->plan.config;
    struct longest_board longest = master_longest_board(scheduling->master);
    char id[ANSWER_NAME_SIZE];
    if (longest.search) {
        progress.long_id = answer_name(&longest.search->answer, id);
        progress.long_beam_width = longest.search->work_list.beam_width;
        progress.long_bound = puzzle_user_cost(
            &config->puzzle, progress.long_beam_width ? longest.search->answer.cost
                                                      : longest.search->work_list.bound);
        progress.long_share_done = longest.share_done;
        progress.long_seconds = longest.search->spent;
        struct iteration_forecast forecast = forecast_iterations(longest.search);
        progress.long_hours = forecast.present;
        progress.long_next_hours = forecast.next;
        progress.long_holds_run =
            answers_wait || (progress.total > 1 &&
                             progress.done + (uint64_t)longest.split_boards >= progress.total);
        if (scheduling->hint)
            beam_hint_watch(scheduling->hint, longest.search, config, console);
    }
    console->progress(console->context, &progress);
}

struct tally scheduling_tally(const struct scheduling *scheduling, int rank)
{
    struct tally now = master_tally(scheduling->master, rank), earlier = scheduling->earlier[rank];
    return (struct tally){now.boards + earlier.boards, now.subtree_tasks + earlier.subtree_tasks,
                          now.generated + earlier.generated,
                          now.busy_seconds + earlier.busy_seconds};
}

bool scheduling_has_searched_subtrees(const struct scheduling *scheduling)
{
    for (int rank = 0; rank < scheduling->plan.transport.ranks; rank++)
        if (master_tally(scheduling->master, rank).subtree_tasks)
            return true;
    return false;
}

bool scheduling_record(const struct scheduling *scheduling, struct attempt *attempt)
{
    double wall_seconds = clock_seconds() - scheduling->began;
    for (size_t rank = 0; rank < attempt->rank_count; rank++) {
        struct tally tally = scheduling_tally(scheduling, (int)rank);
        double idle = wall_seconds * scheduling->plan.threads[rank] - tally.busy_seconds;
        attempt->ranks[rank] = (struct rank_work){
            tally.boards, tally.subtree_tasks, tally.generated, tally.busy_seconds, fmax(idle, 0)};
    }
    return json_object_set_new(attempt->facts, "wall_seconds", json_real(wall_seconds)) == 0;
}

void error_set_resumable(struct error *error, uint64_t done, bool has_progressed)
{
    error_set(error, FAULT_STOPPED, "stopped early with %" PRIu64 " boards done; %s", done,
              has_progressed ? "progress was saved, so run the same command to go on"
                             : "it got no further, so run the same command with more time");
}
