#include <stdlib.h>
#include <zlib.h>

#include "base/random.h"
#include "support.h"
#include "tables/checksum.h"

static void it_is_the_crc_of_zlib_at_any_size_and_alignment(void **state)
{
    (void)state;
    enum { SIZE = 200000 };
    uint8_t *data = malloc(SIZE);
    assert_non_null(data);
    struct random random = random_stream(32, 0);
    for (size_t at = 0; at < SIZE; at++)
        data[at] = (uint8_t)random_below(&random, 256);
    for (size_t size = 0; size<SIZE - 16; size += size> 21100 && size < 21300 ? 1 : 97)
        assert_int_equal(checksum_of(data + size % 16, size), crc32_z(0, data + size % 16, size));
    free(data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_is_the_crc_of_zlib_at_any_size_and_alignment)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
