/* The CPU's step of a radix sort: it splits a range by one byte of its keys, from one side to the other. */
#ifndef SLY_ALGORITHM_SORT_SPLIT_H
#define SLY_ALGORITHM_SORT_SPLIT_H

#include "algorithm/sort/sort.h"

enum { SLY_DIGITS = 256 };

typedef struct sly_sides {
    char *memory[2][2]; /* the operands, then the spares; of each, the keys and the values */
    sley_index size[2];
    int array_count;
    sly_key_order order;
} sly_sides;

/* Digits, in the keys' order, for the values of their highest two bytes. */
typedef struct sly_prefixes {
    uint8_t digit[SLY_DIGITS * SLY_DIGITS];
    uint8_t shared_bytes[SLY_DIGITS]; /* how many of those two all the keys with a digit have in common */
} sly_prefixes;

typedef struct sly_split {
    const sly_sides *sides;
    int from, byte;
    sley_index bytes_moved;       /* by all threads, which decides how stores treat the caches */
    const sly_prefixes *prefixes; /* if not NULL, they give the digits, and `byte` is the highest */
} sly_split;

void sly_count_digits(sley_index counts[SLY_DIGITS], const sly_split *split, sly_range numbers);

/* The elements with each digit go, in order, to its start and on. */
void sly_move_by_digits(const sley_index starts[SLY_DIGITS], const sly_split *split, sly_range numbers);

#endif
