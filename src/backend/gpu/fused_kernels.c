#include "backend/gpu/fused_kernels.h"

#include "base/os/lock.h"
#include "runtime/launch/kernel.h"

#include <stdio.h>

_Static_assert((int)SLY_MOST_PARTS >= SLY_MOST_FUSED_STEPS && (int)SLY_MOST_FUSED_VARIABLES >= SLY_MOST_CHAIN_ARRAYS,
               "a fused kernel has room for any chain");

enum { MOST_VALUE_BYTES = 2048, MOST_TOTALS_BYTES = 128, NAME_SIZE = 96, BUCKETS = 256 };

typedef struct kept_kernel {
    sly_fused_kernel fused;
    sley_parameter_ parameters[SLEY_MAX_PARAMETERS_];
    sly_kernel *state;
    struct kept_kernel *next;
} kept_kernel;

typedef struct builder {
    const sly_chain *chain;
    sly_fused_launch *made;
    kept_kernel *draft;
    uint64_t touched; /* a bit for each array that an earlier step has had */
    size_t value_bytes;
    bool is_too_large;
} builder;

static const sley_index no_origin[2];

static sly_mutex lock;
static kept_kernel *kept[BUCKETS];

static int8_t add_parameter(builder *state, sley_parameter_ parameter, sly_argument argument)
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

static int8_t add_value(builder *state, const char *name, sley_type type, const void *bytes)
{
    return add_parameter(state, (sley_parameter_){.name = name, .use = SLEY_USE_VALUE_, .type = type},
                         (sly_argument){.value = bytes});
}

/* The view starts at index 0, and ends with the chain's indices. */
static sly_argument argument_for(builder *state, int number)
{
    const sly_chain *const chain = state->chain;
    const sly_chain_array *const array = &chain->arrays[number];
    sley_array *const view = &state->made->views[number];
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
        state->is_too_large |= chain->origin[axis] < 0 || chain->origin[axis] > INT32_MAX;
        if (state->is_too_large)
            return argument;
        argument.offset -= chain->origin[axis] * array->stride[axis] * array->type.size;
        argument.span += (view->extent.size[axis] - 1) * llabs(array->stride[axis]) * array->type.size;
    }
    state->is_too_large |= argument.offset < 0;
    return argument;
}

static void add_variable(builder *state, int number)
{
    const sly_chain_array *const array = &state->chain->arrays[number];
    sly_fused_variable *const variable = &state->draft->fused.form.variables[number];
    *variable = (sly_fused_variable){array->type.scalar, SLY_NO_PARAMETER, array->is_loaded,
                                     array->is_written && !array->is_dead, false};
    const sly_chain *const chain = state->chain;
    if (chain->source != SLY_NO_ARRAY && sly_is_flat_array(chain, array) &&
        (variable->is_loaded || variable->is_stored || number == chain->source)) {
        variable->is_flat = true;
        variable->parameter =
            add_parameter(state, (sley_parameter_){.name = "array", .use = SLEY_USE_REDUCTION_, .type = array->type},
                          (sly_argument){.memory = array->memory, .offset = array->offset});
        return;
    }
    const sley_parameter_ view = {.name = "array",
                                  .use = variable->is_stored ? SLEY_USE_INOUT_ : SLEY_USE_IN_,
                                  .rank = state->chain->extent.rank,
                                  .type = array->type};
    if (variable->is_loaded || variable->is_stored)
        variable->parameter = add_parameter(state, view, argument_for(state, number));
}

