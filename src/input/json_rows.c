#include "input/json_rows.h"

#include <math.h>
#include <stdio.h>

#include "base/hash.h"
#include "input/json_tables.h"
#include "results/fields.h"

enum { LONGEST_PATH = 256 };

static const char *skip_space(const char *at, const char *end)
{
    while (at < end && (*at == ' ' || *at == '\t' || is_line_end(*at)))
        at++;
    return at;
}

static json_t *parse(const char *at, const char *end, json_error_t *failure)
{
    size_t size = end - at > MAX_LINE_BYTES ? MAX_LINE_BYTES + 1 : (size_t)(end - at);
    return json_value_read((struct span){at, size}, failure);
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
    json_t *value =
        first < end && (*first == '[' || *first == '"') ? parse(first, end, &failure) : NULL;
    if (!value)
        return false;
    json_decref(value);
    struct span element = {first, (size_t)failure.position};
    return text_holds_board(element, SMALLEST_LISTED_BOARD) &&
           !text_holds_board(span_between(at, end), 0) &&
           memchr(span_end(element), *first, (size_t)(end - span_end(element)));
}

// One record on its way to becoming a row. Values are offsets until the buffer stops growing.
struct flattening {
    struct json_rows *rows;
    struct row *row;
    size_t offsets[MAX_FIELDS];
    char path[LONGEST_PATH];
    int last_field;
    const char *fault;
};

