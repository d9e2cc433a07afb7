/* sly_key_of for many adjacent numbers of `size` bytes, with the CPU's widest vectors. */
#ifndef SLY_ALGORITHM_SORT_KEY_BYTES_H
#define SLY_ALGORITHM_SORT_KEY_BYTES_H

#include "algorithm/keys.h"

/* One byte of each key. */
void sly_find_key_bytes(uint8_t *restrict bytes, const char *numbers, sley_index count, sley_index size, int byte,
                        const sly_key_order *order);

void sly_find_keys(uint64_t *restrict keys, const char *numbers, sley_index count, sley_index size,
                   const sly_key_order *order);

uint64_t sly_least_key(const char *numbers, sley_index count, sley_index size, const sly_key_order *order);

#endif
