#include "store/replay.h"

#include <stdlib.h>

enum { THINNING_SLACK_BYTES = 1 << 16 };

struct place {
    uint64_t number; // of a frame, its lowest
    uint64_t offset;
};

struct loaded_frame {
    struct bytes payload;
    size_t users;
};

struct waiting {
    struct place place;
    struct journal_entry entry;
    struct loaded_frame *frame;
};

// By number, and then the latest first.
static bool comes_before(const struct place *place, const struct place *other)
{
    return place->number != other->number ? place->number < other->number
                                          : place->offset > other->offset;
}

static int compare_places(const void *place, const void *other)
{
    return comes_before(other, place) - comes_before(place, other);
}

static struct place *places_in(const struct bytes *bytes, size_t *count)
{
    *count = bytes->size / sizeof(struct place);
    return (struct place *)(void *)bytes->data;
}

static struct place *sort_places(struct bytes *bytes, size_t *count)
{
    struct place *places = places_in(bytes, count);
    if (*count)
        qsort(places, *count, sizeof *places, compare_places);
    return places;
}

static void keep_last_checkpoints(struct replay *replay)
{
    size_t count, kept = 0;
    struct place *places = sort_places(&replay->checkpoints, &count);
    for (size_t i = 0; i < count; i++)
        if (kept == 0 || places[i].number != places[kept - 1].number)
            places[kept++] = places[i];
    replay->checkpoints_kept = replay->checkpoints.size = kept * sizeof *places;
}

static bool take_entry(enum frame_kind kind, struct cursor *payload, struct journal_entry *entry)
{
    entry->answered = kind == FRAME_ANSWERS;
    if (entry->answered)
        return answer_skip(payload, &entry->number, &entry->bytes);
    entry->number = cursor_count(payload);
    entry->bytes = *payload;
    return cursor_take(payload, payload->size) != NULL;
}

bool replay_note(struct replay *replay, enum frame_kind kind, struct cursor payload,
                 uint64_t offset)
{
    struct place place = {UINT64_MAX, offset};
    do {
        struct journal_entry entry;
        if (!take_entry(kind, &payload, &entry))
            return false;
        place.number = entry.number < place.number ? entry.number : place.number;
        replay->end = entry.number < replay->end ? replay->end : entry.number + 1;
    } while (cursor_has_more(&payload));
    bytes_put(kind == FRAME_ANSWERS ? &replay->places : &replay->checkpoints, &place, sizeof place);
    if (replay->checkpoints.size > 2 * replay->checkpoints_kept + THINNING_SLACK_BYTES)
        keep_last_checkpoints(replay);
    return true;
}

bool replay_begin(struct replay *replay)
{
    keep_last_checkpoints(replay);
    bytes_put(&replay->places, replay->checkpoints.data, replay->checkpoints.size);
    bool failed = replay->places.failed || replay->checkpoints.failed;
    bytes_free(&replay->checkpoints);
    size_t count;
    sort_places(&replay->places, &count);
    return !failed;
}

static struct waiting *heap_top(const struct bytes *heap)
{
    return heap->size ? (struct waiting *)(void *)heap->data : NULL;
}

static bool heap_push(struct bytes *heap, const struct waiting *waiting)
{
    size_t at = heap->size / sizeof *waiting;
    if (!bytes_extend(heap, sizeof *waiting))
        return false;
    struct waiting *items = (struct waiting *)(void *)heap->data;
    for (; at > 0 && comes_before(&waiting->place, &items[(at - 1) / 2].place); at = (at - 1) / 2)
        items[at] = items[(at - 1) / 2];
    items[at] = *waiting;
    return true;
}

static struct waiting heap_pop(struct bytes *heap)
{
    struct waiting *items = (struct waiting *)(void *)heap->data, top = items[0];
    heap->size -= sizeof top;
    size_t count = heap->size / sizeof top, at = 0;
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && comes_before(&items[child + 1].place, &items[child].place);
        if (!comes_before(&items[child].place, &items[count].place))
            break;
        items[at] = items[child];
    }
    items[at] = items[count];
    return top;
}

static void release(struct loaded_frame *frame)
{
    if (frame && --frame->users == 0) {
        bytes_free(&frame->payload);
        free(frame);
    }
}

static bool queue_entries(struct bytes *heap, const struct frame_file *file, uint64_t offset,
                          struct loaded_frame *frame, struct error *error)
{
    enum frame_kind kind;
    enum frame_state state = frame_read(file, offset, &kind, &frame->payload, error);
    if (state == FRAME_UNREADABLE)
        return false;
    struct cursor payload = cursor_over(&frame->payload);
    do {
        struct waiting waiting = {.place.offset = offset + frame->payload.size - payload.size,
                                  .frame = frame};
        if (state != FRAME_WHOLE || !take_entry(kind, &payload, &waiting.entry))
            return error_fail(error, "%s changed while it was being read", file->path);
        waiting.place.number = waiting.entry.number;
        if (!heap_push(heap, &waiting))
            return error_no_memory(error);
        frame->users++;
    } while (cursor_has_more(&payload));
    return true;
}

// Afterwards no frame on disk has a number as low as the heap's lowest.
static bool load_frames(struct replay *replay, const struct frame_file *file, struct error *error)
{
    size_t count;
    const struct place *places = places_in(&replay->places, &count);
    for (; replay->next_place < count; replay->next_place++) {
        const struct waiting *top = heap_top(&replay->heap);
        if (top && top->place.number < places[replay->next_place].number)
            break;
        struct loaded_frame *frame = malloc(sizeof *frame);
        if (!frame)
            return error_no_memory(error);
        *frame = (struct loaded_frame){.users = 1};
        bool queued =
            queue_entries(&replay->heap, file, places[replay->next_place].offset, frame, error);
        release(frame);
        if (!queued)
            return false;
    }
    return true;
}

bool replay_next(struct replay *replay, const struct frame_file *file, struct journal_entry *entry,
                 struct error *error)
{
    release(replay->given);
    replay->given = NULL;
    if (!load_frames(replay, file, error) || !heap_top(&replay->heap))
        return false;
    struct waiting latest = heap_pop(&replay->heap);
    for (const struct waiting *top;
         (top = heap_top(&replay->heap)) && top->place.number == latest.place.number;)
        release(heap_pop(&replay->heap).frame);
    *entry = latest.entry;
    replay->given = latest.frame;
    return true;
}

void replay_free(struct replay *replay)
{
    release(replay->given);
    while (heap_top(&replay->heap))
        release(heap_pop(&replay->heap).frame);
    bytes_free(&replay->heap);
    bytes_free(&replay->places);
    bytes_free(&replay->checkpoints);
}
