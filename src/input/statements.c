#include "input/statements.h"

#include "base/hash.h"

static void note_unclear(struct statement_parser *parser, struct span text)
{
    parser->statements.unclear_goal_line = parser->line;
    parser->statements.unclear_goal = span_excerpt(span_trim(text));
}

void note_goal_board(struct statement_parser *parser, const struct board *goal,
                     struct goal_mention mention)
{
    struct statements *statements = &parser->statements;
    if (mention.certainty == MAY_BE_GOAL) {
        struct board usual = goal_preset_board(GOAL_BLANK_LAST, parser->rules.shape);
        if (!board_equals(goal, &usual))
            note_unclear(parser, mention.text);
    } else if (statements->goal_line) {
        parser->has_second_goal |= !board_equals(goal, &statements->goal);
    } else {
        statements->goal_line = parser->line;
        statements->goal = *goal;
    }
}

static bool read_goal(const struct statement_parser *parser, struct span text, struct board *goal)
{
    struct error unused;
    return goal_parse(text, &parser->rules, &(struct shape){0}, goal, &unused);
}

static void parse_goal(struct statement_parser *parser, struct goal_mention mention)
{
    struct span text = mention.text;
    uint64_t hash = hash_bytes(mention.certainty, text.at, text.size);
    if (!text.size || hash == parser->last_goal_hash)
        return;
    if (!parser->rules.shape.rows) {
        bytes_put_count(&parser->early, parser->line);
        bytes_put_count(&parser->early, mention.certainty);
        bytes_put_sized(&parser->early, text.at, text.size);
        return;
    }
    struct board goal;
    uint64_t *bad_line = &parser->statements.bad_goal_line;
    if (read_goal(parser, text, &goal) || read_goal(parser, goal_within(text), &goal))
        note_goal_board(parser, &goal, mention);
    else if (mention.certainty == IS_GOAL &&
             resembles_tiles(goal_within(text), shape_cells(parser->rules.shape)))
        *bad_line = *bad_line ? *bad_line : parser->line;
    else if (mention.certainty == IS_GOAL && span_has_words(text) &&
             !span_is_one_of(text, "true false yes no " NO_VALUES))
        note_unclear(parser, text);
    parser->last_goal_hash = parser->has_second_goal ? 0 : hash;
}

void note_first_board(struct statement_parser *parser, struct shape shape, bool positions)
{
    uint64_t line = parser->line;
    parser->rules = (struct board_rules){shape, positions, false};
    for (struct cursor early = cursor_over(&parser->early); cursor_has_more(&early);) {
        parser->line = cursor_count(&early);
        enum certainty certainty = cursor_count(&early);
        struct cursor text = cursor_sized(&early);
        parse_goal(parser, (struct goal_mention){{(const char *)text.data, text.size}, certainty});
    }
    parser->line = line;
}

/** Any text may speak of positions, or give a goal without the word. */
static void parse_hints(struct statement_parser *parser, struct span text)
{
    if (!parser->statements.positions_line && speaks_of_positions(text))
        parser->statements.positions_line = parser->line;
    parse_goal(parser, (struct goal_mention){goal_hinted(text), MAY_BE_GOAL});
}

/** Above the boards, a line may give their size or number. */
static void parse_title(struct statements *statements, const struct row *row, struct span text)
{
    double number;
    struct span word;
    if (size_stated(text).rows) {
        statements->size = size_stated(text);
        statements->size_line = row->line;
        statements->is_size_bare = row->kind == ROW_DATA && is_digit(*text.at);
    }
    if (row->kind == ROW_DATA && span_next_word(&text, &word) && !span_has_words(text) &&
        span_number(word, &number) && number >= 0 && number < 0x1p53) {
        statements->count = (uint64_t)number;
        statements->count_line = row->line;
    }
}

void parse_remark(struct statement_parser *parser, const struct row *row)
{
    struct span text = span_trim(row_without_comment_sign(row->text));
    bool may_be_label = row->kind == ROW_GOAL || span_mentions(text, "goal");
    struct goal_mention label = may_be_label ? goal_label(text) : (struct goal_mention){0};
    bool is_label = label.certainty != NO_GOAL;
    struct goal_mention mention = is_label ? label : goal_mentioned(text);
    if (!is_label)
        parse_hints(parser, text);
    if (!is_label && !parser->rules.shape.rows)
        parse_title(&parser->statements, row, text);
    // A bare label speaks of the next board; in a comment, perhaps of the next comments.
    struct span rest = mention.text;
    bool lists_goal = rest.size && goal_within(rest).size;
    bool is_bare =
        mention.certainty == IS_GOAL && !lists_goal &&
        (!span_has_words(rest) || name_meaning(rest).plain || span_mentions(rest, "is:"));
    bool is_open = is_label ? !span_has_words(rest) : is_bare && span_end(text)[-1] == ':';
    if (is_open && (row->kind != ROW_COMMENT || mention.certainty == IS_GOAL))
        parser->next_board = row->kind == ROW_COMMENT ? MAY_BE_GOAL : IS_GOAL;
    if (!is_label && mention.certainty == IS_GOAL && !lists_goal) // as in "spiral goal"
        mention.text = text;
    if (lists_goal && span_mentions(text, "goal") &&
        resembles_tiles(goal_within(rest), LEAST_CELLS))
        mention.certainty = IS_GOAL;
    if (!is_open)
        parse_goal(parser, mention);
}

