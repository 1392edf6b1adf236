// Files of boards, in text or NumPy's format, with any answers beside them. The last byte chooses
// the options.
#include "harness.h"

#include "input/board_file.h"
#include "input/claims.h"
#include "puzzle/goal.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct shape shapes[] = {{0, 0}, {0, 0}, {3, 3}, {2, 3}};
    unsigned choice = size ? data[size - 1] : 0;
    struct layout_options options = {shapes[choice >> 4 & 3], .is_shape_given = choice & 8,
                                     .column = choice & 64 ? "2" : NULL, .positions = choice & 128};
    struct board_file file;
    struct record record;
    struct error error;
    enum record_outcome outcome = board_file_open(&file, file_holding(data, size), &options, &error)
                                      ? RECORD_BAD
                                      : RECORD_FAILED;
    while (outcome == RECORD_READ || outcome == RECORD_BAD) {
        if ((outcome = board_file_next(&file, &record, &error)) != RECORD_READ)
            continue;
        if (!shape_is_supported(record.shape) || !board_is_valid(record.shape, &record.board) ||
            record.id.size > MAX_ID_BYTES || !span_is_utf8(record.id))
            abort();
        struct board goal = goal_preset_board(GOAL_BLANK_LAST, record.shape);
        struct move_style style = {NOTATION_DEFAULT, choice & 4};
        claims_read(&record, &goal, style, &(struct claimed){0}, &error);
    }
    board_file_close(&file);
    return 0;
}
