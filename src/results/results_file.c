#include "results/results_file.h"

#include <endian.h>
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "results/attributes_reader.h"
#include "results/checksums.h"
#include "solver/answer.h"

#define MISSING_CHUNK "a chunk is missing"

enum { LARGEST_CHUNK_BYTES = 1 << 22, LARGEST_PACKED_BYTES = 2 * LARGEST_CHUNK_BYTES };

struct results_file {
    char *path;
    hid_t file, datasets[ARRAYS]; // positive while open
    hsize_t chunks[ARRAYS][2];    // rows and columns; no rows if the array is in one piece
    struct stored_array arrays[ARRAYS];
    struct description description;
};

bool results_file_damaged(const struct results_file *file, enum array array, const char *cause,
                          struct error *error)
{
    return error_refuse(error, "%s is damaged: cannot read /%s: %s", results_file_path(file),
                        array_path(array), cause);
}

static bool has_our_filters(hid_t creation, const struct layout *layout)
{
    static const H5Z_filter_t all[] = {H5Z_FILTER_SHUFFLE, H5Z_FILTER_DEFLATE,
                                       H5Z_FILTER_FLETCHER32};
    int first = layout->element_size > 1 ? 0 : 1, count = (int)(sizeof all / sizeof *all) - first;
    bool same = H5Pget_nfilters(creation) == count;
    for (int at = 0; same && at < count; at++)
        same = H5Pget_filter2(creation, (unsigned)at, NULL, NULL, NULL, 0, NULL, NULL) ==
               all[first + at];
    return same;
}

static void inspect_storage(struct results_file *file, enum array array)
{
    struct stored_array *stored = &file->arrays[array];
    struct layout *layout = &stored->layout;
    hsize_t *chunk = file->chunks[array];
    hid_t creation = H5Dget_create_plist(file->datasets[array]);
    hid_t type = H5Dget_type(file->datasets[array]), our_type = hdf5_element_type(layout);
    chunk[1] = 1;
    stored->is_packed = H5Pget_layout(creation) == H5D_CHUNKED &&
                        H5Pget_chunk(creation, 2, chunk) > 0 && H5Tequal(type, our_type) > 0 &&
                        has_our_filters(creation, layout) &&
                        chunk[0] * chunk[1] * layout->element_size <= LARGEST_CHUNK_BYTES;
    if (stored->is_packed) {
        layout->chunk_rows = chunk[0];
        layout->chunk_columns = chunk[1];
    }
    H5Tclose(our_type);
    H5Tclose(type);
    H5Pclose(creation);
}

// Arrays of one group have as many rows as each other.
static uint64_t expected_rows(const struct results_file *file, enum array array)
{
    enum array leader = array >= ARRAY_QUOTA_LENGTH      ? ARRAY_QUOTA_LENGTH
                        : array >= ARRAY_RANK_ATTEMPT    ? ARRAY_RANK_ATTEMPT
                        : array >= ARRAY_PATH_BOARDS     ? ARRAY_PATH_BOARDS
                        : array >= ARRAY_ITERATION_BOUND ? ARRAY_ITERATION_BOUND
                        : array == ARRAY_SCALED_BOUND    ? ARRAY_SCALED_BOUND
                                                         : ARRAYS;
    return leader == ARRAYS ? file->description.board_count + (array == ARRAY_ITERATION_OFFSETS)
                            : file->arrays[leader].rows;
}

static bool open_array(struct results_file *file, enum array array, struct error *error)
{
    struct stored_array *stored = &file->arrays[array];
    struct layout layout = layout_of(array, &file->description);
    hdf5_enter();
    if (!layout.path ||
        (layout.may_be_absent && H5Lexists(file->file, layout.path, H5P_DEFAULT) == 0))
        return true;
    hsize_t size[] = {0, 1};
    file->datasets[array] = H5Dopen2(file->file, layout.path, H5P_DEFAULT);
    hid_t space = H5Dget_space(file->datasets[array]);
    bool has_rank = H5Sget_simple_extent_ndims(space) == (layout.is_matrix ? 2 : 1) &&
                    H5Sget_simple_extent_dims(space, size, NULL) >= 0;
    H5Sclose(space);
    *stored = (struct stored_array){layout, size[0], size[1], .is_packed = false};
    inspect_storage(file, array);
    if (!hdf5_ok())
        return results_file_damaged(file, array, hdf5_cause(), error);
    return (has_rank && size[0] == expected_rows(file, array) &&
            (array == ARRAY_MOVES ? size[1] <= MAX_SOLUTION_LENGTH
                                  : size[1] == layout.chunk_columns)) ||
           results_file_damaged(file, array, "it has the wrong shape", error);
}

static bool open_contents(struct results_file *file, struct history *history, struct error *error)
{
    if (access(file->path, R_OK) != 0)
        return error_refuse(error, "cannot open %s: %s", file->path, strerror(errno));
    hid_t file_access = hdf5_file_access();
    file->file = H5Fopen(file->path, H5F_ACC_RDONLY, file_access);
    H5Pclose(file_access);
    if (file->file <= 0)
        return error_refuse(error, "%s is not a Tilestar results file, or is damaged: %s",
                            file->path, hdf5_cause());
    bool opened = attributes_read(file->file, file->path, &file->description, history, error);
    for (enum array array = 0; opened && array < ARRAYS; array++)
        opened = open_array(file, array, error);
    return opened;
}

struct results_file *results_file_open(const char *path, struct history *history,
                                       struct error *error)
{
    *history = (struct history){0};
    struct results_file *file = calloc(1, sizeof *file);
    bool opened = (file && (file->path = strdup(path))) || error_no_memory(error);
    hdf5_lock();
    opened = opened && open_contents(file, history, error);
    hdf5_unlock();
    if (opened)
        return file;
    history_free(history);
    results_file_close(file);
    return NULL;
}

