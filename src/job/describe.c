#include "job/describe.h"

#include "input/tile_costs.h"
#include "tables/partition.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { FACT_TEXT = 256 };

// A partition that can have no tables is refused here, before any output is touched.
bool describe_partition(const struct request *request, struct method *method, struct error *error)
{
    if (!request->partition)
        return true;
    struct frame frame = frame_canonical(method->puzzle.shape, &method->puzzle.goal);
    struct table_identity tables;
    return tile_partition_read(request->partition, method->puzzle.shape, &method->partition,
                               error) &&
           partition_of_tiles(&method->partition, &frame, method->memory, &tables, error);
}

bool describe_method(const struct request *request, struct shape shape, const struct board *goal,
                     struct method *method, struct error *error)
{
    *method = (struct method){.puzzle = puzzle_with_unit_costs(shape, goal),
                              .algorithm = request->algorithm,
                              .heuristic = request->heuristic,
                              .memory = request->memory,
                              .epsilon = request->epsilon,
                              .search_memory = request->search_memory,
                              .beam_width = (uint32_t)request->beam_width};
    return tile_costs_apply(request->tile_costs, request->round, method, error) &&
           describe_partition(request, method, error) && method_check(method, error);
}

/** JSON holds only UTF-8, which a file's name need not be. */
bool describe_text(json_t *object, const char *name, const char *text)
{
    json_t *value = json_string(text);
    char *plain = value ? NULL : strdup(text);
    for (char *letter = plain; letter && *letter; letter++)
        if (*letter & 0x80)
            *letter = '?';
    if (plain)
        value = json_string(plain);
    free(plain);
    return json_object_set_new(object, name, value) == 0;
}

bool describe_number(json_t *object, const char *name, uint64_t number)
{
    return json_object_set_new(object, name, json_sprintf("%" PRIu64, number)) == 0;
}

static bool describe_memory(json_t *options, const char *name, uint64_t bytes)
{
    static const char units[] = "BKMGT";
    const char *unit = units;
    for (; bytes && bytes % 1024 == 0 && unit[1]; unit++)
        bytes /= 1024;
    return json_object_set_new(options, name, json_sprintf("%" PRIu64 "%c", bytes, *unit)) == 0;
}

static bool describe_real(json_t *options, const char *name, double value)
{
    return value == 0 || json_object_set_new(options, name, json_sprintf("%.15g", value)) == 0;
}

// The default width is spelled out, so that a release with another cannot mix its answers in.
static bool describe_beam(const struct method *method, json_t *options)
{
    return method->algorithm != ALGORITHM_BEAM ||
           (describe_number(options, "beam_width", method_beam_width(method)) &&
            describe_memory(options, "search_memory", method_search_memory(method)));
}

static bool describe_options(const struct method *method, json_t *options)
{
    char partition[PARTITION_TEXT_SIZE];
    return describe_memory(options, "memory", method->memory) && describe_beam(method, options) &&
           (!method_has_partition(method) ||
            describe_text(options, "partition",
                          tile_partition_spell(&method->partition, partition))) &&
           describe_text(options, "algorithm", algorithm_names[method->algorithm]) &&
           describe_text(options, "heuristic", heuristic_names[method->heuristic]) &&
           describe_real(options, "epsilon", method->epsilon) &&
           describe_real(options, "round", puzzle_user_cost(&method->puzzle, method->round_step));
}

// The input's digest stands for the options that say how it was read.
static bool describe_facts(const struct request *request, const struct method *method,
                           json_t *facts)
{
    double guarantee = method_guarantee(method);
    return describe_text(facts, "program_version", TILESTAR_VERSION) &&
           (guarantee == 1 || isinf(guarantee) ||
            json_object_set_new(facts, "guarantee", json_real(guarantee)) == 0) &&
           (!request->column || describe_text(facts, "column", request->column)) &&
           (!request->positions || describe_text(facts, "positions", "yes")) &&
           (!request->skip_invalid || describe_text(facts, "skip_invalid", "yes"));
}

/** The first `total % shards` shards have a board more than the others. */
static uint64_t shard_start(uint64_t total, uint64_t shard, uint64_t shards)
{
    return total / shards * shard + (shard < total % shards ? shard : total % shards);
}

void describe_total(struct description *description, uint64_t total_boards)
{
    uint64_t shard = (uint64_t)description->shard, shards = (uint64_t)description->shards;
    description->total_boards = total_boards;
    description->first_board = shard_start(total_boards, shard, shards);
    description->board_count =
        shard_start(total_boards, shard + 1, shards) - description->first_board;
}

bool describe_run(const struct request *request, const struct method *method, uint64_t total_boards,
                  struct description *description, struct error *error)
{
    *description = (struct description){.puzzle = method->puzzle,
                                        .notation = request->notation,
                                        .contents = request->contents,
                                        .shard = request->shard,
                                        .shards = request->shards,
                                        .options = json_object(),
                                        .facts = json_object()};
    describe_total(description, total_boards);
    if (!describe_options(method, description->options) ||
        !describe_facts(request, method, description->facts))
        return error_no_memory(error);
    description_note_beams(description);
    return true;
}

static void name_processor(char name[FACT_TEXT])
{
    char line[FACT_TEXT];
    FILE *info = fopen("/proc/cpuinfo", "r");
    while (info && fgets(line, sizeof line, info) &&
           sscanf(line, "model name : %255[^\n]", name) != 1)
        continue;
    if (info)
        fclose(info);
}

bool describe_command(json_t *facts, const char *command_line, struct board_limits limits)
{
    return describe_text(facts, "command", command_line) &&
           (isinf(limits.seconds) ||
            json_object_set_new(facts, "board_time", json_real(limits.seconds)) == 0) &&
           (!limits.nodes ||
            json_object_set_new(facts, "board_nodes", json_integer((json_int_t)limits.nodes)) == 0);
}

bool describe_attempt(const struct request *request, int ranks, int threads, const char *kernel,
                      json_t *facts)
{
    char processor[FACT_TEXT] = "unknown", started[FACT_TEXT];
    name_processor(processor);
    strftime(started, sizeof started, "%FT%TZ", gmtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    return json_object_update_new(facts,
                                  json_pack("{si si ss ss}", "ranks", ranks, "threads", threads,
                                            "kernel", kernel, "started", started)) == 0 &&
           describe_text(facts, "cpu", processor) &&
           describe_command(facts, request->command_line, describe_limits(request));
}
