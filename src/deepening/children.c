#include "deepening/children.h"

#include <string.h>

struct tilestar_children children_of_size(size_t state_size)
{
    size_t unit = _Alignof(struct child);
    return (struct tilestar_children){.state_size = state_size,
                                      .stride = sizeof(struct child) +
                                                (state_size + unit - 1) / unit * unit};
}

void children_free(tilestar_children *children)
{
    bytes_free(&children->nodes);
    bytes_free(&children->parent);
    children->count = 0;
}

void tilestar_add_child(tilestar_children *children, const void *state, int64_t cost)
{
    if (children && !state)
        children->got_null = children->nodes.failed = true;
    if (!children || !state)
        return;
    struct child *child = bytes_extend(&children->nodes, children->stride);
    if (!child)
        return;
    child->step = cost;
    child->value = 0;
    memcpy(child->state, state, children->state_size);
    children->count++;
}

bool children_begin(tilestar_children *children, const void *state)
{
    children->nodes.failed = children->parent.failed = children->got_null = false;
    children_keep(children, 0);
    tilestar_add_child(children, state, 0);
    return !children_failed(children);
}

void children_push(tilestar_children *children, const void *state, tilestar_expand_fn *expand,
                   void *context)
{
    children->parent.size = 0;
    bytes_put(&children->parent, state, children->state_size);
    if (!children->parent.failed)
        expand(context, children->parent.data, children);
}
