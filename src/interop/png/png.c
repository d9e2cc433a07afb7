/* Saving a view as a picture. One pass over it finds the range of its values, and a second turns them into shades. */
#include "array/array.h"
#include "base/os/float_mode.h"
#include "interop/files.h"
#include "interop/png/encoder.h"

#include <math.h>

typedef struct picture {
    sley_array view; /* its row 0 is the top */
    sley_png_options options;
    sly_palette palette;
    double low, high;    /* after any logarithm */
    sley_index capacity; /* of the next three, in elements */
    double *values, *components;
    char *elements;
    unsigned char *row;
} picture;

static sley_status check_view(const sley_array *view)
{
    const sley_status status = sly_check_savable(view);
    if (status != SLEY_OK)
        return status;
    if (view->type.record)
        return sly_fail(SLEY_ERROR_TYPE, "%s holds %s: draw one field, with sley_field_view",
                        sly_describe_array(view, NULL).text, sly_describe_type(view->type).text);
    if (view->extent.rank != 2)
        return sly_fail(SLEY_ERROR_RANK, "%s has rank %d, but a picture has rank 2%s",
                        sly_describe_array(view, NULL).text, view->extent.rank,
                        view->extent.rank > 2 ? ": draw one plane, with sley_project" : "");
    for (int axis = 0; axis < 2; axis++)
        if (view->extent.size[axis] < 1 || view->extent.size[axis] > SLY_PNG_UINT_31_MAX)
            return sly_fail(SLEY_ERROR_SIZE, "the view has extent %s, but a PNG's sides have 1 to %d pixels",
                            sly_describe_extent(&view->extent).text, SLY_PNG_UINT_31_MAX);
    return SLEY_OK;
}

static bool has_range(const sley_png_options *options)
{
    return options->low != 0 || options->high != 0;
}

static sley_status check_range(const sley_png_options *options)
{
    if (!has_range(options))
        return SLEY_OK;
    if (!isfinite(options->low) || !isfinite(options->high) || options->low >= options->high)
        return sly_fail(SLEY_ERROR_ARGUMENT, "the options low and high are %g and %g: give finite values, low first",
                        options->low, options->high);
    if (options->logarithmic && options->low <= 0)
        return sly_fail(SLEY_ERROR_ARGUMENT, "the option low is %g, but a logarithmic range lies above 0",
                        options->low);
    return SLEY_OK;
}

static bool may_show_nan(const picture *job)
{
    const sly_family family = sly_scalar_family((sley_scalar)job->view.type.scalar);
    return family == SLY_REAL || family == SLY_COMPLEX || job->options.logarithmic;
}

static sley_status allocate_buffers(picture *job)
{
    const sley_index bytes_each = 2 * (sley_index)sizeof(double) + job->view.type.size;
    job->capacity = sly_min(sly_element_count(&job->view.extent), SLY_PIECE_BYTES / bytes_each);
    job->values = malloc((size_t)(job->capacity * bytes_each + job->view.extent.size[1]));
    if (!job->values)
        return sly_out_of_memory();
    job->components = job->values + job->capacity;
    job->elements = (char *)(job->components + job->capacity);
    job->row = (unsigned char *)job->elements + job->capacity * job->view.type.size;
    return SLEY_OK;
}

/* Gives `values` what is drawn of these elements. */
static sley_status fetch_values(const picture *job, sley_index first, sley_index count)
{
    const sley_type type = job->view.type;
    const sly_components components = sly_components_of(type);
    const sley_index component_size = sly_scalar_type(components.scalar).size;
    const sley_status status =
        sly_download("sley_save_png", &job->view, (sly_range){first, first + count}, job->elements);
    if (status != SLEY_OK)
        return status;
    sly_widen(job->values, job->elements, type.size, count, components.scalar);
    for (int component = 1; component < components.count; component++) {
        sly_widen(job->components, job->elements + component * component_size, type.size, count, components.scalar);
        for (sley_index k = 0; k < count; k++)
            job->values[k] = hypot(job->values[k], job->components[k]);
    }
    for (sley_index k = 0; job->options.logarithmic && k < count; k++)
        job->values[k] = log(job->values[k]);
    return SLEY_OK;
}