static void put_text(struct bytes *values, const char *text)
{
    bytes_put(values, text, strlen(text));
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is bounded
static void put_value(struct flattening *flat, json_t *value, int depth)
{
    struct bytes *values = &flat->rows->values;
    char number[FIELD_NUMBER_BYTES];
    if (json_is_string(value)) {
        bytes_put(values, json_string_value(value), json_string_length(value));
    } else if (json_is_integer(value) && json_integer_value(value) >= 0) {
        char *end = field_count(number, (uint64_t)json_integer_value(value));
        bytes_put(values, number, (size_t)(end - number));
    } else if (json_is_integer(value)) {
        snprintf(number, sizeof number, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
        put_text(values, number);
    } else if (json_is_real(value)) {
        snprintf(number, sizeof number, "%.15g", json_real_value(value));
        put_text(values, number);
    } else if (!json_is_array(value)) {
        put_text(values, json_is_true(value) ? "true" : json_is_false(value) ? "false" : "object");
    } else if (depth >= MAX_NESTING) {
        flat->fault = TOO_DEEP;
    } else {
        put_text(values, "[");
        for (size_t i = 0; i < json_array_size(value); i++) {
            json_t *element = json_array_get(value, i);
            const char *text = json_string_value(element);
            put_text(values, i ? "," : "");
            if (json_is_null(element) || (text && text[strspn(text, " ")] == '\0'))
                put_text(values, "_");
            else
                put_value(flat, element, depth + 1);
        }
        put_text(values, "]");
    }
}

// Records mostly keep their keys in one order, so the search starts after the last one found.
static int find_field(struct flattening *flat, struct span path, struct span last)
{
    struct header *keys = flat->rows->keys;
    uint64_t exact = hash_bytes(0, path.at, path.size);
    for (int step = 1; step <= keys->count; step++)
        if (keys->names[(flat->last_field + step) % keys->count].exact == exact)
            return flat->last_field = (flat->last_field + step) % keys->count;
    if (keys->count == MAX_FIELDS)
        return -1;
    keys->names[keys->count] = name_from(path, last);
    return flat->last_field = keys->count++;
}

static void put_field(struct flattening *flat, json_t *value, struct span path, struct span last,
                      int depth)
{
    struct row *row = flat->row;
    int field = find_field(flat, path, last);
    if (field < 0) {
        flat->fault = "the records have more keys than the limit of 1024";
        return;
    }
    for (; row->count <= field; row->count++) {
        flat->offsets[row->count] = row->fields[row->count].size = 0;
        row->quoted[row->count] = false;
    }
    if (flat->rows->keys->names[field].meaning.role == ROLE_ID && json_is_real(value) &&
        fabs(json_real_value(value)) >= 1e15)
        flat->fault = "the id has more digits than a number here can hold; put it in quotes";
    flat->offsets[field] = flat->rows->values.size;
    if (!json_is_null(value))
        put_value(flat, value, depth);
    row->fields[field].size = flat->rows->values.size - flat->offsets[field];
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is bounded
static void put_members(struct flattening *flat, json_t *object, size_t used, int depth)
{
    const char *key;
    json_t *value;
    if (depth > MAX_NESTING) {
        flat->fault = TOO_DEEP;
        return;
    }
    json_object_foreach (object, key, value) {
        size_t start = used;
        if (used > 0 && used < LONGEST_PATH)
            flat->path[start++] = '.';
        size_t size = strnlen(key, LONGEST_PATH - start);
        memcpy(flat->path + start, key, size);
        if (json_is_object(value))
            put_members(flat, value, start + size, depth + 1);
        else
            put_field(flat, value, (struct span){flat->path, start + size}, span_of(key), depth);
    }
}

static void break_row(struct json_rows *rows, struct row *row, const char *cause,
                      const char *detail)
{
    rows->values.size = 0;
    put_text(&rows->values, cause);
    put_text(&rows->values, detail);
    row->kind = ROW_BROKEN;
    row->count = 1;
    row->fields[0] = rows->values.failed
                         ? span_of("out of memory")
                         : (struct span){(const char *)rows->values.data, rows->values.size};
}

// A record in a wrapped list has the wrapper's other members too, such as a goal for all.
static void flatten(struct json_rows *rows, json_t *record, struct row *row)
{
    struct flattening flat;
    flat.rows = rows;
    flat.row = row;
    flat.last_field = -1;
    row->count = 0;
    flat.fault = NULL;
    row->kind = ROW_DATA;
    rows->values.size = 0;
    bytes_extend(&rows->values, 0);
    if (rows->list)
        put_members(&flat, rows->document, 0, 1);
    if (json_is_object(record))
        put_members(&flat, record, 0, 1);
    else
        put_field(&flat, record, span_of("board"), span_of("board"), 1);
    if (flat.fault || rows->values.failed) {
        break_row(rows, row, flat.fault ? flat.fault : "", "");
        return;
    }
    for (int field = 0; field < row->count; field++)
        row->fields[field].at = (const char *)rows->values.data + flat.offsets[field];
}

static bool row_has_board(const struct json_rows *rows, const struct row *row)
{
    for (int field = 0; field < row->count; field++)
        if (rows->keys->names[field].meaning.role != ROLE_GOAL &&
            text_holds_board(row->fields[field], 0))
            return true;
    return false;
}

static bool next_in_list(struct json_rows *rows, struct row *row)
{
    if (rows->next_in_list >= json_array_size(rows->list)) {
        json_decref(rows->document);
        json_decref(rows->list);
        rows->document = rows->list = NULL;
        return false;
    }
    row->line = rows->document_line;
    row->text = SPAN_EMPTY;
    flatten(rows, json_array_get(rows->list, rows->next_in_list++), row);
    return true;
}

// Steps over what lies between records: spaces, commas, and the brackets of a list of them.
static void skip_to_record(struct json_rows *rows, struct scan *scan)
{
    const char *at = skip_space(scan->at, scan->end);
    while (*at == ',' || *at == (rows->in_list ? ']' : '[')) {
        rows->in_list ^= *at != ',';
        at = skip_space(at + 1, scan->end);
    }
    scan_advance(scan, at);
}

static void take_broken(struct json_rows *rows, struct scan *scan, struct row *row,
                        const json_error_t *failure)
{
    const char *end = line_end(scan->at);
    // A record that fails only at the limit is too long, which the reader sees from the text.
    row->text = span_between(scan->at, failure->position > MAX_LINE_BYTES ? scan->end : end);
    if (end == scan->at + 1 && failure->line > 0) // the record is laid out over many lines
        row->line += (uint64_t)failure->line - 1;
    if (json_error_code(failure) == json_error_stack_overflow)
        break_row(rows, row, TOO_DEEP, "");
    else
        break_row(rows, row, "not valid JSON: ", span_excerpt(span_of(failure->text)).text);
    scan_end_line(scan, end);
}

bool json_rows_next(struct json_rows *rows, struct scan *scan, struct row *row)
{
    row->count = row->numbers = 0;
    if (rows->list && next_in_list(rows, row))
        return true;
    const char *start = scan->at;
    skip_to_record(rows, scan);
    row->line = scan->line;
    row->text = SPAN_EMPTY;
    row->kind = ROW_EMPTY;
    if (scan->at > start || scan->at == scan->end) // lets the buffer refill before a record is read
        return scan->at > start;
    if (*scan->at != '{' && *scan->at != '[' && *scan->at != '"') {
        line_rows_next(scan, CUT_NONE, row);
        row->count = 0;
        return true;
    }
    json_error_t failure;
    json_t *record = parse(scan->at, scan->end, &failure);
    if (!record) {
        take_broken(rows, scan, row, &failure);
        return true;
    }
    struct span text = {scan->at, (size_t)failure.position};
    scan_advance(scan, span_end(text));
    // A table's ids must not become keys, so a lone object is not flattened until it proves none.
    bool is_whole_file =
        !rows->has_record && !memchr(scan->at, '{', (size_t)(scan->end - scan->at));
    const char *rival = NULL;
    rows->has_record = true;
    if (!is_whole_file)
        flatten(rows, record, row);
    if (!rows->in_list && (is_whole_file || (row->kind == ROW_DATA && !row_has_board(rows, row))))
        rows->list = json_table_records(record, is_whole_file, &rival);
    if (rival)
        break_row(rows, row, "the object holds several lists; give each a file: ",
                  span_excerpt(span_of(rival)).text);
    else if (is_whole_file && !rows->list)
        flatten(rows, record, row);
    if (rows->list) {
        rows->document = json_incref(record);
        rows->document_line = row->line;
        rows->next_in_list = 0;
        next_in_list(rows, row);
    }
    row->text = text;
    json_decref(record);
    return true;
}

void json_rows_close(struct json_rows *rows)
{
    json_decref(rows->document);
    json_decref(rows->list);
    bytes_free(&rows->values);
}
