// Converts the elements that lie between two bounds, which are positions on the device. With one, they start at 0.
typedef struct sley_params {
    sley_layout to, from, bounds;
    long count, bound_count, bound_size;
} sley_params;

sley_entry(SLEY_THREADS) sley_convert_part_kernel(const sley_params params, sley_global char *to,
                                                  sley_global const char *from, sley_global const char *bounds)
{
    const long number = (long)sley_block_x * SLEY_THREADS + sley_thread_x;
    const long begin = params.bound_count > 1 ? sley_read_position(bounds, &params.bounds, 0, params.bound_size) : 0;
    const long end = sley_read_position(bounds, &params.bounds, params.bound_count - 1, params.bound_size);
    if (number >= begin && number < end && number < params.count)
        SLEY_ELEMENT(sley_to_item, to, params.to, number, false) =
            sley_convert(SLEY_ELEMENT(const sley_from_item, from, params.from, number, true));
}
