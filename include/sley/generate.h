/* Fills whose elements differ. They give the same bits on every device, in row-major order. */
#ifndef SLEY_GENERATE_H
#define SLEY_GENERATE_H

#include <sley/array.h>

/** Sets element k to start + k * step, converted as by sley_copy. For integers, start and step must be whole. */
SLEY_API_ sley_status sley_iota(sley_array array, double start, double step);

/** Fills with the successive draws of sley_random_stream(seed, 0): a float or a double in [0, 1), a 64-bit integer, or
 * the low bits of a 32-bit one. */
SLEY_API_ sley_status sley_fill_random(sley_array array, uint64_t seed);

#endif
