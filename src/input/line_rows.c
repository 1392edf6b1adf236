#include "input/line_rows.h"

#include "input/goal_text.h"

enum { SAMPLE_DATA_ROWS = 300, SAMPLE_ROWS = 20000 };

struct span row_without_comment_sign(struct span line)
{
    struct span text = span_trim(line);
    const char sign[2] = {text.size ? *text.at : '\0'};
    if (*sign != '#' && *sign != '%' && !span_starts_with(text, "//"))
        return line;
    return span_between(text.at + strspn(text.at, sign), span_end(line));
}

static bool has_content(struct span line)
{
    for (struct span word; span_next_word(&line, &word);)
        if (strspn(word.at, "-+_*~") < word.size)
            return true;
    return memchr(line.at, '#', line.size) && line.size > 1;
}

// "#1,..." may have an id. If it holds no board, the reader takes it for a comment after all.
static bool may_start_with_id(struct span line, char cut)
{
    return cut != CUT_NONE && cut != CUT_WORDS && cut != ' ' && line.size > 1 &&
           (is_digit(line.at[1]) || is_letter(line.at[1])) && memchr(line.at, cut, line.size);
}

/** Drops what a program has around a list: `boards = array([...], dtype=uint8)`. */
static struct span without_code(struct span line)
{
    const char *list = line.size && !is_digit(*line.at) ? memchr(line.at, '[', line.size) : NULL;
    if (!list)
        return line;
    size_t before = (size_t)(list - line.at);
    const char *start =
        memchr(line.at, '=', before) || memchr(line.at, '(', before) ? list : line.at;
    const char *type = memmem(list, line.size - before, "dtype", strlen("dtype"));
    return span_between(start, type ? type : span_end(line));
}

static enum row_kind kind_of_line(struct span line, char cut)
{
    if (line.size && is_digit(line.at[0]))
        return ROW_DATA;
    if (row_without_comment_sign(line).at != line.at)
        return may_start_with_id(line, cut) ? ROW_DATA : ROW_COMMENT;
    struct span text = span_trim(line);
    if (!has_content(text) || span_starts_with(text, "```"))
        return ROW_EMPTY;
    return goal_label(text).certainty ? ROW_GOAL : ROW_DATA;
}

static void add_field(struct row *row, struct span field, bool quoted)
{
    if (row->count == MAX_FIELDS) { // the last field takes all that is left
        row->fields[MAX_FIELDS - 1] = span_between(row->fields[MAX_FIELDS - 1].at, span_end(field));
        return;
    }
    row->numbers += field.size && is_digit(field.at[0]);
    row->quoted[row->count] = quoted;
    row->fields[row->count++] = field;
}

// A quote that does not end its field is an ordinary character, so a stray one swallows no rows.
static const char *closing_quote(const char *opening, const char *end, char separator)
{
    for (const char *at = opening + 1; (at = memchr(at, '"', (size_t)(end - at))); at += 2)
        if (at[1] != '"') {
            char next = at[1 + strspn(at + 1, " ")];
            return next == separator || is_line_end(next) ? at : NULL;
        }
    return NULL;
}

// Returns the end of the row, which is past `end` if a quoted field holds line breaks.
static const char *cut_fields(struct row *row, const char *at, const char *end, const char *limit,
                              char separator)
{
    for (;; at++) {
        while (*at == ' ')
            at++;
        const char *start = at, *quote = NULL;
        if (*at == '"')
            quote = closing_quote(at, row->kind == ROW_DATA ? limit : end, separator);
        if (quote) {
            add_field(row, span_between(start + 1, quote), true);
            at = quote + 1 + strspn(quote + 1, " ");
        } else {
            while (*at != separator && !is_line_end(*at))
                at++;
            struct span field = span_between(start, at);
            bool is_bare = at > start && is_digit(*start) && is_digit(at[-1]);
            add_field(row, is_bare ? field : span_trim(field), false);
        }
        if (*at != separator)
            return at;
    }
}

bool line_rows_next(struct scan *scan, char cut, struct row *row)
{
    row->count = row->numbers = 0;
    if (scan->at == scan->end)
        return false;
    const char *start = scan->at, *end = line_end(start);
    row->line = scan->line;
    if (span_starts_with(span_between(start, end), BYTE_ORDER_MARK)) // of a file that was joined on
        start += strlen(BYTE_ORDER_MARK);
    row->text = span_between(start, end);
    row->kind = kind_of_line(row->text, cut);
    if (row->kind == ROW_DATA && cut == CUT_NONE && row->text.size <= MAX_LINE_BYTES)
        row->text = without_code(row->text);
    row->code = span_between(start, row->text.at);
    struct span content =
        row->kind == ROW_COMMENT ? row_without_comment_sign(row->text) : row->text;
    if (cut == CUT_NONE) {
        add_field(row, content, false);
    } else if (cut == CUT_WORDS) {
        for (struct span word; span_next_word(&content, &word);)
            add_field(row, word, false);
    } else {
        const char *row_end = cut_fields(row, content.at, end, scan->end, cut);
        if (row_end > end)
            scan_advance(scan, row_end);
        row->text = span_between(start, end = row_end);
    }
    scan_end_line(scan, end);
    return true;
}

bool sample_takes(struct sample *sample, const struct row *row)
{
    sample->data_rows += row->kind == ROW_DATA;
    return sample->data_rows <= SAMPLE_DATA_ROWS && sample->rows++ < SAMPLE_ROWS &&
           row->text.size <= MAX_LINE_BYTES;
}
