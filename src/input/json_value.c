#include "input/json_value.h"

enum { ESCAPE_BYTES = 6 };
// How the escapes of a surrogate pair start.
#define HIGH_HALF "\\ud8 \\ud9 \\uda \\udb"
#define LOW_HALF "\\udc \\udd \\ude \\udf"

// Each has the size of its word, so that the parser's positions are those of the text.
static const struct {
    const char *word, *text;
} stand_ins[] = {{"NaN", "\"\" "}, {"Infinity", "\"inf\"   "}, {"-Infinity", "\"-inf\"   "}};

struct feed {
    struct span text;
    bool in_string;
};

/** A character with its escape, or a stand-in. */
static struct span next_piece(struct feed *feed)
{
    struct span text = feed->text;
    for (size_t at = 0; !feed->in_string && at < sizeof stand_ins / sizeof *stand_ins; at++)
        if (*text.at == *stand_ins[at].word && span_starts_with(text, stand_ins[at].word))
            return span_of(stand_ins[at].text);
    bool may_be_pair = *text.at == '\\' && text.size >= 2 * ESCAPE_BYTES;
    if (may_be_pair && span_prefix(text, HIGH_HALF) &&
        span_prefix(span_after(text, ESCAPE_BYTES), LOW_HALF))
        return (struct span){text.at, 2 * ESCAPE_BYTES};
    if (*text.at == '\\' && text.size >= ESCAPE_BYTES &&
        span_prefix(text, "\\u0000 " HIGH_HALF " " LOW_HALF))
        return span_of("\\uFFFF");
    feed->in_string ^= *text.at == '"';
    return (struct span){text.at, *text.at == '\\' && text.size > 1 ? 2 : 1};
}

// Pauses wherever the value may end, as the text goes on far beyond it.
static size_t feed_parser(void *buffer, size_t room, void *context)
{
    struct feed *feed = context;
    size_t size = 0;
    while (feed->text.size && size + 2 * ESCAPE_BYTES <= room) {
        struct span piece = next_piece(feed);
        memcpy((char *)buffer + size, piece.at, piece.size);
        size += piece.size;
        feed->text = span_after(feed->text, piece.size);
        if (*piece.at == '}' || *piece.at == ']')
            break;
    }
    return size;
}

json_t *json_value_read(struct span text, json_error_t *outcome)
{
    text.size = text.size > MAX_LINE_BYTES ? MAX_LINE_BYTES + 1 : text.size;
    size_t flags = JSON_DISABLE_EOF_CHECK | JSON_DECODE_ANY | JSON_REJECT_DUPLICATES;
    json_t *value = json_load_callback(feed_parser, &(struct feed){text, false}, flags, outcome);
    if (value || json_error_code(outcome) != json_error_numeric_overflow)
        return value;
    flags |= JSON_DECODE_INT_AS_REAL; // for a 64-bit seed, say
    return json_load_callback(feed_parser, &(struct feed){text, false}, flags, outcome);
}
