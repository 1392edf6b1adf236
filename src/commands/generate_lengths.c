#include "commands/generator.h"

#include "commands/dry_run.h"
#include "dataset/length_sampler.h"
#include "job/describe.h"
#include "job/previous_output.h"
#include "job/target.h"

#include <inttypes.h>
#include <stdlib.h>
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

/** The boards depend on the options alone, so until they are chosen only those are compared. */
static bool check_before_searching(struct generator *generator, bool *finished, struct error *error)
{
    struct description expected = generator->description;
    const struct description *found = output_found(generator->output);
    if (found) {
        expected.quotas = found->quotas;
        expected.input_digest = found->input_digest;
        describe_total(&expected, found->total_boards);
    }
    return output_check(generator->output, &expected, finished, error);
}

static struct journal *open_trials(const struct generator *generator, const char *path,
                                   struct error *error)
{
    const struct description *description = &generator->description;
    struct previous_file found;
    struct side_files files;
    bool is_ours;
    previous_journal_inspect(&found, path, NULL);
    // Every shard makes the same trials.
    found.description.shard = description->shard;
    found.description.shards = description->shards;
    bool may_write = previous_file_check(&found, path, description, generator->request->force,
                                         &is_ours, error) &&
                     side_files_init(&files, generator->request->output, error);
    previous_file_free(&found);
    return may_write ? journal_begin(&files, TRIALS_SUFFIX, description, is_ours,
                                     generator->console->stop, error)
                     : NULL;
}

static enum supply next_trial(void *context, struct answer *answer, struct error *error)
{
    answer->id.size = 0;
    return length_sampler_next(context, answer->number, &answer->board, error);
}

static bool record_trial(void *context, const struct answer *answer, struct error *error)
{
    (void)error;
    length_sampler_record(context, (int)answer->moves.size);
    return true;
}

static bool sample_lengths(struct quotas *quotas, struct job *job, struct journal *trials,
                           struct error *error)
{
    struct length_sampler *sampler = length_sampler_create(quotas, error);
    struct batch batch = {.count = BATCH_UNCOUNTED,
                          .source = {next_trial, .context = sampler},
                          .sink = {.take = record_trial, .context = sampler},
                          .journal = trials};
    bool sampled = sampler && job_solve(job, &batch, error);
    length_sampler_free(sampler);
    return sampled;
}

static bool choose_boards(struct generator *generator, struct quotas *quotas,
                          const char *trials_path, struct error *error)
{
    const struct request *request = generator->request;
    struct journal *trials = NULL;
    bool chosen = (!trials_path || (trials = open_trials(generator, trials_path, error))) &&
                  job_prepare(generator->job, &generator->method, error) &&
                  quotas_init(quotas, &generator->method.puzzle, request->shortest,
                              request->longest, request->per_length, request->seed, error) &&
                  quotas_enumerate(quotas, generator->console->stop, error) &&
                  sample_lengths(quotas, generator->job, trials, error);
    journal_close(trials);
    return chosen;
}

static void tell_shortfalls(const struct generator *generator, const struct quotas *quotas)
{
    for (int length = quotas->shortest; length <= quotas->longest; length++) {
        const struct quota *quota = &quotas->by_length[length];
        const char *verb = quota->method == BY_ENUMERATION ? "exist" : "were found";
        int first = length;
        while (!quota->boards.count && length < quotas->longest &&
               !quotas->by_length[length + 1].boards.count)
            length++;
        if (first < length)
            console_notice(generator->console, "lengths %d-%d: no boards %s", first, length, verb);
        else if (quota->boards.count < quotas->wanted)
            console_notice(generator->console, "length %d: only %zu of %" PRIu64 " boards %s",
                           length, quota->boards.count, quotas->wanted, verb);
    }
}

/** As a description holds them. NULL when memory runs out. */
static json_t *quotas_to_json(const struct quotas *quotas)
{
    json_t *list = json_array();
    for (int length = quotas->shortest; length <= quotas->longest; length++) {
        const struct quota *quota = &quotas->by_length[length];
        if (json_array_append_new(list, json_pack("{si sI sI ss}", "length", length, "wanted",
                                                  (json_int_t)quotas->wanted, "found",
                                                  (json_int_t)quota->boards.count, "method",
                                                  quota_method_names[quota->method])) != 0) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

static bool record_chosen(struct generator *generator, const struct quotas *quotas,
                          struct error *error)
{
    struct description *description = &generator->description;
    uint64_t total = 0;
    for (int length = 0; length <= quotas->longest; length++) {
        const struct key_set *boards = &quotas->by_length[length].boards;
        total += boards->count;
        description->input_digest =
            hash_bytes(description->input_digest, boards->keys.data, boards->keys.size);
    }
    describe_total(description, total);
    tell_shortfalls(generator, quotas);
    bool finished;
    return ((description->quotas = quotas_to_json(quotas)) || error_no_memory(error)) &&
           output_check(generator->output, description, &finished, error) &&
           output_fill(generator->output, generator->job, description,
                       (struct board_source){next_chosen,
                                             .context = &(struct chosen_boards){.quotas = quotas}},
                       error);
}

// The trials have a journal of their own, from which a resumed run chooses the same boards again.
bool generate_by_length(struct generator *generator, struct error *error)
{
    const struct request *request = generator->request;
    json_t *options = generator->description.options;
    if (json_object_set_new(options, "lengths",
                            json_sprintf("%d-%d", request->shortest, request->longest)) != 0 ||
        !describe_number(options, "per_length", request->per_length))
        return error_no_memory(error);
    char *trials_path =
        request->output ? path_with_suffix(request->output, TRIALS_SUFFIX, error) : NULL;
    struct quotas quotas = {0};
    bool finished;
    bool done =
        (trials_path || !request->output) && check_before_searching(generator, &finished, error) &&
        (finished ||
         (request->dry_run ? dry_run(generator->request, generator->console, &generator->method,
                                     &generator->description, generator->output, NULL, error)
                           : choose_boards(generator, &quotas, trials_path, error) &&
                                 record_chosen(generator, &quotas, error) &&
                                 (!trials_path || remove_file(trials_path, error))));
    free(trials_path);
    quotas_free(&quotas);
    return done;
}
