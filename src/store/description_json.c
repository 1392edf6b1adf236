#include "store/description_json.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "solver/answer.h"

enum { HEXADECIMAL = 16, WHOLE_PERCENT = 100, MAX_METHOD_BYTES = 255 };

// For json_pack and json_unpack alike, one group of members on each line.
#define MEMBERS             \
    "{ss"                   \
    " si si so so sI"       \
    " ss sb"                \
    " sb sb sb sb s[iii]"   \
    " sI sI sI si si sI ss" \
    " so so so}"

// A member only where it is true.
#define PATH_FIRST_MOVES "path_first_moves"

static json_t *shared_or(json_t *value, json_t *(*make)(void))
{
    return value ? json_incref(value) : make();
}

char *description_to_json(const struct description *description)
{
    const struct puzzle *puzzle = &description->puzzle;
    const struct contents *contents = &description->contents;
    json_t *goal = json_array(), *costs = json_array();
    int failures = 0;
    for (int i = 0; i < shape_cells(puzzle->shape); i++) {
        failures += json_array_append_new(goal, json_integer(puzzle->goal.tiles[i]));
        failures += json_array_append_new(costs, json_integer(puzzle->tile_cost[i]));
    }
    char fingerprint[FINGERPRINT_TEXT], digest[FINGERPRINT_TEXT];
    description_fingerprint(description, fingerprint);
    snprintf(digest, sizeof digest, "%016" PRIx64, description->input_digest);
    // clang-format off
    json_t *json = json_pack(MEMBERS,
        "fingerprint", fingerprint,
        "rows", puzzle->shape.rows,
        "columns", puzzle->shape.columns,
        "goal", goal,
        "tile_costs", costs,
        "cost_scale", (json_int_t)puzzle->cost_scale,
        "move_letters", description->notation.letters,
        "moves_of_tile", description->notation.of_tile,
        "first_moves", contents->first_moves,
        "path", contents->path,
        "omit_iterations", contents->omit_iterations,
        "omit_moves", contents->omit_moves,
        "split", contents->split[0], contents->split[1], contents->split[2],
        "total_boards", (json_int_t)description->total_boards,
        "first_board", (json_int_t)description->first_board,
        "board_count", (json_int_t)description->board_count,
        "shard", description->shard,
        "shards", description->shards,
        "id_width", (json_int_t)description->id_width,
        "input_digest", digest,
        "options", shared_or(description->options, json_object),
        "facts", shared_or(description->facts, json_object),
        "quotas", shared_or(description->quotas, json_null));
    // clang-format on
    if (contents->path_first_moves)
        failures += json_object_set_new(json, PATH_FIRST_MOVES, json_true());
    char *text = failures ? NULL : json_dumps(json, JSON_COMPACT);
    json_decref(json);
    return text;
}

bool facts_are_valid(json_t *facts)
{
    for (void *at = json_object_iter(facts); at; at = json_object_iter_next(facts, at)) {
        const json_t *value = json_object_iter_value(at);
        if (!json_is_string(value) && !json_is_number(value))
            return false;
    }
    return json_is_object(facts);
}

static bool quotas_are_valid(const json_t *quotas)
{
    for (size_t i = 0; i < json_array_size(quotas); i++) {
        json_int_t length, wanted, found;
        const char *method;
        if (json_unpack(json_array_get(quotas, i), "{sI sI sI ss}", "length", &length, "wanted",
                        &wanted, "found", &found, "method", &method) != 0 ||
            length < 0 || length > MAX_SOLUTION_LENGTH || strlen(method) > MAX_METHOD_BYTES)
            return false;
    }
    return json_is_array(quotas) || json_is_null(quotas);
}

