#include "job/forecast.h"

#include <stdlib.h>

#include "base/clock.h"
#include "results/segment.h"

// A sample is made of runs of consecutive boards, since neighbours in an input compress together.
enum { FIRST_SAMPLE = 2, MOST_GROWTH = 8, MOST_RUNS = 256, MOST_PACKED = 4 * SEGMENT_BOARDS };

// HDF5's headers and the first node of each chunk index, and the attributes.
enum { BYTES_PER_ARRAY = 3000, BYTES_PER_FILE = 10000 };

// A log of answers is removed when all of it is packed, so a rank has two or so at a time. Each has
// a sixteenth of the rank's boards, or four segments if that is more.
#define SHARE_IN_LOGS (2.0 / 16)
enum { LEAST_IN_LOGS = 2 * 4 * SEGMENT_BOARDS };

struct sample {
    const struct description *description;
    struct board_source source;
    uint64_t size, solved;
    double nodes, squares; // of each board, which vary as its time does: their sum, and of squares
    struct bytes answers;  // encoded; of those to pack
    uint64_t kept;
};

static uint64_t share_of(uint64_t whole, uint64_t part, uint64_t parts)
{
    return whole / parts * part + whole % parts * part / parts;
}

// Each run of the sample lies in the middle of its own stretch of the input.
static enum supply next_board(void *context, struct answer *answer, struct error *error)
{
    const struct sample *sample = context;
    const struct description *description = sample->description;
    uint64_t place = answer->number, runs = sample->size < MOST_RUNS ? sample->size : MOST_RUNS;
    uint64_t run = place * runs / sample->size;
    answer->number = description->first_board + place +
                     share_of(description->board_count - sample->size, 2 * run + 1, 2 * runs);
    enum supply given = board_source_next(&sample->source, &description->puzzle, answer, error);
    answer->number = place;
    return given;
}

static bool take_answer(void *context, const struct answer *answer, struct error *error)
{
    struct sample *sample = context;
    double nodes = (double)answer_effort(answer).generated;
    sample->nodes += nodes;
    sample->squares += nodes * nodes;
    // An even share of every run.
    uint64_t run_length = (sample->size + MOST_RUNS - 1) / MOST_RUNS;
    if (sample->solved++ % run_length < MOST_PACKED / MOST_RUNS) {
        answer_encode(answer, sample->description->puzzle.shape, &sample->answers);
        sample->kept++;
    }
    return !sample->answers.failed || error_no_memory(error);
}

/** The bytes that the first `count` answers pack to; negative if memory ran out. */
static double packed_size(const struct sample *sample, uint64_t count)
{
    const struct description *description = sample->description;
    struct array_rows rows;
    struct chunk_packer packer = {0};
    struct answer answer = {0};
    struct bytes packed = {0};
    struct cursor answers = cursor_over(&sample->answers);
    struct index_entry entry = {ENTRY_SEGMENT, .segment = 0};
    rows_init(&rows, description);
    for (uint64_t first = 0; first < count; first += SEGMENT_BOARDS, entry.segment++) {
        rows_restart(&rows, first, entry.start.iterations);
        entry.summary = (struct summary){0};
        while (entry.summary.boards < SEGMENT_BOARDS && first + entry.summary.boards < count &&
               !(packed.failed |= !answer_decode(&answers, description->puzzle.shape, &answer))) {
            rows_add_answer(&rows, &answer);
            summary_add_answer(&entry.summary, &answer, &description->contents);
        }
        segment_pack(&packer, &rows, &entry, NULL, &packed);
        entry.start = ragged_sum(entry.start, entry.summary.rows);
    }
    double size = packed.failed ? -1 : (double)packed.size;
    bytes_free(&packed);
    answer_free(&answer);
    chunk_packer_free(&packer);
    rows_free(&rows);
    return size;
}

static bool measure_packing(struct forecast *forecast, const struct sample *sample,
                            struct error *error)
{
    double kept = (double)sample->kept, before = cpu_seconds();
    double all = packed_size(sample, sample->kept);
    forecast->cpu_seconds += (cpu_seconds() - before) / kept;
    // What packing one board takes is nearly all headers, which a whole segment shares.
    double one = packed_size(sample, 1);
    forecast->answer_bytes = (double)sample->answers.size / kept;
    forecast->packed_bytes = kept > 1 ? (all - one) / (kept - 1) : forecast->answer_bytes;
    return (all >= 0 && one >= 0) || error_no_memory(error);
}

static bool solve_sample(struct sample *sample, struct sampler *sampler, struct error *error)
{
    sample->solved = sample->kept = sample->answers.size = 0;
    sample->nodes = sample->squares = 0;
    struct batch batch = {.count = sample->size,
                          .labelling = contents_labelling(&sample->description->contents),
                          .source = {next_board, .context = sample},
                          .sink = {.take = take_answer, .context = sample}};
    return sampler_solve(sampler, &batch, error);
}

static double relative_error(const struct sample *sample)
{
    double count = (double)sample->solved, share = count / (double)sample->description->board_count;
    if (count < 2 || sample->nodes <= 0)
        return 0;
    double spread = sample->squares * count / (sample->nodes * sample->nodes) - 1;
    return sqrt(fmax(spread, 0) / (count - 1) * (1 - share));
}

bool forecast_from_sample(struct forecast *forecast, struct sampler *sampler,
                          const struct description *description, struct board_source source,
                          uint64_t most, struct error *error)
{
    most = most < description->board_count ? most : description->board_count;
    if (most == 0)
        return true;
    struct sample sample = {description, source, .size = 0};
    double end = clock_seconds() + sampler->seconds;
    bool solved = true;
    for (double size = FIRST_SAMPLE;
         solved && sample.size < most && size > 1.5 * (double)sample.size;) {
        double began = clock_seconds();
        sample.size = size < (double)most ? (uint64_t)size : most;
        solved = solve_sample(&sample, sampler, error);
        double now = clock_seconds();
        size = (double)sample.size * fmin(MOST_GROWTH, (end - now) / (now - began));
    }
    forecast->sampled = sample.solved;
    forecast->is_lower_bound = sampler->is_cut_short;
    forecast->is_of_random_boards = !source.next;
    forecast->cpu_seconds = sampler->cpu_seconds / (double)sample.solved;
    forecast->relative_error = relative_error(&sample);
    solved = solved && measure_packing(forecast, &sample, error);
    bytes_free(&sample.answers);
    return solved;
}

double forecast_file_bytes(const struct forecast *forecast, const struct description *description)
{
    double bytes = BYTES_PER_FILE + forecast->packed_bytes * (double)description->board_count;
    for (enum array array = 0; array < ARRAYS; array++)
        bytes += layout_of(array, description).path ? BYTES_PER_ARRAY : 0;
    return bytes;
}

double forecast_two_copies_bytes(const struct forecast *forecast,
                                 const struct description *description)
{
    return forecast_file_bytes(forecast, description) +
           forecast->packed_bytes * (double)description->board_count;
}

double forecast_peak_bytes(const struct forecast *forecast, const struct description *description,
                           uint64_t kept)
{
    double left = fmax((double)description->board_count - (double)kept, 0);
    double in_logs = fmin(left, fmax(SHARE_IN_LOGS * left, LEAST_IN_LOGS));
    return forecast_two_copies_bytes(forecast, description) + forecast->answer_bytes * in_logs +
           forecast->extra_bytes;
}
