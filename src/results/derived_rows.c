#include "results/derived_rows.h"

#include <string.h>

struct comparison {
    struct derived_rows *rows;
    struct error *error;
    bool is_readable;
};

void derived_rows_init(struct derived_rows *rows, const struct results_file *file)
{
    *rows = (struct derived_rows){.description = results_file_description(file)};
    splitter_init(&rows->splitter, rows->description->puzzle.shape,
                  &rows->description->puzzle.goal);
    for (enum array array = 0; array < ARRAYS; array++)
        array_reader_init(&rows->arrays[array], file, array);
}

void derived_rows_free(struct derived_rows *rows)
{
    for (enum array array = 0; array < ARRAYS; array++)
        array_reader_free(&rows->arrays[array]);
}

/** True too of an array that the file lacks. */
static inline bool holds(struct comparison *comparison, enum array array, uint64_t row,
                         const void *expected, size_t size)
{
    struct array_reader *reader = &comparison->rows->arrays[array];
    if (!reader->stored->layout.path)
        return true;
    reader->next = row;
    const void *found =
        comparison->is_readable ? array_reader_next(reader, comparison->error) : NULL;
    comparison->is_readable = found;
    return found && memcmp(found, expected, size) == 0;
}

#define HOLDS(comparison, array, row, type, value) \
    holds(comparison, array, row, &(type){(type)(value)}, sizeof(type))

static int part_of(const struct derived_rows *rows, const struct board *board)
{
    const struct contents *contents = &rows->description->contents;
    return contents_have_split(contents)
               ? splitter_part(&rows->splitter, contents->split, SPLIT_PARTS, board)
               : NO_PART;
}

static bool path_agrees(struct comparison *comparison, const struct answer *answer, int part)
{
    struct derived_rows *rows = comparison->rows;
    const struct description *description = rows->description;
    const struct puzzle *puzzle = &description->puzzle;
    uint64_t length = answer->status == ANSWER_SOLVED ? answer->moves.size : 0;
    uint64_t all_rows = rows->arrays[ARRAY_PATH_SOURCE].stored->rows, at = rows->path_row;
    if (length > all_rows - at)
        return false;
    struct board board = answer->board;
    int64_t cost = answer->cost;
    for (uint64_t step = 0; step < length; step++, at++) {
        int move = answer->moves.data[step];
        if (!holds(comparison, ARRAY_PATH_BOARDS, at, board.tiles,
                   (size_t)shape_cells(puzzle->shape)) ||
            !HOLDS(comparison, ARRAY_PATH_LENGTH, at, int16_t, length - step) ||
            !HOLDS(comparison, ARRAY_PATH_COST, at, double, puzzle_user_cost(puzzle, cost)) ||
            !HOLDS(comparison, ARRAY_PATH_MOVE, at, uint8_t,
                   notation_number(&description->notation, move)) ||
            !HOLDS(comparison, ARRAY_PATH_SOURCE, at, int64_t, rows->row) ||
            !HOLDS(comparison, ARRAY_PATH_SPLIT, at, uint8_t,
                   part_of(rows, &board) == part ? part : NO_PART))
            return false;
        cost -= puzzle->tile_cost[board_move(puzzle->shape, &board, move)];
    }
    rows->path_row = at;
    if (at == all_rows)
        return true;
    // A row that follows is of a later board, which will check it.
    struct array_reader *sources = &rows->arrays[ARRAY_PATH_SOURCE];
    sources->next = at;
    const int64_t *next = array_reader_next(sources, comparison->error);
    comparison->is_readable = next;
    return next && *next > (int64_t)rows->row && (uint64_t)*next < description->board_count;
}

bool derived_rows_compare(struct derived_rows *rows, const struct answer *answer,
                          const char **fault, struct error *error)
{
    uint64_t row = answer->number - rows->description->first_board;
    struct array_reader *sources = &rows->arrays[ARRAY_PATH_SOURCE];
    if (row != rows->row) {
        if (!array_reader_seek_value(sources, (int64_t)row, error))
            return false;
        rows->row = row;
        rows->path_row = sources->next;
    }
    struct comparison comparison = {rows, error, true};
    const struct seeded_boards *seeded = &rows->description->seeded;
    int part = part_of(rows, &answer->board);
    *fault = NULL;
    if (!HOLDS(&comparison, ARRAY_SPLIT, row, uint8_t, part))
        *fault = "its split is not that of its board";
    else if (seeded->are_walks && !HOLDS(&comparison, ARRAY_WALK_LENGTH, row, int16_t,
                                         seeded_walk_length(seeded, answer->number)))
        *fault = "its walk length is not that of its seed";
    else if (rows->description->contents.path && !path_agrees(&comparison, answer, part))
        *fault = "its rows of /path are not those of its solution";
    else
        rows->row++; // otherwise the next board's path is looked for afresh
    return comparison.is_readable;
}
