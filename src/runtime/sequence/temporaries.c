#include "runtime/sequence/temporaries.h"

/* Where the recording stood when an array was made. Nothing before that can use it. */
typedef struct new_array {
    uint64_t id;
    sly_recorded_step **steps;
    size_t uses;
} new_array;

void sly_note_new_array(sly_recording *recording, uint64_t id)
{
    const new_array made = {id, recording->kept_end, recording->uses.size / sizeof(sly_recorded_use)};
    sly_text_add_bytes(&recording->new_arrays, &made, sizeof made);
}

static const new_array *find_new_array(const sly_recording *recording, uint64_t id)
{
    const new_array *const list = (const void *)recording->new_arrays.data;
    for (size_t k = recording->new_arrays.size / sizeof *list; k > 0; k--)
        if (list[k - 1].id == id)
            return &list[k - 1];
    return NULL;
}

static void forget_uses(const sly_recording *recording, const new_array *array)
{
    sly_recorded_use *const uses = (void *)recording->uses.data;
    for (size_t k = array->uses; k < recording->uses.size / sizeof *uses; k++)
        if (uses[k].view.id == array->id)
            uses[k].buffer = NULL;
}

/* Memory of the same size, which no step uses from `first_step` on. */
static sly_temporary_memory *find_free_memory(const sly_recording *recording, sley_index bytes, size_t first_step)
{
    sly_temporary_memory *const list = (void *)recording->temporary_memory.data;
    for (size_t k = 0; k < recording->temporary_memory.size / sizeof *list; k++)
        if (list[k].allocation->bytes == bytes && list[k].last_step < first_step)
            return &list[k];
    return NULL;
}

void sly_keep_if_temporary(sly_recording *recording, sly_buffer *buffer)
{
    const new_array *const array = find_new_array(recording, buffer->id);
    sly_allocation *const allocation = buffer->home.allocation;
    if (!array || !allocation || buffer->holders > 1)
        return;
    forget_uses(recording, array);

    /* The checking device finds reads of what was never written only in memory that an array has to itself. */
    bool may_move = !recording->queue.device->backend->checks_program;
    sly_temporary life = {allocation->memory, SIZE_MAX, 0};
    for (const sly_recorded_step *step = *array->steps; step; step = step->next) {
        if (!sly_step_uses(step, life.memory))
            continue;
        if (life.first_step == SIZE_MAX)
            life.first_step = step->number;
        life.last_step = step->number;
        may_move &= step->kind != SLY_COMPUTE_STEP;
    }
    if (life.first_step == SIZE_MAX)
        return;

    sly_temporary_memory *const shared =
        may_move ? find_free_memory(recording, allocation->bytes, life.first_step) : NULL;
    if (shared) {
        for (sly_recorded_step *step = *array->steps; step; step = step->next)
            sly_replace_memory(step, life.memory, shared->allocation->memory);
        life.memory = shared->allocation->memory;
        shared->last_step = life.last_step;
    } else {
        const sly_temporary_memory kept = {allocation, life.last_step};
        sly_text_add_bytes(&recording->temporary_memory, &kept, sizeof kept);
        if (!recording->temporary_memory.failed)
            buffer->home.allocation = NULL;
    }
    sly_text_add_bytes(&recording->temporaries, &life, sizeof life);
}
