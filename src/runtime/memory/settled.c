#include "runtime/memory/settled.h"

#include <stdlib.h>

enum { VIEWS = 16 };

typedef struct entry {
    const sly_replica *replica; /* NULL if the entry is free */
    sley_array view;
    sly_range bounds;
    bool is_only_holder;
} entry;

struct sly_settled {
    unsigned oldest;
    entry entries[VIEWS];
};

static int find(const sly_settled *list, const sly_use *use)
{
    for (int k = 0; k < VIEWS; k++)
        if (list->entries[k].replica == use->replica && sly_same_elements(&list->entries[k].view, use->view))
            return k;
    return -1;
}

void sly_settle(sly_settled **list, const sly_use *use)
{
    if (!*list && !(*list = calloc(1, sizeof **list)))
        return;
    const int known = find(*list, use);
    (*list)->entries[known >= 0 ? (unsigned)known : (*list)->oldest++ % VIEWS] =
        (entry){use->replica, *use->view, use->footprint.bytes, sly_writes(use)};
}

bool sly_is_settled(const sly_settled *list, const sly_use *use)
{
    const int known = list ? find(list, use) : -1;
    return known >= 0 && (list->entries[known].is_only_holder || !sly_writes(use));
}

void sly_unsettle(sly_settled *list, const sly_replica *gainer, sly_range bytes, bool is_only_holder)
{
    for (int k = 0; list && k < VIEWS; k++) {
        entry *const known = &list->entries[k];
        if (known->replica == gainer || !sly_ranges_meet(known->bounds, bytes))
            continue;
        known->is_only_holder = false;
        if (is_only_holder)
            known->replica = NULL;
    }
}
