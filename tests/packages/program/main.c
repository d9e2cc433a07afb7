/* Two files, each with a header of device code. The headers have one name, so that a build which mixes their texts up
 * can't find a kernel. */
#include "one/kernels.h"
#include "triple.h"

#include <stdio.h>

int main(void)
{
    int host[] = {1, 2};
    sley_array numbers = sley_wrap(host, 2);
    sley_must(add(numbers.extent, numbers, 10));
    sley_must(triple(numbers));
    sley_must(sley_destroy(&numbers));
    printf("%d %d\n", host[0], host[1]);
}
