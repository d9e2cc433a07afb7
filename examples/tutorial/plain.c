/* The program before the port. */
#include "soil.h"

static const real thirst[COVERS] = {0, 0.02F, 0.05F, 0.09F};

static real loss(real water, int cover)
{
    const real x = CLAMP(water * BANDS, 0, BANDS - 1);
    const int k = (int)x;
    return thirst[cover] * (drying[k] + (x - k) * (drying[k + 1] - drying[k]));
}

static void step(const land *field, const weather *sky)
{
    const int n = field->columns;
    const real *const old = field->water;
    for (int y = 1; y < field->rows - 1; y++) {
        for (int x = 1; x < n - 1; x++) {
            const int k = y * n + x;
            const real around = old[k - n] + old[k + n] + old[k - 1] + old[k + 1];
            real change = sky->spread * (around - 4 * old[k]) - loss(old[k], field->cover[k]);
#if WITH_RAIN
            change += sky->rain;
#endif
            field->spare[k] = old[k] + change;
        }
    }
}

double run_plain(land *field, const weather *sky, int steps)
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
