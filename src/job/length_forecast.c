#include "job/length_forecast.h"

#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "dataset/enumeration.h"
#include "dataset/length_sampler.h"
#include "job/describe.h"

enum { FIRST_WANTED = 4, MOST_WANTED = 4096, GROWTH = 4 };
#define SECONDS_TO_LIST_A_BOARD 4e-7 // measured on 4x4, up to length 22

/** Of some trials. */
struct trial_cost {
    double nodes, journal_bytes;
};

struct length_sample {
    const struct request *request;
    struct sampler *sampler;
    struct quotas quotas;
    struct length_sampler *trials;
    struct bytes encoded;
    // Of the last search.
    uint64_t wanted;
    struct trial_cost all, by_stream[STREAMS];
    double hits[LONGEST_QUOTA_LENGTH + 1]; // trials that had the length, in its own stream
};

static void add_cost(struct trial_cost *sum, struct trial_cost cost, double times)
{
    sum->nodes += times * cost.nodes;
    sum->journal_bytes += times * cost.journal_bytes;
}

static enum supply next_trial(void *context, struct answer *answer, struct error *error)
{
    const struct length_sample *sample = context;
    answer->id.size = 0;
    return sample->sampler->is_cut_short
               ? SUPPLY_ENDED
               : length_sampler_next(sample->trials, &answer->board, error);
}

static bool record_trial(void *context, const struct answer *answer, struct error *error)
{
    struct length_sample *sample = context;
    sample->encoded.size = 0;
    answer_encode(answer, sample->quotas.puzzle->shape, &sample->encoded);
    struct trial_cost cost = {(double)answer_effort(answer).generated,
                              (double)sample->encoded.size};
    int length = (int)answer->moves.size, stream = length_sampler_record(sample->trials, length);
    add_cost(&sample->all, cost, 1);
    add_cost(&sample->by_stream[stream], cost, 1);
    if (length <= sample->quotas.longest && sample->quotas.by_length[length].stream == stream)
        sample->hits[length]++;
    return !sample->encoded.failed || error_no_memory(error);
}

// Enumeration does not depend on the quota here, so it is done once.
static bool search_for(struct length_sample *sample, uint64_t wanted, struct error *error)
{
    struct quotas *quotas = &sample->quotas;
    sample->wanted = wanted;
    for (int length = quotas->shortest; length <= quotas->longest; length++) {
        struct quota *quota = &quotas->by_length[length];
        if (quota->method == BY_ENUMERATION)
            continue;
        key_set_free(&quota->boards);
        quota->wanted = wanted;
        quota->is_closed = false;
    }
    sample->all = (struct trial_cost){0};
    memset(sample->by_stream, 0, sizeof sample->by_stream);
    memset(sample->hits, 0, sizeof sample->hits);
    struct batch batch = {.count = BATCH_UNCOUNTED,
                          .source = {next_trial, .context = sample},
                          .sink = {.take = record_trial, .context = sample}};
    bool searched = (sample->trials = length_sampler_create(quotas, error)) &&
                    sampler_solve(sample->sampler, &batch, error);
    length_sampler_free(sample->trials);
    return searched;
}

static bool search_in_rounds(struct length_sample *sample, uint64_t most, struct error *error)
{
    double end = clock_seconds() + 2 * sample->sampler->seconds;
    for (uint64_t wanted = FIRST_WANTED;; wanted *= GROWTH) {
        double began = clock_seconds();
        if (!search_for(sample, wanted < most ? wanted : most, error))
            return false;
        double now = clock_seconds();
        if (wanted >= most || sample->sampler->is_cut_short || now + GROWTH * (now - began) > end)
            return true;
    }
}

/** How many boards of a length the real run should find. */
static uint64_t expected_boards(const struct length_sample *sample, int length)
{
    const struct quota *quota = &sample->quotas.by_length[length];
    uint64_t wanted = sample->request->per_length;
    if (quota->method == BY_ENUMERATION)
        return quota->existing < wanted ? quota->existing : wanted;
    if (quota->is_closed && quota->boards.count < quota->wanted)
        return quota->boards.count;
    return quota->likely < (double)wanted ? (uint64_t)quota->likely : wanted;
}

