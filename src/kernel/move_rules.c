#include "kernel/move_rules.h"

#include <string.h>

#include "base/hash.h"

bool move_rules_open(struct move_rules *rules, const struct puzzle *puzzle, int longest_duplicate,
                     struct wide_tuning tuning, const struct table_store *store,
                     struct error *error)
{
    *rules = (struct move_rules){.frame = frame_canonical(puzzle->shape, &puzzle->goal)};
    rules->has_mirror = frame_mirror(rules->frame.shape, rules->frame.blank, &rules->mirror);
    for (int move = 0; move < MOVE_COUNT; move++)
        if (rules->mirror.move[move] < move && !tuning.all_first_moves)
            rules->twin_moves |= 1U << move;
    if (tuning.longest_duplicate)
        longest_duplicate = tuning.longest_duplicate;
    return automaton_open(&rules->automaton, rules->frame.shape, longest_duplicate, store, error);
}

void move_rules_close(struct move_rules *rules)
{
    automaton_close(&rules->automaton);
}

// If a board is its own mirror image, the image of a solution is a solution too. So the first of
// its shortest solutions, which the automaton keeps, cannot begin with the later of two twins.
uint32_t move_rules_start(const struct move_rules *rules, const struct board *board,
                          uint32_t barred_moves)
{
    uint32_t state = rules->automaton.start[board_blank(board)];
    for (int move = 0; move < MOVE_COUNT; move++)
        state &= ~((barred_moves >> move & 1) << rules->frame.move[move]);
    if (barred_moves) // twins are kept then, so that a move is left
        return state;
    for (int cell = 0; cell < shape_cells(rules->mirror.shape); cell++)
        if (board->tiles[rules->mirror.cell[cell]] != rules->mirror.tile[board->tiles[cell]])
            return state;
    return state & ~rules->twin_moves;
}

int64_t move_rules_overflow(const struct move_rules *rules, const struct assignment *assignment)
{
    struct board canonical = frame_board(&rules->frame, &assignment->query.board);
    int apart = shape_distance(rules->frame.shape, board_blank(&canonical), rules->frame.blank);
    return assignment->bound + BOUND_STEP - (assignment->bound + apart) % 2;
}

uint64_t move_rules_hash(const struct move_rules *rules, uint64_t hash, const char *tables)
{
    const char *automaton = rules->automaton.file.name;
    return hash_bytes(hash_bytes(hash, tables, strlen(tables)), automaton, strlen(automaton));
}
