/* Every call that touches elements goes through the same three steps:
 *
 *     sly_lock     checks its arrays and keeps other threads from changing or destroying them;
 *     sly_place    brings their data to the device, and puts the queue behind their uses on other queues;
 *     sly_unlock   records what was written, if the work was queued, and writes plain wraps back.
 *
 * The caller's own checks go between the first two, so that a refused call has moved nothing. */
#ifndef SLY_RUNTIME_USE_H
#define SLY_RUNTIME_USE_H

#include "runtime/memory/buffer.h"
#include "runtime/transfer/traffic.h"

typedef enum sly_mode {
    SLY_READS,
    SLY_UPDATES,  /* may read, and may write some elements */
    SLY_REPLACES, /* writes every element and reads none */
    SLY_MANAGES,  /* touches no element, but has the buffer to itself */
    SLY_OWNS      /* the same, for an owner, which may be an outdated copy that no longer fits the buffer */
} sly_mode;

typedef struct sly_use {
    const sley_array *view;
    const char *call;
    const char *role; /* the argument's name, or NULL if the call has just one array */
    sly_mode mode;

    bool holds_lock; /* of several uses of one buffer, one does */
    sly_buffer *buffer;
    sly_footprint footprint;

    sly_device *device;
    sly_queue *queue;      /* the device's, unless the use is of pinned memory */
    sly_replica *replica;  /* NULL until it is placed, and if the view is empty */
    bool is_placed;        /* and so are the call's other uses */
    bool is_discarded;     /* it is an `out` view of a plain wrap, whose old elements needn't be uploaded */
    bool is_lent;          /* the work is another library's, after the call */
    sly_range_set written; /* for these two see coherence.h */
    struct sly_strided_entry *strided_write;
} sly_use;

/* There are at most SLEY_MAX_PARAMETERS_ uses. On error nothing stays locked. */
sley_status sly_lock(sly_use *uses, int count);

/* The same for any number, sorted by their buffers' addresses and then from the last mode to the first. */
sley_status sly_lock_sorted(sly_use *uses, int count);

sley_status sly_place(sly_use *uses, int count, sly_queue *queue);

/* The same for uses whose `device` and `queue` the caller has set. */
sley_status sly_place_each(sly_use *uses, int count);

/* These return `status` or else, if the call wrote a plain wrap on a device, any error that the wait for it met. A
 * kernel in which a check has found a mistake has run, so for the last two its writes count. The last also tells the
 * queue to expect a finding, as the launch's caller does for itself. */
sley_status sly_unlock(sly_use *uses, int count, sley_status status);
sley_status sly_unlock_after_launch(sly_use *uses, int count, sley_status status);
sley_status sly_unlock_after_kernels(sly_use *uses, int count, sley_status status);

static inline sly_reason sly_reason_for(const sly_use *use)
{
    return (sly_reason){use->call, use->view, use->role};
}

static inline bool sly_writes(const sly_use *use)
{
    return use->mode == SLY_UPDATES || use->mode == SLY_REPLACES;
}

static inline bool sly_is_empty(const sly_use *use)
{
    return use->footprint.bytes.begin == use->footprint.bytes.end;
}

static inline bool sly_takes_all_records(const sly_use *use)
{
    return use->view->type.record && !(use->view->flags & SLEY_ARRAY_BROADCAST) &&
           sly_element_count(&use->view->extent) == use->buffer->count;
}

/* For placed uses of two buffers, of which one may wrap the other's memory. */
bool sly_are_aliases(const sly_use *a, const sly_use *b);

static inline bool sly_may_overlap(const sly_use *a, const sly_use *b)
{
    if (a->buffer != b->buffer)
        return (a->buffer->wrap || b->buffer->wrap) && sly_are_aliases(a, b);
    return sly_ranges_meet(a->footprint.bytes, b->footprint.bytes);
}

sley_status sly_fail_read_only(const sly_use *use);

/* Checks an array as sly_lock does, but waits for no lock, and so can't tell whether the view still fits its buffer. */
sley_status sly_check_array(const sley_array *view);

/* Fails, naming the array, unless its elements have this type or are another form of the same record. `other` says
 * whose type that is: "the pointer is to". */
sley_status sly_check_element_type(const sly_use *use, sley_type type, const char *other);

#endif
