#include "array/capacity.h"

#include "base/util.h"
#include "runtime/memory/coherence.h"

sley_index sly_capacity_in_bytes(const sly_buffer *buffer)
{
    return buffer->home.allocation ? buffer->home.allocation->bytes : 0;
}

const sly_pattern sly_zero_pattern = {(const unsigned char[]){0}, 1};

sley_status sly_zero_bytes(const sly_vector *v, void *memory, sly_range bytes)
{
    const sly_move move = {.run = bytes.end - bytes.begin, .to.offset = bytes.begin, .from.offset = bytes.begin};
    return move.run > 0 ? v->queue->commands->fill(v->queue->target, memory, &move, sly_zero_pattern) : SLEY_OK;
}

/* A new allocation starts with the first `kept` bytes, or that many zeros. The old one goes only once those are queued.
 */
static sley_status relocate(const sly_vector *v, sley_index bytes, sley_index kept, sley_index zeroed)
{
    sly_replica *const home = &v->buffer->home;
    sly_allocation *allocation = NULL;
    sley_status status = bytes > 0 ? sly_take_scratch(v->queue, bytes, &allocation) : SLEY_OK;
    if (status == SLEY_OK && allocation && kept > 0)
        status = v->queue->commands->copy(v->queue->target, allocation->memory, home->memory, &(sly_move){.run = kept});
    if (status == SLEY_OK && allocation)
        status = sly_zero_bytes(v, allocation->memory, (sly_range){0, zeroed});
    sly_give_scratch(v->queue, status == SLEY_OK ? home->allocation : allocation);
    if (status == SLEY_OK) {
        home->allocation = allocation;
        home->memory = allocation ? allocation->memory : NULL;
    }
    return status;
}

/* Growing in place costs only what is added, so a small surplus keeps appends cheap. Copying needs a doubling. */
static sley_status try_capacity(const sly_vector *v, sley_index bytes, bool with_surplus, bool keeps_values)
{
    sly_replica *const home = &v->buffer->home;
    const sley_index old = sly_capacity_in_bytes(v->buffer), surplus = with_surplus ? old : 0;
    const sley_status status = sly_pool_resize(&v->queue->device->pool, home->allocation,
                                               sly_max(bytes, old + sly_min(surplus / 16, 64 * SLY_MIB)));
    if (status == SLEY_ERROR_UNSUPPORTED)
        return relocate(v, sly_max(bytes, old + surplus), keeps_values ? v->buffer->bytes : 0,
                        keeps_values ? 0 : bytes);
    home->memory = home->allocation->memory;
    return status;
}

/* After this the home is the only replica, and the queue has it to itself. */
static sley_status gather_home(const sly_vector *v)
{
    sly_allocation *const allocation = v->buffer->home.allocation;
    if (v->buffer->holders > 1)
        return sly_fail(SLEY_ERROR_NOT_OWNER,
                        "%s is lent through DLPack, and can't be resized until the deleter is called",
                        sly_describe_array(v->array, NULL).text);
    const sley_status status = sly_bring_home(v->use);
    if (status != SLEY_OK)
        return status;
    sly_wait_for_borrowers(v->buffer);
    sly_buffer_drop_replicas(v->buffer);
    return sly_order_use(allocation, v->queue, sly_all_of(allocation), true);
}

sley_status sly_make_room(const sly_vector *v, sley_index bytes, bool with_surplus, bool keeps_values)
{
    sley_status status = gather_home(v);
    if (status != SLEY_OK || bytes <= sly_capacity_in_bytes(v->buffer))
        return status;
    status = try_capacity(v, bytes, with_surplus, keeps_values);
    return status == SLEY_ERROR_MEMORY && with_surplus ? try_capacity(v, bytes, false, keeps_values) : status;
}

sley_status sly_trim_capacity(const sly_vector *v)
{
    sly_replica *const home = &v->buffer->home;
    const sley_index bytes = v->buffer->bytes;
    const sley_status status = gather_home(v);
    if (status != SLEY_OK || !home->allocation)
        return status;
    if (bytes > 0 && sly_pool_resize(&v->queue->device->pool, home->allocation, bytes) == SLEY_OK)
        home->memory = home->allocation->memory;
    return bytes > 0 && home->allocation->bytes <= bytes + bytes / 4 + 256 ? SLEY_OK : relocate(v, bytes, bytes, 0);
}
