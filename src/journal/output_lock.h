// Keeps two jobs from writing one output. The lock dies with its process.
#pragma once

#include "base/error.h"

struct output_lock;

/** Locks OUTPUT.lock. Refuses if another process holds it, or if the folder is missing or cannot be
 *  written. Where the file system has no locks it succeeds, and sets `unprotected`. */
struct output_lock *output_lock_take(const char *output, bool *unprotected, struct error *error);

/** Removes the lock's file. Takes NULL. */
void output_lock_release(struct output_lock *lock);