void results_file_close(struct results_file *file)
{
    if (!file)
        return;
    hdf5_lock();
    for (enum array array = 0; array < ARRAYS; array++)
        if (file->datasets[array] > 0)
            H5Dclose(file->datasets[array]);
    if (file->file > 0)
        H5Fclose(file->file);
    hdf5_unlock();
    description_free(&file->description);
    free(file->path);
    free(file);
}

const char *results_file_path(const struct results_file *file)
{
    return file ? file->path : "a packed segment";
}

const struct description *results_file_description(const struct results_file *file)
{
    return &file->description;
}

const struct stored_array *results_file_array(const struct results_file *file, enum array array)
{
    return &file->arrays[array];
}

/** 0 if the index has no such chunk. */
static hsize_t packed_size(hid_t dataset, const hsize_t corner[2])
{
    hsize_t size = 0;
    return H5Dget_chunk_storage_size(dataset, corner, &size) < 0 ? 0 : size;
}

static bool fetch_chunk(const struct results_file *file, enum array array, const hsize_t corner[2],
                        struct bytes *packed, struct error *error)
{
    hid_t dataset = file->datasets[array];
    size_t size = packed_size(dataset, corner);
    if (size == 0)
        return array == ARRAY_MOVES || results_file_damaged(file, array, MISSING_CHUNK, error);
    if (size <= sizeof(uint32_t) || size > LARGEST_PACKED_BYTES)
        return results_file_damaged(file, array, "a chunk has an impossible size", error);
    if (!bytes_extend(packed, size))
        return error_no_memory(error);
    uint32_t skipped_filters = 0;
#if H5_VERSION_GE(2, 0, 0)
    H5Dread_chunk2(dataset, H5P_DEFAULT, corner, &skipped_filters, packed->data, &size);
#else
    H5Dread_chunk(dataset, H5P_DEFAULT, corner, &skipped_filters, packed->data);
#endif
    if (!hdf5_ok())
        return results_file_damaged(file, array, hdf5_cause(), error);
    return !skipped_filters ||
           results_file_damaged(file, array, "a chunk is marked as unfiltered", error);
}

bool results_file_read_chunk(const struct results_file *file, enum array array, uint64_t row,
                             size_t column, struct bytes *packed, struct error *error)
{
    packed->size = 0;
    hdf5_lock();
    bool fetched = fetch_chunk(file, array, (hsize_t[]){row, column}, packed, error);
    hdf5_unlock();
    if (!fetched || packed->size == 0)
        return fetched;
    uint32_t checksum;
    size_t covered = packed->size - sizeof checksum;
    memcpy(&checksum, packed->data + covered, sizeof checksum);
    return le32toh(checksum) == checksum_fletcher32(packed->data, covered) ||
           results_file_damaged(file, array, "a chunk's checksum is wrong", error);
}

bool results_file_read_rows(const struct results_file *file, enum array array, uint64_t first,
                            size_t count, void *rows, struct error *error)
{
    const struct stored_array *stored = &file->arrays[array];
    hsize_t size[] = {count, stored->columns};
    hdf5_lock();
    hid_t type = hdf5_element_type(&stored->layout), all = H5Dget_space(file->datasets[array]);
    hid_t wanted = H5Screate_simple(stored->layout.is_matrix ? 2 : 1, size, NULL);
    H5Sselect_hyperslab(all, H5S_SELECT_SET, (hsize_t[]){first, 0}, NULL, size, NULL);
    H5Dread(file->datasets[array], type, wanted, all, H5P_DEFAULT, rows);
    H5Sclose(wanted);
    H5Sclose(all);
    H5Tclose(type);
    hdf5_unlock();
    return hdf5_ok() || results_file_damaged(file, array, hdf5_cause(), error);
}

bool results_file_find_chunks(const struct results_file *file, enum array array, uint64_t first,
                              uint64_t count, size_t columns, struct error *error)
{
    const hsize_t *chunk = file->chunks[array];
    if (chunk[0] == 0)
        return true;
    bool found = true;
    hdf5_lock();
    for (hsize_t row = first - first % chunk[0]; found && row < first + count; row += chunk[0])
        for (hsize_t column = 0; found && column < columns; column += chunk[1])
            found = packed_size(file->datasets[array], (hsize_t[]){row, column}) > 0;
    hdf5_unlock();
    return found || results_file_damaged(file, array, MISSING_CHUNK, error);
}

// Measuring an object follows links that reading it does not. h5ls and h5py's visit measure all.
static bool can_be_measured(hid_t file, const char *path)
{
#if H5_VERSION_GE(1, 12, 0)
    return H5Oget_native_info_by_name(file, path, &(H5O_native_info_t){0},
                                      H5O_NATIVE_INFO_META_SIZE, H5P_DEFAULT) >= 0;
#else
    return H5Oget_info_by_name2(file, path, &(H5O_info_t){0}, H5O_INFO_META_SIZE, H5P_DEFAULT) >= 0;
#endif
}

bool results_file_check_metadata(const struct results_file *file, const struct history *history,
                                 struct error *error)
{
    hdf5_lock();
    bool sound = attributes_check(file->file, file->path, &file->description, history, error);
    for (enum array array = 0; sound && array < ARRAYS; array++) {
        char group[NAME_MAX];
        snprintf(group, sizeof group, "%s", array_path(array));
        sound = file->datasets[array] <= 0 ||
                (can_be_measured(file->file, array_path(array)) &&
                 can_be_measured(file->file, dirname(group))) ||
                results_file_damaged(file, array, "an index of it is broken", error);
    }
    hdf5_unlock();
    return sound;
}
