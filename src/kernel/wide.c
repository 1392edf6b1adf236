#include "kernel/wide.h"

#include <stdlib.h>

#include "kernel/fifteen_model.h"
#include "kernel/partial/engine.h"
#include "kernel/patterns_model.h"
#include "kernel/workspace.h"
#include "probe/bounded_beam.h"
#include "tables/pool.h"
#include "tables/residuals.h"

struct wide_engine {
    struct engine engine;
    struct model *model;
    struct workspace_setup setup;
};

enum model_kind { NO_MODEL, FIFTEEN_MODEL, PATTERNS_MODEL };

static enum model_kind choose_tables(const struct frame *frame, const struct method *method,
                                     struct table_identity *tables)
{
    struct error refusal; // the textbook engine, which is tried next, gives it
    bool is_given = method_has_partition(method);
    if (!is_given && fifteen_choose(frame->shape, frame->blank, method->memory, tables))
        return FIFTEEN_MODEL;
    bool has_partition =
        is_given ? partition_of_tiles(&method->partition, frame, method->memory, tables, &refusal)
                 : partition_choose(frame->shape, frame->blank, method->memory, tables);
    return has_partition && patterns_model_holds(tables) ? PATTERNS_MODEL : NO_MODEL;
}

bool wide_engine_serves(const struct method *method)
{
    struct frame frame = frame_canonical(method->puzzle.shape, &method->puzzle.goal);
    struct table_identity tables;
    return puzzle_has_unit_costs(&method->puzzle) &&
           choose_tables(&frame, method, &tables) != NO_MODEL;
}

// These are the instruction sets that cmake/core.cmake compiles each kernel for.
bool wide_kernel_runs_here(enum kernel_choice kernel)
{
#ifdef TILESTAR_X86_KERNELS
    bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                    __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
    if (kernel == KERNEL_AVX2)
        return has_avx2;
    if (kernel == KERNEL_AVX512)
        return has_avx2 && __builtin_cpu_supports("avx512f") &&
               __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq");
#endif
    return kernel == KERNEL_AUTO || kernel == KERNEL_PORTABLE;
}

static enum kernel_choice fastest_kernel(void)
{
    enum kernel_choice kernel = KERNEL_AVX512;
    while (!wide_kernel_runs_here(kernel))
        kernel++;
    return kernel;
}

bool wide_kernel_check(enum kernel_choice kernel, struct error *error)
{
    return wide_kernel_runs_here(kernel) ||
           error_refuse(error,
                        "this processor cannot run --kernel %s; leave the option out to get "
                        "%s, which gives the same answers",
                        kernel_names[kernel], kernel_names[fastest_kernel()]);
}

static void *create_workspace(const struct engine *engine)
{
    return workspace_create(((const struct wide_engine *)engine)->setup);
}

static void close_model(struct model *model)
{
    move_rules_close(&model->rules);
    model->close(model);
}

static void close_engine(struct engine *engine)
{
    close_model(((struct wide_engine *)engine)->model);
    free(engine);
}

// Longer duplicates save nodes on deep searches, but take longer to learn, so they go with the
// tables that are slow to build anyway. Against 12 moves, 14 save a twelfth of the 24-puzzle's
// nodes, and 16 a seventh of a hard 15-puzzle's; each takes about ten seconds.
static int longest_duplicate(const struct table_identity *tables, uint64_t memory)
{
    if (table_form_of(tables) == &residuals_form)
        return 16;
    return shape_cells(table_shape(tables)) == MAX_TABLE_CELLS && memory >= (uint64_t)1 << 30 ? 14
                                                                                              : 12;
}

static struct model *open_model(const struct method *method, struct wide_tuning tuning,
                                const struct table_store *store, struct tile_partition *patterns,
                                struct error *error)
{
    struct frame frame = frame_canonical(method->puzzle.shape, &method->puzzle.goal);
    struct table_identity tables, pool;
    bool has_pool =
        !method_has_partition(method) && pool_choose(frame.shape, method->memory, &pool);
    struct model *model =
        choose_tables(&frame, method, &tables) == FIFTEEN_MODEL
            ? fifteen_model_open(&tables, store, error)
            : patterns_model_open(&tables, has_pool ? &pool : &tables, store, error);
    if (!model)
        return NULL;
    *patterns = partition_tiles(tables.homes, (int)tables.pattern_count, &frame);
    if (tuning.one_view)
        model->views = 1;
    const int steps[MOVE_COUNT] = {-frame.shape.columns, -1, 1, frame.shape.columns};
    for (int move = 0; move < MOVE_COUNT; move++) {
        model->blank_step[move] = (uint32_t)steps[move];
        model->original_move[move] = frame.original[move];
    }
    if (move_rules_open(&model->rules, &method->puzzle, longest_duplicate(&tables, method->memory),
                        tuning, store, error))
        return model;
    close_model(model);
    return NULL;
}

static uint32_t frontier_limit_for(const struct model *model, struct wide_tuning tuning)
{
    uint32_t limit = tuning.frontier_limit ? tuning.frontier_limit : FRONTIER_LIMIT;
    while (workspace_bytes(model, limit) > WORKSPACE_BYTES)
        limit -= limit / 8;
    return limit;
}

struct engine *wide_engine_open(const struct method *method, enum kernel_choice kernel,
                                struct wide_tuning tuning, const struct table_store *store,
                                struct error *error)
{
    if (!wide_kernel_check(kernel, error))
        return NULL;
    if (kernel == KERNEL_AUTO)
        kernel = fastest_kernel();
    if (partial_engine_serves(method))
        return partial_engine_open(method, kernel, tuning, store, error);
    struct tile_partition patterns;
    struct model *model = open_model(method, tuning, store, &patterns, error);
    if (!model)
        return NULL;
    struct wide_engine *wide = malloc(sizeof *wide);
    if (!wide) {
        close_model(model);
        (void)error_no_memory(error);
        return NULL;
    }
    struct engine engine = {.rule = {.least_step = BOUND_STEP, .probes = model->probes},
                            .splits = true,
                            .beam_bytes = model->probes ? WIDEST_BEAM * BEAM_BYTES_PER_NODE : 0,
                            .kernel = kernel_names[kernel],
                            .tables = model->tables,
                            .workspace_create = create_workspace,
                            .workspace_destroy = workspace_destroy,
                            .expand = expand_boards,
                            .search = search_assignment,
                            .close = close_engine};
    engine_add_patterns(&engine, patterns);
    *wide = (struct wide_engine){
        engine, model, {model, kernel, frontier_limit_for(model, tuning), tuning}};
    return &wide->engine;
}
