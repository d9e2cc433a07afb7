/* Runs a trial's indices, and answers the calls that <sley/detail/watch.h> declares. */
#include "backend/check/memory.h"
#include "backend/check/trial.h"
#include "base/util.h"
#include "runtime/finding.h"

#include <sley/detail/watch.h>

#include <stdarg.h>

/* A watch is 1 more than a view's word in the frame, then the number of its axes that rows have fixed, and then, if one
 * of those rows is outside the view, 1 more than its place in `strays`. Only using such a row is a mistake. */
enum { AXIS_SHIFT = 10, STRAY_SHIFT = 14, STRAYS = 1024 };
_Static_assert(SLY_MAX_FRAME < 1 << AXIS_SHIFT, "a watch has room for any word");

typedef struct stray {
    int axis;
    sley_index index;
} stray;

/* The queue runs one trial at a time. */
static struct {
    sly_trial *trial;
    unsigned char parameter_at[1 << AXIS_SHIFT];
    stray strays[STRAYS];
    unsigned stray_count;
} now;

static int parameter_of(int watch)
{
    return now.parameter_at[watch & ((1 << AXIS_SHIFT) - 1)];
}

static int axis_of(int watch)
{
    return (watch & ((1 << STRAY_SHIFT) - 1)) >> AXIS_SHIFT;
}

static bool is_inside(int parameter, stray at)
{
    return at.index >= 0 && at.index < now.trial->job->views[parameter].array.extent.size[at.axis];
}

static _Noreturn void stop(sley_status status)
{
    now.trial->status = status;
    longjmp(now.trial->escape, 1);
}

static _Noreturn void report_stray(int parameter, const char *site, stray at)
{
    const sly_job *const job = now.trial->job;
    const sly_job_view *const view = &job->views[parameter];
    sly_state_trespass(site, sly_describe_numbered(job, now.trial->number), view->name, at.axis, at.index,
                       view->array.extent.size[at.axis]);
    stop(SLEY_ERROR_CHECK);
}

static void check_bounds(int parameter, const char *site, stray at)
{
    if (!is_inside(parameter, at))
        report_stray(parameter, site, at);
}

static void touch(int parameter, const char *site, const void *address, sley_index size, bool is_partial)
{
    sly_trial *const trial = now.trial;
    const sly_region *const region = trial->region_of[parameter];
    if (trial->run == SLY_WATCH_BOUNDS)
        return;
    const sly_touch made = {site, (const unsigned char *)address - region->data, size, parameter, is_partial, 0, 0};
    if (trial->run == SLY_LIST_TOUCHES)
        sly_text_add_bytes(&trial->touches, &made, sizeof made);
    else if (region->is_written)
        sly_note_touch(trial, &made);
    else if (region->has_undefined && !memchr(region->shadow + made.byte, SLY_DEFINED, (size_t)size) &&
             !(is_partial && trial->job->launch.kernel->parameters[parameter].record))
        stop(sly_fail_undefined(trial, &made, trial->number));
    if (trial->touches.failed || trial->saved.failed)
        stop(sly_out_of_memory());
}

void sley_watch_element_(int watch, const char *site, const void *address, ...)
{
    const int parameter = parameter_of(watch);
    const sley_array *const view = &now.trial->job->views[parameter].array;
    sley_index indices[SLEY_MAX_RANK];
    va_list given;
    va_start(given, address);
    for (int axis = axis_of(watch); axis < view->extent.rank; axis++)
        indices[axis] = va_arg(given, sley_index);
    va_end(given);

    if (watch >> STRAY_SHIFT)
        check_bounds(parameter, site, now.strays[(watch >> STRAY_SHIFT) - 1]);
    for (int axis = axis_of(watch); axis < view->extent.rank; axis++)
        check_bounds(parameter, site, (stray){axis, indices[axis]});
    touch(parameter, site, address, view->type.size, view->type.scalar == SLEY_STRUCT || view->type.lanes > 1);
}

