#include "soil.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const real thirst[COVERS] = {0, 0.02F, 0.05F, 0.09F};

static real clamped(real x, real low, real high)
{
    if (x < low)
        return low;
    return x > high ? high : x;
}

real loss(real water, int cover, const real *drying)
{
    const real x = clamped(water * BANDS, 0, BANDS - 1);
    const real *const band = drying + (int)x;
    return thirst[cover] * (band[0] + (x - (int)x) * (band[1] - band[0]));
}

land make_land(int rows, int columns)
{
    const size_t cells = (size_t)rows * columns;
    const land field = {rows,
                        columns,
                        malloc(cells),
                        malloc((BANDS + 1) * sizeof(real)),
                        calloc(cells, sizeof(real)),
                        calloc(cells, sizeof(real))};
    if (!field.cover || !field.drying || !field.water || !field.spare) {
        perror("make_land");
        exit(EXIT_FAILURE);
    }
    for (int k = 0; k <= BANDS; k++)
        field.drying[k] = 1 - exp(-3.0 * k / BANDS);
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < columns; x++)
            field.cover[y * columns + x] = (y / 8 + x / 12) % COVERS;
    field.water[cells / 2 + columns / 3] = 1;
    return field;
}

void free_land(land *field)
{
    free(field->cover);
    free(field->drying);
    free(field->water);
    free(field->spare);
}
