#include "runtime/diagnostics/snapshot.h"

#include <string.h>

sley_status sly_start_snapshot(sly_buffer *buffer, const sly_device *device)
{
    if (!sly_wraps_host_memory(buffer) || buffer->is_plain_wrap || !device->backend->checks_program || buffer->snapshot)
        return SLEY_OK;
    buffer->snapshot = malloc((size_t)buffer->bytes);
    return buffer->snapshot ? SLEY_OK : sly_out_of_memory();
}

void sly_update_snapshot(sly_buffer *buffer, const sly_replica *replica, const sly_range_set *bytes)
{
    if (!buffer->snapshot || !replica || (replica != &buffer->home && !replica->device->backend->checks_program))
        return;
    /* A queued copy into pinned memory is not the program's change. A device that fails here will fail again. */
    (void)sly_order_use(buffer->home.allocation, buffer->home.device->queue, sly_set_bounds(bytes), false);
    for (const sly_range *range = bytes->ranges; range < bytes->ranges + bytes->count; range++)
        memcpy(buffer->snapshot + range->begin, (const char *)buffer->home.memory + range->begin,
               (size_t)(range->end - range->begin));
}

static sley_status compare(const sly_buffer *buffer, sly_range bytes, const char *consequence)
{
    const char *const host = buffer->home.memory;
    if (memcmp(host + bytes.begin, buffer->snapshot + bytes.begin, (size_t)(bytes.end - bytes.begin)) == 0)
        return SLEY_OK;
    while (bytes.begin < bytes.end - 1 && host[bytes.begin] == buffer->snapshot[bytes.begin])
        bytes.begin++;
    const bool has_elements = buffer->bytes % buffer->count == 0;
    const sly_phrase name = buffer->label ? sly_phrase_of("'%.100s'", buffer->label) : sly_phrase_of("the array");
    return sly_fail(SLEY_ERROR_CHECK, "the program has changed %s %jd of the memory that %s wraps, %s",
                    has_elements ? "element" : "byte",
                    has_elements ? bytes.begin / (buffer->bytes / buffer->count) : bytes.begin, name.text, consequence);
}

/* Of bytes that the host holds too, only the device's own use is at risk. */
static sley_status compare_run(sly_buffer *buffer, sly_range bytes, bool is_used_there)
{
    if (is_used_there)
        return compare(buffer, bytes, "and a device would not see it: call sley_host_changed first");
    sley_status status = SLEY_OK;
    while (status == SLEY_OK && bytes.begin < bytes.end) {
        const sly_range held = sly_tree_first(&buffer->home.valid, bytes);
        status = compare(buffer, (sly_range){bytes.begin, held.begin},
                         "and a device's results would overwrite it: call sley_update_host before the change, and "
                         "sley_host_changed after it");
        bytes.begin = held.end;
    }
    return status;
}

sley_status sly_compare_with_snapshot(sly_buffer *buffer, const sly_replica *user, const sly_range_set *bytes)
{
    sly_replica *checked = buffer->snapshot ? &buffer->home : NULL;
    while (checked && !checked->device->backend->checks_program)
        checked = checked->next;
    sley_status status = SLEY_OK;
    for (sley_index k = 0; checked && k < bytes->count; k++) {
        for (sly_range rest = bytes->ranges[k]; status == SLEY_OK && rest.begin < rest.end;) {
            const sly_range valid = sly_tree_first(&checked->valid, rest);
            status = compare_run(buffer, valid, user == checked);
            rest.begin = valid.end;
        }
    }
    return status;
}

typedef struct search {
    sly_range addresses;
    bool is_stale;
} search;

static void look_for_newer_values(sly_buffer *buffer, void *context)
{
    search *const wanted = context;
    if (!buffer->snapshot || !sly_try_to_read(&buffer->use_lock))
        return;
    const sley_index start = (sley_index)buffer->home.memory;
    const sly_range bytes = {sly_max(wanted->addresses.begin - start, 0),
                             sly_min(wanted->addresses.end - start, buffer->bytes)};
    for (sly_replica *replica = buffer->home.next; replica; replica = replica->next)
        wanted->is_stale |= sly_tree_has_more(&replica->valid, &buffer->home.valid, bytes);
    sly_unlock_rwlock(&buffer->use_lock);
}

sley_status sly_check_not_stale(const void *host, sley_index bytes)
{
    search wanted = {{(sley_index)host, (sley_index)host + bytes}, false};
    sly_visit_buffers(look_for_newer_values, &wanted);
    if (!wanted.is_stale)
        return SLEY_OK;
    return sly_fail(
        SLEY_ERROR_CHECK,
        "the host memory lies under a wrap whose latest values are on a device: call sley_update_host first");
}
