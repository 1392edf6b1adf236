#include "commands/verify.h"

#include "commands/commands.h"
#include "input/board_file.h"
#include "results/stored.h"

#include <stdlib.h>
#include <string.h>

// Damage may have taken the signature.
static bool is_ours(const char *path)
{
    const char *ending = strrchr(path, '.');
    return is_hdf5_file(path) || stored_is_unfinished(path) ||
           (ending && strcmp(ending, ".h5") == 0 && file_size(path) > 0);
}

static bool lead(struct job *job, const struct request *request, const struct console *console,
                 struct error *error)
{
    char **others = (char **)calloc((size_t)request->file_count, sizeof *others);
    struct request rest = *request;
    rest.files = others;
    rest.file_count = 0;
    bool found_fault = false, done = others || error_no_memory(error);
    for (int file = 0; done && file < request->file_count; file++) {
        char *path = request->files[file];
        if (is_ours(path))
            done = verify_results(job, request, path, console, &found_fault, error);
        else
            others[rest.file_count++] = path;
    }
    done = done && (!rest.file_count || verify_claims(job, &rest, console, &found_fault, error));
    free((void *)others);
    return done && (!found_fault || error_fail(error, "%s", "")); // each finding has been told
}

bool run_verify(const struct request *request, const struct console *console, struct error *error)
{
    return job_run(request, console, lead, error);
}
