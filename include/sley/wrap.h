/* Arrays over the program's own memory. The CPU uses that memory in place. On another device a call uploads what it
 * reads of a plain wrap, and waits and writes back what it wrote, so the program may use the memory between any two
 * calls. A resident wrap moves only what is stale, and its results stay on the device until they are asked for. */
#ifndef SLEY_WRAP_H
#define SLEY_WRAP_H

#include <sley/array.h>

/** sley_wrap(pointer, sizes...): a row-major array of the pointer's element type, read-only if that is const.
 * The memory must outlive the array, and may lie under another wrap only if both are read-only. */
#define sley_wrap(...) SLEY_WRAP_(__VA_ARGS__, )

/** The same, for a type or rank known only at run time. `use` is SLEY_READ, or SLEY_READ | SLEY_WRITE. */
SLEY_API_ sley_array sley_wrap_as(sley_type type, const void *host, sley_extent extent, int use) SLEY_NOT_READ_(2);

/** Makes the whole wrap that this is a view of resident, for the rest of its life. From then on, call sley_update_host
 * before the program reads its memory, and sley_host_changed after the program writes it. Fails for an array that wraps
 * nothing. */
SLEY_API_ sley_status sley_make_resident(sley_array array);

/** Waits, and brings the host memory under this view up to date. If it is pinned, copies elsewhere become stale. A
 * plain wrap needs neither this call nor the next, and accepts both. */
SLEY_API_ sley_status sley_update_host(sley_array array);

/** Says that the program has written the host memory under this view, so that copies elsewhere are stale. */
SLEY_API_ sley_status sley_host_changed(sley_array array);

/** Says that the view's contents don't matter: they become undefined, and so need no upload or write-back. For a plain
 * wrap, that spares the upload of an `out` argument of the next call that uses the wrap. Fails for a read-only view. */
SLEY_API_ sley_status sley_discard(sley_array array);

#define SLEY_WRAP_(pointer, ...) \
    SLEY_MADE_HERE_(sley_wrap_as(SLEY_TYPED_POINTEE_(pointer), pointer, SLEY_DIMS_(__VA_ARGS__), SLEY_USE_OF_(pointer)))
#define SLEY_USE_OF_(pointer) (SLEY_POINTS_TO_CONST_(pointer) ? (int)SLEY_READ : SLEY_READ | SLEY_WRITE)

#endif
