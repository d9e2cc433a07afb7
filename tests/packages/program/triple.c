#include "triple.h"
#include "two/kernels.h"

sley_status triple(sley_array numbers)
{
    return multiply(numbers.extent, numbers, 3);
}
