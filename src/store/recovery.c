#include "store/recovery.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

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

// A log that counts as gone is forgotten and removed, so any other failure ends the reading.
static bool measure_log(struct store_index *index, struct log_name name, struct error *error)
{
    char path[PATH_MAX];
    struct stat status;
    struct log_state *log = index_log(index, name);
    if (!log)
        return error_no_memory(error);
    bool exists = stat(log_path(&index->files, name, path), &status) == 0;
    log->size = exists ? (uint64_t)status.st_size : 0;
    return exists || errno == ENOENT || error_errno(error, "cannot read %s", path);
}

static bool measure_logs(struct store_index *index, struct bytes *names, struct error *error)
{
    for (size_t number = 0; number < index->log_names.count; number++)
        index_log(index, index_log_name(index, number))->size = 0;
    bool measured = side_files_list_logs(&index->files, names, error);
    size_t count;
    const struct log_name *logs = names_in(names, &count);
    for (size_t at = 0; measured && at < count; at++)
        measured = measure_log(index, logs[at], error);
    return measured;
}

// The journal can reach the disk before a frame that it tells of. If that frame died with its node,
// the answers or the checkpoint that it was to replace are still there.
static bool take_entry(struct store_index *index, const struct index_entry *entry)
{
    return entry->kind != ENTRY_LOG && index_is_missing(index, entry)
               ? index_add_missing(index, entry)
               : index_add(index, entry, NULL);
}

static bool take_journal_frame(void *context, enum frame_kind kind, struct cursor payload,
                               uint64_t offset, struct error *error)
{
    (void)offset;
    struct store_index *index = context;
    bool taken = true;
    if (kind == FRAME_ENTRIES) {
        for (struct index_entry entry; taken && entry_next(&payload, &entry);)
            taken = take_entry(index, &entry);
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

/** Fails only if the file cannot be read. */
static bool is_of_run(const struct store_index *index, const struct frame_file *file, bool *is_ours,
                      struct error *error)
{
    struct description found;
    struct error why = {0};
    *is_ours = frame_file_read_head(file, &(struct file_head){0}, &found, &why) &&
               description_leads_to(&found, &index->description, &why);
    description_free(&found);
    if (why.fault == FAULT_FAILED)
        *error = why;
    return why.fault != FAULT_FAILED;
}

static bool scan_log(struct store_index *index, struct log_name name, bool from_start,
                     const atomic_bool *stop, struct error *error)
{
    char path[PATH_MAX];
    if (!measure_log(index, name, error))
        return false;
    struct log_state *log = index_log(index, name);
    if (log->size <= (from_start ? 0 : log->end))
        return true;
    struct log_scan found = {index, name, {0}};
    struct frame_scan scan = {take_log_frame, &found, stop,
                              .offset = from_start || !log->end ? SIGNATURE_BYTES : log->end};
    struct frame_file file;
    bool scanned = frame_file_open(&file, log_path(&index->files, name, path), error);
    bool is_ours = scanned && log->end;
    if (!scanned && errno == ENOENT) {
        log->size = 0; // a running job has packed its answers
        scanned = true;
    } else if (scanned && !is_ours) {
        scanned = is_of_run(index, &file, &is_ours, error);
    }
    if (is_ours) {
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
    return index_is_missing(index, entry);
}

bool index_recover(struct store_index *index, const char *path, const atomic_bool *stop,
                   struct error *error)
{
    struct bytes names = {0};
    struct frame_file journal = {0};
    struct frame_scan scan = {take_journal_frame, index, stop, .offset = SIGNATURE_BYTES};
    // Opening fixes the journal's end, so all that it tells of was written before the measuring.
    bool read = (!path || frame_file_open(&journal, path, error)) &&
                measure_logs(index, &names, error) && frame_file_scan(&journal, &scan, error);
    frame_file_close(&journal);
    index->damaged_bytes += scan.damaged_bytes;
    // A damaged journal may lack the entry of any frame.
    bool from_start = scan.damaged_bytes > 0;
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
