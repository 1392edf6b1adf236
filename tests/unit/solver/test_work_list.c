// The work list's account of marks and progress, when work items come back in any order.
#include "solver/work_list.h"
#include "support.h"

enum { ITEMS = 101, ROOTS_EACH = 200, NODES_PER_ROOT = 3, BOUND = 50 };

// Some work items have a mark at every root, and some have few.
static uint32_t mark_gap(uint32_t item)
{
    return item % 3 ? 1 : ROOTS_EACH / 4;
}

static void settle(struct work_list *work_list, struct work_item *item, uint32_t number)
{
    struct task_result result = {0};
    task_result_clear(&result);
    result.effort.expanded = (uint64_t)ROOTS_EACH * NODES_PER_ROOT;
    for (uint32_t root = 0; root < ROOTS_EACH; root += mark_gap(number)) {
        struct mark mark = {number * ROOTS_EACH + root, (float)(root * NODES_PER_ROOT)};
        bytes_put(&result.marks, &mark, sizeof mark);
    }
    assert_true(work_list_complete(work_list, item, &result, (struct strain){0}));
    task_result_free(&result);
}

static void assert_has_all_marks(const struct work_item *item, uint32_t items)
{
    struct marks marks = marks_in(&item->marks);
    for (uint32_t root = 0; root < items * ROOTS_EACH; root += mark_gap(root / ROOTS_EACH)) {
        assert_true(marks.first < marks.end);
        assert_int_equal(marks.first->root, root);
        assert_int_equal((uint32_t)marks.first++->expanded, root * NODES_PER_ROOT);
    }
    assert_ptr_equal(marks.first, marks.end);
    assert_int_equal(item->effort.expanded, items * ROOTS_EACH * NODES_PER_ROOT);
}

// Work items is prime, so each stride visits them all.
static void the_first_item_has_the_marks_of_all_that_is_searched_without_a_gap(void **state)
{
    (void)state;
    for (uint32_t stride = 1; stride < ITEMS; stride++) {
        struct work_list work_list = {0};
        struct work_item *lent[ITEMS + 1] = {0};
        assert_true(work_list_begin(&work_list, ITEMS * ROOTS_EACH, BOUND, BOUND, false));
        for (int at = 0; at < ITEMS; at++)
            lent[at] = work_list_assign(&work_list, ROOTS_EACH, false);
        for (uint32_t turn = 0, searched = 0; turn < ITEMS; turn++) {
            uint32_t number = (ITEMS / 2 + turn * stride) % ITEMS;
            settle(&work_list, lent[number], number);
            lent[number] = NULL;
            while (searched < ITEMS && !lent[searched])
                searched++;
            assert_has_all_marks(work_list.first, searched);
        }
        assert_null(work_list.first->next);
        work_list_free(&work_list);
    }
}

// Nine tenths of the work lie in the last tenth of the roots.
static void the_share_done_follows_the_outline_and_else_the_roots(void **state)
{
    (void)state;
    const struct mark outline[] = {{9 * ROOTS_EACH, 100}, {10 * ROOTS_EACH, 1000}};
    struct marks skewed = {outline, outline + 2}, none = {0};
    struct work_list work_list = {0};
    struct work_item *lent[10];
    assert_true(work_list_begin(&work_list, 10 * ROOTS_EACH, BOUND, BOUND, false));
    for (int at = 0; at < 10; at++)
        lent[at] = work_list_assign(&work_list, ROOTS_EACH, false);
    settle(&work_list, lent[9], 9);
    assert_float_equal(work_list_share_done(&work_list, skewed), 0.9, 1e-6);
    assert_float_equal(work_list_share_done(&work_list, none), 0.1, 1e-6);
    assert_int_equal(work_list_reached(&work_list).root, 0);
    settle(&work_list, lent[0], 0);
    assert_float_equal(work_list_share_done(&work_list, skewed), 0.9 + 0.1 / 9, 1e-6);
    assert_int_equal(work_list_reached(&work_list).root, ROOTS_EACH);
    assert_int_equal((int)work_list_reached(&work_list).expanded, ROOTS_EACH * NODES_PER_ROOT);
    work_list_free(&work_list);
}

static void spare_items_are_few_and_counted_from_one_iteration_to_the_next(void **state)
{
    (void)state;
    enum { MANY = 1000 };
    const uint32_t items[] = {MANY, 10, MANY, 1};
    struct work_list work_list = {0};
    for (size_t turn = 0; turn < sizeof items / sizeof *items; turn++) {
        assert_true(work_list_begin(&work_list, items[turn], BOUND, BOUND, false));
        int spares = 0;
        for (const struct work_item *item = work_list.first_spare; item; item = item->next)
            spares++;
        assert_int_equal(work_list.spare_count, spares);
        assert_in_range(spares, turn > 0, MANY / 4);
        while (work_list_has_waiting(&work_list))
            assert_non_null(work_list_assign(&work_list, 1, false));
    }
    work_list_free(&work_list);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_item_has_the_marks_of_all_that_is_searched_without_a_gap),
        cmocka_unit_test(the_share_done_follows_the_outline_and_else_the_roots),
        cmocka_unit_test(spare_items_are_few_and_counted_from_one_iteration_to_the_next),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
