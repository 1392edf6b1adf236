#include "input/json_value.h"

enum { ESCAPE_BYTES = 6 };

// Each has the size of its word, so that the parser's positions are those of the text.
static const struct {
    const char *word, *text;
} stand_ins[] = {{"NaN", "\"\" "}, {"Infinity", "\"inf\"   "}, {"-Infinity", "\"-inf\"   "}};

struct feed {
    struct span text;
    bool in_string;
};

/** Of an escape at the start of the text: 'h' or 'l' for the high or the low half of a surrogate
 *  pair, '0' for NUL, else 0. */
static char escape_kind(struct span text)
{
    if (text.size < ESCAPE_BYTES || !span_starts_with(text, "\\u"))
        return 0;
    if ((text.at[2] | ' ') == 'd' && text.at[3] >= '8')
        return (text.at[3] | ' ') >= 'c' ? 'l' : 'h';
    return span_starts_with(text, "\\u0000") ? '0' : 0;
}

/** A character with its escape, or a stand-in. */
static struct span next_piece(struct feed *feed)
{
    struct span text = feed->text;
    for (size_t at = 0; !feed->in_string && at < sizeof stand_ins / sizeof *stand_ins; at++)
        if (span_starts_with(text, stand_ins[at].word))
            return span_of(stand_ins[at].text);
    char escape = *text.at == '\\' ? escape_kind(text) : 0;
    if (escape == 'h' && escape_kind(span_between(text.at + ESCAPE_BYTES, span_end(text))) == 'l')
        return (struct span){text.at, 2 * ESCAPE_BYTES};
    if (escape)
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
        feed->text = span_between(feed->text.at + piece.size, span_end(feed->text));
        if (*piece.at == '}' || *piece.at == ']')
            break;
    }
    return size;
}

json_t *json_value_read(struct span text, json_error_t *outcome)
{
    size_t flags = JSON_DISABLE_EOF_CHECK | JSON_DECODE_ANY | JSON_REJECT_DUPLICATES;
    json_t *value = json_load_callback(feed_parser, &(struct feed){text, false}, flags, outcome);
    if (value || json_error_code(outcome) != json_error_numeric_overflow)
        return value;
    flags |= JSON_DECODE_INT_AS_REAL; // for a 64-bit seed, say
    return json_load_callback(feed_parser, &(struct feed){text, false}, flags, outcome);
}
