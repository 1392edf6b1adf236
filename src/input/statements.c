#include "input/statements.h"

#include "base/hash.h"
#include "input/goal_text.h"
#include "input/layout.h"

#include <inttypes.h>
#include <string.h>

bool hear_goal_board(struct listener *listener, const struct board *goal, uint64_t line,
                     struct error *error)
{
    struct statements *statements = &listener->statements;
    if (statements->goal_line && !board_equals(goal, &statements->goal))
        return error_refuse(error,
                            "the goal differs from that of line %" PRIu64 "; a run has one goal",
                            statements->goal_line);
    statements->goal_line = statements->goal_line ? statements->goal_line : line;
    statements->goal = *goal;
    return true;
}

static void keep_for_later(struct listener *listener, struct goal_mention mention)
{
    struct tiles tiles;
    tiles_read(&tiles, &mention.text, 1);
    bool may_be_goal = tiles.count >= LEAST_CELLS || goal_named(mention.text) != GOAL_PRESETS;
    if (!may_be_goal || mention.text.size > sizeof listener->early_text)
        return;
    listener->early = mention;
    listener->early.text.at = memcpy(listener->early_text, mention.text.at, mention.text.size);
}

bool hear_goal(struct listener *listener, struct goal_mention mention, struct error *error)
{
    uint64_t hash = hash_bytes(0, mention.text.at, mention.text.size);
    if (!mention.text.size || hash == listener->last_goal_hash)
        return true;
    struct shape shape = listener->rules.shape;
    if (!shape.rows) {
        keep_for_later(listener, mention);
        return true;
    }
    struct board goal;
    if (goal_parse(mention.text, &listener->rules, &shape, &goal, error)) {
        if (!hear_goal_board(listener, &goal, mention.line, error))
            return false;
    } else if (mention.is_called_goal && !listener->statements.bad_goal_line &&
               resembles_tiles(mention.text, shape_cells(listener->rules.shape))) {
        listener->statements.bad_goal_line = mention.line;
    }
    listener->last_goal_hash = hash;
    return true;
}

bool hear_first_board(struct listener *listener, struct shape shape, bool positions,
                      struct error *error)
{
    listener->rules = (struct board_rules){shape, positions, false};
    return hear_goal(listener, listener->early, error);
}

static bool has_words(struct span text)
{
    return span_next_word(&text, &(struct span){0}, &(enum gap){0});
}

static void hear_size_or_count(struct listener *listener, const struct row *row, struct span text)
{
    if (size_stated(text).rows)
        listener->stated_shape = size_stated(text);
    struct span word;
    double number;
    if (row->kind == ROW_DATA && span_next_word(&text, &word, &(enum gap){0}) &&
        span_number(word, &number) && number >= 0 && number < 0x1p53 && !has_words(text)) {
        listener->statements.count = (uint64_t)number;
        listener->statements.count_line = row->line;
    }
}

bool hear_remark(struct listener *listener, const struct row *row, struct error *error)
{
    struct span text = span_trim(row_without_comment_sign(row->text)), rest;
    bool is_label = row->kind == ROW_GOAL && goal_label(text, &rest);
    if (is_label || goal_mentioned(text, &rest)) {
        struct goal_mention mention = {goal_within(rest), row->line, span_mentions(text, "goal")};
        listener->goal_follows |=
            is_label ? !has_words(rest)
                     : row->kind == ROW_DATA && span_end(text)[-1] == ':' && !mention.text.size;
        if (!hear_goal(listener, mention, error))
            return false;
    }
    if (!is_label && !listener->rules.shape.rows)
        hear_size_or_count(listener, row, text);
    return true;
}
