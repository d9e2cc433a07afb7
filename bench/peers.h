/* The peers' side of the benchmark. They work on the memory of Sley's arrays, and on Sley's stream. */
#ifndef BENCH_PEERS_H
#define BENCH_PEERS_H

#include <stdint.h>

#define SCALAR 0.4   /* BabelStream's */
#define INCREMENT 14 /* of a += k */
#define FILL_BYTE 0x5a

typedef struct operands {
    void *a; /* written */
    const void *b, *c;
    int64_t count;
    int64_t rows, columns;
    const void *element; /* to fill with */
    void *stream;
} operands;

typedef struct peer {
    const char *job, *name;
    void (*run)(const void *data); /* the data is `operands` */
} peer;

#ifdef __cplusplus
extern "C" {
#endif

/* Each list ends in a null name. */
extern const peer cuda_peers[], openmp_256_peers[], openmp_512_peers[];

#ifdef __cplusplus
}
#endif

#endif
