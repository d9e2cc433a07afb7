#include "backend/cpu/turn.h"

#include "base/util.h"

enum { VECTOR = 16 }; /* bytes: what every processor has */

typedef unsigned char vector __attribute__((vector_size(VECTOR)));

#ifdef __clang__
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (vector){__VA_ARGS__})
#endif

/* Byte k of the items of one half of two vectors, taken in turns. */
#define BYTE(k, size, half) ((k) / (size) % 2 * VECTOR + (half)*VECTOR / 2 + (k) / (2 * (size)) * (size) + (k) % (size))
#define FOUR_BYTES(k, ...) \
    BYTE(k, __VA_ARGS__), BYTE((k) + 1, __VA_ARGS__), BYTE((k) + 2, __VA_ARGS__), BYTE((k) + 3, __VA_ARGS__)
#define INTERLEAVE(a, b, ...)                                                                         \
    SHUFFLE(a, b, FOUR_BYTES(0, __VA_ARGS__), FOUR_BYTES(4, __VA_ARGS__), FOUR_BYTES(8, __VA_ARGS__), \
            FOUR_BYTES(12, __VA_ARGS__))
#define INTERLEAVE_ANY(a, b, size, half)       \
    ((size) == 1   ? INTERLEAVE(a, b, 1, half) \
     : (size) == 2 ? INTERLEAVE(a, b, 2, half) \
     : (size) == 4 ? INTERLEAVE(a, b, 4, half) \
                   : INTERLEAVE(a, b, 8, half))

/* Interleaving the upper rows of a square with the lower, once for each bit of its size, transposes it. */
SLEY_INLINE_ void turn_square(char *to, sley_index to_stride, const char *from, sley_index from_stride, int item_size)
{
    const int count = VECTOR / item_size;
    vector rows[VECTOR], mixed[VECTOR];
#pragma GCC unroll 16
    for (int k = 0; k < count; k++)
        memcpy(&rows[k], from + k * from_stride, VECTOR);
#pragma GCC unroll 4
    for (int round = 0; round < __builtin_ctz((unsigned)count); round++) {
#pragma GCC unroll 16
        for (int k = 0; k < count; k++)
            mixed[k] = k % 2 ? INTERLEAVE_ANY(rows[k / 2], rows[(k + count) / 2], item_size, 1)
                             : INTERLEAVE_ANY(rows[k / 2], rows[(k + count) / 2], item_size, 0);
#pragma GCC unroll 16
        for (int k = 0; k < count; k++)
            rows[k] = mixed[k];
    }
#pragma GCC unroll 16
    for (int k = 0; k < count; k++)
        memcpy(to + k * to_stride, &rows[k], VECTOR);
}

/* The last square on each axis is moved back to fit. */
SLEY_INLINE_ void turn_squares(char *to, const char *from, sly_cpu_loop row, sly_cpu_loop column, int item_size)
{
    const sley_index count = VECTOR / item_size;
    for (sley_index next_y = 0; next_y < column.size; next_y += count) {
        for (sley_index next_x = 0; next_x < row.size; next_x += count) {
            const sley_index x = sly_min(next_x, row.size - count), y = sly_min(next_y, column.size - count);
            turn_square(to + y * column.to + x * item_size, column.to, from + x * row.from + y * item_size, row.from,
                        item_size);
        }
    }
}

bool sly_can_turn(sly_cpu_loop row, sly_cpu_loop column, sley_index item_size)
{
    return item_size < VECTOR && row.to == item_size && column.from == item_size &&
           sly_min(row.size, column.size) * item_size >= VECTOR;
}

void sly_turn(char *to, const char *from, sly_cpu_loop row, sly_cpu_loop column, sley_index item_size)
{
    if (item_size == 1)
        turn_squares(to, from, row, column, 1);
    else if (item_size == 2)
        turn_squares(to, from, row, column, 2);
    else if (item_size == 4)
        turn_squares(to, from, row, column, 4);
    else
        turn_squares(to, from, row, column, 8);
}
