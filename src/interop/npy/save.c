#include "interop/npy/save.h"

#include "array/array.h"
#include "interop/files.h"
#include "interop/npy/header.h"

#include <sley/npy.h>

/* The conversion keeps whatever a device had in a record's padding out of the file. */
sley_status sly_begin_npy_output(sly_npy_output *output, const char *call, const sley_array *view)
{
    *output = (sly_npy_output){.call = call, .view = view};
    sley_status status = sly_check_savable(view);
    if (status == SLEY_OK)
        status = sly_format_npy_header(&output->header, view->type, &view->extent);
    if (status != SLEY_OK)
        return status;
    output->size = (sley_index)output->header.size + sly_element_count(&view->extent) * view->type.size;
    return sly_plain_npy_conversion(&output->conversion, view->type);
}

sley_status sly_next_npy_piece(sly_npy_output *output, const void **bytes, size_t *size)
{
    if (!output->gave_header) {
        output->gave_header = true;
        *bytes = output->header.data;
        *size = output->header.size;
        return SLEY_OK;
    }
    sly_npy_stage *const stage = &output->stage;
    const sley_index first = output->elements_given, left = sly_element_count(&output->view->extent) - first;
    *size = 0;
    if (left == 0)
        return SLEY_OK;
    sley_status status = stage->after ? SLEY_OK : sly_set_npy_stage(stage, &output->conversion, left);
    const sley_index count = sly_min(stage->capacity, left);
    if (status == SLEY_OK)
        status = sly_download(output->call, output->view, (sly_range){first, first + count}, stage->before);
    if (status != SLEY_OK)
        return status;
    sly_convert_npy_stage(stage, count);
    output->elements_given += count;
    *bytes = stage->after;
    *size = (size_t)(count * output->view->type.size);
    return SLEY_OK;
}

void sly_end_npy_output(sly_npy_output *output)
{
    free(output->stage.after);
    output->stage.after = NULL;
    sly_text_free(&output->conversion.runs);
    sly_text_free(&output->header);
}

static sley_status write_file(const char *path, sly_npy_output *output)
{
    sly_writer file;
    sley_status status = sly_open_unnamed_writer(&file, path, SLY_FOR_ANYONE, output->size);
    for (sley_index written = 0; status == SLEY_OK && written < output->size;) {
        const void *bytes = NULL;
        size_t size = 0;
        status = sly_next_npy_piece(output, &bytes, &size);
        if (status == SLEY_OK)
            status = sly_write(&file, bytes, size);
        written += (sley_index)size;
    }
    return sly_close_writer(&file, status, true);
}

sley_status sley_save_npy(const char *path, sley_array array)
{
    sly_npy_output output = {0};
    sley_status status = sly_check_path(path);
    if (status == SLEY_OK)
        status = sly_begin_npy_output(&output, __func__, &array);
    if (status == SLEY_OK)
        status = write_file(path, &output);
    sly_end_npy_output(&output);
    return sly_report(__func__, status);
}
