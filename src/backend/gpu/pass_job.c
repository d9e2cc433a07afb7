#include "backend/gpu/pass_job.h"

#include "backend/fused_builder.h"
#include "backend/gpu/tuning.h"

_Static_assert((int)SLY_MOST_CHAIN_ARRAYS >= SLY_MOST_FIELDS, "a launch has room for the views of its shadows");

enum { LINE_BYTES = 128 };

static const sley_index no_origin[2];

typedef struct pass_builder {
    sly_fused_builder base;
    const sly_passes *plan;
    const sly_pass *pass;
    const sly_stencil_chain *chain;
    void *shadows;
    int8_t sizes[SLY_MOST_FIELDS]
                [2]; /* the parameters that give parts each field's sizes, as an input and else; or 0 */
} pass_builder;

/* A shadow has the first pass's region. */
static sley_array shadow_of(const sly_passes *plan, const sly_field *field)
{
    const sly_rectangle region = plan->passes[0].region;
    const sley_index rows = sly_side_of(region, 0), pitch = sly_round_up(sly_side_of(region, 1), LINE_BYTES);
    return sly_row_major(field->type, field->rank == 3 ? &(sley_extent){3, {field->planes, rows, pitch}}
                                                       : &(sley_extent){2, {rows, pitch}});
}

static sley_index shadow_offset(const sly_passes *plan, const sly_stencil_chain *chain, int field)
{
    sley_index offset = 0;
    for (int k = 0; k < field; k++) {
        const sley_array shadow = shadow_of(plan, &chain->fields[k]);
        offset += plan->shadowed >> k & 1 ? sly_element_count(&shadow.extent) * shadow.type.size : 0;
    }
    return offset;
}

sley_index sly_shadow_bytes(const sly_passes *plan, const sly_stencil_chain *chain)
{
    return shadow_offset(plan, chain, chain->field_count);
}

sley_index sly_strip_rows(const sly_pass *pass)
{
    const sley_index strips = sly_divide_up(sly_tuning.pass_threads, sly_side_of(pass->region, 1) / pass->form.width);
    const sley_index rows = sly_max(sly_divide_up(sly_side_of(pass->region, 0), strips), sly_tuning.fewest_strip_rows);
    return sly_round_up(rows, pass->form.unroll);
}

/* It starts at the corner of the pass's region. */
static int8_t add_view(pass_builder *state, int number, bool is_shadow, bool is_written)
{
    const sly_field *const field = &state->chain->fields[number];
    sly_argument view = *field->view;
    if (is_shadow) {
        sley_array *const shadow = &state->base.made->views[number];
        *shadow = shadow_of(state->plan, field);
        view = (sly_argument){.memory = state->shadows,
                              .offset = shadow_offset(state->plan, state->chain, number),
                              .span = sly_element_count(&shadow->extent) * field->type.size,
                              .size = shadow->extent.size,
                              .stride = shadow->stride,
                              .array = shadow};
    }
    for (int axis = 0; axis < 2; axis++) {
        const sley_index first = is_shadow ? state->plan->passes[0].region.along[axis].begin : 0;
        view.offset +=
            (state->pass->region.along[axis].begin - first) * view.stride[field->rank - 2 + axis] * field->type.size;
    }
    const sley_parameter_ parameter = {
        .name = "field", .use = is_written ? SLEY_USE_INOUT_ : SLEY_USE_IN_, .rank = field->rank, .type = field->type};
    return sly_add_fused_parameter(&state->base, parameter, view);
}

static void add_fields(pass_builder *state, sly_fused_pass *form)
{
    const bool is_first = state->pass == state->plan->passes, is_alone = state->plan->count == 1;
    int8_t destinations[SLY_MOST_FIELDS] = {0};
    for (sly_window *window = form->windows; window < form->windows + form->window_count; window++)
        if (window->destination != SLY_NO_PARAMETER)
            window->destination = destinations[window->field] =
                add_view(state, window->field, is_first && !is_alone, true);
    for (sly_window *window = form->windows; window < form->windows + form->window_count; window++) {
        if (window->source == SLY_NO_PARAMETER)
            continue;
        if (is_alone && destinations[window->field])
            window->source = destinations[window->field];
        else
            window->source =
                add_view(state, window->field, !is_first && (state->plan->shadowed >> window->field & 1), false);
    }
}

static void add_stencil(pass_builder *state, int n)
{
    const sly_chained_step *const step = state->pass->parts[n];
    const sly_launch *const launch = sly_launch_of(step->analysed->step);
    sly_fused_part *const part = sly_add_fused_part(&state->base, launch);
    part->windowed = step->stencil.near;
    for (int k = 0; k < launch->kernel->parameter_count; k++) {
        const sley_parameter_ *const parameter = &launch->kernel->parameters[k];
        const int field = (int)step->fields_of[k];
        int8_t own = 0, *const shared =
                            field == SLY_NO_FIELD ? &own : &state->sizes[field][parameter->use != SLEY_USE_IN_];
        if (*shared == 0)
            *shared = sly_add_fused_parameter(&state->base, *parameter, launch->arguments[k]);
        part->arguments[k] = *shared;
        if (field != SLY_NO_FIELD)
            part->windows[k] = state->pass->windows_of[n][field];
    }
}

