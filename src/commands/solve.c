#include "commands/commands.h"

#include "input/input.h"
#include "job/describe.h"
#include "job/output.h"

static bool solve_input(struct job *job, const struct request *request, struct input *input,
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
    solved = solved && output_check(output, &description, &finished, error) &&
             (finished || (job_prepare(job, &method, error) &&
                           output_fill(output, job, &description, input_source(input), error)));
    description_free(&description);
    return solved;
}

static bool lead(struct job *job, const struct request *request, const struct console *console,
                 struct error *error)
{
    struct input_summary summary;
    struct output *output = output_claim(request, console, error);
    struct input *input = output ? input_read(request, console, NULL, &summary, error) : NULL;
    bool solved = input && solve_input(job, request, input, &summary, output, error);
    input_close(input);
    output_release(output);
    return solved;
}

bool run_solve(const struct request *request, const struct console *console, struct error *error)
{
    return job_run(request, console, lead, error);
}
