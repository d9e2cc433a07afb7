#include "backend/check/checked_launch.h"

#include "backend/check/interpreter/interpreter.h"
#include "backend/check/memory.h"
#include "base/os/memory.h"
#include "base/os/quiet.h"
#include "base/util.h"
#include "runtime/launch/kernel.h"

#include <limits.h>

static sley_index granule_of(const sley_array *view, const sley_parameter_ *parameter)
{
    const sly_record *const record = parameter->record ? sly_find_record(view->type) : NULL;
    sley_index smallest = view->type.size;
    for (int k = 0; record && k < record->fields->count; k++)
        smallest = sly_min(smallest, record->fields->leaves[k].size);
    return smallest;
}

static void add_to_region(sly_checked_launch *checked, int k)
{
    const sley_parameter_ *const parameter = &checked->job->launch.kernel->parameters[k];
    const sly_job_view *const view = &checked->job->views[k];
    void *const memory = checked->job->launch.arguments[k].memory;
    sly_region *region = checked->regions;
    while (region < checked->regions + checked->region_count && region->data != memory)
        region++;
    if (region == checked->regions + checked->region_count) {
        *region = (sly_region){memory, sly_shadow_of(memory), view->bytes, .granule_log = INT_MAX};
        checked->region_count++;
    }
    region->bytes =
        (sly_range){sly_min(region->bytes.begin, view->bytes.begin), sly_max(region->bytes.end, view->bytes.end)};
    region->is_written |= parameter->use != SLEY_USE_IN_;
    region->has_members |= parameter->type.scalar == SLEY_STRUCT || parameter->type.lanes > 1;
    region->granule_log =
        (int)sly_min(region->granule_log, sly_log2(granule_of(checked->job->launch.arguments[k].array, parameter)));
    if (parameter->type.scalar == SLEY_STRUCT && !parameter->record)
        region->struct_size = parameter->type.size;
    checked->region_of[k] = region;
}

static size_t cell_bytes(const sly_region *region)
{
    return ((sly_region_size(region) >> region->granule_log) + 1) * sizeof *region->cells;
}

/* The cells are mapped, so that only those of elements that are touched take memory. */
static bool prepare_region(sly_region *region, bool may_run_again)
{
    region->cells = sly_map_pages(cell_bytes(region), SLY_SPARSE | SLY_HUGE_PAGES);
    if (!region->cells || !may_run_again)
        return region->cells != NULL;
    region->before = malloc(2 * sly_region_size(region));
    if (!region->before)
        return false;
    region->after = region->before + sly_region_size(region);
    memcpy(region->before, region->data + region->bytes.begin, sly_region_size(region));
    return true;
}

static sley_status set_up(sly_checked_launch *checked, bool *has_undefined)
{
    const sly_launch *const launch = &checked->job->launch;
    bool has_members = false;
    *has_undefined = launch->kernel->tile[0] > 0; /* in its shared arrays */
    for (int k = 0; k < launch->kernel->parameter_count; k++)
        if (!launch->arguments[k].value && launch->arguments[k].memory)
            add_to_region(checked, k);
    sly_forget_replaced(checked);
    for (sly_region *region = checked->regions; region < checked->regions + checked->region_count; region++) {
        region->has_undefined = memchr(region->shadow + region->bytes.begin, SLY_UNDEFINED, sly_region_size(region));
        *has_undefined |= region->has_undefined;
        has_members |= region->has_members && region->is_written;
    }
    sly_poison_undefined(checked, SLY_POISON);
    const sley_status status = sly_start_interpreter(checked);
    if (status != SLEY_OK || checked->machine)
        return status;
    for (sly_region *region = checked->regions; region < checked->regions + checked->region_count; region++)
        if (region->is_written && !prepare_region(region, *has_undefined || has_members))
            return sly_fail(SLEY_ERROR_MEMORY, "out of host memory for the checking device's records of the launch");
    return SLEY_OK;
}

void sly_restore_start(const sly_checked_launch *checked)
{
    for (const sly_region *region = checked->regions; region < checked->regions + checked->region_count; region++)
        if (region->before)
            memcpy(region->data + region->bytes.begin, region->before, sly_region_size(region));
}

/* Atomic operations may give any order its own results, so with them only the doubtful region is compared. */
static sley_status run_backwards(sly_checked_launch *checked)
{
    const sly_region *const doubtful = checked->region_of[checked->meeting.touch.parameter];
    sly_restore_start(checked);
    const sley_status status = sly_run_indices(checked, SLY_BACKWARDS);
    if (status == SLEY_ERROR_MEMORY)
        return status;
    bool is_same = status == SLEY_OK;
    for (const sly_region *region = checked->regions; region < checked->regions + checked->region_count; region++)
        if (region->after && !region->has_atomics && (!checked->has_atomics || region == doubtful))
            is_same &= memcmp(region->data + region->bytes.begin, region->after, sly_region_size(region)) == 0;
    return is_same ? SLEY_OK : sly_explain_race(checked);
}

