// The layout is that of "Global Heap" in the HDF5 File Format Specification.
#include "results/text_attribute.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/bytes.h"

#define COLLECTION_SIGNATURE "GCOL\1" // with its version
#define CONVERSION_NAME "tilestar heap id"

enum { HEAP_ID_BYTES = 16, HEADER_BYTES = 16, ALIGNMENT = 8, FREE_SPACE_INDEX = 0 };

struct heap_id {
    uint64_t length, collection, index;
};

static uint64_t take_number(struct cursor *cursor, size_t size)
{
    const uint8_t *bytes = cursor_take(cursor, size);
    uint64_t number = 0;
    while (bytes && size-- > 0)
        number = number << 8 | bytes[size];
    return number;
}

// NOLINTNEXTLINE(readability-non-const-parameter): HDF5 sets the signature
static herr_t keep_bytes(hid_t from, hid_t to, H5T_cdata_t *step, size_t count, size_t stride,
                         size_t background_stride, void *values, void *background, hid_t transfer)
{
    (void)count, (void)stride, (void)background_stride, (void)values, (void)background;
    (void)transfer;
    return step->command != H5T_CONV_INIT || H5Tget_size(from) == H5Tget_size(to) ? 0 : -1;
}

// On disk, the attribute is a heap ID. A conversion that does nothing hands that over as it is.
static bool read_heap_id(hid_t file, const char *name, struct heap_id *id)
{
    static bool is_registered;
    hid_t raw = H5Tcreate(H5T_OPAQUE, HEAP_ID_BYTES);
    if (!is_registered) {
        hid_t text = hdf5_text_type(H5T_VARIABLE);
        is_registered = H5Tregister(H5T_PERS_SOFT, CONVERSION_NAME, text, raw, keep_bytes) >= 0;
        H5Tclose(text);
    }
    uint8_t bytes[HEAP_ID_BYTES] = {0};
    hid_t attribute = H5Aopen(file, name, H5P_DEFAULT);
    hid_t space = H5Aget_space(attribute), type = H5Aget_type(attribute);
    bool read = H5Tis_variable_str(type) > 0 && H5Sget_simple_extent_npoints(space) == 1 &&
                H5Aread(attribute, raw, bytes) >= 0;
    H5Tclose(type);
    H5Sclose(space);
    H5Aclose(attribute);
    H5Tclose(raw);
    struct cursor cursor = {.data = bytes, .size = sizeof bytes};
    id->length = take_number(&cursor, sizeof(uint32_t));
    id->collection = take_number(&cursor, sizeof(uint64_t));
    id->index = take_number(&cursor, sizeof(uint32_t));
    return read;
}

// Addresses count from the end of the user block, which h5jam puts before a file.
static uint64_t base_address(hid_t file)
{
    hsize_t size = 0;
    hid_t creation = H5Fget_create_plist(file);
    H5Pget_userblock(creation, &size);
    H5Pclose(creation);
    return size;
}

/** All of the collection that follows its header. */
static bool read_collection(hid_t file, uint64_t address, struct bytes *objects)
{
    int *descriptor;
    struct stat status;
    uint8_t header[HEADER_BYTES];
    address += base_address(file);
    if (H5Fget_vfd_handle(file, H5P_DEFAULT, (void **)&descriptor) < 0 ||
        fstat(*descriptor, &status) != 0 ||
        pread(*descriptor, header, sizeof header, (off_t)address) != sizeof header ||
        memcmp(header, COLLECTION_SIGNATURE, strlen(COLLECTION_SIGNATURE)) != 0)
        return false;
    struct cursor size_field = {.data = header + sizeof(uint64_t), .size = sizeof(uint64_t)};
    uint64_t size = take_number(&size_field, sizeof(uint64_t));
    return size >= HEADER_BYTES && size <= (uint64_t)status.st_size - address &&
           bytes_extend(objects, size - HEADER_BYTES) &&
           pread(*descriptor, objects->data, objects->size, (off_t)(address + HEADER_BYTES)) ==
               (ssize_t)objects->size;
}

// Fails unless the objects fill the collection exactly, so that other programs can read it too.
static struct cursor find_object(struct cursor objects, uint64_t wanted)
{
    struct cursor found = {.failed = true};
    while (objects.size >= HEADER_BYTES && !objects.failed) {
        uint64_t index = take_number(&objects, sizeof(uint16_t));
        cursor_take(&objects, sizeof(uint16_t) + sizeof(uint32_t)); // references; reserved
        uint64_t size = take_number(&objects, sizeof(uint64_t));
        if (index == FREE_SPACE_INDEX) {
            objects.failed = size != HEADER_BYTES + objects.size; // this size counts its header
            break;
        }
        const uint8_t *data = cursor_take(&objects, size);
        cursor_take(&objects, -size % ALIGNMENT);
        if (index == wanted)
            found = (struct cursor){.data = data, .size = size};
    }
    found.failed |= objects.failed;
    return found;
}

char *text_attribute_read(hid_t file, const char *name)
{
    struct heap_id id;
    struct bytes objects = {0};
    char *text = NULL;
    if (read_heap_id(file, name, &id) && read_collection(file, id.collection, &objects)) {
        struct cursor object = find_object(cursor_over(&objects), id.index);
        if (!object.failed && object.size == id.length && !memchr(object.data, 0, object.size))
            text = strndup((const char *)object.data, object.size);
    }
    bytes_free(&objects);
    return text;
}
