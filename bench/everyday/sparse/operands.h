#ifndef BENCH_SPARSE_OPERANDS_H
#define BENCH_SPARSE_OPERANDS_H

typedef struct sparse_operands {
    int rows;                  /* a multiple of 256 */
    const int *start, *column; /* compressed sparse rows */
    const float *entry, *x;
    float *y;
    int *level; /* each vertex's distance from the first, or -1 */
    int *queue; /* room for every vertex, and then for a count */
    void *stream;
} sparse_operands;

/* A list's two entries for a peer, which does the same on both matrices. */
#define ON_BOTH_MATRICES(job, name, run) \
    {job "_27", name, run},              \
    {                                    \
        job "_power", name, run          \
    }

#endif
