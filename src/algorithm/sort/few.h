/* The last step of a sort on the CPU, for a handful of keys. */
#ifndef SLY_ALGORITHM_SORT_FEW_H
#define SLY_ALGORITHM_SORT_FEW_H

#include <stdbool.h>
#include <stdint.h>

enum { SLY_FEW = 48 };

/* Gives the positions of up to SLY_FEW keys, from the least to the greatest. Equal ones keep their order. */
void sly_order_few(uint8_t *order, const uint64_t *keys, int count, bool is_nearly_sorted);

#endif
