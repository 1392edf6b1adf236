// The file or folder that -o names: checked against the inputs, and locked against other jobs.
#pragma once

#include "base/file_lock.h"
#include "request/console.h"
#include "request/request.h"

/** Refuses a name that is no plain file, that is kept for side files, that would harm an input,
 *  that cannot be written, or that another job is writing. On success the caller releases the
 *  lock. */
bool target_lock(const struct request *request, const struct console *console,
                 struct file_lock *lock, struct error *error);
/** Refuses as that does for the name alone, and changes nothing. */
bool target_check(const struct request *request, struct error *error);
/** As `target_lock` for a folder, which it makes. That may not have an unfinished run's name. */
bool target_lock_folder(const struct request *request, const struct console *console,
                        struct file_lock *lock, struct error *error);

/** Refuses if `path` or a side file of it is an input, or a side file of one. */
bool target_spares_inputs(const struct request *request, const char *path, struct error *error);
/** Refuses the name of an unfinished run, which could not resume if something else took it. */
bool target_is_no_run(const char *path, struct error *error);
