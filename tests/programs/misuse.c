/* Compiles as it is. Each -DMISTAKE=n makes one mistake that the host compiler must refuse. */
#include <sley/sley.h>

#ifndef MISTAKE
#define MISTAKE 0
#endif

#if MISTAKE == 1
#define STATEMENT sley_at(from, 0, i) = 1
#elif MISTAKE == 2
#define STATEMENT sley_at(to, i) = sley_at(from, i)
#elif MISTAKE == 3
#define STATEMENT clear(sley_row(from, 0))
#elif MISTAKE == 4
#define STATEMENT sley_at(to, i) = first(from)
#elif MISTAKE == 7
#define STATEMENT                \
    sley_in(int, 1) row = to;    \
    if (i)                       \
        row = sley_row(from, 0); \
    (void)row
#else
#define STATEMENT clear(to), sley_at(to, i) = first(to) + first(sley_row(from, i))
#endif

/* clang-format off */
SLEY_CODE(
    static inline void clear(sley_inout(int, 1) row) { sley_at(row, 0) = 0; }
    static inline int first(sley_in(int, 1) row) { return sley_at(row, 0); }
    SLEY_KERNEL(kernel, (i), out(int, 1, to), in(int, 2, from)) { STATEMENT; }
)
/* clang-format on */

#if MISTAKE == 8
typedef float triple[3];
SLEY_KERNEL(take_array, (i), value(triple, array))
{
}
#else
SLEY_KERNEL(take_const, (i), value(const float, number))
{
}
#endif

SLEY_RECORD(point, MISTAKE == 12 ? 24 : 8, field(float, pos, 2))

SLEY_KERNEL(use_records, (i), each(point, to), each_in(point, from))
{
#if MISTAKE == 10
    (void)sley_field(to, pos);
#elif MISTAKE == 11
    sley_field(from, pos[0]) = 1;
#else
    sley_field(to, pos[0]) = sley_field(from, pos[1]);
#endif
}

static inline float first_x(sley_const_records(point) all)
{
    return sley_field(sley_record(all, 0), pos[0]);
}

SLEY_KERNEL(use_all_records, (i), records(point, to), records_in(point, from))
{
    sley_field(sley_record(to, i), pos[1]) = first_x(to) + first_x(from);
#if MISTAKE == 14
    sley_field(sley_record(from, i), pos[1]) = 1;
#endif
}

SLEY_TILE_KERNEL(use_tile, (t), (8), log(sley_index, positions))
{
    sley_phase(x)
        sley_push(positions, sley_position(MISTAKE == 13 ? 1 : 0));
}

#if MISTAKE == 17
SLEY_BUNDLE(with_total, sum(int, total))
#endif
SLEY_BUNDLE(pair, pointer(int, to), pointer(const int, from))
SLEY_BUNDLE(eight, bundle(pair, a), bundle(pair, b), bundle(pair, c), bundle(pair, d))
SLEY_BUNDLE(thirty_two, bundle(eight, a), bundle(eight, b), bundle(eight, c), bundle(eight, d))

#if MISTAKE == 18
SLEY_KERNEL(use_bundles, (i), bundle(thirty_two, x), bundle(thirty_two, y), pointer(const int, z))
#else
SLEY_KERNEL(use_bundles, (i), bundle(thirty_two, x), pointer(const int, z))
#endif
{
    x.a.a.to[i] = x.d.d.from[i] + z[i];
#if MISTAKE == 15
    z[i] = 1;
#elif MISTAKE == 16
    x.a.a.to++;
#endif
}

int main(int argc, char **argv)
{
#if MISTAKE == 5
    return sley_valid(sley_create(int, 1, 1, 1, 1, 1, 1, 1, 1, 1));
#elif MISTAKE == 6
    return sley_valid(sley_wrap((void *)argv, argc));
#elif MISTAKE == 9
    return sley_fill(sley_wrap(*argv, argc), (double _Complex)1);
#else
    return sley_valid(sley_wrap(*argv, argc));
#endif
}