static void describe_launch(builder *state, sly_fused_part *part, const sly_launch *launch, const int8_t *arrays)
{
    static const uint32_t zero = 0;
    bool takes_real = false;
    part->kernel = launch->kernel;
    part->identity = launch->state;
    state->draft->fused.kernel.flags = launch->kernel->flags | SLY_KERNEL_IS_FUSED;
    for (int k = 0; k < launch->kernel->parameter_count; k++) {
        if (arrays[k] == SLY_NO_ARRAY) {
            part->arguments[k] = add_parameter(state, launch->kernel->parameters[k], launch->arguments[k]);
            continue;
        }
        part->variables |= (uint64_t)1 << k;
        part->arguments[k] = arrays[k];
        takes_real |= (state->touched >> arrays[k] & 1) &&
                      sly_scalar_family((sley_scalar)state->chain->arrays[arrays[k]].type.scalar) == SLY_REAL;
    }
    part->zero = takes_real ? (int64_t)add_value(state, "zero", sly_scalar_type(SLEY_UINT32), &zero) : SLY_NO_PARAMETER;
}

static void add_part(builder *state, int number)
{
    const sly_recorded_step *const step = state->chain->steps[number]->step;
    const int8_t *const arrays = state->chain->arrays_of[number];
    sly_fused_part *const part = &state->draft->fused.form.parts[number];
    if (step->kind == SLY_LAUNCH_STEP) {
        describe_launch(state, part, sly_launch_of(step), arrays);
    } else if (step->kind == SLY_COPY_STEP) {
        *part = (sly_fused_part){.variables = 3, .arguments = {arrays[0], arrays[1]}};
    } else {
        unsigned char *const value = (unsigned char *)&state->made->fill_values[number];
        for (size_t k = 0; k < sizeof state->made->fill_values[number]; k++)
            value[k] = step->more[k % (size_t)step->bytes];
        *part = (sly_fused_part){
            .variables = 1,
            .arguments = {arrays[0], add_value(state, "filler", state->chain->arrays[arrays[0]].type, value)}};
    }
    for (int k = 0; k < SLEY_MAX_PARAMETERS_; k++)
        if (arrays[k] != SLY_NO_ARRAY)
            state->touched |= (uint64_t)1 << arrays[k];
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
static const kept_kernel *keep(kept_kernel *draft, const sly_analysed_step *const *steps)
{
    const sly_fused_form *const form = &draft->fused.form;
    kept_kernel **const bucket = &kept[sly_hash(form, sizeof *form) % BUCKETS];
    sly_lock_mutex(&lock);
    kept_kernel *found = *bucket;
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

static sley_status finish(const builder *state, const sly_analysed_step *const *steps)
{
    if (state->is_too_large) {
        free(state->draft);
        return SLEY_OK;
    }
    const kept_kernel *const found = keep(state->draft, steps);
    if (!found)
        return sly_out_of_memory();
    state->made->launch.kernel = &found->fused.kernel;
    state->made->launch.state = found->state;
    return SLEY_OK;
}

sley_status sly_make_fused_launch(sly_fused_launch *made, const sly_chain *chain)
{
    builder state = {chain, made, .draft = calloc(1, sizeof(kept_kernel))};
    if (!state.draft)
        return sly_out_of_memory();
    made->extent = chain->extent;
    made->launch =
        (sly_launch){.origin = chain->origin, .size = made->extent.size, .count = sly_element_count(&chain->extent)};
    state.draft->fused.kernel = (sley_kernel_){.rank = chain->extent.rank, .parameters = state.draft->parameters};
    state.draft->fused.form.part_count = chain->count;
    state.draft->fused.form.variable_count = chain->array_count;
    state.draft->fused.form.source = chain->source;
    made->launch.overlap = chain->is_overwritten;
    for (int k = 0; k < chain->array_count; k++)
        add_variable(&state, k);
    for (int k = 0; k < chain->count; k++)
        add_part(&state, k);
    return finish(&state, chain->steps);
}

static sly_fused_part *add_stencil(builder *state, const sly_analysed_step *step, const int8_t *fields)
{
    const sly_launch *const launch = sly_launch_of(step->step);
    sly_fused_form *const form = &state->draft->fused.form;
    sly_fused_part *const part = &form->parts[form->part_count++];
    *part = (sly_fused_part){launch->kernel, .identity = launch->state};
    for (int k = 0; k < launch->kernel->parameter_count; k++) {
        part->arguments[k] = add_parameter(state, launch->kernel->parameters[k], launch->arguments[k]);
        part->fields[k] = fields[k];
        part->tiled |= (uint64_t)(fields[k] != SLY_NO_FIELD) << k;
    }
    part->overwritten = part->tiled & launch->state->summary.written;
    state->draft->fused.kernel.flags = launch->kernel->flags | SLY_KERNEL_IS_FUSED;
    return part;
}

/* Four parameters, of which it returns the first. `ends` is room for two of their values. */
static int8_t add_box(builder *state, const sley_index *origin, const sley_index *size, sley_index *ends)
{
    const sley_type index = sly_scalar_type(SLEY_INT64);
    const int8_t first = add_value(state, "begin", index, &origin[0]);
    (void)add_value(state, "begin", index, &origin[1]);
    for (int axis = 0; axis < 2; axis++) {
        ends[axis] = origin[axis] + size[axis];
        (void)add_value(state, "end", index, &ends[axis]);
    }
    return first;
}

static void start_tiles(builder *state, const sley_index *origin, const sley_index *size,
                        const sly_fused_tiling *tiling, int row_groups)
{
    sly_fused_launch *const made = state->made;
    made->extent.rank = 2;
    for (int axis = 0; axis < 2; axis++)
        made->extent.size[axis] = sly_divide_up(size[axis], tiling->size[axis] - 2 * tiling->halo[axis]);
    made->launch =
        (sly_launch){.origin = no_origin, .size = made->extent.size, .count = sly_element_count(&made->extent)};
    state->draft->fused.kernel =
        (sley_kernel_){.rank = 2, .parameters = state->draft->parameters, .tile = {1, row_groups, tiling->size[1]}};
    state->draft->fused.form.row_groups = row_groups;
    state->draft->fused.form.tiling = *tiling;
    (void)add_box(state, origin, size, made->ends);
}

sley_status sly_make_tiled_launch(sly_fused_launch *made, const sly_stencil_chain *chain,
                                  const sly_fused_tiling *tiling, int row_groups)
{
    const sly_launch *const first = sly_launch_of(chain->steps[0]->step);
    builder state = {.made = made, .draft = calloc(1, sizeof(kept_kernel))};
    if (!state.draft)
        return sly_out_of_memory();
    sly_fused_form *const form = &state.draft->fused.form;
    start_tiles(&state, first->origin, first->size, tiling, row_groups);
    form->variable_count = chain->field_count;
    form->kind = SLY_FUSED_TILES;
    for (int k = 0; k < chain->field_count; k++)
        form->variables[k].scalar = chain->fields[k].type.scalar;
    for (int k = 0; k < chain->count; k++) {
        sly_fused_part *const part = add_stencil(&state, chain->steps[k], chain->fields_of[k]);
        for (int axis = 0; axis < 2; axis++)
            part->margins[axis][0] = part->margins[axis][1] = (int32_t)chain->halos[k][axis];
    }
    return finish(&state, chain->steps);
}

/* Where the shadow of a field starts, or after the last of them. */
static sley_index shadow_offset(const sly_field_chain *chain, int field)
{
    enum { ALIGNMENT = 256 };
    sley_index offset = 0;
    for (const struct sly_chained_field *earlier = chain->fields; earlier < chain->fields + field; earlier++)
        if (earlier->is_kept)
            offset += sly_round_up(earlier->view->size[0] * earlier->view->size[1] * earlier->type.size, ALIGNMENT);
    return offset;
}

sley_index sly_shadow_bytes(const sly_field_chain *chain)
{
    return shadow_offset(chain, chain->field_count);
}

static void add_field(builder *state, const sly_field_chain *chain, int number, int pass, void *shadows)
{
    const struct sly_chained_field *const field = &chain->fields[number];
    sly_fused_variable *const variable = &state->draft->fused.form.variables[number];
    *variable = (sly_fused_variable){field->type.scalar, SLY_NO_PARAMETER, field->is_kept, field->is_kept, false};
    if (!field->is_kept)
        return;
    sley_array *const view = &state->made->views[number];
    *view = sly_row_major(field->type, &(sley_extent){2, {field->view->size[0], field->view->size[1]}});
    const sly_argument shadow = {.memory = shadows,
                                 .offset = shadow_offset(chain, number),
                                 .span = sly_element_count(&view->extent) * field->type.size,
                                 .size = view->extent.size,
                                 .stride = view->stride,
                                 .array = view};
    sley_parameter_ parameter = {.name = "field", .use = SLEY_USE_IN_, .rank = 2, .type = field->type};
    variable->parameter = add_parameter(state, parameter, pass == 0 ? *field->view : shadow);
    parameter.use = SLEY_USE_INOUT_;
    (void)add_parameter(state, parameter, pass == 0 ? shadow : *field->view);
}

sley_status sly_make_pass(sly_fused_launch *made, const sly_field_chain *chain, int pass, void *shadows,
                          const sly_fused_tiling *tiling, int row_groups)
{
    const int first = pass * chain->per_pass;
    builder state = {.made = made, .draft = calloc(1, sizeof(kept_kernel))};
    if (!state.draft)
        return sly_out_of_memory();
    sly_fused_form *const form = &state.draft->fused.form;
    start_tiles(&state, no_origin, chain->ends, tiling, row_groups);
    form->variable_count = chain->field_count;
    form->kind = SLY_FUSED_PASS;
    for (int k = 0; k < chain->field_count; k++)
        add_field(&state, chain, k, pass, shadows);
    for (int k = 0; k < chain->per_pass; k++) {
        const sly_analysed_step *const step = chain->steps[first + k];
        const sly_launch *const launch = sly_launch_of(step->step);
        sly_fused_part *const part = add_stencil(&state, step, chain->fields_of[first + k]);
        int same = 0;
        while (chain->steps[first + same] != step)
            same++;
        part->box = same < k ? form->parts[same].box
                             : (int64_t)add_box(&state, launch->origin, launch->size, &made->ends[2L * (k + 1)]);
        memcpy(part->margins, chain->margins[first + k].cells, sizeof part->margins);
    }
    return finish(&state, chain->steps + first);
}

sley_status sly_make_shared_launch(sly_fused_launch *made, const sly_candidates *candidates, int count)
{
    const sley_type index = sly_scalar_type(SLEY_INT64);
    builder state = {.made = made, .draft = calloc(1, sizeof(kept_kernel))};
    if (!state.draft)
        return sly_out_of_memory();
    made->launch = (sly_launch){.origin = no_origin, .size = made->extent.size};
    state.draft->fused.kernel = (sley_kernel_){.rank = 1, .parameters = state.draft->parameters};
    state.draft->fused.form.kind = SLY_FUSED_SIDE_BY_SIDE;
    state.draft->fused.form.part_count = count;
    for (int n = 0; n < count; n++) {
        const sly_launch *const launch = sly_launch_of(candidates->steps[n]->step);
        sly_fused_part *const part = &state.draft->fused.form.parts[n];
        made->ends[n] = made->launch.count += launch->count;
        made->launch.overlap |= launch->overlap;
        state.draft->fused.kernel.flags = launch->kernel->flags | SLY_KERNEL_IS_FUSED;
        *part = (sly_fused_part){launch->kernel, launch->state,
                                 .box = (int64_t)add_value(&state, "end", index, &made->ends[n])};
        for (int axis = 0; axis < launch->kernel->rank; axis++) {
            (void)add_value(&state, "origin", index, &launch->origin[axis]);
            (void)add_value(&state, "size", index, &launch->size[axis]);
        }
        for (int k = 0; k < launch->kernel->parameter_count; k++)
            part->arguments[k] = add_parameter(&state, launch->kernel->parameters[k], launch->arguments[k]);
    }
    made->extent = (sley_extent){1, {made->launch.count}};
    return finish(&state, candidates->steps);
}
