/* The smallest whole program: y += a * x, on the best device. */
#include <sley/sley.h>
#include <stdio.h>

/* clang-format off */
SLEY_CODE(
    SLEY_KERNEL(saxpy, (i), value(float, a), in(float, 1, x), inout(float, 1, y))
    {
        sley_at(y, i) += a * sley_at(x, i);
    }
)
/* clang-format on */

int main(void)
{
    sley_array x = sley_create(float, 1 << 20), y = sley_zeros(float, 1 << 20);
    sley_must(sley_fill(x, 1.5));
    sley_must(saxpy(y.extent, 2.0f, x, y));
    float last;
    sley_must(sley_get(&last, y, (1 << 20) - 1));
    printf("%g\n", last);
    sley_destroy(&x);
    sley_destroy(&y);
}
