#pragma once
#include "../cuda.cuh"
#include "operands.h"

// Neighbouring elements that one instruction loads or stores.
template <class T, int Width> struct alignas(Width * sizeof(T)) pack {
    T at[Width];
};

template <int Width, class T> __device__ pack<T, Width> load(const void *array, int index)
{
    return *reinterpret_cast<const pack<T, Width> *>(static_cast<const T *>(array) + index);
}

template <int Width, class T> __device__ void store(void *array, int index, const pack<T, Width> &values)
{
    *reinterpret_cast<pack<T, Width> *>(static_cast<T *>(array) + index) = values;
}

inline const shape_operands &operands_in(const void *data)
{
    return *static_cast<const shape_operands *>(data);
}
