#ifndef TESTS_TILE_KERNELS_H
#define TESTS_TILE_KERNELS_H
#include <sley/sley.h>
SLEY_SOURCE(tile_kernels)

static inline int pair_sum(sley_shared const int *row, int x, int apart)
{
    return row[x] + (x >= apart ? row[x - apart] : 0);
}

/* The running sums within each tile. */
SLEY_TILE_KERNEL(scan_tiles, (t), (96), inout(int, 1, cells), shared(int, rows, 2, 96), own(int, mine))
{
    int side = 0;
    sley_phase(x) {
        int cell = 0;
        if (!sley_inside())
            goto store;
        cell = sley_at(cells, sley_position(0));
    store:
        rows[0][x] = cell;
    }
    for (int apart = 1; apart < 96; apart *= 2, side = !side)
        sley_phase(x)
            rows[!side][x] = sley_mine(mine) = pair_sum(rows[side], x, apart);
    sley_phase(x) {
        if (!sley_inside())
            continue;
        sley_at(cells, 96 * t + x) = sley_mine(mine);
    }
}

SLEY_TILE_KERNEL(turn, (ty, tx), (8, 8), out(int, 2, to), in(int, 2, from), shared(int, block, 8, 9))
{
    sley_phase(y, x)
        if (8 * tx + y < sley_size(from, 0) && 8 * ty + x < sley_size(from, 1))
            block[y][x] = sley_at(from, 8 * tx + y, 8 * ty + x);
    sley_phase(y, x)
        if (sley_inside())
            sley_at(to, sley_position(0), sley_position(1)) = block[x][y];
}

/* Each thread notes where it is, and the launch counts those that are inside. */
SLEY_TILE_KERNEL(locate, (tz, ty, tx), (2, 3, 5), inout(int, 3, cells), value(int, shift), sum(int, threads),
                 own(sley_int2, pairs, 2), sum(int, inside))
{
    sley_phase(z, y, x) {
        sley_mine(pairs)[1].y += 100 * z + 10 * y + x;
        sley_contribute(threads, 1);
    }
    sley_phase(z, y, x) {
        sley_contribute(inside, sley_inside());
        if (sley_inside())
            sley_at(cells, sley_position(0) - shift, sley_position(1) - shift, sley_position(2) - shift) =
                1000 * (int)(100 * tz + 10 * ty + tx) + sley_mine(pairs)[1].y + sley_mine(pairs)[0].x;
    }
}

/* Halves each number until none of the tile's is above 1. The code between phases reads what they write. */
SLEY_TILE_KERNEL(count_halvings, (t), (1024), inout(int, 1, cells), inout(int, 1, rounds), shared(int, any, 1))
{
    int count = 0;
    for (;; count++) {
        sley_phase(x)
            if (x == 0)
                any[0] = 0;
        sley_phase(x) {
            switch (sley_at(cells, sley_position(0))) {
            case 0:
            case 1:
                break;
            default:
                sley_atomic_or(&any[0], 1);
            }
            sley_at(cells, sley_position(0)) /= 2;
        }
        if (!any[0])
            break;
    }
    if (count == 0)
        return;
    sley_phase(x)
        if (x == 1023)
            sley_at(rounds, t) = count;
}

/* Threads read an element again after another has changed it. */
SLEY_TILE_KERNEL(pass_through_view, (t), (64), inout(int, 1, cells), out(int, 1, seen))
{
    sley_phase(x)
        sley_at(cells, x) = x;
    sley_phase(x)
        sley_at(seen, x) = sley_at(cells, 0);
    sley_phase(x)
        if (x == 63)
            sley_at(cells, 0) = 7;
    sley_phase(x)
        if (x < 3)
            sley_at(seen, x) = sley_at(cells, 0);
}

#endif
