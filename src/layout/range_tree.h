/* A set of bytes that lives long and changes a little at a time. Its ranges neither meet nor touch, and are kept in a
 * splay tree: a range costs the logarithm of their number, and next to nothing if it is near the last one, as each of a
 * view's is. So even a question rearranges the tree, and one thread at a time may use it. */
#ifndef SLY_LAYOUT_RANGE_TREE_H
#define SLY_LAYOUT_RANGE_TREE_H

#include "layout/range_set.h"

/* All zeros is the empty set. Nodes are named by their positions, and 0 is none. */
typedef struct sly_range_tree {
    struct sly_range_node *nodes;
    uint32_t root, count;
    uint32_t first_free, used, capacity;
} sly_range_tree;

/* Makes room to add or remove that many ranges, which then can't fail. */
sley_status sly_tree_reserve(sly_range_tree *tree, sley_index changes);

void sly_tree_add(sly_range_tree *tree, const sly_range_set *more);
void sly_tree_remove(sly_range_tree *tree, const sly_range_set *less);

/* Replaces `result` with the wanted bytes that are in `held`, and not in `except`. */
sley_status sly_tree_select(sly_range_set *result, const sly_range_set *wanted, sly_range_tree *held,
                            sly_range_tree *except);

/* The first stretch of `within` that is in the set; if there is none, the empty range at within.end. */
sly_range sly_tree_first(sly_range_tree *tree, sly_range within);

bool sly_tree_covers(sly_range_tree *tree, sly_range range);
bool sly_tree_meets(sly_range_tree *tree, sly_range range);

/* Whether the set has bytes in the range that the other lacks. */
bool sly_tree_has_more(sly_range_tree *tree, sly_range_tree *other, sly_range range);

void sly_tree_free(sly_range_tree *tree);

#endif
