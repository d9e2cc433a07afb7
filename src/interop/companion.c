#include "base/util.h"
#include "interop/npy/header.h"
#include "layout/record.h"
#include "layout/shape.h"
#include "runtime/device/device.h"
#include "runtime/diagnostics/failed.h"

#include <sley/detail/companion.h>
#include <sley/device.h>

#include <stdio.h>

void sley_announce_(const char *call, sley_status status, const char *cause)
{
    if (status == SLEY_OK)
        sly_warn("%s", cause);
    else
        sly_announce(call, sly_fail(status, "%s", cause));
}

sley_array sley_failed_array_(sley_status status)
{
    sly_set_old_cause(sley_error());
    return sly_report_array(__func__, status, &(sley_array){0});
}

static sley_phrase_ public_phrase(sly_phrase phrase)
{
    sley_phrase_ copy;
    (void)snprintf(copy.text, sizeof copy.text, "%s", phrase.text);
    return copy;
}

sley_phrase_ sley_describe_extent_(sley_extent extent)
{
    return public_phrase(sly_describe_extent(&extent));
}

sley_phrase_ sley_describe_type_(sley_type type)
{
    return public_phrase(sly_describe_type(type));
}

sley_array sley_next_box_(sley_array view, sley_index first, sley_index limit)
{
    return sly_next_box(&view, first, limit);
}

/* Those that suit are numbered first. */
static int count_suitable(const sly_backend *backend)
{
    const int count = sly_count_devices(backend);
    int suitable = 0;
    while (suitable < count && (!backend->suits_default || backend->suits_default(suitable)))
        suitable++;
    return suitable;
}

static sley_status open_for_rank(sly_device **device, int local_rank)
{
    const char *const wanted = sly_variable("SLEY_DEVICE");
    for (int k = 0; k < SLY_BACKENDS; k++) {
        const sly_backend *const backend = sly_backends[k];
        const int count = !wanted || strcmp(wanted, backend->name) == 0 ? count_suitable(backend) : 0;
        if (count > 0)
            return sly_open_by_name(backend->numbered ? sly_phrase_of("%s:%d", backend->name, local_rank % count).text
                                                      : backend->name,
                                    device);
    }
    return sly_open_by_name(wanted ? wanted : "cpu", device);
}

sley_status sley_deal_device_(const char **name, int local_rank)
{
    sly_device *device;
    const sley_status status = open_for_rank(&device, local_rank);
    *name = status == SLEY_OK ? device->name : NULL;
    return sly_report(__func__, status);
}

typedef struct sley_npy_state_ {
    sly_npy_conversion conversion;
    sly_writer writer; /* has a path if there is a draft */
} npy_state;

static sley_status check_length(const sly_reader *reader, const sley_npy_ *file)
{
    sley_index bytes;
    if (reader->size < 0)
        return sly_fail(SLEY_ERROR_IO, "'%s' is not a regular file", reader->path);
    if (sly_check_extent(&file->extent, file->element_size, &bytes) == SLEY_OK && bytes <= reader->size - file->start)
        return SLEY_OK;
    return sly_fail(SLEY_ERROR_FORMAT, "'%s' has %jd bytes of data, too few for shape %s of %s", reader->path,
                    reader->size - file->start, sly_describe_extent(&file->extent).text, sley_type_name(file->type));
}

static sley_status read_header(sley_npy_ *file, sly_reader *reader, const sly_record *record)
{
    sly_npy_header header;
    const sly_npy_input input = sly_npy_input_of(reader);
    sly_npy_conversion *const conversion = &file->state->conversion;
    sley_status status =
        record ? sly_read_npy_record_header(&header, conversion, &input, record) : sly_read_npy_header(&header, &input);
    if (status == SLEY_OK && !record)
        status = sly_start_npy_conversion(conversion, (sley_scalar)header.type.scalar, header.big_endian);
    if (status != SLEY_OK)
        return status;
    *file = (sley_npy_){
        header.type,           header.extent, header.fortran_order, sly_is_verbatim(conversion), header.size,
        conversion->from_size, NULL,          file->state};
    return check_length(reader, file);
}

sley_status sley_open_npy_(sley_npy_ *file, const char *path, sley_type wanted)
{
    sly_reader reader = {.descriptor = -1};
    *file = (sley_npy_){.state = calloc(1, sizeof(npy_state))};
    sley_status status = file->state ? sly_open_reader(&reader, path) : sly_out_of_memory();
    if (status == SLEY_OK)
        status = read_header(file, &reader, sly_find_record(wanted));
    sly_close_reader(&reader);
    return sly_report(__func__, status);
}

sley_status sley_begin_npy_(sley_npy_ *file, const char *path, sley_type type, sley_extent extent)
{
    sly_text header = {0};
    npy_state *const state = calloc(1, sizeof *state);
    *file = (sley_npy_){type, extent, .element_size = type.size, .state = state};
    sley_status status = state ? sly_format_npy_header(&header, type, &extent) : sly_out_of_memory();
    if (status == SLEY_OK)
        status = sly_plain_npy_conversion(&state->conversion, type);
    if (status == SLEY_OK && path && (status = sly_open_writer(&state->writer, path, SLY_FOR_ANYONE)) == SLEY_OK)
        status = sly_write(&state->writer, header.data, header.size);
    if (status == SLEY_OK) {
        file->is_verbatim = sly_is_verbatim(&state->conversion);
        file->start = (sley_index)header.size;
        file->draft = state->writer.temporary.data;
    }
    sly_text_free(&header);
    return sly_report(__func__, status);
}

void sley_convert_npy_(void *to, const void *from, sley_index count, const sley_npy_ *file)
{
    sly_convert_npy(to, from, count, &file->state->conversion);
}

sley_status sley_close_npy_(sley_npy_ *file, sley_status status)
{
    npy_state *const state = file->state;
    const sley_status closed = state && state->writer.path ? sly_close_writer(&state->writer, status, true) : status;
    if (state)
        sly_text_free(&state->conversion.runs);
    free(state);
    *file = (sley_npy_){0};
    return status == SLEY_OK ? sly_report(__func__, closed) : status;
}
