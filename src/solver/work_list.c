#include "solver/work_list.h"

#include <stdlib.h>

#include "solver/answer.h"

// Branches come deepest first, so the last of a run hold nearly all its work.
enum { BRANCHES_PER_ONE_KEPT = 4 };

enum { MOST_SPARE_BYTES = 1 << 14 }; // that a spare piece keeps for marks
enum { MOST_SPARE_PIECES = 128 };    // more would hold up the end of an iteration, which frees them
enum { FEW_MARKS = 64 };

static void start_waiting(struct ledger *ledger, struct piece *piece)
{
    struct cursor list = cursor_over(&piece->subtrees);
    struct subtrees first = {0};
    subtrees_next(&list, &first);
    piece->first_root = first.first;
    struct piece *newest = ledger->newest_waiting, **link = &ledger->first_waiting;
    if (newest && newest->first_root <= piece->first_root)
        link = &newest->next_waiting;
    while (*link && (*link)->first_root < piece->first_root)
        link = &(*link)->next_waiting;
    piece->next_waiting = *link;
    *link = ledger->newest_waiting = piece;
    piece->state = PIECE_WAITING;
    ledger->waiting.roots += piece->portion.roots;
    ledger->waiting.branches += piece->portion.branches;
}

static void stop_waiting(struct ledger *ledger, struct piece *piece, enum piece_state state)
{
    struct piece **link = &ledger->first_waiting;
    while (*link != piece)
        link = &(*link)->next_waiting;
    *link = piece->next_waiting;
    if (ledger->newest_waiting == piece)
        ledger->newest_waiting = NULL;
    piece->state = state;
    ledger->waiting.roots -= piece->portion.roots;
    ledger->waiting.branches -= piece->portion.branches;
}

static void free_piece(struct piece *piece)
{
    bytes_free(&piece->subtrees);
    bytes_free(&piece->marks);
    free(piece);
}

static void make_spare(struct ledger *ledger, struct piece *piece)
{
    if (ledger->spare_count == MOST_SPARE_PIECES) {
        free_piece(piece);
        return;
    }
    ledger->spare_count++;
    if (piece->marks.capacity > MOST_SPARE_BYTES)
        bytes_free(&piece->marks);
    piece->next = ledger->first_spare;
    ledger->first_spare = piece;
}

static struct piece *take_spare(struct ledger *ledger)
{
    struct piece *piece = ledger->first_spare;
    if (!piece)
        return calloc(1, sizeof *piece);
    ledger->first_spare = piece->next;
    ledger->spare_count--;
    piece->subtrees.size = piece->marks.size = 0;
    return piece;
}

// Adds a searched piece of no effort after `previous`, or first of all.
static struct piece *insert_after(struct ledger *ledger, struct piece *previous)
{
    struct piece *piece = take_spare(ledger);
    if (!piece)
        return NULL;
    struct piece **link = previous ? &previous->next : &ledger->first;
    *piece = (struct piece){.previous = previous,
                            .next = *link,
                            .state = PIECE_SEARCHED,
                            .after_solution = previous && previous->after_solution,
                            .subtrees = piece->subtrees,
                            .marks = piece->marks,
                            .strain = previous ? previous->strain : (struct strain){0}};
    if (piece->next)
        piece->next->previous = piece;
    return *link = piece;
}

static struct piece *insert_waiting(struct ledger *ledger, struct piece *previous,
                                    struct cursor list)
{
    struct piece *piece = insert_after(ledger, previous);
    if (!piece)
        return NULL;
    bytes_put(&piece->subtrees, list.data, list.size);
    piece->portion = subtrees_portion(list);
    start_waiting(ledger, piece);
    return piece->subtrees.failed ? NULL : piece;
}

static void free_pieces(struct piece *first)
{
    for (struct piece *piece = first, *next; piece; piece = next) {
        next = piece->next;
        free_piece(piece);
    }
}

