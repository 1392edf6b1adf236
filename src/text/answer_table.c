#include "text/answer_table.h"

#include <string.h>

#include "text/fields.h"

enum { ROW_BYTES = FIELD_ID_BYTES + MAX_SOLUTION_LENGTH + 10 * FIELD_NUMBER_BYTES };

void answer_table_header(FILE *out, bool with_first_moves)
{
    fputs("id\tstatus\tlength\tcost\tmoves\tlower_bound\testimate\texpanded\tgenerated\tseconds",
          out);
    fputs(with_first_moves ? "\tfirst_moves\n" : "\n", out);
}

static char *tab(char *at)
{
    *at = '\t';
    return at + 1;
}

void answer_table_row(FILE *out, const struct puzzle *puzzle, const struct notation *notation,
                      bool with_first_moves, const struct answer *answer)
{
    char row[ROW_BYTES];
    struct effort effort = answer_effort(answer);
    char *at = tab(field_id(row, answer, '\t'));
    at = tab(stpcpy(at, answer_status_names[answer->status]));
    at = tab(answer_has_solution(answer) ? field_count(at, answer->moves.size) : at);
    at = tab(field_cost(at, answer->cost, puzzle->cost_scale));
    at = tab(field_moves(at, notation, answer->moves.data, answer->moves.size));
    at = tab(field_cost(at, answer->lower_bound, puzzle->cost_scale));
    at = tab(field_cost(at, answer->estimate, puzzle->cost_scale));
    at = tab(field_count(at, effort.expanded));
    at = tab(field_count(at, effort.generated));
    at = field_seconds(at, effort.seconds);
    if (with_first_moves)
        at = field_move_set(tab(at), notation, answer->first_moves);
    *at++ = '\n';
    fwrite(row, 1, (size_t)(at - row), out);
}
