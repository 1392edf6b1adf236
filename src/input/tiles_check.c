// What makes a list of entries a board, and what is wrong with one that is not.
#include "input/tiles.h"

#include <math.h>
#include <stdio.h>

enum { HEX_B = 11, HEX_E = 14 };

static int tile_at(const struct tiles *tiles, int cell)
{
    int value = tiles->values[cell];
    if (value < TILE_B)
        return value;
    int digit = value == TILE_B ? HEX_B : value == TILE_E ? HEX_E : BLANK;
    return digit < tiles->count ? digit : BLANK;
}

static struct shape squarest_shape(int cells)
{
    struct shape shape = {0, 0};
    for (int rows = MIN_SIDE; rows * rows <= cells; rows++)
        if (cells % rows == 0 && cells / rows <= MAX_SIDE)
            shape = (struct shape){rows, cells / rows};
    return shape;
}

bool tiles_count_from_one(const struct tiles *tiles)
{
    for (int cell = 0; cell < tiles->count; cell++)
        if (cell == MAX_CELLS || tile_at(tiles, cell) == BLANK)
            return false;
    return true;
}

// Fills `board` if the entries are distinct and below their count, with `blank` standing for 0.
static bool fill_board(const struct tiles *tiles, int blank, struct board *board)
{
    bool seen[TILE_B] = {false}, valid = true;
    *board = (struct board){{0}};
    for (int cell = 0; cell < tiles->count; cell++) {
        int tile = tile_at(tiles, cell);
        tile = tile == blank ? BLANK : tile;
        valid &= tile < tiles->count && !seen[tile];
        seen[tile] = true;
        board->tiles[cell] = (uint8_t)tile;
    }
    return valid;
}

bool tiles_are_board(const struct tiles *tiles)
{
    struct board board;
    return tiles->bad_word.size == 0 && tiles->count <= MAX_CELLS &&
           fill_board(tiles, tiles->count, &board) && squarest_shape(tiles->count).rows;
}

bool tiles_lack_one(const struct tiles *tiles, int count, int cells)
{
    bool seen[TILE_B] = {false};
    int faults = count > tiles->count || count > MAX_CELLS ? 2 : 0;
    for (int cell = 0; cell < count && faults < 2; cell++) {
        int tile = tiles->values[cell] == TILE_NONE ? TILE_HUGE : tile_at(tiles, cell);
        faults += tile == TILE_HUGE ? 1 : tile > cells || seen[tile] ? 2 : 0;
        seen[tile] = true;
    }
    return faults == 1;
}

enum { FLAT = 0, RAGGED = -1 };

int tiles_row_width(const struct tiles *tiles)
{
    if (tiles->count > MAX_CELLS)
        return RAGGED;
    int widest = GAP_NONE, narrowest = GAP_ROW, width = 1;
    for (int cell = 1; cell < tiles->count; cell++) {
        widest = tiles->gaps[cell] > widest ? tiles->gaps[cell] : widest;
        narrowest = tiles->gaps[cell] < narrowest ? tiles->gaps[cell] : narrowest;
    }
    if (widest <= narrowest || widest < GAP_BAR)
        return FLAT;
    while (tiles->gaps[width] != widest)
        width++;
    bool even = tiles->count % width == 0;
    for (int cell = 1; even && cell < tiles->count; cell++)
        even = (tiles->gaps[cell] == widest) == (cell % width == 0);
    return even ? width : RAGGED;
}

struct shape tiles_shape(const struct tiles *tiles)
{
    int width = tiles_row_width(tiles), side = (int)sqrt(tiles->count);
    struct shape shape = {width == FLAT ? side : tiles->count / width,
                          width == FLAT ? side : width};
    return shape_is_supported(shape) && shape_cells(shape) == tiles->count ? shape : NO_SHAPE;
}

