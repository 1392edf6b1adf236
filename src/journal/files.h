// The files that lie beside an output, and how a finished one takes its name.
#pragma once

#include "base/error.h"

/** The caller frees it. NULL, with `error` set, when memory runs out. */
char *path_with_suffix(const char *path, const char *suffix, struct error *error);

/** OUTPUT.journal, likewise. */
char *journal_path(const char *output, struct error *error);

/** Syncs `temporary` and renames it, so that even after a crash `path` is the old file or all of
 *  the new one. */
bool publish_file(const char *temporary, const char *path, struct error *error);
