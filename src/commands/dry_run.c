// --dry-run: what can be checked on a login node, without reading boards or touching tables.
#include "commands/commands.h"

#include "input/goal_choice.h"
#include "job/describe.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

bool run_dry(const struct request *request, const struct console *console, struct error *error)
{
    (void)console;
    for (int at = 0; at < request->file_count; at++) {
        const char *path = request->files[at];
        if (strcmp(path, "-") != 0 && access(path, R_OK) != 0)
            return error_refuse(error, "cannot read %s: %s", path, strerror(errno));
    }
    // Boards may yet give the size, on which costs and a goal's tiles depend.
    bool knows_size = request->size.rows || !(request->file_count || request->board);
    if (!knows_size && (!request->goal || strpbrk(request->goal, "0123456789")))
        return true;
    struct shape shape;
    struct board goal;
    struct method method;
    return goal_without_boards(request, &shape, &goal, error) &&
           (!knows_size || describe_method(request, shape, &goal, &method, error));
}
