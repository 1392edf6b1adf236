// The steps of a dive, for whichever model includes this. The model has defined:
//
//   MODEL_NAME        its steppers' name, as in DECLARE_STEPPERS
//   MODEL_PATH_FIELD  the first field after its own
//   model_slide(model, nodes, notes, slide)
//       Turns copies of parents into their children, as far as can be without reading entries.
//       Its notes are those below MODEL_NOTES. FIELD_STATE is still the parents'.
//   model_locate(model, notes)
//       Reads the index, and notes where the entries are.
//   model_prefetch_index(model, notes), model_prefetch_entries(model, notes)
//       Ask memory for what model_locate, and model_read, need of the one child that `notes`
//       points at.
//   model_read(model, nodes, notes)
//       Reads the entries and completes the children.
//   model_estimate(model, nodes)
//       Never more than the moves needed, of their parity, and 0 only for the goal.
//   model_is_goal(model, nodes)
#pragma once

#include "kernel/steps/rows.h"

enum { NOTE_TRANSITION = STEP_NOTES - 1, USUAL_FIELDS = MODEL_PATH_FIELD + LEAST_PATH_WORDS };
_Static_assert((int)MODEL_NOTES <= (int)NOTE_TRANSITION, "the model takes too many notes");

// Runs a statement for each field in use. The usual ones are unrolled.
// NOLINTBEGIN(bugprone-macro-parentheses): it declares its argument
#define FOR_FIELDS(field, fields, statement)                                                   \
    do {                                                                                       \
        _Pragma("GCC unroll 48") for (int field = 0; field < USUAL_FIELDS; field++) statement; \
        for (int field = USUAL_FIELDS; field < (fields); field++)                              \
            statement;                                                                         \
    } while (0)
// NOLINTEND(bugprone-macro-parentheses)

/** For each child, a nibble: how far below the top its parent lay, and the move. */
struct brood {
    uint64_t parents, moves;
    unsigned count;
};

