/* Follows which bytes have values. A launch that can reach undefined ones runs again, with different poison in them. A
 * byte that comes out the same has been written; one that differs was left alone, or was made from poison. */
#include "backend/check/checked_launch.h"
#include "backend/check/memory.h"
#include "base/util.h"

enum { TO_FORGET = SLY_DEFINED + 1 };

static void change_shadows(const sly_checked_launch *checked, int parameter, unsigned char from, unsigned char to)
{
    const sley_array *const view = checked->job->launch.arguments[parameter].array;
    const bool is_one_run = sly_is_row_major(view);
    const sley_index count = sly_element_count(&view->extent), size = view->type.size * (is_one_run ? count : 1);
    for (sley_index number = 0; number < (is_one_run ? 1 : count); number++) {
        unsigned char *const shadow = checked->region_of[parameter]->shadow + sly_byte_of_element(view, number);
        for (sley_index k = 0; k < size; k++)
            shadow[k] = shadow[k] == from ? to : shadow[k];
    }
}

/* The old values of a view that is replaced don't reach a GPU, unless another parameter brings them. */
static void forget(const sly_checked_launch *checked, int replaced)
{
    const sly_launch *const launch = &checked->job->launch;
    const sly_region *const region = checked->region_of[replaced];
    for (int k = 0; k < launch->kernel->parameter_count; k++)
        if (checked->region_of[k] == region && launch->kernel->parameters[k].record)
            return;
    change_shadows(checked, replaced, SLY_DEFINED, TO_FORGET);
    for (int k = 0; k < launch->kernel->parameter_count; k++)
        if (checked->region_of[k] == region && !launch->arguments[k].is_replaced)
            change_shadows(checked, k, TO_FORGET, SLY_DEFINED);
    change_shadows(checked, replaced, TO_FORGET, SLY_UNDEFINED);
}

void sly_forget_replaced(const sly_checked_launch *checked)
{
    for (int k = 0; k < checked->job->launch.kernel->parameter_count; k++)
        if (checked->region_of[k] && checked->job->launch.arguments[k].is_replaced)
            forget(checked, k);
}

void sly_poison_undefined(sly_checked_launch *checked, unsigned char poison)
{
    checked->poison = poison;
    for (const sly_region *region = checked->regions; region < checked->regions + checked->region_count; region++) {
        unsigned char *const data = region->data;
        const unsigned char *const shadow = region->shadow;
        const sley_index end = region->has_undefined ? region->bytes.end : 0;
        for (sley_index byte = region->bytes.begin; byte < end; byte++)
            data[byte] = shadow[byte] == SLY_UNDEFINED ? poison : data[byte];
    }
}

sley_status sly_fail_undefined(const sly_checked_launch *checked, const sly_touch *touch, sley_index number)
{
    const sly_job *const job = checked->job;
    const bool is_whole =
        !memchr(checked->region_of[touch->parameter]->shadow + touch->byte, SLY_DEFINED, (size_t)touch->size);
    return sly_fail(SLEY_ERROR_CHECK, "%s: index %s reads %s, %s", touch->site, sly_describe_numbered(job, number).text,
                    sly_describe_element(job, touch->parameter, touch->byte, touch->size).text,
                    is_whole ? "which was never written" : "part of which was never written");
}

