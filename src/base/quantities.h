// Numbers, sizes, times and words as users type them.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR };

// A `scan` steps `*text` over what it has read; a `parse` must use all of the text. Each is false
// if the text is something else, or the value does not fit.

/** Decimal digits. */
bool scan_whole(const char **text, uint64_t *value);
/** As `parse_real`. */
bool scan_real(const char **text, double *value);
/** Steps over `word`, in either case. */
bool scan_word(const char **text, const char *word);

/** 1000000 or 1e6. */
bool parse_whole(const char *text, uint64_t *value);
/** Finite and without a sign: 0.05, .5, 1e-3. */
bool parse_real(const char *text, double *value);
/** 500M, 3G, 1.5GiB, 800MB. Units are powers of 1024, as for Slurm; only 0 may go without. */
bool parse_bytes(const char *text, uint64_t *bytes);
/** 90, 90s, 250ms, 15m, 1h30m, 2d; or Slurm's 5:00, 1:30:00 and 2-12:00:00. */
bool parse_seconds(const char *text, double *seconds);

// What those two take, for messages.
#define BYTES_WANTED "a size with its unit, such as 500M, 3G or 1.5GiB"
#define SECONDS_WANTED "a time above zero, such as 90s, 15m or 1:30:00"

/** The place among the words of the first `length` bytes of `text`, in either case. Else -1, and a
 *  refusal that only lists the words. */
int find_word(const char *const *words, int count, const char *text, size_t length,
              struct error *error);
