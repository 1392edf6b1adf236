#include "run/input.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "puzzle/goal.h"

struct input {
    FILE *spool;
    struct input_summary summary;
    uint64_t next;
};

static bool parse_board(const char *text, struct shape *shape, struct board *board,
                        const char *where, struct error *error)
{
    *board = (struct board){0};
    int count = 0;
    for (char *end; count < MAX_CELLS; text = end + strspn(end, ",")) {
        long tile = strtol(text, &end, 10);
        if (end == text)
            break;
        board->tiles[count++] = tile < 0 || tile > MAX_CELLS ? MAX_CELLS : (uint8_t)tile;
    }
    for (int side = MIN_SIDE; !shape->rows && side <= MAX_SIDE; side++)
        if (side * side == count)
            *shape = (struct shape){side, side};
    if (!shape->rows || count != shape_cells(*shape))
        return error_refuse(error, "%s: %d tiles do not fill the board", where, count);
    return board_is_valid(*shape, board) ||
           error_refuse(error, "%s: a tile is repeated or too large", where);
}

bool input_goal_alone(const struct request *request, struct shape *shape, struct board *goal,
                      struct error *error)
{
    *shape = request->size;
    for (int preset = 0; preset < GOAL_PRESETS; preset++)
        if (!request->goal || !strcmp(request->goal, goal_preset_name(preset))) {
            *shape = shape->rows ? *shape : (struct shape){4, 4};
            *goal = goal_preset_board(preset, *shape);
            return true;
        }
    return parse_board(request->goal, shape, goal, "--goal", error);
}

static bool add_line(struct input *input, const char *line, bool has_id, const char *where,
                     struct error *error)
{
    struct input_summary *summary = &input->summary;
    uint8_t id_size = has_id ? (uint8_t)strcspn(line, "\t") : 0;
    char *tiles = strndup(line + id_size + has_id, strcspn(line + id_size + has_id, "\t"));
    struct board board;
    bool parsed = parse_board(tiles, &summary->shape, &board, where, error);
    free(tiles);
    fwrite(&board, sizeof board, 1, input->spool);
    fputc(id_size, input->spool);
    fwrite(line, 1, id_size, input->spool);
    summary->count++;
    summary->id_width = id_size > summary->id_width ? id_size : summary->id_width;
    summary->digest = hash_bytes(hash_bytes(summary->digest, line, id_size), &board, sizeof board);
    return parsed;
}

static bool add_file(struct input *input, const char *path, struct error *error)
{
    FILE *file = strcmp(path, "-") ? fopen(path, "r") : fopen("/dev/stdin", "r");
    if (!file)
        return error_refuse(error, "%s: %s", path, strerror(errno));
    char line[4096], where[512];
    bool has_id = false, added = true;
    for (int number = 1; added && fgets(line, sizeof line, file); number++) {
        snprintf(where, sizeof where, "%s:%d", path, number);
        if (number == 1 && !strncmp(line, "id\t", 3))
            has_id = true;
        else if (line[0] != '\n' && line[0] != '#')
            added = add_line(input, line, has_id, where, error);
    }
    fclose(file);
    return added;
}

struct input *input_read(const struct request *request, const struct console *console,
                         struct input_summary *summary, struct error *error)
{
    (void)console;
    struct input *input = calloc(1, sizeof *input);
    bool read = (input && (input->spool = tmpfile())) || error_errno(error, "cannot spool");
    if (read)
        input->summary.shape = request->size;
    if (read && request->board)
        read = add_line(input, request->board, false, "--board", error);
    for (int i = 0; read && i < request->file_count; i++)
        read = add_file(input, request->files[i], error);
    struct request sized = *request;
    if (read)
        sized.size = input->summary.shape;
    if (!read || !input_goal_alone(&sized, &sized.size, &input->summary.goal, error)) {
        input_close(input);
        return NULL;
    }
    rewind(input->spool);
    *summary = input->summary;
    return input;
}

bool input_next(struct input *input, struct answer *answer, struct error *error)
{
    if (input->next == input->summary.count)
        return false;
    answer->number = input->next++;
    answer->id.size = 0;
    if (fread(&answer->board, sizeof answer->board, 1, input->spool) != 1)
        return error_errno(error, "cannot read the spool");
    size_t size = (uint8_t)fgetc(input->spool);
    return !size || fread(bytes_extend(&answer->id, size), size, 1, input->spool) == 1;
}

void input_close(struct input *input)
{
    if (input && input->spool)
        fclose(input->spool);
    free(input);
}
