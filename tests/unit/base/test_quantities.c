#include "base/quantities.h"
#include "support.h"

static void counts_may_have_an_exponent(void **state)
{
    (void)state;
    uint64_t value;
    assert_true(parse_whole("25e5", &value));
    assert_int_equal(value, 2500000);
    assert_true(parse_whole("18446744073709551615", &value));
    assert_int_equal(value, UINT64_MAX);

    const char *const bad[] = {"", "-1", "+1", "1.5", "1e", "2e19", "18446744073709551616", "0x10"};
    for (size_t at = 0; at < sizeof bad / sizeof *bad; at++)
        assert_false(parse_whole(bad[at], &value));
}

static void sizes_count_in_powers_of_1024(void **state)
{
    (void)state;
    const struct {
        const char *text;
        uint64_t bytes;
    } good[] = {{"500M", 524288000},    {"500 mb", 524288000}, {"3G", 3221225472},
                {"1.5GiB", 1610612736}, {"100B", 100},         {"0", 0}};
    uint64_t bytes;
    for (size_t at = 0; at < sizeof good / sizeof *good; at++) {
        assert_true(parse_bytes(good[at].text, &bytes));
        assert_int_equal(bytes, good[at].bytes);
    }
    const char *const bad[] = {"", "500", "G", "-1G", "3GG", "1e30T", "infG", "0x1G"};
    for (size_t at = 0; at < sizeof bad / sizeof *bad; at++)
        assert_false(parse_bytes(bad[at], &bytes));
}

static void times_read_as_units_or_as_slurm_writes_them(void **state)
{
    (void)state;
    const struct {
        const char *text;
        int milliseconds;
    } good[] = {{"90", 90000},     {"90s", 90000},       {"250ms", 250},
                {"15m", 900000},   {"15min", 900000},    {"1h30m", 5400000},
                {"5:00", 300000},  {"1:30:00", 5400000}, {"2-12:00:00", 216000000},
                {"1-2", 93600000}, {".5s", 500}};
    double seconds;
    for (size_t at = 0; at < sizeof good / sizeof *good; at++) {
        assert_true(parse_seconds(good[at].text, &seconds));
        assert_int_equal((int)(1000 * seconds), good[at].milliseconds);
    }
    const char *const bad[] = {"", "s", "-5s", "1:60", "1:2:3:4", "1h30", "nan", "1e999s", "5 s"};
    for (size_t at = 0; at < sizeof bad / sizeof *bad; at++)
        assert_false(parse_seconds(bad[at], &seconds));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_may_have_an_exponent),
        cmocka_unit_test(sizes_count_in_powers_of_1024),
        cmocka_unit_test(times_read_as_units_or_as_slurm_writes_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
