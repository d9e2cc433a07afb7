/* Some work of each kind, for a profile. The last kernels are still queued at exit. The arguments are a number of
 * steps and, to leave the wrap plain, anything. */
#include <sley/sley.h>

#include <sys/wait.h>
#include <unistd.h>

enum { COUNT = 1 << 12, STEPS = 300 };

/* clang-format off */
SLEY_CODE(
    SLEY_KERNEL(advance, (i), inout(float, 1, places), in(float, 1, speeds))
    {
        sley_at(places, i) += sley_at(speeds, i);
    }

    SLEY_KERNEL(new, (i), out(float, 1, places)) /* a name that CUDA can't have */
    {
        sley_at(places, i) = 0;
    }
)
/* clang-format on */

int main(int argc, char **argv)
{
    static float host[COUNT];
    const int steps = argc > 1 ? (int)strtol(argv[1], NULL, 10) : STEPS;
    sley_array speeds = sley_wrap(host, COUNT), places = sley_create(float, COUNT), large = sley_create(char, 3 << 20);
    sley_sequence sequence;
    sley_queue queue;
    sley_must(sley_destroy(&large));
    if (argc < 3)
        sley_must(sley_make_resident(speeds));
    sley_must(sley_set_label(speeds, "\"a\\b\"\n\t\xc3\xa9\xff"));
    sley_must(sley_set_label(places, "places"));
    sley_must(new (places.extent, places));
    sley_must(advance(places.extent, places, speeds));
    sley_must(sley_fill(places, 1));
    sley_must(sley_scan(places, places, SLEY_SUM));
    sley_must(sley_copy(sley_slice(places, 0, 0, 8, 1), sley_slice(places, 0, 8, 8, 1)));
    sley_must(sley_get(&(float){0}, places, 0));
    sley_must(sley_begin_sequence());
    sley_must(advance(places.extent, places, speeds));
    sley_must(sley_end_sequence(&sequence));
    sley_must(sley_replay(sequence));
    sley_must(sley_destroy_sequence(&sequence));

    if (argc == 1 && fork() == 0)
        exit(EXIT_SUCCESS);
    (void)wait(NULL);

    sley_must(sley_create_queue(&queue));
    sley_must(sley_use_queue(queue));
    for (int k = 1; k < steps; k++)
        sley_must(advance(places.extent, places, speeds));
    sley_must(sley_destroy(&speeds));
    sley_must(sley_destroy(&places));
}
