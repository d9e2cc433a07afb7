#include "runtime/transfer/transfer.h"

#include "base/util.h"
#include "runtime/queue/pending_findings.h"
#include "runtime/transfer/traffic.h"

/* A driver stages short transfers as fast as a ring does. */
static const sley_index longest_unstaged = 256 * SLY_KIB;

/* A transfer of several pieces keeps the host and the bus busy together. */
static const sley_index smallest_piece = 256 * SLY_KIB, largest_piece = 4 * SLY_MIB;
enum { FEWEST_PIECES = 8 };

typedef struct route {
    sly_end to, from;
    sley_type type;
    sley_index count, per_piece; /* of elements */
    sly_ring *ring;              /* NULL if the device uses the host's memory in place */
    sly_allocation *to_scratch, *from_scratch;
} route;

/* A box of the elements, and where it rests on the host. */
typedef struct piece {
    sley_index number, first;
    sley_array to, from, packed;
    sley_index count, bytes;
    sly_slot *slot;
    union {
        void *memory;
        const void *readable;
    };
} piece;

static bool is_host(const sly_end *end)
{
    return end->queue->device->backend->is_host;
}

sley_type sly_type_in_transit(const sly_device *to, sley_type to_type, sley_type from_type)
{
    sley_type type = to->backend->is_host ? to_type : from_type;
    type.record = 0;
    return type;
}

static bool is_packed(const sley_array *view, sley_type type)
{
    return sly_is_row_major(view) && view->type.scalar == type.scalar;
}

static void find_piece(piece *part, const route *way)
{
    const sley_index limit = sly_min(way->per_piece, way->count - part->first);
    part->to = sly_next_box(&way->to.view, part->first, limit);
    part->from = sly_next_box(&way->from.view, part->first, limit);
    part->packed = sly_row_major(way->type, &part->to.extent);
    part->count = sly_element_count(&part->to.extent);
    part->bytes = part->count * way->type.size;
    part->slot = way->ring ? sly_slot_for(way->ring, part->number) : NULL;
    if (part->slot)
        part->memory = part->slot->pinned->allocation.memory;
    else if (is_host(&way->to))
        part->memory = (char *)way->to.memory + sly_first_byte(&part->to);
    else
        part->readable = (const char *)way->from.readable + sly_first_byte(&part->from);
}

/* From the source to the host's memory. */
static sley_status depart(const route *way, const piece *part)
{
    sly_queue *const queue = way->from.queue;
    sley_status status = part->slot ? sly_await_slot(part->slot) : SLEY_OK;
    if (status != SLEY_OK || (is_host(&way->from) && !part->slot))
        return status;
    if (is_host(&way->from))
        return sly_queue_copy(queue, part->memory, &part->packed, way->from.readable, &part->from);

    const sly_allocation *const scratch = way->from_scratch;
    if (scratch)
        status = sly_queue_copy(queue, scratch->memory, &part->packed, way->from.readable, &part->from);
    if (status == SLEY_OK)
        status = queue->commands->read(queue->target, part->memory, scratch ? scratch->memory : way->from.readable,
                                       scratch ? 0 : sly_first_byte(&part->from), part->bytes);
    return status == SLEY_OK && part->slot ? sly_lend_slot(part->slot, queue) : status;
}

/* From there to the destination. */
static sley_status arrive(const route *way, const piece *part)
{
    sly_queue *const queue = way->to.queue;
    sley_status status = part->slot ? sly_await_slot(part->slot) : SLEY_OK;
    if (status != SLEY_OK || (is_host(&way->to) && !part->slot))
        return status;
    if (is_host(&way->to))
        return sly_queue_copy(queue, way->to.memory, &part->to, part->readable, &part->packed);

    const sly_allocation *const scratch = way->to_scratch;
    status = queue->commands->write(queue->target, scratch ? scratch->memory : way->to.memory,
                                    scratch ? 0 : sly_first_byte(&part->to), part->readable, part->bytes);
    if (status == SLEY_OK && part->slot) /* between two devices the ring is the source's */
        status = is_host(&way->from) ? sly_lend_slot(part->slot, queue) : sly_finish(queue);
    if (status == SLEY_OK && scratch)
        status = sly_queue_copy(queue, way->to.memory, &part->to, scratch->memory, &part->packed);
    return status;
}

static sley_status advance(const route *way, piece *part, sley_status (*step)(const route *, const piece *))
{
    find_piece(part, way);
    const sley_status status = step(way, part);
    part->number++;
    part->first += part->count;
    return status;
}

/* A device runs ahead of the host, as far as the ring lets it. */
static sley_status move_pieces(const route *way, sley_index *pieces)
{
    const sley_index lead = is_host(&way->from) ? 1 : SLY_RING_SLOTS;
    piece leaving = {0}, arriving = {0};
    sley_status status = SLEY_OK;
    while (status == SLEY_OK && arriving.first < way->count) {
        if (leaving.first < way->count && leaving.number - arriving.number < lead)
            status = advance(way, &leaving, depart);
        else
            status = advance(way, &arriving, arrive);
    }
    *pieces = leaving.number;
    return status;
}

