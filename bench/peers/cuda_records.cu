// Hand-written CUDA over blocks of 32 records, and Thrust's vector.
#include "cuda.cuh"

#include <thrust/device_vector.h>

#include <chrono>

namespace
{

// The ensemble example's arithmetic, on plain structs in registers.
enum { BODIES = 3 };
struct body {
    double mass, pos[3], vel[3], acc[3], jerk[3];
};
struct orrery {
    body bodies[BODIES];
    double time;
    int64_t fate;
};
#define SLEY_SOURCE(name)
#define sley_inline __device__ __forceinline__
#define sley_unroll _Pragma("unroll")
#include "../../examples/ensemble/scheme.h"

const int width = 32, words = sizeof(orrery) / sizeof(double);

__global__ void orbit_kernel(double (*__restrict__ blocks)[words][width], int count, rules limits, int steps)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count)
        return;
    union {
        orrery s;
        double at[words];
    } mine;
#pragma unroll
    for (int k = 0; k < words; k++)
        mine.at[k] = blocks[i / width][k][i % width];
    for (int k = 0; k < steps && mine.s.fate == RUNNING; k++)
        take_step(&mine.s, limits);
#pragma unroll
    for (int k = 0; k < words; k++)
        blocks[i / width][k][i % width] = mine.at[k];
}

template <int Threads> void orbits(const void *data)
{
    const typed<double[words][width]> on(data);
    orbit_kernel<<<blocks_for(on.count, Threads), Threads, 0, on.stream>>>(on.a, on.count, ORBIT_RULES,
                                                                           static_cast<const operands *>(data)->steps);
    must(cudaGetLastError());
}

struct planet_lanes {
    double mass[width], pos[3][width], vel[3][width];
};

__global__ void drift_kernel(planet_lanes (*__restrict__ blocks)[BODIES], unsigned count)
{
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count)
        return;
#pragma unroll
    for (int n = 0; n < 3 * BODIES; n++)
        blocks[i / width][n / 3].pos[n % 3][i % width] += DRIFT_STEP * blocks[i / width][n / 3].vel[n % 3][i % width];
}

template <int Threads> void drift(const void *data)
{
    const typed<planet_lanes[BODIES]> on(data);
    drift_kernel<<<blocks_for(on.count, Threads), Threads, 0, on.stream>>>(on.a, on.count);
    must(cudaGetLastError());
}

void copy_planets(const void *data)
{
    const typed<char> on(data);
    must(cudaMemcpyAsync(on.a, on.b, on.count * sizeof(planet_lanes[BODIES]) / width, cudaMemcpyDeviceToDevice,
                         on.stream));
}

} // namespace

const peer cuda_record_peers[] = {
    {"orbits", "CUDA, 64 threads", orbits<64>},
    {"orbits", "CUDA, 128 threads", orbits<128>},
    {"orbits", "CUDA, 256 threads", orbits<256>},
    {"drift", "CUDA, blocked, 128 threads", drift<128>},
    {"drift", "CUDA, blocked, 256 threads", drift<256>},
    {"copy", "cudaMemcpy", copy_planets},
    {nullptr, nullptr, nullptr},
};

double time_thrust_resize(int64_t from, int64_t to)
{
    thrust::device_vector<int> vector(from, 7);
    must(cudaDeviceSynchronize());
    const auto start = std::chrono::steady_clock::now();
    vector.resize(to);
    must(cudaDeviceSynchronize());
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    if (vector[from - 1] != 7 || vector[to - 1] != 0)
        must(cudaErrorAssert);
    return taken.count();
}
