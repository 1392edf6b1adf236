// An output's name must not promise another format than the one that is written.
#pragma once

#include "request/request.h"

/** For commands that write a results file. */
bool output_name_check_results(const char *path, struct error *error);

/** `format` is that of --format, or EXPORT_FORMATS, for which the name's is put in, or else TSV.
 *  `path` may be NULL. */
bool output_name_choose_format(const char *path, enum export_format *format, struct error *error);
