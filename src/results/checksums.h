// The two checksums of a chunk, in a form that compilers vectorise.
#pragma once

#include <stddef.h>
#include <stdint.h>

/** Of HDF5's filter, for up to 16 MiB that are not all zeros, as a zlib stream never is. */
uint32_t checksum_fletcher32(const uint8_t *data, size_t size);
/** Of a zlib stream (RFC 1950), for up to 16 MiB. */
uint32_t checksum_adler32(const uint8_t *data, size_t size);
