/* Runs the plain program and one of its ports, and fails unless they agree. */
#include "versions.h"

#include <inttypes.h>
#include <math.h>
#include <sley/sley.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS = 60, COLUMNS = 80, STEPS = 25 };

static version *version_named(const char *name)
{
    if (strcmp(name, "wrapped") == 0)
        return run_wrapped;
    if (strcmp(name, "resident") == 0)
        return run_resident;
    return strcmp(name, "views") == 0 ? run_views : NULL;
}

int main(int argc, char **argv)
{
    version *const run_port = argc == 2 ? version_named(argv[1]) : NULL;
    if (!run_port) {
        (void)fputs("usage: tutorial wrapped|resident|views\n", stderr);
        return 2;
    }

    const weather sky = {.spread = 0.2F, .rain = 0.01F};
    land plain = make_land(ROWS, COLUMNS), ported = make_land(ROWS, COLUMNS);
    const double expected = run_plain(&plain, &sky, STEPS), total = run_port(&ported, &sky, STEPS);

    /* A device may fuse multiply-adds, and adds in another order. */
    bool agree = fabs(total - expected) < 1e-5 * expected;
    for (int k = 0; k < ROWS * COLUMNS; k++)
        agree = agree && fabs((double)ported.water[k] - plain.water[k]) < 1e-5;
    printf("water: %.2f in plain C, %.2f on %s; they %s\n", expected, total, sley_device_name(),
           agree ? "agree" : "DIFFER");
    printf("bytes: %" PRIu64 " to the device, %" PRIu64 " back\n", sley_counter(SLEY_BYTES_TO_DEVICE),
           sley_counter(SLEY_BYTES_TO_HOST));
    free_land(&plain);
    free_land(&ported);
    return agree ? EXIT_SUCCESS : EXIT_FAILURE;
}
