/* Logs: arrays that kernels append to, in no particular order. */
#ifndef SLEY_LOG_H
#define SLEY_LOG_H

#include <sley/atomic.h>
#include <sley/kernel.h>

/** Both members are ordinary arrays, so a later kernel can read a log without the host waiting for it. */
typedef struct sley_log {
    sley_array entries; /**< rank 1; its length is the log's capacity */
    sley_array count; /**< an int64_t of rank 0: the pushes since the log was cleared, those that didn't fit included */
} sley_log;

/** An empty log on the current device. The caller owns it. On error its members are failed arrays. */
#define sley_create_log(T, capacity) sley_create_log_(sley_create(T, capacity))

/** Waits, and gives a view of the entries. If some pushes didn't fit it fails with SLEY_ERROR_OVERFLOW, and still gives
 * those that did. */
SLEY_API_ sley_status sley_read_log(sley_array *entries, sley_log from);

SLEY_API_ sley_status sley_clear_log(sley_log to_clear);
SLEY_API_ sley_status sley_destroy_log(sley_log *to_destroy);

/** In the body of a kernel with the parameter log(T, name), which takes a sley_log and counts as two: appends the
 * entry, or gives false if the log is full. */
#define sley_push(name, ...) SLEY_WORD_(sley_push, SLEY_PUSH_)(name, __VA_ARGS__)

#define SLEY_PUSH_(name, ...)                                                             \
    sley_pushed_(__extension__({                                                          \
        const SLEY_ELEMENT_(name) sley_entry_ = __VA_ARGS__;                              \
        const sley_index sley_slot_ = sley_atomic_add(&sley_at(sley_count_of_##name), 1); \
        const bool sley_fits_ = (uint64_t)sley_slot_ < (uint64_t)sley_size(name, 0);      \
        if (sley_fits_)                                                                   \
            sley_at(name, sley_slot_) = sley_entry_;                                      \
        sley_fits_;                                                                       \
    }))

/* A call's value may be dropped without a warning. */
SLEY_INLINE_ bool sley_pushed_(bool fits)
{
    return fits;
}

SLEY_API_ sley_log sley_create_log_(sley_array entries);

#endif
