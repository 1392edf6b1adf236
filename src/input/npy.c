#include "input/npy.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { PREFIX_BYTES = 10, WRITTEN_HEAD_BYTES = 128, LONGEST_HEAD = 4096, MOST_AXES = 3 };

void npy_write_head(FILE *out, const char *type, uint64_t rows, int64_t columns)
{
    enum { TEXT_BYTES = WRITTEN_HEAD_BYTES - PREFIX_BYTES };
    char text[TEXT_BYTES], second[24] = "";
    if (columns >= 0)
        snprintf(second, sizeof second, " %" PRId64, columns);
    snprintf(text, sizeof text,
             "{'descr': '%s', 'fortran_order': False, 'shape': (%" PRIu64 ",%s), }", type, rows,
             second);
    fprintf(out, NPY_SIGNATURE "%c%c%c%c%-*s\n", 1, 0, TEXT_BYTES, 0, TEXT_BYTES - 1, text);
}

static size_t bytes_at_hand(const struct source *source)
{
    return (size_t)(source->scan.end - source->scan.at);
}

static bool take_head(struct source *source, char head[LONGEST_HEAD])
{
    const uint8_t *start = (const uint8_t *)source->scan.at;
    if (bytes_at_hand(source) < PREFIX_BYTES + 2)
        return false;
    size_t prefix = start[6] == 1 ? PREFIX_BYTES : PREFIX_BYTES + 2,
           size = start[8] | (size_t)start[9] << 8;
    if (size >= LONGEST_HEAD || prefix + size > bytes_at_hand(source))
        return false;
    *(char *)mempcpy(head, start + prefix, size) = '\0';
    source->scan.at += prefix + size;
    return true;
}

/** What follows the key and its colon; "" without the key. */
static const char *value_of(const char *head, const char *key)
{
    const char *at = strstr(head, key);
    return at ? at + strlen(key) + strspn(at + strlen(key), "'\": ") : "";
}

static bool take_type(struct npy_reader *reader, const char *type)
{
    if (!type[0] || !type[1])
        return false;
    reader->is_big_endian = type[0] == '>';
    reader->kind = type[1];
    int size = reader->item_bytes = is_digit(type[2]) && !is_digit(type[3]) ? type[2] - '0' : 0;
    return strchr("iuf", reader->kind) &&
           (size == 4 || size == 8 || (reader->kind != 'f' && (size == 1 || size == 2)));
}

static double item_value(const struct npy_reader *reader, const uint8_t *item)
{
    int size = reader->item_bytes;
    uint64_t bits = 0;
    for (int place = 0; place < size; place++)
        bits = bits << 8 | item[reader->is_big_endian ? place : size - 1 - place];
    union {
        uint32_t narrow_bits;
        float narrow;
        uint64_t wide_bits;
        double wide;
    } real;
    if (reader->kind == 'f')
        return size == 4 ? (real.narrow_bits = (uint32_t)bits, real.narrow)
                         : (real.wide_bits = bits, real.wide);
    bool is_minus_one = reader->kind == 'i' && bits == UINT64_MAX >> (64 - 8 * size);
    return is_minus_one ? -1 : (double)bits;
}

/** A small matrix with an entry too large for any of its rows is one board, not several. */
static bool is_one_grid(const struct npy_reader *reader, const uint64_t *sizes)
{
    if (sizes[0] < MIN_SIDE || sizes[0] > MAX_SIDE || sizes[1] > MAX_SIDE ||
        bytes_at_hand(reader->source) < sizes[0] * sizes[1] * (size_t)reader->item_bytes)
        return false;
    const uint8_t *items = (const uint8_t *)reader->source->scan.at;
    uint64_t large = 0;
    for (uint64_t at = 0; at < sizes[0] * sizes[1]; at++)
        large += item_value(reader, items + at * (size_t)reader->item_bytes) > (double)sizes[1];
    return large + sizes[1] + 1 >= sizes[0] * sizes[1];
}

