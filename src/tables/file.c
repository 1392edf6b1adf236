#include "tables/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/files.h"
#include "tables/checksum.h"

#define MAGIC "tilestar table\n"
#define BYTE_ORDER_MARK 0x01020304U
#define QUIET_SECONDS 5.0

enum { HEADER_BYTES = 4096, PIECE_BYTES = 16 << 20 };

struct header {
    char magic[sizeof MAGIC];
    uint64_t size;
    uint32_t byte_order, table_checksum;
    struct table_identity identity;
    uint32_t checksum; // of all above
};

static uint32_t header_checksum(const struct header *header)
{
    return (uint32_t)crc32_z(0, (const Bytef *)header, offsetof(struct header, checksum));
}

static size_t piece_size(size_t size, size_t start)
{
    return size - start < PIECE_BYTES ? size - start : PIECE_BYTES;
}

// Each piece's CRC is shifted past the bytes that follow it; together they give that of the whole.
static uint32_t table_checksum(const uint8_t *data, size_t size, struct build_progress *progress)
{
    uLong sum = 0;
#pragma omp parallel for schedule(dynamic) reduction(^ : sum) num_threads(progress->threads)
    for (size_t start = 0; start < size; start += PIECE_BYTES) {
        size_t count = piece_size(size, start);
        if (build_progress_update(progress, 1))
            sum ^=
                crc32_combine(checksum_of(data + start, count), 0, (z_off_t)(size - start - count));
    }
    return (uint32_t)sum;
}

static enum table_state damaged(const char *how, struct error *error)
{
    error_set(error, FAULT_FAILED, "%s", how);
    return TABLE_DAMAGED;
}

// The header too is taken from the mapping: a read() would start a read-ahead of small pages, which
// runs on through the whole file.
static enum table_state map_file(struct table_file *file, int descriptor, const char *path,
                                 struct header *header, struct error *error)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0 ||
        (status.st_size >= HEADER_BYTES &&
         !pages_map(&file->mapping, descriptor, (size_t)status.st_size))) {
        error_set_errno(error, "cannot read %s", path);
        return TABLE_UNREADABLE;
    }
    if (!file->mapping.data || memcmp(file->mapping.data, MAGIC, sizeof MAGIC) != 0)
        return damaged("it does not begin as a table does", error);
    memcpy(header, file->mapping.data, sizeof *header);
    if (header->byte_order != BYTE_ORDER_MARK || header->checksum != header_checksum(header))
        return damaged("its header is damaged, or from a machine of another byte order", error);
    if (file->mapping.size != HEADER_BYTES + header->size)
        return damaged("it is not of the size that its header gives", error);
    return TABLE_SOUND;
}

static bool make_private(struct table_file *file, struct error *error)
{
    struct pages copy;
    if (!pages_allocate(&copy, file->mapping.size, error))
        return false;
    memcpy(copy.data, file->mapping.data, copy.size);
    pages_free(&file->mapping);
    file->mapping = copy;
    return true;
}

static enum table_state check_contents(struct table_file *file, const struct header *header,
                                       const struct table_store *store, struct error *error)
{
    if (store->private_copy && !make_private(file, error))
        return TABLE_UNREADABLE;
    file->data = (const uint8_t *)file->mapping.data + HEADER_BYTES;
    file->size = header->size;
    file->identity = header->identity;
    if (file->identity.pattern_count > MAX_PATTERNS)
        return damaged("it has too many patterns", error);
    table_name(&file->identity, file->name);
    if (store->just_checked)
        return TABLE_SOUND;
    struct build_progress progress;
    build_progress_begin(&progress, store, "checking", file->name, QUIET_SECONDS);
    uint32_t checksum = table_checksum(file->data, file->size, &progress);
    // A file that another program has copied or read lies in the page cache on small pages.
    for (size_t start = 0; start < file->mapping.size && build_progress_update(&progress, 1);
         start += PIECE_BYTES)
        pages_make_huge(&file->mapping, start, piece_size(file->mapping.size, start));
    if (!build_progress_check(&progress, error))
        return TABLE_UNREADABLE;
    return checksum == header->table_checksum ? TABLE_SOUND
                                              : damaged("its checksum is wrong", error);
}

enum table_state table_file_read(struct table_file *file, const char *path,
                                 const struct table_store *store, struct error *error)
{
    *file = (struct table_file){0};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        bool missing = errno == ENOENT || errno == ENOTDIR;
        error_set_errno(error, "cannot read %s", path);
        return missing ? TABLE_MISSING : TABLE_UNREADABLE;
    }
    struct header header;
    enum table_state state = map_file(file, descriptor, path, &header, error);
    close(descriptor);
    if (state == TABLE_SOUND)
        state = check_contents(file, &header, store, error);
    if (state != TABLE_SOUND)
        table_file_close(file);
    return state;
}

void table_file_close(struct table_file *file)
{
    pages_free(&file->mapping);
    *file = (struct table_file){0};
}

static bool write_contents(FILE *out, const struct table_identity *identity,
                           const struct pages *table, struct build_progress *progress)
{
    union {
        uint8_t page[HEADER_BYTES];
        struct header header;
    } first = {{0}};
    first.header =
        (struct header){.magic = MAGIC,
                        .size = table->size,
                        .byte_order = BYTE_ORDER_MARK,
                        .table_checksum = table_checksum(table->data, table->size, progress),
                        .identity = *identity};
    first.header.checksum = header_checksum(&first.header);
    bool written = fwrite(&first, sizeof first, 1, out) == 1;
    // Syncing piece by piece keeps the last sync short, so that a stop is prompt.
    for (size_t start = 0; written && start < table->size && build_progress_update(progress, 1);
         start += PIECE_BYTES)
        written = fwrite((uint8_t *)table->data + start, piece_size(table->size, start), 1, out) &&
                  fflush(out) == 0 && fdatasync(fileno(out)) == 0;
    // What writing leaves in the page cache is on small pages; reading it afresh gets huge ones.
    posix_fadvise(fileno(out), 0, 0, POSIX_FADV_DONTNEED);
    return written;
}

bool table_file_write(const char *temporary, const struct table_identity *identity,
                      const struct pages *table, struct build_progress *progress,
                      struct error *error)
{
    FILE *out = fopen(temporary, "wxe");
    if (!out)
        return error_errno(error, "cannot write %s", temporary);
    bool written = write_contents(out, identity, table, progress) ||
                   error_errno(error, "cannot write %s", temporary);
    if (fclose(out) != 0 && written)
        written = error_errno(error, "cannot write %s", temporary);
    return written && build_progress_check(progress, error);
}
