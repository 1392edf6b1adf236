#include "input/npy.h"

#include <jansson.h>

enum { VERSION_AT = 6, SIZE_AT = 8, LONGEST_HEADER = 4096, MOST_AXES = 3 };

static size_t bytes_at_hand(const struct source *source)
{
    return (size_t)(source->scan.end - source->scan.at);
}

/** The header is a Python dict, which a few changes make JSON. NULL if it is damaged. */
static json_t *take_header(struct source *source)
{
    const uint8_t *start = (const uint8_t *)source->scan.at;
    if (bytes_at_hand(source) < SIZE_AT + 4 || start[VERSION_AT] < 1 || start[VERSION_AT] > 3)
        return NULL;
    size_t prefix = SIZE_AT + (start[VERSION_AT] == 1 ? 2 : 4), size = 0;
    for (size_t at = prefix; at > SIZE_AT; at--)
        size = size << 8 | start[at - 1];
    if (size >= LONGEST_HEADER || prefix + size > bytes_at_hand(source))
        return NULL;
    static const char python[] = "'()TF", json[] = "\"[]tf";
    char text[LONGEST_HEADER] = "";
    memcpy(text, start + prefix, size);
    for (char *at = text; *at; at++) {
        bool is_last_comma = *at == ',' && strchr(")}", at[1 + strspn(at + 1, " ")]);
        if (is_last_comma || (*at == 'L' && at > text && is_digit(at[-1]))) // Python 2 wrote 9L
            *at = ' ';
        else if (strchr(python, *at))
            *at = json[strchr(python, *at) - python];
    }
    source->scan.at += prefix + size;
    return json_loadb(text, size, JSON_REJECT_DUPLICATES, NULL);
}

static bool take_type(struct npy_reader *reader, const char *type)
{
    if (!type || strlen(type) != 3 || !strchr("<>|=", type[0]))
        return false;
    reader->is_big_endian = type[0] == '>';
    reader->kind = type[1];
    int size = reader->item_bytes = type[2] - '0';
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

static bool take_shape(struct npy_reader *reader, json_t *shape)
{
    uint64_t sizes[MOST_AXES];
    int axes = (int)json_array_size(shape);
    for (int axis = 0; axis < axes && axis < MOST_AXES; axis++)
        sizes[axis] = (uint64_t)json_integer_value(json_array_get(shape, (size_t)axis));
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

/** Refuses fewer bytes than are needed or, where the array ends, more. */
static bool check_size(const struct npy_reader *reader, uint64_t size, uint64_t needed, bool is_end,
                       struct error *error)
{
    if (size < needed)
        return error_refuse(error, "%s: the array is cut short", reader->source->name);
    return size == needed || !is_end ||
           error_refuse(error, "%s: other bytes follow the array", reader->source->name);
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
    uint64_t size = reader->count * (size_t)(reader->cells * reader->item_bytes);
    return check_size(reader, reader->by_column.size, size, true, error);
}

bool npy_open(struct npy_reader *reader, struct source *source,
              const struct layout_options *options, struct error *error)
{
    *reader = (struct npy_reader){source, .rules = {options->shape, options->positions, false}};
    json_t *header = take_header(source), *type, *shape;
    int is_fortran = 0;
    const char *fault = NULL;
    if (json_unpack(header, "{so sb so !}", "descr", &type, "fortran_order", &is_fortran, "shape",
                    &shape))
        fault = "the header of the array is damaged";
    else if (!take_type(reader, json_string_value(type)))
        fault = "boards need an array of plain numbers";
    else if (!take_shape(reader, shape))
        fault = "boards need an array of shape (N, cells) or (N, rows, columns)";
    json_decref(header);
    return fault ? error_refuse(error, "%s: %s", source->name, fault)
                 : !is_fortran || load_all(reader, error);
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
    bool is_end = reader->next == reader->count;
    if (!source_fill(reader->source, error) ||
        !check_size(reader, bytes_at_hand(reader->source), is_end ? 0 : size, is_end, error))
        return RECORD_FAILED;
    if (is_end)
        return RECORD_ENDED;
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
