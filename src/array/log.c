/* Logs, on the host's side. */
#include "array/array.h"
#include "runtime/diagnostics/failed.h"

#include <sley/log.h>
#include <sley/view.h>

sley_log sley_create_log_(sley_array entries)
{
    sley_log made = {entries, entries};
    if (entries.status != SLEY_OK)
        return made;
    sley_status status = sly_create(&made.count, sley_type_of(int64_t), &(sley_extent){0});
    if (status == SLEY_OK)
        status = sly_zero_new_array("sley_create_log", &made.count);
    if (status != SLEY_OK) {
        (void)sly_destroy(&made.count);
        (void)sly_destroy(&made.entries);
        made.entries = made.count = sly_report_array("sley_create_log", status, &made.count);
    }
    return made;
}

static sley_status check_log(const sley_log *given)
{
    sley_status status = sly_check_array(&given->entries);
    if (status == SLEY_OK)
        status = sly_check_array(&given->count);
    if (status == SLEY_OK && (given->entries.extent.rank != 1 || given->count.extent.rank != 0 ||
                              !sly_same_type(given->count.type, sley_type_of(int64_t))))
        status = sly_fail(SLEY_ERROR_ARGUMENT, "a log has entries of rank 1, and an int64_t count of rank 0");
    return status;
}

static sley_status read_log(sley_array *entries, const sley_log *from)
{
    int64_t pushes = 0;
    sley_status status = check_log(from);
    if (status == SLEY_OK)
        status = sly_download("sley_read_log", &from->count, (sly_range){0, 1}, &pushes);
    if (status != SLEY_OK)
        return status;
    const sley_index capacity = from->entries.extent.size[0];
    if (pushes < 0)
        return sly_fail(SLEY_ERROR_ARGUMENT, "the log's count is %jd", pushes);
    *entries = sley_slice(from->entries, 0, 0, pushes < capacity ? pushes : capacity, 1);
    if (pushes <= capacity)
        return SLEY_OK;
    return sly_fail(SLEY_ERROR_OVERFLOW, "%jd entries were pushed, but %s has room for %jd, and the rest are lost",
                    pushes, sly_describe_array(&from->entries, NULL).text, capacity);
}

sley_status sley_read_log(sley_array *entries, sley_log from)
{
    if (!entries)
        return sly_report(__func__, sly_fail(SLEY_ERROR_ARGUMENT, "the pointer is NULL"));
    *entries = (sley_array){0};
    return sly_report(__func__, read_log(entries, &from));
}

sley_status sley_clear_log(sley_log to_clear)
{
    static const unsigned char zero = 0;
    const sley_status status = check_log(&to_clear);
    return sly_report(__func__,
                      status == SLEY_OK ? sly_fill(__func__, &to_clear.count, (sly_pattern){&zero, 1}) : status);
}

sley_status sley_destroy_log(sley_log *to_destroy)
{
    sley_status status =
        to_destroy ? sly_destroy(&to_destroy->entries) : sly_fail(SLEY_ERROR_ARGUMENT, "the pointer is NULL");
    if (status == SLEY_OK)
        status = sly_destroy(&to_destroy->count);
    return sly_report(__func__, status);
}
