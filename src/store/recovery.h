// Rebuilds a run's index from its side files. The logs are the record of the work; the journal
// spares reading them, and holds the checkpoints and the attempts. Nothing here writes, so it is
// safe beside a running job.
#pragma once

#include "store/index.h"

/** Reads the description and the format of the journal at `path`, and no more. If its start is
 *  destroyed and `files` is not NULL, takes them from a log. The caller frees the description. */
bool journal_describe(const char *path, const struct side_files *files,
                      struct description *description, enum frame_format *format,
                      struct error *error);

/** Fills an index that has its description, from the journal at `path` if that is not NULL, and
 *  from every frame of this run's logs that it still lacks. So a second call, without the journal,
 *  brings it up to date. `stop` may be NULL. */
bool index_recover(struct store_index *index, const char *path, const atomic_bool *stop,
                   struct error *error);
