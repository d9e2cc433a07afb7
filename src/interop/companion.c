#include "base/util.h"
#include "interop/npy_header.h"
#include "layout/record.h"
#include "layout/shape.h"
#include "runtime/device.h"
#include "runtime/failed.h"

#include <sley/detail/companion.h>
#include <sley/device.h>

#include <stdio.h>
#include <sys/stat.h>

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

static sley_words_ words_of(sly_phrase phrase)
{
    sley_words_ words;
    (void)snprintf(words.text, sizeof words.text, "%s", phrase.text);
    return words;
}

sley_words_ sley_describe_extent_(sley_extent extent)
{
    return words_of(sly_describe_extent(&extent));
}

sley_words_ sley_describe_type_(sley_type type)
{
    return words_of(sly_describe_type(type));
}

sley_array sley_next_box_(sley_array view, sley_index first, sley_index limit)
{
    return sly_next_box(&view, first, limit);
}

/* Those that suit are numbered first. */
static int count_suitable(const sly_backend *backend)
{
    const int count = backend->count();
    int suitable = 0;
    while (suitable < count && (!backend->suits_default || backend->suits_default(suitable)))
        suitable++;
    return suitable;
}

sley_status sley_deal_device_(int turn)
{
    const char *const wanted = sly_variable("SLEY_DEVICE");
    for (int k = 0; k < SLY_BACKENDS; k++) {
        const sly_backend *const backend = sly_backends[k];
        const int count = !wanted || strcmp(wanted, backend->name) == 0 ? count_suitable(backend) : 0;
        if (count > 0)
            return sley_set_default_device(backend->numbered ? sly_phrase_of("%s:%d", backend->name, turn % count).text
                                                             : backend->name);
    }
    return sley_set_default_device(wanted);
}

static sley_status check_length(const sly_reader *file, const sly_npy_header *header)
{
    sley_index bytes;
    if (file->size < 0)
        return sly_fail(SLEY_ERROR_IO, "'%s' is not a regular file", file->path);
    if (sly_check_extent(&header->extent, header->type.size, &bytes) == SLEY_OK && bytes <= file->size - header->size)
        return SLEY_OK;
    return sly_fail(SLEY_ERROR_FORMAT, "'%s' has %ld bytes of data, too few for shape %s of %s", file->path,
                    file->size - header->size, sly_describe_extent(&header->extent).text, sley_type_name(header->type));
}

sley_status sley_read_npy_facts_(sley_npy_facts_ *facts, const char *path)
{
    sly_reader file;
    sly_npy_header header;
    sley_status status = sly_open_reader(&file, path);
    if (status == SLEY_OK)
        status = sly_read_npy_header(&header, &file);
    if (status == SLEY_OK)
        status = check_length(&file, &header);
    if (status == SLEY_OK)
        *facts = (sley_npy_facts_){header.type, header.extent, header.big_endian, header.fortran_order, header.size};
    sly_close_reader(&file);
    return sly_report(__func__, status);
}

void sley_make_npy_native_(void *elements, sley_index count, const sley_npy_facts_ *facts)
{
    const sly_family family = sly_scalar_family((sley_scalar)facts->type.scalar);
    const sley_index size = count * facts->type.size, width = facts->type.size / (family == SLY_COMPLEX ? 2 : 1);
    unsigned char *const bytes = elements;
    for (sley_index at = 0; family == SLY_TRUTH && at < size; at++)
        bytes[at] = bytes[at] != 0;
    for (sley_index at = 0; facts->big_endian && at < size; at += width) {
        unsigned char number[sizeof(double)];
        memcpy(number, bytes + at, (size_t)width);
        for (sley_index k = 0; k < width; k++)
            bytes[at + k] = number[width - 1 - k];
    }
}

void sley_clear_padding_(void *elements, sley_index count, sley_type type)
{
    const sly_record *const record = sly_find_record(type);
    for (sley_index at = 0; record && at < type.size; at++) {
        const sly_leaves *leaves = record->fields->leaves, *const end = leaves + record->fields->count;
        while (leaves < end && (at < leaves->offset || at >= leaves->offset + leaves->count * leaves->size))
            leaves++;
        for (sley_index k = 0; leaves == end && k < count; k++)
            ((char *)elements)[k * type.size + at] = 0;
    }
}

sley_status sley_begin_npy_(sley_npy_draft_ *draft, const char *path, sley_type type, sley_extent extent)
{
    sly_text header = {0};
    *draft = (sley_npy_draft_){0};
    sley_status status = sly_format_npy_header(&header, type, &extent);
    if (status == SLEY_OK) {
        draft->state = malloc(sizeof(sly_writer));
        status = draft->state ? sly_open_writer(draft->state, path, DEFFILEMODE) : sly_out_of_memory();
    }
    if (status == SLEY_OK) {
        const sly_writer *const file = draft->state;
        draft->name = file->temporary.data;
        draft->start = (sley_index)header.size;
        status = sly_write(file, header.data, header.size);
    }
    sly_text_free(&header);
    return sly_report(__func__, status);
}

sley_status sley_end_npy_(sley_npy_draft_ *draft, sley_status status)
{
    const sley_status closed = draft->state ? sly_close_writer(draft->state, status, true) : status;
    free(draft->state);
    *draft = (sley_npy_draft_){0};
    return status == SLEY_OK ? sly_report(__func__, closed) : status;
}
