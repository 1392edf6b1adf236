#include "beam/construction.h"

#include <string.h>

// A search follows the blank and one tile anywhere, or two tiles in a window of nine cells.
enum { MOST_FOLLOWED = 2, WINDOW_SIDE = 3, MOST_STATES = MAX_CELLS * MAX_CELLS };

struct construction {
    struct shape shape;
    struct board board, goal;
    int top, left; // of the cells that are still to be solved
    bool is_fixed[MAX_CELLS];
    struct bytes *moves;
    size_t first_move;
};

/** The cells that a search may use, numbered from 0. */
struct region {
    int count;
    int place_of[MAX_CELLS]; // NO_CELL for the others
    int neighbour[MAX_CELLS][MOVE_COUNT];
};

static void make_move(struct construction *work, int move)
{
    struct bytes *moves = work->moves;
    board_move(work->shape, &work->board, move);
    if (moves->size > work->first_move && moves->data[moves->size - 1] == move_opposite(move))
        moves->size--;
    else
        bytes_put(moves, &(uint8_t){(uint8_t)move}, 1);
}

static bool is_in_window(struct shape shape, int corner, int cell)
{
    int rows = cell / shape.columns - corner / shape.columns;
    int columns = cell % shape.columns - corner % shape.columns;
    return rows * rows < WINDOW_SIDE * WINDOW_SIDE && columns * columns < WINDOW_SIDE * WINDOW_SIDE;
}

/** The cells that are not fixed; unless `corner` is NO_CELL, only those of its window. */
static struct region region_of(const struct construction *work, int corner)
{
    struct region region = {0};
    int cells = shape_cells(work->shape);
    for (int cell = 0; cell < cells; cell++) {
        bool is_in =
            !work->is_fixed[cell] && (corner == NO_CELL || is_in_window(work->shape, corner, cell));
        region.place_of[cell] = is_in ? region.count++ : NO_CELL;
    }
    for (int cell = 0; cell < cells; cell++)
        for (int move = 0; move < MOVE_COUNT && region.place_of[cell] != NO_CELL; move++) {
            int next = shape_neighbour(work->shape, cell, move);
            region.neighbour[region.place_of[cell]][move] =
                next == NO_CELL ? NO_CELL : region.place_of[next];
        }
    return region;
}

// A state has the places of the followed tiles and then of the blank, as digits.
static int state_after(const struct region *region, int followed, int state, int move)
{
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a region has the blank's cell
    int blank = state % region->count, next = region->neighbour[blank][move];
    if (next == NO_CELL)
        return NO_CELL;
    int after = state + next - blank;
    for (int digit = region->count; followed--; digit *= region->count)
        if (state / digit % region->count == next)
            after += (blank - next) * digit;
    return after;
}

struct target {
    int followed, tiles[MOST_FOLLOWED], cells[MOST_FOLLOWED];
    int blank; // its cell, or NO_CELL for any
};

/** Makes the fewest moves within the region that reach the target, by breadth-first search. */
static void reach(struct construction *work, const struct region *region, struct target target)
{
    struct tile_cells now = board_tile_cells(work->shape, &work->board);
    int start = 0, wanted = 0, states = region->count;
    for (int at = 0; at < target.followed; at++, states *= region->count) {
        start = start * region->count + region->place_of[now.of[target.tiles[at]]];
        wanted = wanted * region->count + region->place_of[target.cells[at]];
    }
    start = start * region->count + region->place_of[now.of[BLANK]];

    uint8_t came_by[MOST_STATES], path[MOST_STATES];
    uint16_t queue[MOST_STATES];
    memset(came_by, MOVE_COUNT, (size_t)states);
    came_by[start] = 0;
    int state = start;
    for (int head = 0, tail = 0;; state = queue[head++]) {
        int blank =
            state - wanted * region->count; // its place, if the tiles are where they should be
        if (target.blank == NO_CELL ? blank >= 0 && blank < region->count
                                    : blank == region->place_of[target.blank])
            break;
        for (int move = 0; move < MOVE_COUNT; move++) {
            int next = state_after(region, target.followed, state, move);
            if (next != NO_CELL && came_by[next] == MOVE_COUNT) {
                came_by[next] = (uint8_t)move;
                queue[tail++] = (uint16_t)next;
            }
        }
        if (head == tail)
            return; // only on an unsolvable board
    }
    int length = 0;
    for (; state != start;
         state = state_after(region, target.followed, state, move_opposite(came_by[state])))
        path[length++] = came_by[state];
    while (length)
        make_move(work, path[--length]);
}

static void place_tile(struct construction *work, int tile, int cell, int blank)
{
    struct region region = region_of(work, NO_CELL);
    reach(work, &region, (struct target){1, {tile}, {cell}, blank});
}

// The last two tiles of a line cannot be placed one by one. So the first is parked in the corner,
// the second and the blank are brought near, and the two are placed together.
static void end_line(struct construction *work, int corner, int along, int inwards)
{
    int before = corner - along;
    struct target pair = {
        2, {work->goal.tiles[before], work->goal.tiles[corner]}, {before, corner}, NO_CELL};
    if (work->board.tiles[before] != pair.tiles[0] || work->board.tiles[corner] != pair.tiles[1]) {
        place_tile(work, pair.tiles[0], corner, corner + inwards);
        int cell = board_tile_cells(work->shape, &work->board).of[pair.tiles[1]];
        work->is_fixed[corner] = true;
        if (!is_in_window(work->shape, corner, cell))
            place_tile(work, pair.tiles[1], before + inwards, corner + inwards);
        work->is_fixed[corner] = false;
        struct region window = region_of(work, corner);
        reach(work, &window, pair);
    }
    work->is_fixed[before] = work->is_fixed[corner] = true;
}

static void solve_line(struct construction *work, int length, int along, int inwards)
{
    int first = work->top * work->shape.columns + work->left, last = first + (length - 1) * along;
    for (int cell = first; cell < last - along; cell += along) {
        place_tile(work, work->goal.tiles[cell], cell, NO_CELL);
        work->is_fixed[cell] = true;
    }
    end_line(work, last, along, inwards);
}

void construct_solution(struct shape shape, const struct board *board, const struct board *goal,
                        struct bytes *moves)
{
    if (board_equals(board, goal))
        return;
    struct construction work = {shape, *board, *goal, .moves = moves, .first_move = moves->size};
    // The lines lead to the goal with its blank moved to the last cell.
    int downs = 0, rights = 0, last = shape_cells(shape) - 1;
    while (board_move(shape, &work.goal, MOVE_DOWN) != BLANK)
        downs++;
    while (board_move(shape, &work.goal, MOVE_RIGHT) != BLANK)
        rights++;
    while (shape.rows - work.top > MIN_SIDE || shape.columns - work.left > MIN_SIDE) {
        int rows = shape.rows - work.top, columns = shape.columns - work.left;
        if (rows >= columns) {
            solve_line(&work, columns, 1, shape.columns);
            work.top++;
        } else {
            solve_line(&work, rows, shape.columns, 1);
            work.left++;
        }
    }
    // Parity leaves the other two tiles no choice.
    place_tile(&work, work.goal.tiles[last - 1], last - 1, last);
    while (rights--)
        make_move(&work, MOVE_LEFT);
    while (downs--)
        make_move(&work, MOVE_UP);
}
