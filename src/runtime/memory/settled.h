/* Remembers the latest views with gaps whose use would move and change nothing, so that using one again costs no walk
 * over its runs. The caller holds the buffer's state lock, or has the buffer to itself. */
#ifndef SLY_RUNTIME_SETTLED_H
#define SLY_RUNTIME_SETTLED_H

#include "runtime/memory/use.h"

/* One allocation, or NULL while there is nothing to remember. */
typedef struct sly_settled sly_settled;

/* The use has just been fetched or, if it writes, marked. Without memory it is not remembered. */
void sly_settle(sly_settled **list, const sly_use *use);

bool sly_is_settled(const sly_settled *list, const sly_use *use);

/* This replica, or none, has gained these bytes: as a copy, or as their only holder. */
void sly_unsettle(sly_settled *list, const sly_replica *gainer, sly_range bytes, bool is_only_holder);

#endif
