#include "results/layout.h"

// Chunks are compressed between the steps of a search, so each must take only a moment.
enum {
    BOARD_ROWS = 4096,
    DETAIL_ROWS = 4 * BOARD_ROWS,
    SUMMARY_ROWS = 256,
    MAX_CHUNK_BYTES = 1 << 19,
    MAX_REPEATING_CHUNK_BYTES = 1 << 17,
    MOVES_PER_CELL = 5, // enough for any optimal solution of a 4x4 board
    MAX_CHUNK_MOVES = MAX_CHUNK_BYTES / BOARD_ROWS,
};

// What a run must have, for it to have an array.
enum {
    IDS = 1 << 0,
    MOVES = 1 << 1,
    ITERATIONS = 1 << 2,
    FIRST_MOVES = 1 << 3,
    PATH = 1 << 4,
    SPLIT = 1 << 5,
    TILE_COSTS = 1 << 6,
    QUOTAS = 1 << 7,
    WIDTHS = 1 << 8,
    CUT_SHORT = 1 << 9,
    WALKS = 1 << 10,
    PATH_FIRST_MOVES = 1 << 11,
};

static const struct {
    const char *path;
    enum element element;
    int chunk_rows, needs;
} arrays[ARRAYS] = {
    [ARRAY_ID] = {"id", ELEMENT_TEXT, BOARD_ROWS, IDS},
    [ARRAY_BOARDS] = {"boards", ELEMENT_UINT8, BOARD_ROWS, 0},
    [ARRAY_STATUS] = {"status", ELEMENT_STATUS, BOARD_ROWS, 0},
    [ARRAY_LENGTH] = {"length", ELEMENT_INT16, BOARD_ROWS, 0},
    [ARRAY_COST] = {"cost", ELEMENT_FLOAT64, BOARD_ROWS, 0},
    [ARRAY_LOWER_BOUND] = {"lower_bound", ELEMENT_FLOAT64, BOARD_ROWS, 0},
    [ARRAY_ESTIMATE] = {"estimate", ELEMENT_FLOAT64, BOARD_ROWS, 0},
    [ARRAY_MOVES] = {"moves", ELEMENT_UINT8, BOARD_ROWS, MOVES},
    [ARRAY_FIRST_MOVES] = {"labels/first_moves", ELEMENT_UINT8, BOARD_ROWS, FIRST_MOVES},
    [ARRAY_SPLIT] = {"split", ELEMENT_UINT8, BOARD_ROWS, SPLIT},
    [ARRAY_CUT_SHORT] = {"cut_short", ELEMENT_UINT8, BOARD_ROWS, CUT_SHORT},
    [ARRAY_WALK_LENGTH] = {"walk_length", ELEMENT_INT16, BOARD_ROWS, WALKS},
    [ARRAY_SCALED_COST] = {"scaled/cost", ELEMENT_INT64, BOARD_ROWS, TILE_COSTS},
    [ARRAY_SCALED_LOWER_BOUND] = {"scaled/lower_bound", ELEMENT_INT64, BOARD_ROWS, TILE_COSTS},
    [ARRAY_SCALED_ESTIMATE] = {"scaled/estimate", ELEMENT_INT64, BOARD_ROWS, TILE_COSTS},
    [ARRAY_SCALED_BOUND] = {"scaled/bound", ELEMENT_INT64, DETAIL_ROWS, TILE_COSTS | ITERATIONS},
    [ARRAY_ITERATION_OFFSETS] = {"iterations/offsets", ELEMENT_INT64, BOARD_ROWS, ITERATIONS},
    [ARRAY_ITERATION_BOUND] = {"iterations/bound", ELEMENT_FLOAT64, DETAIL_ROWS, ITERATIONS},
    [ARRAY_ITERATION_EXPANDED] = {"iterations/expanded", ELEMENT_INT64, DETAIL_ROWS, ITERATIONS},
    [ARRAY_ITERATION_GENERATED] = {"iterations/generated", ELEMENT_INT64, DETAIL_ROWS, ITERATIONS},
    [ARRAY_ITERATION_SECONDS] = {"iterations/seconds", ELEMENT_FLOAT32, DETAIL_ROWS, ITERATIONS},
    [ARRAY_ITERATION_COMPLETE] = {"iterations/complete", ELEMENT_UINT8, DETAIL_ROWS, ITERATIONS},
    [ARRAY_ITERATION_WIDTH] = {"iterations/width", ELEMENT_INT64, DETAIL_ROWS, ITERATIONS | WIDTHS},
    [ARRAY_PATH_BOARDS] = {"path/boards", ELEMENT_UINT8, DETAIL_ROWS, PATH},
    [ARRAY_PATH_LENGTH] = {"path/length", ELEMENT_INT16, DETAIL_ROWS, PATH},
    [ARRAY_PATH_COST] = {"path/cost", ELEMENT_FLOAT64, DETAIL_ROWS, PATH | TILE_COSTS},
    [ARRAY_PATH_MOVE] = {"path/move", ELEMENT_UINT8, DETAIL_ROWS, PATH},
    [ARRAY_PATH_SOURCE] = {"path/source", ELEMENT_INT64, DETAIL_ROWS, PATH},
    [ARRAY_PATH_SPLIT] = {"path/split", ELEMENT_UINT8, DETAIL_ROWS, PATH | SPLIT},
    [ARRAY_PATH_FIRST_MOVES] = {"path/first_moves", ELEMENT_UINT8, DETAIL_ROWS, PATH_FIRST_MOVES},
    [ARRAY_RANK_ATTEMPT] = {"ranks/attempt", ELEMENT_INT64, SUMMARY_ROWS, 0},
    [ARRAY_RANK_RANK] = {"ranks/rank", ELEMENT_INT64, SUMMARY_ROWS, 0},
    [ARRAY_RANK_BOARDS] = {"ranks/boards", ELEMENT_INT64, SUMMARY_ROWS, 0},
    [ARRAY_RANK_SUBTREES] = {"ranks/subtrees", ELEMENT_INT64, SUMMARY_ROWS, 0},
    [ARRAY_RANK_GENERATED] = {"ranks/generated", ELEMENT_INT64, SUMMARY_ROWS, 0},
    [ARRAY_RANK_BUSY_SECONDS] = {"ranks/busy_seconds", ELEMENT_FLOAT64, SUMMARY_ROWS, 0},
    [ARRAY_RANK_IDLE_SECONDS] = {"ranks/idle_seconds", ELEMENT_FLOAT64, SUMMARY_ROWS, 0},
    [ARRAY_QUOTA_LENGTH] = {"quotas/length", ELEMENT_INT16, SUMMARY_ROWS, QUOTAS},
    [ARRAY_QUOTA_WANTED] = {"quotas/wanted", ELEMENT_INT64, SUMMARY_ROWS, QUOTAS},
    [ARRAY_QUOTA_FOUND] = {"quotas/found", ELEMENT_INT64, SUMMARY_ROWS, QUOTAS},
    [ARRAY_QUOTA_METHOD] = {"quotas/method", ELEMENT_TEXT, SUMMARY_ROWS, QUOTAS},
};

