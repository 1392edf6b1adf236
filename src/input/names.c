#include "input/names.h"

#include <stdio.h>
#include <strings.h>

#include "base/hash.h"

enum { WORD_FILLER = ROLE_COLUMNS + 1, WORD_UNKNOWN, LONGEST_NAME = 64, LARGEST_NUMBER = 100000 };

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

// The kinds of word in a run of letters such as "initialstate", longest words first.
static unsigned kinds_of_run(const char *at, const char *end)
{
    unsigned kinds = 0;
    for (const char *start = at; at < end;) {
        size_t longest = 0;
        int found = WORD_UNKNOWN;
        for (int kind = 0; kind < WORD_UNKNOWN; kind++)
            for (const char *word = vocabulary[kind]; *word; word += *word == ' ') {
                size_t size = strcspn(word, " ");
                if (size > longest && size <= (size_t)(end - at) && !strncasecmp(word, at, size)) {
                    longest = size;
                    found = kind;
                }
                word += size;
            }
        if (found == WORD_UNKNOWN)
            return KIND(WORD_UNKNOWN) |
                   (span_mentions(span_between(start, end), "goal") ? KIND(ROLE_GOAL) : 0);
        kinds |= KIND(found);
        at += longest;
    }
    return kinds;
}

static unsigned kinds_of_words(struct span text)
{
    unsigned kinds = 0;
    for (const char *at = text.at, *end = span_end(text); at < end;) {
        const char *start = at;
        while (at < end && is_letter(*at))
            at++;
        if (at > start)
            kinds |= kinds_of_run(start, at);
        else if (is_digit(*at++) || !is_ascii(*start))
            kinds |= KIND(WORD_UNKNOWN);
    }
    return kinds & ~KIND(WORD_FILLER);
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
        if (is_letter(*at) || !is_ascii(*at) || (with_digits && is_digit(*at)))
            hash = hash_mix(hash ^ (unsigned char)(is_letter(*at) ? *at | ' ' : *at));
    return hash;
}

uint64_t name_key(struct span text)
{
    return hash_letters(text, true);
}

static void find_numbers(struct span text, struct name *name)
{
    int found = 0;
    for (size_t at = 0; at < text.size && found < 2; at++) {
        if (!is_digit(text.at[at]))
            continue;
        int number = 0;
        for (; at < text.size && is_digit(text.at[at]); at++)
            number = number < LARGEST_NUMBER ? 10 * number + text.at[at] - '0' : number;
        name->numbers[found++] = number;
    }
    static const char *const column_first[] = {"cr", "colrow", "xy"};
    for (size_t i = 0; found == 2 && i < sizeof column_first / sizeof *column_first; i++)
        if (name->stem == hash_letters(span_of(column_first[i]), false)) {
            int column = name->numbers[0];
            name->numbers[0] = name->numbers[1];
            name->numbers[1] = column;
        }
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
    find_numbers(text, &name);
    return name;
}

bool name_matches(const struct name *name, const char *wanted)
{
    uint64_t key = name_key(span_of(wanted));
    return key != 0 && (key == name->key || key == name->last_key || key == name->stem);
}

bool name_mentions(const struct name *name, const char *word)
{
    return span_mentions(span_of(name->shown.text), word);
}

struct name_list header_list(const struct header *header)
{
    struct name_list list = {""};
    for (int i = 0; i < header->count; i++) {
        size_t used = strlen(list.text);
        bool fits = used + 2 * sizeof(struct excerpt) < sizeof list.text;
        snprintf(list.text + used, sizeof list.text - used, "%s%s", i ? ", " : "",
                 fits ? header->names[i].shown.text : "...");
        if (!fits)
            break;
    }
    return list;
}
