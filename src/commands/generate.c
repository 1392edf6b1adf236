#include "commands/commands.h"

#include "commands/dry_run.h"
#include "commands/generator.h"
#include "input/goal_choice.h"
#include "job/describe.h"

/** False when memory runs out. */
static bool describe_seeded(const struct request *request, struct description *description)
{
    json_t *options = description->options;
    return describe_number(options, "count", request->count) &&
           (request->longest_walk < 0 ||
            json_object_set_new(
                options, "walk",
                json_sprintf("%d-%d", request->shortest_walk, request->longest_walk)) == 0) &&
           description_note_seed(description);
}

static bool generate_by_count(struct generator *generator, struct error *error)
{
    if (!describe_seeded(generator->request, &generator->description))
        return error_no_memory(error);
    struct board_source boards = {.seeded = generator->description.seeded};
    bool finished;
    return output_check(generator->output, &generator->description, &finished, error) &&
           (finished || (generator->request->dry_run
                             ? dry_run(generator->request, generator->console, &generator->method,
                                       &generator->description, generator->output, &boards, error)
                             : job_prepare(generator->job, &generator->method, error) &&
                                   output_fill(generator->output, generator->job,
                                               &generator->description, boards, error)));
}

static bool lead(struct job *job, const struct request *request, const struct console *console,
                 struct error *error)
{
    struct generator generator = {job, request, console, .output = NULL};
    struct shape shape;
    struct board goal;
    bool done =
        goal_without_boards(request, &shape, &goal, error) &&
        describe_method(request, shape, &goal, &generator.method, error) &&
        describe_run(request, &generator.method, request->count, &generator.description, error) &&
        (describe_number(generator.description.options, "seed", request->seed) ||
         error_no_memory(error)) &&
        (generator.output = output_claim(request, console, error)) &&
        (request->count ? generate_by_count : generate_by_length)(&generator, error);
    output_release(generator.output);
    description_free(&generator.description);
    return done;
}

bool run_generate(const struct request *request, const struct console *console, struct error *error)
{
    return request->dry_run ? lead(NULL, request, console, error)
                            : job_run(request, console, lead, error);
}