int sley_watch_row_(int watch, sley_index index)
{
    const stray at = {axis_of(watch), index};
    if (!(watch >> STRAY_SHIFT) && !is_inside(parameter_of(watch), at)) {
        now.strays[now.stray_count % STRAYS] = at;
        watch += (int)(now.stray_count++ % STRAYS + 1) << STRAY_SHIFT;
    }
    return watch + (1 << AXIS_SHIFT);
}

void sley_watch_record_(int watch, const char *site, sley_index index)
{
    check_bounds(parameter_of(watch), site, (stray){0, index});
}

void sley_watch_field_(int watch, const char *site, const void *address, int size, bool in_passing)
{
    touch(parameter_of(watch), site, address, size, in_passing);
}

/* A one-to-one scramble of the numbers below a power of two, repeated until it lands below `count`. */
static sley_index shuffled(sley_index turn, sley_index count, uint64_t seed)
{
    const int bits = count > 1 ? sly_log2(count - 1) + 1 : 0;
    const uint64_t mask = ((uint64_t)1 << bits) - 1;
    uint64_t number = (uint64_t)turn;
    do {
        for (int round = 0; round < 2; round++) {
            number = (number * 0x9e3779b97f4a7c15U + (seed >> 24 * round)) & mask;
            number ^= number >> (bits / 2 + 1);
        }
    } while (number >= (uint64_t)count);
    return (sley_index)number;
}

static void run_index(sly_trial *trial, sley_index number)
{
    const sley_kernel_ *const kernel = trial->job->launch.kernel;
    const int last = kernel->rank - 1;
    sley_index index[SLEY_MAX_RANK];
    sly_index_numbered(trial->job, number, index);
    sley_box_ box; /* only what the rank uses gets set */
    box.column = index[last];
    box.column_end = box.column + 1;
    box.is_watched = true;
    if (last > 0) {
        box.row = index[last - 1];
        box.row_end = box.row + 1;
        for (int axis = 0; axis < last - 1; axis++)
            box.outer[axis] = index[axis];
    }
    trial->number = number;
    trial->touches.size = trial->saved.size = 0;
    kernel->loops[SLEY_LOOP_WATCHED_](trial->job->frame, &box);
}

static void begin(sly_trial *trial, sly_run run)
{
    now.trial = trial;
    trial->run = run;
    trial->status = SLEY_OK;
    for (int k = 0; k < trial->job->launch.kernel->parameter_count; k++)
        now.parameter_at[trial->job->views[k].word + 1] = (unsigned char)k;
}

/* As on a GPU, blocks of indices run in any order, and so do the indices of each. Returns whether it has met a race. */
static bool run_until_race(sly_trial *trial, bool backwards)
{
    enum { BLOCK = 1024 };
    const sley_index count = trial->job->launch.count, blocks = sly_divide_up(count, BLOCK);
    for (sley_index block = 0; block < blocks; block++) {
        const sley_index first = BLOCK * shuffled(backwards ? blocks - 1 - block : block, blocks, trial->seed);
        const sley_index size = sly_min(count - first, BLOCK);
        for (sley_index turn = 0; turn < size; turn++) {
            run_index(trial, first + shuffled(backwards ? size - 1 - turn : turn, size,
                                              trial->seed + (uint64_t)first / BLOCK));
            if (trial->run == SLY_WATCH_ALL && sly_find_race(trial))
                return true;
        }
    }
    return false;
}

sley_status sly_run_indices(sly_trial *trial, sly_run run, bool backwards)
{
    begin(trial, run);
    if (setjmp(trial->escape) != 0)
        return trial->status;
    return run_until_race(trial, backwards) ? sly_explain_race(trial) : SLEY_OK;
}

const sly_touch *sly_list_touches(sly_trial *trial, sley_index number, size_t *count)
{
    begin(trial, SLY_LIST_TOUCHES);
    if (setjmp(trial->escape) == 0)
        run_index(trial, number);
    *count = trial->touches.size / sizeof(sly_touch);
    return (const sly_touch *)(void *)trial->touches.data;
}
