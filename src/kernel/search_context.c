#include "kernel/search_context.h"

#include <string.h>

size_t strand_words(const struct model *model, uint32_t limit)
{
    return dive_stack_words(model, 1) + frontier_ticket_words(limit) + frontier_words(model, limit);
}

void strand_init(struct strand *strand, uint32_t *memory, const struct model *model,
                 const struct stepper *stepper, uint32_t limit)
{
    strand->stepper = stepper;
    strand->limit = limit;
    strand->dive = dive_over(memory, model, 1);
    strand->put_off = memory + dive_stack_words(model, 1);
    strand->frontier = frontier_over(strand->put_off + frontier_ticket_words(limit), model, limit);
}

// If a board is its own mirror image, the image of a solution is a solution too. So the first of
// its shortest solutions, which the automaton keeps, cannot begin with the later of two twins.
static uint32_t start_state(const struct model *model, const struct board *board)
{
    uint32_t state = model->automaton.start[board_blank(board)];
    struct board image = frame_board(&model->mirror, board);
    return board_equals(&image, board) ? state & ~model->twin_moves : state;
}

bool strand_place(const struct strand *strand, const struct board *const *boards, int count,
                  struct block *starts, uint32_t *estimates, struct error *error)
{
    const struct model *model = strand->dive.model;
    struct board canonical[BLOCK_NODES];
    memset(starts->words, 0, strand->frontier.block_words * sizeof *starts->words);
    for (int lane = 0; lane < count; lane++) {
        canonical[lane] = frame_board(&model->frame, boards[lane]);
        *node_field(node_in_block(starts->words, lane), FIELD_STATE) =
            start_state(model, &canonical[lane]);
    }
    if (!model->place(model, canonical, count, starts->words))
        return error_fail(error,
                          "the table %s gives no way to the goal; check it with "
                          "`tilestar tables verify`",
                          model->tables);
    strand->stepper->estimate(model, starts->words, estimates);
    return true;
}

static void begin_iteration(struct strand *strand, uint32_t bound)
{
    dive_begin(&strand->dive, bound);
    strand->dive.tickets = strand->put_off;
    strand->waiting = strand->frontier.count;
    strand->step.count = 0;
}

void strand_begin(struct strand *strand, struct node start, uint32_t estimate)
{
    struct frontier *frontier = &strand->frontier;
    node_copy(node_in_block(frontier->kept, 0), start, model_fields(strand->dive.model));
    frontier->tickets[0] = *node_field(start, FIELD_STATE) & STATE_MOVES_MASK;
    frontier->count = 1;
    strand->kept = BLOCK_NODES;
    begin_iteration(strand, estimate);
}

void strand_deepen(struct strand *strand)
{
    struct dive *dive = &strand->dive;
    uint32_t count = (uint32_t)(dive->tickets - strand->put_off);
    frontier_sort(&strand->frontier, strand->put_off, count, dive->bound);
    begin_iteration(strand, dive->bound + BOUND_STEP);
}

static void take_up_tickets(struct strand *strand)
{
    uint32_t count = strand->waiting < BLOCK_NODES ? strand->waiting : BLOCK_NODES;
    uint32_t tickets[BLOCK_NODES] = {0}, *block = strand->step.own.words;
    strand->waiting -= count;
    memcpy(tickets, strand->frontier.tickets + strand->waiting, count * sizeof *tickets);
    strand->stepper->fetch(&strand->dive, strand->frontier.kept, tickets, block);
    strand->stepper->admit(&strand->dive, block, count);
}

static bool has_room(const struct strand *strand)
{
    return strand->kept + BLOCK_NODES <= strand->limit;
}

static void make_room_for_children(struct strand *strand)
{
    struct step *step = &strand->step;
    if (!has_room(strand)) {
        strand->dive.tickets = NULL;
        step->children = step->own.words;
        step->first_label = INHERIT_LABELS;
        return;
    }
    step->children = frontier_block(&strand->frontier, strand->kept);
    step->first_label = (int32_t)strand->kept;
    strand->kept += BLOCK_NODES;
    if (!has_room(strand))
        return;
    // Table entries have long since pushed the next block out of the cache.
    uint32_t *next = frontier_block(&strand->frontier, strand->kept);
    for (int field = 0; field < strand->dive.fields; field++)
        __builtin_prefetch(next + field * BLOCK_NODES, 1);
}

enum strand_event strand_advance(struct strand *strand)
{
    struct dive *dive = &strand->dive;
    unsigned goals = strand->stepper->settle(dive, &strand->step);
    if (goals) {
        strand->goal = node_in_block(strand->step.children, (size_t)__builtin_ctz(goals));
        return STRAND_SOLVED;
    }
    while (dive->height < BLOCK_NODES / 2 && strand->waiting > 0)
        take_up_tickets(strand);
    if (dive->height == 0)
        return STRAND_EXHAUSTED;
    make_room_for_children(strand);
    strand->stepper->propose(dive, &strand->step);
    return STRAND_STEPPED;
}
