// As make_hermitian in spectrum.c. `from` may be aligned only for reals.
typedef struct sley_params {
    sley_map batch;
    long offset, size[3], stride[3], length, count;
    sley_factor scale;
} sley_params;

sley_inline sley_count sley_opposite(sley_count frequency, sley_count size)
{
    return frequency == 0 ? 0 : size - frequency;
}

sley_inline sley_number sley_hermitian(const sley_params *params, sley_global const char *from, sley_count number)
{
    const sley_count width = params->size[2], height = params->size[1], depth = params->size[0];
    const sley_count row = number / width, plane = row / height, member = plane / depth;
    const sley_count k = number - row * width, j = row - plane * height, i = plane - member * depth;
    const sley_count opposite_k = sley_opposite(k, params->length);
    sley_global const sley_real *const start =
        (sley_global const sley_real *)(from + params->offset) + 2 * sley_follow_map(&params->batch, member);
    const sley_real scale = k == opposite_k ? params->scale.value / 2 : params->scale.value;
    sley_number result = {0, 0};
    if (k <= opposite_k) {
        const long own = (long)i * params->stride[0] + (long)j * params->stride[1] + (long)k * params->stride[2];
        result.real = scale * start[2 * own];
        result.imaginary = scale * start[2 * own + 1];
    }
    if (k >= opposite_k) {
        const long opposite = (long)sley_opposite(i, depth) * params->stride[0] +
                              (long)sley_opposite(j, height) * params->stride[1] + (long)opposite_k * params->stride[2];
        result.real += scale * start[2 * opposite];
        result.imaginary -= scale * start[2 * opposite + 1];
    }
    return result;
}

sley_entry(SLEY_THREADS)
    sley_hermitian_kernel(const sley_params params, sley_global sley_number *to, sley_global const char *from)
{
    sley_number held[SLEY_ITEMS];
    for (int k = 0; k < SLEY_ITEMS; k++)
        if (SLEY_ITEM(k) < (sley_count)params.count)
            held[k] = sley_hermitian(&params, from, SLEY_ITEM(k));
    for (int k = 0; k < SLEY_ITEMS; k++)
        if (SLEY_ITEM(k) < (sley_count)params.count)
            to[SLEY_ITEM(k)] = held[k];
}
