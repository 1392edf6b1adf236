// Borrowed pieces of UTF-8 text, and the words in them.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

struct span {
    const char *at;
    size_t size;
};

/** What lies between two words. The widest gaps in a board end its rows. */
enum gap { GAP_NONE, GAP_SPACE, GAP_BAR, GAP_ROW };

extern const unsigned char ascii_gaps[128];

static inline bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

static inline bool is_letter(char letter)
{
    return (letter | ' ') >= 'a' && (letter | ' ') <= 'z';
}

static inline bool is_ascii(char letter)
{
    return (unsigned char)letter < 128;
}

static inline struct span span_between(const char *at, const char *end)
{
    return (struct span){at, (size_t)(end - at)};
}

static inline const char *span_end(struct span text)
{
    return text.at + text.size;
}

static inline bool span_starts_with(struct span text, const char *start)
{
    return text.size >= strlen(start) && memcmp(text.at, start, strlen(start)) == 0;
}

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define SPAN_EMPTY ((struct span){"", 0})

struct span span_of(const char *text);
struct span span_trim(struct span text);
/** Whether the text is one of the words in a list such as "up down", in any letter case. */
bool span_is_one_of(struct span text, const char *words);
bool span_mentions(struct span text, const char *phrase);
bool span_is_utf8(struct span text);
/** False unless all of the text is a finite decimal number. */
bool span_number(struct span text, double *number);

/** Takes the next word off `text`, and gives the widest gap before it. A # ends the text,
 *  except inside a word such as "12#45". */
bool span_next_word(struct span *text, struct span *word, enum gap *gap);

static inline int span_digits(struct span text)
{
    int digits = 0;
    for (size_t at = 0; at < text.size; at++)
        digits += is_digit(text.at[at]);
    return digits;
}

static inline bool span_has_words(struct span text)
{
    return span_next_word(&text, &(struct span){0}, &(enum gap){0});
}

/** The start of a text, safe to show in a message. */
struct excerpt {
    char text[64];
};

struct excerpt span_excerpt(struct span text);
