#include "store/description.h"

#include <inttypes.h>
#include <string.h>

#include "base/quantities.h"
#include "engine/method.h"
#include "puzzle/goal.h"

enum { OPTION_TEXT = 256 };

struct description description_copy(const struct description *description)
{
    json_incref(description->options);
    json_incref(description->facts);
    json_incref(description->quotas);
    return *description;
}

void description_free(struct description *description)
{
    json_decref(description->options);
    json_decref(description->facts);
    json_decref(description->quotas);
    description->options = description->facts = description->quotas = NULL;
}

static bool has_algorithm(const struct description *description, enum algorithm algorithm)
{
    const char *name = json_string_value(json_object_get(description->options, "algorithm"));
    return name && strcmp(name, algorithm_names[algorithm]) == 0;
}

void description_note_beams(struct description *description)
{
    struct contents *contents = &description->contents;
    contents->cut_short = has_algorithm(description, ALGORITHM_BEAM);
    contents->widths = contents->cut_short || (has_algorithm(description, ALGORITHM_AUTO) &&
                                               json_object_get(description->options, "epsilon"));
}

static bool parse_walk(const char *text, struct seeded_boards *seeded)
{
    uint64_t shortest, longest;
    if (!scan_whole(&text, &shortest) || !scan_word(&text, "-") || !parse_whole(text, &longest) ||
        shortest > longest || longest > LONGEST_WALK)
        return false;
    seeded->shortest_walk = (int)shortest;
    seeded->longest_walk = (int)longest;
    return true;
}

bool description_note_seed(struct description *description)
{
    const char *seed = json_string_value(json_object_get(description->options, "seed"));
    const char *walk = json_string_value(json_object_get(description->options, "walk"));
    description->contents.walks = walk;
    description->seeded = (struct seeded_boards){.are_walks = walk};
    return (!seed || parse_whole(seed, &description->seeded.seed)) &&
           (!walk || parse_walk(walk, &description->seeded));
}

const char *contents_labels(const struct contents *contents)
{
    static const char *const names[] = {"",
                                        "first-moves",
                                        "path",
                                        "first-moves,path",
                                        "path-first-moves",
                                        "first-moves,path-first-moves"};
    return names[contents->first_moves + 2 * (contents->path + contents->path_first_moves)];
}

const char *contents_omitted(const struct contents *contents)
{
    static const char *const names[] = {"", "iterations", "moves", "iterations,moves"};
    return names[contents->omit_iterations + 2 * contents->omit_moves];
}

static uint64_t hash_text(uint64_t hash, const char *text)
{
    return hash_bytes(hash, text, text ? strlen(text) : 0);
}

// Of strings and integers by name, in any order.
static uint64_t hash_members(uint64_t hash, json_t *object)
{
    uint64_t sum = 0;
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        const json_t *value = json_object_iter_value(at);
        uint64_t name = hash_text(0, json_object_iter_key(at));
        sum += hash_add(hash_text(name, json_string_value(value)),
                        (uint64_t)json_integer_value(value));
    }
    return hash_add(hash, sum);
}

// Files are checked against this: a new field may change it only when that field is in use.
void description_fingerprint(const struct description *description, char text[FINGERPRINT_TEXT])
{
    const struct puzzle *puzzle = &description->puzzle;
    const struct contents *contents = &description->contents;
    const uint64_t numbers[] = {puzzle->shape.rows,       puzzle->shape.columns,
                                puzzle->cost_scale,       description->notation.of_tile,
                                contents->first_moves,    contents->path,
                                contents->omit_moves,     contents->omit_iterations,
                                contents->split[0],       contents->split[1],
                                contents->split[2],       description->total_boards,
                                description->first_board, description->board_count,
                                description->shard,       description->shards,
                                description->id_width,    description->input_digest};
    uint64_t hash = hash_text(0, description->notation.letters);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        hash = hash_add(hash, numbers[i]);
    for (int i = 0; i < shape_cells(puzzle->shape); i++)
        hash = hash_add(hash_add(hash, puzzle->goal.tiles[i]), (uint64_t)puzzle->tile_cost[i]);
    if (contents->path_first_moves)
        hash = hash_text(hash, "path_first_moves");
    hash = hash_members(hash, description->options);
    for (size_t i = 0; i < json_array_size(description->quotas); i++)
        hash = hash_members(hash, json_array_get(description->quotas, i));
    snprintf(text, FINGERPRINT_TEXT, "%016" PRIx64, hash);
}

// NULL or "" is an option that was not given.
static bool same_option(const char *name, const char *found, const char *wanted,
                        struct error *error)
{
    found = found ? found : "";
    wanted = wanted ? wanted : "";
    if (strcmp(found, wanted) == 0)
        return true;
    char flag[OPTION_TEXT];
    snprintf(flag, sizeof flag, "--%s", name);
    for (char *underscore; (underscore = strchr(flag, '_'));)
        *underscore = '-';
    if (!*found)
        return error_refuse(error, "it was made without %s %s", flag, wanted);
    return error_refuse(error, "it was made with %s %s, not %s", flag, found,
                        *wanted ? wanted : "without");
}

