#include "backend/cpu/transpose.h"

#include "base/util.h"

enum { VECTOR = SLY_TRANSPOSE_PADDING }; /* bytes: what every processor has */

typedef unsigned char vector __attribute__((vector_size(VECTOR)));

#ifdef __clang__
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (vector){__VA_ARGS__})
#endif

/* Byte k of the items of one half of two vectors, interleaved. */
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

/* The part of a square that is wanted, in items of the destination. */
typedef struct square {
    int item_size, width, height;
} square;

SLEY_INLINE_ void store_ends(char *to, const char *from, int bytes, size_t word)
{
    memcpy(to, from, word);
    memcpy(to + bytes - word, from + bytes - word, word);
}

/* Two bytes or more. */
SLEY_INLINE_ void store_start(char *to, vector row, int bytes)
{
    SLY_ASSUME(bytes >= 2);
    if (bytes == VECTOR)
        memcpy(to, &row, VECTOR);
    else if (bytes >= 8)
        store_ends(to, (const char *)&row, bytes, 8);
    else if (bytes >= 4)
        store_ends(to, (const char *)&row, bytes, 4);
    else
        store_ends(to, (const char *)&row, bytes, 2);
}

/* Interleaving the upper rows of a square with the lower, once for each bit of its size, transposes it. */
SLEY_INLINE_ void transpose_square(char *to, sley_index to_stride, const char *from, sley_index from_stride,
                                   square part)
{
    const int item_size = part.item_size, count = VECTOR / item_size;
    vector rows[VECTOR], mixed[VECTOR];
#pragma GCC unroll 16
    for (int k = 0; k < count; k++)
        memcpy(&rows[k], from + (k < part.width ? k : 0) * from_stride, VECTOR);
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
    for (int k = 0; k < count; k++) {
        if (k == part.height)
            return;
        store_start(to + k * to_stride, rows[k], part.width * item_size);
    }
}

/* The last square on each axis is moved back to fit. */
SLEY_INLINE_ void transpose_squares(char *to, const char *from, sly_cpu_loop row, sly_cpu_loop column, square part)
{
    for (sley_index next_y = 0; next_y < column.size; next_y += part.height) {
        for (sley_index next_x = 0; next_x < row.size; next_x += part.width) {
            const sley_index x = sly_min(next_x, row.size - part.width), y = sly_min(next_y, column.size - part.height);
            transpose_square(to + y * column.to + x * part.item_size, column.to,
                             from + x * row.from + y * part.item_size, row.from, part);
        }
    }
}

/* Whole sides get loops of their own, in which they are constants. */
SLEY_INLINE_ void transpose_items(char *to, const char *from, sly_cpu_loop row, sly_cpu_loop column, int item_size)
{
    const int count = VECTOR / item_size, height = (int)sly_min(column.size, count);
    if (row.size < count)
        transpose_squares(to, from, row, column, (square){item_size, (int)row.size, height});
    else if (height < count)
        transpose_squares(to, from, row, column, (square){item_size, count, height});
    else
        transpose_squares(to, from, row, column, (square){item_size, count, count});
}

bool sly_can_transpose(sly_cpu_loop row, sly_cpu_loop column, sley_index item_size, bool is_padded)
{
    if (item_size >= VECTOR || row.to != item_size || column.from != item_size)
        return false;
    const sley_index count = VECTOR / item_size, width = sly_min(row.size, count), height = sly_min(column.size, count);
    return width > 1 && width * height >= 2 * count && (height == count || is_padded);
}

void sly_transpose_matrix(char *to, const char *from, sly_cpu_loop row, sly_cpu_loop column, sley_index item_size)
{
    if (item_size == 1)
        transpose_items(to, from, row, column, 1);
    else if (item_size == 2)
        transpose_items(to, from, row, column, 2);
    else if (item_size == 4)
        transpose_items(to, from, row, column, 4);
    else
        transpose_squares(to, from, row, column, (square){8, 2, 2});
}
