#include "cli/option_readers.h"

#include <ctype.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>

#include "base/quantities.h"

static bool store(const struct option_row *row, struct request *request, const void *value,
                  size_t size)
{
    memcpy((char *)request + row->field, value, size);
    return true;
}

bool read_flag(const struct option_row *row, const char *text, struct request *request,
               struct error *error)
{
    (void)text, (void)error;
    return store(row, request, &(bool){true}, sizeof(bool));
}

bool read_text(const struct option_row *row, const char *text, struct request *request,
               struct error *error)
{
    if (!*text)
        return error_refuse(error, "%s", row->argument);
    return store(row, request, (const void *)&text, sizeof text);
}

bool read_word(const struct option_row *row, const char *text, struct request *request,
               struct error *error)
{
    _Static_assert(sizeof(enum algorithm) == sizeof(int), "enums are stored as int");
    int word = find_word(row->words, row->word_count, text, strlen(text), error);
    return word >= 0 && store(row, request, &word, sizeof word);
}

/** Sets the flag of each word in a list with commas. The flags are in the order of the words. */
static bool read_word_list(const struct option_row *row, const char *text, bool *const flags[],
                           int flag_count, struct error *error)
{
    do {
        text += strspn(text, " ");
        size_t length = strcspn(text, ",");
        int word = find_word(row->words, row->word_count, text, length, error);
        if (word < 0 || word >= flag_count)
            return false;
        *flags[word] = true;
        text += length;
    } while (scan_word(&text, ","));
    return true;
}

static bool whole_in_range(const struct option_row *row, const char *text, uint64_t *value,
                           struct error *error)
{
    return (parse_whole(text, value) && *value >= row->least && *value <= row->most) ||
           error_refuse(error, "a whole number from %" PRIu64 " to %" PRIu64, row->least,
                        row->most);
}

bool read_whole(const struct option_row *row, const char *text, struct request *request,
                struct error *error)
{
    uint64_t value;
    return whole_in_range(row, text, &value, error) && store(row, request, &value, sizeof value);
}

bool read_int(const struct option_row *row, const char *text, struct request *request,
              struct error *error)
{
    uint64_t value;
    return whole_in_range(row, text, &value, error) &&
           store(row, request, &(int){(int)value}, sizeof(int));
}

bool read_real(const struct option_row *row, const char *text, struct request *request,
               struct error *error)
{
    double value;
    if (!parse_real(text, &value) || value > (double)row->most)
        return error_refuse(error, "a number from 0 to %" PRIu64 ", such as 0.05", row->most);
    return store(row, request, &value, sizeof value);
}

bool read_bytes(const struct option_row *row, const char *text, struct request *request,
                struct error *error)
{
    uint64_t bytes;
    if (!parse_bytes(text, &bytes))
        return error_refuse(error, BYTES_WANTED);
    return store(row, request, &bytes, sizeof bytes);
}

bool read_seconds(const struct option_row *row, const char *text, struct request *request,
                  struct error *error)
{
    double seconds;
    if (!parse_seconds(text, &seconds) || seconds <= 0)
        return error_refuse(error, SECONDS_WANTED);
    return store(row, request, &seconds, sizeof seconds);
}

/** Reads up to `room` whole numbers with `joint` between them. Gives how many, or 0 for bad text.
 */
static int parse_joined(const char *text, const char *joint, int numbers[], int room)
{
    int count = 0;
    do {
        uint64_t value;
        text += strspn(text, " ");
        if (count == room || !scan_whole(&text, &value) || value > INT_MAX)
            return 0;
        numbers[count++] = (int)value;
        text += strspn(text, " ");
    } while (scan_word(&text, joint));
    return *text ? 0 : count;
}

bool read_size(const struct option_row *row, const char *text, struct request *request,
               struct error *error)
{
    (void)row;
    int sides[2] = {0};
    int count = parse_joined(text, "x", sides, 2);
    request->size = (struct shape){sides[0], sides[1]};
    return (count == 2 && shape_is_supported(request->size)) ||
           error_refuse(error, "rows x columns, each from %d to %d, such as 4x4", MIN_SIDE,
                        MAX_SIDE);
}

bool read_moves_of(const struct option_row *row, const char *text, struct request *request,
                   struct error *error)
{
    int word = find_word(row->words, row->word_count, text, strlen(text), error);
    request->notation.of_tile = word == 1;
    return word >= 0;
}

bool read_move_letters(const struct option_row *row, const char *text, struct request *request,
                       struct error *error)
{
    (void)row;
    char *letters = request->notation.letters;
    bool fits = strlen(text) == MOVE_COUNT;
    for (int at = 0; fits && at < MOVE_COUNT; at++)
        letters[at] = (char)toupper((unsigned char)text[at]);
    return (fits && strspn(NOTATION_DEFAULT.letters, letters) == MOVE_COUNT) ||
           error_refuse(error, "the letters U, L, R and D in some order");
}

bool read_labels(const struct option_row *row, const char *text, struct request *request,
                 struct error *error)
{
    struct contents *contents = &request->contents;
    bool *const flags[] = {&contents->first_moves, &contents->path, &contents->path_first_moves};
    bool is_valid = read_word_list(row, text, flags, sizeof flags / sizeof *flags, error);
    contents->path |= contents->path_first_moves;
    return is_valid;
}

bool read_omit(const struct option_row *row, const char *text, struct request *request,
               struct error *error)
{
    bool *const flags[] = {&request->contents.omit_iterations, &request->contents.omit_moves};
    return read_word_list(row, text, flags, sizeof flags / sizeof *flags, error);
}

static bool read_range(const struct option_row *row, const char *text, int *shortest, int *longest,
                       struct error *error)
{
    int ends[2];
    int count = parse_joined(text, "-", ends, 2);
    if (count == 0 || ends[0] > ends[count - 1] || (uint64_t)ends[count - 1] > row->most)
        return error_refuse(error, "one length, or a rising range such as 20-60, up to %" PRIu64,
                            row->most);
    *shortest = ends[0];
    *longest = ends[count - 1];
    return true;
}

bool read_lengths(const struct option_row *row, const char *text, struct request *request,
                  struct error *error)
{
    return read_range(row, text, &request->shortest, &request->longest, error);
}

bool read_walk(const struct option_row *row, const char *text, struct request *request,
               struct error *error)
{
    return read_range(row, text, &request->shortest_walk, &request->longest_walk, error);
}

bool read_split(const struct option_row *row, const char *text, struct request *request,
                struct error *error)
{
    (void)row;
    int *parts = request->contents.split;
    return (parse_joined(text, ",", parts, SPLIT_PARTS) == SPLIT_PARTS &&
            (int64_t)parts[0] + parts[1] + parts[2] == 100) ||
           error_refuse(error, "three whole percentages that add up to 100, such as 80,10,10");
}

bool read_shard(const struct option_row *row, const char *text, struct request *request,
                struct error *error)
{
    (void)row;
    int parts[2];
    if (parse_joined(text, "/", parts, 2) != 2 || parts[0] >= parts[1])
        return error_refuse(error, "I/N with I from 0 to N - 1, such as 0/8");
    request->shard = parts[0];
    request->shards = parts[1];
    return true;
}
