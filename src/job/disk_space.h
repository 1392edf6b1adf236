// Whether a run's output will fit the disk that it is on.
#pragma once

#include "job/forecast.h"
#include "job/previous_output.h"

/** A run with -o, and what it has found there. */
struct planned_output {
    const struct description *description;
    const struct previous_output *previous;
    bool keeps_results, keeps_journal;
};

struct disk_space {
    double peak;  // of the output and its side files
    double taken; // by them now, and so there for the run
    double free;  // infinite if the file system does not say
};

struct disk_space disk_space_of(const struct planned_output *output,
                                const struct forecast *forecast);

/** Refuses, with the figures, a run that would not fit even if the forecast were well too high. */
bool disk_space_check(const struct planned_output *output, const struct forecast *forecast,
                      struct error *error);
/** The same from samples of its own: none for a small run, else a brief one, and a full one if that
 *  leaves a doubt. */
bool disk_space_sample_and_check(const struct planned_output *output, const struct engine *engine,
                                 const struct search_config *config, struct board_source source,
                                 const struct console *console, struct error *error);

struct size_text {
    char text[32];
};

/** Such as "54.1 GB", in powers of 1,000. */
struct size_text size_text(double bytes);
