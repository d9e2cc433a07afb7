/* Answers the calls that a watched loop makes for its views. */
#include "backend/check/checked_launch.h"
#include "backend/check/memory.h"
#include "base/util.h"
#include "runtime/diagnostics/finding.h"

#include <sley/detail/watch.h>

#include <stdarg.h>

/* A watch is 1 more than a view's slot in the frame, then the number of its axes that rows have fixed, and then, if it
 * is no longer as the argument is, 1 more than its index in the checked launch's shapes. */
enum { AXIS_SHIFT = 11, SHAPE_SHIFT = 15, MOST_SHAPES = (1 << (31 - SHAPE_SHIFT)) - 1, RECENT = 16 };
_Static_assert(SLY_MAX_FRAME < 1 << AXIS_SHIFT, "a watch has room for any slot");

static int parameter_of(const sly_checked_launch *checked, int watch)
{
    return checked->parameter_at[watch & ((1 << AXIS_SHIFT) - 1)];
}

static int axis_of(int watch)
{
    return (watch & ((1 << SHAPE_SHIFT) - 1)) >> AXIS_SHIFT;
}

static const sly_view_shape *shape_of(const sly_checked_launch *checked, int watch)
{
    return watch >> SHAPE_SHIFT ? (const sly_view_shape *)(void *)checked->shapes.data + (watch >> SHAPE_SHIFT) - 1
                                : NULL;
}

static const sley_index *sizes_of(const sly_checked_launch *checked, int watch)
{
    const sly_view_shape *const its = shape_of(checked, watch);
    return its ? its->size : checked->job->launch.arguments[parameter_of(checked, watch)].size;
}

static sly_view_shape copy_shape(const sly_checked_launch *checked, int watch)
{
    sly_view_shape copy = {.outside.axis = -1};
    memcpy(copy.size, sizes_of(checked, watch), sizeof copy.size);
    return shape_of(checked, watch) ? *shape_of(checked, watch) : copy;
}

static void test_index(sly_view_shape *of, int axis, sley_index index)
{
    if (of->outside.axis < 0 && (index < 0 || index >= of->size[axis]))
        of->outside = (sly_bad_index){axis, index, of->size[axis]};
}

/* An index that makes more kinds of view than a watch can number keeps the bounds of the view that they came from. */
static int with_shape(sly_checked_launch *checked, int watch, const sly_view_shape *wanted)
{
    const sly_view_shape *const shapes = (const sly_view_shape *)(void *)checked->shapes.data;
    const int count = (int)(checked->shapes.size / sizeof *wanted);
    int found = count - 1;
    while (found >= 0 && found >= count - RECENT && memcmp(&shapes[found], wanted, sizeof *wanted) != 0)
        found--;
    if (found < 0 || found < count - RECENT) {
        if (count == MOST_SHAPES)
            return watch;
        found = count;
        sly_text_add_bytes(&checked->shapes, wanted, sizeof *wanted);
        sly_stop_unless_ok(sly_text_status(&checked->shapes));
    }
    return (watch & ((1 << SHAPE_SHIFT) - 1)) | (found + 1) << SHAPE_SHIFT;
}

static void report_out_of_bounds(const sly_checked_launch *checked, int parameter, const char *site, sly_bad_index at)
{
    sly_state_out_of_bounds(site, sly_phrase_of("index %s", sly_describe_numbered(checked->job, checked->number).text),
                            checked->job->views[parameter].name, (int)at.axis, at.index, at.size);
    sly_stop_unless_ok(SLEY_ERROR_CHECK);
}

static bool is_undefined(const sly_region *region, const sly_touch *touch)
{
    return region->has_undefined && !memchr(region->shadow + touch->byte, SLY_DEFINED, (size_t)touch->size);
}

