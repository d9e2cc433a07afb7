#include "runtime/memory/history.h"

#include "base/os/lock.h"
#include "base/util.h"
#include "runtime/device/device.h"
#include "runtime/queue/marks.h"

enum { MOST_USES = 16 };

typedef struct use {
    sly_queue *queue;
    sly_timeline_value value;
    sly_range bytes;
    bool writes;
} use;

typedef struct sly_history {
    sly_mutex lock;
    int count;
    use uses[MOST_USES]; /* the oldest first */
} history;

void sly_free_allocation(sly_allocation *allocation)
{
    if (allocation)
        free(allocation->history);
    free(allocation);
}

sley_status sly_start_history(sly_allocation *allocation)
{
    history *const fresh = malloc(sizeof *fresh), *none = NULL;
    if (!fresh)
        return sly_out_of_memory();
    *fresh = (history){0};
    if (!atomic_compare_exchange_strong(&allocation->history, &none, fresh))
        free(fresh);
    return SLEY_OK;
}

/* Copies those of other queues that a new use must follow, so that no lock is held while it does. */
static inline int list_conflicts(use *conflicts, sly_allocation *allocation, const sly_queue *queue, sly_range bytes,
                                 bool writes)
{
    history *const past = allocation ? atomic_load_explicit(&allocation->history, memory_order_acquire) : NULL;
    int count = 0;
    if (!past)
        return 0;
    sly_lock_mutex(&past->lock);
    for (const use *earlier = past->uses; earlier < past->uses + past->count; earlier++)
        if (earlier->queue != queue && (writes || earlier->writes) && sly_ranges_meet(earlier->bytes, bytes))
            conflicts[count++] = *earlier;
    sly_unlock_mutex(&past->lock);
    return count;
}

sley_status sly_order_use(sly_allocation *allocation, sly_queue *queue, sly_range bytes, bool writes)
{
    use conflicts[MOST_USES];
    sley_status status = SLEY_OK;
    for (int k = list_conflicts(conflicts, allocation, queue, bytes, writes) - 1; status == SLEY_OK && k >= 0; k--)
        status = sly_follow(queue, conflicts[k].queue, conflicts[k].value);
    return status;
}

bool sly_is_busy_elsewhere(sly_allocation *allocation, const sly_queue *queue)
{
    use conflicts[MOST_USES];
    for (int k = list_conflicts(conflicts, allocation, queue, sly_all_of(allocation), true) - 1; k >= 0; k--)
        if (!sly_has_reached(conflicts[k].queue, conflicts[k].value))
            return true;
    return false;
}

static bool stands_for(const use *later, const use *earlier)
{
    return later->queue == earlier->queue && later->writes >= earlier->writes &&
           later->bytes.begin <= earlier->bytes.begin && earlier->bytes.end <= later->bytes.end;
}

static void absorb(use *later, history *past, int earlier)
{
    use *const gone = &past->uses[earlier];
    later->bytes =
        (sly_range){sly_min(later->bytes.begin, gone->bytes.begin), sly_max(later->bytes.end, gone->bytes.end)};
    later->writes |= gone->writes;
    memmove(gone, gone + 1, (size_t)(--past->count - earlier) * sizeof *gone);
}

/* The oldest two uses by one queue become one. If every use has its own queue, the new one takes over the oldest. */
static void make_room(history *past, use *added)
{
    for (int later = 1; later < past->count; later++) {
        for (int earlier = 0; earlier < later; earlier++) {
            if (past->uses[earlier].queue == past->uses[later].queue) {
                absorb(&past->uses[later], past, earlier);
                return;
            }
        }
    }
    if (sly_follow(added->queue, past->uses[0].queue, past->uses[0].value) != SLEY_OK)
        (void)sly_finish(past->uses[0].queue);
    absorb(added, past, 0);
}

static void add_use(history *past, use added)
{
    int kept = 0;
    sly_lock_mutex(&past->lock);
    for (const use *earlier = past->uses; earlier < past->uses + past->count; earlier++)
        if (earlier->value > earlier->queue->finished && !stands_for(&added, earlier))
            past->uses[kept++] = *earlier;
    past->count = kept;
    if (past->count == MOST_USES)
        make_room(past, &added);
    added.value = sly_timeline_now(added.queue);
    past->uses[past->count++] = added;
    sly_unlock_mutex(&past->lock);
}

void sly_note_use(sly_allocation *allocation, sly_queue *queue, sly_range bytes, bool writes)
{
    if (!allocation || (!allocation->history && !queue->device->has_queues) || queue->device->backend->is_host)
        return;
    if (queue->device->backend->has_buffers) /* OpenCL leaves it undefined if two queues share one, and either writes */
        bytes = sly_all_of(allocation);
    if (allocation->history || sly_start_history(allocation) == SLEY_OK)
        add_use(allocation->history, (use){queue, 0, bytes, writes});
    else
        (void)sly_finish(queue); /* then there is nothing to remember */
}
