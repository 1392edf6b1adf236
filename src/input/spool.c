#include "input/spool.h"

#include "base/files.h"

#include <stdlib.h>
#include <unistd.h>

enum { RECORDS_PER_OFFSET = 4096 };

static const char *folder(void)
{
    const char *named = getenv("TMPDIR");
    return named && *named ? named : P_tmpdir;
}

static bool fail_to_write(struct error *error)
{
    return error_errno(error, "cannot keep the boards in %s (TMPDIR names another folder)",
                       folder());
}

bool spool_open(struct spool *spool, struct error *error)
{
    char *path = path_with_suffix(folder(), "/tilestar-XXXXXX", error);
    if (!path)
        return false;
    int descriptor = mkstemp(path);
    if (descriptor >= 0) {
        unlink(path);
        spool->file = fdopen(descriptor, "w+");
    }
    bool opened = spool->file || fail_to_write(error);
    free(path);
    return opened;
}

bool spool_put(struct spool *spool, struct cursor record, struct error *error)
{
    if (spool->next++ % RECORDS_PER_OFFSET == 0)
        bytes_put(&spool->offsets, &spool->size, sizeof spool->size);
    if (record.failed || spool->offsets.failed)
        return error_no_memory(error);
    uint32_t size = (uint32_t)record.size;
    spool->size += sizeof size + size;
    return (fwrite_unlocked(&size, sizeof size, 1, spool->file) == 1 &&
            fwrite_unlocked(record.data, 1, size, spool->file) == size) ||
           fail_to_write(error);
}

bool spool_rewind(struct spool *spool, struct error *error)
{
    spool->next = 0;
    return (fflush(spool->file) == 0 && fseek(spool->file, 0, SEEK_SET) == 0) ||
           fail_to_write(error);
}

static bool read_record(struct spool *spool)
{
    uint32_t size = 0;
    spool->record.size = 0;
    spool->next++;
    return fread_unlocked(&size, sizeof size, 1, spool->file) == 1 &&
           bytes_extend(&spool->record, size) &&
           fread_unlocked(spool->record.data, 1, size, spool->file) == size;
}

bool spool_take(struct spool *spool, uint64_t number, struct cursor *record, struct error *error)
{
    bool read = true;
    if (number < spool->next || number / RECORDS_PER_OFFSET > spool->next / RECORDS_PER_OFFSET) {
        const uint64_t *offsets = (const uint64_t *)(const void *)spool->offsets.data;
        read = fseeko(spool->file, (off_t)offsets[number / RECORDS_PER_OFFSET], SEEK_SET) == 0;
        spool->next = number - number % RECORDS_PER_OFFSET;
    }
    while (read && spool->next <= number)
        read = read_record(spool);
    *record = cursor_over(&spool->record);
    return read || error_errno(error, "cannot read the boards back from %s", folder());
}

void spool_close(struct spool *spool)
{
    if (spool->file)
        fclose(spool->file);
    bytes_free(&spool->offsets);
    bytes_free(&spool->record);
    *spool = (struct spool){0};
}
