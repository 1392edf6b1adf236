#include "input/source.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BUFFER_BYTES = 4 * MAX_LINE_BYTES, LINE_END_BYTES = 2 };

bool source_open(struct source *source, const char *path, struct error *error)
{
    bool piped = strcmp(path, "-") == 0;
    *source = (struct source){.name = piped ? "standard input" : path};
    int descriptor = piped ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return error_refuse(error, "%s: %s", source->name, strerror(errno));
    source->file = gzdopen(descriptor, "rb");
    if (!source->file)
        close(descriptor);
    source->buffer = malloc(BUFFER_BYTES + 1);
    if (!source->file || !source->buffer)
        return error_no_memory(error);
    source->scan = (struct scan){source->buffer, source->buffer, 1};
    return source_fill(source, error);
}

void source_close(struct source *source)
{
    if (source->file)
        gzclose(source->file);
    free(source->buffer);
}

void scan_advance(struct scan *scan, const char *to)
{
    for (; scan->at < to; scan->at++)
        scan->line += scan->at[0] == '\n' || (scan->at[0] == '\r' && scan->at[1] != '\n');
}

static bool check_text(const struct source *source, struct error *error)
{
    struct scan scan = source->scan;
    const char *nul = memchr(scan.at, '\0', (size_t)(scan.end - scan.at));
    if (!nul)
        return true;
    scan_advance(&scan, nul);
    return error_refuse(error,
                        "%s:%" PRIu64 ": a NUL byte, as in UTF-16 or a binary file; save the "
                        "boards as UTF-8 text or CSV",
                        source->name, scan.line);
}

bool source_fill(struct source *source, struct error *error)
{
    size_t kept = (size_t)(source->scan.end - source->scan.at);
    if (source->ended || kept > MAX_LINE_BYTES + LINE_END_BYTES)
        return true;
    memmove(source->buffer, source->scan.at, kept);
    int added = gzread(source->file, source->buffer + kept, (unsigned)(BUFFER_BYTES - kept));
    int status;
    gzerror(source->file, &status);
    if (added < 0 || status != Z_OK)
        return error_refuse(error, "%s: %s", source->name,
                            status == Z_ERRNO ? strerror(errno)
                                              : "the gzip data is damaged or cut short");
    size_t size = kept + (size_t)added;
    source->buffer[size] = '\n';
    source->ended = size < BUFFER_BYTES;
    source->scan.at = source->buffer;
    source->scan.end = source->buffer + size;
    return !source->is_text || check_text(source, error);
}

bool source_starts_with(const struct source *source, const char *signature)
{
    return span_starts_with(span_between(source->scan.at, source->scan.end), signature);
}

bool source_expect_text(struct source *source, struct error *error)
{
    if (source_starts_with(source, BYTE_ORDER_MARK))
        source->scan.at += strlen(BYTE_ORDER_MARK);
    source->is_text = true;
    return check_text(source, error);
}
