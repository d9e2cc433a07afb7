#include "layout/range_tree.h"

#include "base/util.h"

enum { BEFORE, AFTER };

typedef struct sly_range_node {
    sly_range range;
    uint32_t child[2]; /* a free node's second is the next free one */
} node;

sley_status sly_tree_reserve(sly_range_tree *tree, sley_index changes)
{
    /* One is the node that stands for none, and a change cuts two ranges before it frees any. */
    const sley_index needed = tree->count + changes + 2, capacity = sly_min(needed + tree->count / 4, UINT32_MAX);
    if (needed <= tree->capacity)
        return SLEY_OK;
    node *const nodes = needed <= capacity ? realloc(tree->nodes, (size_t)capacity * sizeof *nodes) : NULL;
    if (!nodes)
        return sly_out_of_memory();
    tree->nodes = nodes;
    tree->capacity = (uint32_t)capacity;
    return SLEY_OK;
}

static uint32_t make_node(sly_range_tree *tree, sly_range range, uint32_t before, uint32_t after)
{
    const uint32_t made = tree->first_free ? tree->first_free : ++tree->used;
    if (tree->first_free)
        tree->first_free = tree->nodes[made].child[AFTER];
    tree->nodes[made] = (node){range, {before, after}};
    tree->count++;
    return made;
}

/* Lifts the child on that side above its parent, and returns it. */
static uint32_t rotate(node *nodes, uint32_t parent, int side)
{
    const uint32_t child = nodes[parent].child[side];
    nodes[parent].child[side] = nodes[child].child[!side];
    nodes[child].child[!side] = parent;
    return child;
}

static void free_nodes(sly_range_tree *tree, uint32_t top)
{
    while (top) {
        node *const here = &tree->nodes[top];
        if (here->child[BEFORE]) {
            top = rotate(tree->nodes, top, BEFORE);
            continue;
        }
        const uint32_t next = here->child[AFTER];
        here->child[AFTER] = tree->first_free;
        tree->first_free = top;
        tree->count--;
        top = next;
    }
}

static bool lies_beyond(const node *here, int side, sley_index byte)
{
    return side == AFTER ? byte >= here->range.end : byte < here->range.begin;
}

/* Returns a new top, which holds the byte or else is next to it. */
static uint32_t splay(node *nodes, uint32_t top, sley_index byte)
{
    uint32_t passed[2] = {0, 0}, *hooks[2] = {&passed[BEFORE], &passed[AFTER]};
    for (;;) {
        const int side = byte >= nodes[top].range.end;
        if (!lies_beyond(&nodes[top], side, byte) || !nodes[top].child[side])
            break;
        if (lies_beyond(&nodes[nodes[top].child[side]], side, byte))
            top = rotate(nodes, top, side);
        if (!nodes[top].child[side])
            break;
        *hooks[!side] = top;
        hooks[!side] = &nodes[top].child[side];
        top = nodes[top].child[side];
    }
    for (int side = BEFORE; side <= AFTER; side++) {
        *hooks[side] = nodes[top].child[side];
        nodes[top].child[side] = passed[side];
    }
    return top;
}

/* Leaves the bytes before this one under *top, and returns the rest. */
static uint32_t split(sly_range_tree *tree, uint32_t *top, sley_index byte)
{
    if (!*top)
        return 0;
    const uint32_t found = *top = splay(tree->nodes, *top, byte);
    node *const here = &tree->nodes[found];
    if (byte <= here->range.begin) {
        *top = here->child[BEFORE];
        here->child[BEFORE] = 0;
        return found;
    }
    uint32_t rest = here->child[AFTER];
    if (byte < here->range.end)
        rest = make_node(tree, (sly_range){byte, here->range.end}, 0, rest);
    here->range.end = sly_min(here->range.end, byte);
    here->child[AFTER] = 0;
    return rest;
}

/* Drops the range's bytes, and gives what is left on each side, with the nearest range on top. */
static void cut_out(sly_range_tree *tree, sly_range range, uint32_t sides[2])
{
    uint32_t inside = split(tree, &tree->root, range.begin);
    sides[BEFORE] = tree->root;
    sides[AFTER] = split(tree, &inside, range.end);
    free_nodes(tree, inside);
    for (int side = BEFORE; side <= AFTER; side++)
        sides[side] = sides[side] ? splay(tree->nodes, sides[side], range.begin) : 0;
}

