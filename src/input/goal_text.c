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
    size_t size = 0;
    while (size < line.size && size < LONGEST_LABEL &&
           (is_letter(line.at[size]) || line.at[size] == ' ' || line.at[size] == '_'))
        size++;
    if (size < line.size && line.at[size] != ':' && line.at[size] != '=')
        return false;
    struct meaning meaning = name_meaning((struct span){line.at, size});
    *rest = span_trim(span_between(line.at + size + (size < line.size), span_end(line)));
    return meaning.role == ROLE_GOAL && meaning.plain;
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
        if (start && !is_tile)
            break;
        start = is_tile && !start ? word.at : start;
    }
    return start ? span_between(start, span_end(last)) : SPAN_EMPTY;
}

bool goal_mentioned(struct span line, struct span *rest)
{
    struct span word;
    for (enum gap gap; span_next_word(&line, &word, &gap);)
        if (span_mentions(word, "goal") || span_mentions(word, "target")) {
            *rest = line;
            return true;
        }
    return false;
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
        first = count++ == 0 ? word : first;
        for (const char *at = word.at + 1; at < span_end(word) && at <= word.at + 2; at++)
            if ((*at | ' ') == 'x' && is_digit(word.at[0]))
                return shape_of_sides(span_between(word.at, at),
                                      span_between(at + 1, span_end(word)));
    }
    return count == 2 ? shape_of_sides(first, last) : (struct shape){0, 0};
}
