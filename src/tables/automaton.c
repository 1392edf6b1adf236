#include "tables/automaton.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/key_set.h"
#include "puzzle/frame.h"

enum { FORBIDDEN = 0, START_WORDS = 32, SEQUENCES_PER_UPDATE = 4096 };

/** What a sequence does: it starts with the blank in `origin`, and leaves in each cell the tile
 *  that was in `source`. */
struct effect {
    uint8_t origin, source[MAX_TABLE_CELLS];
};

/** An allowed sequence. Its number is that of its effect, and 0 is no sequence. */
struct sequence {
    uint32_t longer[MOVE_COUNT]; // after one more move: the longest suffix that is kept
    uint32_t suffix;             // without its first move
    uint8_t blank, length;
};

struct sequence_tree {
    struct shape shape;
    int longest;
    struct key_set effects;
    struct bytes sequences;
    uint32_t count; // of those that are kept, the null one included
};

static struct sequence *sequence_at(const struct sequence_tree *tree, uint32_t number)
{
    return (struct sequence *)(void *)tree->sequences.data + number;
}

static void keep(struct sequence_tree *tree, struct sequence sequence)
{
    bytes_put(&tree->sequences, &sequence, sizeof sequence);
    tree->count += !tree->sequences.failed;
}

static void list_empty_sequences(struct sequence_tree *tree)
{
    struct effect effect = {0};
    key_set_add(&tree->effects, &effect);
    keep(tree, (struct sequence){0});
    for (int cell = 0; cell < shape_cells(tree->shape); cell++)
        effect.source[cell] = cell;
    for (; effect.origin < shape_cells(tree->shape); effect.origin++) {
        key_set_add(&tree->effects, &effect);
        keep(tree, (struct sequence){.blank = effect.origin});
    }
}

// Sequences are met shortest first, then in move order, so the first with an effect is the one to
// allow. Those of full length are not kept: what may follow them depends on their suffix alone.
static void extend(struct sequence_tree *tree, uint32_t number, int move)
{
    struct sequence from = *sequence_at(tree, number);
    int blank = shape_neighbour(tree->shape, from.blank, move);
    if (blank == NO_CELL)
        return;
    uint32_t suffix =
        from.length ? sequence_at(tree, from.suffix)->longer[move] : 1 + (uint32_t)blank;
    struct effect effect = *(const struct effect *)key_set_key(&tree->effects, number);
    effect.source[from.blank] = effect.source[blank];
    effect.source[blank] = effect.origin;
    if (suffix == FORBIDDEN || !key_set_add(&tree->effects, &effect))
        return;
    bool is_kept = from.length + 1 < tree->longest;
    sequence_at(tree, number)->longer[move] = is_kept ? tree->count : suffix;
    if (is_kept)
        keep(tree, (struct sequence){{0}, suffix, blank, from.length + 1});
}

// Moore's method: sequences share a state until some move leads them to different states.
// Returns the number of states, or 0 if memory ran out or the work was stopped.
static uint32_t merge_into_states(const struct sequence_tree *tree, uint32_t *state,
                                  uint32_t *refined, struct build_progress *progress)
{
    for (uint32_t i = 1; i < tree->count; i++)
        state[i] = 1 + sequence_at(tree, i)->blank;
    for (size_t states = 0, round = 0;; round++) {
        struct key_set signatures = {.key_size = (1 + MOVE_COUNT) * sizeof(uint32_t)};
        bool running = true;
        for (uint32_t i = 0; running && i < tree->count; i++) {
            running = i % SEQUENCES_PER_UPDATE ||
                      build_progress_update(progress, fmin((double)round / tree->longest, 1));
            uint32_t signature[1 + MOVE_COUNT] = {state[i]};
            for (int move = 0; move < MOVE_COUNT; move++)
                signature[1 + move] = state[sequence_at(tree, i)->longer[move]];
            refined[i] = (uint32_t)key_set_number(&signatures, signature);
        }
        memcpy(state, refined, tree->count * sizeof *state);
        size_t before = states;
        states = key_set_failed(&signatures) || !running ? 0 : signatures.count;
        key_set_free(&signatures);
        if (states == before || states == 0)
            return (uint32_t)states;
    }
}

static uint32_t state_word(const struct sequence_tree *tree, const uint32_t *state, uint32_t number)
{
    const struct sequence *sequence = sequence_at(tree, number);
    uint32_t word = state[number] << STATE_NUMBER_SHIFT | sequence->blank << STATE_BLANK_SHIFT;
    for (int move = 0; move < MOVE_COUNT; move++)
        word |= (uint32_t)(sequence->longer[move] != FORBIDDEN) << move;
    return word;
}

