#include "results/run_deflater.h"

#include <endian.h>
#include <limits.h>
#include <string.h>

#include "results/huffman.h"

enum {
    END_OF_BLOCK = 256,
    SHORTEST_MATCH = 3,
    LONGEST_MATCH = 258,
    FAR_DISTANCE = 4, // the last that takes no extra bits
    LARGEST_STORED_BLOCK = 65535,
    STORED_HEAD_BYTES = 5,
    MOST_HEAD_BYTES = 1024,

    PROBE_BYTES = 4,       // a run is found if it covers a whole probe
    LITERALS_PER_STEP = 4, // with codes of at most so many bits, they fit one word:
    LONGEST_CODE = 14,

    // The alphabet in which a block's head gives the lengths of its codes.
    LENGTH_SYMBOLS = 19,
    LONGEST_LENGTH_CODE = 7,
    FEW_ZEROS = 17,  // 3 to 10, in 3 more bits
    MANY_ZEROS = 18, // 11 to 138, in 7 more bits
};

/** Copies of the byte before them. */
struct run {
    uint32_t start, end;
};

struct bit_writer {
    uint8_t *at;
    uint64_t bits;
    unsigned count;
};

static inline void put_bits(struct bit_writer *writer, uint64_t bits, unsigned count)
{
    writer->bits |= bits << writer->count;
    writer->count += count;
}

static inline void put_code(struct bit_writer *writer, struct prefix_code code)
{
    put_bits(writer, code.bits, code.length);
}

/** Makes room for 56 bits. Writes a word, whatever it needs of it. */
static inline void flush_bits(struct bit_writer *writer)
{
    memcpy(writer->at, &(uint64_t){htole64(writer->bits)}, sizeof(uint64_t));
    writer->at += writer->count / CHAR_BIT;
    writer->bits >>= writer->count / CHAR_BIT * CHAR_BIT;
    writer->count %= CHAR_BIT;
}

static inline uint64_t word_at(const uint8_t *data)
{
    uint64_t word;
    memcpy(&word, data, sizeof word);
    return le64toh(word);
}

static inline size_t end_of_run(const uint8_t *data, size_t at, size_t size)
{
    for (; at + sizeof(uint64_t) <= size; at += sizeof(uint64_t)) {
        uint64_t changes = word_at(data + at) ^ word_at(data + at - 1);
        if (changes)
            return at + (size_t)__builtin_ctzll(changes) / CHAR_BIT;
    }
    while (at < size && data[at] == data[at - 1])
        at++;
    return at;
}

/** Ends the list with an empty run at `size`. */
static void find_runs(const uint8_t *data, size_t size, struct run *runs)
{
    for (size_t at = 1; at + PROBE_BYTES <= size;) {
        if (memcmp(data + at, data + at - 1, PROBE_BYTES) != 0) {
            at += PROBE_BYTES;
            continue;
        }
        size_t start = at, end = end_of_run(data, at, size);
        while (start > 1 && data[start - 1] == data[start - 2])
            start--;
        *runs++ = (struct run){(uint32_t)start, (uint32_t)end};
        at = end + 1;
    }
    *runs = (struct run){(uint32_t)size, (uint32_t)size};
}

struct match {
    unsigned length, symbol, extra, extra_bits;
};

/** The first match of a run with so many bytes left. It leaves none, or enough for another. */
static inline struct match match_of(size_t left)
{
    if (left == LONGEST_MATCH || left >= LONGEST_MATCH + SHORTEST_MATCH)
        return (struct match){LONGEST_MATCH, MOST_SYMBOLS - 1, 0, 0};
    unsigned length = (unsigned)(left > LONGEST_MATCH ? left - SHORTEST_MATCH : left);
    unsigned above = length - SHORTEST_MATCH;
    // Four symbols share each number of extra bits, after eight that have none.
    unsigned bits = 29 - (unsigned)__builtin_clz(above | 4);
    return (struct match){length, END_OF_BLOCK + 1 + 4 * bits + (above >> bits),
                          above & ((1U << bits) - 1), bits};
}

/** Returns the bits that matches take besides their symbols. */
static size_t count_symbols(const uint8_t *data, const struct run *run,
                            uint32_t counts[MOST_SYMBOLS])
{
    // In a single table, each count of a common byte would wait for the one before.
    uint32_t literals[LITERALS_PER_STEP][END_OF_BLOCK] = {{0}};
    size_t bits = 0;
    for (size_t at = 0;; run++) {
        for (; at + LITERALS_PER_STEP <= run->start; at += LITERALS_PER_STEP)
            for (size_t lane = 0; lane < LITERALS_PER_STEP; lane++)
                literals[lane][data[at + lane]]++;
        for (; at < run->start; at++)
            counts[data[at]]++;
        if (at == run->end)
            break;
        for (struct match match; at < run->end; at += match.length) {
            match = match_of(run->end - at);
            counts[match.symbol]++;
            bits += match.extra_bits + 1;
        }
    }
    for (size_t lane = 0; lane < LITERALS_PER_STEP; lane++)
        for (int byte = 0; byte < END_OF_BLOCK; byte++)
            counts[byte] += literals[lane][byte];
    counts[END_OF_BLOCK] = 1;
    return bits;
}

