#include "store/frames.h"

#include <endian.h>
#include <errno.h>
#include <unistd.h>
#include <zlib.h>

enum { MAX_PAYLOAD_BYTES = 1 << 30 };

// The numbers have their lowest byte first.
struct head {
    uint32_t checksum; // of all that follows it in the frame
    uint32_t size;     // of the payload
    uint8_t kind;
};

static uint32_t checksum(const struct head *head, const uint8_t *payload, size_t size)
{
    size_t skipped = sizeof head->checksum;
    uLong crc = crc32(0, (const Bytef *)head + skipped, FRAME_HEAD_BYTES - skipped);
    return htole32((uint32_t)(size ? crc32(crc, payload, (uInt)size) : crc));
}

static bool write_at(int descriptor, const void *data, size_t size, uint64_t offset)
{
    for (size_t done = 0; done < size;) {
        ssize_t written =
            pwrite(descriptor, (const char *)data + done, size - done, (off_t)(offset + done));
        if (written < 0 && errno != EINTR)
            return false;
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

bool frame_append(struct frame_file *file, enum frame_kind kind, struct cursor payload,
                  struct error *error)
{
    if (payload.failed)
        return error_no_memory(error);
    if (payload.size > MAX_PAYLOAD_BYTES)
        return error_fail(error, "a record of %zu bytes is too large for %s", payload.size,
                          file->path);
    struct head head = {.size = htole32((uint32_t)payload.size), .kind = (uint8_t)kind};
    head.checksum = checksum(&head, payload.data, payload.size);
    if (write_at(file->descriptor, &head, FRAME_HEAD_BYTES, file->end) &&
        write_at(file->descriptor, payload.data, payload.size, file->end + FRAME_HEAD_BYTES)) {
        file->end += FRAME_HEAD_BYTES + payload.size;
        return true;
    }
    error_set_errno(error, "cannot write %s", file->path);
    // If this fails too, what is left is a torn tail like any other.
    (void)!ftruncate(file->descriptor, (off_t)file->end);
    return false;
}

static enum frame_state read_at(const struct frame_file *file, void *data, size_t size,
                                uint64_t offset, struct error *error)
{
    for (size_t done = 0; done < size;) {
        ssize_t got =
            pread(file->descriptor, (char *)data + done, size - done, (off_t)(offset + done));
        if (got == 0)
            return FRAME_TORN;
        if (got < 0 && errno != EINTR) {
            error_set_errno(error, "cannot read %s", file->path);
            return FRAME_UNREADABLE;
        }
        done += got > 0 ? (size_t)got : 0;
    }
    return FRAME_WHOLE;
}

enum frame_state frame_read(const struct frame_file *file, uint64_t offset, enum frame_kind *kind,
                            struct bytes *payload, struct error *error)
{
    struct head head = {0};
    enum frame_state state = read_at(file, &head, FRAME_HEAD_BYTES, offset, error);
    if (state != FRAME_WHOLE)
        return state;
    size_t size = le32toh(head.size);
    if (head.kind < FRAME_DESCRIPTION || head.kind > FRAME_ATTEMPT || size > MAX_PAYLOAD_BYTES ||
        offset + FRAME_HEAD_BYTES + size > file->end)
        return FRAME_TORN;
    payload->size = 0;
    if (!bytes_extend(payload, size)) {
        (void)error_no_memory(error);
        return FRAME_UNREADABLE;
    }
    state = read_at(file, payload->data, size, offset + FRAME_HEAD_BYTES, error);
    if (state != FRAME_WHOLE)
        return state;
    *kind = (enum frame_kind)head.kind;
    return head.checksum == checksum(&head, payload->data, size) ? FRAME_WHOLE : FRAME_TORN;
}
