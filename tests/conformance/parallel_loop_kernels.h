#ifndef TESTS_PARALLEL_LOOP_KERNELS_H
#define TESTS_PARALLEL_LOOP_KERNELS_H
#include <assert.h>
#include <math.h>
#include <sley/sley.h>
SLEY_SOURCE(parallel_loop_kernels)

static inline float largest(sley_in(float, 1) row)
{
    float top = -INFINITY;
    sley_for(k, 0, sley_size(row, 0), maximum(top))
        top = fmaxf(top, sley_at(row, k));
    return top;
}

/* The numbers are whole, so every order gives the same sums. */
SLEY_KERNEL(centre, (r), inout(float, 2, y), inout(int, 1, calls), in(float, 2, x))
{
    const float top = largest(sley_row(x, r));
    float total = 1;
    sley_for(k, 0, sley_size(x, 1), sum(total))
        total += sley_at(y, r, k) = top - sley_at(x, r, k);
    sley_for(k, 0, sley_size(x, 1))
        sley_at(y, r, k) += total;
    sley_at(calls, r) += 1;
}

SLEY_KERNEL(summarise, (r), out(int64_t, 2, facts), in(int, 1, start), in(int, 1, entry), sum(int64_t, all))
{
    int64_t total = 5;
    short least = 100;
    unsigned most = 0;
    double halves = 0;
    sley_for(k, sley_at(start, r), sley_at(start, r + 1), sum(total), minimum(least), maximum(most), sum(halves)) {
        const int value = sley_at(entry, k);
        total -= value;
        if (value < least)
            least = (short)value;
        if (value < 0)
            continue;
        most = (unsigned)value > most ? (unsigned)value : most;
        halves += value / 2.0;
    }
    sley_at(facts, r, 0) = total;
    sley_at(facts, r, 1) = least;
    sley_at(facts, r, 2) = most;
    sley_at(facts, r, 3) = (int64_t)(2 * halves);
    sley_contribute(all, total);
}

SLEY_KERNEL(add_rows, (i, j), out(int, 2, c), in(int, 1, start), in(int, 1, column), in(int, 2, b))
{
    int total = 1;
    sley_for(k, sley_at(start, i), sley_at(start, i + 1), sum(total))
        total += sley_at(b, sley_at(column, k), j);
    sley_at(c, i, j) = total;
}

/* Each step reads what other threads of the group have written. */
SLEY_KERNEL(mirror, (r), inout(int, 2, a), inout(int, 2, b), inout(int, 1, tickets), sum(int, turns))
{
    const sley_index n = sley_size(a, 1);
    const int ticket = sley_atomic_add(&sley_at(tickets, r), 3);
    int *const first = &sley_at(a, r, 0);
    for (*first = 0; *first < 2; *first += 1) {
        sley_for(k, 0, n)
            sley_at(b, r, n - 1 - k) = sley_at(a, r, k) + ticket;
        sley_for(k, 1, n) {
            sley_at(a, r, k) = sley_at(b, r, k) + sley_at(b, r, n - 1);
            sley_contribute(turns, 1);
        }
    }
}

SLEY_KERNEL(bilinear, (b), out(int, 1, result), out(int, 2, products), in(int, 3, m), in(int, 1, x))
{
    int total = 0;
    sley_for(y, 0, sley_size(m, 1), sum(total)) {
        int product = 0;
        sley_for(k, 0, sley_size(m, 2), sum(product))
            product += sley_at(m, b, y, k) * sley_at(x, k);
        sley_at(products, b, y) = product;
        total += product * (int)y;
    }
    sley_at(result, b) = total;
}

SLEY_KERNEL(sum_columns, (c), out(int, 1, totals), in(int, 2, x), sum(int, all))
{
    int total = 0;
    sley_for(r, 0, sley_size(x, 0), sum(total))
        total += sley_at(x, r, c);
    sley_at(totals, c) = total;
    sley_contribute(all, total);
}

/* Every column has a zero. A thread that hadn't seen one would read far out of bounds. */
SLEY_KERNEL(after_first_zero, (c), out(int, 1, result), in(int, 2, x), value(int, none))
{
    sley_index first = none;
    sley_for(r, 0, sley_size(x, 0), minimum(first))
        if (sley_at(x, r, c) == 0 && r < first)
            first = r;
    while (sley_at(x, first, c) == 0)
        first++;
    sley_at(result, c) = sley_at(x, first, c);
}

SLEY_KERNEL(count_pairs, (y, x), out(int, 2, count), in(int, 1, entry))
{
    int found = 0;
    sley_for(k, y, sley_size(entry, 0), sum(found))
        found += sley_at(entry, k) == x;
    sley_at(count, y, x) = found;
}

/* Its turns are independent, but each thread has its own copy of the array. */
SLEY_KERNEL(through_local, (r), out(int, 1, result), in(int, 2, x))
{
    int squares[40], total = 0;
    sley_for(k, 0, 40)
        squares[k] = sley_at(x, r, k) * sley_at(x, r, k);
    sley_for(k, 0, 40, sum(total))
        total += squares[39 - k] * (int)k;
    sley_at(result, r) = total;
}

/* Generated code numbers the variables that share a name, and has numbered variables of its own for each loop. */
SLEY_KERNEL(sum_windows, (r), out(int, 1, result), in(int, 2, x))
{
    const sley_index n = sley_size(x, 1);
    int total = 0;
    sley_for(next, 0, r < 3 ? r : n, sum(total))
        total += sley_at(x, r, next);
    sley_for(turn, r == 4 ? 1 : 0, n, sum(total))
        total += 2 * sley_at(x, r, turn);
    const int next = 3, turn = 4;
    sley_for(k, 0, n, sum(total))
        total += next * turn * sley_at(x, r, k);
    sley_at(result, r) = total;
}

/* One maximum starts as NaN, and the other's update would overflow if it started at the least int. */
SLEY_KERNEL(largest_multiples, (r), out(int, 2, result), in(int, 2, x), value(int, of))
{
    float multiple = NAN;
    int any = -1;
    sley_for(k, 0, sley_size(x, 1), maximum(multiple), maximum(any)) {
        if (sley_at(x, r, k) % of == 0)
            multiple = fmaxf(multiple, (float)sley_at(x, r, k));
        if (sley_at(x, r, k) - any > 0)
            any = sley_at(x, r, k);
    }
    sley_at(result, r, 0) = isnan(multiple) ? -1 : (int)multiple;
    sley_at(result, r, 1) = any;
}

SLEY_KERNEL(subtract_first, (r), out(int, 2, y), in(int, 2, x))
{
    const int first = sley_at(x, r, 0);
    sley_for(k, 0, sley_size(x, 1))
        sley_at(y, r, k) = sley_at(x, r, k) - first;
}

SLEY_KERNEL(mark_either, (r), inout(int, 1, marks), out(int, 1, result))
{
    int local = 1, total = 0, *const mark = r % 2 ? &local : &sley_at(marks, r);
    *mark += 4;
    sley_for(k, 0, 100, sum(total))
        total += local;
    sley_at(result, r) = total;
}

SLEY_KERNEL(all_positive, (r), inout(int, 1, result), in(int, 2, x))
{
    int total = 0;
    sley_for(k, 0, sley_size(x, 1), sum(total)) {
        assert(sley_at(x, r, k) >= 0);
        total += 1;
    }
    sley_at(result, r) = total;
}

#endif
