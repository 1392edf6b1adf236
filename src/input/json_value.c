#include "input/json_value.h"

#include <string.h>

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
        if (span_starts_with(text, stand_ins[at].word))
            return span_of(stand_ins[at].text);
    feed->in_string ^= *text.at == '"';
    return (struct span){text.at, *text.at == '\\' && text.size > 1 ? 2 : 1};
}

// Pauses wherever the value may end, as the text goes on far beyond it.
static size_t feed_parser(void *buffer, size_t room, void *context)
{
    struct feed *feed = context;
    size_t size = 0;
    while (feed->text.size && size + sizeof "-Infinity" <= room) {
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
