#include "input/json_rows.h"

#include <math.h>

#include "base/hash.h"
#include "input/json_tables.h"
#include "results/fields.h"

enum { LONGEST_PATH = 256 };

static const char *skip_space(const char *at, const char *end)
{
    at += strspn(at, " \t\r\n");
    return at < end ? at : end;
}

static bool starts_object(const char *at, const char *end)
{
    return *at == '{' && *skip_space(at + 1, end) == '"';
}

bool json_rows_fit(struct scan scan)
{
    // Comments and titles may come first.
    const char *at = skip_space(scan.at, scan.end);
    while (at < scan.end && *at != '{' && *at != '[') {
        struct span line = span_between(at, line_end(at));
        bool is_comment = row_without_comment_sign(line).at != at;
        if (!is_comment &&
            (is_digit(*at) || memchr(at, '{', line.size) || memchr(at, '"', line.size)))
            return false;
        at = skip_space(span_end(line), scan.end);
    }
    if (*at != '[')
        return starts_object(at, scan.end);
    const char *first = skip_space(at + 1, scan.end), *end = line_end(at);
    if (starts_object(first, scan.end))
        return true;
    json_error_t failure;
    json_t *value = first < end && (*first == '[' || *first == '"')
                        ? json_value_read(span_between(first, end), &failure)
                        : NULL;
    if (!value)
        return false;
    json_decref(value);
    struct span element = {first, (size_t)failure.position};
    return text_holds_board(element, SMALLEST_LISTED_BOARD) &&
           !text_holds_board(span_between(at, end), 0) &&
           memchr(span_end(element), *first, (size_t)(end - span_end(element)));
}

