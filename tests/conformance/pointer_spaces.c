/* One helper takes pointers to locals, tables, shared arrays and elements, whether or not it is known which. */
#include "support.h"

enum { THREADS = 8, TILES = 3 };

/* clang-format off */
SLEY_CODE(
    typedef struct { int count; unsigned low : 5, high : 9; float weights[2]; } item;
    typedef struct { const item *from; item *to; } route;
    static const item stock[] = {{100, 1, 2, {0.5F, 1.5F}}, {200, 3, 4, {2.5F, 3.5F}}};

    static inline void deliver(route way)
    {
        item moved = *way.from;
        moved.high = (moved.high + way.to->low) & 511U;
        moved.count += way.to->count;
        *way.to = moved;
        way.to->low++;
        memcpy(way.to->weights, &way.from->weights[1], sizeof(float));
    }

    static inline int weigh(const item *one)
    {
        return one->count + 1000 * one->low + 30000 * one->high + (int)(2 * one->weights[0]);
    }

    SLEY_TILE_KERNEL(größe_wählen, (t), (8), inout(item, 1, items), out(int, 1, sums), shared(item, near, 8),
                     shared(int, tally, 2), own(item, mine))
    {
        sley_phase(x) {
            near[7 - x] = (item){x, 7, 8, {4, 5}};
            if (x < 2)
                tally[x] = 0;
        }
        sley_phase(x) {
            const sley_index i = sley_position(0);
            item local = {(int)i, 9, 10, {6, 7}};
            item *const places[] = {&local, &near[x], &sley_at(items, i), &sley_mine(mine)};
            for (int k = 0; k < 4; k++)
                deliver((route){(x + k) % 3 ? places[(x + k + 1) % 4] : &stock[k % 2], places[(x + k) % 4]});
            deliver((route){stock, &local});
            deliver((route){&local, &near[x]});
            deliver((route){&near[x], &sley_at(items, i)});
            sley_at(sums, i) = weigh(&local) + weigh(places[x % 4]) + (places[t] == &near[x]);
            sley_atomic_add(x % 2 ? &tally[x / 4] : &sley_at(sums, i), x);
        }
        sley_phase(x)
            sley_at(sums, sley_position(0)) += weigh(&near[7 - x]) + weigh(&sley_mine(mine)) + tally[x % 2];
    }
)
/* clang-format on */

static void run_on(const char *device, int *sums)
{
    assert_ok(sley_use_device(device));
    sley_array items = sley_zeros(item, THREADS * TILES), results = sley_wrap(sums, THREADS * TILES);
    assert_ok(größe_wählen(items.extent, items, results));
    destroy_all(items, results);
}

TEST(a_pointer_may_be_to_any_space)
{
    int expected[THREADS * TILES] = {0}, got[THREADS * TILES] = {0};
    run_on("cpu", expected);
    run_on(NULL, got);
    assert_int_not_equal(expected[0], expected[1]);
    assert_memory_equal(got, expected, sizeof got);
}

RUN_TESTS(CASE(a_pointer_may_be_to_any_space))
