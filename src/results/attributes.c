#include "results/attributes.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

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

static void put_arrays(hid_t file, const struct description *description)
{
    const struct puzzle *puzzle = &description->puzzle;
    hsize_t cells = (hsize_t)shape_cells(puzzle->shape);
    put(file, "goal", H5T_NATIVE_UINT8, cells, puzzle->goal.tiles);
    put(file, "tile_costs", H5T_NATIVE_INT64, cells, puzzle->tile_cost);
    if (contents_have_split(&description->contents))
        put(file, "split", H5T_NATIVE_INT, SPLIT_PARTS, description->contents.split);
}

// How it ran is told by the last attempt that searched; a merge has no ranks.
json_t *attributes_scalars(const struct description *description, const struct history *history)
{
    json_t *last = NULL;
    double seconds = 0;
    for (size_t i = 0; i < history->count; i++) {
        const struct attempt *attempt = &history->attempts[i];
        last = attempt->rank_count ? attempt->facts : last;
        seconds += json_number_value(json_object_get(attempt->facts, "wall_seconds"));
    }
    char fingerprint[FINGERPRINT_TEXT];
    description_fingerprint(description, fingerprint);
    // clang-format off
    json_t *scalars = json_pack("{ss si ss si si ss ss sI sI si si sI ss ss sf}",
        "format", FORMAT_NAME,
        "format_version", FORMAT_VERSION,
        "fingerprint", fingerprint,
        "rows", description->puzzle.shape.rows,
        "columns", description->puzzle.shape.columns,
        "move_letters", description->notation.letters,
        "moves_of", description_moves_of(description),
        "first_board", (json_int_t)description->first_board,
        "total_boards", (json_int_t)description->total_boards,
        "shard", description->shard,
        "shards", description->shards,
        "cost_scale", (json_int_t)description->puzzle.cost_scale,
        "labels", contents_labels(&description->contents),
        "omit", contents_omitted(&description->contents),
        "total_wall_seconds", seconds);
    // clang-format on
    json_object_update_missing(scalars, description->options);
    json_object_update_missing(scalars, description->facts);
    json_object_update_missing(scalars, last);
    return scalars;
}

uint32_t attributes_json_checksum(const char *run, const char *attempts)
{
    uLong of_run = crc32_z(0, (const Bytef *)run, strlen(run));
    return (uint32_t)crc32_z(of_run, (const Bytef *)attempts, strlen(attempts));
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
    json_t *scalars = attributes_scalars(description, history);
    bool made = run && attempts && scalars;
    if (made) {
        put_text(file, "description", run);
        put_text(file, "attempts", attempts);
        put_integer(file, JSON_CHECKSUM_ATTRIBUTE, attributes_json_checksum(run, attempts));
        put_arrays(file, description);
        put_members(file, scalars);
    }
    json_decref(scalars);
    free(run);
    free(attempts);
    return made;
}