// Pops as many parents as have a block of children or fewer. The top parent's first move comes
// last, so that it ends on top again. Spare lanes repeat that child.
HOT struct brood pop_parents(struct dive *dive)
{
    // The moves of each set of moves, a nibble each, the first highest.
    static const uint16_t listed[16] = {0,   0x0,  0x1,  0x01,  0x2,  0x02,  0x12,  0x012,
                                        0x3, 0x03, 0x13, 0x013, 0x23, 0x023, 0x123, 0x0123};
    static const uint8_t sizes[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    static const uint16_t ones[5] = {0, 0x1, 0x11, 0x111, 0x1111};
    const uint32_t *top = dive->stack + FIELD_STATE * dive->stride + dive->height - 1;
    const uint32_t *transitions = dive->model->automaton.next;
    struct brood brood = {.moves = 0x1111111111111111U * (uint64_t)__builtin_ctz(*top)};
    size_t taken = 0;
    for (; taken < dive->height; taken++) {
        uint32_t state = *(top - taken), moves = state & STATE_MOVES_MASK, more = sizes[moves];
        if (brood.count + more > BLOCK_NODES)
            break;
        __builtin_prefetch(transitions + (state >> STATE_NUMBER_SHIFT) * MOVE_COUNT);
        brood.moves = brood.moves << 4 * more | listed[moves];
        brood.parents = brood.parents << 4 * more | ones[more] * taken;
        brood.count += more;
    }
    dive->height -= taken;
    dive->expanded += taken;
    dive->generated += brood.count;
    return brood;
}

HOT void extend_path(uint32_t *nodes, int fields, lanes depth, lanes move)
{
    lanes shift = (MOVES_PER_WORD - 1 - depth % MOVES_PER_WORD) * MOVE_BITS;
    lanes place = lanes_of((1 << MOVE_BITS) - 1) << shift, target = depth / MOVES_PER_WORD;
    for (int field = MODEL_PATH_FIELD; field < fields; field++) {
        lanes word = get(nodes, field);
        verdict here = is_equal(target, lanes_of((uint32_t)(field - MODEL_PATH_FIELD)));
        set(nodes, field, word ^ only_if(here, (word ^ move << shift) & place));
    }
}

HOT void begin_move(const struct model *model, int fields, uint32_t *nodes, uint32_t *notes,
                    lanes move)
{
    lanes blank = blank_of(nodes), progress = get(nodes, FIELD_PROGRESS);
    struct sliding slide = {move, blank + look_up_word(model->blank_step, move), blank};
    model_slide(model, nodes, notes, slide);
    set(notes, NOTE_TRANSITION,
        (get(nodes, FIELD_STATE) >> STATE_NUMBER_SHIFT) * MOVE_COUNT + move);
    set(nodes, FIELD_PROGRESS, progress + 1);
    extend_path(nodes, fields, progress & DEPTH_MASK, look_up_byte(model->original_move, move));
}

HOT void finish_move(const struct model *model, uint32_t *nodes, const uint32_t *notes)
{
    set(nodes, FIELD_STATE, gather(model->automaton.next, get(notes, NOTE_TRANSITION)));
    model_read(model, nodes, notes);
}

static void propose(struct dive *dive, struct step *step)
{
    const struct model *model = dive->model;
    const uint32_t *top = dive->stack + dive->height - 1;
    size_t stride = dive->stride;
    int fields = dive->fields;
    struct brood brood = pop_parents(dive);
    step->count = brood.count;
    for (unsigned lane = 0; lane < brood.count; lane += LANES) {
        uint32_t *nodes = step->children + lane;
        // Every parent has a child, so LANES children come from LANES parents in a row at most.
        uint32_t lowest = brood.parents >> 4 * lane & 15;
        lanes parent = lowest - lanes_from_nibbles(brood.parents >> 4 * lane);
        FOR_FIELDS(field, fields,
                   set(nodes, field, look_up_near(top - lowest + field * stride, parent)));
        begin_move(model, fields, nodes, step->notes + lane,
                   lanes_from_nibbles(brood.moves >> 4 * lane));
        if (step->first_label != INHERIT_LABELS) {
            lanes label = (uint32_t)step->first_label + lane + lanes_counting();
            set(nodes, FIELD_PROGRESS,
                (get(nodes, FIELD_PROGRESS) & DEPTH_MASK) | label << LABEL_SHIFT);
        }
    }
    for (unsigned lane = 0; lane < brood.count; lane++)
        model_prefetch_index(model, step->notes + lane);
    step->is_located = false;
}

static void locate(const struct dive *dive, struct step *step)
{
    unsigned count = step->is_located ? 0 : step->count;
    for (unsigned lane = 0; lane < count; lane += LANES)
        model_locate(dive->model, step->notes + lane);
    for (unsigned lane = 0; lane < count; lane++)
        model_prefetch_entries(dive->model, step->notes + lane);
    step->is_located = true;
}

// Pushes the nodes that have moves within the bound, and writes tickets for the moves beyond it.
HOT void file(struct dive *dive, const uint32_t *nodes, unsigned live)
{
    lanes state = get(nodes, FIELD_STATE), progress = get(nodes, FIELD_PROGRESS);
    lanes depth = progress & DEPTH_MASK, moves = state & STATE_MOVES_MASK;
    lanes f = depth + model_estimate(dive->model, nodes);
    lanes later = only_if(is_less(lanes_of(dive->bound), f), moves);
    if (dive->tickets) {
        packing put_off = packing_of(live & verdict_bits(is_nonzero(later)));
        lanes place = progress >> LABEL_SHIFT << TICKET_PLACE_SHIFT;
        lanes_store(dive->tickets, pack(put_off, depth << TICKET_DEPTH_SHIFT | place | later));
        dive->tickets += packing_count(put_off);
    }
    packing pushed = packing_of(live & verdict_bits(is_nonzero(moves ^ later)));
    uint32_t *top = dive->stack + dive->height;
    size_t stride = dive->stride;
    int fields = dive->fields;
    FOR_FIELDS(field, fields,
               lanes_store(top + field * stride,
                           pack(pushed, field == FIELD_STATE ? state ^ later : get(nodes, field))));
    dive->height += packing_count(pushed);
}

/** A bit for each of the lanes from `first` on that lie below `count`. */
HOT unsigned lanes_below(unsigned count, unsigned first)
{
    return ((1U << count) - 1) >> first & ((1U << LANES) - 1);
}

static unsigned settle(struct dive *dive, struct step *step)
{
    locate(dive, step);
    unsigned goals = 0;
    for (unsigned lane = 0; lane < step->count; lane += LANES) {
        uint32_t *nodes = step->children + lane;
        finish_move(dive->model, nodes, step->notes + lane);
        unsigned live = lanes_below(step->count, lane);
        unsigned home = live & verdict_bits(model_is_goal(dive->model, nodes));
        file(dive, nodes, live & ~home);
        goals |= home << lane;
    }
    return goals;
}

static void fetch(const struct dive *dive, const uint32_t *kept, const uint32_t *tickets,
                  uint32_t *block)
{
    uint32_t block_words = (uint32_t)model_fields(dive->model) * BLOCK_NODES;
    for (unsigned lane = 0; lane < BLOCK_NODES; lane += LANES) {
        uint32_t *nodes = block + lane;
        lanes ticket = lanes_load(tickets + lane);
        lanes place = ticket >> TICKET_PLACE_SHIFT & TICKET_PLACE_MASK;
        lanes word = place / BLOCK_NODES * block_words + place % BLOCK_NODES;
        for (int field = 0; field < dive->fields; field++)
            set(nodes, field, gather(kept + field * BLOCK_NODES, word));
        set(nodes, FIELD_STATE, get(nodes, FIELD_STATE) & (ticket | ~(uint32_t)STATE_MOVES_MASK));
    }
}

static void follow(const struct dive *dive, struct step *step, const uint32_t *moves)
{
    uint32_t *block = step->own.words;
    for (unsigned lane = 0; lane < BLOCK_NODES; lane += LANES)
        begin_move(dive->model, dive->fields, block + lane, step->notes + lane,
                   lanes_load(moves + lane));
    for (unsigned lane = 0; lane < BLOCK_NODES; lane += LANES)
        model_locate(dive->model, step->notes + lane);
    for (unsigned lane = 0; lane < BLOCK_NODES; lane += LANES)
        finish_move(dive->model, block + lane, step->notes + lane);
}

static void admit(struct dive *dive, const uint32_t *block, unsigned count)
{
    uint32_t lifted[MAX_FIELDS][BLOCK_NODES];
    size_t height = dive->height;
    for (int field = 0; field < dive->fields; field++)
        memcpy(lifted[field], node_field(dive_node(dive, 0), field), sizeof *lifted);
    dive->height = 0;
    for (unsigned lane = 0; lane < count; lane += LANES)
        file(dive, block + lane, lanes_below(count, lane));
    for (int field = 0; field < dive->fields; field++)
        memcpy(node_field(dive_node(dive, dive->height), field), lifted[field], sizeof *lifted);
    dive->height += height;
}

static void estimate(const struct model *model, const uint32_t *block, uint32_t *estimates)
{
    for (unsigned lane = 0; lane < BLOCK_NODES; lane += LANES)
        lanes_store(estimates + lane, model_estimate(model, block + lane));
}

#define STEPPER_NAME(model, kernel) STEPPER_NAME_JOINED(model, kernel)
#define STEPPER_NAME_JOINED(model, kernel) model##_##kernel

const struct stepper STEPPER_NAME(MODEL_NAME, KERNEL) = {propose, locate, settle,  fetch,
                                                         follow,  admit,  estimate};
