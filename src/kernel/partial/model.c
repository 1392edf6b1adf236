#include "kernel/partial/model.h"

// Against 12 moves, 16 save a fifth of the nodes of the hardest boards, but their states outgrow
// the second-level cache, which slows random boards a little. So they go with the budgets that are
// given for hard boards. A node's `progress` has room for no more.
static int longest_duplicate(uint64_t memory)
{
    return memory >= LARGE_BUDGET ? 16 : 12;
}

/** A mirror image is its own inverse, so `cell` leads both into the view and out of it. */
static void lay_out_move(const struct partial_model *model, int blank, int from,
                         struct move_layout *layout)
{
    layout->toggles[from] = layout->toggles[blank] = TILE_MASK;
    for (int a = 0; a < ABSTRACTIONS; a++) {
        const uint8_t *cell = model->views[a / FIFTEEN_PATTERNS].cell;
        uint32_t swapped = cell_bit(cell[from]) | cell_bit(cell[blank]);
        bool is_vertical = cell[from] / ROW_CELLS != cell[blank] / ROW_CELLS;
        for (int i = 0; i < ROW_CELLS; i++) {
            int at = ROW_CELLS * a + i;
            layout->toggles[at] |= (swapped >> ROW_CELLS * i & 15) << FREE_CELLS_SHIFT;
            layout->before[at] = (cell_bit(cell[from]) - 1) >> ROW_CELLS * i & 15;
            layout->passing[at] =
                is_vertical && i < ROW_CELLS - 1 ? cell[cells_first(swapped) + 1 + i] : from;
        }
    }
}

static void tabulate_moves(struct partial_model *model)
{
    for (int blank = 0; blank < FIFTEEN_CELLS; blank++)
        for (int move = 0; move < MOVE_COUNT; move++) {
            int from = shape_neighbour(model->views->shape, blank, move);
            if (from != NO_CELL)
                lay_out_move(model, blank, from, &model->layouts[blank][move]);
        }
    for (uint32_t edge = 0; edge < 1 << EDGE_KEY_SHIFT; edge++) {
        struct move_effect *effect = &model->effects[edge];
        for (int a = 0; a < ABSTRACTIONS; a++) {
            effect->ranks[a] = edge_move(edge) == MOVE_UP || edge_move(edge) == MOVE_LEFT ? 1 : -1;
            effect->distances[a] = edge >> (EDGE_FALLS_SHIFT + a / FIFTEEN_PATTERNS) & 1 ? -1 : 1;
        }
        effect->progress = 1;
    }
}

// Pattern 1 is at home in the lower rows, which the mirror makes the right-hand columns. Neither
// holds the blank's home, so a bit of a tile's name tells its pattern.
static void tabulate_tiles(struct partial_model *model, bool has_mirror)
{
    enum { LOWER_ROWS = 8, RIGHT_COLUMNS = 2 };
    const int blank = model->rules.frame.blank;
    for (int at = 0; at < (int)sizeof(struct repeated); at++) {
        for (int view = 0; view < VIEWS; view++) {
            int home = model->views[view].cell[at % FIFTEEN_CELLS ^ blank];
            model->labels[view].bytes[at] = home - (home > blank && home < OTHER_PATTERN);
        }
        int a = at % ABSTRACTIONS, view = a / FIFTEEN_PATTERNS;
        model->flag_of_move.bytes[at] = 1
                                        << model->views[view].move[at / ABSTRACTIONS % MOVE_COUNT];
        model->pattern_bit.bytes[at] = view && has_mirror ? RIGHT_COLUMNS : LOWER_ROWS;
        model->own_bit.bytes[at] = a % FIFTEEN_PATTERNS ? model->pattern_bit.bytes[at] : 0;
    }
    for (int member = 1; member <= OTHER_PATTERN; member++)
        for (int other = 1; other <= OTHER_PATTERN; other++)
            model->rank_gains[member][other] = (int16_t)rank_gain(member, other);
}

static void tabulate_shuffles(struct partial_model *model)
{
    for (uint32_t set = 0; set < 256; set++)
        for (int i = 0; i < 8; i++) {
            int place = model->places[set][i] = cells_before(set, i);
            if (!cells_hold(set, i))
                continue;
            model->chosen_words[set][place] = i;
            for (int byte = 0; set < 16 && byte < 4; byte++)
                model->chosen_bytes[set][4 * place + byte] = 4 * i + byte;
        }
}

bool partial_model_open(struct partial_model *model, const struct method *method,
                        const struct table_identity *identity, struct wide_tuning tuning,
                        const struct table_store *store, struct error *error)
{
    const struct puzzle *puzzle = &method->puzzle;
    if (!table_file_open(&model->file, &flags_form, identity, store, error) ||
        !move_rules_open(&model->rules, puzzle, longest_duplicate(method->memory), tuning, store,
                         error))
        return false;
    flag_table_init(&model->table, identity, model->file.data);
    struct board goal = canonical_goal(puzzle->shape, model->rules.frame.blank);
    bool has_mirror = model->rules.has_mirror && !tuning.one_view;
    model->views[0] = frame_canonical(puzzle->shape, &goal); // which changes nothing
    model->views[1] = has_mirror ? model->rules.mirror : model->views[0];
    tabulate_moves(model);
    tabulate_tiles(model, has_mirror);
    tabulate_shuffles(model);
    return true;
}

void partial_model_close(struct partial_model *model)
{
    move_rules_close(&model->rules);
    table_file_close(&model->file);
}