static sley_status make_pass(sly_fused_launch *made, pass_builder state)
{
    static const uint32_t zero = 0;
    const sly_pass *const pass = state.pass;
    const sley_status status = sly_start_fused_kernel(&state.base, made, SLY_FUSED_PASS, 2);
    if (status != SLEY_OK)
        return status;
    made->numbers[0] = (int32_t)sly_side_of(pass->region, 0);
    made->numbers[1] = (int32_t)sly_strip_rows(pass);
    made->extent = (sley_extent){
        2, {sly_divide_up(made->numbers[0], made->numbers[1]), sly_side_of(pass->region, 1) / pass->form.width}};
    made->launch =
        (sly_launch){.origin = no_origin, .size = made->extent.size, .count = sly_element_count(&made->extent)};
    for (int axis = 0; axis < 2; axis++) {
        made->ends[axis] = pass->region.along[axis].begin;
        (void)sly_add_fused_value(&state.base, "corner", sly_scalar_type(SLEY_INT64), &made->ends[axis]);
    }
    (void)sly_add_fused_value(&state.base, "region_rows", sly_scalar_type(SLEY_INT32), &made->numbers[0]);
    (void)sly_add_fused_value(&state.base, "strip_rows", sly_scalar_type(SLEY_INT32), &made->numbers[1]);
    (void)sly_add_fused_value(&state.base, "zero", sly_scalar_type(SLEY_UINT32), &zero);

    const sly_analysed_step *steps[SLY_MOST_PARTS];
    state.base.draft->fused.form.pass = pass->form;
    add_fields(&state, &state.base.draft->fused.form.pass);
    for (int n = 0; n < pass->part_count; n++) {
        add_stencil(&state, n);
        steps[n] = pass->parts[n]->analysed;
    }
    return sly_finish_fused_kernel(&state.base, steps);
}

static sley_status make_border(sly_fused_launch *made, const sly_analysed_step *step, sly_rectangle hole)
{
    const sly_launch *const launch = sly_launch_of(step->step);
    const sley_index numbers[SLY_BORDER_VALUES] = {[SLY_BORDER_ROW] = launch->origin[0],
                                                   [SLY_BORDER_COLUMN] = launch->origin[1],
                                                   [SLY_BORDER_COLUMNS] = launch->size[1],
                                                   [SLY_HOLE_ROW] = hole.along[0].begin - launch->origin[0],
                                                   [SLY_HOLE_COLUMN] = hole.along[1].begin - launch->origin[1],
                                                   [SLY_HOLE_ROWS] = sly_side_of(hole, 0),
                                                   [SLY_HOLE_COLUMNS] = sly_side_of(hole, 1)};
    sly_fused_builder state;
    const sley_status status = sly_start_fused_kernel(&state, made, SLY_FUSED_BORDER, 1);
    if (status != SLEY_OK)
        return status;
    made->extent = (sley_extent){1, {launch->count - numbers[SLY_HOLE_ROWS] * numbers[SLY_HOLE_COLUMNS]}};
    made->launch = (sly_launch){
        .origin = no_origin, .size = made->extent.size, .count = made->extent.size[0], .overlap = launch->overlap};
    state.is_too_large = made->launch.count > INT32_MAX / 2;
    for (int k = 0; k < SLY_BORDER_VALUES; k++) {
        state.is_too_large |= llabs(numbers[k]) > INT32_MAX / 2;
        made->numbers[k] = (int32_t)numbers[k];
        (void)sly_add_fused_value(&state, "border", sly_scalar_type(SLEY_INT32), &made->numbers[k]);
    }
    sly_fused_part *const part = sly_add_fused_part(&state, launch);
    for (int k = 0; k < launch->kernel->parameter_count; k++)
        part->arguments[k] = sly_add_fused_parameter(&state, launch->kernel->parameters[k], launch->arguments[k]);
    return sly_finish_fused_kernel(&state, &step);
}

sley_status sly_make_pass_job(sly_pass_job **made, const sly_passes *plan, const sly_stencil_chain *chain, int count,
                              void *shadows)
{
    sly_pass_job *const job = calloc(1, sizeof *job + (size_t)count * sizeof *job->steps);
    *made = NULL;
    if (!job)
        return sly_out_of_memory();
    sley_status status = SLEY_OK;
    bool fits = true;
    job->pass_count = plan->count;
    job->step_count = count;
    for (int k = 0; status == SLEY_OK && k < plan->count; k++) {
        status = make_pass(&job->passes[k], (pass_builder){.plan = plan, &plan->passes[k], chain, shadows, {{0}}});
        fits &= job->passes[k].launch.kernel != NULL;
    }
    for (int k = 0; status == SLEY_OK && k < count; k++) {
        const sly_analysed_step *const step = chain->steps[k].analysed;
        if (!chain->steps[k].is_stencil) {
            job->steps[k].boundary_step = step->step;
            continue;
        }
        status = make_border(&job->steps[k].border, step,
                             sly_shrunk_rectangle(plan->passes[plan->count - 1].region, plan->depths[k]));
        fits &= job->steps[k].border.launch.kernel != NULL;
    }
    if (status == SLEY_OK && fits)
        *made = job;
    else
        free(job);
    return status;
}

sley_status sly_run_pass_job(const sly_pass_job *job, const sly_commands *commands, void *queue)
{
    sley_status status = job->pass_count > 1 ? sly_play_launch(commands, queue, &job->passes[0].launch) : SLEY_OK;
    for (const sly_border_step *step = job->steps; status == SLEY_OK && step < job->steps + job->step_count; step++)
        status = step->boundary_step ? sly_play_step(commands, queue, step->boundary_step)
                                     : sly_play_launch(commands, queue, &step->border.launch);
    return status == SLEY_OK ? sly_play_launch(commands, queue, &job->passes[job->pass_count - 1].launch) : status;
}
