// Borrowed pieces of UTF-8 text, and the words in them.
#pragma once

#include <ctype.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

struct span {
    const char *at;
    size_t size;
};

/** What lies between two words. The widest gaps in a board end its rows. */
enum gap { GAP_NONE, GAP_SPACE, GAP_BAR, GAP_ROW };

enum { LARGE_NUMBER = 100000 };

extern const unsigned char ascii_gaps[128];

static inline bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

static inline bool is_letter(char letter)
{
    return (letter | ' ') >= 'a' && (letter | ' ') <= 'z';
}

static inline struct span span_between(const char *at, const char *end)
{
    return (struct span){at, (size_t)(end - at)};
}

static inline const char *span_end(struct span text)
{
    return text.at + text.size;
}

static inline struct span span_after(struct span text, size_t size)
{
    return (struct span){text.at + size, text.size - size};
}

static inline bool span_starts_with(struct span text, const char *start)
{
    return text.size >= strlen(start) && memcmp(text.at, start, strlen(start)) == 0;
}

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define FULL_WIDTH "\xEF\xBC" // starts U+FF00 to U+FF3F, the full-width digits and signs
#define SPAN_EMPTY ((struct span){"", 0})

struct span span_of(const char *text);
struct span span_trim(struct span text);
/** The size of the longest of the words, in a list such as "up down", that the text starts with in
 * any letter case; or 0. */
size_t span_prefix(struct span text, const char *words);
bool span_is_one_of(struct span text, const char *words);
/** Whether it holds one of the phrases in a list such as "goal|cell of", in any letter case. */
bool span_mentions(struct span text, const char *phrases);
bool span_is_utf8(struct span text);
/** Takes a byte, or a full-width digit or sign, which it gives in ASCII. */
char span_take_character(struct span *text);
/** False unless all of the text is a finite decimal number. */
bool span_number(struct span text, double *number);
/** Takes the digits that the text starts with. Their value stops growing at LARGE_NUMBER. */
int span_take_number(struct span *text);

/** The bytes of the gap at `at`, or 0. */
int gap_size(const char *at, const char *end);
/** Takes the next word off `text`. A # ends the text, except inside a word such as "12#45". */
bool span_next_word(struct span *text, struct span *word);

/** Counts full-width signs too. */
static inline int span_digits(struct span text)
{
    int digits = 0;
    for (; text.size; text = span_after(text, 1))
        digits += is_digit(*text.at) || span_starts_with(text, FULL_WIDTH);
    return digits;
}

static inline bool span_has_words(struct span text)
{
    return span_next_word(&text, &(struct span){0});
}

/** The start of a text, safe to show in a message. */
struct excerpt {
    char text[64];
};

struct excerpt span_excerpt(struct span text);
