/* Answers the calls that a watched loop makes for its views. */
#include "backend/check/memory.h"
#include "backend/check/trial.h"
#include "base/util.h"
#include "runtime/diagnostics/finding.h"

#include <sley/detail/watch.h>

#include <stdarg.h>

/* A watch is 1 more than a view's word in the frame, then the number of its axes that rows have fixed, and then, if it
 * is no longer as the argument is, 1 more than its place in the trial's shapes. */
enum { AXIS_SHIFT = 10, SHAPE_SHIFT = 14, MOST_SHAPES = (1 << (31 - SHAPE_SHIFT)) - 1, RECENT = 16 };
_Static_assert(SLY_MAX_FRAME < 1 << AXIS_SHIFT, "a watch has room for any word");

typedef struct stray {
    sley_index axis, index, size;
} stray;

/* A row or a section may lie outside its view. Only using it is a mistake. */
typedef struct shape {
    sley_index size[SLEY_MAX_RANK];
    stray outside; /* its axis is -1 if there is none */
} shape;

static int parameter_of(const sly_trial *trial, int watch)
{
    return trial->parameter_at[watch & ((1 << AXIS_SHIFT) - 1)];
}

static int axis_of(int watch)
{
    return (watch & ((1 << SHAPE_SHIFT) - 1)) >> AXIS_SHIFT;
}

static const shape *shape_of(const sly_trial *trial, int watch)
{
    return watch >> SHAPE_SHIFT ? (const shape *)(void *)trial->shapes.data + (watch >> SHAPE_SHIFT) - 1 : NULL;
}

static const sley_index *sizes_of(const sly_trial *trial, int watch)
{
    const shape *const its = shape_of(trial, watch);
    return its ? its->size : trial->job->launch.arguments[parameter_of(trial, watch)].size;
}

static shape copy_shape(const sly_trial *trial, int watch)
{
    shape copy = {.outside.axis = -1};
    memcpy(copy.size, sizes_of(trial, watch), sizeof copy.size);
    return shape_of(trial, watch) ? *shape_of(trial, watch) : copy;
}

static void test_index(shape *of, int axis, sley_index index)
{
    if (of->outside.axis < 0 && (index < 0 || index >= of->size[axis]))
        of->outside = (stray){axis, index, of->size[axis]};
}

/* An index that makes more kinds of view than a watch can number keeps the bounds of the view that they came from. */
static int with_shape(sly_trial *trial, int watch, const shape *wanted)
{
    const shape *const shapes = (const shape *)(void *)trial->shapes.data;
    const int count = (int)(trial->shapes.size / sizeof *wanted);
    int place = count - 1;
    while (place >= 0 && place >= count - RECENT && memcmp(&shapes[place], wanted, sizeof *wanted) != 0)
        place--;
    if (place < 0 || place < count - RECENT) {
        if (count == MOST_SHAPES)
            return watch;
        place = count;
        sly_text_add_bytes(&trial->shapes, wanted, sizeof *wanted);
        sly_stop_unless_ok(sly_text_status(&trial->shapes));
    }
    return (watch & ((1 << SHAPE_SHIFT) - 1)) | (place + 1) << SHAPE_SHIFT;
}

static void report_stray(const sly_trial *trial, int parameter, const char *site, stray at)
{
    sly_state_trespass(site, sly_phrase_of("index %s", sly_describe_numbered(trial->job, trial->number).text),
                       trial->job->views[parameter].name, (int)at.axis, at.index, at.size);
    sly_stop_unless_ok(SLEY_ERROR_CHECK);
}

static bool is_undefined(const sly_region *region, const sly_touch *touch)
{
    return region->has_undefined && !memchr(region->shadow + touch->byte, SLY_DEFINED, (size_t)touch->size);
}