static bool write_words(const struct sequence_tree *tree, struct pages *table,
                        struct build_progress *progress, struct error *error)
{
    build_progress_stage(progress, 0.5);
    uint32_t *state = calloc(tree->count + 1, 2 * sizeof *state);
    uint32_t states = state ? merge_into_states(tree, state, state + tree->count, progress) : 0;
    bool ok = build_progress_check(progress, error) && (states > 0 || error_no_memory(error)) &&
              pages_allocate(table, (START_WORDS + states * MOVE_COUNT) * sizeof *state, error);
    uint32_t *words = table->data;
    for (int cell = 0; ok && cell < shape_cells(tree->shape); cell++)
        words[cell] = state_word(tree, state, 1 + cell);
    for (uint32_t i = 1; ok && i < tree->count; i++)
        for (int move = 0; move < MOVE_COUNT; move++)
            words[START_WORDS + state[i] * MOVE_COUNT + move] =
                state_word(tree, state, sequence_at(tree, i)->longer[move]);
    free(state);
    return ok;
}

static bool build(const struct table_identity *identity, struct pages *table,
                  struct build_progress *progress, struct error *error)
{
    struct sequence_tree tree = {
        table_shape(identity), (int)identity->setting, {.key_size = sizeof(struct effect)}, {0}, 0};
    list_empty_sequences(&tree);
    build_progress_stage(progress, 0.4);
    bool ok = true;
    for (uint32_t number = 1; ok && number < tree.count; number++) {
        ok = !key_set_failed(&tree.effects) &&
             (number % SEQUENCES_PER_UPDATE ||
              build_progress_update(progress,
                                    (double)sequence_at(&tree, number)->length / tree.longest));
        for (int move = 0; ok && move < MOVE_COUNT; move++)
            extend(&tree, number, move);
    }
    ok = build_progress_check(progress, error) &&
         (!(key_set_failed(&tree.effects) || tree.sequences.failed) || error_no_memory(error)) &&
         write_words(&tree, table, progress, error);
    key_set_free(&tree.effects);
    bytes_free(&tree.sequences);
    return ok;
}

static uint64_t bytes(const struct table_identity *identity)
{
    return (uint64_t)(identity->rows * identity->columns) << (identity->setting + 4);
}

static uint64_t bytes_to_build(const struct table_identity *identity)
{
    return 64 * bytes(identity);
}

/** Adds the boards that allowed sequences of up to `moves` more moves reach. */
// NOLINTNEXTLINE(misc-no-recursion): as deep as `moves`
static void reach(struct shape shape, const uint32_t *next, struct board board, uint32_t state,
                  int moves, struct key_set *reached)
{
    key_set_add(reached, &board);
    for (int move = 0; moves > 0 && move < MOVE_COUNT; move++) {
        struct board after = board;
        if (state >> move & 1 && board_move(shape, &after, move) != BLANK)
            reach(shape, next, after, next[(state >> STATE_NUMBER_SHIFT) * MOVE_COUNT + move],
                  moves - 1, reached);
    }
}

/** Adds the boards within `moves` of those that are there, breadth first. */
static void reach_all(struct shape shape, int moves, struct key_set *reached)
{
    for (size_t at = 0; moves > 0; moves--)
        for (size_t level_end = reached->count; at < level_end; at++)
            for (int move = 0; move < MOVE_COUNT; move++) {
                struct board after = {{0}};
                memcpy(&after, key_set_key(reached, at), reached->key_size);
                board_move(shape, &after, move);
                key_set_add(reached, &after);
            }
}

// It must lose no board, also some way beyond the sequences that it was learned from.
static bool audit(const struct table_identity *identity, const void *table,
                  struct build_progress *progress, struct error *error)
{
    const uint32_t *words = table;
    struct shape shape = table_shape(identity);
    int cells = shape_cells(shape), moves = (int)identity->setting + 2;
    build_progress_stage(progress, 1);
    for (int cell = 0; cell < cells && build_progress_update(progress, (double)cell / cells);
         cell++) {
        struct board board = canonical_goal(shape, cell);
        struct key_set allowed = {.key_size = (size_t)cells}, all = allowed;
        reach(shape, words + START_WORDS, board, words[cell], moves, &allowed);
        key_set_add(&all, &board);
        reach_all(shape, moves, &all);
        bool failed = key_set_failed(&allowed) || key_set_failed(&all);
        bool whole = allowed.count == all.count;
        key_set_free(&allowed);
        key_set_free(&all);
        if (failed)
            return error_no_memory(error);
        if (!whole)
            return error_fail(error, "it forbids every shortest way to some board");
    }
    return build_progress_check(progress, error);
}

const struct table_form automaton_form = {"moves", 1, bytes, bytes_to_build, build, audit};

bool automaton_open(struct automaton *automaton, struct shape shape, int longest,
                    const struct table_store *store, struct error *error)
{
    struct table_identity identity = table_identity_of(&automaton_form, shape, 0);
    identity.setting = (uint32_t)longest;
    if (!table_file_open(&automaton->file, &automaton_form, &identity, store, error))
        return false;
    automaton->start = automaton->file.data;
    automaton->next = automaton->start + START_WORDS;
    return true;
}

void automaton_close(struct automaton *automaton)
{
    table_file_close(&automaton->file);
}
