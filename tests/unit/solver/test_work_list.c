// The ledger's account of marks and progress, when pieces come back in any order.
#include "solver/work_list.h"
#include "support.h"

enum { PIECES = 101, ROOTS_EACH = 200, NODES_PER_ROOT = 3, BOUND = 50 };

// Some pieces have a mark at every root, and some have few.
static uint32_t mark_gap(uint32_t piece)
{
    return piece % 3 ? 1 : ROOTS_EACH / 4;
}

static void settle(struct ledger *ledger, struct piece *piece, uint32_t number)
{
    struct findings findings = {0};
    findings_clear(&findings);
    findings.effort.expanded = (uint64_t)ROOTS_EACH * NODES_PER_ROOT;
    for (uint32_t root = 0; root < ROOTS_EACH; root += mark_gap(number)) {
        struct mark mark = {number * ROOTS_EACH + root, (float)(root * NODES_PER_ROOT)};
        bytes_put(&findings.marks, &mark, sizeof mark);
    }
    assert_true(ledger_settle(ledger, piece, &findings, (struct strain){0}));
    findings_free(&findings);
}

static void assert_has_all_marks(const struct piece *piece, uint32_t pieces)
{
    struct marks marks = marks_in(&piece->marks);
    for (uint32_t root = 0; root < pieces * ROOTS_EACH; root += mark_gap(root / ROOTS_EACH)) {
        assert_true(marks.first < marks.end);
        assert_int_equal(marks.first->root, root);
        assert_int_equal((uint32_t)marks.first++->expanded, root * NODES_PER_ROOT);
    }
    assert_ptr_equal(marks.first, marks.end);
    assert_int_equal(piece->effort.expanded, pieces * ROOTS_EACH * NODES_PER_ROOT);
}

// PIECES is prime, so each stride visits them all.
static void the_first_piece_has_the_marks_of_all_that_is_searched_without_a_gap(void **state)
{
    (void)state;
    for (uint32_t stride = 1; stride < PIECES; stride++) {
        struct ledger ledger = {0};
        struct piece *lent[PIECES + 1] = {0};
        assert_true(ledger_begin(&ledger, PIECES * ROOTS_EACH, BOUND, BOUND, false));
        for (int at = 0; at < PIECES; at++)
            lent[at] = ledger_lend(&ledger, ROOTS_EACH, false);
        for (uint32_t turn = 0, searched = 0; turn < PIECES; turn++) {
            uint32_t number = (PIECES / 2 + turn * stride) % PIECES;
            settle(&ledger, lent[number], number);
            lent[number] = NULL;
            while (searched < PIECES && !lent[searched])
                searched++;
            assert_has_all_marks(ledger.first, searched);
        }
        assert_null(ledger.first->next);
        ledger_free(&ledger);
    }
}

// Nine tenths of the work lie in the last tenth of the roots.
static void the_share_done_follows_the_outline_and_else_the_roots(void **state)
{
    (void)state;
    const struct mark outline[] = {{9 * ROOTS_EACH, 100}, {10 * ROOTS_EACH, 1000}};
    struct marks skewed = {outline, outline + 2}, none = {0};
    struct ledger ledger = {0};
    struct piece *lent[10];
    assert_true(ledger_begin(&ledger, 10 * ROOTS_EACH, BOUND, BOUND, false));
    for (int at = 0; at < 10; at++)
        lent[at] = ledger_lend(&ledger, ROOTS_EACH, false);
    settle(&ledger, lent[9], 9);
    assert_float_equal(ledger_share_done(&ledger, skewed), 0.9, 1e-6);
    assert_float_equal(ledger_share_done(&ledger, none), 0.1, 1e-6);
    assert_int_equal(ledger_reached(&ledger).root, 0);
    settle(&ledger, lent[0], 0);
    assert_float_equal(ledger_share_done(&ledger, skewed), 0.9 + 0.1 / 9, 1e-6);
    assert_int_equal(ledger_reached(&ledger).root, ROOTS_EACH);
    assert_int_equal((int)ledger_reached(&ledger).expanded, ROOTS_EACH * NODES_PER_ROOT);
    ledger_free(&ledger);
}

static void spare_pieces_are_few_and_counted_from_one_iteration_to_the_next(void **state)
{
    (void)state;
    enum { MANY = 1000 };
    const uint32_t pieces[] = {MANY, 10, MANY, 1};
    struct ledger ledger = {0};
    for (size_t turn = 0; turn < sizeof pieces / sizeof *pieces; turn++) {
        assert_true(ledger_begin(&ledger, pieces[turn], BOUND, BOUND, false));
        int spares = 0;
        for (const struct piece *piece = ledger.first_spare; piece; piece = piece->next)
            spares++;
        assert_int_equal(ledger.spare_count, spares);
        assert_in_range(spares, turn > 0, MANY / 4);
        while (ledger_has_waiting(&ledger))
            assert_non_null(ledger_lend(&ledger, 1, false));
    }
    ledger_free(&ledger);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_piece_has_the_marks_of_all_that_is_searched_without_a_gap),
        cmocka_unit_test(the_share_done_follows_the_outline_and_else_the_roots),
        cmocka_unit_test(spare_pieces_are_few_and_counted_from_one_iteration_to_the_next),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
