/* The first port: only step() differs from plain.c, and each call of it moves the arrays to the device and back. */
#include "kernels.h"
#include "soil.h"

static void step(const land *field, const weather *sky)
{
    const int rows = field->rows, columns = field->columns;
    sley_array old = sley_wrap(field->water, rows, columns), next = sley_wrap(field->spare, rows, columns);
    sley_array cover = sley_wrap(field->cover, rows, columns), table = sley_wrap(drying, BANDS + 1);

    sley_must(sley_launch_at(seep, sley_dims(1, 1), sley_dims(rows - 2, columns - 2), next, old, cover, table, *sky));

    sley_destroy(&next);
    sley_destroy(&old);
    sley_destroy(&cover);
    sley_destroy(&table);
}

double run_wrapped(land *field, const weather *sky, int steps)
{
    for (int k = 0; k < steps; k++) {
        step(field, sky);
        real *const newer = field->spare;
        field->spare = field->water;
        field->water = newer;
    }
    double total = 0;
    for (int k = 0; k < field->rows * field->columns; k++)
        total += field->water[k];
    return total;
}
