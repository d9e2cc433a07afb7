#include "backend/fused_kernels.h"

#include "backend/fused_builder.h"
#include "runtime/launch/kernel.h"

_Static_assert((int)SLY_MOST_PARTS >= SLY_MOST_FUSED_STEPS && (int)SLY_MOST_FUSED_VARIABLES >= SLY_MOST_CHAIN_ARRAYS,
               "a fused kernel has room for any chain");

typedef struct chain_builder {
    sly_fused_builder base;
    const sly_chain *chain;
    uint64_t touched; /* a bit for each array that an earlier step has had */
} builder;

static const sley_index no_origin;

/* The view starts at index 0, and ends with the chain's indices. */
static sly_argument argument_for(builder *state, int number)
{
    const sly_chain *const chain = state->chain;
    const sly_chain_array *const array = &chain->arrays[number];
    sley_array *const view = &state->base.made->views[number];
    sly_argument argument = {.memory = array->memory,
                             .offset = array->offset,
                             .span = array->type.size,
                             .size = view->extent.size,
                             .stride = view->stride,
                             .array = view};
    *view = (sley_array){.extent = chain->extent, .type = array->type};
    for (int axis = 0; axis < chain->extent.rank; axis++) {
        view->extent.size[axis] += chain->origin[axis];
        view->stride[axis] = array->stride[axis];
        state->base.is_too_large |= chain->origin[axis] < 0 || chain->origin[axis] > INT32_MAX;
        if (state->base.is_too_large)
            return argument;
        argument.offset -= chain->origin[axis] * array->stride[axis] * array->type.size;
        argument.span += (view->extent.size[axis] - 1) * llabs(array->stride[axis]) * array->type.size;
    }
    state->base.is_too_large |= argument.offset < 0;
    return argument;
}

static void add_variable(builder *state, int number)
{
    const sly_chain_array *const array = &state->chain->arrays[number];
    sly_fused_variable *const variable = &state->base.draft->fused.form.variables[number];
    *variable = (sly_fused_variable){array->type.scalar, SLY_NO_PARAMETER, array->is_loaded,
                                     array->is_written && !array->is_dead, false};
    const sly_chain *const chain = state->chain;
    if (chain->source != SLY_NO_ARRAY && sly_is_flat_array(chain, array) &&
        (variable->is_loaded || variable->is_stored || number == chain->source)) {
        variable->is_flat = true;
        variable->parameter = sly_add_fused_parameter(
            &state->base, (sley_parameter_){.name = "array", .use = SLEY_USE_REDUCTION_, .type = array->type},
            (sly_argument){.memory = array->memory, .offset = array->offset});
        return;
    }
    const sley_parameter_ view = {.name = "array",
                                  .use = variable->is_stored ? SLEY_USE_INOUT_ : SLEY_USE_IN_,
                                  .rank = state->chain->extent.rank,
                                  .type = array->type};
    if (variable->is_loaded || variable->is_stored)
        variable->parameter = sly_add_fused_parameter(&state->base, view, argument_for(state, number));
}

static void add_launch(builder *state, const sly_launch *launch, const int8_t *arrays)
{
    static const uint32_t zero = 0;
    sly_fused_part *const part = sly_add_fused_part(&state->base, launch);
    bool takes_result = false;
    for (int k = 0; k < launch->kernel->parameter_count; k++) {
        if (arrays[k] == SLY_NO_ARRAY) {
            part->arguments[k] =
                sly_add_fused_parameter(&state->base, launch->kernel->parameters[k], launch->arguments[k]);
            continue;
        }
        part->variables |= (uint64_t)1 << k;
        part->arguments[k] = arrays[k];
        takes_result |= state->touched >> arrays[k] & 1;
    }
    part->zero = takes_result ? (int64_t)sly_add_fused_value(&state->base, "zero", sly_scalar_type(SLEY_UINT32), &zero)
                              : SLY_NO_PARAMETER;
}

static void add_part(builder *state, int number)
{
    const sly_recorded_step *const step = state->chain->steps[number]->step;
    const int8_t *const arrays = state->chain->arrays_of[number];
    sly_fused_form *const form = &state->base.draft->fused.form;
    if (step->kind == SLY_LAUNCH_STEP) {
        add_launch(state, sly_launch_of(step), arrays);
    } else if (step->kind == SLY_COPY_STEP) {
        form->parts[form->part_count++] = (sly_fused_part){.variables = 3, .arguments = {arrays[0], arrays[1]}};
    } else {
        unsigned char *const value = (unsigned char *)&state->base.made->fill_values[number];
        for (size_t k = 0; k < sizeof state->base.made->fill_values[number]; k++)
            value[k] = step->more[k % (size_t)step->bytes];
        form->parts[form->part_count++] = (sly_fused_part){
            .variables = 1,
            .arguments = {arrays[0],
                          sly_add_fused_value(&state->base, "filler", state->chain->arrays[arrays[0]].type, value)}};
    }
    for (int k = 0; k < SLEY_MAX_PARAMETERS_; k++)
        if (arrays[k] != SLY_NO_ARRAY)
            state->touched |= (uint64_t)1 << arrays[k];
}

sley_status sly_make_fused_launch(sly_fused_launch *made, const sly_chain *chain, sly_fused_kind kind)
{
    builder state = {.chain = chain};
    const sley_status status = sly_start_fused_kernel(&state.base, made, kind, chain->extent.rank);
    if (status != SLEY_OK)
        return status;
    sly_fused_form *const form = &state.base.draft->fused.form;
    made->extent = chain->extent;
    made->launch =
        (sly_launch){.origin = chain->origin, .size = made->extent.size, .count = sly_element_count(&chain->extent)};
    form->variable_count = chain->array_count;
    form->source = chain->source;
    made->launch.overlap = chain->is_overwritten;
    for (int k = 0; k < chain->array_count; k++)
        add_variable(&state, k);
    for (int k = 0; k < chain->count; k++)
        add_part(&state, k);
    return sly_finish_fused_kernel(&state.base, chain->steps);
}

sley_status sly_make_shared_launch(sly_fused_launch *made, const sly_candidates *candidates, int count)
{
    const sley_type index = sly_scalar_type(SLEY_INT64);
    sly_fused_builder state;
    const sley_status status = sly_start_fused_kernel(&state, made, SLY_FUSED_SIDE_BY_SIDE, 1);
    if (status != SLEY_OK)
        return status;
    made->launch = (sly_launch){.origin = &no_origin, .size = made->extent.size};
    for (int n = 0; n < count; n++) {
        const sly_launch *const launch = sly_launch_of(candidates->steps[n]->step);
        sly_fused_part *const part = sly_add_fused_part(&state, launch);
        made->ends[n] = made->launch.count += launch->count;
        made->launch.overlap |= launch->overlap;
        part->box = (int64_t)sly_add_fused_value(&state, "end", index, &made->ends[n]);
        for (int axis = 0; axis < launch->kernel->rank; axis++) {
            (void)sly_add_fused_value(&state, "origin", index, &launch->origin[axis]);
            (void)sly_add_fused_value(&state, "size", index, &launch->size[axis]);
        }
        for (int k = 0; k < launch->kernel->parameter_count; k++)
            part->arguments[k] = sly_add_fused_parameter(&state, launch->kernel->parameters[k], launch->arguments[k]);
    }
    made->extent = (sley_extent){1, {made->launch.count}};
    return sly_finish_fused_kernel(&state, candidates->steps);
}
