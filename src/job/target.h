// The file that -o names, held against other jobs.
#pragma once

#include "base/file_lock.h"
#include "request/console.h"
#include "request/request.h"

#define TRIALS_SUFFIX ".trials" // of the journal in which `generate` looks for given lengths

/** Refuses a name that is no plain file, that is one of the request's inputs, that cannot be
 *  written, or that another job is writing. On success the caller releases the lock. */
bool target_lock(const struct request *request, const struct console *console,
                 struct file_lock *lock, struct error *error);
