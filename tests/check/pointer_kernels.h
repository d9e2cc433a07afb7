/* Mistakes that are made through pointers, and right code that looks like them. Each case has one line. */
#ifndef TESTS_POINTER_KERNELS_H
#define TESTS_POINTER_KERNELS_H
#include <sley/sley.h>
#include <string.h>
SLEY_SOURCE(pointer_kernels)

typedef struct body {
    char kind;
    double place, pull;
} body;

typedef struct span {
    const int *start;
    sley_index count;
} span;

typedef struct flags {
    unsigned low : 3, high : 4;
} flags;

static const int primes[] = {2, 3, 5, 7, 11};
static const int *const halves[] = {primes, primes + 3};

/* clang-format off */
/* NOLINTBEGIN: the mistakes are the point. */
#pragma GCC system_header
enum { LINE_OF_LAST = __LINE__ + 1 };
static inline int last_of(span all) { return all.start[all.count - 1]; }
static inline int *escape(int *volatile *to, int value) { int kept[2] = {value, value}; *to = kept; return *to; }

enum {
    COPY_OWN, READ_AT, WRITE_AT, THROUGH_STRUCT, THROUGH_INTEGER, BYTES_OF_OWN, BYTES_OF_NEXT, SAME_ELEMENT, READ_NEXT,
    ATOMIC_ONLY, ATOMIC_AND_PLAIN, COPY_BYTES, COPY_OVERLAPPING, MOVE_OVERLAPPING, LOCAL_AT, LOCAL_THROUGH, LOCAL_UNSET,
    TABLE_AT, TABLE_THROUGH, STRING_LENGTH, WRITE_CONSTANT, FOLLOW_NULL, FOLLOW_DEAD, MISALIGN, DIVIDE, UP_TO_END,
    SAME_VALUE, READ_UNUSED, ADD_TO_OWN, ROWS
};

enum { LINE_OF_CASES = __LINE__ + 6 };
SLEY_KERNEL(use_pointers, (i), pointer(int, to), pointer(const int, from), value(int, how), value(int, n))
{
    int local[4] = {1, 2, 3, 4}, unset[4], *volatile anywhere = NULL;
    char text[4] = "abc";
    switch (how) {
    case COPY_OWN: to[i] = from[i]; break;
    case READ_AT: to[i] = from[i == 2 ? n : i]; break;
    case WRITE_AT: to[i == 2 ? n : i] = 1; break;
    case THROUGH_STRUCT: to[i] = last_of((span){from + 1, n}); break;
    case THROUGH_INTEGER: to[i] = *(const int *)(((uintptr_t)from + 4 * n + 3) & ~(uintptr_t)3); break;
    case BYTES_OF_OWN: ((char *)to)[i] = (char)(i + 1); break;
    case BYTES_OF_NEXT: if (i == 1) to[3] = -1; else if (i == 4) ((char *)to)[13] = 5; break;
    case SAME_ELEMENT: if (i == 3 || i == 5) to[n] = 10 + (int)i; break;
    case READ_NEXT: to[i] = 100 + (i == 3 ? to[i + n] : 0); break;
    case ATOMIC_ONLY: sley_atomic_add(to + n, from[i]); break;
    case ATOMIC_AND_PLAIN: if (i == 0) to[1] = to[0]; else sley_atomic_add(to, 1); break;
    case COPY_BYTES: if (i == 0) memcpy(to, from + 1, n * sizeof *to); break;
    case COPY_OVERLAPPING: if (i == 0) memcpy(to + 1, to, n * sizeof *to); break;
    case MOVE_OVERLAPPING: if (i == 0) memmove(to + 1, to, n * sizeof *to); break;
    case LOCAL_AT: to[i] = local[n]; break;
    case LOCAL_THROUGH: anywhere = local + 1; anywhere[n] = 5; to[i] = local[3]; break;
    case LOCAL_UNSET: unset[1] = 8; to[i] = unset[n]; break;
    case TABLE_AT: to[i] = primes[n]; break;
    case TABLE_THROUGH: to[i] = halves[1][n]; break;
    case STRING_LENGTH: text[3] = (char)n; to[i] = (int)strlen(text); break;
    case WRITE_CONSTANT: ((int *)from)[i] = 1; break;
    case FOLLOW_NULL: to[i] = anywhere[n]; break;
    case FOLLOW_DEAD: to[i] = escape(&anywhere, n)[1]; break;
    case MISALIGN: to[i] = *(const int *)((const char *)from + n); break;
    case DIVIDE: to[i] = from[i] / n; break;
    case UP_TO_END: to[i] = 0; for (const int *at = from, *end = &from[n]; at != end; at++) to[i] += *at; break;
    case SAME_VALUE: to[0] = n; break;
    case READ_UNUSED: { const int old = to[i]; to[i] = n ? old + 1 : 7; } break;
    case ADD_TO_OWN: to[i] += 1; break;
    case ROWS: to[i] = ((const int (*)[4])from)[0][n]; break;
    }
}

SLEY_KERNEL(walk_row, (y), inout(int, 2, grid), value(int, first), value(int, count))
{
    int *const row = &sley_at(grid, y, first);
    for (int k = 0; k < count; k++)
        row[k] += 1;
}

enum { SET_PLACE, PULL, MOVE, COPY_WHOLE, USE_PULL, SET_BITS };

SLEY_KERNEL(use_bodies, (i), pointer(body, bodies), pointer(body, copies), pointer(flags, bits), value(int, how), value(int, n))
{
    body mine, next;
    switch (how) {
    case SET_PLACE: bodies[i].place = i; break;
    case PULL: mine = bodies[i]; next = bodies[(i + 1) % n]; mine.pull = next.place + 1; bodies[i] = mine; break;
    case MOVE: next = bodies[(i + 1) % n]; bodies[i].place = next.place + 10; break;
    case COPY_WHOLE: copies[i] = bodies[i]; break;
    case USE_PULL: next = copies[i]; bodies[i].place = next.pull; break;
    case SET_BITS: bits[i].low = 5; bits[i].high = bits[i].low + 1; break;
    }
}

SLEY_BUNDLE(field, pointer(const int, values), value(int, count))

SLEY_KERNEL(read_field, (i), out(int, 1, to), bundle(field, all))
{
    sley_at(to, i) = all.values[all.values[1] * all.count - 1];
}

enum { STAGE, STAGE_OUTSIDE, STAGE_WITHOUT_BARRIER, STAGE_TOO_FEW, STAGE_ACROSS_TILES };

SLEY_TILE_KERNEL(reverse_tiles, (t), (8), pointer(int, cells), value(int, how), shared(int, slots, 8))
{
    sley_phase(x) {
        if (how != STAGE_TOO_FEW || x > 0)
            slots[x + (how == STAGE_OUTSIDE)] = cells[8 * t + x];
        if (how == STAGE_WITHOUT_BARRIER && x == 2)
            slots[5] = -1;
    }
    sley_phase(x)
        cells[8 * (how == STAGE_ACROSS_TILES ? 0 : t) + x] = slots[7 - x];
}
/* NOLINTEND */
/* clang-format on */

#endif
