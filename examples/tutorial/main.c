/* Runs the plain program and one of its ports, and fails unless they agree. */
#include "soil.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS = 60, COLUMNS = 80, CELLS = ROWS * COLUMNS, STEPS = 25 };

real drying[BANDS + 1];

static land make_land(void)
{
    const land field = {ROWS, COLUMNS, malloc(CELLS), calloc(CELLS, sizeof(real)), calloc(CELLS, sizeof(real))};
    if (!field.cover || !field.water || !field.spare) {
        perror("tutorial");
        exit(EXIT_FAILURE);
    }
    for (int y = 0; y < ROWS; y++)
        for (int x = 0; x < COLUMNS; x++)
            field.cover[y * COLUMNS + x] = (y / 8 + x / 12) % COVERS;
    field.water[CELLS / 2 + COLUMNS / 3] = 1;
    return field;
}

static void free_land(land *field)
{
    free(field->cover);
    free(field->water);
    free(field->spare);
}

int main(int argc, char **argv)
{
    const bool is_wrapped = argc == 2 && strcmp(argv[1], "wrapped") == 0;
    if (!is_wrapped && (argc != 2 || strcmp(argv[1], "resident") != 0)) {
        (void)fputs("usage: tutorial wrapped|resident\n", stderr);
        return 2;
    }
    for (int k = 0; k <= BANDS; k++)
        drying[k] = 1 - exp(-3.0 * k / BANDS);

    const weather sky = {.spread = 0.2F, .rain = 0.01F};
    land plain = make_land(), ported = make_land();
    const double expected = run_plain(&plain, &sky, STEPS);
    const double total = (is_wrapped ? run_wrapped : run_resident)(&ported, &sky, STEPS);

    /* A device may fuse multiply-adds, and adds in another order. */
    bool agree = fabs(total - expected) < 1e-5 * expected;
    for (int k = 0; k < CELLS; k++)
        agree = agree && fabs((double)ported.water[k] - plain.water[k]) < 1e-5;
    printf("water: %.2f in plain C, %.2f on %s; they %s\n", expected, total, sley_device_name(),
           agree ? "agree" : "DIFFER");
    printf("bytes: %" PRIu64 " to the device, %" PRIu64 " back\n", sley_counter(SLEY_BYTES_TO_DEVICE),
           sley_counter(SLEY_BYTES_TO_HOST));
    free_land(&plain);
    free_land(&ported);
    return agree ? EXIT_SUCCESS : EXIT_FAILURE;
}
