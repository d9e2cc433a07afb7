#include <sley/sley.h>
SLEY_SOURCE(kernels)

SLEY_KERNEL(multiply, (i), inout(int, 1, numbers), value(int, operand))
{
    sley_at(numbers, i) *= operand;
}
