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

/* Where an axis of a view is narrowed. Returns the part's watch. */
SLEY_WATCHER_ int sley_watch_part_(int watch, int axis, sley_index start, sley_index count);

/* An atomic operation has only a pointer, so it asks whether any thread is being watched. It need not in the other
 * loops, which run under a test of the second variable, as in kernel_math.h. That is always 1. */
SLEY_API_ int sley_is_watching_;
SLEY_API_ const int sley_is_unwatched_;
SLEY_WATCHER_ void sley_watch_atomic_(const void *address, int size);

/* Before a tile runs, for each of its arrays. */
SLEY_WATCHER_ void sley_watch_tile_array_(const char *name, void *array, size_t size, size_t element_size,
                                          bool is_struct, bool is_own);

/* Before each thread's part of a phase, which returns the thread to run; and after the phase, which returns 0. */
SLEY_WATCHER_ int sley_watch_thread_(const char *site);
SLEY_WATCHER_ int sley_watch_phase_end_(void);

#endif
