#include "runtime/memory/lent_wraps.h"

#include "base/os/lock.h"
#include "layout/region.h"
#include "runtime/memory/replica_transfer.h"
#include "runtime/transfer/transfer.h"

typedef struct lent_view {
    sly_buffer *buffer;
    const sly_replica *replica;
    sly_queue *queue; /* whose stream the other library was given */
    sley_array view;  /* in memory order */
    bool is_writable;
    sley_index element_size;
    struct lent_view *next;
    char baseline[]; /* packed, and then room for as much again; empty unless it is writable */
} lent_view;

static sly_mutex lock;
static lent_view *_Atomic all;

static sley_status pack(void *packed, const lent_view *lent, sly_queue *queue, const sly_replica *from)
{
    const sly_end to = {lent->buffer->home.device->queue, .memory = packed,
                        sly_row_major(lent->view.type, &lent->view.extent)};
    return sly_transfer(&to, &(sly_end){queue, .memory = from->memory, lent->view}, false);
}

static sley_status take_baseline(lent_view *lent)
{
    const sly_replica *const home = &lent->buffer->home;
    return lent->is_writable ? pack(lent->baseline, lent, home->device->queue, home) : SLEY_OK;
}

static void apply_changes(lent_view *lent, const char *latest)
{
    const sley_array packed = sly_row_major(lent->view.type, &lent->view.extent);
    const sly_move move = sly_plan_move(&lent->view, &packed);
    const size_t size = (size_t)lent->element_size;
    char *const host = lent->buffer->home.memory;
    sly_cursor cursor = sly_cursor_at(&move, 0);
    for (sley_index runs = sly_element_count(&move.loops); runs > 0; runs--, sly_advance(&cursor, &move, 1)) {
        for (sley_index at = 0; at < move.run; at += lent->element_size) {
            char *const old = lent->baseline + cursor.from + at;
            const char *const now = latest + cursor.from + at;
            if (memcmp(old, now, size) != 0)
                memcpy(host + cursor.to + at, memcpy(old, now, size), size);
        }
    }
}

static sley_status merge(lent_view *lent, const char *call)
{
    if (!lent->is_writable)
        return SLEY_OK;
    const sley_index bytes = sly_occupied_bytes(&lent->view);
    char *const latest = lent->baseline + bytes;
    sley_status status = sly_admit_transfer((sly_reason){call, &lent->view, NULL}, lent->buffer->home.device,
                                            lent->replica->device, bytes);
    if (status == SLEY_OK)
        status = sly_order_use(lent->replica->allocation, lent->queue, sly_all_of(lent->replica->allocation), false);
    if (status == SLEY_OK)
        status = pack(latest, lent, lent->queue, lent->replica);
    if (status == SLEY_OK)
        apply_changes(lent, latest);
    return status;
}

/* Those of one buffer or, if that is NULL, of one device. */
static sley_status merge_each(const sly_buffer *buffer, const sly_device *device, const char *call)
{
    sley_status status = SLEY_OK;
    sly_lock_mutex(&lock);
    for (lent_view *lent = all; status == SLEY_OK && lent; lent = lent->next)
        if (buffer ? lent->buffer == buffer : lent->replica->device == device)
            status = merge(lent, call);
    sly_unlock_mutex(&lock);
    return status;
}

sley_status sly_merge_lent_views(const sly_use *use)
{
    return use->buffer->has_lent_views ? merge_each(use->buffer, NULL, use->call) : SLEY_OK;
}

sley_status sly_merge_lent_views_on(const sly_device *device, const char *call)
{
    return all ? merge_each(NULL, device, call) : SLEY_OK;
}

static lent_view *find(const sly_use *use, const sley_array *view)
{
    lent_view *lent = all;
    while (lent && (lent->replica != use->replica || lent->is_writable != sly_writes(use) ||
                    !sly_same_elements(&lent->view, view)))
        lent = lent->next;
    return lent;
}

sley_status sly_lend_wrap(const sly_use *use)
{
    const sley_array view = sly_in_memory_order(use->view);
    const size_t baseline_size = sly_writes(use) ? (size_t)sly_occupied_bytes(&view) : 0;
    sly_lock_mutex(&lock);
    lent_view *lent = find(use, &view);
    if (!lent && (lent = malloc(sizeof *lent + 2 * baseline_size))) {
        *lent = (lent_view){use->buffer, use->replica, .view = view, .is_writable = sly_writes(use), .next = all};
        all = lent;
        use->buffer->has_lent_views = true;
    }
    if (lent) {
        lent->queue = use->queue;
        lent->element_size = use->view->type.size;
    }
    const sley_status status = lent ? take_baseline(lent) : sly_out_of_memory();
    sly_unlock_mutex(&lock);
    return status;
}

void sly_forget_lent_views(sly_buffer *buffer)
{
    if (!buffer->has_lent_views)
        return;
    sly_lock_mutex(&lock);
    lent_view *kept = NULL, **end = &kept;
    for (lent_view *lent = all, *next; lent; lent = next) {
        next = lent->next;
        if (lent->buffer == buffer) {
            free(lent);
        } else {
            *end = lent;
            end = &lent->next;
        }
    }
    *end = NULL;
    all = kept;
    buffer->has_lent_views = false;
    sly_unlock_mutex(&lock);
}

sley_status sly_renew_lent_views(const sly_use *use)
{
    sly_buffer *const buffer = use->buffer;
    if (buffer->holders == 1) /* the array itself, and no tensor */
        sly_forget_lent_views(buffer);
    if (!buffer->has_lent_views)
        return SLEY_OK;
    sley_status status = SLEY_OK;
    sly_lock_mutex(&lock);
    for (lent_view *lent = all; status == SLEY_OK && lent; lent = lent->next)
        if (lent->buffer == buffer &&
            (status = sly_transfer_view(use, lent->replica, &buffer->home, &lent->view)) == SLEY_OK)
            status = take_baseline(lent);
    sly_unlock_mutex(&lock);
    return status;
}
