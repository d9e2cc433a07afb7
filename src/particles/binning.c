#include "particles/binning.h"

#include "particles/launches.h"

#include <sley/sley.h>

sley_status sly_start_bins(sly_bins *bins, const sley_coordinates *particles, sly_temporaries *owner)
{
    const sley_array first = particles->axis[0];
    const int missing = SLY_AXES - particles->dimensions;
    *bins = (sly_bins){.coordinates = sly_create_temporary(owner, first.type, sley_dims(SLY_AXES, sley_count(first)))};
    sley_status status = SLEY_OK;
    for (int axis = 0; status == SLEY_OK && axis < SLY_AXES; axis++) {
        const sley_array row = sley_project(bins->coordinates, axis);
        bins->axes[axis] = (sly_binned_axis){.length = 1, .cells = 1};
        status = axis < missing ? sley_fill(row, 0) : sley_copy(row, particles->axis[axis - missing]);
    }
    return status;
}

sley_status sly_locate_particles(sly_bins *bins, sly_temporaries *owner)
{
    const sley_index count = sley_count(bins->order), narrow = sley_count(bins->start) > 0 ? count : 0;
    bins->cells = sly_create_temporary(owner, sley_type_of(int32_t), sley_dims(narrow));
    bins->wide_cells = sly_create_temporary(owner, sley_type_of(int64_t), sley_dims(count - narrow));
    return sly_launches_for(bins)->locate(bins);
}

sley_status sly_sort_particles(sly_bins *bins, sly_temporaries *owner)
{
    if (sley_count(bins->start) == 0)
        return sley_sort_pairs(bins->wide_cells, bins->order, SLEY_ASCENDING);
    const sley_array numbers = sly_create_temporary(owner, sley_type_of(int32_t), bins->start.extent);
    sley_status status = sley_sort_pairs(bins->cells, bins->order, SLEY_ASCENDING);
    if (status == SLEY_OK)
        status = sley_iota(numbers, 0, 1);
    return status == SLEY_OK ? sley_lower_bound(bins->start, bins->cells, numbers) : status;
}
