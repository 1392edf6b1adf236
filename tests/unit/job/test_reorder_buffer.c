// What a reorder buffer expects of the part of a journal that it has not read.
#include <limits.h>

#include "job/reorder_buffer.h"
#include "support.h"

#define ANY_JOURNAL FIXTURES "unfinished.h5.journal"

enum { FIRST = 500, BOARDS = 100, IN_JOURNAL = 80, ONE_OPEN_IN = 10 };

static const struct search_config config = {.puzzle = {.shape = {2, 2}, .goal = {{0, 1, 2, 3}}},
                                            .board_time = 2};

static enum supply give_goal(void *context, struct answer *answer, struct error *error)
{
    (void)context, (void)error;
    answer->board = config.puzzle.goal;
    return SUPPLY_READY;
}

static void add_answers(struct journal *journal)
{
    struct bytes encoded = {0};
    for (uint64_t at = 0; at < IN_JOURNAL; at++) {
        struct answer answer = {.number = FIRST + at,
                                .board = config.puzzle.goal,
                                .status = (at + 1) % ONE_OPEN_IN ? ANSWER_SOLVED : ANSWER_LIMIT,
                                .time_limit = config.board_time / 2};
        answer_encode(&answer, config.puzzle.shape, &encoded);
    }
    assert_true(journal_add_answers(journal, cursor_over(&encoded), &(struct error){0}));
    bytes_free(&encoded);
}

static struct journal *open_journal(const char *path, struct description *description)
{
    struct history history;
    struct error error;
    struct journal *journal = journal_open(path, false, NULL, description, &history, &error);
    assert_non_null(journal);
    history_free(&history);
    return journal;
}

static struct journal *reopened_journal(const char *folder)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/out.h5.journal", folder);
    struct description description;
    journal_close(open_journal(ANY_JOURNAL, &description));
    struct journal *journal = journal_create(path, &description, &(struct error){0});
    description_free(&description);
    assert_non_null(journal);
    add_answers(journal);
    journal_close(journal);
    journal = open_journal(path, &description);
    description_free(&description);
    return journal;
}

static void the_boards_done_ahead_end_where_the_journal_does(void **state)
{
    struct batch batch = {FIRST, BOARDS, .source.next = give_goal,
                          .journal = reopened_journal(*state)};
    struct reorder_buffer buffer;
    struct board_search search = {0};
    struct error error;
    assert_true(reorder_buffer_init(&buffer, &batch, &config, 1, &error));
    assert_float_equal(reorder_buffer_done_ahead(&buffer), 0, 1e-6);

    struct work_source source = reorder_buffer_source(&buffer);
    while (source.supply(source.context, &search, &error) == SUPPLY_READY) {
        uint64_t solved_ahead = 0;
        for (uint64_t at = search.answer.number - FIRST + 1; at < IN_JOURNAL; at++)
            solved_ahead += (at + 1) % ONE_OPEN_IN != 0;
        assert_float_equal(reorder_buffer_done_ahead(&buffer), solved_ahead, 1e-3);
    }
    assert_int_equal(buffer.next_in, FIRST + BOARDS);
    board_search_free(&search);
    reorder_buffer_free(&buffer);
    journal_close(batch.journal);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(the_boards_done_ahead_end_where_the_journal_does,
                                        make_scratch_folder, remove_scratch_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
