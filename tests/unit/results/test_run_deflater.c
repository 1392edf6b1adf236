// zlib must read back whatever the run deflater writes.
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "base/random.h"
#include "results/run_deflater.h"
#include "support.h"

enum { MOST_BYTES = 200000 };

/** Twice over, as pieces are joined. Returns the size of one. */
static size_t assert_round_trip(const uint8_t *data, size_t size)
{
    struct bytes scratch = {0}, blocks = {0};
    deflate_runs(data, size, &scratch, &blocks);
    size_t packed = blocks.size;
    deflate_runs(data, size, &scratch, &blocks);
    bytes_put(&blocks, "\3", 2); // an empty last block
    uint8_t *read = malloc(2 * size + 1);
    z_stream stream = {blocks.data, (uInt)blocks.size, .next_out = read,
                       .avail_out = (uInt)(2 * size + 1)};
    assert_int_equal(inflateInit2(&stream, -MAX_WBITS), Z_OK);
    assert_int_equal(inflate(&stream, Z_FINISH), Z_STREAM_END);
    assert_int_equal(stream.total_out, 2 * size);
    assert_memory_equal(read, data, size);
    assert_memory_equal(read + size, data, size);
    inflateEnd(&stream);
    free(read);
    bytes_free(&scratch);
    bytes_free(&blocks);
    return packed;
}

static void runs_of_every_length_come_back(void **state)
{
    (void)state;
    static uint8_t data[MOST_BYTES];
    for (size_t length = 0; length < 800; length++)
        for (size_t before = 0; before < 4; before++) {
            memset(data, 1, before);
            memset(data + before, 7, length);
            data[before + length] = 9;
            assert_round_trip(data, before + length + length % 2);
        }
    memset(data, 0, sizeof data);
    assert_in_range(assert_round_trip(data, sizeof data), 1, sizeof data / 500);
}

static void mixtures_of_runs_and_noise_come_back(void **state)
{
    (void)state;
    static uint8_t data[MOST_BYTES];
    for (uint64_t trial = 0; trial < 1000; trial++) {
        struct random random = random_stream(1, trial);
        size_t size = random_below(&random, trial % 20 ? 3000 : MOST_BYTES);
        uint64_t values = 1 + random_below(&random, 256), longest = 1 << random_below(&random, 10);
        for (size_t at = 0, length; at < size; at += length) {
            length = random_below(&random, 3) ? 1 : 1 + random_below(&random, longest);
            memset(data + at, (int)random_below(&random, values),
                   length < size - at ? length : size - at);
        }
        assert_round_trip(data, size);
    }
}

// Counts that grow as Fibonacci's numbers do make the deepest tree.
static void very_uneven_counts_keep_codes_short_enough(void **state)
{
    (void)state;
    static uint8_t data[MOST_BYTES];
    size_t size = 0;
    for (size_t count = 1, next = 2, value = 1; size + 2 * count <= MOST_BYTES; value++) {
        for (size_t at = 0; at < count; at++, size += 2)
            data[size] = (uint8_t)value;
        next += count;
        count = next - count;
    }
    assert_in_range(assert_round_trip(data, size), 1, size / 3);
}

static void noise_hardly_grows(void **state)
{
    (void)state;
    static uint8_t data[MOST_BYTES];
    struct random random = random_stream(2, 0);
    for (size_t at = 0; at < sizeof data; at++)
        data[at] = (uint8_t)random_below(&random, 256);
    assert_in_range(assert_round_trip(data, sizeof data), sizeof data, sizeof data + 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_of_every_length_come_back),
        cmocka_unit_test(mixtures_of_runs_and_noise_come_back),
        cmocka_unit_test(very_uneven_counts_keep_codes_short_enough),
        cmocka_unit_test(noise_hardly_grows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