/* Then pieces needn't end where rows do. */
static void flatten(sley_array *view, sley_index count)
{
    view->extent = (sley_extent){1, {count}};
    view->stride[0] = 1;
}

static bool needs_ring(const route *way, bool may_linger, bool *lingers)
{
    const sly_end *const host = is_host(&way->to) ? &way->to : &way->from;
    const sly_device *const device = (host == &way->to ? &way->from : &way->to)->queue->device;
    const sley_index bytes = way->count * way->type.size;
    *lingers = false;
    if (!is_host(host) || !sly_is_row_major(&host->view))
        return true;
    if (bytes <= longest_unstaged && !may_linger)
        return false;
    const bool is_pinned = sly_is_pinned(device, (const char *)host->readable + sly_first_byte(&host->view), bytes);
    *lingers = is_pinned && may_linger;
    return !is_pinned && device->facts.is_behind_bus;
}

/* Everything that can run out is taken before anything moves. */
static sley_status take_resources(route *way, bool has_ring)
{
    const bool packs = !is_host(&way->from) && !is_packed(&way->from.view, way->type);
    const bool unpacks = !is_host(&way->to) && !is_packed(&way->to.view, way->type);
    const sley_index bytes = way->count * way->type.size;
    sley_index most = bytes;
    if (has_ring)
        most = sly_min(sly_max(bytes / FEWEST_PIECES, smallest_piece), largest_piece);
    else if (packs || unpacks)
        most = 2 * largest_piece;
    way->per_piece = sly_min(sly_max(most / way->type.size, 1), way->count);
    const sley_index size = way->per_piece * way->type.size;
    sley_status status = packs ? sly_take_scratch(way->from.queue, size, &way->from_scratch) : SLEY_OK;
    if (status == SLEY_OK && unpacks)
        status = sly_take_scratch(way->to.queue, size, &way->to_scratch);
    if (status == SLEY_OK && has_ring)
        status = sly_take_ring((is_host(&way->from) ? &way->to : &way->from)->queue->device,
                               way->per_piece == way->count ? 1 : SLY_RING_SLOTS, size, &way->ring);
    return status;
}

/* A fetch may need the device's cores, for which another queue's work would keep it waiting. Nor has it an
 * event to time. */
static sley_status fetch(const route *way)
{
    sly_queue *const queue = way->from.queue;
    if (!queue->device->backend->fetch || queue->device->has_queues || queue->recording || queue->timer ||
        !is_packed(&way->from.view, way->type))
        return SLEY_ERROR_UNSUPPORTED;
    const sly_timeline_value now = atomic_fetch_add(&queue->next, 1);
    const sley_status status =
        queue->device->backend->fetch(queue->state, (char *)way->to.memory + sly_first_byte(&way->to.view),
                                      way->from.readable, sly_first_byte(&way->from.view), way->count * way->type.size);
    if (status == SLEY_OK)
        sly_note_finished(queue, now);
    return status;
}

static sley_status travel(route *way, bool may_linger)
{
    bool lingers;
    sley_index pieces = 0;
    sly_queue *const busiest = is_host(&way->from) ? way->to.queue : way->from.queue;
    const bool has_ring = needs_ring(way, may_linger, &lingers);
    sley_status status = lingers ? SLEY_OK : sly_take_finding(way->from.queue);
    const sley_status fetched = status == SLEY_OK && !has_ring && !lingers ? fetch(way) : SLEY_ERROR_UNSUPPORTED;
    if (fetched != SLEY_ERROR_UNSUPPORTED)
        return fetched;
    if (status == SLEY_OK)
        status = take_resources(way, has_ring);
    if (status == SLEY_OK)
        status = move_pieces(way, &pieces);
    if (status == SLEY_OK && !has_ring && !lingers)
        status = sly_finish(busiest);
    else if (status != SLEY_OK && pieces > 0 && !busiest->recording)
        (void)busiest->device->backend->finish(busiest->state);
    sly_give_ring(way->ring, pieces);
    sly_give_scratch(way->to.queue, way->to_scratch);
    sly_give_scratch(way->from.queue, way->from_scratch);
    return status;
}

sley_status sly_transfer(const sly_end *to, const sly_end *from, bool may_linger)
{
    if (sly_check_alive(to->queue->device) != SLEY_OK || sly_check_alive(from->queue->device) != SLEY_OK)
        return SLEY_ERROR_LOST;
    if (to->queue->device == from->queue->device)
        return sly_queue_copy(to->queue, to->memory, &to->view, from->readable, &from->view);
    route way = {*to, *from, sly_type_in_transit(to->queue->device, to->view.type, from->view.type),
                 .count = sly_element_count(&to->view.extent)};
    if (sly_is_row_major(&to->view) && sly_is_row_major(&from->view)) {
        flatten(&way.to.view, way.count);
        flatten(&way.from.view, way.count);
    }
    const sley_status status = travel(&way, may_linger);
    if (status == SLEY_OK && !to->queue->recording && !from->queue->recording)
        sly_count_transfer(to->queue->device, from->queue->device, way.count * way.type.size);
    return status;
}
