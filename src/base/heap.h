// A binary heap in a `struct bytes`. It is inlined, so a constant `heap_order` costs no calls.
#pragma once

#include <string.h>

#include "base/bytes.h"

struct heap_order {
    size_t item_size;
    bool (*comes_first)(const void *one, const void *other);
};

/** The first item, or NULL. Valid until the heap changes. */
static inline const void *heap_top(const struct bytes *heap)
{
    return heap->size ? heap->data : NULL;
}

/** `item` must lie outside the heap. False when memory runs out. */
static inline bool heap_push(struct bytes *heap, struct heap_order order, const void *item)
{
    size_t size = order.item_size, at = heap->size / size;
    if (!bytes_extend(heap, size))
        return false;
    uint8_t *items = heap->data;
    for (; at > 0 && order.comes_first(item, items + (at - 1) / 2 * size); at = (at - 1) / 2)
        memcpy(items + at * size, items + (at - 1) / 2 * size, size);
    memcpy(items + at * size, item, size);
    return true;
}

/** Moves the first item to `top`. False if there is none. */
static inline bool heap_pop(struct bytes *heap, struct heap_order order, void *top)
{
    if (heap->size == 0)
        return false;
    uint8_t *items = heap->data;
    size_t size = order.item_size, last = (heap->size -= size) / size, at = 0;
    memcpy(top, items, size);
    for (size_t child; (child = 2 * at + 1) < last; at = child) {
        if (child + 1 < last && order.comes_first(items + (child + 1) * size, items + child * size))
            child++;
        if (!order.comes_first(items + child * size, items + last * size))
            break;
        memcpy(items + at * size, items + child * size, size);
    }
    memmove(items + at * size, items + last * size, size);
    return true;
}
