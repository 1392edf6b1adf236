#include "input/span.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include <jansson.h>

const unsigned char ascii_gaps[128] = {
    [' '] = GAP_SPACE, ['\t'] = GAP_SPACE, ['\f'] = GAP_SPACE, [','] = GAP_SPACE, [':'] = GAP_SPACE,
    ['='] = GAP_SPACE, ['"'] = GAP_SPACE,  ['\''] = GAP_SPACE, ['`'] = GAP_SPACE, ['('] = GAP_SPACE,
    ['['] = GAP_SPACE, ['{'] = GAP_SPACE,  [';'] = GAP_BAR,    ['|'] = GAP_BAR,   ['/'] = GAP_ROW,
    [')'] = GAP_ROW,   [']'] = GAP_ROW,    ['}'] = GAP_ROW,    ['\n'] = GAP_ROW,  ['\r'] = GAP_ROW,
};

static const char no_break_space[] = "\xC2\xA0";

struct span span_of(const char *text)
{
    return (struct span){text, strlen(text)};
}

struct span span_trim(struct span text)
{
    const char *at = text.at, *end = span_end(text);
    while (at < end &&
           (*at == ' ' || *at == '\t' || span_starts_with(span_between(at, end), no_break_space)))
        at += is_ascii(*at) ? 1 : 2;
    while (at < end && (end[-1] == ' ' || end[-1] == '\t' ||
                        (end - at >= 2 && memcmp(end - 2, no_break_space, 2) == 0)))
        end -= is_ascii(end[-1]) ? 1 : 2;
    return span_between(at, end);
}

bool span_is_one_of(struct span text, const char *words)
{
    while (*words) {
        size_t size = strcspn(words, " ");
        if (size == text.size && strncasecmp(words, text.at, size) == 0)
            return true;
        words += size + (words[size] == ' ');
    }
    return false;
}

bool span_mentions(struct span text, const char *phrase)
{
    size_t size = strlen(phrase);
    for (size_t at = 0; at + size <= text.size; at++)
        if ((text.at[at] | ' ') == phrase[0] && strncasecmp(text.at + at, phrase, size) == 0)
            return true;
    return false;
}

bool span_is_utf8(struct span text)
{
    size_t plain = 0;
    while (plain < text.size && is_ascii(text.at[plain]))
        plain++;
    if (plain == text.size)
        return true;
    json_t *checked = json_stringn(text.at, text.size);
    json_decref(checked);
    return checked != NULL;
}

bool span_number(struct span text, double *number)
{
    char copy[64], *end;
    if (text.size == 0 || text.size >= sizeof copy)
        return false;
    memcpy(copy, text.at, text.size);
    copy[text.size] = '\0';
    if (strspn(copy, "0123456789+-.eE") != text.size)
        return false;
    *number = strtod(copy, &end);
    return *end == '\0' && isfinite(*number);
}

// The bytes of the gap at `at`, or 0. Text pasted from a page has gaps beyond ASCII.
static int gap_size(const char *at, const char *end, enum gap *gap)
{
    if (is_ascii(*at)) {
        *gap = ascii_gaps[(unsigned char)*at];
        return *gap != GAP_NONE;
    }
    struct span rest = span_between(at, end);
    *gap = GAP_SPACE;
    if (span_starts_with(rest, no_break_space))
        return 2;
    if (end - at < 3)
        return 0;
    bool is_dash = (unsigned char)at[2] >= 0x90 && (unsigned char)at[2] <= 0x95;
    bool space_or_quote = span_starts_with(rest, "\xE2\x80") && !is_dash;
    bool box_drawing = span_starts_with(rest, "\xE2\x94") || span_starts_with(rest, "\xE2\x95");
    return space_or_quote || box_drawing || span_starts_with(rest, BYTE_ORDER_MARK) ? 3 : 0;
}

bool span_next_word(struct span *text, struct span *word, enum gap *gap)
{
    const char *at = text->at, *end = span_end(*text);
    enum gap found;
    *gap = GAP_NONE;
    for (int size; at < end && (size = gap_size(at, end, &found)) > 0; at += size)
        *gap = found > *gap ? found : *gap;
    if (at == end || *at == '#')
        return false;
    const char *start = at++;
    while (at < end &&
           (is_digit(*at) || (*at == '#' ? at[-1] == '-' || (at + 1 < end && is_digit(at[1]))
                                         : gap_size(at, end, &found) == 0)))
        at++;
    *word = span_between(start, at);
    *text = span_between(at, end);
    return true;
}

struct excerpt span_excerpt(struct span text)
{
    struct excerpt excerpt = {{0}};
    size_t size = text.size;
    if (size >= sizeof excerpt.text) {
        size = sizeof excerpt.text - sizeof "...";
        while (size > 0 && ((unsigned char)text.at[size] & 0xC0) == 0x80)
            size--;
        memcpy(excerpt.text + size, "...", sizeof "...");
    }
    bool is_utf8 = span_is_utf8((struct span){text.at, size});
    for (size_t i = 0; i < size; i++) {
        char letter = text.at[i];
        bool shows = is_ascii(letter) ? letter >= ' ' && letter <= '~' : is_utf8;
        excerpt.text[i] = shows ? letter : '?';
    }
    return excerpt;
}
