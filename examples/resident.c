/* An object that keeps a large array on the device, sized at run time, and processes it again and again. */
#include <sley/sley.h>
#include <stdio.h>
#include <stdlib.h>

/* clang-format off */
SLEY_CODE(
    SLEY_KERNEL(add, (i), inout(int, 1, cells), value(int, amount))
    {
        sley_at(cells, i) += amount;
    }
)
/* clang-format on */

struct tally {
    sley_array cells;
};

static sley_status tally_process(struct tally *tally)
{
    return add(tally->cells.extent, tally->cells, 14);
}

int main(int argc, char **argv)
{
    sley_index size = argc > 1 ? atoll(argv[1]) : 1000003; /* NOLINT(cert-err34-c) */
    struct tally tally = {sley_zeros(int, size)};

    for (int round = 0; round < 100; round++)
        sley_must(tally_process(&tally));
    sley_must(sley_wait());
    unsigned long long moved = sley_counter(SLEY_BYTES_TO_DEVICE) + sley_counter(SLEY_BYTES_TO_HOST);

    int first, last;
    sley_must(sley_get(&first, tally.cells, 0));
    sley_must(sley_get(&last, tally.cells, size - 1));
    printf("first %d, last %d, bytes moved %llu\n", first, last, moved);
    sley_destroy(&tally.cells);
}