// The boards that were found stand for all of their length, and for longer ones that none was of.
static enum supply next_board(void *context, struct answer *answer, struct error *error)
{
    const struct length_sample *sample = context;
    const struct quotas *quotas = &sample->quotas;
    const struct key_set *boards = NULL;
    (void)error;
    uint64_t end = 0;
    for (int length = quotas->shortest; length <= quotas->longest && end <= answer->number;
         length++) {
        end += expected_boards(sample, length);
        boards =
            quotas->by_length[length].boards.count ? &quotas->by_length[length].boards : boards;
    }
    answer->id.size = 0;
    answer->board = quotas->puzzle->goal;
    if (boards)
        memcpy(answer->board.tiles, key_set_key(boards, answer->number % boards->count),
               boards->key_size);
    return SUPPLY_READY;
}

// A stream goes on until the rarest of its lengths has its boards.
static struct trial_cost expected_cost(const struct length_sample *sample)
{
    double times[STREAMS] = {0};
    for (int length = sample->quotas.shortest; length <= sample->quotas.longest; length++) {
        struct quota real = sample->quotas.by_length[length];
        real.wanted = expected_boards(sample, length);
        if (sample->hits[length] > 0)
            times[real.stream] =
                fmax(times[real.stream], (double)quota_from_trials(&real) / sample->hits[length]);
    }
    struct trial_cost cost = {0};
    for (int stream = 0; stream < STREAMS; stream++)
        add_cost(&cost, sample->by_stream[stream], fmax(times[stream], 1));
    return cost;
}

// Enumeration goes up to the longest length whose trials cannot fill it, and holds three layers.
static void add_enumeration(const struct length_sample *sample, struct forecast *forecast)
{
    const struct quota *quotas = sample->quotas.by_length;
    int last = sample->quotas.longest;
    for (; last >= sample->quotas.shortest; last--) {
        struct quota real = quotas[last];
        real.wanted = sample->request->per_length;
        if (quota_from_trials(&real) < real.wanted)
            break;
    }
    for (int length = 0; last >= sample->quotas.shortest && length <= last; length++) {
        forecast->extra_cpu_seconds += SECONDS_TO_LIST_A_BOARD * quotas[length].likely;
        forecast->listed_boards += length > last - 3 ? quotas[length].likely : 0;
    }
}

static bool is_not_stopped(void *context, double share_done)
{
    (void)share_done;
    return !atomic_load(((const struct sampler *)context)->console.stop);
}

bool forecast_from_lengths(struct forecast *forecast, struct sampler *sampler,
                           const struct request *request, struct description *description,
                           struct error *error)
{
    struct length_sample sample = {request, sampler, .trials = NULL};
    struct quotas *quotas = &sample.quotas;
    uint64_t most = request->per_length < MOST_WANTED ? request->per_length : MOST_WANTED;
    bool sampled = quotas_init(quotas, &description->puzzle, request->shortest, request->longest,
                               most, request->seed, error) &&
                   enumerate_small_layers(
                       quotas, (struct enumeration_watch){is_not_stopped, sampler}, error) &&
                   search_in_rounds(&sample, most, error);
    if (sampled) {
        uint64_t total = 0;
        for (int length = request->shortest; length <= request->longest; length++) {
            total += expected_boards(&sample, length);
        }
        describe_total(description, total);
        struct trial_cost cost = expected_cost(&sample);
        forecast->extra_cpu_seconds = sampler->cpu_seconds * cost.nodes / fmax(sample.all.nodes, 1);
        forecast->extra_bytes = cost.journal_bytes;
        add_enumeration(&sample, forecast);
        // Repeated boards would compress too well.
        uint64_t distinct = sample.wanted * (uint64_t)(request->longest - request->shortest + 1);
        sampled = forecast_from_sample(forecast, sampler, description,
                                       (struct board_source){next_board, .context = &sample},
                                       distinct, error);
    }
    bytes_free(&sample.encoded);
    quotas_free(quotas);
    return sampled;
}
