// Failures travel upwards as values. A function that can fail returns false, or NULL, and fills
// its caller's `struct error` with a sentence that a user can act on.
#pragma once

#include <stdbool.h>

#define PRINTF_LIKE(format_at) __attribute__((format(printf, (format_at), (format_at) + 1)))

enum fault {
    FAULT_NONE,
    FAULT_REFUSED, // bad usage or input
    FAULT_FAILED,  // something went wrong while running
    FAULT_STOPPED, // asked to stop; running again goes on
};

struct error {
    enum fault fault;
    char message[1024];
};

void error_set(struct error *error, enum fault fault, const char *format, ...) PRINTF_LIKE(3);

/** FAULT_FAILED, with ": " and the text of errno after the message. */
void error_set_errno(struct error *error, const char *format, ...) PRINTF_LIKE(2);

// Lets a macro be both a statement and a value that static analysis knows to be false.
static inline bool error_false(void)
{
    return false;
}

// Each is false, so that `return error_refuse(...)` reads as what it does.
#define error_refuse(error, ...) (error_set(error, FAULT_REFUSED, __VA_ARGS__), error_false())
#define error_fail(error, ...) (error_set(error, FAULT_FAILED, __VA_ARGS__), error_false())
#define error_errno(error, ...) (error_set_errno(error, __VA_ARGS__), error_false())
#define error_no_memory(error) error_fail(error, "out of memory")
#define error_stopped(error) (error_set(error, FAULT_STOPPED, "stopped early"), error_false())
