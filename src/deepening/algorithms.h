// The algorithms behind tilestar_search_run. Each leaves `proved` and any `path` in the search.
#pragma once

#include "deepening/search.h"

/** Every variant of iterative deepening. It logs its own iterations. */
tilestar_outcome deepen(tilestar_search *search);
tilestar_outcome rbfs(tilestar_search *search, struct effort *effort);
tilestar_outcome astar(tilestar_search *search, struct effort *effort);
