/* The first three levels of a sum's tree in x86-64's wide vectors, for which compilers find no good shuffles by
 * themselves. Each is an operator's `eights`, and gives the same bits as the portable one. */
#ifndef SLY_ALGORITHM_WIDE_SUMS_H
#define SLY_ALGORITHM_WIDE_SUMS_H

#include <sley/types.h>

#ifdef __x86_64__
typedef void sly_eights(void *to, const void *from, sley_index count);

sly_eights sly_avx2_eights_of_uint32_t, sly_avx2_eights_of_uint64_t, sly_avx2_eights_of_float,
    sly_avx2_eights_of_double;
sly_eights sly_avx512_eights_of_uint32_t, sly_avx512_eights_of_uint64_t, sly_avx512_eights_of_float,
    sly_avx512_eights_of_double;
#endif

#endif
