#include "runtime/sequence/replay.h"

#include "base/util.h"
#include "layout/region.h"
#include "runtime/diagnostics/timer.h"
#include "runtime/memory/coherence.h"
#include "runtime/queue/pending_findings.h"

static const char call[] = "sley_replay";

static int compare_numbers(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int compare_views(const sley_array *a, const sley_array *b)
{
    const uint64_t keys[][2] = {{a->id, b->id},
                                {(uint64_t)a->offset, (uint64_t)b->offset},
                                {(uint64_t)a->block_offset, (uint64_t)b->block_offset},
                                {(uint64_t)a->block_width, (uint64_t)b->block_width},
                                {a->type.size, b->type.size},
                                {(uint64_t)a->extent.rank, (uint64_t)b->extent.rank}};
    int order = 0;
    for (int k = 0; order == 0 && k < SLY_LENGTH(keys); k++)
        order = compare_numbers(keys[k][0], keys[k][1]);
    const size_t bytes = (size_t)a->extent.rank * sizeof(sley_index);
    order = order ? order : memcmp(a->extent.size, b->extent.size, bytes);
    return order ? order : memcmp(a->stride, b->stride, bytes);
}

/* A call is taken to read before it writes. */
static int compare_times(const sly_recorded_use *a, const sly_recorded_use *b)
{
    const int order = compare_numbers(a->order, b->order);
    return order ? order : compare_numbers(a->mode, b->mode);
}

static int compare_memories(const sly_recorded_use *a, const sly_recorded_use *b)
{
    const int order = compare_numbers(a->view.id, b->view.id);
    return order ? order : compare_numbers((uintptr_t)a->memory, (uintptr_t)b->memory);
}

static int by_memory_and_time(const void *first, const void *second)
{
    const int order = compare_memories(first, second);
    return order ? order : compare_times(first, second);
}

static int by_view_and_time(const void *first, const void *second)
{
    const sly_recorded_use *const a = first, *const b = second;
    const int order = compare_views(&a->view, &b->view);
    return order ? order : by_memory_and_time(a, b);
}

/* As sly_lock_sorted wants them. */
static int by_lock(const void *first, const void *second)
{
    const sly_recorded_use *const a = first, *const b = second;
    const int order = compare_numbers((uintptr_t)a->buffer, (uintptr_t)b->buffer);
    return order ? order : compare_numbers(b->mode, a->mode);
}

/* Views without gaps that are replaced stand for any later use within their bytes, which then needs no upload. */
static sley_status drop_covered_uses(sly_recorded_use *uses, size_t *count)
{
    sly_range_tree replaced = {0};
    sley_status status = SLEY_OK;
    size_t kept = 0;
    qsort(uses, *count, sizeof *uses, by_memory_and_time);
    for (size_t k = 0; status == SLEY_OK && k < *count; k++) {
        sly_footprint footprint;
        (void)sly_find_footprint(&uses[k].view, &footprint);
        if (kept > 0 && compare_memories(&uses[kept - 1], &uses[k]) != 0)
            sly_tree_free(&replaced);
        if (sly_tree_covers(&replaced, footprint.bytes))
            continue;
        if (uses[k].mode == SLY_REPLACES && sly_is_dense(&uses[k].view, footprint.bytes) &&
            (status = sly_tree_reserve(&replaced, 1)) == SLEY_OK)
            sly_tree_add(&replaced, &(sly_range_set){&footprint.bytes, 1, 0});
        uses[kept++] = uses[k];
    }
    sly_tree_free(&replaced);
    *count = kept;
    return status;
}

/* The first use of a view says whether its old elements matter. */
static size_t merge_uses(sly_recorded_use *uses, size_t count)
{
    size_t kept = 0;
    qsort(uses, count, sizeof *uses, by_view_and_time);
    for (size_t k = 0; k < count; k++) {
        sly_recorded_use *const last = &uses[kept - (kept > 0)];
        if (kept == 0 || compare_views(&last->view, &uses[k].view) != 0 || last->memory != uses[k].memory) {
            uses[kept++] = uses[k];
        } else if (last->mode == SLY_READS && uses[k].mode != SLY_READS) {
            last->mode = SLY_UPDATES;
            last->view.flags = uses[k].view.flags;
        }
    }
    qsort(uses, kept, sizeof *uses, by_lock);
    return kept;
}

static sly_recorded_use *recorded_uses(const sly_replay *replay)
{
    return (void *)replay->recording->uses.data;
}

static sley_status list_uses(sly_replay *replay)
{
    sly_recorded_use *const recorded = recorded_uses(replay);
    size_t count = replay->recording->uses.size / sizeof *recorded;
    const sley_status status = recorded ? drop_covered_uses(recorded, &count) : SLEY_OK;
    if (status != SLEY_OK || !recorded)
        return status;
    count = merge_uses(recorded, count);
    if (count > INT32_MAX || (count > 0 && !(replay->uses = malloc(count * sizeof *replay->uses))))
        return sly_out_of_memory();
    replay->use_count = (int)count;
    for (size_t k = 0; k < count; k++)
        replay->uses[k] =
            (sly_use){&recorded[k].view, call, recorded[k].role, recorded[k].mode, .device = recorded[k].device};
    return SLEY_OK;
}

static sley_status check_addresses(const sly_replay *replay)
{
    for (int k = 0; k < replay->use_count; k++) {
        const sly_use *const use = &replay->uses[k];
        const sly_replica *const replica = sly_replica_on(use->buffer, use->device);
        if (!replica || replica->memory != recorded_uses(replay)[k].memory)
            return sly_fail(SLEY_ERROR_SEQUENCE, "%s has moved since it was recorded: record the sequence again",
                            sly_describe_array(use->view, use->role).text);
    }
    return sly_check_code_is_loaded(replay->recording);
}

/* The commands hold the arrays' addresses, so those must last until the back end has seen them. */
static sley_status check_and_capture(sly_replay *replay)
{
    const sly_recording *const recording = replay->recording;
    const sly_device *const device = recording->queue.device;
    sley_status status = sly_lock_sorted(replay->uses, replay->use_count);
    if (status != SLEY_OK)
        return status;
    status = check_addresses(replay);
    /* An assertion reports to the queue that ran it, which a graph can't know. */
    if (status == SLEY_OK && device->backend->graphs && recording->steps && !recording->asserts)
        status = device->backend->graphs->capture(device->facts.state, sly_play, recording, &replay->graph);
    return sly_unlock(replay->uses, replay->use_count, status);
}

sley_status sly_prepare_replay(sly_replay *replay, sly_recording *recording)
{
    *replay = (sly_replay){.recording = recording};
    sley_status status = recording->uses.failed || recording->crossings.failed || recording->library_code.failed
                             ? sly_fail(SLEY_ERROR_MEMORY, "host memory ran out while the sequence was recorded")
                             : list_uses(replay);
    if (status == SLEY_OK)
        status = check_and_capture(replay);
    if (status != SLEY_OK)
        sly_free_replay(replay);
    else if (replay->graph)
        sly_drop_steps(recording);
    return status;
}

static sley_status play(const sly_replay *replay, sly_queue *queue)
{
    sly_allocation *const scratch = replay->recording->scratch;
    sley_status status = SLEY_OK;
    for (sly_allocation *allocation = scratch; status == SLEY_OK && allocation; allocation = allocation->next)
        status = sly_order_use(allocation, queue, sly_all_of(allocation), true);
    if (status == SLEY_OK) {
        sly_start_timing(queue, "replay", call, 0);
        status =
            sly_stop_timing(queue, replay->graph ? queue->device->backend->graphs->launch(queue->state, replay->graph)
                                                 : sly_play(replay->recording, queue->state));
    }
    for (sly_allocation *allocation = scratch; allocation; allocation = allocation->next)
        sly_note_use(allocation, queue, sly_all_of(allocation), true);
    return status;
}

static sley_status run_locked(sly_replay *replay, sly_queue *queue)
{
    const sly_crossing *const crossings = (const void *)replay->recording->crossings.data;
    const size_t crossing_count = replay->recording->crossings.size / sizeof *crossings;
    sley_status status = check_addresses(replay);
    for (size_t k = 0; status == SLEY_OK && k < crossing_count; k++)
        status = sly_admit_transfer((sly_reason){call, &crossings[k].pinned, NULL}, crossings[k].to, crossings[k].from,
                                    crossings[k].bytes);
    for (int k = 0; k < replay->use_count; k++)
        replay->uses[k].queue = queue;
    if (status == SLEY_OK)
        status = sly_place_each(replay->uses, replay->use_count);
    if (status != SLEY_OK)
        return sly_unlock(replay->uses, replay->use_count, status);
    status = play(replay, queue);
    for (size_t k = 0; status == SLEY_OK && k < crossing_count; k++)
        sly_count_transfer(crossings[k].to, crossings[k].from, crossings[k].bytes);
    sly_expect_finding(queue);
    if (replay->recording->may_print)
        sly_expect_output(queue);
    return sly_unlock_after_launch(replay->uses, replay->use_count, status);
}

sley_status sly_run_replay(sly_replay *replay, sly_queue *queue)
{
    const sly_device *const device = replay->recording->queue.device;
    if (queue->device != device)
        return sly_fail(SLEY_ERROR_SEQUENCE, "the sequence was recorded for %s, but the current device is %s",
                        device->name, queue->device->name);
    const sley_status status = sly_lock_sorted(replay->uses, replay->use_count);
    return status == SLEY_OK ? run_locked(replay, queue) : status;
}

void sly_free_replay(sly_replay *replay)
{
    const sly_device *const device = replay->recording->queue.device;
    if (replay->graph)
        device->backend->graphs->release(device->facts.state, replay->graph);
    sly_free_recording(replay->recording);
    free(replay->uses);
}
