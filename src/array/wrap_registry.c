/* Two interval trees, of writable and of read-only wraps. Each is a treap ordered by first byte, in which a node knows
 * how far its subtree reaches, so a program may wrap any number of rows at logarithmic cost. */
#include "array/wrap_registry.h"

#include "base/os/lock.h"
#include "base/util.h"

struct sly_wrap {
    uintptr_t begin, end, reach;
    uint64_t priority;
    bool writable;
    sly_wrap *child[2];
};

static sly_mutex lock;
static sly_wrap *roots[2]; /* by `writable` */

static sly_wrap *updated(sly_wrap *node)
{
    node->reach = node->end;
    for (int side = 0; side < 2; side++)
        if (node->child[side] && node->child[side]->reach > node->reach)
            node->reach = node->child[side]->reach;
    return node;
}

static int side_for(const sly_wrap *wrap, const sly_wrap *node)
{
    return wrap->begin != node->begin ? wrap->begin > node->begin : (uintptr_t)wrap > (uintptr_t)node;
}

static sly_wrap *with(sly_wrap *node, sly_wrap *wrap)
{
    if (!node)
        return updated(wrap);
    const int side = side_for(wrap, node);
    sly_wrap *const child = node->child[side] = with(node->child[side], wrap);
    if (child->priority <= node->priority)
        return updated(node);
    node->child[side] = child->child[!side];
    child->child[!side] = updated(node);
    return updated(child);
}

static sly_wrap *joined(sly_wrap *left, sly_wrap *right)
{
    if (!left || !right)
        return left ? left : right;
    if (left->priority > right->priority) {
        left->child[1] = joined(left->child[1], right);
        return updated(left);
    }
    right->child[0] = joined(left, right->child[0]);
    return updated(right);
}

static sly_wrap *without(sly_wrap *node, const sly_wrap *wrap)
{
    if (node == wrap)
        return joined(node->child[0], node->child[1]);
    const int side = side_for(wrap, node);
    node->child[side] = without(node->child[side], wrap);
    return updated(node);
}

static const sly_wrap *find_overlap(const sly_wrap *node, const sly_wrap *wrap)
{
    while (node && !(node->begin < wrap->end && wrap->begin < node->end))
        node = node->child[!(node->child[0] && node->child[0]->reach > wrap->begin)];
    return node;
}

static sley_status insert(sly_wrap *wrap)
{
    const sly_wrap *other = find_overlap(roots[true], wrap);
    if (!other && wrap->writable)
        other = find_overlap(roots[false], wrap);
    if (other)
        return sly_fail(SLEY_ERROR_OVERLAP,
                        "the %ju bytes at %#jx overlap the %ju at %#jx that are already wrapped, and one wrap is "
                        "writable: take a view of one array instead",
                        wrap->end - wrap->begin, wrap->begin, other->end - other->begin, other->begin);
    roots[wrap->writable] = with(roots[wrap->writable], wrap);
    return SLEY_OK;
}

sley_status sly_register_wrap(const void *host, sley_index bytes, bool writable, sly_wrap **wrap)
{
    sly_wrap *const node = malloc(sizeof *node);
    if (!node)
        return sly_out_of_memory();
    const uintptr_t address = (uintptr_t)node;
    *node = (sly_wrap){.begin = (uintptr_t)host,
                       .end = (uintptr_t)host + (uintptr_t)bytes,
                       .priority = sly_hash(&address, sizeof address),
                       .writable = writable};
    sly_lock_mutex(&lock);
    const sley_status status = bytes > 0 ? insert(node) : SLEY_OK;
    sly_unlock_mutex(&lock);
    if (status == SLEY_OK)
        *wrap = node;
    else
        free(node);
    return status;
}

bool sly_is_wrapped(const void *host, sley_index bytes)
{
    const sly_wrap wanted = {.begin = (uintptr_t)host, .end = (uintptr_t)host + (uintptr_t)bytes};
    sly_lock_mutex(&lock);
    const bool is_wrapped = find_overlap(roots[true], &wanted) != NULL;
    sly_unlock_mutex(&lock);
    return is_wrapped;
}

void sly_unregister_wrap(sly_wrap *wrap)
{
    sly_lock_mutex(&lock);
    if (wrap->begin < wrap->end)
        roots[wrap->writable] = without(roots[wrap->writable], wrap);
    sly_unlock_mutex(&lock);
    free(wrap);
}
