// The account of one iteration of a split board: which subtrees wait, which are lent out, and what
// the searched ones found. Pieces stay in search order, so the iteration's answer is the first of
// its cheapest solutions in that order, however the pieces were cut and whenever they came back.
#pragma once

#include "engine/engine.h"

enum piece_state { PIECE_WAITING, PIECE_LENT, PIECE_SEARCHED };

/** How the search fared that left a piece over. All zeros if none did. */
struct strain {
    double root_seconds;
    bool is_stuck; // a root or two took all its time
};

struct piece {
    struct piece *previous, *next;
    struct piece *next_waiting;
    uint32_t first_root; // of `subtrees`
    enum piece_state state;
    bool after_solution;
    struct bytes subtrees;  // unless searched
    struct portion portion; // of `subtrees`
    struct effort effort;   // if searched
    struct bytes marks;     // likewise; they count nodes from the piece's start
    struct strain strain;
};

/** Starts as all zeros. */
struct ledger {
    int64_t bound;
    int64_t floor; // no solution costs less
    bool branch_and_bound;
    uint32_t frontier_size;
    bool drops_marks; // since no later iteration will want them

    struct piece *first;
    struct piece *first_waiting;  // by their first roots; few wait, however many are lent
    struct piece *newest_waiting; // or NULL; the next mostly belongs just after it
    struct portion waiting;
    size_t lent;
    struct piece *first_spare; // these three spare rank 0 an allocation for each slice
    int spare_count;
    struct bytes uncut;

    struct effort effort; // of all who worked on it
    int64_t overflow;
    int64_t cost; // of the best solution so far, or COST_NONE
    struct bytes moves;
};

/** Makes the whole frontier wait. Nothing may be lent. False when memory runs out. */
bool ledger_begin(struct ledger *ledger, uint32_t frontier_size, int64_t bound, int64_t floor,
                  bool branch_and_bound);
/** For the account of a piece that another ledger has lent. Such a one is never encoded. */
bool ledger_begin_part(struct ledger *ledger, const struct assignment *part, int64_t floor,
                       bool branch_and_bound);
void ledger_free(struct ledger *ledger);

static inline bool ledger_has_waiting(const struct ledger *ledger)
{
    return ledger->waiting.roots + ledger->waiting.branches > 0;
}

static inline bool ledger_is_settled(const struct ledger *ledger)
{
    return !ledger->lent && !ledger_has_waiting(ledger);
}

/** Lends the earliest waiting subtrees, of which there must be some: at least one, and at most
 *  `most_roots` roots. With `share_branches`, the largest of a run of branches are kept back for
 *  others. NULL when memory runs out. */
struct piece *ledger_lend(struct ledger *ledger, uint64_t most_roots, bool share_branches);

/** An empty lent piece just after a lent one, for a loan that comes back in several parts.
 *  Settle it before the ledger is next read. NULL when memory runs out. */
struct piece *ledger_extend_loan(struct ledger *ledger, struct piece *piece);

/** The piece, under the bound that the solutions known by now leave it. */
struct assignment ledger_assignment(const struct ledger *ledger, const struct query *query,
                                    const struct piece *piece);
/** Whether nothing that the piece might hold could change the answer. */
bool ledger_is_needless(const struct ledger *ledger, const struct piece *piece);

/** Takes back a lent piece, which ceases to exist. What is left of it keeps `strain`. False when
 *  memory runs out. */
bool ledger_settle(struct ledger *ledger, struct piece *piece, const struct findings *findings,
                   struct strain strain);

/** What one thread, going in order, would have spent up to the solution. */
struct effort ledger_effort_before_solution(const struct ledger *ledger);
/** How far the search has come without a gap; all zeros if that is not known. */
struct mark ledger_reached(const struct ledger *ledger);
/** The share of the work that is done, from 0 to 1, if it lies as in an earlier iteration's
 *  `outline`. Without one, all roots count alike. */
double ledger_share_done(const struct ledger *ledger, struct marks outline);

/** Lent pieces are written as waiting. Journals hold these bytes, which run to the end. */
void ledger_encode(const struct ledger *ledger, struct bytes *bytes);
bool ledger_decode(struct cursor *cursor, struct ledger *ledger);
