/* How the checking device sees a kernel's accesses. Each view and record has a `watch`, which only the library can
 * interpret. In every loop but the watched one it is the constant 0, so these calls are compiled away. */
#ifndef SLEY_DETAIL_WATCH_H
#define SLEY_DETAIL_WATCH_H

#include <sley/types.h>

/* A call that finds a mistake ends the launch, and does not return. */
#define SLEY_WATCHER_ SLEY_API_ __attribute__((nothrow))

/* A sley_index follows for each of the view's axes. */
SLEY_WATCHER_ void sley_watch_element_(int watch, const char *site, const void *address, ...);

/* Returns the row's watch. */
SLEY_WATCHER_ int sley_watch_row_(int watch, sley_index index);

SLEY_WATCHER_ void sley_watch_record_(int watch, const char *site, sley_index index);

/* `in_passing` says that the whole record is being moved, so this field may be of no use to the kernel. */
SLEY_WATCHER_ void sley_watch_field_(int watch, const char *site, const void *address, int size, bool in_passing);

#endif