// A run's first match has distance 1, whose code is a 0 bit. The rest have distance 4, a 1 bit, so
// that an inflater that copies bytes need not wait for each before it reads the next.
static void put_symbols(struct bit_writer *to, const uint8_t *data, const struct run *run,
                        const struct prefix_code *codes)
{
    struct bit_writer writer = *to;
    for (size_t at = 0;; run++) {
        struct run next = *run;
        for (; at + LITERALS_PER_STEP <= next.start; at += LITERALS_PER_STEP) {
            for (size_t lane = 0; lane < LITERALS_PER_STEP; lane++)
                put_code(&writer, codes[data[at + lane]]);
            flush_bits(&writer);
        }
        for (; at < next.start; at++)
            put_code(&writer, codes[data[at]]);
        flush_bits(&writer);
        if (at == next.end)
            break;
        for (struct match match; at < next.end; at += match.length) {
            match = match_of(next.end - at);
            put_code(&writer, codes[match.symbol]);
            put_bits(&writer, match.extra, match.extra_bits);
            put_bits(&writer, at > next.start, 1);
            flush_bits(&writer);
        }
    }
    put_code(&writer, codes[END_OF_BLOCK]);
    *to = writer;
}

/** Spells the lengths of the codes, and then the distances'. Returns how many it takes. */
static int spell_lengths(const struct prefix_code *codes, int symbols, struct match *spelled)
{
    int count = 0;
    for (int symbol = 0; symbol < symbols; symbol += (int)spelled[count++].length) {
        unsigned zeros = 0;
        while (zeros < 138 && codes[symbol + (int)zeros].length == 0)
            zeros++;
        spelled[count] = zeros >= 11  ? (struct match){zeros, MANY_ZEROS, zeros - 11, 7}
                         : zeros >= 3 ? (struct match){zeros, FEW_ZEROS, zeros - 3, 3}
                                      : (struct match){1, codes[symbol].length, 0, 0};
    }
    for (int distance = 1; distance <= FAR_DISTANCE; distance++)
        spelled[count++] = (struct match){1, distance == 1 || distance == FAR_DISTANCE, 0, 0};
    return count;
}

// Section 3.2.7.
static void put_head(struct bit_writer *writer, const struct prefix_code *codes)
{
    static const uint8_t order[LENGTH_SYMBOLS] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                                  11, 4,  12, 3, 13, 2, 14, 1, 15};
    int symbols = MOST_SYMBOLS;
    while (codes[symbols - 1].length == 0)
        symbols--;
    struct match spelled[MOST_SYMBOLS + FAR_DISTANCE];
    int count = spell_lengths(codes, symbols, spelled);
    uint32_t counts[LENGTH_SYMBOLS] = {0};
    for (int at = 0; at < count; at++)
        counts[spelled[at].symbol]++;
    struct prefix_code length_codes[LENGTH_SYMBOLS];
    huffman_make_codes(counts, LENGTH_SYMBOLS, LONGEST_LENGTH_CODE, length_codes);

    put_bits(writer, 4, 3); // not the last block, and with codes of its own
    put_bits(writer, (unsigned)symbols - (END_OF_BLOCK + 1), 5);
    put_bits(writer, FAR_DISTANCE - 1, 5);
    put_bits(writer, LENGTH_SYMBOLS - 4, 4);
    for (int at = 0; at < LENGTH_SYMBOLS; at++) {
        put_bits(writer, length_codes[order[at]].length, 3);
        flush_bits(writer);
    }
    for (int at = 0; at < count; at++) {
        put_code(writer, length_codes[spelled[at].symbol]);
        put_bits(writer, spelled[at].extra, spelled[at].extra_bits);
        flush_bits(writer);
    }
}

// A stored block ends on a byte, even if it is empty.
static void put_stored(struct bit_writer *writer, const uint8_t *data, size_t size)
{
    do {
        size_t part = size < LARGEST_STORED_BLOCK ? size : LARGEST_STORED_BLOCK;
        put_bits(writer, 0, 3);
        put_bits(writer, 0, -writer->count % CHAR_BIT);
        put_bits(writer, part | (LARGEST_STORED_BLOCK - part) << 16, 32);
        flush_bits(writer);
        writer->at = mempcpy(writer->at, data, part);
        data += part;
        size -= part;
    } while (size > 0);
}

void deflate_runs(const uint8_t *data, size_t size, struct bytes *scratch, struct bytes *blocks)
{
    scratch->size = 0;
    struct run *runs = bytes_extend(scratch, (size / PROBE_BYTES + 1) * sizeof *runs);
    size_t most = size + size / LARGEST_STORED_BLOCK * STORED_HEAD_BYTES + MOST_HEAD_BYTES;
    struct bit_writer writer = {.at = bytes_extend(blocks, most)};
    blocks->failed |= !runs;
    if (blocks->failed)
        return;
    uint32_t counts[MOST_SYMBOLS] = {0};
    struct prefix_code codes[MOST_SYMBOLS];
    find_runs(data, size, runs);
    size_t bits = count_symbols(data, runs, counts);
    if (size > 0)
        huffman_make_codes(counts, MOST_SYMBOLS, LONGEST_CODE, codes);
    for (int symbol = 0; size > 0 && symbol < MOST_SYMBOLS; symbol++)
        bits += (size_t)counts[symbol] * codes[symbol].length;
    // Noise is stored as it is, which is also far quicker to read.
    bool is_stored = bits / CHAR_BIT + size / 32 + 2 * STORED_HEAD_BYTES >= size;
    if (!is_stored) {
        put_head(&writer, codes);
        put_symbols(&writer, data, runs, codes);
    }
    put_stored(&writer, data, is_stored ? size : 0);
    blocks->size = (size_t)(writer.at - blocks->data);
}
