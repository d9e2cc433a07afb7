// The tile status array, through which a thread block passes a sley_total to another of the same launch. It starts as
// zeros. Each 32 bits of a value are stored together with their own ready flag, so no fence is needed. For CUDA only.
#if SLEY_WARP > 1
enum { sley_status_words = (sizeof(sley_total) + 3) / 4 };

union sley_status_value {
    sley_total total;
    unsigned words[sley_status_words];
};

sley_inline void sley_publish_status(volatile unsigned long *tile_status, long slot, sley_total total)
{
    const sley_status_value value = {total};
#pragma unroll
    for (int k = 0; k < sley_status_words; k++)
        tile_status[slot * sley_status_words + k] = 1UL << 32 | value.words[k];
}

sley_inline bool sley_read_status(const volatile unsigned long *tile_status, long slot, sley_total *total)
{
    sley_status_value value = {*total};
    unsigned flags = 1;
#pragma unroll
    for (int k = 0; k < sley_status_words; k++) {
        const unsigned long word = tile_status[slot * sley_status_words + k];
        value.words[k] = word;
        flags &= word >> 32;
    }
    *total = value.total;
    return flags;
}

sley_inline void sley_clear_status(volatile unsigned long *tile_status, long slot)
{
#pragma unroll
    for (int k = 0; k < sley_status_words; k++)
        tile_status[slot * sley_status_words + k] = 0;
}
#endif
