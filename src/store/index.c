#include "store/index.h"

#include <string.h>

void index_init(struct store_index *index, const struct side_files *files)
{
    *index = (struct store_index){*files, .log_names.key_size = sizeof(struct log_name)};
}

static struct bytes *lists_of(const struct store_index *index)
{
    return (struct bytes *)(void *)index->segments.data;
}

static struct checkpoint *checkpoints_of(const struct store_index *index, size_t *count)
{
    *count = index->checkpoints.size / sizeof(struct checkpoint);
    return (struct checkpoint *)(void *)index->checkpoints.data;
}

void index_free(struct store_index *index)
{
    size_t count;
    struct checkpoint *checkpoints = checkpoints_of(index, &count);
    for (size_t at = 0; at < count; at++)
        bytes_free(&checkpoints[at].search);
    for (uint64_t segment = 0; segment < index_end(index); segment++)
        bytes_free(&lists_of(index)[segment]);
    bytes_free(&index->segments);
    bytes_free(&index->checkpoints);
    bytes_free(&index->logs);
    key_set_free(&index->log_names);
    description_free(&index->description);
    history_free(&index->history);
}

uint64_t index_end(const struct store_index *index)
{
    return index->segments.size / sizeof(struct bytes);
}

struct cursor index_entries(const struct store_index *index, uint64_t segment)
{
    return segment < index_end(index) ? cursor_over(&lists_of(index)[segment]) : (struct cursor){0};
}

uint32_t index_mark(const struct store_index *index, uint64_t segment, uint32_t known,
                    bool has[SEGMENT_BOARDS])
{
    memset(has, true, known);
    memset(has + known, false, SEGMENT_BOARDS - known);
    struct cursor list = index_entries(index, segment);
    for (struct index_entry entry; entry_next(&list, &entry);)
        entry_mark(&entry, has);
    uint32_t count = 0;
    for (int board = 0; board < SEGMENT_BOARDS; board++)
        count += has[board];
    return count;
}

struct log_state *index_log(struct store_index *index, struct log_name name)
{
    size_t number = key_set_number(&index->log_names, &name);
    if (number == index->logs.size / sizeof(struct log_state))
        bytes_put(&index->logs, &(struct log_state){0}, sizeof(struct log_state));
    return number == NO_KEY || index->logs.failed
               ? NULL
               : (struct log_state *)(void *)index->logs.data + number;
}

bool index_is_missing(struct store_index *index, const struct index_entry *entry)
{
    const struct log_state *log = index_log(index, entry->log);
    return log && log->size < entry->offset + entry->size;
}

