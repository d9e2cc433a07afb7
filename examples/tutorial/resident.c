/* The finished port: the arrays stay on the device from the first step to the last. */
#include "kernels.h"
#include "soil.h"

static double total_of(sley_array water)
{
    double result;
    sley_array total = sley_create(double);
    sley_must(add_up(water.extent, total, water));
    sley_must(sley_get(&result, total));
    sley_destroy(&total);
    return result;
}

double run_resident(land *field, const weather *sky, int steps)
{
    const int rows = field->rows, columns = field->columns;
    const sley_extent corner = sley_dims(1, 1), inside = sley_dims(rows - 2, columns - 2);
    sley_array cover = sley_wrap(field->cover, rows, columns), table = sley_wrap(drying, BANDS + 1);
    sley_array old = sley_create(real, rows, columns), next = sley_zeros(real, rows, columns);

    sley_must(sley_upload(old, field->water, rows * columns));
    for (int k = 0; k < steps; k++) {
        sley_must(sley_launch_at(seep, corner, inside, next, old, cover, table, *sky));
        const sley_array newer = next;
        next = old;
        old = newer;
    }
    sley_must(sley_download(field->water, rows * columns, old));

    const double total = total_of(old);
    sley_destroy(&old);
    sley_destroy(&next);
    sley_destroy(&cover);
    sley_destroy(&table);
    return total;
}
