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
    sley_array old = sley_wrap(field->water, rows, columns), next = sley_wrap(field->spare, rows, columns);
    sley_array cover = sley_wrap(field->cover, rows, columns), table = sley_wrap(drying, BANDS + 1);
    sley_must(sley_make_resident(old));
    sley_must(sley_make_resident(next));
    sley_must(sley_make_resident(cover));
    sley_must(sley_make_resident(table));

    for (int k = 0; k < steps; k++) {
        sley_must(sley_launch_at(seep, corner, inside, next, old, cover, table, *sky));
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
    sley_destroy(&table);
    return total;
}