static sley_status measure_range(picture *job)
{
    const sley_index total = sly_element_count(&job->view.extent);
    double low = INFINITY, high = -INFINITY;
    for (sley_index first = 0; first < total; first += job->capacity) {
        const sley_index count = sly_min(job->capacity, total - first);
        const sley_status status = fetch_values(job, first, count);
        if (status != SLEY_OK)
            return status;
        for (const double *value = job->values; value < job->values + count; value++) {
            if (isfinite(*value) && *value < low)
                low = *value;
            if (isfinite(*value) && *value > high)
                high = *value;
        }
    }
    job->low = low <= high ? low : 0;
    job->high = low <= high ? high : 0;
    return SLEY_OK;
}

static sley_status find_range(picture *job)
{
    const sley_png_options *const options = &job->options;
    if (has_range(options)) {
        job->low = options->logarithmic ? log(options->low) : options->low;
        job->high = options->logarithmic ? log(options->high) : options->high;
        return SLEY_OK;
    }
    const sley_status status = measure_range(job);
    if (options->map == SLEY_MAP_DIVERGING) {
        const double reach = fmax(-job->low, job->high);
        job->high = reach > 0 ? reach : 1;
        job->low = -job->high;
    }
    return status;
}

static unsigned char shade_of(const picture *job, double value)
{
    const int first = job->palette.first_shade, last = SLY_PALETTE_SIZE - 1;
    if (isnan(value))
        return 0;
    if (value <= job->low)
        return (unsigned char)first;
    if (value >= job->high)
        return (unsigned char)last;
    const double scale = isinf(job->high - job->low) ? 0.5 : 1;
    const double fraction = (scale * value - scale * job->low) / (scale * job->high - scale * job->low);
    return (unsigned char)(first + 0.5 + fraction * (last - first));
}

static sley_status write_rows(const picture *job, sly_png_encoder *encoder)
{
    const sley_index total = sly_element_count(&job->view.extent);
    sley_index column = 0;
    sley_status status = SLEY_OK;
    for (sley_index first = 0; status == SLEY_OK && first < total; first += job->capacity) {
        const sley_index count = sly_min(job->capacity, total - first);
        status = fetch_values(job, first, count);
        for (sley_index k = 0; status == SLEY_OK && k < count; k++) {
            job->row[column++] = shade_of(job, job->values[k]);
            if (column == job->view.extent.size[1]) {
                status = sly_write_png_row(encoder, job->row);
                column = 0;
            }
        }
    }
    return status;
}

static sley_status draw(picture *job, const char *path)
{
    sly_png_encoder encoder;
    if (job->options.bottom_up) {
        job->view.offset += (job->view.extent.size[0] - 1) * job->view.stride[0];
        job->view.stride[0] = -job->view.stride[0];
    }
    sley_status status = sly_open_png(&encoder, path, &job->view.extent, &job->palette);
    if (status == SLEY_OK)
        status = allocate_buffers(job);
    if (status == SLEY_OK)
        status = find_range(job);
    if (status == SLEY_OK)
        status = write_rows(job, &encoder);
    free(job->values);
    return sly_close_png(&encoder, status);
}

sley_status sley_save_png(const char *path, sley_array array, const sley_png_options *options)
{
    const sly_float_mode programs_mode = sly_enter_float_mode();
    picture job = {array, .options = options ? *options : (sley_png_options){0}};
    sley_status status = sly_check_path(path);
    if (status == SLEY_OK)
        status = check_view(&array);
    if (status == SLEY_OK)
        status = check_range(&job.options);
    if (status == SLEY_OK)
        status = sly_mix_palette(&job.palette, &job.options, may_show_nan(&job));
    if (status == SLEY_OK)
        status = draw(&job, path);
    sly_leave_float_mode(programs_mode);
    return sly_report(__func__, status);
}
