#include "input/json_tables.h"

#include "input/names.h"

#include <stdlib.h>

static bool is_goal(const char *key)
{
    return name_meaning(span_of(key)).role == ROLE_GOAL;
}

static bool is_board(json_t *value, int least_cells)
{
    char *text =
        json_is_array(value) || json_is_string(value) ? json_dumps(value, JSON_ENCODE_ANY) : NULL;
    bool holds_board = text && text_holds_board(span_of(text), least_cells);
    free(text);
    return holds_board;
}

/** Other than a goal. */
// NOLINTNEXTLINE(misc-no-recursion): the parser bounds the depth
static bool has_board(json_t *value)
{
    const char *key;
    json_t *member;
    json_object_foreach (value, key, member)
        if (!is_goal(key) && has_board(member))
            return true;
    return is_board(value, 0);
}

static const char *first_key(json_t *object)
{
    return json_object_size(object) ? json_object_iter_key(json_object_iter(object)) : "";
}

/** Whether an object maps ids to boards, or to records that are alike. Keys such as "start", or
 *  "from" and "to", are the fields of one record instead. */
static bool is_map(json_t *object)
{
    const char *key;
    json_t *value, *first = json_object_get(object, first_key(object));
    json_object_foreach (object, key, value)
        if (json_typeof(value) != json_typeof(first) ||
            (json_is_object(value) && !json_object_get(value, first_key(first)) &&
             !json_object_get(first, first_key(value))) ||
            is_goal(key) ||
            (json_is_object(value) ? name_meaning(span_of(key)).plain
                                   : !strpbrk(key, "0123456789")))
            return false;
    return json_object_size(object) > 1 && has_board(object);
}

/** Whether a member has a value for each of the boards, which are a list or a map. */
static bool is_column(const char *key, json_t *member, json_t *boards)
{
    json_t *first = json_object_get(boards, first_key(boards));
    if (first)
        return !json_is_object(first) && json_object_get(member, first_key(boards));
    return !json_is_object(json_array_get(boards, 0)) &&
           json_array_size(member) == json_array_size(boards) &&
           name_meaning(span_of(key)).role != ROLE_SIZE && !is_board(member, 0);
}

/** A record for each row, with its values of the columns. A bare board gets the key `name`. */
static json_t *records_of(json_t *rows, json_t *columns, const char *name)
{
    json_t *records = json_array(), *column;
    void *entry = json_object_iter(rows);
    for (size_t at = 0; records && (entry || at < json_array_size(rows)); at++) {
        const char *key, *id = json_object_iter_key(entry);
        json_t *row = id ? json_object_iter_value(entry) : json_array_get(rows, at);
        json_t *record =
            json_is_object(row) ? json_incref(row) : json_pack("{sO}", id ? name : "board", row);
        json_object_foreach (columns, key, column)
            json_object_set(record, key,
                            id ? json_object_get(column, id) : json_array_get(column, at));
        if (id && !json_object_get(record, "index"))
            json_object_set_new(record, "index", json_string(id));
        if (json_array_append_new(records, record) != 0) {
            json_decref(records);
            records = NULL;
        }
        entry = json_object_iter_next(rows, entry);
    }
    return records;
}

json_t *json_table_records(json_t *object, bool is_whole_file, const char **rival)
{
    if (is_whole_file && is_map(object) &&
        json_is_object(json_object_get(object, first_key(object)))) {
        json_t *records = records_of(object, NULL, NULL);
        json_object_clear(object);
        return records;
    }
    const char *key, *name = NULL, *second = NULL;
    json_t *member, *rows = NULL;
    json_object_foreach (object, key, member) {
        json_t *first = json_array_get(member, 0);
        bool is_rows = json_is_object(first) || is_board(first, SMALLEST_LISTED_BOARD) ||
                       (is_whole_file && is_map(member));
        if (is_goal(key))
            continue;
        if (is_rows ? is_board(member, 0) : has_board(member))
            return NULL; // a record, whatever else it holds
        if (is_rows && !rows) {
            rows = member;
            name = key;
        } else if (is_rows && !(json_is_object(rows) && is_column(key, member, rows))) {
            second = key;
        }
    }
    *rival = second;
    if (!rows || second)
        return NULL;
    json_t *columns = json_object();
    void *next;
    json_object_foreach_safe (object, next, key, member)
        if (member != rows && is_column(key, member, rows) &&
            !json_object_set(columns, key, member))
            json_object_del(object, key);
    json_t *records = records_of(rows, columns, name);
    json_decref(columns);
    json_object_del(object, name);
    return records;
}