static void add_range(sly_range_tree *tree, sly_range range)
{
    uint32_t sides[2];
    cut_out(tree, range, sides);
    for (int side = BEFORE; side <= AFTER; side++) {
        node *const next = &tree->nodes[sides[side]];
        if (!sides[side] || next->range.end < range.begin || next->range.begin > range.end)
            continue;
        const uint32_t absorbed = sides[side];
        range = (sly_range){sly_min(range.begin, next->range.begin), sly_max(range.end, next->range.end)};
        sides[side] = next->child[side];
        next->child[side] = 0;
        free_nodes(tree, absorbed);
    }
    tree->root = make_node(tree, range, sides[BEFORE], sides[AFTER]);
}

void sly_tree_add(sly_range_tree *tree, const sly_range_set *more)
{
    for (sley_index k = 0; k < more->count; k++)
        if (!sly_tree_covers(tree, more->ranges[k]))
            add_range(tree, more->ranges[k]);
}

void sly_tree_remove(sly_range_tree *tree, const sly_range_set *less)
{
    for (sley_index k = 0; k < less->count; k++) {
        uint32_t sides[2];
        if (!sly_tree_meets(tree, less->ranges[k]))
            continue;
        cut_out(tree, less->ranges[k], sides);
        if (sides[AFTER])
            tree->nodes[sides[AFTER]].child[BEFORE] = sides[BEFORE];
        tree->root = sides[AFTER] ? sides[AFTER] : sides[BEFORE];
    }
}

sly_range sly_tree_first(sly_range_tree *tree, sly_range within)
{
    const sly_range none = {within.end, within.end};
    if (!tree->root)
        return none;
    node *found = &tree->nodes[tree->root = splay(tree->nodes, tree->root, within.begin)];
    if (found->range.end <= within.begin && found->child[AFTER])
        found = &tree->nodes[found->child[AFTER] = splay(tree->nodes, found->child[AFTER], within.begin)];
    if (!sly_ranges_meet(found->range, within))
        return none;
    return (sly_range){sly_max(found->range.begin, within.begin), sly_min(found->range.end, within.end)};
}

bool sly_tree_covers(sly_range_tree *tree, sly_range range)
{
    const sly_range held = sly_tree_first(tree, range);
    return held.begin == range.begin && held.end == range.end;
}

bool sly_tree_meets(sly_range_tree *tree, sly_range range)
{
    const sly_range held = sly_tree_first(tree, range);
    return held.begin < held.end;
}

bool sly_tree_has_more(sly_range_tree *tree, sly_range_tree *other, sly_range range)
{
    while (range.begin < range.end) {
        const sly_range held = sly_tree_first(tree, range);
        if (held.begin < held.end && !sly_tree_covers(other, held))
            return true;
        range.begin = held.end;
    }
    return false;
}

static sley_status add_all_except(sly_range_set *result, sly_range range, sly_range_tree *except)
{
    sley_status status = SLEY_OK;
    while (status == SLEY_OK && range.begin < range.end) {
        const sly_range unwanted = sly_tree_first(except, range);
        if (range.begin < unwanted.begin)
            status = sly_set_add(result, (sly_range){range.begin, unwanted.begin});
        range.begin = unwanted.end;
    }
    return status;
}

sley_status sly_tree_select(sly_range_set *result, const sly_range_set *wanted, sly_range_tree *held,
                            sly_range_tree *except)
{
    sley_status status = SLEY_OK;
    result->count = 0;
    for (sley_index k = 0; k < wanted->count; k++) {
        for (sly_range rest = wanted->ranges[k]; status == SLEY_OK && rest.begin < rest.end;) {
            const sly_range offered = sly_tree_first(held, rest);
            status = add_all_except(result, offered, except);
            rest.begin = offered.end;
        }
    }
    return status;
}

void sly_tree_free(sly_range_tree *tree)
{
    free(tree->nodes);
    *tree = (sly_range_tree){0};
}
