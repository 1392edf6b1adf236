// The engine that runs beams. Alone, it bounds each board by linear conflicts and never deepens.
// Around an exact engine, it leaves all but the beams to that.
#pragma once

#include "engine/engine.h"

/** For `--algorithm beam`, with `exact` NULL; or for `--epsilon`. It owns `exact`, even if this
 *  fails. */
struct engine *beam_engine_open(const struct method *method, struct engine *exact,
                                struct error *error);

/** The widest beam that it would run: the method's width, or less if its memory holds no more. */
uint32_t beam_engine_width(const struct method *method);
