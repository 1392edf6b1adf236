#include "results/huffman.h"

#include <stdbool.h>
#include <string.h>

enum { LONGEST_CODE = 15, DIGIT_BITS = 6, DIGITS = 1 << DIGIT_BITS };

struct leaf {
    uint32_t count;
    uint16_t symbol;
};

// By radix, since a comparison sort would mispredict most of its branches.
static void sort_leaves(struct leaf *leaves, int count)
{
    struct leaf sorted[MOST_SYMBOLS];
    uint32_t all_bits = 0;
    for (int at = 0; at < count; at++)
        all_bits |= leaves[at].count;
    for (int shift = 0; all_bits; shift += DIGIT_BITS, all_bits >>= DIGIT_BITS) {
        uint16_t starts[DIGITS + 1] = {0};
        for (int at = 0; at < count; at++)
            starts[(leaves[at].count >> shift) % DIGITS + 1]++;
        for (int digit = 1; digit < DIGITS; digit++)
            starts[digit] += starts[digit - 1];
        for (int at = 0; at < count; at++)
            sorted[starts[(leaves[at].count >> shift) % DIGITS]++] = leaves[at];
        memcpy(leaves, sorted, (size_t)count * sizeof *leaves);
    }
}

/** Sets the lengths, as if no count were below `least`. Returns the greatest. */
static int find_lengths(const struct leaf *leaves, int count, uint32_t least,
                        struct prefix_code *codes)
{
    // The leaves, and after them the inner nodes, which are made in order of weight too.
    uint64_t weights[2 * MOST_SYMBOLS];
    int parents[2 * MOST_SYMBOLS] = {0}, depths[2 * MOST_SYMBOLS], root = 2 * count - 2,
                    deepest = 0;
    for (int at = 0; at < count; at++)
        weights[at] = leaves[at].count < least ? least : leaves[at].count;
    for (int node = count, leaf = 0, inner = count; node <= root; node++) {
        weights[node] = 0;
        for (int child = 0; child < 2; child++) {
            bool takes_leaf = leaf < count && (inner == node || weights[leaf] <= weights[inner]);
            int lightest = takes_leaf ? leaf++ : inner++;
            weights[node] += weights[lightest];
            parents[lightest] = node;
        }
    }
    for (int node = root; node >= 0; node--) {
        depths[node] = node == root ? 0 : depths[parents[node]] + 1;
        deepest = depths[node] > deepest ? depths[node] : deepest;
        if (node < count)
            codes[leaves[node].symbol].length = (uint8_t)depths[node];
    }
    return deepest;
}

static uint16_t reversed(unsigned bits, int length)
{
    bits = (bits & 0x5555) << 1 | (bits >> 1 & 0x5555);
    bits = (bits & 0x3333) << 2 | (bits >> 2 & 0x3333);
    bits = (bits & 0x0F0F) << 4 | (bits >> 4 & 0x0F0F);
    return (uint16_t)(__builtin_bswap16((uint16_t)bits) >> (LONGEST_CODE + 1 - length));
}

void huffman_make_codes(const uint32_t *counts, int symbols, int longest, struct prefix_code *codes)
{
    struct leaf leaves[MOST_SYMBOLS];
    int count = 0;
    memset(codes, 0, (size_t)symbols * sizeof *codes);
    for (int symbol = 0; symbol < symbols; symbol++)
        if (counts[symbol])
            leaves[count++] = (struct leaf){counts[symbol], (uint16_t)symbol};
    sort_leaves(leaves, count);
    // Raising the rarest counts makes the tree shallower, at little cost.
    for (uint32_t least = 1; find_lengths(leaves, count, least, codes) > longest;)
        least *= 4;

    unsigned of_length[LONGEST_CODE + 1] = {0}, next[LONGEST_CODE + 1] = {0};
    for (int at = 0; at < count; at++)
        of_length[codes[leaves[at].symbol].length]++;
    for (int length = 2; length <= LONGEST_CODE; length++)
        next[length] = 2 * (next[length - 1] + of_length[length - 1]);
    for (struct prefix_code *code = codes; code < codes + symbols; code++)
        if (code->length)
            code->bits = reversed(next[code->length]++, code->length);
}
