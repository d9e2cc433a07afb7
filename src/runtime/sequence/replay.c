/* A replay locks, places and unlocks its arrays once, however many rounds it has. */
#include "runtime/sequence/replay.h"

#include "base/util.h"
#include "runtime/memory/coherence.h"
#include "runtime/queue/pending_findings.h"
#include "runtime/sequence/merge_uses.h"

/* One call's uses: the recording's, and any flag's among them. */
typedef struct call {
    sly_replay *replay;
    const sly_repeats *repeats;
    sly_use *uses, *flag;
    int use_count;
} call;

static sly_recorded_use *recorded_uses(const sly_replay *replay)
{
    return (void *)replay->recording->uses.data;
}

/* Rounds that may not run can't be trusted to replace a view. */
static call list_uses(sly_replay *replay, const sly_repeats *repeats)
{
    const sly_recorded_use *const recorded = recorded_uses(replay);
    for (int k = 0; k < replay->use_count; k++) {
        sly_use *const use = &replay->uses[k];
        use->view = &recorded[k].view;
        use->call = repeats->call;
        use->role = recorded[k].role;
        use->mode = repeats->flag && recorded[k].mode == SLY_REPLACES ? SLY_UPDATES : recorded[k].mode;
        use->device = recorded[k].device;
    }
    return (call){replay, repeats, replay->uses, NULL, replay->use_count};
}

static sley_status check_flag(const sley_array *flag)
{
    const sly_family family = sly_scalar_family((sley_scalar)flag->type.scalar);
    if ((family != SLY_TRUTH && family != SLY_SIGNED && family != SLY_UNSIGNED) || flag->type.lanes != 1)
        return sly_fail(SLEY_ERROR_TYPE, "%s holds %s, but a flag is an integer or a bool",
                        sly_describe_array(flag, "flag").text, sly_describe_type(flag->type).text);
    if (sly_element_count(&flag->extent) != 1)
        return sly_fail(SLEY_ERROR_SIZE, "%s has extent %s, but a flag is one element",
                        sly_describe_array(flag, "flag").text, sly_describe_extent(&flag->extent).text);
    return SLEY_OK;
}

/* It goes after any other uses of its buffer, and is read where they have it: a pinned array may be on the host. */
static sley_status add_flag(call *work)
{
    const sly_recorded_use *const recorded = recorded_uses(work->replay);
    const sley_array *const flag = work->repeats->flag;
    sly_buffer *buffer;
    sley_status status = sly_buffer_find(flag, "flag", &buffer);
    if (status == SLEY_OK)
        status = sly_check_array(flag);
    if (status == SLEY_OK)
        status = check_flag(flag);
    if (status != SLEY_OK)
        return status;
    sly_device *device = work->replay->recording->queue.device;
    int at = 0;
    for (; at < work->use_count && (uintptr_t)recorded[at].buffer <= (uintptr_t)buffer; at++)
        if (recorded[at].buffer == buffer)
            device = recorded[at].device;
    work->flag = &work->uses[at];
    memmove(work->flag + 1, work->flag, (size_t)(work->use_count++ - at) * sizeof *work->flag);
    *work->flag = (sly_use){flag, work->repeats->call, "flag", SLY_READS, .device = device};
    return SLEY_OK;
}

static sley_status check_addresses(const call *work)
{
    const sly_recorded_use *recorded = recorded_uses(work->replay);
    for (const sly_use *use = work->uses; use < work->uses + work->use_count; use++) {
        if (use == work->flag)
            continue;
        const sly_replica *const replica = sly_replica_on(use->buffer, use->device);
        if (!replica || replica->memory != recorded++->memory)
            return sly_fail(SLEY_ERROR_SEQUENCE, "%s has moved since it was recorded: record the sequence again",
                            sly_describe_array(use->view, use->role).text);
    }
    return sly_check_code_is_loaded(work->replay->recording);
}

/* The steps hold the arrays' addresses, so those must last until the back end has seen them. */
static sley_status check_and_prepare(sly_replay *replay)
{
    const sly_repeats once = {"sley_replay", 1, NULL};
    const call work = list_uses(replay, &once);
    sley_status status = sly_lock_sorted(work.uses, work.use_count);
    if (status != SLEY_OK)
        return status;
    status = check_addresses(&work);
    if (status == SLEY_OK)
        status = sly_prepare_rounds(&replay->rounds);
    return sly_unlock(work.uses, work.use_count, status);
}

