// IDA*_CR, RBFS and A* on boards, by way of the general library. They cannot be split, so one
// thread runs each board to its end.
#pragma once

#include "textbook/workspace.h"

/** Fills `expansion` for one board. False is a failure. */
bool textbook_search_graph(struct textbook_workspace *workspace, const struct query *query,
                           struct poller *poller, struct expansion *expansion, struct error *error);
