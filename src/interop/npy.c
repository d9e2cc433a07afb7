/* Loading and saving .npy files, a few MiB at a time. */
#include "array/array.h"
#include "array/view.h"
#include "base/util.h"
#include "interop/npy_header.h"
#include "runtime/failed.h"

#include <sley/npy.h>

#include <sys/stat.h>

static const sley_index piece_bytes = 8 * SLY_MIB;

/* The number of elements to move at a time. */
static sley_index piece_for(const sley_array *view)
{
    return sly_max(1, sly_min(sly_element_count(&view->extent), piece_bytes / view->type.size));
}

/* C allows only 0 and 1 in a bool, and NumPy any byte. */
static void make_native(unsigned char *bytes, sley_index size, const sly_npy_header *header)
{
    const sly_family family = sly_scalar_family((sley_scalar)header->type.scalar);
    const sley_index width = header->type.size / (family == SLY_COMPLEX ? 2 : 1);
    for (sley_index at = 0; family == SLY_TRUTH && at < size; at++)
        bytes[at] = bytes[at] != 0;
    for (sley_index at = 0; header->big_endian && at < size; at += width) {
        for (sley_index low = at, high = at + width - 1; low < high; low++, high--) {
            const unsigned char byte = bytes[low];
            bytes[low] = bytes[high];
            bytes[high] = byte;
        }
    }
}

static sley_status read_elements(sley_array view, const sly_reader *file, const sly_npy_header *header)
{
    const sley_index count = sly_element_count(&view.extent), piece = piece_for(&view);
    unsigned char *const host = malloc((size_t)(piece * view.type.size));
    sley_status status = !host ? sly_out_of_memory() : header->fortran_order ? sly_transpose(&view) : SLEY_OK;
    for (sley_index first = 0; status == SLEY_OK && first < count; first += piece) {
        const sley_index now = sly_min(piece, count - first);
        status = sly_read(file, host, (size_t)(now * view.type.size));
        if (status == SLEY_OK) {
            make_native(host, now * view.type.size, header);
            status = sly_upload("sley_load_npy", &view, (sly_range){first, first + now}, host);
        }
    }
    free(host);
    return status;
}

static sley_status check_size(const sly_reader *file, const sly_npy_header *header)
{
    sley_index bytes;
    if (sly_check_extent(&header->extent, header->type.size, &bytes) != SLEY_OK)
        return sly_fail(SLEY_ERROR_FORMAT, "in '%s', %s", file->path, sly_cause());
    if (file->size >= 0 && file->size - header->size < bytes)
        return sly_fail(SLEY_ERROR_FORMAT, "'%s' has %ld bytes of data, but shape %s of %s needs %ld", file->path,
                        file->size - header->size, sly_describe_extent(&header->extent).text,
                        sley_type_name(header->type), bytes);
    return SLEY_OK;
}

static sley_status load(sley_array *array, const char *path)
{
    sly_reader file;
    sly_npy_header header;
    sley_status status = sly_open_reader(&file, path);
    if (status == SLEY_OK)
        status = sly_read_npy_header(&header, &file);
    if (status == SLEY_OK)
        status = check_size(&file, &header);
    if (status == SLEY_OK)
        status = sly_create(array, header.type, &header.extent);
    if (status == SLEY_OK)
        status = read_elements(*array, &file, &header);
    if (status != SLEY_OK)
        (void)sly_destroy(array);
    sly_close_reader(&file);
    return status;
}

static sley_status write_elements(const sly_writer *file, const sley_array *view)
{
    const sley_index count = sly_element_count(&view->extent), piece = piece_for(view);
    void *const host = malloc((size_t)(piece * view->type.size));
    sley_status status = host ? SLEY_OK : sly_out_of_memory();
    for (sley_index first = 0; status == SLEY_OK && first < count; first += piece) {
        const sley_index now = sly_min(piece, count - first);
        status = sly_download("sley_save_npy", view, (sly_range){first, first + now}, host);
        if (status == SLEY_OK)
            status = sly_write(file, host, (size_t)(now * view->type.size));
    }
    free(host);
    return status;
}

static sley_status write_file(const char *path, const sly_text *header, const sley_array *view)
{
    sly_writer file;
    sley_status status = sly_open_writer(&file, path, DEFFILEMODE);
    if (status == SLEY_OK)
        status = sly_write(&file, header->data, header->size);
    if (status == SLEY_OK)
        status = write_elements(&file, view);
    return sly_close_writer(&file, status, true);
}

static sley_status save(const char *path, const sley_array *view)
{
    sly_text header = {0};
    sley_status status = sly_check_array(view);
    if (status == SLEY_OK)
        status = sly_check_type(view->type);
    if (status == SLEY_OK)
        status = sly_format_npy_header(&header, view->type, &view->extent);
    if (status == SLEY_OK)
        status = write_file(path, &header, view);
    sly_text_free(&header);
    return status;
}

sley_array sley_load_npy(const char *path)
{
    sley_array array = {0};
    return sly_report_array(__func__, path ? load(&array, path) : sly_fail(SLEY_ERROR_ARGUMENT, "the path is NULL"),
                            &array);
}

sley_status sley_save_npy(const char *path, sley_array array)
{
    return sly_report(__func__, path ? save(path, &array) : sly_fail(SLEY_ERROR_ARGUMENT, "the path is NULL"));
}
