#include "backend/cpu/cache_blocking.h"

#include "backend/cpu/stream.h"
#include "runtime/launch/kernel.h"

/* Half of the smallest second cache that is usual. A band has some rows for each that it reads beyond its own. */
enum { BUDGET = 256 << 10, ROWS_FOR_EACH_EXTRA = 2, FEWEST_ROWS = 4 };

int sly_choose_blocking(const sly_patterns *patterns, const sly_launch *launch)
{
    const int rank = launch->kernel->rank;
    sley_index bytes_per_row = 0, extra_rows = 0;
    bool reuses_planes = false;
    if (rank < 3 || launch->kernel->totals_size > 0 || launch->size[rank - 3] < 3)
        return 0;
    for (int k = 0; k < patterns->access_count; k++) {
        const sly_access_pattern *const access = &patterns->accesses[k];
        const sley_index planes = sly_max(access->highest[rank - 3] - access->lowest[rank - 3], 0) + 1;
        bytes_per_row += planes * launch->kernel->parameters[access->parameter].type.size;
        extra_rows = sly_max(extra_rows, access->highest[rank - 2] - access->lowest[rank - 2]);
        reuses_planes |= planes > 1;
    }
    if (!reuses_planes || launch->size[rank - 1] > BUDGET)
        return 0;
    const sley_index rows = launch->size[rank - 2], fitting = BUDGET / (bytes_per_row * launch->size[rank - 1]);
    const sley_index band = sly_max(fitting, sly_max(ROWS_FOR_EACH_EXTRA * extra_rows, FEWEST_ROWS));
    return rows > 2 * band ? (int)sly_divide_up(rows, sly_divide_up(rows, band)) : 0;
}

sly_range sly_next_blocked(const sly_blocked_shape *shape, sly_range indices)
{
    const sley_index plane_size = shape->rows * shape->columns,
                     in_volume = indices.begin % (shape->planes * plane_size);
    const sley_index first_row = in_volume / (shape->planes * shape->band * shape->columns) * shape->band;
    const sley_index in_band = in_volume - first_row * shape->planes * shape->columns;
    const sley_index slice = sly_min(shape->band, shape->rows - first_row) * shape->columns;
    const sley_index begin =
        indices.begin - in_volume + in_band / slice * plane_size + first_row * shape->columns + in_band % slice;
    return (sly_range){begin, begin + sly_min(slice - in_band % slice, indices.end - indices.begin)};
}

bool sly_may_go_down(const sly_launch *launch)
{
    enum { SHORTEST_COLUMN = 32 };
    const sley_kernel_ *const kernel = launch->kernel;
    return kernel->rank > 1 && launch->size[kernel->rank - 2] >= SHORTEST_COLUMN && !launch->state->asserts &&
           kernel->totals_size == 0 && kernel->tile[0] == 0;
}

static bool is_column_major_elementwise(const sly_launch *launch)
{
    const sley_kernel_ *const kernel = launch->kernel;
    const sly_summary *const summary = &launch->state->summary;
    const int last = kernel->rank - 1;
    int column_major = 0;
    for (int k = 0; k < kernel->parameter_count; k++) {
        const sley_parameter_ *const parameter = &kernel->parameters[k];
        const sly_argument *const view = &launch->arguments[k];
        if (view->value || parameter->rank != kernel->rank)
            continue;
        if (!(summary->own_only >> k & 1) || llabs(view->stride[last - 1]) != 1 ||
            llabs(view->stride[last]) * parameter->type.size < SLY_LINE)
            return false;
        column_major++;
    }
    return column_major > 0 && !summary->traits.has_loop;
}

/* The host's loop still takes each row of a strip in turn, and so suits only a narrow one. */
int sly_choose_strips(const sly_launch *launch, const sly_generated_loop *generated)
{
    enum { FEWEST_INDICES = 1 << 16, HOST_STRIP = 2, GENERATED_STRIP = 16 };
    if (generated->loop)
        return generated->goes_down ? GENERATED_STRIP : 0;
    const bool goes_down =
        launch->count >= FEWEST_INDICES && sly_may_go_down(launch) && is_column_major_elementwise(launch);
    return goes_down ? HOST_STRIP : 0;
}
