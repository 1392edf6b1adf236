#include "results/results_writer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "results/array_reader.h"
#include "results/attributes.h"
#include "results/growing_chunk.h"
#include "results/segment.h"

struct written_array {
    hid_t dataset; // positive while open
    hsize_t extent[2];
    uint64_t rows; // before the chunk
    struct growing_chunk chunk;
};

struct results_writer {
    char *path;
    hid_t file; // positive while open
    struct written_array arrays[ARRAYS];
    uint64_t boards;
    struct ragged_rows ragged;
    const struct results_file *adopted; // has the rows that follow each array's last whole chunk
    struct array_rows rows;             // that are packed here: the few that no segment has
    struct chunk_packer packer;
    struct bytes filtered, packed;
};

static bool check_hdf5(const struct results_writer *writer, struct error *error)
{
    return hdf5_ok() || error_fail(error, "cannot write %s: %s", writer->path, hdf5_cause());
}

static hid_t create_dataset(hid_t file, enum array array, const struct pending_rows *pending)
{
    const struct layout *layout = &pending->layout;
    int rank = layout->is_matrix ? 2 : 1;
    hsize_t size[] = {0, pending->columns}, chunk[] = {layout->chunk_rows, layout->chunk_columns};
    hsize_t most[] = {H5S_UNLIMITED, array == ARRAY_MOVES ? H5S_UNLIMITED : pending->columns};
    hid_t type = hdf5_element_type(layout), space = H5Screate_simple(rank, size, most);
    hid_t link = H5Pcreate(H5P_LINK_CREATE), creation = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_create_intermediate_group(link, true);
    H5Pset_chunk(creation, rank, chunk);
    if (layout->element_size > 1)
        H5Pset_shuffle(creation);
    H5Pset_deflate(creation, Z_BEST_SPEED);
    H5Pset_fletcher32(creation);
    // A later, longer solution widens the array; the earlier rows get no chunks in the new columns.
    if (array == ARRAY_MOVES)
        H5Pset_fill_value(creation, type, &(uint8_t){NO_MOVE});
    hid_t dataset = H5Dcreate2(file, layout->path, type, space, link, creation, H5P_DEFAULT);
    H5Pclose(creation);
    H5Pclose(link);
    H5Sclose(space);
    H5Tclose(type);
    return dataset;
}

static bool create_file(struct results_writer *writer, struct error *error)
{
    hdf5_lock();
    hid_t access = hdf5_file_access();
    writer->file = H5Fcreate(writer->path, H5F_ACC_TRUNC, H5P_DEFAULT, access);
    H5Pclose(access);
    for (enum array array = 0; array < ARRAYS && hdf5_ok(); array++) {
        const struct pending_rows *pending = &writer->rows.arrays[array];
        if (pending->layout.path)
            writer->arrays[array] = (struct written_array){
                create_dataset(writer->file, array, pending), .extent = {0, pending->columns}};
    }
    hdf5_unlock();
    return check_hdf5(writer, error);
}

struct results_writer *
results_writer_create(const char *path, const struct description *description, struct error *error)
{
    struct results_writer *writer = calloc(1, sizeof *writer);
    if (!writer) {
        (void)error_no_memory(error);
        return NULL;
    }
    rows_init(&writer->rows, description);
    writer->path = path_with_suffix(path, "", error);
    if (writer->path && create_file(writer, error))
        return writer;
    results_writer_free(writer);
    return NULL;
}

// Each call takes time, so an array whose length is known gets it at once.
static bool make_room(struct results_writer *writer, enum array array, uint64_t rows,
                      size_t columns, struct error *error)
{
    hsize_t *extent = writer->arrays[array].extent;
    if (rows <= extent[0] && columns <= extent[1])
        return true;
    uint64_t known =
        array_is_in_segments(array)
            ? array_row_at(array, writer->rows.description->board_count, (struct ragged_rows){0})
            : 0;
    rows = rows > known ? rows : known;
    extent[0] = rows > extent[0] ? rows : extent[0];
    extent[1] = columns > extent[1] ? columns : extent[1];
    hdf5_lock();
    H5Dset_extent(writer->arrays[array].dataset, extent);
    hdf5_unlock();
    return check_hdf5(writer, error);
}

