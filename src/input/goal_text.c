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
    struct tiles tiles = tiles_of_fields(&text, 1);
    if (tiles.count == 1 && tiles.bad_word.size)
        return error_refuse(error,
                            "\"%s\" is not blank-last, blank-first, spiral or a list of tiles",
                            span_excerpt(text).text);
    return tiles_to_board(&tiles, rules, shape, goal, error);
}

enum certainty goal_certainty(struct span name)
{
    // "is_goal" and "goal_reached" speak of a board.
    return span_mentions(name, "goal") && !span_mentions(name, "isgoal|is_|at_|reach")
               ? IS_GOAL
               : GOAL_IF_VALID;
}

struct goal_mention goal_label(struct span line)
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
        return (struct goal_mention){line, NO_GOAL};
    struct span label = span_between(is_code ? name : line.at, at);
    struct meaning meaning = name_meaning(label);
    const char *equals = is_code ? memchr(at, '=', (size_t)(end - at)) : NULL;
    at = equals ? equals : at;
    struct span rest = span_trim(span_between(at + (at < end && strchr(":=", *at)), end));
    bool is_label =
        meaning.role == ROLE_GOAL && (meaning.plain || (is_code && span_mentions(label, "goal")));
    return (struct goal_mention){rest, is_label ? goal_certainty(label) : NO_GOAL};
}

struct span goal_within(struct span text)
{
    if (text_holds_board(text, 0))
        return text;
    struct span last = {text.at, 0};
    const char *start = NULL;
    for (struct span word; span_next_word(&text, &word); last = word) {
        struct span pair = span_between(last.at, span_end(word));
        if (goal_named(word) != GOAL_PRESETS || goal_named(pair) != GOAL_PRESETS)
            return goal_named(word) != GOAL_PRESETS ? word : pair;
        bool is_tile = is_digit(word.at[0]) || (word.size == 1 && !is_letter(word.at[0])) ||
                       (start && tile_value(word) != TILE_NONE);
        bool is_full_stop = word.at[0] == '.' && start && strchr(")]}", word.at[-1]);
        if (start && (!is_tile || is_full_stop))
            break;
        start = is_tile && !start ? word.at : start;
    }
    return start ? span_between(start, span_end(last)) : SPAN_EMPTY;
}

struct goal_mention goal_mentioned(struct span text)
{
    struct span rest = span_mentions(text, "goal|target") ? text : SPAN_EMPTY, last = SPAN_EMPTY;
    for (struct span word; rest.size && span_next_word(&rest, &word);
         last = span_is_one_of(word, "the") ? last : word) {
        if (!span_mentions(word, "goal|target"))
            continue;
        struct span next = word; // "goal distance" is no goal
        span_next_word(&(struct span){rest.at, rest.size}, &next);
        struct span name = span_between(word.at, span_end(next));
        bool is_stated =
            !span_is_one_of(last, "to toward towards from near reach reaches reached") &&
            name_meaning(is_letter(*next.at) ? name : word).role == ROLE_GOAL &&
            (goal_certainty(name) == IS_GOAL || span_mentions(rest, "blank"));
        return (struct goal_mention){rest, is_stated ? IS_GOAL : GOAL_IF_VALID};
    }
    return (struct goal_mention){SPAN_EMPTY, NO_GOAL};
}

struct span goal_hinted(struct span text)
{
    for (struct span rest = text, word; span_next_word(&rest, &word);)
        if (is_letter(*word.at) && span_is_one_of(word, "solved final end"))
            return goal_within(rest);
    bool may_name = span_mentions(text, "blank|spiral");
    return may_name && goal_named(goal_within(text)) != GOAL_PRESETS ? goal_within(text)
                                                                     : SPAN_EMPTY;
}

bool speaks_of_positions(struct span text)
{
    if (!span_mentions(text, "tile|piece|perm"))
        return span_mentions(text, "positions") && name_meaning(text).plain;
    return span_mentions(text, "position|location|cell of|where tile") ||
           (span_mentions(text, "inverse|inverted") && !span_mentions(text, "cost|weigh"));
}

struct shape size_stated(struct span text)
{
    int sides[2] = {0}, count = 0;
    for (struct span word; span_next_word(&text, &word);) {
        int side = span_take_number(&word);
        if (side && span_prefix(word, "x")) {
            struct shape shape = {side, tile_value(span_after(word, 1))};
            return shape_is_supported(shape) && is_digit(word.at[1]) ? shape : NO_SHAPE;
        }
        if (count != 1 || !span_is_one_of(word, "x"))
            sides[count++ > 0] = !word.size || span_is_one_of(word, ".0") ? side : 0;
    }
    struct shape shape = {sides[0], sides[1]};
    return count == 2 && shape_is_supported(shape) ? shape : NO_SHAPE;
}
