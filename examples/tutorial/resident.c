/* The second port: the arrays stay on the device from the first step to the last. */
#include "seep.h"
#include "versions.h"

/* clang-format off */
SLEY_CODE(
    SLEY_KERNEL(add_up, (k), sum(double, total), pointer(const real, water))
    {
        sley_contribute(total, water[k]);
    }
)
/* clang-format on */

static double total_of(sley_array water)
{
    double result;
    sley_array total = sley_create(double);
    sley_must(add_up(sley_dims(sley_count(water)), total, water));
    sley_must(sley_get(&result, total));
    sley_destroy(&total);
    return result;
}

double run_resident(land *field, const weather *sky, int steps)
{
    const int rows = field->rows, n = field->columns;
    sley_array old = sley_wrap(field->water, rows, n), next = sley_wrap(field->spare, rows, n);
    sley_array cover = sley_wrap(field->cover, rows, n), drying = sley_wrap(field->drying, BANDS + 1);
    sley_must(sley_make_resident(old));
    sley_must(sley_make_resident(next));
    sley_must(sley_make_resident(cover));
    sley_must(sley_make_resident(drying));

    for (int k = 0; k < steps; k++) {
        sley_must(sley_launch_at(seep, sley_dims(1, 1), sley_dims(rows - 2, n - 2), next, old, cover, drying, n, *sky));
        const sley_array newer = next;
        next = old;
        old = newer;
    }
    sley_must(sley_update_host(old));
    field->water = sley_host_data(old);
    field->spare = sley_host_data(next);

    const double total = total_of(old);
    sley_must(sley_destroy(&old));
    sley_must(sley_destroy(&next));
    sley_destroy(&cover);
    sley_destroy(&drying);
    return total;
}
