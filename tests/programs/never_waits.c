/* Launches a kernel that prints and, with an argument, fails its assertion. It then exits without a wait. */
#include <sley/sley.h>
#include <stdio.h>

/* clang-format off */
SLEY_CODE(
    SLEY_KERNEL(greet, (i), value(int, number))
    {
        printf("index %d has %d\n", (int)i, number);
    }

    SLEY_KERNEL(insist, (i), value(int, number))
    {
        (void)sley_assert(number == 1);
    }
)
/* clang-format on */

int main(int argc, char **argv)
{
    sley_queue queue;
    (void)argv;
    sley_must(greet(sley_dims(1), argc));
    sley_must(sley_create_queue(&queue));
    sley_must(sley_use_queue(queue));
    sley_must(insist(sley_dims(1), argc));
}
