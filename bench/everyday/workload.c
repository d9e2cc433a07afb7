#include "workload.h"
#include "inputs.h"

SLEY_CODE(SLEY_KERNEL(fill_noise, (i), out(float, 1, to), value(uint32_t, seed)) {
    sley_at(to, i) = noise_at(i, seed);
})

sley_array create_noise(sley_extent extent, uint32_t seed)
{
    const sley_array array = sley_create_as(sley_type_of(float), extent);
    const sley_array flat = sley_reshape(array, sley_dims(sley_count(array)));
    sley_must(fill_noise(flat.extent, flat, seed));
    return array;
}

void *address_of(sley_array array)
{
    sley_span span;
    sley_must(sley_access(&span, array, SLEY_READ | SLEY_WRITE));
    return span.data;
}

void *allocate(sley_index count, size_t size)
{
    void *const memory = calloc((size_t)count, size);
    if (!memory)
        give_up("a workload", "out of memory");
    return memory;
}
