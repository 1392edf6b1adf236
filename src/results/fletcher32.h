// The checksum that HDF5's Fletcher-32 filter appends to a chunk.
#pragma once

#include <stddef.h>
#include <stdint.h>

/** Of up to 16 MiB that are not all zeros, as a zlib stream never is. */
uint32_t fletcher32(const uint8_t *data, size_t size);
