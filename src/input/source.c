#include "input/source.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

enum { BUFFER_BYTES = 4 * MAX_LINE_BYTES, LINE_END_BYTES = 2, INPUT_BYTES = 1 << 16 };
enum { GZIP_ONLY = MAX_WBITS + 16 }; // as inflateInit2 takes it

/** Tops up the bytes that wait to be inflated. They lie behind the buffer and its final newline. */
static void read_ahead(struct source *source)
{
    z_stream *gzip = &source->gzip;
    Bytef *input = (Bytef *)source->buffer + BUFFER_BYTES + sizeof "\n";
    if (gzip->avail_in)
        memmove(input, gzip->next_in, gzip->avail_in);
    gzip->next_in = input;
    gzip->avail_in += fread(input + gzip->avail_in, 1, INPUT_BYTES - gzip->avail_in, source->file);
}

static bool starts_gzip_member(const z_stream *gzip)
{
    return gzip->avail_in >= 2 && memcmp(gzip->next_in, "\x1F\x8B", 2) == 0;
}

bool source_open(struct source *source, const char *path, struct error *error)
{
    bool piped = strcmp(path, "-") == 0;
    *source = (struct source){.name = piped ? "standard input" : path};
    source->file = piped ? stdin : fopen(path, "rbe");
    if (!source->file)
        return error_refuse(error, "%s: %s", source->name, strerror(errno));
    source->buffer = malloc(BUFFER_BYTES + sizeof "\n" + INPUT_BYTES);
    if (!source->buffer)
        return error_no_memory(error);
    source->scan = (struct scan){source->buffer, source->buffer, 1};
    read_ahead(source);
    source->is_gzip = starts_gzip_member(&source->gzip);
    if (!source->is_gzip)
        source->scan.end = mempcpy(source->buffer, source->gzip.next_in, source->gzip.avail_in);
    else if (inflateInit2(&source->gzip, GZIP_ONLY) != Z_OK)
        return error_no_memory(error);
    return source_fill(source, error);
}

void source_close(struct source *source)
{
    if (source->file && source->file != stdin)
        fclose(source->file);
    inflateEnd(&source->gzip);
    free(source->buffer);
}

/** Inflates until the output is full or the file ends. Returns what is wrong, or NULL.
 *  gzread would do, but it ignores whatever follows the last member, which may be more boards. */
static const char *inflate_all(struct source *source)
{
    for (z_stream *gzip = &source->gzip; gzip->avail_out && !ferror(source->file);) {
        if (gzip->avail_in < 2)
            read_ahead(source);
        if (!source->in_member && !starts_gzip_member(gzip))
            return gzip->avail_in ? "other bytes follow the gzip data" : NULL;
        int status = source->in_member ? Z_OK : inflateReset(gzip);
        if (status != Z_OK || ((status = inflate(gzip, Z_NO_FLUSH)) && status != Z_STREAM_END))
            return "the gzip data is damaged or cut short";
        source->in_member = status != Z_STREAM_END;
    }
    return NULL;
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
    size_t size = kept;
    const char *fault = NULL;
    if (source->is_gzip) {
        source->gzip.next_out = (Bytef *)source->buffer + kept;
        source->gzip.avail_out = (uInt)(BUFFER_BYTES - kept);
        fault = inflate_all(source);
        size = BUFFER_BYTES - source->gzip.avail_out;
    } else if (!ferror(source->file) && !feof(source->file)) {
        size += fread(source->buffer + kept, 1, BUFFER_BYTES - kept, source->file);
    }
    if (fault || ferror(source->file))
        return error_refuse(error, "%s: %s", source->name,
                            ferror(source->file) ? strerror(errno) : fault);
    memcpy(source->buffer + size, "\n", sizeof "\n");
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