/* The first poison is -1 or NaN. These are a small real or a large integer, a huge real, and zero: a kernel that has
 * met an undefined element gets them all, in case a comparison takes two of them the same way. */
static sley_status run_with_other_poison(sly_checked_launch *checked)
{
    static const unsigned char poisons[] = {0x00, 0x7f, 0x3f};
    sley_status status = SLEY_OK;
    for (int k = checked->touches_undefined ? 0 : SLY_LENGTH(poisons) - 1; status == SLEY_OK && k < SLY_LENGTH(poisons);
         k++) {
        sly_restore_start(checked);
        sly_poison_undefined(checked, poisons[k]);
        status = sly_run_indices(checked, SLY_WATCH_BOUNDS);
        if (status == SLEY_OK)
            status = sly_compare_poisons(checked, k == SLY_LENGTH(poisons) - 1);
        else if (status != SLEY_ERROR_MEMORY)
            sly_set_cause("%s, after a read of memory that was never written", sly_cause());
    }
    return status;
}

/* Leaves the memory as the first run did. */
static sley_status run_again(sly_checked_launch *checked, bool has_undefined)
{
    for (const sly_region *region = checked->regions; region < checked->regions + checked->region_count; region++)
        if (region->after)
            memcpy(region->after, region->data + region->bytes.begin, sly_region_size(region));
    sley_status status = checked->has_doubt ? run_backwards(checked) : SLEY_OK;
    if (status == SLEY_OK && checked->tile.copies.size > 0) {
        sly_restore_start(checked);
        status = sly_run_indices(checked, SLY_REVERSE_THREADS);
    }
    if (status == SLEY_OK && has_undefined)
        status = run_with_other_poison(checked);
    sly_poison_undefined(checked, SLY_POISON);
    for (const sly_region *region = checked->regions; region < checked->regions + checked->region_count; region++)
        if (region->after)
            memcpy(region->data + region->bytes.begin, region->after, sly_region_size(region));
    return status;
}

/* The interpreter keeps the shadows of all else up to date. */
static void define_totals(const sly_launch *launch)
{
    for (int k = 0; k < launch->kernel->parameter_count; k++) {
        const sly_argument *const total = &launch->arguments[k];
        if (launch->kernel->parameters[k].use == SLEY_USE_REDUCTION_)
            sly_check_declare(total->memory, (sly_range){total->offset, total->offset + total->array->type.size}, true);
    }
}

/* What a faulty kernel should have written counts as written, or each kernel after it would be blamed too. */
static void tear_down(sly_checked_launch *checked, sley_status status)
{
    for (const sly_region *region = checked->regions; region < checked->regions + checked->region_count; region++) {
        if (status != SLEY_OK && region->is_written)
            memset(region->shadow + region->bytes.begin, SLY_DEFINED, sly_region_size(region));
        if (region->cells)
            sly_unmap_pages(region->cells, cell_bytes(region));
        free(region->before);
    }
    sly_stop_interpreter(checked);
    sly_text_free(&checked->touches);
    sly_text_free(&checked->saved);
    sly_text_free(&checked->shapes);
    sly_text_free(&checked->tile.copies);
    sly_text_free(&checked->tile.writers);
    sly_text_free(&checked->tile.states);
}

sley_status sly_check_job(const sly_job *job)
{
    static uint64_t launches; /* the queue runs one job at a time */
    sly_checked_launch checked = {.job = job};
    bool has_undefined = false;
    launches++;
    const uint64_t salt =
        job->launch.kernel->totals_size > 0 ? 0 : launches; /* a reduction gives the same bits each time */
    checked.seed = sly_hash(&salt, sizeof salt);

    sley_status status = set_up(&checked, &has_undefined);
    if (status == SLEY_OK)
        status = sly_run_indices(&checked, SLY_WATCH_ALL);
    if (checked.machine)
        define_totals(&job->launch);
    if (status == SLEY_OK && !checked.machine && (checked.has_doubt || has_undefined)) {
        if (job->launch.state->may_print)
            sly_silence_stdout();
        status = run_again(&checked, has_undefined);
        if (job->launch.state->may_print)
            sly_restore_stdout();
    }
    tear_down(&checked, status);
    return status;
}
