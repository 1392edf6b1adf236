#include "results/attributes.h"

#include <stdlib.h>
#include <string.h>

#include "store/description_json.h"

// A `count` of 0 makes a scalar. Of two values with one name, the first stands.
static void put(hid_t file, const char *name, hid_t type, hsize_t count, const void *value)
{
    if (H5Aexists(file, name) != 0)
        return;
    hid_t space = count ? H5Screate_simple(1, &count, NULL) : H5Screate(H5S_SCALAR);
    hid_t attribute = H5Acreate2(file, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    H5Awrite(attribute, type, value);
    H5Aclose(attribute);
    H5Sclose(space);
}

static void put_integer(hid_t file, const char *name, int64_t value)
{
    put(file, name, H5T_NATIVE_INT64, 0, &value);
}

static void put_text(hid_t file, const char *name, const char *text)
{
    hid_t type = hdf5_text_type(H5T_VARIABLE);
    put(file, name, type, 0, &text);
    H5Tclose(type);
}

static void put_members(hid_t file, json_t *object)
{
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        const char *name = json_object_iter_key(at);
        const json_t *value = json_object_iter_value(at);
        if (json_is_string(value))
            put_text(file, name, json_string_value(value));
        else if (json_is_integer(value))
            put_integer(file, name, json_integer_value(value));
        else
            put(file, name, H5T_NATIVE_DOUBLE, 0, &(double){json_number_value(value)});
    }
}

static void put_description(hid_t file, const struct description *description)
{
    const struct puzzle *puzzle = &description->puzzle;
    hsize_t cells = (hsize_t)shape_cells(puzzle->shape);
    char fingerprint[FINGERPRINT_TEXT];
    description_fingerprint(description, fingerprint);
    put_text(file, "format", FORMAT_NAME);
    put_integer(file, "format_version", FORMAT_VERSION);
    put_text(file, "fingerprint", fingerprint);
    put_integer(file, "rows", puzzle->shape.rows);
    put_integer(file, "columns", puzzle->shape.columns);
    put(file, "goal", H5T_NATIVE_UINT8, cells, puzzle->goal.tiles);
    put_text(file, "move_letters", description->notation.letters);
    put_text(file, "moves_of", description_moves_of(description));
    put_integer(file, "first_board", (int64_t)description->first_board);
    put_integer(file, "total_boards", (int64_t)description->total_boards);
    put_integer(file, "shard", description->shard);
    put_integer(file, "shards", description->shards);
    put(file, "tile_costs", H5T_NATIVE_INT64, cells, puzzle->tile_cost);
    put_integer(file, "cost_scale", puzzle->cost_scale);
    put_text(file, "labels", contents_labels(&description->contents));
    put_text(file, "omit", contents_omitted(&description->contents));
    if (contents_have_split(&description->contents))
        put(file, "split", H5T_NATIVE_INT, SPLIT_PARTS, description->contents.split);
    put_members(file, description->options);
    put_members(file, description->facts);
}

// How it ran is told by the last attempt that searched; a merge has no ranks.
static void put_history(hid_t file, const struct history *history)
{
    json_t *last = NULL;
    double seconds = 0;
    for (size_t i = 0; i < history->count; i++) {
        const struct attempt *attempt = &history->attempts[i];
        last = attempt->rank_count ? attempt->facts : last;
        seconds += json_number_value(json_object_get(attempt->facts, "wall_seconds"));
    }
    put(file, "total_wall_seconds", H5T_NATIVE_DOUBLE, 0, &seconds);
    put_members(file, last);
}

static char *attempts_to_json(const struct history *history)
{
    json_t *attempts = json_array();
    for (size_t i = 0; i < history->count; i++)
        json_array_append(attempts, history->attempts[i].facts);
    char *text =
        json_array_size(attempts) == history->count ? json_dumps(attempts, JSON_COMPACT) : NULL;
    json_decref(attempts);
    return text;
}

bool attributes_write(hid_t file, const struct description *description,
                      const struct history *history)
{
    char *run = description_to_json(description), *attempts = attempts_to_json(history);
    bool made = run && attempts;
    if (made) {
        put_text(file, "description", run);
        put_text(file, "attempts", attempts);
        put_description(file, description);
        put_history(file, history);
    }
    free(run);
    free(attempts);
    return made;
}

static bool get_scalar(hid_t file, const char *name, hid_t type, void *value)
{
    hid_t attribute = H5Aopen(file, name, H5P_DEFAULT), space = H5Aget_space(attribute);
    bool got = H5Sget_simple_extent_npoints(space) == 1 && H5Aread(attribute, type, value) >= 0;
    H5Sclose(space);
    H5Aclose(attribute);
    return got;
}

// NULL if there is none. The caller frees it with H5free_memory.
static char *get_text(hid_t file, const char *name)
{
    char *text = NULL;
    hid_t type = hdf5_text_type(H5T_VARIABLE);
    bool got = get_scalar(file, name, type, &text);
    H5Tclose(type);
    return got ? text : NULL;
}

static bool check_format(hid_t file, const char *path, struct error *error)
{
    char *format = get_text(file, "format");
    bool is_ours = format && strcmp(format, FORMAT_NAME) == 0;
    H5free_memory(format);
    int version = 0;
    if (!is_ours || !get_scalar(file, "format_version", H5T_NATIVE_INT, &version))
        return error_refuse(error, "%s is not a Tilestar results file, or is damaged", path);
    if (version != FORMAT_VERSION)
        return error_refuse(error,
                            "%s has results format %d, and this version of Tilestar reads only "
                            "format %d",
                            path, version, FORMAT_VERSION);
    return true;
}

static bool attempts_from_json(const char *text, struct history *history)
{
    json_t *attempts = json_loads(text, 0, NULL);
    bool valid = json_is_array(attempts);
    for (size_t i = 0; valid && i < json_array_size(attempts); i++) {
        json_t *facts = json_array_get(attempts, i);
        struct attempt *attempt = history_add(history, 0);
        valid = attempt && facts_are_valid(facts) && json_object_update(attempt->facts, facts) == 0;
    }
    json_decref(attempts);
    return valid;
}

bool attributes_read(hid_t file, const char *path, struct description *description,
                     struct history *history, struct error *error)
{
    if (!check_format(file, path, error))
        return false;
    char *run = get_text(file, "description"), *attempts = get_text(file, "attempts");
    bool valid = run && attempts && description_from_json(run, strlen(run), description) &&
                 attempts_from_json(attempts, history);
    H5free_memory(run);
    H5free_memory(attempts);
    return valid || error_refuse(error, "%s is damaged: its description cannot be read", path);
}
