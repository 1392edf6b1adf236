// Deflate (RFC 1951) for byte planes, which are runs of one value and stretches of noise. It looks
// for no other matches, as zlib's Z_RLE does not, but takes runs a word at a time and is several
// times as fast. Compressing is most of the work of a merge.
#pragma once

#include "base/bytes.h"

/** Appends blocks that end on a byte, refer to nothing before them, and are not the last of their
 *  stream. `scratch` is kept between calls. */
void deflate_runs(const uint8_t *data, size_t size, struct bytes *scratch, struct bytes *blocks);
