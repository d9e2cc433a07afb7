/* The last port: views in place of hand-made indices, and one bundle in place of the list of arguments. */
#include "versions.h"

#include <sley/sley.h>

SLEY_IMPORT(USE_DOUBLE)
SLEY_EMBED("soil.h")

/* clang-format off */
SLEY_CODE(
    SLEY_BUNDLE(plot, out(real, 2, next), in(real, 2, old), in(unsigned char, 2, cover), pointer(const real, drying),
                value(weather, sky))

    static real around(sley_in(real, 2) water, sley_index y, sley_index x)
    {
        return sley_at(water, y - 1, x) + sley_at(water, y + 1, x) + sley_at(water, y, x - 1) + sley_at(water, y, x + 1);
    }

    SLEY_KERNEL(seep, (y, x), bundle(plot, p))
    {
        const real here = sley_at(p.old, y, x);
        sley_at(p.next, y, x) = here + p.sky.spread * (around(p.old, y, x) - 4 * here) + p.sky.rain -
                                loss(here, sley_at(p.cover, y, x), p.drying);
    }
)
/* clang-format on */

static sley_array resident(sley_array wrap)
{
    sley_must(sley_make_resident(wrap));
    return wrap;
}

double run_views(land *field, const weather *sky, int steps)
{
    const int rows = field->rows, n = field->columns;
    plot p = {.next = resident(sley_wrap(field->spare, rows, n)),
              .old = resident(sley_wrap(field->water, rows, n)),
              .cover = resident(sley_wrap(field->cover, rows, n)),
              .drying = resident(sley_wrap(field->drying, BANDS + 1)),
              .sky = *sky};

    for (int k = 0; k < steps; k++) {
        sley_must(sley_launch_at(seep, sley_dims(1, 1), sley_dims(rows - 2, n - 2), p));
        const sley_array newer = p.next;
        p.next = p.old;
        p.old = newer;
    }
    field->water = sley_host_data(p.old);
    field->spare = sley_host_data(p.next);

    sley_must(sley_destroy(&p.old));
    sley_must(sley_destroy(&p.next));
    sley_destroy(&p.cover);
    sley_destroy(&p.drying);
    return total_water(field);
}
