/* Kernels with mistakes, and correct ones that look like them. */
#ifndef TESTS_FAULTY_KERNELS_H
#define TESTS_FAULTY_KERNELS_H
#include <sley/sley.h>
SLEY_SOURCE(faulty_kernels)

enum { LINE_OF_SUM = __LINE__ + 3, LINE_OF_READ = __LINE__ + 9, LINE_OF_WRITE };
SLEY_KERNEL(add_up, (i), inout(int, 0, total), in(int, 1, terms))
{
    sley_at(total) += sley_at(terms, i);
}

SLEY_KERNEL(gather, (i), inout(int, 1, to), in(int, 1, from), value(int, reader), value(int, step))
{
    const sley_index source = i == reader ? i + step : i;
    const int value = sley_at(from, source);
    sley_at(to, i) = value + 1;
}

SLEY_KERNEL(write_some, (y, x), out(unsigned char, 2, grid), value(int, skipped), value(int, number))
{
    if (y * sley_size(grid, 1) + x != skipped)
        sley_at(grid, y, x) = (unsigned char)number;
}

SLEY_KERNEL(write_rows, (y, x), out(int, 2, grid), value(int, columns))
{
    sley_global int *const row = x == 0 ? &sley_at(grid, y, 0) : NULL;
    for (int k = 0; row && k < columns; k++)
        row[k] = -1;
}

SLEY_KERNEL(accumulate, (i), out(float, 1, sums))
{
    sley_at(sums, i) += 1;
}

SLEY_KERNEL(clamp, (i), inout(int, 1, cells), value(int, least))
{
    sley_at(cells, i) = sley_at(cells, i) > least ? sley_at(cells, i) : least;
}

SLEY_KERNEL(pass_on, (i), out(int, 1, to), inout(int, 1, from))
{
    sley_at(to, i) = sley_at(from, i);
}

typedef struct body {
    char kind;
    double place, pull;
} body;

enum { PULL, MOVE, COUNT_VISITS };

SLEY_KERNEL(interact, (i), inout(body, 1, bodies), value(int, what))
{
    const sley_index next = (i + 1) % sley_size(bodies, 0);
    if (what == PULL)
        sley_at(bodies, i).pull = sley_at(bodies, next).place + 1;
    else if (what == MOVE)
        sley_at(bodies, i).place = sley_at(bodies, next).place + 1;
    else
        sley_at(bodies, 0).kind++;
}

SLEY_KERNEL(place_bodies, (i), out(body, 1, bodies))
{
    sley_at(bodies, i).place = (double)i;
}

SLEY_KERNEL(copy_bodies, (i), out(body, 1, to), in(body, 1, from))
{
    sley_at(to, i) = sley_at(from, i);
}

SLEY_KERNEL(measure, (i), out(double, 1, result), in(body, 1, bodies), value(bool, uses_pull))
{
    sley_at(result, i) = uses_pull ? sley_at(bodies, i).pull : sley_at(bodies, i).place;
}

SLEY_RECORD(atom, 4, field(short, kind), field(double, place), field(double, pull))

SLEY_KERNEL(attract, (i), records(atom, atoms), value(int, what))
{
    sley_const_ref(atom) next = sley_record(atoms, (i + 1) % sley_size(atoms, 0));
    if (what == PULL)
        sley_field(sley_record(atoms, i), pull) = sley_read(atom, next).place + 1;
    else
        sley_field(sley_record(atoms, i), place) = sley_field(next, place) + 1;
}

SLEY_KERNEL(nudge, (i), each(atom, one))
{
    sley_field(one, pull) += 1;
}

enum { IF_ZERO, IF_BELOW, BORROW, ATOMIC_AND_PLAIN };

SLEY_KERNEL(meddle, (i), inout(float, 1, cells), value(int, how))
{
    if (how == IF_ZERO && sley_at(cells, i) == 0)
        sley_at(cells, i) = 1;
    if (how == IF_BELOW)
        sley_at(cells, i) = sley_at(cells, i) > 5 ? sley_at(cells, i) : 5;
    if (how == BORROW) {
        sley_at(cells, 0) += 1;
        sley_at(cells, 0) -= 1;
    }
    if (how == ATOMIC_AND_PLAIN && i == 0)
        sley_at(cells, 1) = sley_at(cells, 0);
    else if (how == ATOMIC_AND_PLAIN)
        sley_atomic_add(&sley_at(cells, 0), 1);
}

enum { NO_MISTAKE, ADD_TO_SHARED, READ_EARLY, READ_UNWRITTEN, WRITE_ONE_ELEMENT, READ_OTHER_TILE };

enum { LINE_OF_PHASE = __LINE__ + 3 };
SLEY_TILE_KERNEL(cooperate, (t), (8), inout(int, 1, cells), value(int, mistake), shared(int, slots, 9))
{
    sley_phase(x) {
        slots[x] = x + 1;
        if (mistake == ADD_TO_SHARED)
            slots[8] += 1;
        if (mistake == READ_EARLY)
            sley_at(cells, 8 * t + x) = slots[7 - x];
        sley_at(cells, 8 * t + (mistake == WRITE_ONE_ELEMENT ? 0 : x)) += 1;
    }
    sley_phase(x) {
        const sley_index other = mistake == READ_OTHER_TILE ? 8 * (1 - t) : 8 * t + 7 - x;
        if (x < 4)
            sley_at(cells, 8 * t + x) += slots[mistake == READ_UNWRITTEN ? 8 : 7 - x] + sley_at(cells, other);
    }
}

#endif
