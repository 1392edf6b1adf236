#include "job/store_worker.h"

#include "store/description_json.h"

#include <errno.h>
#include <libgen.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Each pack task takes a few megabytes and frees them. If malloc gave them back to the system, the
// next would spend a fifth of its time on page faults. This runs before main(), on one thread.
__attribute__((constructor(101))) static void keep_freed_memory(void)
{
    enum { KEPT_BYTES = 32 << 20 };
    mallopt(M_MMAP_THRESHOLD, KEPT_BYTES);
    mallopt(M_TRIM_THRESHOLD, KEPT_BYTES);
}

void store_setup_encode(const struct side_files *files, const struct description *description,
                        const struct sources *sources, const struct board_source *boards,
                        struct bytes *setup)
{
    // Other ranks may have another working folder.
    char *folder = files->output[0] == '/' ? NULL : getcwd(NULL, 0);
    char *text = description_to_json(description);
    setup->failed |= !text;
    bytes_put_sized(setup, files->output, strlen(files->output));
    bytes_put_sized(setup, folder, folder ? strlen(folder) : 0);
    bytes_put_count(setup, files->tag);
    bytes_put_sized(setup, text, text ? strlen(text) : 0);
    bytes_put_count(setup, boards->next == NULL);
    sources_encode(sources, setup);
    free(text);
    free(folder);
}

void order_range(struct bytes *order, struct range range, double sync_gap)
{
    bytes_put_count(order, range.first);
    bytes_put_count(order, range.count);
    bytes_put_real(order, sync_gap);
}

static struct range open_range(void *context, struct cursor *order)
{
    struct store_worker *worker = context;
    struct range range = {.first = cursor_count(order)};
    range.count = cursor_count(order);
    worker->sync_gap = cursor_real(order);
    return range;
}

void order_board(struct bytes *order, const struct answer *answer, struct shape shape)
{
    bytes_put(order, answer->board.tiles, (size_t)shape_cells(shape));
    bytes_put_sized(order, answer->id.data, answer->id.size);
}

static void begin_board(void *context, struct cursor *order, const struct search_config *config,
                        struct board_search *search)
{
    const struct store_worker *worker = context;
    struct answer *answer = &search->answer;
    answer->id.size = 0;
    if (worker->is_seeded) {
        answer->board = seeded_board(&worker->description.seeded, &config->puzzle, answer->number);
    } else {
        size_t cells = (size_t)shape_cells(config->puzzle.shape);
        const uint8_t *tiles = cursor_take(order, cells);
        struct cursor id = cursor_sized(order);
        answer->board = config->puzzle.goal;
        if (tiles)
            memcpy(answer->board.tiles, tiles, cells);
        bytes_put(&answer->id, id.data, id.size);
    }
    answer_reset(answer);
    board_search_begin(search, config, contents_labelling(&worker->description.contents));
}

static void add_part(struct bytes *receipt, enum receipt_part part, struct cursor contents)
{
    receipt->failed |= contents.failed;
    if (contents.size) {
        bytes_put_count(receipt, part);
        bytes_put_sized(receipt, contents.data, contents.size);
    }
}

static struct cursor longest_answer(struct cursor answers)
{
    struct cursor longest = {0}, encoded;
    for (uint64_t number; cursor_has_more(&answers) && answer_skip(&answers, &number, &encoded);)
        longest = encoded.size > longest.size ? encoded : longest;
    return longest;
}

static bool keep(void *context, struct cursor answers, struct bytes *receipt, struct error *error)
{
    struct store_worker *worker = context;
    struct bytes entries = {0};
    bool kept = log_writer_add_answers(&worker->logs, answers, &entries, error);
    add_part(receipt, RECEIPT_ENTRIES, cursor_over(&entries));
    if (!puzzle_has_unit_costs(&worker->description.puzzle))
        add_part(receipt, RECEIPT_DEEPEST, longest_answer(answers));
    bytes_free(&entries);
    return kept;
}

void order_pack(struct bytes *order, uint64_t segment, struct ragged_rows start,
                struct cursor entries)
{
    bytes_put_count(order, segment);
    bytes_put_count(order, start.iterations);
    bytes_put_count(order, start.path);
    bytes_put_sized(order, entries.data, entries.size);
}

