// The peer on one GPU: a launch for each of the three passes, over a periodic box that has no ghost cells.
#include "../peers/cuda.cuh"
#include "plain.h"

#include <vector>

#define SLEY_SOURCE(name)
#define sley_inline __host__ __device__ inline
#include "gas.h"

struct plain {
    int side;
    double *conserved, *states, *shapes, *fluxes; // (quantity, y, x)
    double *fastest;
    mutable std::vector<double> densities; // on the host; empty after a step
};

namespace
{

const dim3 block(64, 4);

// A thread's cell and its four neighbours, as places in a plane.
struct cell {
    long plane, own, west, east, south, north;
    bool is_inside;

    __device__ explicit cell(long side)
    {
        const long x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
        plane = side * side;
        own = y * side + x;
        west = x == 0 ? own + side - 1 : own - 1;
        east = x == side - 1 ? own - x : own + 1;
        south = y == 0 ? own + plane - side : own - side;
        north = y == side - 1 ? x : own + side;
        is_inside = x < side && y < side;
    }

    template <class T> __device__ T get(const double *planes, int first, long place) const
    {
        const double *const at = planes + first * plane + place;
        return {at[0], at[plane], at[2 * plane], at[3 * plane]};
    }

    template <class T> __device__ void put(double *planes, int first, T group) const
    {
        const auto [a, b, c, d] = group;
        double *const at = planes + first * plane + own;
        at[0] = a;
        at[plane] = b;
        at[2 * plane] = c;
        at[3 * plane] = d;
    }

    __device__ state at_face(const double *shapes, long place, int along, double side) const
    {
        return shifted(get<state>(shapes, 0, place), side, get<state>(shapes, along, place));
    }
};

// The bits of positive doubles are in the doubles' order.
__device__ void raise_to(double *fastest, double speed)
{
    for (int distance = 16; distance > 0; distance /= 2)
        speed = greater(speed, __shfl_xor_sync(~0U, speed, distance));
    if (threadIdx.x % 32 == 0 && speed > *fastest)
        atomicMax(reinterpret_cast<long long *>(fastest), __double_as_longlong(speed));
}

__global__ void fill_kernel(double *conserved, double *states, double *fastest, int side)
{
    const cell at(side);
    const state w = shear_layers((at.own % side + 0.5) / side, (at.own / side + 0.5) / side);
    if (at.is_inside) {
        at.put(states, 0, w);
        at.put(conserved, 0, amounts_of(w));
    }
    raise_to(fastest, at.is_inside ? signal_speed(w) : 0);
}

__global__ void predict_kernel(double *__restrict__ shapes, const double *__restrict__ states, int side, double ratio)
{
    const cell at(side);
    if (!at.is_inside)
        return;
    const state w = at.get<state>(states, 0, at.own);
    const state dx = slope(at.get<state>(states, 0, at.west), w, at.get<state>(states, 0, at.east));
    const state dy = slope(at.get<state>(states, 0, at.south), w, at.get<state>(states, 0, at.north));
    at.put(shapes, 0, half_step(w, dx, dy, ratio));
    at.put(shapes, 4, dx);
    at.put(shapes, 8, dy);
}

__global__ void flux_kernel(double *__restrict__ fluxes, const double *__restrict__ shapes, int side)
{
    const cell at(side);
    if (!at.is_inside)
        return;
    at.put(fluxes, 0, flux_x(at.at_face(shapes, at.west, 4, 0.5), at.at_face(shapes, at.own, 4, -0.5)));
    at.put(fluxes, 4, flux_y(at.at_face(shapes, at.south, 8, 0.5), at.at_face(shapes, at.own, 8, -0.5)));
}

__global__ void update_kernel(double *__restrict__ conserved, double *__restrict__ states,
                              const double *__restrict__ fluxes, double *fastest, int side, double ratio)
{
    const cell at(side);
    double speed = 0;
    if (at.is_inside) {
        const amounts q = updated(at.get<amounts>(conserved, 0, at.own), ratio, at.get<amounts>(fluxes, 0, at.own),
                                  at.get<amounts>(fluxes, 0, at.east), at.get<amounts>(fluxes, 4, at.own),
                                  at.get<amounts>(fluxes, 4, at.north));
        const state w = state_of(q);
        at.put(conserved, 0, q);
        at.put(states, 0, w);
        speed = signal_speed(w);
    }
    raise_to(fastest, speed);
}

dim3 grid_for(int side)
{
    return dim3(blocks_for(side, block.x), blocks_for(side, block.y));
}

plain *start(MPI_Comm, int side)
{
    const size_t plane = size_t(side) * side;
    double *memory;
    must(cudaMalloc(&memory, (28 * plane + 1) * sizeof(double)));
    plain *const gas =
        new plain{side, memory, memory + 4 * plane, memory + 8 * plane, memory + 20 * plane, memory + 28 * plane, {}};
    must(cudaMemset(gas->fastest, 0, sizeof(double)));
    fill_kernel<<<grid_for(side), block>>>(gas->conserved, gas->states, gas->fastest, side);
    return gas;
}

void step(plain *gas)
{
    const dim3 grid = grid_for(gas->side);
    double fastest;
    must(cudaMemcpy(&fastest, gas->fastest, sizeof fastest, cudaMemcpyDeviceToHost));
    must(cudaMemsetAsync(gas->fastest, 0, sizeof fastest));
    const double ratio = COURANT_NUMBER / fastest;
    predict_kernel<<<grid, block>>>(gas->shapes, gas->states, gas->side, ratio);
    flux_kernel<<<grid, block>>>(gas->fluxes, gas->shapes, gas->side);
    update_kernel<<<grid, block>>>(gas->conserved, gas->states, gas->fluxes, gas->fastest, gas->side, ratio);
    gas->densities.clear();
}

double density(const plain *gas, int y, int x)
{
    if (gas->densities.empty()) {
        gas->densities.resize(size_t(gas->side) * gas->side);
        must(cudaMemcpy(gas->densities.data(), gas->states, gas->densities.size() * sizeof(double),
                        cudaMemcpyDeviceToHost));
    }
    return gas->densities[size_t(y) * gas->side + x];
}

void stop(plain *gas)
{
    must(cudaFree(gas->conserved));
    delete gas;
}

void finish()
{
    must(cudaDeviceSynchronize());
}

} // namespace

const plain_solver plain_cuda = {"CUDA", start, step, density, stop, finish};
