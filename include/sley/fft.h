/* Discrete Fourier transforms of any length, as NumPy defines them, by the device's library. If that is missing they
 * give SLEY_ERROR_UNSUPPORTED, and name the package to install. sley/reduce.h says what all algorithms have in common,
 * and docs/linear-algebra.md is the guide. */
#ifndef SLEY_FFT_H
#define SLEY_FFT_H

#include <sley/array.h>

/** Transforms along the listed axes, as in sley_dims(0, 2), and any others are a batch. `to` and `from` have one extent
 * and one complex type, and may be the same view. The exponent is negative, and the sums are not scaled. */
SLEY_API_ sley_status sley_fft(sley_array to, sley_array from, sley_extent axes);

/** The inverse: the exponent is positive, and the sums are divided by their number of terms. */
SLEY_API_ sley_status sley_ifft(sley_array to, sley_array from, sley_extent axes);

/** As sley_fft, from floats or doubles to complex numbers of that precision. Along the last axis of the list, `to` has
 * only the first n / 2 + 1 of the n frequencies, whose conjugates are the rest. */
SLEY_API_ sley_status sley_rfft(sley_array to, sley_array from, sley_extent axes);

/** The inverse of sley_rfft, where `to` gives n. It ignores what would make the result complex, and keeps `from`. */
SLEY_API_ sley_status sley_irfft(sley_array to, sley_array from, sley_extent axes);

#endif
