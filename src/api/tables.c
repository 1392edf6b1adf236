// Opens the engine that the options ask for, with its tables.
#include "api/handles.h"

#include "base/threads.h"
#include "solver/engines.h"

#include <stdlib.h>

struct progress_relay {
    const tilestar_options *options;
    atomic_bool stop;
};

static void pass_progress(void *context, const char *task, double share_done)
{
    struct progress_relay *relay = context;
    const tilestar_options *options = relay->options;
    if (options->progress && !options->progress(options->context, task, share_done))
        atomic_store(&relay->stop, true);
}

static bool open_engine(tilestar_tables *tables, const tilestar_options *options, int threads,
                        struct error *error)
{
    if (!is_thread_count(threads))
        return error_refuse(error, "threads run from 0 to %d", TILESTAR_MAX_THREADS);
    if (!method_check(&options->method, error))
        return false;
    struct progress_relay relay = {.options = options};
    struct table_store store = {
        options->folder,     threads_granted(threads),  .private_copy = options->copies_tables,
        .stop = &relay.stop, .progress = pass_progress, .context = &relay};
    tables->method = options->method;
    tables->limits = options->limits;
    tables->engine = engine_open(&options->method, options->kernel, &store, error);
    return tables->engine;
}

tilestar_result tilestar_tables_open(tilestar_options *options, int threads,
                                     tilestar_tables **tables)
{
    if (tables)
        *tables = NULL;
    if (!options)
        return TILESTAR_REFUSED;
    struct error *error = &options->error;
    if (!tables) {
        error_set(error, FAULT_REFUSED, "the place for the tables is NULL");
        return TILESTAR_REFUSED;
    }
    *tables = malloc(sizeof **tables);
    if (*tables ? open_engine(*tables, options, threads, error) : error_no_memory(error))
        return TILESTAR_OK;
    free(*tables);
    *tables = NULL;
    return result_of(error);
}

void tilestar_tables_close(tilestar_tables *tables)
{
    if (tables)
        tables->engine->close(tables->engine);
    free(tables);
}
