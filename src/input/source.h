// A file or standard input, gzipped or not, read through a buffer.
#pragma once

#include <stdint.h>
#include <stdio.h>

#include <zlib.h>

#include "base/error.h"
#include "input/span.h"

enum { MAX_LINE_BYTES = 1 << 20 };

/** A place in the buffer. A copy looks ahead without moving the source. A newline and a NUL follow
 * the text, so that a search needs no other bound. */
struct scan {
    const char *at, *end;
    uint64_t line; // of `at`, from 1
};

struct source {
    const char *name; // for messages
    struct scan scan;
    FILE *file;
    z_stream gzip;
    bool is_gzip, in_member; // a gzip file is one or more members, end to end
    char *buffer;
    bool ended; // the buffer holds all that is left
    bool is_text;
};

/** "-" is standard input. Fills the buffer. Close the source even if this fails. */
bool source_open(struct source *source, const char *path, struct error *error);
void source_close(struct source *source);

/** Refills the buffer, if need be, so that it holds more than the longest line or all that is left.
 */
bool source_fill(struct source *source, struct error *error);

bool source_starts_with(const struct source *source, const char *signature);

/** Drops a byte-order mark, and from now on refuses NUL bytes. */
bool source_expect_text(struct source *source, struct error *error);

/** Moves on to `to`, counting lines. */
void scan_advance(struct scan *scan, const char *to);

static inline bool is_line_end(char letter)
{
    return letter == '\n' || letter == '\r';
}

static inline const char *line_end(const char *at)
{
    return at + strcspn(at, "\r\n");
}

/** Steps over the line end at `at`. */
static inline void scan_end_line(struct scan *scan, const char *at)
{
    at += at < scan->end && at[0] == '\r' && at[1] == '\n';
    scan->at = at + (at < scan->end);
    scan->line++;
}
