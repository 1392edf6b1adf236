#include "job/disk_space.h"

#include <dirent.h>
#include <inttypes.h>
#include <libgen.h>
#include <math.h>

#include "base/files.h"
#include "results/segment.h"

// The shares of a forecast that a run is sure to take. Boards that are not random can repeat over
// longer stretches than a sample has, and then compress better than it does.
#define SURE_SHARE_OF_RANDOM 0.8
#define SURE_SHARE_OF_OTHERS 0.5
#define BRIEF_SECONDS 0.3

enum { MOST_IN_BRIEF_SAMPLE = 1024, GENEROUS_BOARD_BYTES = 1 << 16 };

struct size_text size_text(double bytes)
{
    static const char *const units[] = {"bytes", "kB", "MB", "GB", "TB", "PB", "EB"};
    size_t unit = 0;
    for (; bytes >= 999.5 && unit + 1 < sizeof units / sizeof *units; unit++)
        bytes /= 1000;
    struct size_text size;
    snprintf(size.text, sizeof size.text, "%.3g %s", bytes, units[unit]);
    return size;
}

static double free_bytes_beside(const char *path)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", path);
    uint64_t bytes = free_disk_bytes(dirname(folder));
    return bytes == UINT64_MAX ? INFINITY : (double)bytes;
}

// Whatever is there is either part of the run or discarded by it.
static double bytes_taken(const struct previous_output *previous)
{
    char path[PATH_MAX];
    double bytes = (double)(file_size(previous->results_path) + file_size(previous->journal_path));
    DIR *folder = opendir(side_path(&previous->files, STORE_SUFFIX, path));
    struct stat status;
    for (struct dirent *entry; folder && (entry = readdir(folder));)
        if (fstatat(dirfd(folder), entry->d_name, &status, 0) == 0 && S_ISREG(status.st_mode))
            bytes += (double)status.st_size;
    if (folder)
        closedir(folder);
    return bytes;
}

struct disk_space disk_space_of(const struct planned_output *output,
                                const struct forecast *forecast)
{
    const struct previous_output *previous = output->previous;
    uint64_t kept = output->keeps_results ? previous->results.description.board_count : 0;
    return (struct disk_space){forecast_peak_bytes(forecast, output->description, kept),
                               bytes_taken(previous), free_bytes_beside(previous->results_path)};
}

// Leaves out the logs of answers, which depend on timing, and the trials of `--lengths`.
static double least_peak(const struct planned_output *output, const struct forecast *forecast)
{
    return (forecast->is_of_random_boards ? SURE_SHARE_OF_RANDOM : SURE_SHARE_OF_OTHERS) *
           forecast_two_copies_bytes(forecast, output->description);
}

// Less than a segment packs worse than the run will, and a few boards may all be unusual.
static double weight_of_sample(const struct planned_output *output, const struct forecast *forecast)
{
    double enough = fmin(SEGMENT_BOARDS, (double)output->description->board_count);
    return (double)forecast->sampled < enough ? sqrt((double)forecast->sampled / enough) : 1;
}

bool disk_space_check(const struct planned_output *output, const struct forecast *forecast,
                      struct error *error)
{
    struct disk_space disk = disk_space_of(output, forecast);
    return weight_of_sample(output, forecast) * least_peak(output, forecast) <=
               disk.free + disk.taken ||
           error_refuse(error,
                        "%s will not fit: its %" PRIu64 " boards take about %s, and %s while it is "
                        "being made, but there is room for %s; name another folder, or make it "
                        "smaller with --shard or --omit",
                        output->previous->results_path, output->description->board_count,
                        size_text(forecast_file_bytes(forecast, output->description)).text,
                        size_text(disk.peak).text, size_text(disk.free + disk.taken).text);
}

bool disk_space_sample_and_check(const struct planned_output *output, const struct engine *engine,
                                 const struct search_config *config, struct board_source source,
                                 const struct console *console, struct error *error)
{
    const struct description *description = output->description;
    double room = free_bytes_beside(output->previous->results_path) + bytes_taken(output->previous);
    if ((double)description->board_count * GENEROUS_BOARD_BYTES < room)
        return true;
    struct sampler sampler;
    struct forecast forecast = {0};
    bool fits =
        sampler_open(&sampler, engine, config, 1, BRIEF_SECONDS, console, error) &&
        forecast_from_sample(&forecast, &sampler, description, source, MOST_IN_BRIEF_SAMPLE, error);
    sampler_close(&sampler);
    if (fits && least_peak(output, &forecast) > room) {
        fits = sampler_open(&sampler, engine, config, 1, FULL_SAMPLE_SECONDS, console, error) &&
               forecast_from_sample(&forecast, &sampler, description, source, MOST_IN_FULL_SAMPLE,
                                    error) &&
               disk_space_check(output, &forecast, error);
        sampler_close(&sampler);
    }
    // The run itself will heed a stop, and say what it has done.
    return fits || error->fault == FAULT_STOPPED;
}
