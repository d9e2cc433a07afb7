#include "backend/fused_builder.h"

#include "base/os/lock.h"
#include "runtime/launch/kernel.h"

#include <stdio.h>

enum { MOST_VALUE_BYTES = 2048, MOST_TOTALS_BYTES = 128, NAME_SIZE = 96, BUCKETS = 256 };

static sly_mutex lock;
static sly_kept_kernel *kept[BUCKETS];

sley_status sly_start_fused_kernel(sly_fused_builder *state, sly_fused_launch *made, sly_fused_kind kind, int rank)
{
    *state = (sly_fused_builder){made, .draft = calloc(1, sizeof(sly_kept_kernel))};
    if (!state->draft)
        return sly_out_of_memory();
    state->draft->fused.kernel = (sley_kernel_){.rank = rank, .parameters = state->draft->parameters};
    state->draft->fused.form.kind = (int32_t)kind;
    return SLEY_OK;
}

sly_fused_part *sly_add_fused_part(const sly_fused_builder *state, const sly_launch *launch)
{
    sly_fused_form *const form = &state->draft->fused.form;
    state->draft->fused.kernel.flags = launch->kernel->flags | SLY_KERNEL_IS_FUSED;
    state->draft->fused.kernel.find_fusions = launch->kernel->find_fusions;
    form->parts[form->part_count] = (sly_fused_part){launch->kernel, .identity = launch->state};
    return &form->parts[form->part_count++];
}

int8_t sly_add_fused_parameter(sly_fused_builder *state, sley_parameter_ parameter, sly_argument argument)
{
    sley_kernel_ *const kernel = &state->draft->fused.kernel;
    if (parameter.use == SLEY_USE_REDUCTION_) {
        parameter.offset = (size_t)sly_round_up((sley_index)kernel->totals_size, parameter.type.alignment);
        kernel->totals_size = parameter.offset + parameter.type.size;
    }
    state->value_bytes += argument.value ? parameter.type.size : 0;
    state->is_too_large |= kernel->parameter_count == SLEY_MAX_PARAMETERS_ || state->value_bytes > MOST_VALUE_BYTES ||
                           kernel->totals_size > MOST_TOTALS_BYTES;
    if (state->is_too_large)
        return SLY_NO_PARAMETER;
    state->draft->parameters[kernel->parameter_count] = parameter;
    state->made->launch.arguments[kernel->parameter_count] = argument;
    return (int8_t)kernel->parameter_count++;
}

int8_t sly_add_fused_value(sly_fused_builder *state, const char *name, sley_type type, const void *bytes)
{
    return sly_add_fused_parameter(state, (sley_parameter_){.name = name, .use = SLEY_USE_VALUE_, .type = type},
                                   (sly_argument){.value = bytes});
}

/* Profilers show the name, which has the steps' names as far as they fit. */
static sly_kernel *make_state(const sly_analysed_step *const *steps, int count)
{
    sly_kernel *const state = malloc(sizeof *state + NAME_SIZE);
    if (!state)
        return NULL;
    *state = (sly_kernel){0};
    size_t length = (size_t)snprintf(state->name, NAME_SIZE, "fused");
    for (int k = 0; k < count; k++) {
        const char *const name = sly_name_of_step(steps[k]->step);
        if (length + 1 + strlen(name) < NAME_SIZE)
            length += (size_t)snprintf(state->name + length, NAME_SIZE - length, "_%s", name);
    }
    return state;
}

/* Takes the draft over. NULL if memory has run out. */
static const sly_kept_kernel *keep(sly_kept_kernel *draft, const sly_analysed_step *const *steps)
{
    const sly_fused_form *const form = &draft->fused.form;
    sly_kept_kernel **const bucket = &kept[sly_hash(form, sizeof *form) % BUCKETS];
    sly_lock_mutex(&lock);
    sly_kept_kernel *found = *bucket;
    while (found && memcmp(&found->fused.form, form, sizeof *form) != 0)
        found = found->next;
    if (!found && (draft->state = make_state(steps, form->part_count))) {
        draft->fused.kernel.name = draft->state->name;
        draft->next = *bucket;
        *bucket = found = draft;
    }
    sly_unlock_mutex(&lock);
    if (found != draft)
        free(draft);
    return found;
}

sley_status sly_finish_fused_kernel(const sly_fused_builder *state, const sly_analysed_step *const *steps)
{
    if (state->is_too_large) {
        free(state->draft);
        return SLEY_OK;
    }
    const sly_kept_kernel *const found = keep(state->draft, steps);
    if (!found)
        return sly_out_of_memory();
    state->made->launch.kernel = &found->fused.kernel;
    state->made->launch.state = found->state;
    return SLEY_OK;
}
