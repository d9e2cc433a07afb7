/* The first port: only the function that held the loop has changed. */
#include "seep.h"
#include "versions.h"

static void step(const land *field, weather sky)
{
    const int rows = field->rows, n = field->columns;
    sley_array old = sley_wrap(field->water, rows, n), next = sley_wrap(field->spare, rows, n);
    sley_array cover = sley_wrap(field->cover, rows, n), drying = sley_wrap(field->drying, BANDS + 1);

    sley_must(sley_launch_at(seep, sley_dims(1, 1), sley_dims(rows - 2, n - 2), next, old, cover, drying, n, sky));

    sley_destroy(&next);
    sley_destroy(&old);
    sley_destroy(&cover);
    sley_destroy(&drying);
}

double run_wrapped(land *field, const weather *sky, int steps)
{
    for (int k = 0; k < steps; k++) {
        step(field, *sky);
        swap_water(field);
    }
    return total_water(field);
}