static bool refuse_count(const struct tiles *tiles, struct shape wanted, struct error *error)
{
    const char *noun = tiles->count == 1 ? "tile" : "tiles";
    const char *hint = tiles->packed && tiles_count_from_one(tiles)
                           ? "; a spreadsheet may have dropped a leading 0"
                       : tiles->comment.size ? "; its # starts a comment"
                                             : "";
    struct shape fitting = squarest_shape(tiles->count);
    if (wanted.rows)
        return error_refuse(error, "%d %s, but a %dx%d board has %d with the blank%s", tiles->count,
                            noun, wanted.rows, wanted.columns, shape_cells(wanted), hint);
    if (fitting.rows && !*hint)
        return error_refuse(error,
                            "%d tiles do not fill a square board; for a rectangle, pass its rows "
                            "and columns, such as --size %dx%d",
                            tiles->count, fitting.rows, fitting.columns);
    return error_refuse(error, "%d %s, but a board has 9, 16, 25 or the like with the blank%s",
                        tiles->count, noun, hint);
}

static bool settle_shape(const struct tiles *tiles, struct shape wanted, struct shape *shape,
                         struct error *error)
{
    if (tiles->count > MAX_CELLS || (wanted.rows && tiles->count != shape_cells(wanted)))
        return refuse_count(tiles, wanted, error);
    int width = tiles_row_width(tiles);
    if (width == RAGGED)
        return error_refuse(error, "the rows of the board differ in length%s",
                            tiles_count_from_one(tiles) ? GAP_HINT : "");
    *shape = wanted.rows ? wanted : tiles_shape(tiles);
    if (width != FLAT && !shape->rows)
        return error_refuse(error, "the board is %dx%d, but sides run from %d to %d",
                            tiles->count / width, width, MIN_SIDE, MAX_SIDE);
    if (width != FLAT && width != shape->columns)
        return error_refuse(error, OTHER_SHAPE, tiles->count / width, width, wanted.rows,
                            wanted.columns);
    return shape->rows || refuse_count(tiles, wanted, error);
}

static struct excerpt name_tile(int tile, bool positions)
{
    struct excerpt name = {"the blank"};
    if (tile != BLANK || positions)
        snprintf(name.text, sizeof name.text, "%s %d", positions ? "cell" : "tile", tile);
    return name;
}

static bool refuse_tiles(const struct board *board, struct shape shape, bool positions,
                         struct error *error)
{
    int cells = shape_cells(shape), times[TILE_B] = {0}, wrong = 0, missing = 0;
    for (int cell = 0; cell < cells; cell++)
        if (++times[board->tiles[cell]] > 1 || board->tiles[cell] >= cells)
            wrong = board->tiles[cell];
    while (times[missing] > 0)
        missing++;
    char fault[48] = "repeated";
    if (wrong >= cells)
        sprintf(fault, "too large for a %dx%d board", shape.rows, shape.columns);
    return error_refuse(error, "%s is %s, and %s is missing", name_tile(wrong, positions).text,
                        fault, name_tile(missing, positions).text);
}

bool tiles_to_board(const struct tiles *tiles, const struct board_rules *rules, struct shape *shape,
                    struct board *board, struct error *error)
{
    double number;
    if (tiles->too_deep)
        return error_refuse(error, TOO_DEEP);
    if (tiles->bad_word.size && span_number(tiles->bad_word, &number) && number > MAX_CELLS)
        return error_refuse(error, "tile %s is too large", span_excerpt(tiles->bad_word).text);
    if (tiles->bad_word.size)
        return error_refuse(error, "\"%s\" is not a tile", span_excerpt(tiles->bad_word).text);
    if (tiles->count == 0)
        return error_refuse(error, "the board is empty");
    if (!settle_shape(tiles, rules->shape, shape, error))
        return false;
    bool from_one = !rules->zero_blank && !rules->positions && tiles_count_from_one(tiles);
    if (!fill_board(tiles, from_one ? tiles->count : BLANK, board))
        return refuse_tiles(board, *shape, rules->positions, error);
    if (rules->positions)
        memcpy(board->tiles, board_tile_cells(*shape, board).of, (size_t)tiles->count);
    return true;
}

int tiles_to_next_board(const struct tiles *tiles)
{
    int side = (int)sqrt(tiles->count) + 1, width = tiles_row_width(tiles);
    return width > 0 ? width : side * side - tiles->count;
}
