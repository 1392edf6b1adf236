#include "base/bytes.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

enum {
    DIGIT_BITS = 7,
    DIGIT_MASK = 0x7F,
    MORE_FOLLOW = 0x80,
    MOST_DIGITS = 10,
    FIRST_CAPACITY = 64
};

void bytes_free(struct bytes *bytes)
{
    free(bytes->data);
    *bytes = (struct bytes){0};
}

void *bytes_extend(struct bytes *bytes, size_t size)
{
    if (!bytes->data || size > bytes->capacity - bytes->size) {
        size_t capacity = 2 * bytes->capacity + size + FIRST_CAPACITY;
        uint8_t *data = size < SIZE_MAX / 4 ? realloc(bytes->data, capacity) : NULL;
        if (!data) {
            bytes->failed = true;
            return NULL;
        }
        bytes->data = data;
        bytes->capacity = capacity;
    }
    bytes->size += size;
    return bytes->data + bytes->size - size;
}

void bytes_put(struct bytes *bytes, const void *data, size_t size)
{
    void *room = size ? bytes_extend(bytes, size) : NULL;
    if (room)
        memcpy(room, data, size);
}

void bytes_put_count(struct bytes *bytes, uint64_t value)
{
    uint8_t *digit = bytes_extend(bytes, MOST_DIGITS);
    if (!digit)
        return;
    for (; value > DIGIT_MASK; value >>= DIGIT_BITS)
        *digit++ = (uint8_t)(value | MORE_FOLLOW);
    *digit++ = (uint8_t)value;
    bytes->size = (size_t)(digit - bytes->data);
}

void bytes_put_integer(struct bytes *bytes, int64_t value)
{
    uint64_t doubled = (uint64_t)value << 1;
    bytes_put_count(bytes, value < 0 ? ~doubled : doubled);
}

void bytes_put_real(struct bytes *bytes, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits = htole64(bits);
    bytes_put(bytes, &bits, sizeof bits);
}

void bytes_put_sized(struct bytes *bytes, const void *data, size_t size)
{
    bytes_put_count(bytes, size);
    bytes_put(bytes, data, size);
}

const uint8_t *cursor_take(struct cursor *cursor, size_t size)
{
    if (cursor->failed || size > cursor->size) {
        cursor->failed = true;
        return NULL;
    }
    const uint8_t *data = cursor->data;
    if (size) {
        cursor->data += size;
        cursor->size -= size;
    }
    return data;
}

uint64_t cursor_count(struct cursor *cursor)
{
    uint64_t value = 0;
    size_t most = cursor->failed ? 0 : cursor->size < MOST_DIGITS ? cursor->size : MOST_DIGITS;
    for (size_t place = 0; place < most; place++) {
        uint8_t digit = cursor->data[place];
        value |= (uint64_t)(digit & DIGIT_MASK) << (place * DIGIT_BITS);
        if (!(digit & MORE_FOLLOW)) {
            cursor->data += place + 1;
            cursor->size -= place + 1;
            return value;
        }
    }
    cursor->failed = true;
    return 0;
}

uint64_t cursor_count_up_to(struct cursor *cursor, uint64_t most)
{
    uint64_t value = cursor_count(cursor);
    if (value <= most)
        return value;
    cursor->failed = true;
    return 0;
}

int64_t cursor_integer(struct cursor *cursor)
{
    uint64_t coded = cursor_count(cursor);
    return (int64_t)(coded & 1 ? ~(coded >> 1) : coded >> 1);
}

double cursor_real(struct cursor *cursor)
{
    uint64_t bits = 0;
    const uint8_t *data = cursor_take(cursor, sizeof bits);
    if (data)
        memcpy(&bits, data, sizeof bits);
    bits = le64toh(bits);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

struct cursor cursor_sized(struct cursor *cursor)
{
    size_t size = cursor_count_up_to(cursor, cursor->size);
    const uint8_t *data = cursor_take(cursor, size);
    return (struct cursor){data, cursor->failed ? 0 : size, cursor->failed};
}