/** How many checkpoints are of boards before this one. */
static size_t checkpoints_before(const struct store_index *index, uint64_t number)
{
    size_t low = 0, high;
    const struct checkpoint *checkpoints = checkpoints_of(index, &high);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (checkpoints[middle].number < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const struct checkpoint *index_checkpoints(const struct store_index *index, uint64_t first,
                                           uint64_t end, size_t *count)
{
    const struct checkpoint *checkpoints = checkpoints_of(index, count);
    size_t start = checkpoints_before(index, first);
    *count = checkpoints_before(index, end) - start;
    return *count ? checkpoints + start : NULL;
}

bool index_add_checkpoint(struct store_index *index, uint64_t number, struct cursor search)
{
    size_t at = checkpoints_before(index, number), count;
    struct checkpoint *checkpoints = checkpoints_of(index, &count);
    if (at == count || checkpoints[at].number != number) {
        if (!bytes_extend(&index->checkpoints, sizeof *checkpoints))
            return false;
        checkpoints = checkpoints_of(index, &count);
        memmove(checkpoints + at + 1, checkpoints + at, (count - 1 - at) * sizeof *checkpoints);
        checkpoints[at] = (struct checkpoint){.number = number};
    }
    checkpoints[at].search.size = 0;
    bytes_put(&checkpoints[at].search, search.data, search.size);
    return !checkpoints[at].search.failed;
}

static void drop_checkpoints(struct store_index *index, const struct index_entry *entry)
{
    uint64_t first = segment_first_board(&index->description, entry->segment);
    size_t start = checkpoints_before(index, first), count;
    size_t end = checkpoints_before(index, first + SEGMENT_BOARDS);
    if (start == end)
        return;
    bool has[SEGMENT_BOARDS] = {0};
    entry_mark(entry, has);
    struct checkpoint *checkpoints = checkpoints_of(index, &count);
    for (size_t at = end; at-- > start;) {
        if (!has[checkpoints[at].number - first])
            continue;
        bytes_free(&checkpoints[at].search);
        memmove(checkpoints + at, checkpoints + at + 1, (--count - at) * sizeof *checkpoints);
    }
    index->checkpoints.size = count * sizeof *checkpoints;
}

uint64_t index_drop(struct store_index *index, uint64_t segment, entry_test *test,
                    const void *context)
{
    struct cursor list = index_entries(index, segment);
    if (!list.size)
        return 0;
    struct bytes *kept = &lists_of(index)[segment];
    uint64_t dropped = 0;
    kept->size = 0;
    struct index_entry entry;
    for (const uint8_t *start = list.data; entry_next(&list, &entry); start = list.data) {
        if (test(index, &entry, context)) {
            index_log(index, entry.log)->users--;
            dropped += entry.size;
        } else {
            memmove(kept->data + kept->size, start, (size_t)(list.data - start));
            kept->size += (size_t)(list.data - start);
        }
    }
    return dropped;
}

static bool is_any(struct store_index *index, const struct index_entry *entry, const void *context)
{
    (void)index, (void)entry, (void)context;
    return true;
}

/** Notes the frame in its log's state. */
static struct log_state *see(struct store_index *index, const struct index_entry *entry)
{
    struct log_state *log = index_log(index, entry->log);
    if (log && log->end < entry->offset + entry->size)
        log->end = entry->offset + entry->size;
    return log;
}

/** A packed form goes first in its list. */
static bool insert(struct store_index *index, const struct index_entry *entry)
{
    while (index_end(index) <= entry->segment && !index->segments.failed)
        bytes_put(&index->segments, &(struct bytes){0}, sizeof(struct bytes));
    if (index->segments.failed)
        return false;
    struct bytes *list = &lists_of(index)[entry->segment], after = {0};
    if (entry->kind == ENTRY_SEGMENT) {
        after = *list;
        *list = (struct bytes){0};
    }
    entry_encode(entry, list);
    bytes_put(list, after.data, after.size);
    bytes_free(&after);
    struct log_state *log = index_log(index, entry->log);
    log->users++;
    log->frames++;
    return !list->failed;
}

bool index_add(struct store_index *index, const struct index_entry *entry, struct bytes *replaced)
{
    if (!see(index, entry))
        return false;
    if (entry->kind == ENTRY_LOG || !entry_fits(entry, &index->description))
        return true;
    drop_checkpoints(index, entry);
    struct cursor old = index_entries(index, entry->segment);
    if (entry->kind == ENTRY_SEGMENT && replaced && old.size) {
        bytes_put(replaced, old.data, old.size);
        lists_of(index)[entry->segment].size = 0;
    } else if (entry->kind == ENTRY_SEGMENT) {
        index_drop(index, entry->segment, is_any, NULL);
    }
    return insert(index, entry);
}

bool index_add_missing(struct store_index *index, const struct index_entry *entry)
{
    return !entry_fits(entry, &index->description) || insert(index, entry);
}

static bool is_no_worse(const struct summary *packed, const struct summary *other)
{
    uint32_t limits = summary_at_limit(packed), others = summary_at_limit(other);
    if (packed->boards != other->boards)
        return packed->boards > other->boards;
    return limits != others ? limits < others
                            : !board_limits_exceed(other->least_limits, packed->least_limits);
}

static bool is_covered(struct store_index *index, const struct index_entry *entry,
                       const void *context)
{
    (void)index;
    const struct index_entry *packed = context;
    if (entry->kind == ENTRY_SEGMENT)
        return is_no_worse(&packed->summary, &entry->summary);
    bool has[SEGMENT_BOARDS] = {0};
    uint32_t boards = packed->summary.boards;
    entry_mark(entry, has);
    return !summary_at_limit(&packed->summary) &&
           !memchr(has + boards, true, SEGMENT_BOARDS - boards);
}

bool index_add_found(struct store_index *index, const struct index_entry *entry)
{
    if (!see(index, entry))
        return false;
    if (!entry_fits(entry, &index->description))
        return true;
    struct cursor list = index_entries(index, entry->segment);
    for (struct index_entry known; entry_next(&list, &known);) {
        bool is_known =
            known.offset == entry->offset && memcmp(&known.log, &entry->log, sizeof known.log) == 0;
        bool is_needless = known.kind == ENTRY_SEGMENT && !index_is_missing(index, &known) &&
                           (entry->kind == ENTRY_SEGMENT ? !is_covered(index, &known, entry)
                                                         : is_covered(index, entry, &known));
        if (is_known || is_needless)
            return true;
    }
    if (!summary_at_limit(&entry->summary))
        drop_checkpoints(index, entry);
    if (entry->kind == ENTRY_SEGMENT)
        index_drop(index, entry->segment, is_covered, entry);
    return insert(index, entry);
}