static int features_of(const struct description *description)
{
    const struct contents *contents = &description->contents;
    return (description->id_width ? IDS : 0) | (contents->omit_moves ? 0 : MOVES) |
           (contents->omit_iterations ? 0 : ITERATIONS) |
           (contents->first_moves ? FIRST_MOVES : 0) | (contents->path ? PATH : 0) |
           (contents_have_split(contents) ? SPLIT : 0) |
           (puzzle_has_unit_costs(&description->puzzle) ? 0 : TILE_COSTS) |
           (description->quotas ? QUOTAS : 0) | (contents->widths ? WIDTHS : 0) |
           (contents->cut_short ? CUT_SHORT : 0) | (contents->walks ? WALKS : 0) |
           (contents->path_first_moves ? PATH_FIRST_MOVES : 0);
}

static size_t longest_method(const json_t *quotas)
{
    size_t longest = 1;
    for (size_t i = 0; i < json_array_size(quotas); i++) {
        size_t size = json_string_length(json_object_get(json_array_get(quotas, i), "method"));
        longest = size > longest ? size : longest;
    }
    return longest;
}

static size_t element_size(enum array array, const struct description *description)
{
    switch (arrays[array].element) {
    case ELEMENT_TEXT:
        return array == ARRAY_ID ? description->id_width : longest_method(description->quotas);
    case ELEMENT_INT16:
        return sizeof(int16_t);
    case ELEMENT_FLOAT32:
        return sizeof(float);
    case ELEMENT_INT64:
    case ELEMENT_FLOAT64:
        return sizeof(int64_t);
    default:
        return 1;
    }
}

struct layout layout_of(enum array array, const struct description *description)
{
    if (arrays[array].needs & ~features_of(description))
        return (struct layout){0};
    size_t cells = (size_t)shape_cells(description->puzzle.shape);
    struct layout layout = {
        .path = arrays[array].path,
        .element = arrays[array].element,
        .element_size = element_size(array, description),
        .is_matrix = array == ARRAY_BOARDS || array == ARRAY_PATH_BOARDS || array == ARRAY_MOVES,
        .chunk_rows = (size_t)arrays[array].chunk_rows,
        .may_be_absent = array == ARRAY_PATH_SPLIT ||
                         (array == ARRAY_ITERATION_WIDTH && !description->contents.cut_short),
        .repeats_rows = array == ARRAY_PATH_BOARDS,
    };
    layout.chunk_columns = layout.is_matrix ? cells : 1;
    if (array == ARRAY_MOVES)
        layout.chunk_columns =
            cells * MOVES_PER_CELL < MAX_CHUNK_MOVES ? cells * MOVES_PER_CELL : MAX_CHUNK_MOVES;
    size_t most = layout.repeats_rows ? MAX_REPEATING_CHUNK_BYTES : MAX_CHUNK_BYTES;
    while (layout.chunk_rows * layout.chunk_columns * layout.element_size > most)
        layout.chunk_rows /= 2;
    return layout;
}

const char *array_path(enum array array)
{
    return arrays[array].path;
}
