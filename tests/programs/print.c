/* A kernel that prints. Its `out` view makes the checking device run it twice. */
#include <inttypes.h>
#include <sley/sley.h>
#include <stdio.h>

/* clang-format off */
SLEY_CODE(
    SLEY_KERNEL(report, (i), out(float, 1, cells))
    {
        sley_at(cells, i) = 0.25F * (float)i;
        if (i == 2)
            printf("%s %" PRId64 ": %5.2lf, %lld, %zu, %#x, %c, 100%%ld\n", "index", i, sley_at(cells, i), -(1LL << 40), sizeof(float), 255U, 'k');
    }
)
/* clang-format on */

int main(void)
{
    sley_array cells = sley_create(float, 5);
    sley_must(report(cells.extent, cells));
    sley_must(sley_wait());
    puts("done");
    sley_destroy(&cells);
}
