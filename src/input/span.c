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

#define NO_BREAK_SPACE "\xC2\xA0"

struct span span_of(const char *text)
{
    return (struct span){text, strlen(text)};
}

struct span span_trim(struct span text)
{
    const char *at = text.at, *end = span_end(text);
    while (at < end &&
           (*at == ' ' || *at == '\t' || span_starts_with(span_between(at, end), NO_BREAK_SPACE)))
        at += isascii(*at) ? 1 : 2;
    while (at < end && (end[-1] == ' ' || end[-1] == '\t' ||
                        (end - at >= 2 && memcmp(end - 2, NO_BREAK_SPACE, 2) == 0)))
        end -= isascii(end[-1]) ? 1 : 2;
    return span_between(at, end);
}

size_t span_prefix(struct span text, const char *words)
{
    size_t longest = 0;
    for (size_t size; text.size && *words; words += size + (words[size] == ' ')) {
        size = (size_t)(strchrnul(words, ' ') - words);
        if (size > longest && size <= text.size && (*words | ' ') == (*text.at | ' ') &&
            strncasecmp(words, text.at, size) == 0)
            longest = size;
    }
    return longest;
}

bool span_is_one_of(struct span text, const char *words)
{
    return text.size && span_prefix(text, words) == text.size;
}

bool span_mentions(struct span text, const char *phrases)
{
    for (size_t size; text.size && *phrases; phrases += size + (phrases[size] == '|')) {
        size = (size_t)(strchrnul(phrases, '|') - phrases);
        for (size_t at = 0; at + size <= text.size; at++)
            if ((text.at[at] | ' ') == *phrases && strncasecmp(text.at + at, phrases, size) == 0)
                return true;
    }
    return false;
}

bool span_is_utf8(struct span text)
{
    json_t *checked = json_stringn(text.at, text.size);
    json_decref(checked);
    return checked != NULL;
}

char span_take_character(struct span *text)
{
    bool is_wide = text->size > 2 && span_starts_with(*text, FULL_WIDTH);
    char character = is_wide ? ' ' + (text->at[2] & 0x3F) : *text->at;
    *text = span_after(*text, is_wide ? 3 : 1);
    return character;
}

bool span_number(struct span text, double *number)
{
    char copy[64] = "", *end;
    size_t size = 0;
    while (text.size && size + 1 < sizeof copy)
        if (!strchr("0123456789+-.eE", copy[size++] = span_take_character(&text)))
            return false;
    *number = strtod(copy, &end);
    return size && !text.size && *end == '\0' && isfinite(*number);
}

int span_take_number(struct span *text)
{
    int number = 0;
    for (; text->size && is_digit(*text->at); *text = span_after(*text, 1))
        number = number < LARGE_NUMBER ? 10 * number + *text->at - '0' : number;
    return number;
}

// Text pasted from a page has gaps beyond ASCII.
int gap_size(const char *at, const char *end)
{
    if (isascii(*at))
        return ascii_gaps[(unsigned char)*at] != GAP_NONE;
    struct span rest = span_between(at, end);
    bool is_mark = span_prefix(rest, "\xE2\x80 \xE2\x94 \xE2\x95"); // spaces, quotes, drawn boxes
    if (is_mark && rest.size > 2 && !span_prefix(rest, "\u2010 \u2011 \u2012 \u2013 \u2014 \u2015"))
        return 3;
    return (int)span_prefix(rest, NO_BREAK_SPACE " \u3000 \uFF0C " BYTE_ORDER_MARK);
}

bool span_next_word(struct span *text, struct span *word)
{
    const char *at = text->at, *end = span_end(*text);
    for (int size; at < end && (size = gap_size(at, end)) > 0;)
        at += size;
    if (at == end || *at == '#')
        return false;
    const char *start = at++;
    while (at < end &&
           (is_digit(*at) || (*at == '#' ? at[-1] == '-' || (at + 1 < end && is_digit(at[1]))
                                         : gap_size(at, end) == 0)))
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
        bool shows = isascii(letter) ? letter >= ' ' && letter <= '~' : is_utf8;
        excerpt.text[i] = shows ? letter : '?';
    }
    return excerpt;
}
