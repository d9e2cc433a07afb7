#include "physics.h"

#include <sley/sley.h>

SLEY_IMPORT(SINGLE)
SLEY_EMBED("physics.h")

/* clang-format off */
SLEY_CODE(
    typedef struct { double x, y; } point;
    struct box { point low; point high; union { int id; float weight; }; };
    struct box grown(struct box given, sley_double2 by);

    static double helper(point at) { return at.x + at.y; }

    SLEY_KERNEL(measure, (i), out(real, 1, results), in(real, 1, values))
    {
        const table last = {masses, NULL, 3}, first = {&sley_at(values, 0), &last, 2};
        const struct box box = grown((struct box){.high = {1, 2}}, (sley_double2){3, 4});
        const real all[] = {masses[2], total(&first) + twice(1), helper(box.high), area(2)};
        sley_at(results, i) = all[i];
    }
)
/* clang-format on */

int main(void)
{
    real results[4] = {0}, values[2] = {3, 4};
    sley_array to = sley_wrap(results, 4), from = sley_wrap(values, 2);
    sley_must(measure(to.extent, to, from));
    printf("%g %g %g %g\n", results[0], results[1], results[2], results[3]);
    return sley_destroy(&to) || sley_destroy(&from);
}
