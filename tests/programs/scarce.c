/* scarce [stack KIB | fibre | pool]: fills, launches, copies and sorts on the CPU, and checks the results. It does so
 * on the main thread, on one with that much stack, or on a fibre; or it checks that destroyed arrays leave memory free.
 */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include <sley/sley.h>

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

enum { SIDE = 512, COUNT = SIDE * SIDE };

/* clang-format off */
/* The largest tile that the limits allow: 2 MiB. */
SLEY_TILE_KERNEL(spread, (t), (1024), inout(int, 1, x), own(int, a, 128), own(int, b, 128), own(int, c, 128),
                 own(int, d, 128))
{
    sley_phase(k)
        sley_mine(a)[k % 128] = sley_mine(b)[k % 127] = sley_mine(c)[k % 125] = sley_mine(d)[k % 123] = 1;
    sley_phase(k)
        for (int j = 0; j < 128; j++)
            sley_at(x, sley_position(0)) += sley_mine(a)[j] + sley_mine(b)[j] + sley_mine(c)[j] + sley_mine(d)[j];
}
/* clang-format on */

SLEY_KERNEL(number, (i), inout(int, 1, x), sum(int64_t, total))
{
    sley_contribute(total, sley_at(x, i));
    sley_at(x, i) = (int)i;
}

static bool is_right;

static void work(void)
{
    sley_array x = sley_create(int, COUNT), y = sley_create(int, COUNT), total = sley_create(int64_t, 1);
    int64_t sum;
    int before, after;
    sley_must(sley_fill(x, 1));
    sley_must(spread(sley_dims(COUNT / 16), x));
    sley_must(number(x.extent, x, total));
    sley_must(
        sley_copy(sley_reshape(y, sley_dims(SIDE, SIDE)), sley_transpose(sley_reshape(x, sley_dims(SIDE, SIDE)))));
    sley_must(sley_get(&before, y, 1));
    sley_must(sley_sort(y));
    sley_must(sley_get(&after, y, 1));
    sley_must(sley_get(&sum, total, 0));
    is_right = sum == COUNT + 4 * (COUNT / 16) && before == SIDE && after == 1;
    sley_must(sley_destroy(&x));
    sley_must(sley_destroy(&y));
    sley_must(sley_destroy(&total));
}

static void *work_on_thread(void *unused)
{
    work();
    return unused;
}

static void use_thread(size_t stack_bytes)
{
    pthread_attr_t attributes;
    pthread_t thread;
    if (pthread_attr_init(&attributes) == 0 && pthread_attr_setstacksize(&attributes, stack_bytes) == 0 &&
        pthread_create(&thread, &attributes, work_on_thread, NULL) == 0)
        pthread_join(thread, NULL);
}

static void use_fibre(void)
{
    static char stack[64 << 10];
    static ucontext_t fibre, caller;
    getcontext(&fibre);
    fibre.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    fibre.uc_link = &caller;
    makecontext(&fibre, work, 0);
    swapcontext(&caller, &fibre);
}

/* For a cap of 512 MiB. The arrays come to more than that, and no two have one size. */
static void use_pool(void)
{
    is_right = true;
    for (sley_index mib = 8; is_right && mib < 64; mib += 2) {
        sley_array bytes = sley_create(char, mib << 20);
        sley_must(sley_destroy(&bytes));
        void *volatile mine = malloc(300 << 20);
        is_right = mine != NULL;
        free(mine);
    }
}

int main(int argc, char **argv)
{
    sley_must(sley_use_device("cpu"));
    if (argc == 1)
        work();
    else if (argc == 3)
        use_thread(strtoul(argv[2], NULL, 10) << 10);
    else if (strcmp(argv[1], "fibre") == 0)
        use_fibre();
    else
        use_pool();
    return !is_right;
}
