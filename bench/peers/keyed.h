/* The operands of the rows on sorted and keyed data. python/keyed.py makes the same inputs. */
#ifndef BENCH_PEERS_KEYED_H
#define BENCH_PEERS_KEYED_H

#include "peers.h"

enum { KEYS_FOR_EACH_WANTED = 16 };

/* Each array has `count` elements. The keys of a merge or a set operation are its two inputs, one after the other. */
typedef struct keyed_operands {
    uint32_t *results, *result_keys;
    int64_t *found;
    const uint32_t *keys, *values;
    int count, columns;
    void *stream;
} keyed_operands;

#ifdef __cplusplus
extern "C" {
#endif

extern const peer cuda_keyed_peers[];

#ifdef __cplusplus
}
#endif

#endif
