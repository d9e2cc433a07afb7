/* The peers' side of the benchmark. They work on the memory of Sley's arrays, and on Sley's stream. */
#ifndef BENCH_PEERS_H
#define BENCH_PEERS_H

#include <stdint.h>

#define SCALAR 0.4   /* BabelStream's */
#define INCREMENT 14 /* of a += k */
#define FILL_BYTE 0x5a

#define BODIES_PER_TILE 256
#define SOFTENING 1e-4F

#define REPLAYED_LAUNCHES 100

#define SELECTED_SHARE 0.5F
#define BIN_COUNT 256

#define DRIFT_STEP 0.25
#define ORBIT_RULES      \
    {                    \
        0.001, 0.01, 100 \
    }

typedef struct operands {
    void *a; /* written */
    const void *b, *c;
    int64_t count;
    int64_t rows, columns;
    const void *element; /* to fill with */
    void *stream;
    int steps;        /* of an integration */
    void *more[3];    /* a selection's count, or a sort's values, spare keys and spare values */
    int *is_in_spare; /* where a sort says that it has left its result */
} operands;

typedef struct peer {
    const char *job, *name;
    void (*run)(const void *data); /* the data is `operands`, or a workload's own kind */
} peer;

#ifdef __cplusplus
extern "C" {
#endif

/* Each list ends in a null name. */
extern const peer cuda_peers[], cuda_record_peers[], openmp_256_peers[], openmp_512_peers[];
extern const peer cuda_transfer_peers[], openmp_256_streaming_peers[], openmp_512_streaming_peers[];
extern const peer cuda_language_peers[], openmp_256_language_peers[], openmp_512_language_peers[];
extern const peer cuda_algorithm_peers[], openmp_256_algorithm_peers[], openmp_512_algorithm_peers[];

/* As the driver sees it; 0 without nvcc. */
int64_t free_gpu_bytes(void);

/* The seconds that a thrust::device_vector<int> takes to grow from one count to another; 0 without nvcc. */
double time_thrust_resize(int64_t from, int64_t to);

#ifdef __cplusplus
}
#endif

#endif
