#include "backend/gpu/producer.h"

#include "base/util.h"
#include "compile/fused_kernel.h"

static bool is_flat(const sley_kernel_ *kernel, int parameter)
{
    return kernel->parameters[parameter].use == SLEY_USE_REDUCTION_;
}

sly_producer_form sly_form_of_producer(const sly_launch *launch, bool stores)
{
    sly_producer_form form = {launch->kernel, .overlaps = launch->overlap, .is_aligned = true, .stores = stores};
    for (int k = 0; k < launch->kernel->parameter_count; k++) {
        const sly_argument *const view = &launch->arguments[k];
        const int rank = launch->kernel->parameters[k].rank;
        form.unit_stride |= (uint64_t)(rank > 0 && view->stride[rank - 1] == 1) << k;
        if (is_flat(launch->kernel, k) && view->offset % SLY_ACCESS_SIZE != 0)
            form.is_aligned = false;
    }
    return form;
}

bool sly_is_worth_repeating(const sly_launch *launch)
{
    enum { MOST_READS = 2 };
    const sly_fused_form *const form = sly_fused_form_of(launch->kernel);
    int reads = 0;
    for (int k = 0; k < form->variable_count; k++)
        reads += form->variables[k].is_flat && form->variables[k].is_loaded;
    for (int k = 0; k < launch->kernel->parameter_count; k++) {
        const sley_parameter_ *const parameter = &launch->kernel->parameters[k];
        if (parameter->use == SLEY_USE_VALUE_ || is_flat(launch->kernel, k))
            continue;
        if (parameter->use != SLEY_USE_IN_)
            return false;
        reads += parameter->rank > 0;
    }
    return reads <= MOST_READS;
}

static sly_variant variant_of(const sly_producer_form *form, bool wide)
{
    return (sly_variant){.unit_stride = form->unit_stride,
                         .unrestricted = form->overlaps ? UINT64_MAX : 0,
                         .wide = wide,
                         .thread_axis = (uint8_t)(form->kernel->rank - 1),
                         .per_thread = 1,
                         .height = 1,
                         .depth = 1};
}

/* The mask has a bit for each variable. */
static void list_arrays(sly_text *source, const char *name, const sly_fused_form *form, uint64_t mask)
{
    sly_text_format(source, "#define SLEY_%s(X)", name);
    for (int k = 0; k < form->variable_count; k++)
        if (form->variables[k].is_flat && (mask >> k & 1))
            sly_text_format(source, " X(%d)", form->variables[k].parameter);
    sly_text_add(source, "\n");
}

static void define_arrays(sly_text *source, const sly_fused_form *form)
{
    uint64_t loaded = 0, stored = 0;
    for (int k = 0; k < form->variable_count; k++) {
        loaded |= (uint64_t)form->variables[k].is_loaded << k;
        stored |= (uint64_t)form->variables[k].is_stored << k;
    }
    list_arrays(source, "FLAT_ARRAYS", form, UINT64_MAX);
    list_arrays(source, "LOADED_ARRAYS", form, loaded);
    list_arrays(source, "STORED_ARRAYS", form, stored);
    list_arrays(source, "SOURCE_ARRAY", form, (uint64_t)1 << form->source);
}

sley_status sly_start_with_producer(sly_text *source, const sly_gpu *gpu, const sly_producer_form *form, bool wide)
{
    const sly_variant variant = variant_of(form, wide);
    sly_translation translation;
    sley_status status = sly_translate(&translation, form->kernel, &gpu->compiler->dialect, false);
    if (status != SLEY_OK)
        return status;
    if (translation.tables.size > 0)
        status = sly_fail(SLEY_ERROR_UNSUPPORTED, "an algorithm's kernel has no room for large tables");
    sly_producer_source(source, form->kernel, &translation, &variant);
    sly_text_format(source, "#define SLEY_PRODUCER_IS_ALIGNED %d\n#define SLEY_PRODUCER_STORES %u\n", form->is_aligned,
                    form->stores);
    define_arrays(source, sly_fused_form_of(form->kernel));
    sly_free_translation(&translation);
    return status;
}

/* An algorithm's own length decides how wide its offsets are. */
static bool has_plain_views(const sly_launch *launch, bool wide)
{
    const sley_index most = wide ? INT64_MAX : INT32_MAX / 2;
    bool holds = true;
    for (int axis = 0; axis < launch->kernel->rank; axis++)
        holds &= llabs(launch->origin[axis]) <= most;
    for (int k = 0; k < launch->kernel->parameter_count; k++) {
        const sley_parameter_ *const parameter = &launch->kernel->parameters[k];
        const sly_argument *const view = &launch->arguments[k];
        if (view->value || is_flat(launch->kernel, k))
            continue;
        holds &= !parameter->record && !view->block_stride && view->span / parameter->type.size <= most;
        for (int axis = 0; axis < parameter->rank; axis++)
            holds &= view->size[axis] <= most;
    }
    return holds;
}

sley_status sly_bind_producer(sly_builtin_launch *launch, void *params, const sly_gpu *gpu, const sly_launch *producer,
                              bool wide)
{
    const sley_kernel_ *const kernel = producer->kernel;
    const sly_producer_form form = sly_form_of_producer(producer, true);
    const sly_grid grid = {variant_of(&form, wide), .first = producer->origin[kernel->rank - 1],
                           .columns = producer->size[kernel->rank - 1]};
    const size_t size = sly_pack_size(kernel, &grid.variant);
    const size_t room = gpu->limits.parameters ? gpu->limits.parameters : SLY_MOST_PRODUCING_BYTES;
    int count = launch->memory_count;
    for (int k = 0; k < kernel->parameter_count; k++)
        count += !producer->arguments[k].value;
    if (!has_plain_views(producer, wide))
        return sly_fail(SLEY_ERROR_UNSUPPORTED, "an algorithm's kernel takes no records, nor a view that is so large");
    if (count > SLY_MOST_BUILTIN_MEMORIES || (sley_index)(launch->params_size + size + (size_t)count * sizeof(void *)) >
                                                 sly_min((sley_index)room, SLY_MOST_PRODUCING_BYTES))
        return sly_fail(SLEY_ERROR_UNSUPPORTED, "one kernel can't take all their arguments");

    sly_argument_slots slots;
    sly_pack_slots(&slots, &grid, producer);
    sly_write_pack((char *)params + launch->params_size, &slots, &grid, producer);
    launch->params_size += size;
    for (int k = 0; k < kernel->parameter_count; k++)
        if (!producer->arguments[k].value)
            launch->memories[launch->memory_count++] = producer->arguments[k].memory;
    return SLEY_OK;
}