/* Blames the first undefined element that the result's writer touched. The result itself is the last suspect. */
static sley_status explain_result(sly_checked_launch *checked, const sly_region *region, sley_index byte)
{
    const sley_index number = sly_toucher_of(checked, region, byte);
    const sly_touch *blamed = NULL;
    size_t count = 0;
    sly_restore_start(checked);
    const sly_touch *const touches = number >= 0 ? sly_list_touches(checked, number, &count) : NULL;
    int best = 0;
    for (size_t k = 0; k < count; k++) {
        const sly_touch *const touch = &touches[k];
        const sly_region *const its = checked->region_of[touch->parameter];
        const bool is_result = its == region && touch->byte <= byte && byte < touch->byte + touch->size;
        const int rank =
            1 + (checked->job->launch.arguments[touch->parameter].is_replaced ? is_result : 2 + !is_result);
        if (rank > best && memchr(its->shadow + touch->byte, SLY_UNDEFINED, (size_t)touch->size)) {
            best = rank;
            blamed = touch;
        }
    }
    if (blamed)
        return sly_fail_undefined(checked, blamed, number);
    int parameter = 0;
    while (checked->region_of[parameter] != region ||
           checked->job->launch.kernel->parameters[parameter].use == SLEY_USE_IN_)
        parameter++;
    return sly_fail(SLEY_ERROR_CHECK, "what it writes to %s depends on memory that was never written: %s",
                    checked->job->views[parameter].name.text,
                    checked->tile.copies.size > 0 ? "a shared array starts without values"
                                                  : "is it read through a pointer?");
}

static bool differs(const sly_region *region, sley_index byte)
{
    return region->data[byte] != region->after[byte - region->bytes.begin];
}

static bool is_made_from_poison(const sly_checked_launch *checked, const sly_region *region, sley_index byte)
{
    return differs(region, byte) && !(region->shadow[byte] == SLY_UNDEFINED && region->data[byte] == checked->poison &&
                                      region->after[byte - region->bytes.begin] == SLY_POISON);
}

/* Padding can't be told from a member, so a struct lacks a value only if all of it does. */
static bool lacks_value(const sly_region *region, sley_index first, sley_index size, bool may_have_gaps)
{
    sley_index count = 0;
    for (sley_index byte = first; byte < first + size; byte++)
        count += differs(region, byte);
    return region->struct_size || may_have_gaps ? count == size : count > 0;
}

static sley_status check_results(sly_checked_launch *checked, const sly_region *region)
{
    const sley_index size = sly_max(region->struct_size, 1);
    for (sley_index byte = region->bytes.begin; byte < region->bytes.end; byte++) {
        if (!is_made_from_poison(checked, region, byte))
            continue;
        const sley_index first = byte - (byte - region->bytes.begin) % size;
        if (first + size <= region->bytes.end && lacks_value(region, first, size, false))
            return explain_result(checked, region, byte);
    }
    return SLEY_OK;
}

/* Every element has been written, so one that lacks a value was copied from one that did. */
static sley_status check_replaced(sly_checked_launch *checked, int parameter)
{
    const sley_array *const view = checked->job->launch.arguments[parameter].array;
    const sly_region *const region = checked->region_of[parameter];
    const sley_index count = sly_element_count(&view->extent);
    bool may_copy_gaps = false; /* from short vectors that are only partly written */
    for (const sly_region *other = checked->regions; other < checked->regions + checked->region_count; other++)
        may_copy_gaps |= view->type.lanes > 1 && other != region && other->has_members && other->has_undefined;
    for (sley_index number = 0; number < count; number++) {
        const sley_index byte = sly_byte_of_element(view, number);
        if (lacks_value(region, byte, view->type.size, may_copy_gaps))
            return explain_result(checked, region, byte);
    }
    return SLEY_OK;
}

sley_status sly_compare_poisons(sly_checked_launch *checked, bool is_last)
{
    const sly_region *const end = checked->regions + checked->region_count;
    sley_status status = SLEY_OK;
    for (const sly_region *region = checked->regions; status == SLEY_OK && region < end; region++)
        if (region->is_written)
            status = check_results(checked, region);
    for (int k = 0; status == SLEY_OK && k < checked->job->launch.kernel->parameter_count; k++)
        if (checked->region_of[k] && checked->job->launch.arguments[k].is_replaced)
            status = check_replaced(checked, k);
    for (const sly_region *region = checked->regions; is_last && status == SLEY_OK && region < end; region++)
        for (sley_index byte = region->bytes.begin; region->is_written && byte < region->bytes.end; byte++)
            region->shadow[byte] = differs(region, byte) ? SLY_UNDEFINED : SLY_DEFINED;
    return status;
}