sley_status sly_prepare_replay(sly_replay *replay, sly_recording *recording)
{
    *replay = (sly_replay){.recording = recording, .rounds.recording = recording};
    size_t count = recording->uses.size / sizeof(sly_recorded_use);
    sly_count_recorded_indices(recording);
    sley_status status = sly_check_recording(recording);
    if (status == SLEY_OK)
        status = sly_merge_uses(recorded_uses(replay), &count);
    if (status == SLEY_OK && (count >= INT32_MAX || !(replay->uses = calloc(count + 1, sizeof *replay->uses))))
        status = sly_out_of_memory();
    if (status == SLEY_OK) {
        replay->use_count = (int)count;
        status = check_and_prepare(replay);
    }
    if (status != SLEY_OK)
        sly_free_replay(replay);
    return status;
}

/* The sequence's own memory is ordered between queues as an array's is. */
static sley_status order_own_memory(const sly_recording *recording, sly_queue *queue)
{
    const sly_temporary_memory *const kept = (const void *)recording->temporary_memory.data;
    sley_status status = SLEY_OK;
    for (sly_allocation *scratch = recording->scratch; status == SLEY_OK && scratch; scratch = scratch->next)
        status = sly_order_use(scratch, queue, sly_all_of(scratch), true);
    for (size_t k = 0; status == SLEY_OK && k < recording->temporary_memory.size / sizeof *kept; k++)
        status = sly_order_use(kept[k].allocation, queue, sly_all_of(kept[k].allocation), true);
    return status;
}

static void note_own_memory(const sly_recording *recording, sly_queue *queue)
{
    const sly_temporary_memory *const kept = (const void *)recording->temporary_memory.data;
    for (sly_allocation *scratch = recording->scratch; scratch; scratch = scratch->next)
        sly_note_use(scratch, queue, sly_all_of(scratch), true);
    for (size_t k = 0; k < recording->temporary_memory.size / sizeof *kept; k++)
        sly_note_use(kept[k].allocation, queue, sly_all_of(kept[k].allocation), true);
}

static sley_status admit_crossings(const call *work)
{
    const sly_text *const list = &work->replay->recording->crossings;
    const sly_crossing *const crossings = (const void *)list->data;
    sley_status status = SLEY_OK;
    for (size_t k = 0; status == SLEY_OK && k < list->size / sizeof *crossings; k++)
        status = sly_admit_transfer((sly_reason){work->repeats->call, &crossings[k].pinned, NULL}, crossings[k].to,
                                    crossings[k].from, crossings[k].bytes);
    return status;
}

static sley_status run_locked(const call *work, sly_queue *queue)
{
    sly_replay *const replay = work->replay;
    const sly_repeats *const repeats = work->repeats;
    sley_status status = check_addresses(work);
    if (status == SLEY_OK && !work->flag && repeats->count != 1)
        status = sly_prepare_many_rounds(&replay->rounds);
    if (status != SLEY_OK || repeats->count == 0)
        return sly_unlock(work->uses, work->use_count, status);
    for (int k = 0; k < work->use_count; k++)
        work->uses[k].queue = queue;
    status = admit_crossings(work);
    if (status == SLEY_OK)
        status = sly_place_each(work->uses, work->use_count);
    if (status == SLEY_OK)
        status = order_own_memory(replay->recording, queue);
    if (status != SLEY_OK)
        return sly_unlock(work->uses, work->use_count, status);

    if (work->flag)
        status = sly_run_rounds_while(&replay->rounds, queue, work->flag, repeats->count);
    else
        status = sly_run_rounds(&replay->rounds, queue, repeats->count);
    note_own_memory(replay->recording, queue);
    return sly_unlock_after_launch(work->uses, work->use_count, status);
}

sley_status sly_run_replay(sly_replay *replay, sly_queue *queue, const sly_repeats *repeats)
{
    const sly_device *const device = replay->recording->queue.device;
    if (queue->device != device)
        return sly_fail(SLEY_ERROR_SEQUENCE, "the sequence was recorded for %s, but the current device is %s",
                        device->name, queue->device->name);
    call work = list_uses(replay, repeats);
    sley_status status = repeats->flag ? add_flag(&work) : SLEY_OK;
    if (status == SLEY_OK)
        status = sly_lock_sorted(work.uses, work.use_count);
    return status == SLEY_OK ? run_locked(&work, queue) : status;
}

void sly_free_replay(sly_replay *replay)
{
    sly_free_rounds(&replay->rounds);
    sly_free_recording(replay->recording);
    free(replay->uses);
}
