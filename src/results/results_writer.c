#include "results/results_writer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "results/array_rows.h"
#include "results/attributes.h"
#include "results/chunk_packer.h"

struct results_writer {
    char *path, *temporary;
    hid_t file, datasets[ARRAYS]; // positive while open
    hsize_t written[ARRAYS];      // rows
    struct array_rows rows;
    struct chunk_packer packer;
};

static bool check_hdf5(const struct results_writer *writer, struct error *error)
{
    return hdf5_ok() || error_fail(error, "cannot write %s: %s", writer->temporary, hdf5_cause());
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
    unlink(writer->temporary);
    hdf5_enter();
    hid_t access = hdf5_file_access();
    writer->file = H5Fcreate(writer->temporary, H5F_ACC_TRUNC, H5P_DEFAULT, access);
    H5Pclose(access);
    for (enum array array = 0; array < ARRAYS && hdf5_ok(); array++)
        if (writer->rows.arrays[array].layout.path)
            writer->datasets[array] =
                create_dataset(writer->file, array, &writer->rows.arrays[array]);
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
    writer->temporary = path_with_suffix(path, PART_SUFFIX, error);
    if (writer->path && writer->temporary && create_file(writer, error))
        return writer;
    results_writer_discard(writer);
    return NULL;
}

// Writes a chunk's worth of rows, or the last few.
static bool write_rows(struct results_writer *writer, enum array array, struct error *error)
{
    struct pending_rows *pending = &writer->rows.arrays[array];
    const struct layout *layout = &pending->layout;
    if (pending->bytes.failed)
        return error_no_memory(error);
    size_t count = pending->bytes.size / pending->row_size;
    count = count < layout->chunk_rows ? count : layout->chunk_rows;
    hid_t dataset = writer->datasets[array];
    hdf5_enter();
    H5Dset_extent(dataset, (hsize_t[]){writer->written[array] + count, pending->columns});
    for (size_t column = 0; column < pending->columns; column += layout->chunk_columns) {
        if (!chunk_pack(&writer->packer, layout, pending->bytes.data + column, count,
                        pending->row_size))
            return error_no_memory(error);
        H5Dwrite_chunk(dataset, H5P_DEFAULT, 0, (hsize_t[]){writer->written[array], column},
                       writer->packer.packed.size, writer->packer.packed.data);
    }
    writer->written[array] += count;
    pending_rows_drop(pending, count);
    return check_hdf5(writer, error);
}

static bool holds_chunks(const struct pending_rows *pending, size_t count)
{
    return pending->bytes.size > 0 &&
           pending->bytes.size >= count * pending->layout.chunk_rows * pending->row_size;
}

bool results_writer_add(struct results_writer *writer, const struct answer *answer,
                        struct error *error)
{
    rows_add_answer(&writer->rows, answer);
    // Many arrays fill up at the same row. To keep each call short, one chunk is written, and more
    // only of an array that has two waiting.
    size_t enough = 1;
    for (enum array array = 0; array < ARRAYS; array++)
        for (; holds_chunks(&writer->rows.arrays[array], enough); enough = 2)
            if (!write_rows(writer, array, error))
                return false;
    return true;
}

static void close_file(struct results_writer *writer)
{
    for (enum array array = 0; array < ARRAYS; array++)
        if (writer->datasets[array] > 0)
            H5Dclose(writer->datasets[array]);
    if (writer->file > 0)
        H5Fclose(writer->file);
    memset(writer->datasets, 0, sizeof writer->datasets);
    writer->file = 0;
}

static bool complete(struct results_writer *writer, const struct history *history,
                     struct error *error)
{
    struct array_rows *rows = &writer->rows;
    if (rows->boards != rows->description->board_count)
        return error_fail(error, "%s would hold %" PRIu64 " boards instead of %" PRIu64,
                          writer->path, rows->boards, rows->description->board_count);
    rows_add_run(rows, history);
    for (enum array array = 0; array < ARRAYS; array++)
        while (rows->arrays[array].bytes.size > 0 || rows->arrays[array].bytes.failed)
            if (!write_rows(writer, array, error))
                return false;
    hdf5_enter();
    if (!attributes_write(writer->file, rows->description, history))
        return error_no_memory(error);
    close_file(writer);
    return check_hdf5(writer, error);
}

bool results_writer_finish(struct results_writer *writer, const struct history *history,
                           struct error *error)
{
    bool published =
        complete(writer, history, error) && publish_file(writer->temporary, writer->path, error);
    results_writer_discard(writer);
    return published;
}

void results_writer_discard(struct results_writer *writer)
{
    if (!writer)
        return;
    hdf5_enter();
    close_file(writer);
    if (writer->temporary)
        unlink(writer->temporary);
    rows_free(&writer->rows);
    chunk_packer_free(&writer->packer);
    free(writer->path);
    free(writer->temporary);
    free(writer);
}