static void break_row(struct row *row, const char *cause, const char *detail)
{
    row->kind = ROW_BROKEN;
    snprintf(row->fault, sizeof row->fault, "%s%s", cause, span_excerpt(span_of(detail)).text);
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is bounded
static void put_value(struct rows *rows, json_t *value, int depth)
{
    char number[FIELD_NUMBER_BYTES];
    const char *text = json_is_string(value) ? json_string_value(value) : number;
    if (json_is_integer(value) && json_integer_value(value) >= 0) {
        *field_count(number, (uint64_t)json_integer_value(value)) = '\0';
    } else if (json_is_integer(value)) {
        snprintf(number, sizeof number, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    } else if (json_is_real(value)) {
        snprintf(number, sizeof number, "%.15g", json_real_value(value));
    } else if (json_is_array(value)) {
        if (depth >= MAX_NESTING)
            break_row(&rows->row, TOO_DEEP, "");
        for (size_t i = 0; depth < MAX_NESTING && i < json_array_size(value); i++) {
            json_t *element = json_array_get(value, i);
            bytes_put(&rows->values, i ? "," : "[", 1);
            text = json_string_value(element);
            if (json_is_null(element) || (text && text[strspn(text, " ")] == '\0'))
                bytes_put(&rows->values, "_", 1);
            else
                put_value(rows, element, depth + 1);
        }
        text = json_array_size(value) ? "]" : "[]";
    } else if (!json_is_string(value)) {
        text = json_is_true(value) ? "true" : json_is_false(value) ? "false" : "object";
    }
    bytes_put(&rows->values, text, strlen(text));
}

// Records mostly keep their keys in one order, so the search starts after the last one found.
static int find_field(struct rows *rows, struct span path, const char *key)
{
    struct header *keys = rows->keys;
    uint64_t exact = hash_bytes(0, path.at, path.size);
    for (int step = 0; step < keys->count; step++)
        if (keys->names[rows->last_field = (rows->last_field + 1) % keys->count].exact == exact)
            return rows->last_field;
    if (keys->count == MAX_FIELDS)
        return -1;
    keys->names[keys->count] = name_from(path, span_of(key));
    return rows->last_field = keys->count++;
}

static void put_field(struct rows *rows, json_t *value, int field, int depth)
{
    struct row *row = &rows->row;
    if (field < 0) {
        break_row(row, "the records have more keys than the limit of 1024", "");
        return;
    }
    for (; row->count <= field; row->count++)
        rows->offsets[row->count] = row->fields[row->count].size = row->quoted[row->count] = 0;
    if (rows->keys->names[field].meaning.role == ROLE_ID && fabs(json_real_value(value)) >= 1e15)
        break_row(row, "the id has more digits than a number here can hold; put it in quotes", "");
    rows->offsets[field] = rows->values.size;
    if (!json_is_null(value))
        put_value(rows, value, depth);
    row->fields[field].size = rows->values.size - rows->offsets[field];
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is bounded
static void put_members(struct rows *rows, json_t *object, const char *outer, int depth)
{
    const char *key;
    json_t *value;
    json_object_foreach (object, key, value) {
        char joined[LONGEST_PATH];
        const char *path =
            *outer && snprintf(joined, sizeof joined, "%s.%s", outer, key) ? joined : key;
        if (!json_is_object(value))
            put_field(rows, value, find_field(rows, span_of(path), key), depth);
        else if (depth < MAX_NESTING)
            put_members(rows, value, path, depth + 1);
        else
            break_row(&rows->row, TOO_DEEP, "");
    }
}

// A record in a wrapped list has the wrapper's other members too, such as a goal for all.
static void flatten(struct rows *rows, json_t *record)
{
    struct row *row = &rows->row;
    row->kind = ROW_DATA;
    rows->values.size = row->count = 0;
    bytes_extend(&rows->values, 0);
    put_members(rows, rows->document, "", 1);
    if (json_is_object(record))
        put_members(rows, record, "", 1);
    else
        put_field(rows, record, find_field(rows, span_of("board"), "board"), 1);
    if (rows->values.failed)
        break_row(row, "out of memory", "");
    for (int field = 0; field < row->count; field++)
        row->fields[field].at = (const char *)rows->values.data + rows->offsets[field];
}

static bool may_be_table(const struct rows *rows)
{
    for (int field = 0; rows->row.kind == ROW_DATA && field < rows->row.count; field++)
        if (rows->keys->names[field].meaning.role != ROLE_GOAL &&
            text_holds_board(rows->row.fields[field], 0))
            return false;
    return rows->row.kind == ROW_DATA;
}

/** The records of a table all keep its line. */
static bool next_in_list(struct rows *rows)
{
    json_t *record = json_array_get(rows->list, rows->next_in_list++);
    if (record) {
        flatten(rows, record);
        return true;
    }
    json_decref(rows->document);
    json_decref(rows->list);
    rows->document = rows->list = NULL;
    rows->next_in_list = 0;
    return false;
}

static void take_broken(struct scan *scan, struct row *row, const json_error_t *failure)
{
    const char *end = line_end(scan->at);
    // A record that fails only at the limit is too long, which the reader sees from the text.
    row->text = span_between(scan->at, failure->position > MAX_LINE_BYTES ? scan->end : end);
    if (end == scan->at + 1 && failure->line > 0) // the record is laid out over many lines
        row->line += (uint64_t)failure->line - 1;
    bool is_deep = json_error_code(failure) == json_error_stack_overflow;
    break_row(row, is_deep ? TOO_DEEP : "not valid JSON: ", is_deep ? "" : failure->text);
    scan_end_line(scan, end);
}

static void take_record(struct rows *rows, json_t *record, size_t size)
{
    struct scan *scan = rows->scan;
    rows->row.text = (struct span){scan->at, size};
    scan_advance(scan, scan->at + size);
    // A table's ids must not become keys, so a lone object is not flattened until it proves none.
    bool is_whole_file =
        !rows->has_record && !memchr(scan->at, '{', (size_t)(scan->end - scan->at));
    const char *rival = NULL;
    rows->has_record = true;
    if (!is_whole_file)
        flatten(rows, record);
    if (!rows->in_list && (is_whole_file || may_be_table(rows)))
        rows->list = json_table_records(record, is_whole_file, &rival);
    rows->document = rows->list ? json_incref(record) : NULL;
    if (rival)
        break_row(&rows->row, "the object holds several lists; give each a file: ", rival);
    else if (!next_in_list(rows) && is_whole_file)
        flatten(rows, record);
}

bool rows_next(struct rows *rows)
{
    struct scan *scan = rows->scan;
    struct row *row = &rows->row;
    if (rows->cut != CUT_JSON)
        return line_rows_next(scan, rows->cut, row);
    row->count = row->numbers = 0;
    row->text = SPAN_EMPTY;
    row->kind = ROW_EMPTY;
    if (next_in_list(rows))
        return true;
    // Between records lie spaces, commas, and the brackets of a list of them.
    const char *start = scan->at, *at = skip_space(start, scan->end);
    for (; *at == ',' || *at == (rows->in_list ? ']' : '['); at = skip_space(at + 1, scan->end))
        rows->in_list ^= *at != ',';
    scan_advance(scan, at);
    row->line = scan->line;
    if (at > start || at == scan->end) // lets the buffer refill before a record is read
        return at > start;
    if (!strchr("{[\"", *at)) {
        line_rows_next(scan, CUT_NONE, row);
        row->count = 0;
        return true;
    }
    json_error_t outcome;
    json_t *record = json_value_read(span_between(at, scan->end), &outcome);
    if (record)
        take_record(rows, record, (size_t)outcome.position);
    else
        take_broken(scan, row, &outcome);
    json_decref(record);
    return true;
}

void rows_close(struct rows *rows)
{
    json_decref(rows->document);
    json_decref(rows->list);
    bytes_free(&rows->values);
}
