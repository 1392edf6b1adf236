// The canonical puzzle that a search works in, and which moves it leaves out as duplicates.
#pragma once

#include "engine/engine.h"
#include "kernel/search_limits.h"
#include "puzzle/frame.h"
#include "tables/automaton.h"

struct move_rules {
    struct frame frame;  // from the puzzle to the canonical one
    struct frame mirror; // of the canonical puzzle
    bool has_mirror;     // or else `mirror` changes nothing
    uint32_t twin_moves; // a bit for each move whose mirror image is an earlier move
    struct automaton automaton;
};

/** `longest_duplicate` holds unless the tuning gives one. Close them even if this fails. */
bool move_rules_open(struct move_rules *rules, const struct puzzle *puzzle, int longest_duplicate,
                     struct wide_tuning tuning, const struct table_store *store,
                     struct error *error);
void move_rules_close(struct move_rules *rules);

/** The automaton's state at the start of a search from a canonical board. `barred_moves` are
 *  the query's. */
uint32_t move_rules_start(const struct move_rules *rules, const struct board *board,
                          uint32_t barred_moves);

/** The least length above the bound that parity allows. No solution can lie between the two. */
int64_t move_rules_overflow(const struct move_rules *rules, const struct assignment *assignment);

/** Hashes the names of the tables and the automaton, which shape a frontier. */
uint64_t move_rules_hash(const struct move_rules *rules, uint64_t hash, const char *tables);
