#include "runtime/coherence.h"

#include "base/util.h"
#include "runtime/snapshot.h"

static sly_range everything(const sly_buffer *buffer)
{
    return (sly_range){0, buffer->bytes};
}

/* A buffer that has only ever been at home keeps no set. This writes it out before anything depends on it. */
static sley_status start_tracking(sly_buffer *buffer)
{
    if (buffer->home.valid.capacity > 0)
        return SLEY_OK;
    const sley_status status = sly_set_reserve(&buffer->home.valid, 1);
    if (status == SLEY_OK)
        sly_set_add(&buffer->home.valid, everything(buffer));
    return status;
}

static void note_whether_home_is_whole(sly_buffer *buffer)
{
    atomic_store_explicit(&buffer->home_whole, sly_set_covers(&buffer->home.valid, everything(buffer)),
                          memory_order_release);
}

static sley_status find_replica(sly_buffer *buffer, sly_device *device, sly_replica **result)
{
    sly_replica *last = &buffer->home;
    while (last->device != device && last->next)
        last = last->next;
    *result = last;
    if (last->device == device)
        return SLEY_OK;

    sly_replica *const replica = malloc(sizeof *replica);
    sly_block *block;
    sley_status status = replica ? sly_start_snapshot(buffer, device) : sly_out_of_memory();
    if (status == SLEY_OK)
        status = sly_pool_take(&device->pool, buffer->bytes, &block);
    if (status != SLEY_OK) {
        free(replica);
        return status;
    }
    *replica = (sly_replica){.device = device, .memory = block->memory, .block = block};
    *result = last->next = replica;
    return SLEY_OK;
}

static sley_status transfer_through_host(const sly_replica *to, const sly_replica *from, sly_range bytes)
{
    const sley_index most = sly_min(bytes.end - bytes.begin, 16 * SLY_MIB);
    void *const staging = malloc((size_t)most);
    sley_status status = staging ? SLEY_OK : sly_out_of_memory();
    for (sley_index at = bytes.begin; status == SLEY_OK && at < bytes.end; at += most) {
        const sley_index size = sly_min(most, bytes.end - at);
        status = sly_device_read(from->device, staging, from->memory, at, size);
        if (status == SLEY_OK)
            status = sly_device_write(to->device, to->memory, at, staging, size);
    }
    free(staging);
    return status;
}

static sley_status transfer(const sly_replica *to, const sly_replica *from, sly_range bytes)
{
    const sley_index at = bytes.begin, size = bytes.end - bytes.begin;
    if (from->device->backend->is_host)
        return sly_device_write(to->device, to->memory, at, (const char *)from->memory + at, size);
    if (to->device->backend->is_host)
        return sly_device_read(from->device, (char *)to->memory + at, from->memory, at, size);
    return transfer_through_host(to, from, bytes);
}

/* Copies those of the bytes that `from` holds and `to` lacks. */
static sley_status fetch_from(sly_buffer *buffer, sly_replica *to, const sly_replica *from, sly_range bytes)
{
    sley_status status = SLEY_OK;
    while (status == SLEY_OK && bytes.begin < bytes.end) {
        const sly_range offered = sly_set_first(&from->valid, bytes);
        const sly_range held = sly_set_first(&to->valid, offered);
        const sly_range missing = {offered.begin, held.begin};
        bytes.begin = held.end;
        if (missing.begin == missing.end)
            continue;
        status = sly_set_reserve(&to->valid, 1);
        if (status == SLEY_OK)
            status = transfer(to, from, missing);
        if (status == SLEY_OK) {
            sly_set_add(&to->valid, missing);
            sly_update_snapshot(buffer, to, missing);
        }
    }
    return status;
}

sley_status sly_fetch(sly_buffer *buffer, sly_device *device, sly_range bytes, sly_replica **replica)
{
    *replica = &buffer->home;
    if (device == buffer->home.device && atomic_load_explicit(&buffer->home_whole, memory_order_acquire))
        return SLEY_OK;

    pthread_mutex_lock(&buffer->state_lock);
    sley_status status = start_tracking(buffer);
    if (status == SLEY_OK)
        status = find_replica(buffer, device, replica);
    if (status == SLEY_OK && buffer->snapshot)
        status = sly_compare_with_snapshot(buffer, *replica, bytes);
    if (status == SLEY_OK && !sly_set_covers(&(*replica)->valid, bytes)) {
        for (const sly_replica *from = &buffer->home; status == SLEY_OK && from; from = from->next)
            if (from != *replica)
                status = fetch_from(buffer, *replica, from, bytes);
        note_whether_home_is_whole(buffer);
    }
    pthread_mutex_unlock(&buffer->state_lock);
    return status;
}