// Keeps the list as short as the work in hand. Returns whether the next piece was absorbed.
// A piece with many marks waits for the first, or they would be copied at every gap that closes.
static bool absorb_next(struct ledger *ledger, struct piece *piece)
{
    struct piece *next = piece->next;
    if (!next || piece->state != PIECE_SEARCHED || next->state != PIECE_SEARCHED ||
        piece->after_solution != next->after_solution)
        return false;
    if (!ledger->drops_marks) {
        if (piece != ledger->first && marks_count(marks_in(&next->marks)) > FEW_MARKS)
            return false;
        marks_append(&piece->marks, piece->effort.expanded, marks_in(&next->marks));
    }
    effort_add(&piece->effort, next->effort);
    piece->next = next->next;
    if (piece->next)
        piece->next->previous = piece;
    make_spare(ledger, next);
    return true;
}

void ledger_free(struct ledger *ledger)
{
    free_pieces(ledger->first);
    free_pieces(ledger->first_spare);
    bytes_free(&ledger->uncut);
    bytes_free(&ledger->moves);
    *ledger = (struct ledger){0};
}

// Keeps the memory of the pieces, for a foreman begins thousands of ledgers in a second.
static bool begin_with(struct ledger *ledger, struct cursor list, int64_t bound, int64_t floor,
                       bool branch_and_bound)
{
    while (ledger->first) {
        struct piece *piece = ledger->first;
        ledger->first = piece->next;
        make_spare(ledger, piece);
    }
    *ledger = (struct ledger){.bound = bound,
                              .floor = floor,
                              .branch_and_bound = branch_and_bound,
                              .first_spare = ledger->first_spare,
                              .spare_count = ledger->spare_count,
                              .uncut = ledger->uncut,
                              .overflow = COST_NONE,
                              .cost = COST_NONE,
                              .moves = ledger->moves};
    ledger->moves.size = 0;
    return !list.failed && insert_waiting(ledger, NULL, list);
}

bool ledger_begin(struct ledger *ledger, uint32_t frontier_size, int64_t bound, int64_t floor,
                  bool branch_and_bound)
{
    struct bytes all = {0};
    subtrees_put(&all, (struct subtrees){.count = frontier_size});
    bool begun = begin_with(ledger, cursor_over(&all), bound, floor, branch_and_bound);
    ledger->frontier_size = frontier_size;
    bytes_free(&all);
    return begun;
}

bool ledger_begin_part(struct ledger *ledger, const struct assignment *part, int64_t floor,
                       bool branch_and_bound)
{
    return begin_with(ledger, part->subtrees, part->bound, floor, branch_and_bound);
}

// Deals `list` out to `front`, which takes up to `most`, and `back`. Returns what the front took.
static struct portion cut(struct cursor list, struct portion most, struct bytes *front,
                          struct bytes *back)
{
    struct portion left = most;
    for (struct subtrees subtrees;
         left.roots && left.branches && subtrees_next(&list, &subtrees);) {
        uint64_t *room = subtrees.depth ? &left.branches : &left.roots;
        if (subtrees.count > *room) {
            subtrees_put(back, (struct subtrees){.first = subtrees.first + (uint32_t)*room,
                                                 .count = subtrees.count - (uint32_t)*room});
            subtrees.count = (uint32_t)*room;
        }
        subtrees_put(front, subtrees);
        *room -= subtrees.count;
    }
    bytes_put(back, list.data, list.size);
    return (struct portion){most.roots - left.roots, most.branches - left.branches};
}

/** Makes what the piece has beyond `most` wait. False when memory runs out. */
static bool keep_back(struct ledger *ledger, struct piece *piece, struct portion most)
{
    struct piece *rest = insert_after(ledger, piece);
    if (!rest)
        return false;
    struct bytes whole = piece->subtrees;
    piece->subtrees = ledger->uncut;
    piece->subtrees.size = 0;
    ledger->uncut = whole;
    struct portion front = cut(cursor_over(&whole), most, &piece->subtrees, &rest->subtrees);
    rest->portion = (struct portion){piece->portion.roots - front.roots,
                                     piece->portion.branches - front.branches};
    piece->portion = front;
    start_waiting(ledger, rest);
    return !piece->subtrees.failed && !rest->subtrees.failed;
}

struct piece *ledger_lend(struct ledger *ledger, uint64_t most_roots, bool share_branches)
{
    struct piece *piece = ledger->first_waiting;
    stop_waiting(ledger, piece, PIECE_LENT);
    ledger->lent++;

