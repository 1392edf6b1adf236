// What a caller chooses before opening tables.
#include "api/handles.h"

#include "puzzle/goal.h"

#include <stdlib.h>
#include <string.h>

tilestar_options *tilestar_options_create(int rows, int columns)
{
    struct shape shape = {rows, columns};
    tilestar_options *options = shape_is_supported(shape) ? calloc(1, sizeof *options) : NULL;
    if (!options)
        return NULL;
    struct board goal = goal_preset_board(GOAL_BLANK_LAST, shape);
    options->method =
        (struct method){puzzle_with_unit_costs(shape, &goal), .memory = DEFAULT_TABLE_MEMORY};
    options->costs = unit_cost_ratios();
    options->limits = NO_BOARD_LIMITS;
    return options;
}

void tilestar_options_destroy(tilestar_options *options)
{
    if (options)
        free(options->folder);
    free(options);
}

const char *tilestar_options_message(const tilestar_options *options)
{
    return options ? options->error.message : "the options are NULL";
}

static tilestar_result refuse(tilestar_options *options, const char *message)
{
    if (options)
        error_set(&options->error, FAULT_REFUSED, "%s", message);
    return TILESTAR_REFUSED;
}

tilestar_result tilestar_options_set_goal(tilestar_options *options, const uint8_t *goal)
{
    if (!options || !goal)
        return refuse(options, "the goal is NULL");
    struct puzzle *puzzle = &options->method.puzzle;
    struct board board = {{0}};
    memcpy(board.tiles, goal, (size_t)shape_cells(puzzle->shape));
    if (!board_is_valid(puzzle->shape, &board))
        return refuse(options, "the goal must hold the blank and each tile once");
    puzzle->goal = board;
    return TILESTAR_OK;
}

tilestar_result tilestar_options_set_tile_costs(tilestar_options *options, const int64_t *costs,
                                                int64_t scale)
{
    if (!options || !costs)
        return refuse(options, "the costs are NULL");
    struct puzzle *puzzle = &options->method.puzzle;
    int64_t divisor = scale;
    for (int tile = 1; tile < shape_cells(puzzle->shape); tile++) {
        if (costs[tile] < 1 || costs[tile] > LARGEST_TILE_COST || scale < 1)
            return refuse(options, "costs run from 1 to 10^13, and their scale is 1 or more");
        divisor = common_divisor(divisor, costs[tile]);
    }
    puzzle->cost_scale = scale / divisor;
    for (int tile = 1; tile < shape_cells(puzzle->shape); tile++) {
        puzzle->tile_cost[tile] = costs[tile] / divisor;
        options->costs.of_tile[tile] = (struct ratio){(double)costs[tile], (double)scale};
    }
    options->method.round_step = 0;
    return TILESTAR_OK;
}

void tilestar_options_set_memory(tilestar_options *options, uint64_t bytes)
{
    if (options)
        options->method.memory = bytes;
}

void tilestar_options_set_search_memory(tilestar_options *options, uint64_t bytes)
{
    if (options)
        options->method.search_memory = bytes;
}

void tilestar_options_set_beam_width(tilestar_options *options, uint32_t width)
{
    if (options)
        options->method.beam_width = width;
}

tilestar_result tilestar_options_set_partition(tilestar_options *options, const char *partition)
{
    if (!options)
        return TILESTAR_REFUSED;
    struct tile_partition read = {0};
    if (partition &&
        !tile_partition_read(partition, options->method.puzzle.shape, &read, &options->error))
        return TILESTAR_REFUSED;
    options->method.partition = read;
    return TILESTAR_OK;
}

tilestar_result tilestar_options_set_folder(tilestar_options *options, const char *folder)
{
    if (!options || (folder && !*folder))
        return refuse(options, "the name of the table folder is empty");
    char *copy = folder ? strdup(folder) : NULL;
    if (folder && !copy) {
        (void)error_no_memory(&options->error);
        return TILESTAR_FAILED;
    }
    free(options->folder);
    options->folder = copy;
    return TILESTAR_OK;
}

void tilestar_options_set_progress(tilestar_options *options,
                                   int (*progress)(void *context, const char *task,
                                                   double share_done),
                                   void *context)
{
    if (!options)
        return;
    options->progress = progress;
    options->context = context;
}
