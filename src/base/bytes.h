// Writing values into a growing buffer and reading them back, the same on every machine.
// Failure sticks: check `failed` once, after a run of calls.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** Starts as all zeros. Set `size` to 0 to use it again. */
struct bytes {
    uint8_t *data;
    size_t size, capacity;
    bool failed; // memory ran out
};

void bytes_free(struct bytes *bytes);
/** Adds `size` unset bytes and returns them, or NULL. */
void *bytes_extend(struct bytes *bytes, size_t size);
void bytes_put(struct bytes *bytes, const void *data, size_t size);
/** Seven bits a byte, lowest first; the top bit marks that more follow. */
void bytes_put_count(struct bytes *bytes, uint64_t value);
/** As a count, with the sign in the lowest bit. */
void bytes_put_integer(struct bytes *bytes, int64_t value);
/** IEEE 754, eight bytes, lowest first. */
void bytes_put_real(struct bytes *bytes, double value);
/** The size as a count, then the data. */
void bytes_put_sized(struct bytes *bytes, const void *data, size_t size);

/** Borrows what it reads. Once it has failed, every value reads as 0. */
struct cursor {
    const uint8_t *data;
    size_t size; // bytes left
    bool failed; // ran past the end, or met a value out of range
};

static inline struct cursor cursor_over(const struct bytes *bytes)
{
    return (struct cursor){bytes->data, bytes->size, bytes->failed};
}

static inline bool cursor_has_more(const struct cursor *cursor)
{
    return cursor->size > 0 && !cursor->failed;
}

/** The next `size` bytes, or NULL. */
const uint8_t *cursor_take(struct cursor *cursor, size_t size);
uint64_t cursor_count(struct cursor *cursor);
uint64_t cursor_count_up_to(struct cursor *cursor, uint64_t most);
int64_t cursor_integer(struct cursor *cursor);
double cursor_real(struct cursor *cursor);
struct cursor cursor_sized(struct cursor *cursor);
