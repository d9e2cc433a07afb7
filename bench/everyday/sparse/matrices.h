/* Where the entries of the two sparse matrices lie. python/everyday.py makes the same patterns. */
#ifndef BENCH_SPARSE_MATRICES_H
#define BENCH_SPARSE_MATRICES_H

/* Compressed sparse rows. The caller frees both arrays. */
typedef struct csr_pattern {
    int rows, count;
    int *start, *column;
} csr_pattern;

/* The 27-point stencil on n^3 cells. */
csr_pattern make_stencil_pattern(int n);

/* Row lengths that follow a power law, with a mean of 17, and random columns. */
csr_pattern make_power_law_pattern(int rows);

/* Each vertex's distance from the first, or -1, by a plain breadth-first search. The caller frees them. */
int *search_levels(const csr_pattern *graph);

#endif