void parse_goal_field(struct statement_parser *parser, const struct text_layout *layout,
                      const struct row *row, int field)
{
    const struct name *names = layout->header.names;
    struct span text = row_field(row, field);
    int last = field + layout->range.count - 1; // it may have a field for each cell too
    if (!text.size)
        return;
    if (last < row->count && last < layout->header.count && layout->range.cut != CUT_JSON &&
        names[last].meaning.role == ROLE_GOAL)
        text = span_between(text.at, span_end(row->fields[last]));
    parse_goal(parser,
               (struct goal_mention){text, goal_certainty(span_of(names[field].shown.text))});
}

/** Text beside a board may give a goal, as a prompt does; or it may only repeat the board. */
static void parse_prose(struct statement_parser *parser, struct span text, enum certainty least,
                        const struct board *board)
{
    struct goal_mention mention = goal_mentioned(text);
    struct board goal;
    if (mention.certainty >= least && read_goal(parser, goal_within(mention.text), &goal) &&
        !board_equals(&goal, board))
        note_goal_board(parser, &goal,
                        (struct goal_mention){goal_within(mention.text), MAY_BE_GOAL});
}

/** Names and short values, which say the same in every row. A prompt may use such words freely. */
static void parse_first_row(struct statement_parser *parser, const struct text_layout *layout,
                            const struct row *row)
{
    enum { LONGEST_VALUE = 32 };
    struct field_range range = layout->range;
    const struct name *names = layout->header.names;
    struct span name =
        range.first < layout->header.count ? span_of(names[range.first].shown.text) : row->code;
    // One "position" is a board, but pos0 to pos8 may be those of its tiles.
    const char *words = range.count > 1 && span_digits(name) ? "pos|locat" : "positions";
    if (!parser->statements.positions_line &&
        (speaks_of_positions(name) || span_mentions(name, words)))
        parser->statements.positions_line = row->line;
    for (int field = 0; field < row->count; field++) {
        name = field < layout->header.count ? span_of(names[field].shown.text) : SPAN_EMPTY;
        // A key with a yes is a statement. Any other value under a preset's name leaves the goal
        // open.
        const char *dot = memrchr(name.at, '.', name.size);
        struct span key = dot ? span_between(dot + 1, span_end(name)) : name;
        if (span_is_one_of(row->fields[field], "true yes"))
            parse_hints(parser, key);
        else if (goal_named(key) != GOAL_PRESETS)
            note_unclear(parser, key);
        if (span_mentions(name, "goal") && names[field].meaning.role == ROLE_GOAL &&
            range.count == 1 && field != range.first)
            parse_goal_field(parser, layout, row, field);
        else if (row->fields[field].size <= LONGEST_VALUE)
            parse_hints(parser, row->fields[field]);
    }
}

void parse_fields(struct statement_parser *parser, const struct text_layout *layout,
                  const struct row *row, const struct board *board, bool is_first)
{
    struct field_range range = layout->range;
    struct span id = row_field(row, layout->field_of[ROLE_ID]);
    if (id.size && is_letter(*id.at) && span_mentions(id, "goal") && name_meaning(id).plain)
        note_goal_board(parser, board, (struct goal_mention){row->text, MAY_BE_GOAL});
    parse_goal_field(parser, layout, row, layout->field_of[ROLE_GOAL]);
    if (is_first)
        parse_first_row(parser, layout, row);
    // After the first row a goal must be stated: of many replies, some list other boards near it.
    enum certainty least = is_first ? GOAL_IF_VALID : IS_GOAL;
    if (range.cut == CUT_JSON) {
        for (int field = 0; field < row->count; field++)
            if (field != range.first)
                parse_prose(parser, row->fields[field], least, board);
        return;
    }
    int end = range.first + range.count;
    parse_prose(parser, span_between(row->text.at, row->fields[range.first].at), least, board);
    if (end < row->count)
        parse_prose(parser, span_between(row->fields[end].at, span_end(row->text)), least, board);
    const char *sign = memchr(row->text.at, '#', row->text.size);
    if (sign)
        parse_prose(parser, span_between(sign + 1, span_end(row->text)), GOAL_IF_VALID, board);
    if (sign && is_first)
        parse_hints(parser, span_between(sign + 1, span_end(row->text)));
}
