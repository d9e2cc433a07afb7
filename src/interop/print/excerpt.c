#include "interop/print/excerpt.h"

#include "array/array.h"
#include "base/util.h"
#include "interop/print/element.h"

typedef struct fetcher {
    const char *call;
    const sly_excerpt *excerpt;
    const sley_array *view;
    char *next;
} fetcher;

/* A cut axis is two axes of a view: which end, and the index in it. So one download brings all that is shown, as long
 * as those fit in a view. Until they do, this takes the indices of the first axes one by one. */
static sley_status fetch_from(fetcher *job, int first_axis, sley_index offset)
{
    const sly_excerpt *const excerpt = job->excerpt;
    const sley_array *const view = job->view;
    sley_index size[2 * SLEY_MAX_RANK], stride[2 * SLEY_MAX_RANK];
    int rank = 0;
    for (int axis = first_axis; axis < view->extent.rank; axis++) {
        const sley_index run = excerpt->size[axis] / (excerpt->is_cut[axis] ? 2 : 1);
        if (excerpt->is_cut[axis]) {
            size[rank] = 2;
            stride[rank++] = (view->extent.size[axis] - run) * view->stride[axis];
        }
        size[rank] = run;
        stride[rank++] = view->stride[axis];
    }

    sley_status status = SLEY_OK;
    if (rank > SLEY_MAX_RANK) {
        const sley_index shown = excerpt->size[first_axis], hidden = view->extent.size[first_axis] - shown;
        for (sley_index k = 0; status == SLEY_OK && k < shown; k++)
            status =
                fetch_from(job, first_axis + 1, offset + (k < shown / 2 ? k : k + hidden) * view->stride[first_axis]);
        return status;
    }
    sley_array part = *view;
    part.extent = sley_dims_(rank, size);
    part.offset = offset;
    memcpy(part.stride, stride, (size_t)rank * sizeof *stride);
    const sley_index count = sly_element_count(&part.extent);
    status = sly_download(job->call, &part, (sly_range){0, count}, job->next);
    job->next += count * view->type.size;
    return status;
}

/* Of at most four lanes, a cut leaves the first and the last. */
static void drop_middle_lanes(const sly_excerpt *excerpt, int lanes)
{
    const sley_index size = excerpt->type.size;
    for (sley_index k = 0; k < excerpt->count; k++)
        memmove(excerpt->elements + k * size, excerpt->elements + (k / 2 * lanes + k % 2 * (lanes - 1)) * size,
                (size_t)size);
}

sley_status sly_take_excerpt(sly_excerpt *excerpt, const char *call, const sley_array *view,
                             const sley_print_options *options)
{
    const int lanes = view->type.lanes, rank = view->extent.rank;
    const bool is_shortened = sly_element_count(&view->extent) * lanes > options->threshold;
    sley_index bytes = view->type.size;
    *excerpt = (sly_excerpt){lanes > 1 ? sly_scalar_type((sley_scalar)view->type.scalar) : view->type,
                             rank + (lanes > 1), .count = 1};
    for (int axis = 0; axis < excerpt->rank; axis++) {
        const sley_index size = axis < rank ? view->extent.size[axis] : lanes;
        excerpt->is_cut[axis] = is_shortened && sly_loses_middle(size, options);
        excerpt->size[axis] = excerpt->is_cut[axis] ? 2 * options->edge_items : size;
        excerpt->count *= excerpt->size[axis];
        bytes *= axis < rank ? excerpt->size[axis] : 1;
    }
    excerpt->elements = malloc((size_t)bytes);
    if (!excerpt->elements)
        return sly_fail(SLEY_ERROR_MEMORY, "out of host memory for the %jd bytes that are to be shown", bytes);

    const sley_status status = fetch_from(&(fetcher){call, excerpt, view, excerpt->elements}, 0, view->offset);
    if (status == SLEY_OK && excerpt->is_cut[rank])
        drop_middle_lanes(excerpt, lanes);
    return status;
}
