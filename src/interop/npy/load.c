#include "interop/npy/load.h"

#include "array/array.h"
#include "array/view.h"
#include "interop/files.h"
#include "interop/npy/header.h"
#include "interop/npy/stage.h"
#include "runtime/diagnostics/failed.h"

#include <sley/npy.h>

/* A load under way. */
typedef struct source {
    const char *call;
    sly_npy_input file;
    sly_npy_header header;
    sly_npy_conversion conversion;
} source;

static sley_status read_header(source *from, const sly_record *record)
{
    if (record)
        return sly_read_npy_record_header(&from->header, &from->conversion, &from->file, record);
    const sley_status status = sly_read_npy_header(&from->header, &from->file);
    if (status != SLEY_OK)
        return status;
    return sly_start_npy_conversion(&from->conversion, (sley_scalar)from->header.type.scalar, from->header.big_endian);
}

static sley_status check_size(const source *from)
{
    const sly_npy_input *const file = &from->file;
    const sly_npy_header *const header = &from->header;
    sley_index bytes;
    if (sly_check_extent(&header->extent, from->conversion.from_size, &bytes) != SLEY_OK)
        return sly_fail(SLEY_ERROR_FORMAT, "in '%s', %s", file->path, sly_cause());
    if (file->size >= 0 && file->size - header->size < bytes)
        return sly_fail(SLEY_ERROR_FORMAT, "'%s' has %jd bytes of data, but shape %s of %s needs %jd", file->path,
                        file->size - header->size, sly_describe_extent(&header->extent).text,
                        sley_type_name(header->type), bytes);
    return SLEY_OK;
}

static sley_status create_as(sley_array *array, sley_type type, const source *from)
{
    sley_extent extent = from->header.extent;
    if (type.scalar != from->header.type.scalar)
        return sly_fail(SLEY_ERROR_TYPE, "'%s' holds %s, not %s", from->file.path, sley_type_name(from->header.type),
                        sly_describe_type(type).text);
    if (type.lanes > 1 && (extent.rank == 0 || extent.size[--extent.rank] != type.lanes))
        return sly_fail(SLEY_ERROR_SIZE, "'%s' has shape %s, but %s needs a last axis of %d", from->file.path,
                        sly_describe_extent(&from->header.extent).text, sley_type_name(type), type.lanes);
    return sly_create(array, type, &extent);
}

static sley_status read_elements(const sley_array *array, const source *from)
{
    sley_array view = sly_row_major(from->header.type, &from->header.extent); /* a vector's lanes are an axis here */
    const sley_index count = sly_element_count(&view.extent);
    sly_npy_stage host;
    view.id = array->id;
    sley_status status = sly_set_npy_stage(&host, &from->conversion, count);
    if (status == SLEY_OK && from->header.fortran_order)
        status = sly_transpose(&view);
    for (sley_index first = 0; status == SLEY_OK && first < count; first += host.capacity) {
        const sley_index now = sly_min(host.capacity, count - first);
        status = sly_read_npy_bytes(&from->file, host.before, (size_t)(now * from->conversion.from_size));
        if (status == SLEY_OK) {
            sly_convert_npy_stage(&host, now);
            status = sly_upload(from->call, &view, (sly_range){first, first + now}, host.after);
        }
    }
    free(host.after);
    return status;
}

sley_status sly_check_loadable(const sley_type *type)
{
    if (!type)
        return SLEY_OK;
    const sley_status status = sly_check_type(*type);
    if (status == SLEY_OK && type->scalar == SLEY_STRUCT && !type->record)
        return sly_fail(SLEY_ERROR_TYPE, "the type is %s, whose fields Sley doesn't know: use sley_record_type",
                        sly_describe_type(*type).text);
    return status;
}

sley_status sly_load_npy(sley_array *array, const char *call, const sley_type *type, const sly_npy_input *file)
{
    source from = {call, .file = *file};
    *array = (sley_array){0};
    sley_status status = read_header(&from, type ? sly_find_record(*type) : NULL);
    if (status == SLEY_OK)
        status = check_size(&from);
    if (status == SLEY_OK)
        status = create_as(array, type ? *type : from.header.type, &from);
    if (status == SLEY_OK)
        status = read_elements(array, &from);
    if (status != SLEY_OK)
        (void)sly_destroy(array);
    sly_text_free(&from.conversion.runs);
    return status;
}

static sley_status read_file(void *file, void *bytes, size_t size)
{
    return sly_read(file, bytes, size);
}

sly_npy_input sly_npy_input_of(sly_reader *file)
{
    return (sly_npy_input){file->path, file->size, read_file, file};
}

static sley_array load(const char *call, const sley_type *type, const char *path)
{
    sley_array array = {0};
    sly_reader file;
    sley_status status = sly_check_path(path);
    if (status == SLEY_OK)
        status = sly_check_loadable(type);
    if (status == SLEY_OK)
        status = sly_open_reader(&file, path);
    if (status == SLEY_OK) {
        const sly_npy_input input = sly_npy_input_of(&file);
        status = sly_load_npy(&array, call, type, &input);
        sly_close_reader(&file);
    }
    return sly_report_array(call, status, &array);
}

sley_array sley_load_npy(const char *path)
{
    return load(__func__, NULL, path);
}

sley_array sley_load_npy_as(sley_type type, const char *path)
{
    return load(type.record ? "sley_load_npy_records" : __func__, &type, path);
}