// A stop ends it between two segments.
static bool pack(void *context, int thread, struct cursor order, struct poller *poller,
                 struct bytes *receipt, struct error *error)
{
    struct store_worker *worker = context;
    struct segment_reader **reader = &worker->readers[thread];
    struct bytes packed = {0}, entries = {0};
    if (!*reader)
        *reader =
            segment_reader_create(&worker->files, &worker->description, &worker->sources, error);
    bool done = *reader;
    while (done && cursor_has_more(&order) && poller_poll(poller)) {
        uint64_t segment = cursor_count(&order);
        struct ragged_rows start = {.iterations = cursor_count(&order)};
        start.path = cursor_count(&order);
        done = segment_reader_pack(*reader, segment, start, cursor_sized(&order), poller, &packed,
                                   error) &&
               (!packed.size ||
                log_writer_add_segment(&worker->logs, cursor_over(&packed), &entries, error));
        add_part(receipt, RECEIPT_DAMAGED, cursor_over(&(*reader)->damaged));
    }
    add_part(receipt, RECEIPT_ENTRIES, cursor_over(&entries));
    bytes_free(&packed);
    bytes_free(&entries);
    // Only an open source file is worth the memory of keeping it between tasks.
    if (*reader && !(*reader)->sources.file) {
        segment_reader_destroy(*reader);
        *reader = NULL;
    }
    return done;
}

// Other nodes can read a frame only after a sync, so an idle thread may be waiting for one.
static void poll_logs(void *context, bool has_idle_thread, struct bytes *receipt)
{
    struct store_worker *worker = context;
    struct bytes news = {0};
    struct error error;
    double gap = worker->ranks == 1 ? SYNC_SECONDS : has_idle_thread ? 0 : worker->sync_gap;
    if (!log_writer_poll(&worker->logs, gap, &news, &error))
        add_part(receipt, RECEIPT_FAILURE,
                 (struct cursor){(const uint8_t *)error.message, strlen(error.message), false});
    add_part(receipt, RECEIPT_SYNCED, cursor_over(&news));
    bytes_free(&news);
}

static bool take_setup(struct store_worker *worker, struct cursor setup)
{
    struct cursor output = cursor_sized(&setup), folder = cursor_sized(&setup);
    if (setup.failed)
        return false;
    int folder_size = worker->rank ? (int)folder.size : 0;
    snprintf(worker->files.output, PATH_MAX, "%.*s%s%.*s", folder_size, (const char *)folder.data,
             folder_size ? "/" : "", (int)output.size, (const char *)output.data);
    worker->files.tag = cursor_count(&setup);
    struct cursor text = cursor_sized(&setup);
    worker->is_seeded = cursor_count(&setup);
    return description_from_json((const char *)text.data, text.size, &worker->description) &&
           sources_decode(&setup, &worker->sources);
}

static bool sees_folder(const struct store_worker *worker, struct error *error)
{
    char path[PATH_MAX], host[HOST_NAME_MAX + 1] = "";
    log_path(&worker->files, (struct log_name){worker->files.tag, 0, FIRST_ANSWERS_SERIAL}, path);
    if (access(path, R_OK) == 0 && access(dirname(path), W_OK) == 0)
        return true;
    const char *cause = strerror(errno);
    gethostname(host, sizeof host - 1);
    return error_refuse(
        error,
        "rank %d, on %s, cannot use the folder of %s (%s); every rank writes there, "
        "so name an output on a file system that all nodes share",
        worker->rank, host, worker->files.output, cause);
}

struct store_worker *store_worker_open(struct cursor setup, int rank, int ranks, int threads,
                                       struct error *error)
{
    struct store_worker *worker = malloc(sizeof *worker);
    if (!worker) {
        (void)error_no_memory(error);
        return NULL;
    }
    *worker = (struct store_worker){{open_range, begin_board, keep, pack, poll_logs, worker},
                                    .rank = rank,
                                    .ranks = ranks,
                                    .threads = threads,
                                    .sync_gap = SYNC_SECONDS,
                                    .readers = (struct segment_reader **)calloc(
                                        (size_t)threads, sizeof(struct segment_reader *))};
    bool is_set_up = (worker->readers && take_setup(worker, setup)) || error_no_memory(error);
    log_writer_init(&worker->logs, &worker->files, &worker->description, rank, ranks);
    if (is_set_up && (rank ? sees_folder(worker, error) : log_writer_open(&worker->logs, error)))
        return worker;
    store_worker_close(worker);
    return NULL;
}

void store_worker_close(struct store_worker *worker)
{
    if (!worker)
        return;
    for (int thread = 0; worker->readers && thread < worker->threads; thread++)
        segment_reader_destroy(worker->readers[thread]);
    free((void *)worker->readers);
    log_writer_free(&worker->logs);
    sources_free(&worker->sources);
    description_free(&worker->description);
    free(worker);
}
