#include "commands/report_progress.h"

#include "results/run_names.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_SHARD_ROWS = 20 };

struct shard {
    int number;
    bool is_finished, is_named;
    uint64_t done, boards;
    const char *path;
};

static bool count_done(struct stored *run, struct shard *shard)
{
    struct error error;
    if (shard->is_finished)
        run->results = results_reader_reopen(shard->path, &run->description, &run->history, &error);
    return (run->results || (!shard->is_finished && stored_open(run, shard->path, &error))) &&
           stored_count(run, &shard->done, &error);
}

/** False if the file is no shard of that job array. */
static bool add_shard(struct bytes *shards, const char *path, bool is_named,
                      const struct description *first)
{
    struct shard shard = {.is_finished = !stored_is_unfinished(path), is_named, .path = path};
    struct stored run = {0};
    bool belongs = count_done(&run, &shard) && run.description.shards == first->shards &&
                   description_same_run(&run.description, first, &(struct error){0});
    shard.number = run.description.shard;
    shard.boards = run.description.board_count;
    if (belongs)
        bytes_put(shards, &shard, sizeof shard);
    stored_close(&run);
    return belongs;
}

// Of two files of one shard, the one that was named comes first, and else the one that has more.
static int compare_shards(const void *first, const void *second)
{
    const struct shard *one = first, *other = second;
    if (one->number != other->number)
        return one->number - other->number;
    if (one->is_named != other->is_named)
        return other->is_named - one->is_named;
    return (one->done < other->done) - (one->done > other->done);
}

static int sort_and_thin(struct shard *shards, size_t count)
{
    int kept = 0;
    qsort(shards, count, sizeof *shards, compare_shards);
    for (size_t at = 0; at < count; at++)
        if (kept == 0 || shards[at].number != shards[kept - 1].number)
            shards[kept++] = shards[at];
    return kept;
}

static void print_missing(FILE *out, const struct shard *shards, int count, int all)
{
    int ranges = 0;
    for (int at = 0, first = 0; at <= count && ranges <= MOST_SHARD_ROWS; at++) {
        int end = at < count ? shards[at].number : all;
        if (first < end) {
            fputs(ranges++ ? ", " : "  not found: ", out);
            fprintf(out,
                    ranges > MOST_SHARD_ROWS ? "..."
                    : end - first > 1        ? "%d-%d"
                                             : "%d",
                    first, end - 1);
        }
        first = end + (at < count);
    }
    fputs(ranges ? "\n" : "", out);
}

static void print_shards(FILE *out, const struct shard *shards, int count,
                         const struct description *description)
{
    int finished = 0, named = 0, rows = 0;
    uint64_t done = 0, total = description->total_boards;
    for (const struct shard *shard = shards; shard < shards + count; shard++) {
        finished += shard->is_finished;
        named += shard->is_named;
        done += shard->done;
    }
    fprintf(out,
            "Job array   %" PRIu64 " of %" PRIu64 " boards (%.1f%%); %d of %d shards finished\n",
            done, total, total ? floor(1000.0 * (double)done / (double)total) / 10 : 100, finished,
            description->shards);
    for (const struct shard *shard = shards; shard < shards + count; shard++)
        if (!shard->is_finished && rows++ < MOST_SHARD_ROWS)
            fprintf(out, "  shard %d: %" PRIu64 " of %" PRIu64 " boards, in %s\n", shard->number,
                    shard->done, shard->boards, shard->path);
    if (rows > MOST_SHARD_ROWS)
        fprintf(out, "  and %d more unfinished\n", rows - MOST_SHARD_ROWS);
    print_missing(out, shards, count, description->shards);
    if (named < count)
        fprintf(out, "  What follows is of the %d named.\n", named);
    fputc('\n', out);
    fflush(out); // the rest takes reading every answer
}

bool report_shards(FILE *out, const struct stored_set *runs, struct error *error)
{
    const struct description *first = &runs->current.description;
    if (first->shards == 1)
        return true;
    struct run_names names = {0};
    struct bytes list = {0};
    bool listed =
        run_names_add_operands(&names, runs->request->files, runs->request->file_count, error);
    int named = run_names_count(&names);
    listed = listed && run_names_add_siblings(&names, runs->current.path, first->shard, error);
    bool is_one_array = listed;
    for (int at = 0; is_one_array && at < run_names_count(&names); at++)
        is_one_array =
            add_shard(&list, run_names_list(&names)[at], at < named, first) || at >= named;
    listed = listed && (!list.failed || error_no_memory(error));
    struct shard *shards = (struct shard *)(void *)list.data;
    if (listed && is_one_array && shards)
        print_shards(out, shards, sort_and_thin(shards, list.size / sizeof *shards), first);
    bytes_free(&list);
    run_names_free(&names);
    return listed;
}
