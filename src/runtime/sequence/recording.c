#include "runtime/sequence/recording.h"

#include "base/util.h"
#include "runtime/launch/kept_launch.h"
#include "runtime/launch/kernel.h"
#include "runtime/memory/coherence.h"

#include <stdio.h>

typedef sly_recorded_step step;

/* Returns the step's `more`, or NULL. */
static void *add_step(sly_recording *recording, const step *start, size_t more)
{
    step *const added = malloc(sizeof *added + more);
    if (!added)
        return NULL;
    *added = *start;
    *recording->end = added;
    recording->end = &added->next;
    added->number = recording->steps_added++;
    return added->more;
}

static void drop_steps_from(sly_recording *recording, step **link)
{
    recording->end = recording->kept_end = link;
    while (*link) {
        step *const gone = *link;
        *link = gone->next;
        free(gone);
    }
}

static sley_status add_plain_step(void *recording, const step *whole)
{
    return add_step(recording, whole, 0) ? SLEY_OK : sly_out_of_memory();
}

static sley_status record_write(void *recording, void *memory, sley_index offset, const void *host, sley_index bytes)
{
    return add_plain_step(recording, &(step){SLY_WRITE_STEP, memory, host, offset, .bytes = bytes});
}

static sley_status record_read(void *recording, void *host, const void *memory, sley_index offset, sley_index bytes)
{
    return add_plain_step(recording, &(step){SLY_READ_STEP, host, memory, offset, .bytes = bytes});
}

static sley_status record_copy(void *recording, void *to, const void *from, const sly_move *move)
{
    return add_plain_step(recording, &(step){SLY_COPY_STEP, to, from, .move = *move});
}

static sley_status record_move_blocks(void *recording, void *to, const void *from, const sly_block_move *move)
{
    return add_plain_step(recording, &(step){SLY_MOVE_BLOCKS_STEP, to, from, .blocks = *move});
}

static sley_status record_fill(void *recording, void *to, const sly_move *move, sly_pattern pattern)
{
    void *const bytes =
        add_step(recording, &(step){SLY_FILL_STEP, to, .bytes = pattern.size, .move = *move}, (size_t)pattern.size);
    if (bytes)
        memcpy(bytes, pattern.bytes, (size_t)pattern.size);
    return bytes ? SLEY_OK : sly_out_of_memory();
}

static void note_code(sly_recording *recording, const sly_kernel *code)
{
    sly_text *const list = &recording->library_code;
    if (code && code->slot && !(list->data && memmem(list->data, list->size, &code, sizeof(sly_kernel *))))
        sly_text_add_bytes(list, &code, sizeof(sly_kernel *));
}

sley_status sly_check_code_is_loaded(const sly_recording *recording)
{
    const sly_kernel *const *const list = (const void *)recording->library_code.data;
    for (size_t k = 0; k < recording->library_code.size / sizeof(sly_kernel *); k++)
        if (!sly_is_loaded(list[k]))
            return sly_fail(SLEY_ERROR_SEQUENCE, "the library that held %s has been closed since it was recorded",
                            list[k]->name);
    return SLEY_OK;
}

static sley_status record_launch(void *state, const sly_launch *launch)
{
    sly_recording *const recording = state;
    const sly_device *const device = recording->queue.device;
    const sly_commands *const precompile = &device->backend->precompile;
    const sley_status status = precompile->launch ? precompile->launch(device->facts.state, launch) : SLEY_OK;
    if (status != SLEY_OK)
        return status;
    sly_launch *const kept =
        add_step(recording, &(step){.kind = SLY_LAUNCH_STEP}, sizeof *kept + sly_launch_storage(launch));
    if (!kept)
        return sly_out_of_memory();
    sly_keep_launch(kept, kept + 1, launch);
    recording->asserts |= launch->state->asserts;
    recording->may_print |= launch->state->may_print;
    note_code(recording, launch->state);
    return SLEY_OK;
}

static sley_status record_compute(void *recording, const sly_computation *job)
{
    sly_kernel *code;
    const sley_status status = sly_own_code_state(job, &code);
    if (status != SLEY_OK)
        return status;
    const size_t job_bytes = (size_t)sly_round_up(sizeof *job, _Alignof(sly_plan));
    const size_t plan_bytes = job->plan ? sly_plan_bytes(job->plan) : 0;
    sly_computation *const kept = add_step(recording, &(step){.kind = SLY_COMPUTE_STEP}, job_bytes + plan_bytes);
    if (!kept)
        return sly_out_of_memory();
    *kept = *job;
    if (job->plan)
        kept->plan = memcpy((char *)kept + job_bytes, job->plan, plan_bytes);
    note_code(recording, code);
    return SLEY_OK;
}

static const sly_commands recorder = {record_write,       record_read,   record_copy,   record_fill,
                                      record_move_blocks, record_launch, record_compute};

