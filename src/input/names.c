#include "input/names.h"

#include <stdio.h>

#include "base/hash.h"

enum { WORD_FILLER = ROLES, WORD_UNKNOWN, LONGEST_NAME = 64 };

static const char *const vocabulary[WORD_UNKNOWN] = {
    [ROLE_NONE] = "",
    [ROLE_BOARD] = ("board boards state states tile tiles puzzle start starting initial init grid "
                    "scramble scrambled configuration config position positions permutation "
                    "instance input problem cell cells"),
    [ROLE_GOAL] = "goal target final end solved",
    [ROLE_ID] = "id name no nr number index idx uid uuid case",
    [ROLE_ANSWER] = ("length len move moves steps solution path answer distance dist depth actions "
                     "optimal opt shortest prediction predicted plan"),
    [ROLE_COST] = "cost label",
    [ROLE_SIZE] = "size shape",
    [ROLE_ROWS] = "rows height",
    [ROLE_COLUMNS] = "columns cols width",
    [WORD_FILLER] = "the of to n num count min minimum best model claimed sequence string list",
};

#define KIND(word) (1U << (word))

/** The kinds of word in a name. In a run of letters such as "initialstate", the longest comes
 * first. */
static unsigned kinds_of_words(struct span text)
{
    unsigned kinds = span_mentions(text, "goal") ? KIND(ROLE_GOAL) : 0, run = 0;
    for (size_t longest = 0; text.size; text = span_after(text, longest ? longest : 1)) {
        int found = WORD_UNKNOWN;
        longest = 0;
        for (int kind = 0; kind < WORD_UNKNOWN; kind++)
            if (span_prefix(text, vocabulary[kind]) > longest)
                longest = span_prefix(text, vocabulary[found = kind]);
        if (is_letter(*text.at)) { // "note" has no "no" in it
            run = found == WORD_UNKNOWN || run == KIND(WORD_UNKNOWN) ? KIND(WORD_UNKNOWN)
                                                                     : run | KIND(found);
        } else {
            kinds |= run | (is_digit(*text.at) || !isascii(*text.at) ? KIND(WORD_UNKNOWN) : 0);
            run = 0;
        }
    }
    return (kinds | run) & ~KIND(WORD_FILLER);
}

struct meaning name_meaning(struct span text)
{
    // The first role whose word the name has, and none that rules it out.
    static const struct {
        enum role role;
        unsigned plain_with, not_with;
    } rules[] = {
        {ROLE_COST, KIND(ROLE_ANSWER), KIND(ROLE_BOARD) | KIND(WORD_UNKNOWN)},
        {ROLE_ANSWER, KIND(ROLE_ID) | KIND(ROLE_GOAL), KIND(ROLE_BOARD) | KIND(WORD_UNKNOWN)},
        {ROLE_GOAL, KIND(ROLE_BOARD), KIND(ROLE_ID)},
        {ROLE_ID, KIND(ROLE_BOARD), KIND(ROLE_ANSWER)},
        {ROLE_SIZE, KIND(ROLE_BOARD), KIND(WORD_UNKNOWN)},
        {ROLE_ROWS, KIND(ROLE_BOARD), KIND(WORD_UNKNOWN)},
        {ROLE_COLUMNS, KIND(ROLE_BOARD), KIND(WORD_UNKNOWN)},
        {ROLE_BOARD, 0, KIND(ROLE_ANSWER)},
    };
    unsigned kinds = text.size <= LONGEST_NAME ? kinds_of_words(text) : 0;
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++)
        if (kinds & KIND(rules[i].role) && !(kinds & rules[i].not_with))
            return (struct meaning){rules[i].role,
                                    !(kinds & ~(KIND(rules[i].role) | rules[i].plain_with))};
    return (struct meaning){ROLE_NONE, false};
}

static uint64_t hash_letters(struct span text, bool with_digits)
{
    uint64_t hash = 0;
    for (const char *at = text.at; at < span_end(text); at++)
        if (is_letter(*at) || !isascii(*at) || (with_digits && is_digit(*at)))
            hash = hash_mix(hash ^ (unsigned char)(is_letter(*at) ? *at | ' ' : *at));
    return hash;
}

uint64_t name_key(struct span text)
{
    return hash_letters(text, true);
}

struct name name_from(struct span text, struct span last)
{
    struct meaning whole = name_meaning(text);
    struct name name = {.shown = span_excerpt(text),
                        .meaning = whole.role == ROLE_GOAL ? whole : name_meaning(last),
                        .exact = hash_bytes(0, text.at, text.size),
                        .key = name_key(text),
                        .last_key = name_key(last),
                        .stem = hash_letters(text, false),
                        .numbers = {-1, -1}};
    // "c2r3" and "x2y3" give the column first.
    bool is_swapped = name.stem == name_key(span_of("cr")) ||
                      name.stem == name_key(span_of("colrow")) ||
                      name.stem == name_key(span_of("xy"));
    for (int found = 0; text.size && found < 2;)
        if (is_digit(*text.at))
            name.numbers[found++ ^ is_swapped] = span_take_number(&text);
        else
            text = span_after(text, 1);
    return name;
}

struct name_list header_list(const struct header *header)
{
    struct name_list list = {""};
    for (int i = 0, used = 0, fits = true; i < header->count && fits; i++) {
        fits = (size_t)used + 2 * sizeof(struct excerpt) < sizeof list.text;
        used += sprintf(list.text + used, "%s%s", i ? ", " : "",
                        fits ? header->names[i].shown.text : "...");
    }
    return list;
}
