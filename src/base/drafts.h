// Temporary files that no two jobs share, whatever locks do: PATH.part-TAG, with a random tag.
#pragma once

#include <limits.h>

#include "base/error.h"

#define DRAFT_INFIX ".part-"

/** Draws a name for a draft of `path`. */
bool draft_name(const char *path, char draft[PATH_MAX], struct error *error);

/** Removes the drafts of `path` but for `spared`, which may be "". Call it with the lock of `path`
 *  held. Where that binds only one node, a job on another may lose its draft, and cannot publish.
 */
void drafts_remove(const char *path, const char *spared);
/** Fails if that has happened. */
bool draft_is_kept(const char *draft, const char *path, struct error *error);
