#include "results/store_view.h"

#include <stdlib.h>

#include "base/files.h"
#include "store/recovery.h"

// Any other file of that name is one that the run will replace.
static bool add_results(struct store_view *view, struct error *error)
{
    const char *path = view->index.files.output;
    struct description found;
    struct history history;
    struct error ignored;
    struct results_reader *reader = results_reader_open(path, &found, &history, &ignored);
    bool added = !reader || !description_leads_to(&found, &view->index.description, &ignored) ||
                 sources_add(&view->sources, path, &found) || error_no_memory(error);
    results_reader_close(reader);
    description_free(&found);
    history_free(&history);
    return added;
}

static struct store_view *read_view(const struct side_files *files,
                                    const struct description *description, struct error *error)
{
    char journal[PATH_MAX];
    struct store_view *view = calloc(1, sizeof *view);
    if (!view) {
        (void)error_no_memory(error);
        return NULL;
    }
    index_init(&view->index, files);
    view->index.description = description_copy(description);
    side_path(files, JOURNAL_SUFFIX, journal);
    if (index_recover(&view->index, path_exists(journal) ? journal : NULL, NULL, error) &&
        add_results(view, error))
        return view;
    store_view_close(view);
    return NULL;
}

// A job that starts or ends meanwhile removes files, which looks like damage.
struct store_view *store_view_open(const struct side_files *files,
                                   const struct description *description, struct error *error)
{
    struct store_view *view = read_view(files, description, &(struct error){0});
    if (view && !view->index.damaged_bytes)
        return view;
    store_view_close(view);
    return read_view(files, description, error);
}

void store_view_close(struct store_view *view)
{
    if (!view)
        return;
    index_free(&view->index);
    sources_free(&view->sources);
    free(view);
}

uint64_t store_view_end(const struct store_view *view)
{
    uint64_t in_sources = (view->sources.rows + SEGMENT_BOARDS - 1) / SEGMENT_BOARDS;
    return in_sources > index_end(&view->index) ? in_sources : index_end(&view->index);
}

static uint32_t mark(const struct store_view *view, uint64_t segment, bool has[SEGMENT_BOARDS])
{
    return index_mark(&view->index, segment, sources_in_segment(&view->sources, segment), has);
}

uint64_t store_view_boards_done(const struct store_view *view)
{
    bool has[SEGMENT_BOARDS];
    uint64_t done = 0;
    for (uint64_t segment = 0; segment < store_view_end(view); segment++)
        done += mark(view, segment, has);
    return done;
}

static bool load(struct store_cursor *cursor, uint64_t segment, struct error *error)
{
    const struct store_view *view = cursor->newer ? cursor->newer : cursor->view;
    const struct store_index *index = &view->index;
    return (cursor->reader || (cursor->reader = segment_reader_create(
                                   &index->files, &index->description, &view->sources, error))) &&
           segment_reader_load(cursor->reader, segment, index_entries(index, segment), error);
}

bool store_cursor_load(struct store_cursor *cursor, uint64_t segment, struct error *error)
{
    const struct store_index *index = &cursor->view->index;
    mark(cursor->view, segment, cursor->has);
    cursor->board = 0;
    if (load(cursor, segment, &(struct error){0}) && !cursor->reader->damaged.size)
        return true;
    store_cursor_free(cursor);
    if (!(cursor->newer = store_view_open(&index->files, &index->description, error)) ||
        !load(cursor, segment, error))
        return false;
    struct cursor damaged = cursor_over(&cursor->reader->damaged);
    for (struct index_entry entry; entry_next(&damaged, &entry);)
        cursor->damaged_bytes += entry.size;
    return true;
}

bool store_cursor_next(struct store_cursor *cursor, struct answer *answer, struct error *error)
{
    for (; cursor->reader && cursor->board < SEGMENT_BOARDS; cursor->board++)
        if (cursor->has[cursor->board] && segment_reader_has(cursor->reader, cursor->board))
            return segment_reader_answer(cursor->reader, cursor->board++, answer, error);
    return false;
}

void store_cursor_free(struct store_cursor *cursor)
{
    segment_reader_destroy(cursor->reader);
    store_view_close(cursor->newer);
    cursor->reader = NULL;
    cursor->newer = NULL;
}
