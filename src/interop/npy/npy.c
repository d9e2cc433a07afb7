/* Loading and saving .npy files, a few MiB at a time. */
#include "array/array.h"
#include "array/view.h"
#include "base/util.h"
#include "interop/npy/header.h"
#include "runtime/diagnostics/failed.h"

#include <sley/npy.h>

static const sley_index piece_bytes = 8 * SLY_MIB;

/* Host memory for a piece of the elements, before and after a conversion. If that changes nothing, the two are one. */
typedef struct stage {
    const sly_npy_conversion *conversion;
    sley_index capacity; /* in elements */
    unsigned char *before, *after;
} stage;

static sley_status set_stage(stage *host, const sly_npy_conversion *conversion, sley_index count)
{
    const sley_index to_size = sly_is_verbatim(conversion) ? 0 : conversion->to_size,
                     both = to_size + conversion->from_size;
    *host = (stage){conversion, sly_max(1, sly_min(count, piece_bytes / both)), NULL, NULL};
    host->after = malloc((size_t)(host->capacity * both));
    if (!host->after)
        return sly_out_of_memory();
    host->before = host->after + host->capacity * to_size;
    memset(host->after, 0, (size_t)(host->capacity * to_size)); /* for the padding */
    return SLEY_OK;
}

static void convert(const stage *host, sley_index count)
{
    if (host->after != host->before)
        sly_convert_npy(host->after, host->before, count, host->conversion);
}

/* A load under way. */
typedef struct source {
    const char *call;
    sly_reader file;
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
    const sly_reader *const file = &from->file;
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
    stage host;
    view.id = array->id;
    sley_status status = set_stage(&host, &from->conversion, count);
    if (status == SLEY_OK && from->header.fortran_order)
        status = sly_transpose(&view);
    for (sley_index first = 0; status == SLEY_OK && first < count; first += host.capacity) {
        const sley_index now = sly_min(host.capacity, count - first);
        status = sly_read(&from->file, host.before, (size_t)(now * from->conversion.from_size));
        if (status == SLEY_OK) {
            convert(&host, now);
            status = sly_upload(from->call, &view, (sly_range){first, first + now}, host.after);
        }
    }
    free(host.after);
    return status;
}

static sley_status check_path(const char *path)
{
    return path ? SLEY_OK : sly_fail(SLEY_ERROR_ARGUMENT, "the path is NULL");
}

/* Without a type, it takes the file's. */
static sley_array load(const char *call, const sley_type *type, const char *path)
{
    sley_array array = {0};
    source from = {call, .file.descriptor = -1};
    sley_status status = check_path(path);
    if (status == SLEY_OK && type)
        status = sly_check_type(*type);
    if (status == SLEY_OK && type && type->scalar == SLEY_STRUCT && !type->record)
        status = sly_fail(SLEY_ERROR_TYPE, "the type is %s, whose fields Sley doesn't know: use sley_record_type",
                          sly_describe_type(*type).text);
    if (status == SLEY_OK)
        status = sly_open_reader(&from.file, path);
    if (status == SLEY_OK)
        status = read_header(&from, type ? sly_find_record(*type) : NULL);
    if (status == SLEY_OK)
        status = check_size(&from);
    if (status == SLEY_OK)
        status = create_as(&array, type ? *type : from.header.type, &from);
    if (status == SLEY_OK)
        status = read_elements(&array, &from);
    if (status != SLEY_OK)
        (void)sly_destroy(&array);
    sly_text_free(&from.conversion.runs);
    sly_close_reader(&from.file);
    return sly_report_array(call, status, &array);
}

/* The conversion keeps whatever a device had in a record's padding out of the file. */
static sley_status write_elements(const sly_writer *file, const sley_array *view)
{
    const sley_index count = sly_element_count(&view->extent);
    sly_npy_conversion conversion;
    stage host = {0};
    sley_status status = sly_plain_npy_conversion(&conversion, view->type);
    if (status == SLEY_OK)
        status = set_stage(&host, &conversion, count);
    for (sley_index first = 0; status == SLEY_OK && first < count; first += host.capacity) {
        const sley_index now = sly_min(host.capacity, count - first);
        status = sly_download("sley_save_npy", view, (sly_range){first, first + now}, host.before);
        if (status == SLEY_OK) {
            convert(&host, now);
            status = sly_write(file, host.after, (size_t)(now * view->type.size));
        }
    }
    free(host.after);
    sly_text_free(&conversion.runs);
    return status;
}

static sley_status write_file(const char *path, const sly_text *header, const sley_array *view)
{
    const sley_index size = (sley_index)header->size + sly_element_count(&view->extent) * view->type.size;
    sly_writer file;
    sley_status status = sly_open_unnamed_writer(&file, path, SLY_FOR_ANYONE, size);
    if (status == SLEY_OK)
        status = sly_write(&file, header->data, header->size);
    if (status == SLEY_OK)
        status = write_elements(&file, view);
    return sly_close_writer(&file, status, true);
}

sley_array sley_load_npy(const char *path)
{
    return load(__func__, NULL, path);
}

sley_array sley_load_npy_as(sley_type type, const char *path)
{
    return load(type.record ? "sley_load_npy_records" : __func__, &type, path);
}

sley_status sley_save_npy(const char *path, sley_array array)
{
    sly_text header = {0};
    sley_status status = check_path(path);
    if (status == SLEY_OK)
        status = sly_check_array(&array);
    if (status == SLEY_OK)
        status = sly_check_type(array.type);
    if (status == SLEY_OK)
        status = sly_format_npy_header(&header, array.type, &array.extent);
    if (status == SLEY_OK)
        status = write_file(path, &header, &array);
    sly_text_free(&header);
    return sly_report(__func__, status);
}
