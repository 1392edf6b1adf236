#include "store/recovery.h"

#include <string.h>

#include "base/files.h"

static const struct log_name *names_in(const struct bytes *names, size_t *count)
{
    *count = names->size / sizeof(struct log_name);
    return (const struct log_name *)(const void *)names->data;
}

static bool read_head(const char *path, struct file_head *head, struct description *description,
                      struct error *error)
{
    struct frame_file file;
    *head = (struct file_head){0};
    *description = (struct description){0};
    bool read = frame_file_open(&file, path, error) &&
                frame_file_read_head(&file, head, description, error);
    frame_file_close(&file);
    return read;
}

// Of a run that has grown, the largest.
static bool describe_from_logs(const struct side_files *files, struct description *description)
{
    struct bytes names = {0};
    struct error ignored;
    size_t count;
    side_files_list_logs(files, &names, &ignored);
    const struct log_name *logs = names_in(&names, &count);
    for (size_t at = 0; at < count; at++) {
        char path[PATH_MAX];
        struct description found;
        if (read_head(log_path(files, logs[at], path), &(struct file_head){0}, &found, &ignored) &&
            found.total_boards >= description->total_boards) {
            description_free(description);
            *description = description_copy(&found);
        }
        description_free(&found);
    }
    bytes_free(&names);
    return description->options != NULL;
}

bool journal_describe(const char *path, const struct side_files *files,
                      struct description *description, enum frame_format *format,
                      struct error *error)
{
    struct file_head head;
    struct error cause;
    bool described = read_head(path, &head, description, &cause);
    *format = head.format;
    if (!described && files && (head.format == FORMAT_UNKNOWN || head.format == FORMAT_OF_STORE) &&
        describe_from_logs(files, description)) {
        *format = FORMAT_OF_STORE;
        return true;
    }
    if (!described)
        *error = cause;
    return described;
}

static bool take_journal_frame(void *context, enum frame_kind kind, struct cursor payload,
                               uint64_t offset, struct error *error)
{
    (void)offset;
    struct store_index *index = context;
    bool taken = true;
    if (kind == FRAME_ENTRIES) {
        for (struct index_entry entry; taken && entry_next(&payload, &entry);)
            taken = index_add(index, &entry, NULL);
    } else if (kind == FRAME_CHECKPOINT) {
        uint64_t number = cursor_count(&payload);
        taken = number - index->description.first_board >= index->description.board_count ||
                index_add_checkpoint(index, number, payload);
    } else if (kind == FRAME_ATTEMPT && !history_decode_attempt(payload, &index->history)) {
        return error_refuse(error, "the journal of %s has a malformed attempt",
                            index->files.output);
    }
    return taken || error_no_memory(error);
}

static bool read_journal(struct store_index *index, const char *path, const atomic_bool *stop,
                         struct error *error)
{
    struct frame_file file;
    struct frame_scan scan = {take_journal_frame, index, stop, .offset = SIGNATURE_BYTES};
    bool read = frame_file_open(&file, path, error) && frame_file_scan(&file, &scan, error);
    index->damaged_bytes += scan.damaged_bytes;
    frame_file_close(&file);
    return read;
}

struct log_scan {
    struct store_index *index;
    struct log_name name;
    struct bytes runs;
};

static bool take_log_frame(void *context, enum frame_kind kind, struct cursor payload,
                           uint64_t offset, struct error *error)
{
    struct log_scan *scan = context;
    struct index_entry entry;
    uint64_t size = FRAME_HEAD_BYTES + payload.size;
    bool is_work = kind == FRAME_SEGMENT ? entry_of_packed(&payload, &entry)
                                         : kind == FRAME_ANSWERS &&
                                               entry_of_answers(&payload, &scan->index->description,
                                                                &entry, &scan->runs);
    if (!is_work)
        return true;
    entry.log = scan->name;
    entry.offset = offset;
    entry.size = size;
    return index_add_found(scan->index, &entry) || error_no_memory(error);
}

static bool is_of_run(const struct store_index *index, const struct frame_file *file)
{
    struct description found;
    struct error ignored;
    bool is_ours = frame_file_read_head(file, &(struct file_head){0}, &found, &ignored) &&
                   description_leads_to(&found, &index->description, &ignored);
    description_free(&found);
    return is_ours;
}

static bool scan_log(struct store_index *index, struct log_name name, bool from_start,
                     const atomic_bool *stop, struct error *error)
{
    char path[PATH_MAX];
    struct log_state *log = index_log(index, name);
    if (!log)
        return error_no_memory(error);
    log->size = file_size(log_path(&index->files, name, path));
    if (log->size <= (from_start ? 0 : log->end))
        return true;
    struct log_scan found = {index, name, {0}};
    struct frame_scan scan = {take_log_frame, &found, stop,
                              .offset = from_start || !log->end ? SIGNATURE_BYTES : log->end};
    struct frame_file file;
    bool scanned = frame_file_open(&file, path, error);
    if (!scanned && !path_exists(path)) {
        log->size = 0; // a running job has packed its answers
        scanned = true;
    } else if (scanned && (log->end || is_of_run(index, &file))) {
        log->size = file.end;
        scanned = frame_file_scan(&file, &scan, error);
        index->damaged_bytes += from_start ? 0 : scan.damaged_bytes;
    }
    frame_file_close(&file);
    bytes_free(&found.runs);
    return scanned;
}

static bool is_missing(struct store_index *index, const struct index_entry *entry,
                       const void *context)
{
    (void)context;
    return index_log(index, entry->log)->size < entry->offset + entry->size;
}

bool index_recover(struct store_index *index, const char *path, const atomic_bool *stop,
                   struct error *error)
{
    struct bytes names = {0};
    bool read = (!path || read_journal(index, path, stop, error)) &&
                side_files_list_logs(&index->files, &names, error);
    // A damaged journal may lack the entry of any frame.
    bool from_start = index->damaged_bytes > 0;
    size_t count;
    const struct log_name *logs = names_in(&names, &count);
    // Packed segments come last, since a running job removes answers only after it has packed them.
    for (int segments = 0; segments < 2; segments++)
        for (size_t at = 0; read && at < count; at++)
            if ((logs[at].serial == SEGMENTS_SERIAL) == segments)
                read = scan_log(index, logs[at], from_start, stop, error);
    for (uint64_t segment = 0; read && segment < index_end(index); segment++)
        index->damaged_bytes += index_drop(index, segment, is_missing, NULL);
    bytes_free(&names);
    return read;
}
