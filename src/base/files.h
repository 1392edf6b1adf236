// Paths, folders, and how a finished file takes its name.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

#define PART_SUFFIX ".part" // of a file that is still being written

/** The caller frees it. NULL, with `error` set, when memory runs out. */
char *path_with_suffix(const char *path, const char *suffix, struct error *error);

bool path_exists(const char *path);
/** 0 if there is no such file. */
uint64_t file_size(const char *path);
/** What this user may still write to the file system of `path`; UINT64_MAX if it does not say. */
uint64_t free_disk_bytes(const char *path);
/** Fills `text` with the start of a file and a NUL. Returns the bytes read: 0 on any failure. */
size_t read_file_start(const char *path, char *text, size_t size);
/** Whether both exist and are one file, by whatever names. */
bool paths_are_one_file(const char *path, const char *other);
/** Succeeds if there is no such file. */
bool remove_file(const char *path, struct error *error);

/** Makes the folder and those above it, where they are missing. */
bool make_folders(const char *path, struct error *error);

/** Leaves the cause of a failure in errno. */
bool sync_path(const char *path);
/** Syncs the folder that holds `path`, on file systems that can. */
void sync_name(const char *path);

/** Syncs `temporary` and renames it, so that even after a crash `path` is the old file or all of
 *  the new one. */
bool publish_file(const char *temporary, const char *path, struct error *error);