static bool write_filtered(struct results_writer *writer, enum array array, size_t column,
                           struct error *error)
{
    const struct written_array *written = &writer->arrays[array];
    hdf5_lock();
    H5Dwrite_chunk(written->dataset, H5P_DEFAULT, 0, (hsize_t[]){written->rows, column},
                   writer->filtered.size, writer->filtered.data);
    hdf5_unlock();
    return check_hdf5(writer, error);
}

// Each plane of a matrix is a chunk of its own.
static bool write_chunk(struct results_writer *writer, enum array array, size_t columns,
                        struct error *error)
{
    struct written_array *written = &writer->arrays[array];
    const struct layout *layout = &writer->rows.arrays[array].layout;
    size_t planes = plane_count(layout, columns), step = layout->is_matrix ? 1 : planes;
    if (!make_room(writer, array, written->rows + written->chunk.rows, columns, error))
        return false;
    for (size_t plane = 0; plane < planes; plane += step) {
        if (!growing_chunk_join(&written->chunk, layout, plane, step,
                                array == ARRAY_MOVES ? NO_MOVE : 0, &writer->packer,
                                &writer->filtered))
            return error_no_memory(error);
        if (!write_filtered(writer, array, plane * layout->chunk_columns, error))
            return false;
    }
    written->rows += written->chunk.rows;
    written->chunk.rows = 0;
    return true;
}

// A segment is whole chunks of /moves, so only the last segment ends inside one.
static bool add_pieces(struct results_writer *writer, enum array array, struct cursor *packed,
                       struct error *error)
{
    struct growing_chunk *chunk = &writer->arrays[array].chunk;
    const struct layout *layout = &writer->rows.arrays[array].layout;
    size_t columns = cursor_count_up_to(packed, MAX_SOLUTION_LENGTH);
    bool fits = !packed->failed && (array == ARRAY_MOVES || columns == layout->chunk_columns);
    for (uint64_t pieces = cursor_count(packed); fits && pieces > 0; pieces--) {
        fits = growing_chunk_add(chunk, layout, plane_count(layout, columns), packed);
        if (fits && (chunk->rows == layout->chunk_rows || array == ARRAY_MOVES) &&
            !write_chunk(writer, array, columns, error))
            return false;
    }
    return fits || error_fail(error, "a packed segment does not fit /%s of %s, or memory ran out",
                              layout->path, writer->path);
}

static bool add_own_rows(struct results_writer *writer, enum array array, struct error *error)
{
    struct pending_rows *pending = &writer->rows.arrays[array];
    const struct written_array *written = &writer->arrays[array];
    writer->packed.size = 0;
    pack_rows(&writer->packer, pending, pending->bytes.size / pending->row_size,
              written->rows + written->chunk.rows, NULL, &writer->packed);
    pending->bytes.size = 0;
    struct cursor packed = cursor_over(&writer->packed);
    return add_pieces(writer, array, &packed, error);
}

static bool add_zeros(struct results_writer *writer, enum array array, size_t count,
                      struct error *error)
{
    return (pending_rows_set_zeros(&writer->rows.arrays[array], count) || error_no_memory(error)) &&
           add_own_rows(writer, array, error);
}

bool results_writer_can_adopt(const struct description *description,
                              const struct results_file *file)
{
    for (enum array array = 0; array_is_in_segments(array); array++) {
        struct layout layout = layout_of(array, description);
        const struct stored_array *stored = results_file_array(file, array);
        if (layout.path && !(stored->is_packed && stored->layout.chunk_rows == layout.chunk_rows &&
                             stored->layout.chunk_columns == layout.chunk_columns))
            return false;
    }
    return true;
}

static bool adopt_chunks(struct results_writer *writer, enum array array, struct error *error)
{
    struct written_array *written = &writer->arrays[array];
    const struct stored_array *stored = results_file_array(writer->adopted, array);
    uint64_t end = array_row_at(array, writer->boards, writer->ragged);
    for (size_t rows = stored->layout.chunk_rows; written->rows + rows <= end;
         written->rows += rows) {
        if (!make_room(writer, array, written->rows + rows, stored->columns, error))
            return false;
        for (size_t column = 0; column < stored->columns; column += stored->layout.chunk_columns)
            if (!results_file_read_chunk(writer->adopted, array, written->rows, column,
                                         &writer->filtered, error) ||
                (writer->filtered.size && !write_filtered(writer, array, column, error)))
                return false;
    }
    return true;
}

