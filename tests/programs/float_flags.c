/* Prints x * x - x * x, which is 0 unless a multiply-add is fused. -DLATE defines SLEY_EXACT too late. */
#include <sley/sley.h>

#include <stdio.h>

#ifdef LATE
#define SLEY_EXACT
#endif

SLEY_KERNEL(cancel, (i), out(double, 1, result), value(double, x))
{
    sley_at(result, i) = x * x - (x + (double)i) * x;
}

int main(void)
{
    double result = 1;
    sley_must(sley_use_device("cpu"));
    sley_array wrapped = sley_wrap(&result, 1);
    sley_must(cancel(wrapped.extent, wrapped, 0.1));
    sley_must(sley_destroy(&wrapped));
    printf("%g\n", result);
    return 0;
}
