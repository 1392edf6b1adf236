#include "input/statements.h"

#include "base/hash.h"
#include "input/goal_text.h"

#include <inttypes.h>

static void note_unclear(struct statements *statements, struct goal_mention mention)
{
    statements->unclear_goal_line = mention.line;
    statements->unclear_goal = span_excerpt(span_trim(mention.text));
}

bool note_goal_board(struct statement_parser *parser, const struct board *goal,
                     struct goal_mention mention, struct error *error)
{
    struct statements *statements = &parser->statements;
    if (mention.certainty == MAY_BE_GOAL) {
        struct board usual = goal_preset_board(GOAL_BLANK_LAST, parser->rules.shape);
        if (!board_equals(goal, &usual))
            note_unclear(statements, mention);
        return true;
    }
    if (statements->goal_line && !board_equals(goal, &statements->goal))
        return error_refuse(error,
                            "the goal differs from that of line %" PRIu64 "; a run has one goal",
                            statements->goal_line);
    statements->goal_line = statements->goal_line ? statements->goal_line : mention.line;
    statements->goal = *goal;
    return true;
}

static bool is_lone_number(struct span text, double *number)
{
    struct span word;
    return span_next_word(&text, &word, &(enum gap){0}) && span_number(word, number) &&
           !span_has_words(text);
}

static bool read_goal(const struct statement_parser *parser, struct span text, struct board *goal)
{
    return goal_parse(text, &parser->rules, &(struct shape){0}, goal, &(struct error){0});
}

bool parse_goal(struct statement_parser *parser, struct goal_mention mention, struct error *error)
{
    struct span text = mention.text;
    uint64_t hash = hash_bytes(mention.certainty, text.at, text.size);
    if (!text.size || hash == parser->last_goal_hash)
        return true;
    if (!parser->rules.shape.rows) {
        bytes_put_count(&parser->early, mention.line);
        bytes_put_count(&parser->early, mention.certainty);
        bytes_put_sized(&parser->early, text.at, text.size);
        return true;
    }
    struct board goal;
    if (read_goal(parser, text, &goal) || read_goal(parser, goal_within(text), &goal)) {
        if (!note_goal_board(parser, &goal, mention, error))
            return false;
    } else if (mention.certainty == IS_GOAL &&
               resembles_tiles(goal_within(text), shape_cells(parser->rules.shape))) {
        if (!parser->statements.bad_goal_line)
            parser->statements.bad_goal_line = mention.line;
    } else if (mention.certainty == IS_GOAL && span_has_words(text) &&
               !is_lone_number(text, &(double){0}) &&
               !span_is_one_of(text, "true false yes no none null nan n/a na -")) {
        note_unclear(&parser->statements, mention);
    }
    parser->last_goal_hash = hash;
    return true;
}

bool note_first_board(struct statement_parser *parser, struct shape shape, bool positions,
                      struct error *error)
{
    parser->rules = (struct board_rules){shape, positions, false};
    if (parser->early.failed)
        return error_no_memory(error);
    for (struct cursor early = cursor_over(&parser->early); cursor_has_more(&early);) {
        struct goal_mention mention = {.line = cursor_count(&early)};
        mention.certainty = cursor_count(&early);
        struct cursor text = cursor_sized(&early);
        mention.text = (struct span){(const char *)text.data, text.size};
        if (!parse_goal(parser, mention, error))
            return false;
    }
    return true;
}

/** Any text may speak of positions, or give a goal without the word. */
static bool parse_hints(struct statement_parser *parser, struct span text, uint64_t line,
                        struct error *error)
{
    if (!parser->statements.positions_line && speaks_of_positions(text))
        parser->statements.positions_line = line;
    return parse_goal(parser, (struct goal_mention){goal_hinted(text), line, MAY_BE_GOAL}, error);
}

/** Above the boards, a line may give their size or number. */
static void parse_title(struct statements *statements, const struct row *row, struct span text)
{
    double number;
    if (size_stated(text).rows) {
        statements->size = size_stated(text);
        statements->size_line = row->line;
        statements->is_size_bare = row->kind == ROW_DATA && is_digit(*text.at);
    }
    if (row->kind == ROW_DATA && is_lone_number(text, &number) && number >= 0 && number < 0x1p53) {
        statements->count = (uint64_t)number;
        statements->count_line = row->line;
    }
}

bool parse_remark(struct statement_parser *parser, const struct row *row, struct error *error)
{
    struct span text = span_trim(row_without_comment_sign(row->text)), rest;
    bool is_label =
        (row->kind == ROW_GOAL || span_mentions(text, "goal")) && goal_label(text, &rest);
    enum goal_words words = !is_label                     ? goal_mentioned(text, &rest)
                            : span_mentions(text, "goal") ? GOAL_STATED
                                                          : GOAL_MENTIONED;
    if (!is_label && !parser->rules.shape.rows)
        parse_title(&parser->statements, row, text);
    if (!is_label && !parse_hints(parser, text, row->line, error))
        return false;
    if (words == GOAL_UNMENTIONED)
        return true;
    // A bare label speaks of the next board; in a comment, perhaps of the next comments.
    bool is_open =
        is_label ? !span_has_words(rest) : span_end(text)[-1] == ':' && !goal_within(rest).size;
    if (is_open && row->kind != ROW_COMMENT && (is_label || words == GOAL_STATED))
        parser->next_board = IS_GOAL;
    else if (is_open && words == GOAL_STATED)
        parser->next_board = MAY_BE_GOAL;
    bool lists_tiles =
        span_mentions(text, "goal") && resembles_tiles(goal_within(rest), LEAST_CELLS);
    struct goal_mention mention = {rest, row->line,
                                   words == GOAL_STATED || lists_tiles ? IS_GOAL : GOAL_IF_VALID};
    return is_open || parse_goal(parser, mention, error);
}

