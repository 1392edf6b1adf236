#include "commands/generator.h"

#include "commands/dry_run.h"
#include "commands/first_sampler.h"
#include "commands/length_trials.h"
#include "job/describe.h"

#include <inttypes.h>
#include <string.h>

struct chosen_boards {
    const struct quotas *quotas;
    int length;      // of the board that was given last,
    uint64_t before; // and how many are shorter
};

static enum supply next_chosen(void *context, struct answer *answer, struct error *error)
{
    struct chosen_boards *chosen = context;
    const struct quota *quotas = chosen->quotas->by_length;
    (void)error;
    if (answer->number < chosen->before)
        chosen->before = chosen->length = 0;
    while (answer->number - chosen->before >= quotas[chosen->length].boards.count)
        chosen->before += quotas[chosen->length++].boards.count;
    const struct key_set *boards = &quotas[chosen->length].boards;
    answer->id.size = 0;
    memcpy(answer->board.tiles, key_set_key(boards, answer->number - chosen->before),
           boards->key_size);
    return SUPPLY_READY;
}

static void take_choice(struct description *description, const struct description *from)
{
    description->quotas = from->quotas;
    description->input_digest = from->input_digest;
    describe_total(description, from->total_boards);
}

/** The boards depend on the options alone, so until they are chosen only those are compared. An
 *  output of the first sampler stays one. */
static bool check_before_searching(struct generator *generator, bool *finished, struct error *error)
{
    struct description expected = generator->description;
    const struct description *found = output_found(generator->output);
    if (found)
        take_choice(&expected, found);
    const char *sampler = PRESENT_SAMPLER;
    if (found && is_of_first_sampler(found) &&
        description_leads_to(found, &expected, &(struct error){0}))
        sampler = NULL;
    else if (found && is_of_both_samplers(found))
        sampler = BOTH_SAMPLERS;
    return (!sampler || describe_text(expected.options, SAMPLER_OPTION, sampler) ||
            error_no_memory(error)) &&
           output_check(generator->output, &expected, finished, error);
}

static void tell_shortfalls(const struct console *console, const struct quotas *quotas)
{
    for (int length = quotas->shortest; length <= quotas->longest; length++) {
        const struct quota *quota = &quotas->by_length[length];
        const char *verb = quota->method == BY_ENUMERATION ? "exist" : "were found";
        int first = length;
        while (!quota->boards.count && length < quotas->longest &&
               !quotas->by_length[length + 1].boards.count)
            length++;
        if (first < length)
            console_notice(console, "lengths %d-%d: no boards %s", first, length, verb);
        else if (quota->boards.count < quota->wanted)
            console_notice(console, "length %d: only %zu of %" PRIu64 " boards %s", length,
                           quota->boards.count, quota->wanted, verb);
    }
}

/** As a description holds them. NULL when memory runs out. */
static json_t *quotas_to_json(const struct quotas *quotas)
{
    json_t *list = json_array();
    for (int length = quotas->shortest; length <= quotas->longest; length++) {
        const struct quota *quota = &quotas->by_length[length];
        if (json_array_append_new(list, json_pack("{si sI sI ss}", "length", length, "wanted",
                                                  (json_int_t)quota->wanted, "found",
                                                  (json_int_t)quota->boards.count, "method",
                                                  quota_method_names[quota->method])) != 0) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

static uint64_t digest_of(const struct quotas *quotas)
{
    uint64_t digest = 0;
    for (int length = 0; length <= quotas->longest; length++) {
        const struct bytes *boards = &quotas->by_length[length].boards.keys;
        digest = hash_bytes(digest, boards->data, boards->size);
    }
    return digest;
}

static bool choose_afresh(struct generator *generator, struct quotas *quotas, struct error *error)
{
    struct description *description = &generator->description;
    bool inherits;
    if (!length_trials_run(generator, quotas, &inherits, error))
        return false;
    if (inherits)
        console_notice(
            generator->console,
            "%s keeps the boards that the first release had found, so it differs from a new run's",
            generator->request->output);
    if (!describe_text(description->options, SAMPLER_OPTION,
                       inherits ? BOTH_SAMPLERS : PRESENT_SAMPLER))
        return error_no_memory(error);
    uint64_t total = 0;
    for (int length = 0; length <= quotas->longest; length++)
        total += quotas->by_length[length].boards.count;
    describe_total(description, total);
    description->input_digest = digest_of(quotas);
    tell_shortfalls(generator->console, quotas);
    return (description->quotas = quotas_to_json(quotas)) || error_no_memory(error);
}

// Its trials give the boards that it was to have. Where some are lost, new ones fill its open rows.
static bool choose_for_first_sampler(struct generator *generator, struct quotas *quotas,
                                     struct error *error)
{
    const struct description *found = output_found(generator->output);
    first_sampler_adopt_quotas(quotas, found);
    if (!length_trials_run(generator, quotas, &(bool){false}, error))
        return false;
    json_incref(found->quotas);
    take_choice(&generator->description, found);
    if (digest_of(quotas) == found->input_digest)
        return true;
    if (!first_sampler_keep_rows(quotas, generator->request->output, error))
        return false;
    console_notice(generator->console,
                   "%s was begun by the first release, and lacks some of its trials; it keeps its "
                   "stored boards, and gets new ones in its other rows",
                   generator->request->output);
    return true;
}

static bool choose_and_label(struct generator *generator, struct error *error)
{
    const struct request *request = generator->request;
    struct description *description = &generator->description;
    struct quotas quotas;
    struct chosen_boards chosen = {.quotas = &quotas};
    bool finished;
    bool done = quotas_init(&quotas, &generator->method.puzzle, request->shortest, request->longest,
                            request->per_length, request->seed, error) &&
                (is_of_first_sampler(description) ? choose_for_first_sampler
                                                  : choose_afresh)(generator, &quotas, error) &&
                output_check(generator->output, description, &finished, error) &&
                output_fill(generator->output, generator->job, description,
                            (struct board_source){next_chosen, .context = &chosen}, error) &&
                (!request->output || length_trials_remove(request, error));
    quotas_free(&quotas);
    return done;
}

bool generate_by_length(struct generator *generator, struct error *error)
{
    const struct request *request = generator->request;
    json_t *options = generator->description.options;
    if (json_object_set_new(options, "lengths",
                            json_sprintf("%d-%d", request->shortest, request->longest)) != 0 ||
        !describe_number(options, "per_length", request->per_length))
        return error_no_memory(error);
    bool finished;
    return check_before_searching(generator, &finished, error) &&
           (finished ||
            (request->dry_run ? dry_run(request, generator->console, &generator->method,
                                        &generator->description, generator->output, NULL, error)
                              : choose_and_label(generator, error)));
}
