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

static double item_value(const struct npy_reader *reader, const void *items, uint64_t at)
{
    int size = reader->item_bytes;
    const uint8_t *item = (const uint8_t *)items + at * (size_t)size;
    uint64_t bits = 0;
    for (int place = 0; place < size; place++)
        bits = bits << 8 | item[reader->is_big_endian ? place : size - 1 - place];
    uint32_t narrow_bits = (uint32_t)bits;
    if (reader->kind == 'f')
        return size == 4 ? *(float *)memcpy(&(float){0}, &narrow_bits, sizeof(float))
                         : *(double *)memcpy(&(double){0}, &bits, sizeof(double));
    bool is_minus_one = reader->kind == 'i' && bits == UINT64_MAX >> (64 - 8 * size);
    return is_minus_one ? -1 : (double)bits;
}

/** A small matrix with an entry too large for any of its rows is one board, not several. */
static bool is_one_grid(const struct npy_reader *reader, const uint64_t *sizes)
{
    if (sizes[0] < MIN_SIDE || sizes[0] > MAX_SIDE || sizes[1] > MAX_SIDE ||
        bytes_at_hand(reader->source) < sizes[0] * sizes[1] * (size_t)reader->item_bytes)
        return false;
    uint64_t large = 0;
    for (uint64_t at = 0; at < sizes[0] * sizes[1]; at++)
        large += item_value(reader, reader->source->scan.at, at) > (double)sizes[1];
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

/** Replaces the items that are held by those of so many more boards. */
static bool take_items(struct npy_reader *reader, uint64_t boards, struct error *error)
{
    struct source *source = reader->source;
    reader->items.size = 0;
    for (uint64_t left = boards * (size_t)(reader->cells * reader->item_bytes); left;) {
        size_t size = left < bytes_at_hand(source) ? left : bytes_at_hand(source);
        bytes_put(&reader->items, source->scan.at, size);
        source->scan.at += size;
        left -= size;
        if (!size)
            return error_refuse(error, "%s: the array is cut short", source->name);
        if (reader->items.failed ? !error_no_memory(error) : !source_fill(source, error))
            return false;
    }
    return true;
}

bool npy_open(struct npy_reader *reader, struct source *source,
              const struct layout_options *options, struct error *error)
{
    *reader = (struct npy_reader){source, .rules = {options->shape, options->positions, false}};
    json_t *header = take_header(source), *type, *shape;
    const char *fault = NULL;
    if (json_unpack(header, "{so sb so !}", "descr", &type, "fortran_order", &reader->is_fortran,
                    "shape", &shape))
        fault = "the header of the array is damaged";
    else if (!take_type(reader, json_string_value(type)))
        fault = "boards need an array of plain numbers";
    else if (!take_shape(reader, shape))
        fault = "boards need an array of shape (N, cells) or (N, rows, columns)";
    json_decref(header);
    return !fault || error_refuse(error, "%s: %s", source->name, fault);
}

void npy_close(struct npy_reader *reader)
{
    bytes_free(&reader->items);
}

enum record_outcome npy_next(struct npy_reader *reader, struct record *record, struct error *error)
{
    const struct source *source = reader->source;
    if (reader->next == reader->count)
        return !bytes_at_hand(source) ||
                       error_refuse(error, "%s: other bytes follow the array", source->name)
                   ? RECORD_ENDED
                   : RECORD_FAILED;
    uint64_t held = reader->is_fortran ? reader->count : 1;
    if (reader->next % held == 0 && !take_items(reader, held, error))
        return RECORD_FAILED;
    int width = reader->width ? reader->width : reader->cells, height = reader->cells / width;
    struct tiles tiles = {0};
    char bad_word[32];
    for (int cell = 0; cell < reader->cells; cell++) {
        uint64_t place =
            reader->is_fortran
                ? (uint64_t)(cell % width * height + cell / width) * held + reader->next
                : (uint64_t)cell;
        double number = item_value(reader, reader->items.data, place);
        int value = tile_of_number(number);
        if (value == TILE_NONE || value == TILE_HUGE)
            tiles.bad_word =
                (struct span){bad_word, (size_t)snprintf(bad_word, sizeof bad_word, "%g", number)};
        tiles_put(&tiles, value, reader->width && cell % reader->width == 0 ? GAP_ROW : GAP_SPACE);
    }
    *record = (struct record){.line = ++reader->next, .id = SPAN_EMPTY};
    if (!tiles_to_board(&tiles, &reader->rules, &record->shape, &record->board, error))
        return RECORD_BAD;
    reader->rules.shape = record->shape;
    reader->rules.zero_blank |= !tiles_count_from_one(&tiles);
    return RECORD_READ;
}