bool results_writer_adopt(struct results_writer *writer, const struct results_file *file,
                          struct ragged_rows end, struct error *error)
{
    writer->adopted = file;
    writer->boards += SEGMENT_BOARDS;
    writer->ragged = end;
    for (enum array array = 0; array_is_in_segments(array); array++)
        if (writer->arrays[array].dataset && !adopt_chunks(writer, array, error))
            return false;
    return true;
}

static bool end_adoption(struct results_writer *writer, struct error *error)
{
    bool ended = true;
    for (enum array array = 0; ended && writer->adopted && array_is_in_segments(array); array++) {
        struct array_reader reader;
        struct bytes *rows = &writer->rows.arrays[array].bytes;
        array_reader_init(&reader, writer->adopted, array);
        reader.next = writer->arrays[array].rows;
        rows->size = 0;
        ended = !writer->arrays[array].dataset ||
                (array_reader_append(
                     &reader, array_row_at(array, writer->boards, writer->ragged) - reader.next,
                     rows, error) &&
                 add_own_rows(writer, array, error));
        array_reader_free(&reader);
    }
    writer->adopted = NULL;
    return ended;
}

bool results_writer_add(struct results_writer *writer, struct cursor packed, struct error *error)
{
    struct index_entry entry;
    if (!entry_of_packed(&packed, &entry) || entry.segment * SEGMENT_BOARDS != writer->boards ||
        !ragged_equal(entry.start, writer->ragged))
        return error_fail(error, "a packed segment does not follow the rows of %s", writer->path);
    if (!end_adoption(writer, error))
        return false;
    writer->boards += entry.summary.boards;
    writer->ragged = ragged_sum(writer->ragged, entry.summary.rows);
    for (enum array array = 0; array_is_in_segments(array); array++)
        if (writer->arrays[array].dataset &&
            !(segment_lacks(array, packed)
                  ? add_zeros(writer, array, entry.summary.rows.iterations, error)
                  : add_pieces(writer, array, &packed, error)))
            return false;
    return true;
}

/** The caller holds the lock. */
static void close_file(struct results_writer *writer)
{
    for (struct written_array *array = writer->arrays; array < writer->arrays + ARRAYS; array++) {
        if (array->dataset > 0)
            H5Dclose(array->dataset);
        array->dataset = 0;
    }
    if (writer->file > 0)
        H5Fclose(writer->file);
    writer->file = 0;
}

bool results_writer_finish(struct results_writer *writer, const struct history *history,
                           struct error *error)
{
    struct array_rows *rows = &writer->rows;
    if (writer->boards != rows->description->board_count)
        return error_fail(error, "%s would hold %" PRIu64 " boards instead of %" PRIu64,
                          writer->path, writer->boards, rows->description->board_count);
    if (!end_adoption(writer, error))
        return false;
    // This leaves the last of the offsets.
    rows_restart(rows, writer->boards, writer->ragged.iterations);
    rows_add_run(rows, history);
    for (enum array array = 0; array < ARRAYS; array++) {
        const struct written_array *written = &writer->arrays[array];
        if (written->dataset &&
            !(add_own_rows(writer, array, error) &&
              (!written->chunk.rows || write_chunk(writer, array, written->extent[1], error))))
            return false;
    }
    hdf5_lock();
    bool described = attributes_write(writer->file, rows->description, history);
    close_file(writer);
    hdf5_unlock();
    return described ? check_hdf5(writer, error) : error_no_memory(error);
}

void results_writer_free(struct results_writer *writer)
{
    if (!writer)
        return;
    hdf5_lock();
    close_file(writer);
    hdf5_unlock();
    for (enum array array = 0; array < ARRAYS; array++)
        growing_chunk_free(&writer->arrays[array].chunk);
    rows_free(&writer->rows);
    chunk_packer_free(&writer->packer);
    bytes_free(&writer->filtered);
    bytes_free(&writer->packed);
    free(writer->path);
    free(writer);
}
