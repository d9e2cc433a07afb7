// What the CUDA peers share.
#pragma once
#include "peers.h"

#include <cstdio>
#include <cstdlib>

inline void must(cudaError_t error)
{
    if (error != cudaSuccess) {
        std::fprintf(stderr, "sley-bench: a CUDA peer failed: %s\n", cudaGetErrorString(error));
        std::exit(EXIT_FAILURE);
    }
}

template <class T> struct typed {
    T *a;
    const T *b, *c;
    int count, rows, columns;
    cudaStream_t stream;

    explicit typed(const void *data)
    {
        const operands &given = *static_cast<const operands *>(data);
        a = static_cast<T *>(given.a);
        b = static_cast<const T *>(given.b);
        c = static_cast<const T *>(given.c);
        count = static_cast<int>(given.count);
        rows = static_cast<int>(given.rows);
        columns = static_cast<int>(given.columns);
        stream = static_cast<cudaStream_t>(given.stream);
    }
};

inline unsigned blocks_for(int items, int per_block)
{
    return (items + per_block - 1) / per_block;
}