// 3G was the first release's default, so its outputs are of the same command as those with 5G.
static bool is_a_default_memory(const char *name, const json_t *options)
{
    const char *value = json_string_value(json_object_get(options, name));
    return strcmp(name, "memory") == 0 && value &&
           (strcmp(value, "3G") == 0 || strcmp(value, "5G") == 0);
}

static bool same_options(json_t *names, const json_t *found, const json_t *wanted,
                         struct error *error)
{
    for (void *at = json_object_iter(names); at; at = json_object_iter_next(names, at)) {
        const char *name = json_object_iter_key(at);
        if (is_a_default_memory(name, found) && is_a_default_memory(name, wanted))
            continue;
        if (!same_option(name, json_string_value(json_object_get(found, name)),
                         json_string_value(json_object_get(wanted, name)), error))
            return false;
    }
    return true;
}

struct spelling {
    char size[OPTION_TEXT], split[OPTION_TEXT];
    struct goal_spelling goal;
};

static struct spelling spell(const struct description *description)
{
    struct spelling spelling = {
        .goal = goal_spell(description->puzzle.shape, &description->puzzle.goal)};
    const struct shape *shape = &description->puzzle.shape;
    const int *split = description->contents.split;
    snprintf(spelling.size, OPTION_TEXT, "%dx%d", shape->rows, shape->columns);
    if (contents_have_split(&description->contents))
        snprintf(spelling.split, OPTION_TEXT, "%d,%d,%d", split[0], split[1], split[2]);
    return spelling;
}

bool description_same_columns(const struct description *found, const struct description *wanted,
                              struct error *error)
{
    struct spelling was = spell(found), now = spell(wanted);
    const char *const options[][3] = {
        {"size", was.size, now.size},
        {"goal", was.goal.text, now.goal.text},
        {"moves-of", description_moves_of(found), description_moves_of(wanted)},
        {"move-letters", found->notation.letters, wanted->notation.letters},
        {"labels", contents_labels(&found->contents), contents_labels(&wanted->contents)},
        {"omit", contents_omitted(&found->contents), contents_omitted(&wanted->contents)},
        {"split", was.split, now.split},
    };
    for (size_t i = 0; i < sizeof options / sizeof *options; i++)
        if (!same_option(options[i][0], options[i][1], options[i][2], error))
            return false;
    if (found->puzzle.cost_scale != wanted->puzzle.cost_scale ||
        memcmp(found->puzzle.tile_cost, wanted->puzzle.tile_cost,
               shape_cells(found->puzzle.shape) * sizeof *found->puzzle.tile_cost) != 0)
        return error_refuse(error, "it was made with other --tile-costs");
    return true;
}

bool description_same_run(const struct description *found, const struct description *wanted,
                          struct error *error)
{
    if (!description_same_columns(found, wanted, error) ||
        !same_options(found->options, found->options, wanted->options, error) ||
        !same_options(wanted->options, found->options, wanted->options, error))
        return false;
    if (found->total_boards != wanted->total_boards)
        return error_refuse(error, "it was made from an input of %" PRIu64 " boards, not %" PRIu64,
                            found->total_boards, wanted->total_boards);
    if (found->input_digest != wanted->input_digest || found->id_width != wanted->id_width)
        return error_refuse(error, "it was made from an input with other boards or ids");
    if ((found->quotas || wanted->quotas) && !json_equal(found->quotas, wanted->quotas))
        return error_refuse(error, "it was made with other numbers of boards for each length");
    return true;
}

// A random board depends on the seed and its number alone, so a smaller dataset is the start of a
// larger one.
static bool grows_into(const struct description *found, const struct description *wanted,
                       struct error *error)
{
    struct description grown = *found;
    grown.total_boards = wanted->total_boards;
    grown.options = json_copy(found->options);
    bool grows =
        (json_object_set(grown.options, "count", json_object_get(wanted->options, "count")) == 0 ||
         error_no_memory(error)) &&
        description_same_run(&grown, wanted, error);
    json_decref(grown.options);
    if (grows && found->shards > 1)
        return error_refuse(error,
                            "it is a shard of --count %" PRIu64 ", and a shard cannot grow, since "
                            "a larger count moves the first board of every shard; merge the "
                            "shards, and let that file grow",
                            found->total_boards);
    return grows;
}

bool description_leads_to(const struct description *found, const struct description *wanted,
                          struct error *error)
{
    bool is_smaller = json_object_get(found->options, "count") &&
                      json_object_get(wanted->options, "count") &&
                      found->total_boards < wanted->total_boards;
    return (is_smaller ? grows_into : description_same_run)(found, wanted, error) &&
           ((found->shard == wanted->shard && found->shards == wanted->shards) ||
            error_refuse(error, "it was made with --shard %d/%d, not %d/%d", found->shard,
                         found->shards, wanted->shard, wanted->shards));
}
