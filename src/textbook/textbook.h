// The textbook searches as an engine, for any rectangle, goal and tile costs.
#pragma once

#include "engine/engine.h"
#include "tables/store.h"

/** Serves every algorithm and heuristic of `method`, which it copies. Only tables need `store`.
 *  End the engine with its own `close`. */
struct engine *textbook_engine_open(const struct method *method, const struct table_store *store,
                                    struct error *error);