static bool take_puzzle(const json_t *goal, const json_t *costs, struct puzzle *puzzle)
{
    if (!shape_is_supported(puzzle->shape) || puzzle->cost_scale < 1)
        return false;
    size_t cells = (size_t)shape_cells(puzzle->shape);
    if (json_array_size(goal) != cells || json_array_size(costs) != cells)
        return false;
    for (size_t i = 0; i < cells; i++) {
        puzzle->goal.tiles[i] = (uint8_t)json_integer_value(json_array_get(goal, i));
        puzzle->tile_cost[i] = json_integer_value(json_array_get(costs, i));
        if (puzzle->tile_cost[i] < 0)
            return false;
    }
    return board_is_valid(puzzle->shape, &puzzle->goal);
}

static bool take_letters(const char *letters, struct notation *notation)
{
    snprintf(notation->letters, sizeof notation->letters, "%s", letters);
    return strlen(letters) == MOVE_COUNT && strspn(NOTATION_DEFAULT.letters, letters) == MOVE_COUNT;
}

static bool counts_are_possible(const struct description *description)
{
    for (int part = 0; part < SPLIT_PARTS; part++)
        if ((unsigned)description->contents.split[part] > WHOLE_PERCENT)
            return false;
    return description->total_boards <= INT64_MAX &&
           description->first_board <= description->total_boards &&
           description->board_count <= description->total_boards - description->first_board &&
           description->shard >= 0 && description->shard < description->shards &&
           description->id_width <= MAX_ID_BYTES;
}

static bool take_description(json_t *json, struct description *description)
{
    const char *fingerprint, *letters, *digest;
    json_t *goal, *costs, *options, *facts, *quotas;
    json_int_t scale, total, first, count, id_width;
    int of_tile, first_moves, path, omit_iterations, omit_moves, split[SPLIT_PARTS];
    // clang-format off
    if (json_unpack(json, MEMBERS,
        "fingerprint", &fingerprint,
        "rows", &description->puzzle.shape.rows,
        "columns", &description->puzzle.shape.columns,
        "goal", &goal,
        "tile_costs", &costs,
        "cost_scale", &scale,
        "move_letters", &letters,
        "moves_of_tile", &of_tile,
        "first_moves", &first_moves,
        "path", &path,
        "omit_iterations", &omit_iterations,
        "omit_moves", &omit_moves,
        "split", &split[0], &split[1], &split[2],
        "total_boards", &total,
        "first_board", &first,
        "board_count", &count,
        "shard", &description->shard,
        "shards", &description->shards,
        "id_width", &id_width,
        "input_digest", &digest,
        "options", &options,
        "facts", &facts,
        "quotas", &quotas) != 0)
        return false;
    // clang-format on
    description->puzzle.cost_scale = scale;
    description->notation.of_tile = of_tile;
    description->contents = (struct contents){
        .first_moves = first_moves,
        .path = path,
        .path_first_moves = path && json_is_true(json_object_get(json, PATH_FIRST_MOVES)),
        .omit_iterations = omit_iterations,
        .omit_moves = omit_moves,
        .split = {split[0], split[1], split[2]}};
    description->total_boards = (uint64_t)total;
    description->first_board = (uint64_t)first;
    description->board_count = (uint64_t)count;
    description->id_width = (size_t)id_width;
    description->input_digest = strtoull(digest, NULL, HEXADECIMAL);
    description->options = json_incref(options);
    description->facts = json_incref(facts);
    description->quotas = json_is_null(quotas) ? NULL : json_incref(quotas);
    description_note_beams(description);
    if (!description_note_seed(description) || !take_puzzle(goal, costs, &description->puzzle) ||
        !take_letters(letters, &description->notation) || !counts_are_possible(description) ||
        !facts_are_valid(options) || !facts_are_valid(facts) || !quotas_are_valid(quotas))
        return false;
    char expected[FINGERPRINT_TEXT];
    description_fingerprint(description, expected);
    return strcmp(fingerprint, expected) == 0;
}

bool description_from_json(const char *text, size_t size, struct description *description)
{
    *description = (struct description){0};
    json_t *json = json_loadb(text, size, 0, NULL);
    bool valid = json && take_description(json, description);
    json_decref(json);
    if (!valid)
        description_free(description);
    return valid;
}
