#include "backend/interior.h"

#include "base/util.h"

#include <string.h>

/* analysis/ranges.c counts on indices and sizes being below this. */
static const sley_index int_limit = INT32_MAX - (1 << 21);

static sley_index unknown_in_launch(const sly_term *term, const sly_launch *launch)
{
    if (term->unknown == SLY_OF_INDEX)
        return launch->origin[term->axis] + launch->size[term->axis] / 2;
    if (term->unknown == SLY_OF_SIZE)
        return launch->arguments[term->parameter].size[term->axis];
    return sly_read_term(term, launch->arguments[term->parameter].value);
}

bool sly_value_in_launch(const sly_affine *value, const sly_launch *launch, sley_index *result)
{
    *result = value->constant;
    for (const sly_term *term = value->terms; term < value->terms + value->count; term++) {
        sley_index product;
        if (__builtin_mul_overflow(term->coefficient, unknown_in_launch(term, launch), &product) ||
            __builtin_add_overflow(*result, product, result))
            return false;
    }
    return true;
}

bool sly_bounds_in_launch(const sly_loop_pattern *loop, const sly_launch *launch, sley_index *begin, sley_index *end)
{
    const sley_index limit = (sley_index)1 << 61;
    return loop->has_bounds && sly_value_in_launch(&loop->begin, launch, begin) &&
           sly_value_in_launch(&loop->end, launch, end) && sly_min(*begin, *end) > -limit &&
           sly_max(*begin, *end) < limit;
}

static bool fits_ints(const sly_launch *launch)
{
    bool fits = true;
    for (int axis = 0; axis < launch->kernel->rank; axis++)
        fits &= llabs(launch->origin[axis]) + launch->size[axis] < int_limit;
    for (int k = 0; k < launch->kernel->parameter_count; k++)
        for (int axis = 0; axis < launch->kernel->parameters[k].rank; axis++)
            fits &= launch->arguments[k].size[axis] < int_limit;
    return fits;
}

/* A border that is negative in the middle of the launch leaves less than half of it. */
static bool narrow_to(sly_interior *interior, const sly_affine *border, const sly_launch *launch)
{
    const sly_term *index = border->terms;
    while (index->unknown != SLY_OF_INDEX)
        index++;
    sley_index slack;
    if (!sly_value_in_launch(border, launch, &slack) || slack < 0)
        return false;
    const sley_index middle = unknown_in_launch(index, launch);
    const sley_index reach =
        sly_min(llabs(index->coefficient) == 1 ? slack : slack / llabs(index->coefficient), int_limit);
    if (index->coefficient > 0)
        interior->begin[index->axis] = sly_max(interior->begin[index->axis], middle - reach);
    else
        interior->end[index->axis] = sly_min(interior->end[index->axis], middle + reach + 1);
    return true;
}

bool sly_find_interior(sly_interior *interior, const sly_patterns *patterns, const sly_launch *launch)
{
    if (patterns->border_count == 0 || !fits_ints(launch))
        return false;
    for (int axis = 0; axis < launch->kernel->rank; axis++) {
        interior->begin[axis] = launch->origin[axis];
        interior->end[axis] = launch->origin[axis] + launch->size[axis];
    }
    for (int k = 0; k < patterns->border_count; k++)
        if (!narrow_to(interior, &patterns->borders[k], launch))
            return false;
    sley_index count = 1;
    for (int axis = 0; axis < launch->kernel->rank; axis++)
        count *= interior->end[axis] - interior->begin[axis];
    return count >= launch->count - count;
}

sley_index sly_stride_of(const sly_access_pattern *access, int variable, const sly_launch *launch)
{
    const sly_motion motion = access->motions[variable];
    if (motion.step == 0)
        return 0;
    if (motion.step == SLY_WIDE_STEP || motion.step == SLY_IRREGULAR_STEP)
        return SLY_FAR;
    const sley_index stride = sly_min(llabs(launch->arguments[access->parameter].stride[motion.axis]), SLY_FAR);
    return sly_min(abs(motion.step) * stride * launch->kernel->parameters[access->parameter].type.size, SLY_FAR);
}
