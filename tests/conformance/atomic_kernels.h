#ifndef TESTS_ATOMIC_KERNELS_H
#define TESTS_ATOMIC_KERNELS_H
#include <sley/sley.h>
SLEY_SOURCE(atomic_kernels)

enum { ADD, MIN, MAX, EXCHANGE, SUM_OF_EXCHANGED, BY_RETRYING, AND, OR, XOR, CELLS };

/* Index i brings the number i + 1, times `unit`. */
#define ON_NUMBERS(T, at)                                                                      \
    const T number = (T)(i + 1) * unit;                                                        \
    sley_atomic_add(at(ADD), number);                                                          \
    sley_atomic_min(at(MIN), number);                                                          \
    sley_atomic_max(at(MAX), number);                                                          \
    sley_atomic_add(at(SUM_OF_EXCHANGED), sley_atomic_exchange(at(EXCHANGE), number));         \
    for (T seen = sley_atomic_load(at(BY_RETRYING)), old = seen + 1; old != seen && i < 64;) { \
        old = seen;                                                                            \
        seen = sley_atomic_compare_exchange(at(BY_RETRYING), old, old + 2);                    \
    }
#define ON_INTEGERS(T, at)                                            \
    ON_NUMBERS(T, at)                                                 \
    sley_atomic_and(at(AND), ~((T)1 << i % 20));                      \
    sley_atomic_or(at(OR), (T)1 << (8 * (int)sizeof(T) - 2 - i % 3)); \
    sley_atomic_xor(at(XOR), number);

#define IN_VIEW(k) &sley_at(cells, k)
#define IN_TILE(k) &tile[k]

/* The second half of the cells gets the same from one tile's shared array. */
#define CONTEND(T, operations)                                                                            \
    SLEY_TILE_KERNEL(contend_##T, (t), (100), inout(T, 1, cells), value(T, unit), shared(T, tile, CELLS)) \
    {                                                                                                     \
        sley_phase(x)                                                                                     \
            if (x < CELLS && t == 0)                                                                      \
                tile[x] = sley_at(cells, CELLS + x);                                                      \
        sley_phase(x) {                                                                                   \
            const sley_index i = sley_position(0);                                                        \
            {                                                                                             \
                operations(T, IN_VIEW)                                                                    \
            }                                                                                             \
            if (t == 0) {                                                                                 \
                operations(T, IN_TILE)                                                                    \
            }                                                                                             \
        }                                                                                                 \
        sley_phase(x)                                                                                     \
            if (x < CELLS && t == 0)                                                                      \
                sley_at(cells, CELLS + x) = tile[x];                                                      \
    }

CONTEND(int32_t, ON_INTEGERS)
CONTEND(uint32_t, ON_INTEGERS)
CONTEND(int64_t, ON_INTEGERS)
CONTEND(uint64_t, ON_INTEGERS)
CONTEND(float, ON_NUMBERS)
CONTEND(double, ON_NUMBERS)

SLEY_RECORD(bin, 4, field(char, tag), field(int, count), field(double, weight))

SLEY_KERNEL(deposit, (i), records(bin, bins), out(int, 1, tickets))
{
    sley_ref(bin) mine = sley_record(bins, i % sley_size(bins, 0));
    sley_at(tickets, i) = sley_atomic_add(&sley_field(mine, count), 1);
    sley_atomic_add(&sley_field(mine, weight), 0.5);
}

SLEY_KERNEL(add_to_all, (i), inout(float, 1, sums), value(float, term))
{
    sley_atomic_add(&sley_at(sums, i % sley_size(sums, 0)), term);
}

typedef struct event {
    sley_index index;
    float size;
} event;

SLEY_KERNEL(note_multiples, (i), value(int, of), log(event, events), sum(int, refused))
{
    if (i % of == 0 && !sley_push(events, (event){i, (float)i / 2}))
        sley_contribute(refused, 1);
}

#endif
