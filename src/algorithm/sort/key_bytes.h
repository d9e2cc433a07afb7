/* One byte of each key of a sort, found with the CPU's widest vectors. */
#ifndef SLY_ALGORITHM_SORT_KEY_BYTES_H
#define SLY_ALGORITHM_SORT_KEY_BYTES_H

#include "algorithm/keys.h"

/* That byte of sly_key_of, for numbers of `size` bytes. */
void sly_find_key_bytes(uint8_t *restrict bytes, const char *numbers, sley_index count, sley_index size, int byte,
                        const sly_key_order *order);

#endif
