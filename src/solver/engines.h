// Chooses the engine for a method.
#pragma once

#include "engine/engine.h"
#include "tables/store.h"

/** Opens the engine, building any tables that it lacks. The choice depends on `method` alone.
 *  End it with its own `close`. */
struct engine *engine_open(const struct method *method, enum kernel_choice kernel,
                           const struct table_store *store, struct error *error);