sley_status sly_gather_home(sly_buffer *buffer)
{
    sly_replica *home;
    const sley_status status = sly_fetch(buffer, buffer->home.device, everything(buffer), &home);
    if (status == SLEY_OK)
        sly_buffer_drop_replicas(buffer);
    return status;
}

static bool is_tracked(const sly_buffer *buffer)
{
    return buffer->home.valid.capacity > 0;
}

sley_status sly_prepare_marks(sly_buffer *buffer, sley_index count)
{
    sley_status status = SLEY_OK;
    if (is_tracked(buffer))
        for (sly_replica *replica = &buffer->home; status == SLEY_OK && replica; replica = replica->next)
            status = sly_set_reserve(&replica->valid, count);
    return status;
}

void sly_mark(sly_buffer *buffer, sly_replica *holder, sly_range bytes)
{
    if (!is_tracked(buffer))
        return;
    for (sly_replica *replica = &buffer->home; replica; replica = replica->next) {
        if (replica == holder)
            sly_set_add(&replica->valid, bytes);
        else
            sly_set_remove(&replica->valid, bytes);
        if (!holder && replica->device->backend->declare)
            replica->device->backend->declare(replica->device->facts.state, replica->memory, bytes, false);
    }
    if (holder != &buffer->home)
        sly_update_snapshot(buffer, holder, bytes);
    note_whether_home_is_whole(buffer);
}

static sley_status mark_one(sly_buffer *buffer, sly_replica *holder, sley_index first, sley_index size)
{
    const sley_status status = sly_prepare_marks(buffer, 1);
    if (status == SLEY_OK)
        sly_mark(buffer, holder, (sly_range){first, first + size});
    return status;
}

/* A run of positions, a block at a time: whole if the run fills it with records, else each scalar's lanes. */
static sley_status mark_lanes(sly_buffer *buffer, sly_replica *holder, const sly_block_move *move, sly_range run)
{
    const sley_index width = (sley_index)1 << move->to.width_log;
    const sly_fields *const fields = move->fields;
    sley_status status = SLEY_OK;
    for (sley_index count; status == SLEY_OK && run.begin < run.end; run.begin += count) {
        count = sly_min(run.end - run.begin, width - run.begin % width);
        if (count == width) {
            status = mark_one(buffer, holder, sly_leaf_byte(&move->to, run.begin, 0, 0), width * fields->plain.size);
            continue;
        }
        for (const sly_leaves *leaves = fields->leaves; leaves < fields->leaves + fields->count; leaves++)
            for (sley_index k = 0; status == SLEY_OK && k < leaves->count; k++)
                status = mark_one(buffer, holder,
                                  sly_leaf_byte(&move->to, run.begin, leaves->offset + k * leaves->size, leaves->size),
                                  count * leaves->size);
    }
    return status;
}

sley_status sly_mark_view(sly_buffer *buffer, sly_replica *holder, const sley_array *view)
{
    const bool is_blocked = sly_is_blocked(view);
    const sly_block_move blocks = is_blocked ? sly_plan_block_move(view, view) : (sly_block_move){0};
    const sly_move move = is_blocked ? blocks.positions : sly_plan_move(view, view);
    const sley_index runs = sly_element_count(&move.loops);
    sley_status status = start_tracking(buffer);
    sly_cursor cursor = sly_cursor_at(&move, 0);
    for (sley_index k = 0; status == SLEY_OK && k < runs; k++) {
        status = is_blocked ? mark_lanes(buffer, holder, &blocks, (sly_range){cursor.to, cursor.to + move.run})
                            : mark_one(buffer, holder, cursor.to, move.run);
        sly_advance(&cursor, &move, 1);
    }
    return status;
}
