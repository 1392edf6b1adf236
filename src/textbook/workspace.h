// What the parts of the textbook engine share.
#pragma once

#include "engine/engine.h"
#include "textbook/best_first.h"
#include "textbook/roots.h"
#include "textbook/walker.h"

struct textbook {
    struct engine engine;
    struct tile_tree tree;
    enum algorithm algorithm;
    uint64_t search_memory;
    bool begins_best_first; // and goes on to IDA* only if that runs out of memory
};

struct textbook_workspace {
    const struct textbook *textbook;
    struct walker walker;
    struct root_path path;
    struct board start; // of both
    struct best_first best_first;
    struct bytes iterations, moves;
};

/** Puts the walker and the path at the board. False is a failure. */
bool textbook_start(struct textbook_workspace *workspace, const struct board *board,
                    struct error *error);

/** Fills `expansion` for one board by IDA*, or leaves it to be split. False is a failure. */
bool textbook_deepen(struct textbook_workspace *workspace, const struct query *query,
                     struct poller *poller, struct expansion *expansion, struct error *error);

/** The engine's `search`. */
bool textbook_search(void *workspace, const struct assignment *assignment, struct poller *poller,
                     struct task_result *result, struct error *error);
