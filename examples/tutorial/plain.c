/* The program before the port. */
#include "versions.h"

static void step(const land *field, weather sky)
{
    const int n = field->columns;
    const real *const old = field->water, *const drying = field->drying;
    const unsigned char *const cover = field->cover;
    real *const next = field->spare;
    for (long y = 1; y < field->rows - 1; y++) {
        for (long x = 1; x < n - 1; x++) {
            const long k = y * n + x;
            const real around = old[k - n] + old[k + n] + old[k - 1] + old[k + 1];
            next[k] = old[k] + sky.spread * (around - 4 * old[k]) + sky.rain - loss(old[k], cover[k], drying);
        }
    }
}

void swap_water(land *field)
{
    real *const newer = field->spare;
    field->spare = field->water;
    field->water = newer;
}

double total_water(const land *field)
{
    double total = 0;
    for (int k = 0; k < field->rows * field->columns; k++)
        total += field->water[k];
    return total;
}

double run_plain(land *field, const weather *sky, int steps)
{
    for (int k = 0; k < steps; k++) {
        step(field, *sky);
        swap_water(field);
    }
    return total_water(field);
}
