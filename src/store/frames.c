#include "store/frames.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/files.h"
#include "store/description_json.h"

#define SIGNATURE_STEM "tilestar journal "

enum {
    MAX_PAYLOAD_BYTES = 1 << 30,
    USUAL_PAYLOAD_BYTES = 1 << 18,
    SEARCH_BYTES = 1 << 16,
    // A head is a checksum of all that follows it in the frame, the payload's size, and the kind.
    SIZE_AT = 4,
    KIND_AT = 8,
};

static uint32_t number_at(const uint8_t *data)
{
    uint32_t number;
    memcpy(&number, data, sizeof number);
    return le32toh(number);
}

static void set_number(uint8_t *data, uint64_t number)
{
    memcpy(data, &(uint32_t){htole32((uint32_t)number)}, sizeof(uint32_t));
}

static uint32_t checksum(const uint8_t *head, const uint8_t *payload, size_t size)
{
    uLong crc = crc32(0, head + SIZE_AT, FRAME_HEAD_BYTES - SIZE_AT);
    return (uint32_t)(size ? crc32(crc, payload, (uInt)size) : crc);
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

struct frame frame_of(enum frame_kind kind, struct cursor payload)
{
    struct frame frame = {.head[KIND_AT] = (uint8_t)kind, .payload = payload};
    set_number(frame.head + SIZE_AT, payload.size);
    set_number(frame.head, checksum(frame.head, payload.data, payload.size));
    return frame;
}

bool frame_append(struct frame_file *file, struct frame frame, struct error *error)
{
    struct cursor payload = frame.payload;
    if (payload.failed)
        return error_no_memory(error);
    if (payload.size > MAX_PAYLOAD_BYTES)
        return error_fail(error, "a record of %zu bytes is too large for %s", payload.size,
                          file->path);
    if (write_at(file->descriptor, frame.head, FRAME_HEAD_BYTES, file->end) &&
        write_at(file->descriptor, payload.data, payload.size, file->end + FRAME_HEAD_BYTES)) {
        file->end += FRAME_HEAD_BYTES + payload.size;
        return true;
    }
    error_set_errno(error, "cannot write %s", file->path);
    // If this fails too, what is left is a torn tail like any other.
    (void)!ftruncate(file->descriptor, (off_t)file->end);
    return false;
}

bool frame_append_checkpoint(struct frame_file *file, uint64_t number, struct cursor search,
                             struct error *error)
{
    struct bytes payload = {.failed = search.failed};
    bytes_put_count(&payload, number);
    bytes_put(&payload, search.data, search.size);
    bool written = frame_append(file, frame_of(FRAME_CHECKPOINT, cursor_over(&payload)), error);
    bytes_free(&payload);
    return written;
}

static bool open_path(struct frame_file *file, const char *path, int flags)
{
    *file = (struct frame_file){strdup(path), -1, .is_new = flags & O_CREAT};
    return file->path && (file->descriptor = open(path, flags | O_CLOEXEC, DEFFILEMODE)) >= 0;
}

bool frame_file_create(struct frame_file *file, const char *path, enum frame_format format,
                       const struct description *description, struct error *error)
{
    if (!open_path(file, path, O_RDWR | O_CREAT | O_EXCL) ||
        dprintf(file->descriptor, SIGNATURE_STEM "%d\n", format) < 0)
        return error_errno(error, "cannot write %s", path);
    file->end = SIGNATURE_BYTES;
    char *text = description_to_json(description);
    struct cursor payload = {(const uint8_t *)text, text ? strlen(text) : 0, !text};
    bool written = frame_append(file, frame_of(FRAME_DESCRIPTION, payload), error);
    free(text);
    return written;
}

bool frame_file_open(struct frame_file *file, const char *path, struct error *error)
{
    struct stat status;
    if (open_path(file, path, O_RDONLY) && fstat(file->descriptor, &status) == 0) {
        file->end = (uint64_t)status.st_size;
        return true;
    }
    int cause = errno;
    error_set(error, FAULT_REFUSED, "cannot open %s: %s", path, strerror(cause));
    errno = cause;
    return false;
}

void frame_file_close(struct frame_file *file)
{
    if (file->path && file->descriptor >= 0)
        close(file->descriptor);
    free(file->path);
    *file = (struct frame_file){0};
}

bool frame_file_publish(struct frame_file *file, const char *path, struct error *error)
{
    char *name = path_with_suffix(path, "", error);
    if (!name || !publish_file(file->path, path, error)) {
        free(name);
        return false;
    }
    free(file->path);
    file->path = name;
    file->is_new = false;
    return true;
}

static bool has_its_name(const struct frame_file *file)
{
    // Opening, unlike stat, makes NFS ask its server.
    struct stat held, named;
    int descriptor = open(file->path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return errno != ENOENT && errno != ESTALE;
    bool same = fstat(file->descriptor, &held) == 0 && fstat(descriptor, &named) == 0 &&
                held.st_dev == named.st_dev && held.st_ino == named.st_ino;
    close(descriptor);
    return same;
}

bool frame_file_keeps_its_name(const struct frame_file *file, struct error *error)
{
    return has_its_name(file) ||
           error_refuse(error,
                        "another job has taken over %s, or it was removed; locks may not reach "
                        "from node to node here",
                        file->path);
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

/** Replaces `bytes`. */
static enum frame_state read_bytes(const struct frame_file *file, struct bytes *bytes, size_t size,
                                   uint64_t offset, struct error *error)
{
    bytes->size = 0;
    if (bytes_extend(bytes, size))
        return read_at(file, bytes->data, size, offset, error);
    (void)error_no_memory(error);
    return FRAME_UNREADABLE;
}

static bool could_be_head(const uint8_t *head)
{
    return head[KIND_AT] >= FRAME_DESCRIPTION && head[KIND_AT] < FRAME_KINDS_END &&
           number_at(head + SIZE_AT) <= MAX_PAYLOAD_BYTES;
}

enum frame_state frame_read(const struct frame_file *file, uint64_t offset, enum frame_kind *kind,
                            struct bytes *payload, struct error *error)
{
    uint8_t head[FRAME_HEAD_BYTES] = {0};
    enum frame_state state = read_at(file, head, sizeof head, offset, error);
    if (state != FRAME_WHOLE)
        return state;
    size_t size = number_at(head + SIZE_AT);
    if (!could_be_head(head))
        return FRAME_DAMAGED;
    if (offset + FRAME_HEAD_BYTES + size > file->end)
        return FRAME_TORN;
    state = read_bytes(file, payload, size, offset + FRAME_HEAD_BYTES, error);
    if (state != FRAME_WHOLE)
        return state;
    *kind = (enum frame_kind)head[KIND_AT];
    return number_at(head) == checksum(head, payload->data, size) ? FRAME_WHOLE : FRAME_DAMAGED;
}

static bool describes(const uint8_t *text, size_t size, struct description *description)
{
    return description_from_json((const char *)text, size, description);
}

// CRC-32 is linear, so the change that one wrong byte makes to it depends only on that byte's
// error and on how many bytes follow. Undoing a step of the CRC for each byte finds both.
static bool mend_byte(uint8_t *data, size_t size, uint32_t difference)
{
    const uint32_t polynomial = 0xEDB88320, top_bit = 1U << 31;
    for (size_t at = size; at--;) {
        for (int bit = 0; bit < CHAR_BIT; bit++)
            difference =
                difference & top_bit ? (difference ^ polynomial) << 1 | 1 : difference << 1;
        if (difference <= UINT8_MAX) {
            data[at] ^= (uint8_t)difference;
            return true;
        }
    }
    return false;
}

// The wrong byte is in the size if the checksum fits another size, in the text if the checksum
// points there, and else in the rest of the head: then the fingerprint vouches for the text.
static bool mend_description(struct bytes *frame, struct file_head *head,
                             struct description *description)
{
    uint8_t *text = frame->data + FRAME_HEAD_BYTES;
    size_t most = frame->size - FRAME_HEAD_BYTES, size = number_at(frame->data + SIZE_AT);
    uint32_t stated = number_at(frame->data);
    for (size_t other = 1; other <= most; other++) {
        if (text[other - 1] != '}')
            continue;
        if (number_at(frame_of(FRAME_DESCRIPTION, (struct cursor){text, other, false}).head) ==
            stated) {
            size = other;
            break;
        }
    }
    if (size > most)
        return false;
    head->end = SIGNATURE_BYTES + FRAME_HEAD_BYTES + size;
    uint32_t difference =
        stated ^ number_at(frame_of(FRAME_DESCRIPTION, (struct cursor){text, size, false}).head);
    if (difference)
        mend_byte(text, size, difference);
    return describes(text, size, description);
}

static bool read_description(const struct frame_file *file, struct file_head *head,
                             struct description *description, struct error *error)
{
    struct bytes frame = {0};
    enum frame_kind kind;
    enum frame_state state = frame_read(file, SIGNATURE_BYTES, &kind, &frame, error);
    bool found = false;
    if (state == FRAME_WHOLE) {
        head->end = SIGNATURE_BYTES + FRAME_HEAD_BYTES + frame.size;
        found = kind == FRAME_DESCRIPTION && describes(frame.data, frame.size, description);
    } else if (state != FRAME_UNREADABLE && file->end > SIGNATURE_BYTES + FRAME_HEAD_BYTES) {
        uint64_t rest = file->end - SIGNATURE_BYTES;
        state = read_bytes(file, &frame, rest < SEARCH_BYTES ? rest : SEARCH_BYTES, SIGNATURE_BYTES,
                           error);
        found = head->was_mended =
            state == FRAME_WHOLE && mend_description(&frame, head, description);
    }
    bytes_free(&frame);
    if (!found && state != FRAME_UNREADABLE)
        error_set(error, FAULT_REFUSED,
                  head->format ? "%s is damaged at its start" : "%s is not a Tilestar journal",
                  file->path);
    return found;
}

bool frame_file_read_head(const struct frame_file *file, struct file_head *head,
                          struct description *description, struct error *error)
{
    enum { FORMAT_AT = sizeof SIGNATURE_STEM - 1 };
    char signature[SIGNATURE_BYTES] = {0};
    *head = (struct file_head){FORMAT_UNKNOWN, SIGNATURE_BYTES, false};
    *description = (struct description){0};
    if (read_at(file, signature, sizeof signature, 0, error) == FRAME_UNREADABLE)
        return false;
    int format = signature[FORMAT_AT] - '0';
    bool is_signed = memcmp(signature, SIGNATURE_STEM, FORMAT_AT) == 0;
    if (format == FORMAT_OF_ANSWERS || format == FORMAT_OF_STORE)
        head->format = (enum frame_format)format;
    else if (is_signed)
        return error_refuse(error, "%s is a journal of a later version of Tilestar", file->path);
    if (!read_description(file, head, description, error))
        return false;
    head->was_mended |= !is_signed || signature[FORMAT_AT + 1] != '\n';
    if (head->format)
        return true;
    description_free(description);
    return error_refuse(error, "%s is damaged at its start", file->path);
}

// Other data looks like a head now and then, with any size. To spare reading it all, a large frame
// must be followed by the end of the file or by another head.
static bool may_start_frame(const struct frame_file *file, const uint8_t *head, uint64_t offset)
{
    uint64_t size = number_at(head + SIZE_AT), end = offset + FRAME_HEAD_BYTES + size;
    uint8_t next[FRAME_HEAD_BYTES];
    return could_be_head(head) && end <= file->end &&
           (size <= USUAL_PAYLOAD_BYTES ||
            read_at(file, next, sizeof next, end, &(struct error){0}) != FRAME_WHOLE ||
            could_be_head(next));
}

/** Moves `*offset` on to the next whole frame, or to the end of the file. */
static bool find_frame(const struct frame_file *file, uint64_t *offset, struct bytes *payload,
                       struct error *error)
{
    struct bytes window = {0};
    enum frame_state state = FRAME_DAMAGED;
    uint64_t at = *offset + 1, start = at;
    for (enum frame_kind kind; at + FRAME_HEAD_BYTES <= file->end; at++) {
        if (!window.data || at + FRAME_HEAD_BYTES > start + window.size) {
            start = at;
            size_t size = file->end - at < SEARCH_BYTES ? file->end - at : SEARCH_BYTES;
            if ((state = read_bytes(file, &window, size, at, error)) != FRAME_WHOLE)
                break;
        }
        state = may_start_frame(file, window.data + (at - start), at)
                    ? frame_read(file, at, &kind, payload, error)
                    : FRAME_DAMAGED;
        if (state == FRAME_WHOLE || state == FRAME_UNREADABLE)
            break;
    }
    *offset = state == FRAME_WHOLE ? at : file->end;
    bytes_free(&window);
    return state != FRAME_UNREADABLE;
}

bool frame_file_scan(const struct frame_file *file, struct frame_scan *scan, struct error *error)
{
    struct bytes payload = {0};
    bool scanned = true;
    for (uint64_t offset = scan->offset; scanned && offset < file->end;) {
        enum frame_kind kind;
        enum frame_state state = frame_read(file, offset, &kind, &payload, error);
        uint64_t start = offset;
        if (scan->stop && atomic_load(scan->stop)) {
            scanned = error_stopped(error);
        } else if (state == FRAME_WHOLE) {
            scan->offset = offset += FRAME_HEAD_BYTES + payload.size;
            scanned = scan->take(scan->context, kind, cursor_over(&payload), start, error);
        } else {
            scanned = state != FRAME_UNREADABLE && find_frame(file, &offset, &payload, error);
            if (state == FRAME_DAMAGED || offset < file->end)
                scan->damaged_bytes += offset - start;
        }
    }
    bytes_free(&payload);
    return scanned;
}
