#include "engine/subtrees.h"

#include <string.h>

void subtrees_put(struct bytes *list, struct subtrees subtrees)
{
    bytes_put_count(list, subtrees.first);
    bytes_put_count(list, subtrees.count);
    bytes_put_sized(list, subtrees.moves, subtrees.depth);
}

void subtrees_put_rest(struct bytes *list, struct subtrees current, struct cursor rest)
{
    if (current.count > 0)
        subtrees_put(list, current);
    if (rest.size > 0)
        bytes_put(list, rest.data, rest.size);
}

bool subtrees_next(struct cursor *list, struct subtrees *subtrees)
{
    if (!cursor_has_more(list))
        return false;
    subtrees->first = (uint32_t)cursor_count_up_to(list, UINT32_MAX);
    subtrees->count = (uint32_t)cursor_count_up_to(list, UINT32_MAX);
    struct cursor moves = cursor_sized(list);
    subtrees->depth = (uint32_t)moves.size;
    subtrees->moves = moves.data;
    return !list->failed;
}

bool subtrees_precede(struct subtrees a, struct subtrees b)
{
    uint32_t shared = a.depth < b.depth ? a.depth : b.depth;
    if (a.first != b.first || !shared)
        return a.first < b.first;
    return memcmp(a.moves, b.moves, shared) < 0;
}

struct portion subtrees_portion(struct cursor list)
{
    struct portion portion = {0};
    for (struct subtrees subtrees; subtrees_next(&list, &subtrees);)
        *(subtrees.depth ? &portion.branches : &portion.roots) += subtrees.count;
    return portion;
}

static bool ends_with(struct cursor list, struct cursor end)
{
    return end.size <= list.size &&
           memcmp(list.data + list.size - end.size, end.data, end.size) == 0;
}

uint64_t subtrees_common_end(struct cursor list, struct cursor other)
{
    for (struct subtrees skipped; cursor_has_more(&list) && !ends_with(other, list);)
        subtrees_next(&list, &skipped);
    return subtrees_portion(list).branches;
}
