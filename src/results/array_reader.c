#include "results/array_reader.h"

#include "solver/answer.h"

bool array_reader_open(struct array_reader *reader, hid_t file, enum array array,
                       const struct description *description)
{
    *reader = (struct array_reader){.layout = layout_of(array, description), .size = {0, 1}};
    const struct layout *layout = &reader->layout;
    if (!layout->path)
        return true;
    hdf5_enter();
    if (layout->may_be_absent && H5Lexists(file, layout->path, H5P_DEFAULT) == 0) {
        reader->layout.path = NULL;
        return true;
    }
    reader->dataset = H5Dopen2(file, layout->path, H5P_DEFAULT);
    hid_t space = H5Dget_space(reader->dataset);
    bool has_rank = H5Sget_simple_extent_ndims(space) == (layout->is_matrix ? 2 : 1) &&
                    H5Sget_simple_extent_dims(space, reader->size, NULL) >= 0;
    H5Sclose(space);
    reader->row_size = reader->size[1] * layout->element_size;
    return has_rank && (array == ARRAY_MOVES ? reader->size[1] <= MAX_SOLUTION_LENGTH
                                             : reader->size[1] == layout->chunk_columns);
}

void array_reader_close(struct array_reader *reader)
{
    if (reader->dataset > 0)
        H5Dclose(reader->dataset);
    bytes_free(&reader->chunk);
}

bool array_reader_refill(struct array_reader *reader)
{
    hdf5_enter();
    hsize_t left = reader->size[0] - reader->next_row, most = reader->layout.chunk_rows;
    hsize_t count[] = {left < most ? left : most, reader->size[1]};
    reader->chunk.size = 0;
    if (left == 0 || !bytes_extend(&reader->chunk, count[0] * reader->row_size))
        return false;
    if (reader->row_size > 0) {
        hid_t type = hdf5_element_type(&reader->layout), stored = H5Dget_space(reader->dataset);
        hid_t wanted = H5Screate_simple(reader->layout.is_matrix ? 2 : 1, count, NULL);
        H5Sselect_hyperslab(stored, H5S_SELECT_SET, (hsize_t[]){reader->next_row, 0}, NULL, count,
                            NULL);
        H5Dread(reader->dataset, type, wanted, stored, H5P_DEFAULT, reader->chunk.data);
        H5Sclose(wanted);
        H5Sclose(stored);
        H5Tclose(type);
    }
    if (!hdf5_ok())
        return false;
    reader->next_row += count[0];
    reader->rows_left = count[0];
    reader->row = reader->chunk.data;
    return true;
}
