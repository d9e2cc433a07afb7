/* The factors between the two stages of a Fourier transform that is taken as a matrix. */
#ifndef SLY_BACKEND_CPU_TWIDDLES_H
#define SLY_BACKEND_CPU_TWIDDLES_H

#include "backend/fft_library.h"

/* The row lies as the stage's one axis writes it. Its element k is turned by number * k / points of a circle, in the
 * transform's direction. */
void sly_twiddle_row(void *row, const sly_fft_shape *stage, sley_index number, sley_index points);

#endif