sley_status sly_start_recording(sly_device *device, sly_recording **recording)
{
    sly_recording *const made = malloc(sizeof *made);
    if (made)
        *made = (sly_recording){
            {&recorder, made, device, .recording = made}, .end = &made->steps, .kept_end = &made->steps};
    *recording = made;
    return made ? SLEY_OK : sly_out_of_memory();
}

bool sly_has_recorded_use(const sly_recording *recording, const sley_array *array, const sly_device *device)
{
    const sly_recorded_use *const uses = (const void *)recording->uses.data;
    for (size_t k = 0; k < recording->uses.size / sizeof *uses; k++)
        if (uses[k].view.id == array->id && uses[k].device == device)
            return true;
    return false;
}

/* A replay can't bring a replica up to date in the middle. */
sley_status sly_place_for_recording(const sly_recording *recording, sly_use *use)
{
    const sly_crossing *const crossings = (const void *)recording->crossings.data;
    if (use->buffer->pinned && use->device != use->buffer->home.device)
        for (size_t k = 0; k < recording->crossings.size / sizeof *crossings; k++)
            if (crossings[k].pinned.id == use->view->id)
                return sly_fail(SLEY_ERROR_SEQUENCE,
                                "the sequence has copied %s straight to or from the host, so it can't use it on %s too",
                                sly_describe_array(use->view, use->role).text, use->device->name);
    return sly_add_replica(use->buffer, use->device, &use->replica);
}

void sly_record_use(sly_recording *recording, const sly_use *use, bool has_succeeded)
{
    if (!has_succeeded) {
        drop_steps_from(recording, recording->kept_end);
        return;
    }
    recording->kept_end = recording->end;
    sly_recorded_use kept = {
        *use->view, use->mode, use->buffer, use->device, use->replica->memory, .order = recording->steps_added};
    (void)snprintf(kept.role, sizeof kept.role, "%.40s of %.50s", use->role ? use->role : "array", use->call);
    sly_text_add_bytes(&recording->uses, &kept, sizeof kept);
}

void sly_record_crossing(sly_recording *recording, const sly_crossing *crossing)
{
    sly_text_add_bytes(&recording->crossings, crossing, sizeof *crossing);
}

sly_allocation *sly_reuse_scratch(sly_recording *recording, sley_index bytes)
{
    sly_allocation **link = &recording->scratch;
    while (*link && (*link)->bytes < bytes)
        link = &(*link)->next;
    sly_allocation *const allocation = *link;
    if (allocation)
        *link = allocation->next;
    return allocation;
}

void sly_keep_scratch(sly_recording *recording, sly_allocation *allocation)
{
    allocation->next = recording->scratch;
    recording->scratch = allocation;
}

static bool launches_kernel(const step *recorded, const sley_kernel_ *kernel)
{
    return recorded->kind == SLY_LAUNCH_STEP && sly_launch_of(recorded)->kernel == kernel;
}

void sly_count_recorded_indices(sly_recording *recording)
{
    for (step *first = recording->steps; first; first = first->next) {
        if (first->kind != SLY_LAUNCH_STEP || sly_launch_of(first)->recorded_count > 0)
            continue;
        const sley_kernel_ *const kernel = sly_launch_of(first)->kernel;
        sley_index count = 0;
        for (const step *later = first; later; later = later->next)
            if (launches_kernel(later, kernel))
                count += sly_min(sly_launch_of(later)->count, INT32_MAX);
        for (step *later = first; later; later = later->next)
            if (launches_kernel(later, kernel))
                ((sly_launch *)(void *)later->more)->recorded_count = count;
    }
}

sley_status sly_check_recording(const sly_recording *recording)
{
    if (recording->uses.failed || recording->crossings.failed || recording->library_code.failed ||
        recording->new_arrays.failed || recording->temporaries.failed || recording->temporary_memory.failed)
        return sly_fail(SLEY_ERROR_MEMORY, "host memory ran out while the sequence was recorded");
    return SLEY_OK;
}

void sly_free_recording(sly_recording *recording)
{
    if (!recording)
        return;
    drop_steps_from(recording, &recording->steps);
    const sly_temporary_memory *const kept = (const void *)recording->temporary_memory.data;
    for (size_t k = 0; k < recording->temporary_memory.size / sizeof *kept; k++)
        sly_pool_give(&recording->queue.device->pool, kept[k].allocation);
    for (sly_allocation *allocation; (allocation = sly_reuse_scratch(recording, 0));)
        sly_pool_give(&recording->queue.device->pool, allocation);
    sly_text_free(&recording->uses);
    sly_text_free(&recording->crossings);
    sly_text_free(&recording->library_code);
    sly_text_free(&recording->new_arrays);
    sly_text_free(&recording->temporaries);
    sly_text_free(&recording->temporary_memory);
    free(recording);
}
