// Prefix codes as deflate has them (RFC 1951, section 3.2.2).
#pragma once

#include <stdint.h>

enum { MOST_SYMBOLS = 286 };

struct prefix_code {
    uint16_t bits; // reversed, so that they can be written lowest first
    uint8_t length;
};

/** Gives each symbol whose count is above 0 a code of at most `longest` bits, and the others a
 *  length of 0. At least two counts must be above 0. */
void huffman_make_codes(const uint32_t *counts, int symbols, int longest,
                        struct prefix_code *codes);