static void touch(sly_checked_launch *checked, int parameter, const char *site, const void *address, sley_index size,
                  bool is_partial)
{
    const sly_region *const region = checked->region_of[parameter];
    const sly_touch made = {site, (const unsigned char *)address - region->data, size, parameter,
                            .is_partial = is_partial};
    if (checked->run == SLY_LIST_TOUCHES && checked->number == checked->listed) {
        sly_text_add_bytes(&checked->touches, &made, sizeof made);
    } else if (region->is_written && (checked->run == SLY_WATCH_ALL || checked->run == SLY_REVERSE_THREADS)) {
        checked->touches_undefined |=
            !checked->job->launch.arguments[parameter].is_replaced && is_undefined(region, &made);
        sly_note_touch(checked, &made);
    } else if (checked->run == SLY_WATCH_ALL && is_undefined(region, &made) &&
               !(is_partial && checked->job->launch.kernel->parameters[parameter].record)) {
        sly_stop_unless_ok(sly_fail_undefined(checked, &made, checked->number));
    }
    if (checked->touches.failed || checked->saved.failed)
        sly_stop_unless_ok(sly_out_of_memory());
}

void sley_watch_element_(int watch, const char *site, const void *address, ...)
{
    sly_checked_launch *const checked = sly_running_launch;
    const int parameter = parameter_of(checked, watch);
    const sley_array *const view = checked->job->launch.arguments[parameter].array;
    const sley_index *const sizes = sizes_of(checked, watch);
    sly_bad_index outside = shape_of(checked, watch) ? shape_of(checked, watch)->outside : (sly_bad_index){.axis = -1};
    va_list indices;
    va_start(indices, address);
    for (int axis = axis_of(watch); outside.axis < 0 && axis < view->extent.rank; axis++) {
        const sley_index index = va_arg(indices, sley_index);
        if (index < 0 || index >= sizes[axis])
            outside = (sly_bad_index){axis, index, sizes[axis]};
    }
    va_end(indices);
    if (outside.axis >= 0)
        report_out_of_bounds(checked, parameter, site, outside);
    touch(checked, parameter, site, address, view->type.size, view->type.scalar == SLEY_STRUCT || view->type.lanes > 1);
}

int sley_watch_row_(int watch, sley_index index)
{
    sly_checked_launch *const checked = sly_running_launch;
    if (index < 0 || index >= sizes_of(checked, watch)[axis_of(watch)]) {
        sly_view_shape row = copy_shape(checked, watch);
        test_index(&row, axis_of(watch), index);
        watch = with_shape(checked, watch, &row);
    }
    return watch + (1 << AXIS_SHIFT);
}

int sley_watch_part_(int watch, int axis, sley_index start, sley_index count)
{
    sly_view_shape part = copy_shape(sly_running_launch, watch);
    axis += axis_of(watch);
    test_index(&part, axis, start);
    test_index(&part, axis, start + count - 1);
    part.size[axis] = count;
    return with_shape(sly_running_launch, watch, &part);
}

void sley_watch_record_(int watch, const char *site, sley_index index)
{
    const sly_checked_launch *const checked = sly_running_launch;
    const sley_index size = sizes_of(checked, watch)[0];
    if (index < 0 || index >= size)
        report_out_of_bounds(checked, parameter_of(checked, watch), site, (sly_bad_index){0, index, size});
}

void sley_watch_field_(int watch, const char *site, const void *address, int size, bool in_passing)
{
    sly_checked_launch *const checked = sly_running_launch;
    const int parameter = parameter_of(checked, watch);
    const sly_job_view *const view = &checked->job->views[parameter];
    const sley_index byte = (sley_index)((uintptr_t)address - (uintptr_t)checked->region_of[parameter]->data);
    if (byte < view->bytes.begin || byte >= view->bytes.end)
        sly_stop_unless_ok(sly_fail(SLEY_ERROR_CHECK,
                                    "%s: index %s has a subscript in sley_field that leads outside %s", site,
                                    sly_describe_numbered(checked->job, checked->number).text, view->name.text));
    touch(checked, parameter, site, address, size, in_passing);
}

void sley_watch_atomic_(const void *address, int size)
{
    sly_checked_launch *const checked = sly_running_launch;
    if (!checked || checked->run != SLY_WATCH_ALL)
        return;
    checked->has_atomics = true;
    sly_note_atomic(checked, address);
    sly_stop_unless_ok(sly_note_tile_atomic(checked, address, size));
}
