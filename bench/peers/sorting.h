/* The operands of the rows that sort in parts or by a comparison, or take the largest keys. python/sorting.py makes the
 * same inputs. */
#ifndef BENCH_PEERS_SORTING_H
#define BENCH_PEERS_SORTING_H

#include "peers.h"

/* Before a sort, `keys` and `values` hold `source` and `numbers`, so that it may work in place or not. */
typedef struct sorting_operands {
    float *keys, *top;
    int32_t *values, *positions;
    const float *source;
    const int32_t *numbers, *offsets; /* each element's position in its row; where each row or segment starts */
    int count, segments, k;
    void *stream;
} sorting_operands;

#ifdef __cplusplus
extern "C" {
#endif

/* The second list is for rows and segments that are long enough for a thread block each. */
extern const peer cuda_sorting_peers[], cuda_long_sorting_peers[];

#ifdef __cplusplus
}
#endif

#endif
