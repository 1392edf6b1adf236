#include "input/goal_text.h"

#include "input/names.h"

enum goal_preset goal_named(struct span text)
{
    enum { LONGEST_NAME = 16 };
    int preset = text.size <= LONGEST_NAME ? 0 : GOAL_PRESETS;
    while (preset < GOAL_PRESETS && name_key(text) != name_key(span_of(goal_preset_name(preset))))
        preset++;
    return preset;
}

bool goal_parse(struct span text, const struct board_rules *rules, struct shape *shape,
                struct board *goal, struct error *error)
{
    enum goal_preset preset = goal_named(text);
    if (preset != GOAL_PRESETS && rules->shape.rows) {
        *shape = rules->shape;
        *goal = goal_preset_board(preset, *shape);
        return true;
    }
    struct tiles tiles;
    tiles_read(&tiles, &text, 1);
    if (tiles.count == 1 && tiles.bad_word.size)
        return error_refuse(error,
                            "\"%s\" is not blank-last, blank-first, spiral or a list of tiles",
                            span_excerpt(text).text);
    return tiles_to_board(&tiles, rules, shape, goal, error);
}

bool goal_label(struct span line, struct span *rest)
{
    enum { LONGEST_LABEL = 40 };
    const char *at = line.at + span_starts_with(line, "("), *end = span_end(line), *name = at;
    for (; at < end && at < line.at + LONGEST_LABEL; at++)
        if ((*at == ' ' || *at == '.') && at + 1 < end && (is_letter(at[1]) || at[1] == '*'))
            name = at + 1;
        else if (!is_letter(*at) && !strchr(" _*-\"$", *at))
            break;
    // Code has keywords and types before its name for the goal, as in "int goal[9] = {".
    bool is_code =
        at < end && at > line.at && (strchr("='", *at) || (strchr("([{", *at) && at[-1] != ' '));
    if (at < end && !is_code && *at != ':')
        return false;
    struct span label = span_between(is_code ? name : line.at, at);
    struct meaning meaning = name_meaning(label);
    const char *equals = is_code ? memchr(at, '=', (size_t)(end - at)) : NULL;
    at = equals ? equals : at;
    *rest = span_trim(span_between(at + (at < end && strchr(":=", *at)), end));
    return meaning.role == ROLE_GOAL &&
           (meaning.plain || (is_code && span_mentions(label, "goal")));
}

struct span goal_within(struct span text)
{
    struct tiles tiles;
    tiles_read(&tiles, &text, 1);
    if (tiles_are_board(&tiles))
        return text;
    struct span word, last = {text.at, 0};
    const char *start = NULL;
    for (enum gap gap; span_next_word(&text, &word, &gap); last = word) {
        struct span pair = span_between(last.at, span_end(word));
        if (goal_named(word) != GOAL_PRESETS || goal_named(pair) != GOAL_PRESETS)
            return goal_named(word) != GOAL_PRESETS ? word : pair;
        bool is_tile = is_digit(word.at[0]) || (word.size == 1 && !is_letter(word.at[0])) ||
                       (start && tile_value(word) != TILE_NONE);
        bool is_full_stop = word.at[0] == '.' && gap == GAP_ROW && strchr(")]}", word.at[-1]);
        if (start && (!is_tile || is_full_stop))
            break;
        start = is_tile && !start ? word.at : start;
    }
    return start ? span_between(start, span_end(last)) : SPAN_EMPTY;
}

enum goal_words goal_mentioned(struct span line, struct span *rest)
{
    struct span word, last = SPAN_EMPTY;
    if (!span_mentions(line, "goal") && !span_mentions(line, "target")) // most comments
        return GOAL_UNMENTIONED;
    for (enum gap gap; span_next_word(&line, &word, &gap);
         last = span_is_one_of(word, "the") ? last : word) {
        if (!span_mentions(word, "goal") && !span_mentions(word, "target"))
            continue;
        *rest = line;
        if (span_is_one_of(last, "to from near reach") || name_meaning(word).role != ROLE_GOAL)
            return GOAL_MENTIONED;
        if (span_mentions(line, "blank"))
            return GOAL_STATED;
        if (!span_mentions(word, "goal"))
            return GOAL_MENTIONED;
        do
            if (span_starts_with(span_trim(line), ":") || span_starts_with(span_trim(line), "="))
                return GOAL_STATED;
        while (span_next_word(&line, &word, &gap) && name_meaning(word).role == ROLE_BOARD);
        return span_is_one_of(word, "is has puts with") ? GOAL_STATED : GOAL_MENTIONED;
    }
    return GOAL_UNMENTIONED;
}

struct span goal_hinted(struct span text)
{
    struct span rest = text, word;
    for (enum gap gap; span_next_word(&rest, &word, &gap);)
        if (is_letter(*word.at) && span_is_one_of(word, "solved final end"))
            return goal_within(rest);
    bool may_name = span_mentions(text, "blank") || span_mentions(text, "spiral");
    return may_name && goal_named(goal_within(text)) != GOAL_PRESETS ? goal_within(text)
                                                                     : SPAN_EMPTY;
}

bool speaks_of_positions(struct span text)
{
    if (!span_mentions(text, "tile") && !span_mentions(text, "piece"))
        return span_mentions(text, "positions") && name_meaning(text).plain;
    return span_mentions(text, "position") || span_mentions(text, "location") ||
           span_mentions(text, "cell of") || span_mentions(text, "where tile");
}

static struct shape shape_of_sides(struct span rows, struct span columns)
{
    bool numbers = rows.size && columns.size && is_digit(rows.at[0]) && is_digit(columns.at[0]);
    struct shape shape = {tile_value(rows), tile_value(columns)};
    return numbers && shape_is_supported(shape) ? shape : (struct shape){0, 0};
}

struct shape size_stated(struct span text)
{
    struct span word, first = SPAN_EMPTY, last = SPAN_EMPTY;
    int count = 0;
    for (enum gap gap; span_next_word(&text, &word, &gap); last = word) {
        first = count == 0 ? word : first;
        count += count != 1 || !span_is_one_of(word, "x");
        for (const char *at = word.at + 1; at < span_end(word) && at <= word.at + 2; at++)
            if ((*at | ' ') == 'x' && is_digit(word.at[0]))
                return shape_of_sides(span_between(word.at, at),
                                      span_between(at + 1, span_end(word)));
    }
    return count == 2 ? shape_of_sides(first, last) : (struct shape){0, 0};
}