static void touch(sly_trial *trial, int parameter, const char *site, const void *address, sley_index size,
                  bool is_partial)
{
    const sly_region *const region = trial->region_of[parameter];
    const sly_touch made = {site, (const unsigned char *)address - region->data, size, parameter,
                            .is_partial = is_partial};
    if (trial->run == SLY_LIST_TOUCHES && trial->number == trial->listed) {
        sly_text_add_bytes(&trial->touches, &made, sizeof made);
    } else if (region->is_written && (trial->run == SLY_WATCH_ALL || trial->run == SLY_REVERSE_THREADS)) {
        trial->touches_undefined |= !trial->job->launch.arguments[parameter].is_replaced && is_undefined(region, &made);
        sly_note_touch(trial, &made);
    } else if (trial->run == SLY_WATCH_ALL && is_undefined(region, &made) &&
               !(is_partial && trial->job->launch.kernel->parameters[parameter].record)) {
        sly_stop_unless_ok(sly_fail_undefined(trial, &made, trial->number));
    }
    if (trial->touches.failed || trial->saved.failed)
        sly_stop_unless_ok(sly_out_of_memory());
}

void sley_watch_element_(int watch, const char *site, const void *address, ...)
{
    sly_trial *const trial = sly_running_trial;
    const int parameter = parameter_of(trial, watch);
    const sley_array *const view = trial->job->launch.arguments[parameter].array;
    const sley_index *const sizes = sizes_of(trial, watch);
    stray outside = shape_of(trial, watch) ? shape_of(trial, watch)->outside : (stray){.axis = -1};
    va_list indices;
    va_start(indices, address);
    for (int axis = axis_of(watch); outside.axis < 0 && axis < view->extent.rank; axis++) {
        const sley_index index = va_arg(indices, sley_index);
        if (index < 0 || index >= sizes[axis])
            outside = (stray){axis, index, sizes[axis]};
    }
    va_end(indices);
    if (outside.axis >= 0)
        report_stray(trial, parameter, site, outside);
    touch(trial, parameter, site, address, view->type.size, view->type.scalar == SLEY_STRUCT || view->type.lanes > 1);
}

int sley_watch_row_(int watch, sley_index index)
{
    sly_trial *const trial = sly_running_trial;
    if (index < 0 || index >= sizes_of(trial, watch)[axis_of(watch)]) {
        shape row = copy_shape(trial, watch);
        test_index(&row, axis_of(watch), index);
        watch = with_shape(trial, watch, &row);
    }
    return watch + (1 << AXIS_SHIFT);
}

int sley_watch_part_(int watch, int axis, sley_index start, sley_index count)
{
    shape part = copy_shape(sly_running_trial, watch);
    axis += axis_of(watch);
    test_index(&part, axis, start);
    test_index(&part, axis, start + count - 1);
    part.size[axis] = count;
    return with_shape(sly_running_trial, watch, &part);
}

void sley_watch_record_(int watch, const char *site, sley_index index)
{
    const sly_trial *const trial = sly_running_trial;
    const sley_index size = sizes_of(trial, watch)[0];
    if (index < 0 || index >= size)
        report_stray(trial, parameter_of(trial, watch), site, (stray){0, index, size});
}

void sley_watch_field_(int watch, const char *site, const void *address, int size, bool in_passing)
{
    sly_trial *const trial = sly_running_trial;
    const int parameter = parameter_of(trial, watch);
    const sly_job_view *const view = &trial->job->views[parameter];
    const sley_index byte = (sley_index)((uintptr_t)address - (uintptr_t)trial->region_of[parameter]->data);
    if (byte < view->bytes.begin || byte >= view->bytes.end)
        sly_stop_unless_ok(sly_fail(SLEY_ERROR_CHECK,
                                    "%s: index %s has a subscript in sley_field that leads outside %s", site,
                                    sly_describe_numbered(trial->job, trial->number).text, view->name.text));
    touch(trial, parameter, site, address, size, in_passing);
}

void sley_watch_atomic_(const void *address, int size)
{
    sly_trial *const trial = sly_running_trial;
    if (!trial || trial->run != SLY_WATCH_ALL)
        return;
    trial->has_atomics = true;
    sly_note_atomic(trial, address);
    sly_stop_unless_ok(sly_note_tile_atomic(trial, address, size));
}
