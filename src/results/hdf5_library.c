#include "results/hdf5_library.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "solver/answer.h"

enum { METADATA_CACHE_BYTES = 1 << 17, DECIMAL = 10 };

static _Thread_local char cause[256];
static pthread_mutex_t library_mutex = PTHREAD_MUTEX_INITIALIZER;

// Many cluster file systems refuse HDF5's locks, and outputs have a lock of their own. Only this
// variable turns them off in every version. It is set before main(), while there is one thread.
__attribute__((constructor)) static void turn_off_file_locking(void)
{
    setenv("HDF5_USE_FILE_LOCKING", "FALSE", true);
}

// A failed system call is known only by the errno in the text of its error.
static herr_t note_innermost(unsigned depth, const H5E_error2_t *failure, void *context)
{
    static const char marker[] = "errno = ";
    (void)depth, (void)context;
    const char *text = failure->desc ? failure->desc : "", *number = strstr(text, marker);
    if (number)
        text = strerror((int)strtol(number + strlen(marker), NULL, DECIMAL));
    if (!*cause)
        snprintf(cause, sizeof cause, "%s", text);
    return 0;
}

static herr_t note_failure(hid_t stack, void *context)
{
    H5Ewalk2(stack, H5E_WALK_UPWARD, note_innermost, context);
    if (!*cause)
        snprintf(cause, sizeof cause, "HDF5 gave no reason");
    return 0;
}

void hdf5_enter(void)
{
    // At exit HDF5 would close again, and crash on, a file whose closing met a full disk.
    H5dont_atexit();
    H5Eset_auto2(H5E_DEFAULT, note_failure, NULL);
    *cause = '\0';
}

void hdf5_lock(void)
{
    pthread_mutex_lock(&library_mutex);
    hdf5_enter();
}

void hdf5_unlock(void)
{
    pthread_mutex_unlock(&library_mutex);
}

const char *hdf5_cause(void)
{
    return cause;
}

hid_t hdf5_file_access(void)
{
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fapl_sec2(access); // whatever HDF5_DRIVER says: text_attribute.c takes its descriptor
    // The format of 1.8 is the first that has checksums on its headers.
    H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18);
    H5Pset_cache(access, 0, 0, 0, 0); // chunks are read and written whole, once

    H5AC_cache_config_t cache = {.version = H5AC__CURR_CACHE_CONFIG_VERSION};
    H5Pget_mdc_config(access, &cache);
    cache.set_initial_size = true;
    cache.initial_size = cache.min_size = cache.max_size = METADATA_CACHE_BYTES;
    H5Pset_mdc_config(access, &cache);
    return access;
}

hid_t hdf5_text_type(size_t size)
{
    hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, size);
    H5Tset_cset(type, H5T_CSET_UTF8);
    if (size != H5T_VARIABLE)
        H5Tset_strpad(type, H5T_STR_NULLPAD);
    return type;
}

static hid_t status_type(void)
{
    hid_t type = H5Tenum_create(H5T_NATIVE_UINT8);
    for (int status = 0; status < ANSWER_STATUSES; status++)
        H5Tenum_insert(type, answer_status_names[status], &(uint8_t){(uint8_t)status});
    return type;
}

hid_t hdf5_element_type(const struct layout *layout)
{
    switch (layout->element) {
    case ELEMENT_STATUS:
        return status_type();
    case ELEMENT_TEXT:
        return hdf5_text_type(layout->element_size);
    case ELEMENT_INT16:
        return H5Tcopy(H5T_NATIVE_INT16);
    case ELEMENT_INT64:
        return H5Tcopy(H5T_NATIVE_INT64);
    case ELEMENT_FLOAT32:
        return H5Tcopy(H5T_NATIVE_FLOAT);
    case ELEMENT_FLOAT64:
        return H5Tcopy(H5T_NATIVE_DOUBLE);
    default:
        return H5Tcopy(H5T_NATIVE_UINT8);
    }
}