    uint64_t branches = piece->portion.branches;
    struct portion most = {most_roots ? most_roots : 1, UINT64_MAX};
    if (share_branches && branches > 1)
        most.branches = branches - (branches + BRANCHES_PER_ONE_KEPT - 1) / BRANCHES_PER_ONE_KEPT;
    bool is_too_much = piece->portion.roots > most.roots || branches > most.branches;
    return !is_too_much || keep_back(ledger, piece, most) ? piece : NULL;
}

struct piece *ledger_extend_loan(struct ledger *ledger, struct piece *piece)
{
    struct piece *extension = insert_after(ledger, piece);
    if (extension) {
        extension->state = PIECE_LENT;
        ledger->lent++;
    }
    return extension;
}

// A solution never prunes an earlier one that costs the same, so the earliest always wins.
static int64_t bound_for(const struct ledger *ledger, const struct piece *piece)
{
    if (ledger->cost == COST_NONE || !ledger->branch_and_bound)
        return ledger->bound;
    return piece->after_solution ? ledger->cost - 1 : ledger->cost;
}

struct assignment ledger_assignment(const struct ledger *ledger, const struct query *query,
                                    const struct piece *piece)
{
    return (struct assignment){*query, bound_for(ledger, piece), cursor_over(&piece->subtrees)};
}

// Sound because a later solution wins only by being cheaper, and none is cheaper than the floor.
bool ledger_is_needless(const struct ledger *ledger, const struct piece *piece)
{
    return piece->after_solution && (!ledger->branch_and_bound || ledger->cost <= ledger->floor);
}

static void drop_needless(struct ledger *ledger)
{
    for (struct piece *piece = ledger->first_waiting; piece; piece = piece->next_waiting)
        if (ledger_is_needless(ledger, piece))
            stop_waiting(ledger, piece, PIECE_SEARCHED);
}

// The solution lies between `last_before` and the piece after it.
static void record_solution(struct ledger *ledger, const struct piece *last_before,
                            const struct findings *findings)
{
    ledger->cost = findings->cost;
    ledger->moves.size = 0;
    bytes_put(&ledger->moves, findings->moves.data, findings->moves.size);
    bool after = false;
    for (struct piece *piece = ledger->first; piece; piece = piece->next) {
        piece->after_solution = after;
        after |= piece == last_before;
    }
}

bool ledger_settle(struct ledger *ledger, struct piece *piece, const struct findings *findings,
                   struct strain strain)
{
    bool wins = !ledger_is_needless(ledger, piece) && findings->cost <= bound_for(ledger, piece);
    ledger->lent--;
    effort_add(&ledger->effort, findings->effort);
    if (findings->overflow < ledger->overflow)
        ledger->overflow = findings->overflow;
    piece->state = PIECE_SEARCHED;
    piece->effort = findings->effort;
    if (!ledger->drops_marks)
        marks_append(&piece->marks, 0, marks_in(&findings->marks));

    struct piece *last_before = piece;
    if (findings->before.size) {
        piece->strain = strain;
        last_before = insert_waiting(ledger, piece, cursor_over(&findings->before));
    }
    if (!last_before || (findings->after.size &&
                         !insert_waiting(ledger, last_before, cursor_over(&findings->after))))
        return false;
    if (wins)
        record_solution(ledger, last_before, findings);
    if (ledger->cost != COST_NONE)
        drop_needless(ledger);

    struct piece *previous = piece->previous;
    if (previous && absorb_next(ledger, previous))
        piece = previous;
    while (absorb_next(ledger, piece))
        continue;
    return !ledger->moves.failed && !findings_failed(findings);
}

struct effort ledger_effort_before_solution(const struct ledger *ledger)
{
    struct effort effort = {0};
    for (const struct piece *piece = ledger->first; piece && !piece->after_solution;
         piece = piece->next)
        effort_add(&effort, piece->effort);
    return effort;
}

struct mark ledger_reached(const struct ledger *ledger)
{
    const struct piece *first = ledger->first, *next = first->next;
    if (first->state != PIECE_SEARCHED || !next || next->state == PIECE_SEARCHED)
        return (struct mark){0};
    return (struct mark){next->first_root, (float)first->effort.expanded};
}

