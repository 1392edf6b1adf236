// The CRC-32 of zlib, about as fast as memory can be read, on any processor.
#pragma once

#include <stddef.h>
#include <stdint.h>

/** Equals crc32_z(0, data, size). */
uint32_t checksum_of(const void *data, size_t size);
