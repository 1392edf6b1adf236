// What a run will cost, from a sample of its boards that is really solved and packed.
#pragma once

#include "job/sampler.h"

#define FULL_SAMPLE_SECONDS 3.0
enum { MOST_IN_FULL_SAMPLE = 1 << 18 };

struct forecast {
    uint64_t sampled;    // boards
    bool is_lower_bound; // some took too long to finish
    bool is_of_random_boards;
    // For each board.
    double cpu_seconds;
    double relative_error; // the standard error of that mean, over the mean
    double packed_bytes;   // in the results file
    double answer_bytes;   // in a log, until it is packed
    // For the whole run.
    double extra_cpu_seconds, extra_bytes; // of the search for boards of given lengths
    double listed_boards;                  // the most that its enumeration holds at once
};

/** Takes ever larger samples, spread evenly over the description's boards, until the sampler's time
 *  is used or one has `most` boards. The last one counts. `source` gives boards in any order. */
bool forecast_from_sample(struct forecast *forecast, struct sampler *sampler,
                          const struct description *description, struct board_source source,
                          uint64_t most, struct error *error);

/** Of the finished results file. */
double forecast_file_bytes(const struct forecast *forecast, const struct description *description);
/** What every run holds at its end: the new file, and each board once more, packed in a log or in
 *  the old file. */
double forecast_two_copies_bytes(const struct forecast *forecast,
                                 const struct description *description);
/** The most that the output and its side files take at once, if the run goes on from a results file
 *  with `kept` boards. */
double forecast_peak_bytes(const struct forecast *forecast, const struct description *description,
                           uint64_t kept);