static bool take_shape(struct npy_reader *reader, const char *text)
{
    uint64_t sizes[MOST_AXES + 1];
    int axes = 0;
    for (char *end; axes <= MOST_AXES && is_digit(*(text += strspn(text, "(, "))); text = end)
        sizes[axes++] = strtoull(text, &end, 10);
    if (axes == 0 || axes > MOST_AXES)
        return false;
    bool is_single = axes == 1 || (axes == 2 && is_one_grid(reader, sizes));
    uint64_t cells = 1;
    for (int axis = !is_single; axis < axes && cells <= MAX_CELLS; axis++)
        cells *= sizes[axis] <= MAX_CELLS ? sizes[axis] : MAX_CELLS + 1;
    reader->count = is_single ? 1 : sizes[0];
    reader->cells = (int)cells;
    reader->width = axes - !is_single == 2 ? (int)sizes[axes - 1] : 0;
    return cells > 0 && cells <= MAX_CELLS && reader->count <= UINT64_MAX / (8 * MAX_CELLS);
}

static bool refuse_short(const struct npy_reader *reader, struct error *error)
{
    return error_refuse(error, "%s: the array is cut short", reader->source->name);
}

static bool load_all(struct npy_reader *reader, struct error *error)
{
    struct source *source = reader->source;
    while (bytes_at_hand(source)) {
        bytes_put(&reader->by_column, source->scan.at, bytes_at_hand(source));
        source->scan.at = source->scan.end;
        if (reader->by_column.failed)
            return error_no_memory(error);
        if (!source_fill(source, error))
            return false;
    }
    return reader->by_column.size >= reader->count * (size_t)(reader->cells * reader->item_bytes) ||
           refuse_short(reader, error);
}

bool npy_open(struct npy_reader *reader, struct source *source,
              const struct layout_options *options, struct error *error)
{
    *reader = (struct npy_reader){source, .rules = {options->shape, options->positions, false}};
    char head[LONGEST_HEAD];
    if (!take_head(source, head))
        return error_refuse(error, "%s: the head of the array is damaged", source->name);
    if (!take_type(reader, value_of(head, "descr")))
        return error_refuse(error, "%s: boards need an array of plain numbers", source->name);
    if (!take_shape(reader, value_of(head, "shape")))
        return error_refuse(error,
                            "%s: boards need an array of shape (N, cells) or (N, rows, columns)",
                            source->name);
    return *value_of(head, "fortran_order") != 'T' || load_all(reader, error);
}

void npy_close(struct npy_reader *reader)
{
    bytes_free(&reader->by_column);
}

static const uint8_t *item_of(const struct npy_reader *reader, int cell)
{
    size_t size = (size_t)reader->item_bytes;
    if (!reader->by_column.size)
        return (const uint8_t *)reader->source->scan.at + (size_t)cell * size;
    int width = reader->width ? reader->width : reader->cells, height = reader->cells / width;
    uint64_t column = (uint64_t)(cell % width) * (uint64_t)height + (uint64_t)(cell / width);
    return reader->by_column.data + (column * reader->count + reader->next) * size;
}

enum record_outcome npy_next(struct npy_reader *reader, struct record *record, struct error *error)
{
    size_t size = reader->by_column.size ? 0 : (size_t)(reader->cells * reader->item_bytes);
    if (reader->next == reader->count)
        return RECORD_ENDED;
    if (!source_fill(reader->source, error) ||
        !(bytes_at_hand(reader->source) >= size || refuse_short(reader, error)))
        return RECORD_FAILED;
    struct tiles tiles;
    char bad_word[32];
    tiles_clear(&tiles);
    for (int cell = 0; cell < reader->cells; cell++) {
        double number = item_value(reader, item_of(reader, cell));
        int value = tile_of_number(number);
        if (value == TILE_NONE || value == TILE_HUGE)
            tiles.bad_word =
                (struct span){bad_word, (size_t)snprintf(bad_word, sizeof bad_word, "%g", number)};
        tiles_put(&tiles, value, reader->width && cell % reader->width == 0 ? GAP_ROW : GAP_SPACE);
    }
    reader->source->scan.at += size;
    *record = (struct record){.line = ++reader->next, .id = SPAN_EMPTY};
    if (!tiles_to_board(&tiles, &reader->rules, &record->shape, &record->board, error))
        return RECORD_BAD;
    reader->rules.shape = record->shape;
    reader->rules.zero_blank |= !tiles_count_from_one(&tiles);
    return RECORD_READ;
}
