// The CUDA peers: CUB's sort into cells, a list with equal room for each atom, built in one pass, and `Lanes` threads
// for each atom's forces. The rows are interleaved, so that a warp reads its entries in one piece.
#include "../everyday/cuda.cuh"
#include "simulator.h"

#include <cub/cub.cuh>

#include <vector>

namespace
{

constexpr int threads = 128, fine_cut = 4; // cells in the reach along z

template <class T> struct alignas(16) padded {
    T x, y, z, unused;
};

template <class T> struct geometry {
    int count, across, along;
    T side;

    __device__ int3 cell_of(padded<T> at) const
    {
        return {min(int(at.x * (across / side)), across - 1), min(int(at.y * (across / side)), across - 1),
                min(int(at.z * (along / side)), along - 1)};
    }
};

template <class T> __global__ void locate(int *cell, int *order, padded<T> *position, geometry<T> box)
{
    const int i = global_x();
    if (i >= box.count)
        return;
    padded<T> at = position[i];
    at.x -= box.side * floor(at.x / box.side);
    at.y -= box.side * floor(at.y / box.side);
    at.z -= box.side * floor(at.z / box.side);
    const int3 home = box.cell_of(at);
    position[i] = at;
    cell[i] = (home.x * box.across + home.y) * box.along + home.z;
    order[i] = i;
}

template <class T> struct atom_arrays {
    padded<T> *position, *velocity;
    int *id;
};

template <class T>
__global__ void arrange(atom_arrays<T> to, atom_arrays<T> from, int *cell_start, const int *cell, const int *order,
                        geometry<T> box)
{
    const int i = global_x();
    if (i > box.count)
        return;
    const int last = i < box.count ? cell[i] : box.across * box.across * box.along;
    for (int next = i > 0 ? cell[i - 1] + 1 : 0; next <= last; next++)
        cell_start[next] = i;
    if (i == box.count)
        return;
    to.position[i] = from.position[order[i]];
    to.velocity[i] = from.velocity[order[i]];
    to.id[i] = from.id[order[i]];
}

template <class T, int Lanes>
__global__ void search(int *__restrict__ neighbours, int *__restrict__ lengths, int *longest, int room,
                       const padded<T> *__restrict__ position, const int *__restrict__ cell_start, geometry<T> box)
{
    const int i = global_x();
    if (i >= box.count)
        return;
    const padded<T> own = position[i];
    const int3 home = box.cell_of(own);
    unsigned length = 0;
    for (int x = home.x - 1; x <= home.x + 1; x++) {
        for (int y = home.y - 1; y <= home.y + 1; y++) {
            const int lap_x = (x < 0) - (x >= box.across), lap_y = (y < 0) - (y >= box.across);
            const int *const start =
                cell_start + ((x + lap_x * box.across) * box.across + y + lap_y * box.across) * box.along;
            for (int lap = -(home.z + fine_cut >= box.along); lap <= (home.z < fine_cut); lap++) {
                const T image_x = own.x + box.side * lap_x, image_y = own.y + box.side * lap_y,
                        image_z = own.z + box.side * lap;
                const int end = start[min(home.z + fine_cut + 1 + lap * box.along, box.along)];
#pragma unroll 4
                for (int j = start[max(home.z - fine_cut + lap * box.along, 0)]; j < end; j++) {
                    const padded<T> other = position[j];
                    const T dx = other.x - image_x, dy = other.y - image_y, dz = other.z - image_z;
                    if (dx * dx + dy * dy + dz * dz <= T(REACH * REACH) && j != i) {
                        if (length < room)
                            neighbours[(length / Lanes * box.count + i) * Lanes + length % Lanes] = j;
                        length++;
                    }
                }
            }
        }
    }
    lengths[i] = length;
    if (length > room)
        atomicMax(longest, length);
}

// The count fills whole warps.
template <class T, int Lanes>
__global__ void kick(padded<T> *__restrict__ velocity, const padded<T> *__restrict__ position,
                     const int *__restrict__ neighbours, const int *__restrict__ lengths, int count, T side,
                     T inverse_side)
{
    const int i = global_x() / Lanes, lane = global_x() % Lanes;
    if (i >= count)
        return;
    const padded<T> own = position[i];
    const int length = lengths[i];
    const int *entry = neighbours + global_x();
    T fx = 0, fy = 0, fz = 0;
#pragma unroll 4
    for (int k = lane; k < length; k += Lanes, entry += count * Lanes) {
        const padded<T> other = position[__ldcs(entry)];
        T dx = own.x - other.x, dy = own.y - other.y, dz = own.z - other.z;
        dx -= side * rint(dx * inverse_side);
        dy -= side * rint(dy * inverse_side);
        dz -= side * rint(dz * inverse_side);
        const T square = dx * dx + dy * dy + dz * dz, inverse = 1 / square, sixth = inverse * inverse * inverse;
        const T strength = square < T(CUTOFF * CUTOFF) ? sixth * (48 * sixth - 24) * inverse : 0;
        fx += strength * dx;
        fy += strength * dy;
        fz += strength * dz;
    }
    fx = sum_over_lanes(fx, Lanes);
    fy = sum_over_lanes(fy, Lanes);
    fz = sum_over_lanes(fz, Lanes);
    if (lane == 0) {
        const padded<T> old = velocity[i];
        velocity[i] = {old.x + T(TIME_STEP) * fx, old.y + T(TIME_STEP) * fy, old.z + T(TIME_STEP) * fz, 0};
    }
}

template <class T>
__global__ void drift(padded<T> *__restrict__ position, const padded<T> *__restrict__ velocity, int count)
{
    const int i = global_x();
    if (i >= count)
        return;
    const padded<T> at = position[i], rate = velocity[i];
    position[i] = {at.x + T(TIME_STEP) * rate.x, at.y + T(TIME_STEP) * rate.y, at.z + T(TIME_STEP) * rate.z, 0};
}

template <class T> struct run {
    geometry<T> box;
    cudaStream_t stream;
    atom_arrays<T> now, spare;
    int *cell[2], *order[2], *cell_start, *lengths, *longest; // the last is pinned
    int *neighbours = nullptr, room = 0, key_bits = 1;
    char *sort_space;
    size_t sort_bytes = 0;
    std::vector<void *> blocks;

    template <class E> E *take(size_t count)
    {
        blocks.emplace_back();
        must(cudaMalloc(&blocks.back(), count * sizeof(E)));
        return static_cast<E *>(blocks.back());
    }

    void sort_cells(void *space)
    {
        must(cub::DeviceRadixSort::SortPairs(space, sort_bytes, cell[0], cell[1], order[0], order[1], box.count, 0,
                                             key_bits, stream));
    }

    template <class E> void copy(E *to, const E *from)
    {
        must(cudaMemcpyAsync(to, from, box.count * sizeof(E), cudaMemcpyDefault, stream));
        must(cudaStreamSynchronize(stream));
    }
};

template <class T> void *start(const liquid *from)
{
    auto &on = *new run<T>;
    const int count = from->count;
    on.box = {count, int(from->side / REACH), int(from->side / REACH * fine_cut), T(from->side)};
    on.stream = stream_of(*from);
    const int cells = on.box.across * on.box.across * on.box.along;
    for (atom_arrays<T> *atoms : {&on.now, &on.spare})
        *atoms = {on.template take<padded<T>>(count), on.template take<padded<T>>(count), on.template take<int>(count)};
    for (int **array : {&on.cell[0], &on.cell[1], &on.order[0], &on.order[1], &on.lengths})
        *array = on.template take<int>(count);
    on.cell_start = on.template take<int>(cells + 1);
    must(cudaMallocHost(&on.longest, sizeof(int)));
    while (cells >> on.key_bits)
        on.key_bits++;
    on.sort_cells(nullptr);
    on.sort_space = on.template take<char>(on.sort_bytes);

    std::vector<padded<T>> position(count), velocity(count);
    std::vector<int> id(count);
    for (int i = 0; i < count; i++) {
        const atom_state &atom = from->atoms[i];
        position[i] = {T(atom.position[0]), T(atom.position[1]), T(atom.position[2]), 0};
        velocity[i] = {T(atom.velocity[0]), T(atom.velocity[1]), T(atom.velocity[2]), 0};
        id[i] = i;
    }
    on.copy(on.now.position, position.data());
    on.copy(on.now.velocity, velocity.data());
    on.copy(on.now.id, id.data());
    return &on;
}

template <class T, int Lanes> void list_neighbours(run<T> &on)
{
    int *const longest = on.cell[0]; // which the sort is done with
    for (;;) {
        must(cudaMemsetAsync(longest, 0, sizeof(int), on.stream));
        search<T, Lanes><<<blocks_for(on.box.count, threads), threads, 0, on.stream>>>(
            on.neighbours, on.lengths, longest, on.room, on.now.position, on.cell_start, on.box);
        must(cudaMemcpyAsync(on.longest, longest, sizeof(int), cudaMemcpyDeviceToHost, on.stream));
        must(cudaStreamSynchronize(on.stream));
        if (*on.longest <= on.room)
            return;
        on.room = *on.longest / 32 * 32 + 64;
        must(cudaFree(on.neighbours));
        must(cudaMalloc(&on.neighbours, size_t(on.room) * on.box.count * sizeof(int)));
    }
}

template <class T, int Lanes> void advance(void *state, int steps)
{
    auto &on = *static_cast<run<T> *>(state);
    const int count = on.box.count;
    const unsigned blocks = blocks_for(count + 1, threads);
    locate<<<blocks, threads, 0, on.stream>>>(on.cell[0], on.order[0], on.now.position, on.box);
    on.sort_cells(on.sort_space);
    arrange<<<blocks, threads, 0, on.stream>>>(on.spare, on.now, on.cell_start, on.cell[1], on.order[1], on.box);
    std::swap(on.now, on.spare);
    list_neighbours<T, Lanes>(on);
    for (int step = 0; step < steps; step++) {
        kick<T, Lanes><<<blocks_for(count * Lanes, threads), threads, 0, on.stream>>>(
            on.now.velocity, on.now.position, on.neighbours, on.lengths, count, on.box.side, 1 / on.box.side);
        drift<<<blocks, threads, 0, on.stream>>>(on.now.position, on.now.velocity, count);
    }
    must(cudaGetLastError());
}

template <class T> void read_atoms(atom_state *atoms, void *state)
{
    auto &on = *static_cast<run<T> *>(state);
    std::vector<padded<T>> position(on.box.count), velocity(on.box.count);
    std::vector<int> id(on.box.count);
    on.copy(position.data(), on.now.position);
    on.copy(velocity.data(), on.now.velocity);
    on.copy(id.data(), on.now.id);
    for (int i = 0; i < on.box.count; i++)
        atoms[id[i]] = {{position[i].x, position[i].y, position[i].z}, {velocity[i].x, velocity[i].y, velocity[i].z}};
}

template <class T> void stop(void *state)
{
    auto *const on = static_cast<run<T> *>(state);
    for (void *block : on->blocks)
        must(cudaFree(block));
    must(cudaFree(on->neighbours));
    must(cudaFreeHost(on->longest));
    delete on;
}

template <class T, int Lanes> constexpr simulator with_lanes(const char *name)
{
    return {name, sizeof(T), start<T>, advance<T, Lanes>, read_atoms<T>, stop<T>};
}

} // namespace

const simulator cuda_simulators[] = {
    with_lanes<float, 1>("CUDA, a thread an atom"),
    with_lanes<float, 4>("CUDA, 4 threads an atom"),
    with_lanes<float, 8>("CUDA, 8 threads an atom"),
    with_lanes<double, 1>("CUDA, a thread an atom"),
    with_lanes<double, 4>("CUDA, 4 threads an atom"),
    with_lanes<double, 8>("CUDA, 8 threads an atom"),
    {},
};
