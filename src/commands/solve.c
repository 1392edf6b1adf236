#include "commands/commands.h"

#include "commands/dry_run.h"
#include "input/input.h"
#include "job/describe.h"
#include "job/output.h"

static bool solve_input(struct job *job, const struct request *request,
                        const struct console *console, struct input *input,
                        const struct input_summary *summary, struct output *output,
                        struct error *error)
{
    struct method method;
    struct description description = {0};
    bool finished = false;
    bool solved = describe_method(request, summary->shape, &summary->goal, &method, error) &&
                  describe_run(request, &method, summary->count, &description, error);
    description.id_width = summary->id_width;
    description.input_digest = summary->digest;
    struct board_source boards = input_source(input);
    solved = solved && output_check(output, &description, &finished, error);
    if (solved && !finished)
        solved = request->dry_run
                     ? dry_run(request, console, &method, &description, output, &boards, error)
                     : job_prepare(job, &method, error) &&
                           output_fill(output, job, &description, boards, error);
    description_free(&description);
    return solved;
}

static bool lead(struct job *job, const struct request *request, const struct console *console,
                 struct error *error)
{
    struct input_summary summary;
    struct output *output = output_claim(request, console, error);
    struct input *input = output ? input_read(request, console, NULL, &summary, error) : NULL;
    bool solved = input && solve_input(job, request, console, input, &summary, output, error);
    input_close(input);
    output_release(output);
    return solved;
}

bool run_solve(const struct request *request, const struct console *console, struct error *error)
{
    return request->dry_run ? lead(NULL, request, console, error)
                            : job_run(request, console, lead, error);
}
