/* The calls that are for record arrays alone. */
#include "array/view.h"
#include "runtime/diagnostics/failed.h"
#include "runtime/memory/use.h"

#include <sley/record.h>

sley_type sley_record_type_(const sley_record_ *declared)
{
    const sly_record *record;
    if (sly_report("sley_record_type", sly_intern_record(declared, &record)) != SLEY_OK)
        return (sley_type){.record = SLY_UNMADE_RECORD};
    return sly_record_type(record);
}

static sley_status start_on_records(sley_array *view)
{
    const sley_status status = sly_start_view(view);
    if (status != SLEY_OK || view->type.record)
        return status;
    return sly_fail(SLEY_ERROR_TYPE, "%s holds %s, not records from sley_create_records",
                    sly_describe_array(view, NULL).text, sly_describe_type(view->type).text);
}

static sley_status field_view(sley_array *view, sley_type record, sley_index offset, sley_type scalar)
{
    sley_status status = start_on_records(view);
    if (status == SLEY_OK)
        status = sly_check_type(record);
    if (status == SLEY_OK)
        status = sly_check_element_type(&(sly_use){.view = view}, record, "the field is of");
    if (status != SLEY_OK)
        return status;
    const sly_fields *const fields = sly_find_record(view->type)->fields;
    for (const sly_leaves *leaves = fields->leaves; leaves < fields->leaves + fields->count; leaves++) {
        if (leaves->scalar == scalar.scalar && offset >= leaves->offset &&
            offset < leaves->offset + leaves->count * leaves->size) {
            view->block_offset = offset * view->block_width;
            view->type = scalar;
            return SLEY_OK;
        }
    }
    return sly_fail(SLEY_ERROR_RANGE, "%s has no %s at byte %jd: is an index out of range?",
                    sly_describe_type(view->type).text, sley_type_name(scalar), offset);
}

static sley_status raw_blocks(sley_array *view)
{
    sly_use use = {.view = view, .mode = SLY_READS};
    sley_status status = start_on_records(view);
    if (status == SLEY_OK)
        status = sly_lock(&use, 1); /* the blocks might be there when the view's records no longer are */
    if (status != SLEY_OK)
        return status;
    (void)sly_unlock(&use, 1, status);
    const sly_footprint footprint = use.footprint;
    const sley_extent extent = {
        2, {(footprint.bytes.end - footprint.bytes.begin) / view->block_stride, view->block_stride}};
    sley_array bytes = sly_row_major(sly_scalar_type(SLEY_UINT8), &extent);
    bytes.offset = footprint.bytes.begin;
    bytes.flags = view->flags;
    bytes.id = view->id;
    *view = bytes;
    return SLEY_OK;
}

sley_array sley_field_view_(sley_array records, sley_type record, sley_index offset, sley_type scalar)
{
    return sly_report_array("sley_field_view", field_view(&records, record, offset, scalar), &records);
}

sley_array sley_raw_blocks(sley_array records)
{
    return sly_report_array(__func__, raw_blocks(&records), &records);
}

sley_index sley_block_count(sley_array records)
{
    return sly_report(__func__, raw_blocks(&records)) == SLEY_OK ? records.extent.size[0] : -1;
}

sley_index sley_padded_count(sley_array records)
{
    const sley_index width = records.block_width;
    return sly_report(__func__, raw_blocks(&records)) == SLEY_OK ? records.extent.size[0] * width : -1;
}