static struct goal_mention goal_field(const struct text_layout *layout, const struct row *row,
                                      int field)
{
    const struct name *names = layout->header.names;
    struct span text = row_field(row, field);
    int last = field + layout->range.count - 1; // it may have a field for each cell too
    if (text.size && last < row->count && last < layout->header.count &&
        layout->range.cut != CUT_JSON && names[last].meaning.role == ROLE_GOAL)
        text = span_between(text.at, span_end(row->fields[last]));
    return (struct goal_mention){text, row->line,
                                 name_mentions(&names[field], "goal") ? IS_GOAL : GOAL_IF_VALID};
}

/** Text beside a board may give a goal, as a prompt does; or it may only repeat the board. */
static bool parse_prose(struct statement_parser *parser, struct span text, enum goal_words least,
                        const struct board *board, uint64_t line, struct error *error)
{
    struct span rest;
    struct board goal;
    if (!text.size || goal_mentioned(text, &rest) < least)
        return true;
    struct goal_mention mention = {goal_within(rest), line, MAY_BE_GOAL};
    return !read_goal(parser, mention.text, &goal) || board_equals(&goal, board) ||
           note_goal_board(parser, &goal, mention, error);
}

static struct span trailing_comment(const struct row *row)
{
    const char *sign = memchr(row->text.at, '#', row->text.size);
    return sign ? span_between(sign + 1, span_end(row->text)) : SPAN_EMPTY;
}

/** After the first row a goal must be stated: of many replies, some list other boards near it. */
static bool parse_notes(struct statement_parser *parser, struct field_range range,
                        const struct row *row, const struct board *board, bool is_first,
                        struct error *error)
{
    enum goal_words least = is_first ? GOAL_MENTIONED : GOAL_STATED;
    bool parsed = true;
    if (range.cut == CUT_JSON) {
        for (int field = 0; parsed && field < row->count; field++)
            parsed = field == range.first ||
                     parse_prose(parser, row->fields[field], least, board, row->line, error);
        return parsed;
    }
    int end = range.first + range.count;
    struct span before = span_between(row->text.at, row->fields[range.first].at);
    struct span after =
        end < row->count ? span_between(row->fields[end].at, span_end(row->text)) : SPAN_EMPTY;
    return parse_prose(parser, before, least, board, row->line, error) &&
           parse_prose(parser, after, least, board, row->line, error) &&
           parse_prose(parser, trailing_comment(row), GOAL_MENTIONED, board, row->line, error);
}

/** Names and short values, which say the same in every row. A prompt may use such words freely. */
static bool parse_first_row(struct statement_parser *parser, const struct text_layout *layout,
                            const struct row *row, struct error *error)
{
    enum { LONGEST_VALUE = 32 };
    struct field_range range = layout->range;
    const struct name *names = layout->header.names;
    struct span name =
        range.first < layout->header.count ? span_of(names[range.first].shown.text) : row->code;
    if (!parser->statements.positions_line &&
        (speaks_of_positions(name) || span_mentions(name, "positions")))
        parser->statements.positions_line = row->line;
    bool parsed =
        range.cut == CUT_JSON || parse_hints(parser, trailing_comment(row), row->line, error);
    for (int field = 0; parsed && field < row->count; field++)
        if (field < layout->header.count && names[field].meaning.role == ROLE_GOAL &&
            name_mentions(&names[field], "goal") && range.count == 1 && field != range.first)
            parsed = parse_goal(parser, goal_field(layout, row, field), error);
        else if (row->fields[field].size <= LONGEST_VALUE)
            parsed = parse_hints(parser, row->fields[field], row->line, error);
    return parsed;
}

bool parse_fields(struct statement_parser *parser, const struct text_layout *layout,
                  const struct row *row, const struct board *board, bool is_first,
                  struct error *error)
{
    struct span id = row_field(row, layout->id);
    if (id.size && is_letter(*id.at) && span_mentions(id, "goal") && name_meaning(id).plain &&
        !note_goal_board(parser, board, (struct goal_mention){row->text, row->line, MAY_BE_GOAL},
                         error))
        return false;
    return (layout->goal == NO_FIELD ||
            parse_goal(parser, goal_field(layout, row, layout->goal), error)) &&
           parse_notes(parser, layout->range, row, board, is_first, error) &&
           (!is_first || parse_first_row(parser, layout, row, error));
}
