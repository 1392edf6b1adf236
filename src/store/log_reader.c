#include "store/log_reader.h"

#include <errno.h>
#include <string.h>

enum frame_state log_reader_read(struct log_reader *reader, const struct index_entry *entry,
                                 struct error *error)
{
    // On NFS, only opening it again shows what another node has added since.
    if (!reader->file.path || memcmp(&reader->name, &entry->log, sizeof reader->name) != 0 ||
        reader->file.end < entry->offset + entry->size) {
        char path[PATH_MAX];
        struct error cause;
        frame_file_close(&reader->file);
        reader->name = entry->log;
        if (!frame_file_open(&reader->file, log_path(reader->files, entry->log, path), &cause)) {
            bool is_gone = errno == ENOENT;
            frame_file_close(&reader->file);
            if (is_gone)
                return FRAME_DAMAGED;
            error_set(error, FAULT_FAILED, "%s", cause.message);
            return FRAME_UNREADABLE;
        }
    }
    enum frame_kind kind;
    enum frame_state state =
        frame_read(&reader->file, entry->offset, &kind, &reader->payload, error);
    if (state == FRAME_UNREADABLE)
        return state;
    return state == FRAME_WHOLE && FRAME_HEAD_BYTES + reader->payload.size == entry->size &&
                   kind == (entry->kind == ENTRY_SEGMENT ? FRAME_SEGMENT : FRAME_ANSWERS)
               ? FRAME_WHOLE
               : FRAME_DAMAGED;
}

void log_reader_free(struct log_reader *reader)
{
    frame_file_close(&reader->file);
    bytes_free(&reader->payload);
}