double ledger_share_done(const struct ledger *ledger, struct marks outline)
{
    struct mark even = {ledger->frontier_size, 1};
    if (!marks_count(outline))
        outline = (struct marks){&even, &even + 1};
    double open = 0, all = outline.end[-1].expanded;
    for (const struct piece *piece = ledger->first; piece; piece = piece->next) {
        if (piece->state == PIECE_SEARCHED)
            continue;
        uint32_t roots = (uint32_t)piece->portion.roots + (piece->portion.branches > 0);
        open += marks_spot(outline, piece->first_root + roots).expanded -
                marks_spot(outline, piece->first_root).expanded;
    }
    return open < all ? 1 - open / all : 0;
}

void ledger_encode(const struct ledger *ledger, struct bytes *bytes)
{
    bytes_put_count(bytes, ledger->frontier_size);
    bytes_put_count(bytes, (uint64_t)ledger->bound);
    bytes_put_count(bytes, (uint64_t)ledger->floor);
    bytes_put_count(bytes, ledger->branch_and_bound);
    bytes_put_count(bytes, (uint64_t)ledger->overflow);
    bytes_put_count(bytes, (uint64_t)ledger->cost);
    bytes_put_sized(bytes, ledger->moves.data, ledger->moves.size);
    for (const struct piece *piece = ledger->first; piece; piece = piece->next) {
        bytes_put_count(bytes, piece->after_solution);
        bytes_put_count(bytes, piece->state == PIECE_SEARCHED);
        if (piece->state == PIECE_SEARCHED)
            effort_encode(piece->effort, bytes);
        else
            bytes_put_sized(bytes, piece->subtrees.data, piece->subtrees.size);
    }
}

static bool are_moves(const uint8_t *moves, size_t length)
{
    for (size_t step = 0; step < length; step++)
        if (moves[step] >= MOVE_COUNT)
            return false;
    return length <= MAX_SOLUTION_LENGTH;
}

static bool lies_in_frontier(struct cursor list, uint32_t frontier_size)
{
    bool any = false;
    for (struct subtrees subtrees; subtrees_next(&list, &subtrees); any = true)
        if (!subtrees.count || (uint64_t)subtrees.first + subtrees.count > frontier_size ||
            (subtrees.depth && subtrees.count > 1) || !are_moves(subtrees.moves, subtrees.depth))
            return false;
    return any && !list.failed;
}

static struct piece *decode_piece(struct cursor *cursor, struct ledger *ledger,
                                  struct piece *previous)
{
    bool after_solution = cursor_count_up_to(cursor, ledger->cost != COST_NONE);
    struct piece *piece = NULL;
    if (cursor_count_up_to(cursor, true)) {
        piece = insert_after(ledger, previous);
        if (piece) {
            piece->effort = effort_decode(cursor);
            effort_add(&ledger->effort, piece->effort);
        }
    } else {
        struct cursor list = cursor_sized(cursor);
        if (lies_in_frontier(list, ledger->frontier_size))
            piece = insert_waiting(ledger, previous, list);
    }
    if (piece)
        piece->after_solution = after_solution;
    return piece;
}

bool ledger_decode(struct cursor *cursor, struct ledger *ledger)
{
    ledger_free(ledger);
    ledger->frontier_size = (uint32_t)cursor_count_up_to(cursor, UINT32_MAX);
    ledger->bound = (int64_t)cursor_count_up_to(cursor, COST_NONE - 1);
    ledger->floor = (int64_t)cursor_count_up_to(cursor, (uint64_t)ledger->bound);
    ledger->branch_and_bound = cursor_count_up_to(cursor, true);
    ledger->overflow = (int64_t)cursor_count_up_to(cursor, COST_NONE);
    ledger->cost = (int64_t)cursor_count_up_to(cursor, COST_NONE);
    struct cursor moves = cursor_sized(cursor);
    bytes_put(&ledger->moves, moves.data, moves.size);
    for (struct piece *last = NULL; cursor_has_more(cursor);) {
        last = decode_piece(cursor, ledger, last);
        if (!last)
            return false;
    }
    drop_needless(ledger);
    return !cursor->failed && !ledger->moves.failed && ledger->frontier_size &&
           are_moves(moves.data, moves.size);
}
