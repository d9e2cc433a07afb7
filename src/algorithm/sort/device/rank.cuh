// Sorts a tile by one digit, from registers into shared memory. Each warp has a stretch of the tile, a key for each
// lane at a time. It counts its digits first, so that a key's rank among its equals gives its offset at once.
struct sley_sort_storage {
    sley_count shifts[sley_digits]; // from an offset in the tile to one in the result
    sley_total held[sley_warps];
    unsigned tile;
    unsigned offsets[sley_warps][sley_digits];
    alignas(8) sley_key keys[sley_tile];
    alignas(8) sley_payload values[SLEY_VALUE_SIZE ? sley_tile : 1];
};
extern __shared__ sley_sort_storage sley_dynamic_shared[];
#define sley_tile_storage sley_dynamic_shared[0]

#define sley_first_item (sley_warp * 32 * SLEY_ITEMS + sley_lane)

template <class T> sley_inline void sley_load_items(T *items, const T *from, int valid, T padding)
{
    from += sley_first_item;
    if (valid == sley_tile)
        SLEY_EACH_ITEM items[k] = from[32 * k];
    else
        SLEY_EACH_ITEM items[k] = 32 * k < valid - sley_first_item ? from[32 * k] : padding;
}

sley_inline void sley_clear_offsets(void)
{
#pragma unroll
    for (int digit = 0; digit < sley_digits; digit += 32)
        sley_tile_storage.offsets[sley_warp][digit + sley_lane] = 0;
}

// Returns how many keys of the tile have the thread's number for their digit.
sley_inline unsigned sley_count_tile(const sley_key *keys, int pass, const sley_key_order *order)
{
    SLEY_EACH_ITEM atomicAdd(&sley_tile_storage.offsets[sley_warp][sley_digit_of(keys[k], pass, order)], 1);
    __syncthreads();
    unsigned count = 0;
    if (threadIdx.x < sley_digits) {
#pragma unroll
        for (int warp = 0; warp < sley_warps; warp++)
            count += sley_tile_storage.offsets[warp][threadIdx.x];
    }
    return count;
}

// Turns the warps' counts into offsets, and returns the first offset of the thread's digit.
sley_inline unsigned sley_scan_digits(unsigned count)
{
    const sley_total so_far = sley_scan_lanes(count);
    sley_total all;
    const unsigned start = sley_scan_warps(sley_tile_storage.held, sley_from_lane(so_far, 31), &all) + so_far - count;
    if (threadIdx.x < sley_digits) {
        unsigned next = start;
#pragma unroll
        for (int warp = 0; warp < sley_warps; warp++) {
            const unsigned own = sley_tile_storage.offsets[warp][threadIdx.x];
            sley_tile_storage.offsets[warp][threadIdx.x] = next;
            next += own;
        }
    }
    __syncthreads();
    return start;
}

// The lanes that have the same digit. A vote on each bit is several times faster than the instruction for this.
sley_inline unsigned sley_peers_of(unsigned digit)
{
    unsigned alike[9];
    alike[8] = ~0U;
#pragma unroll
    for (int bit = 0; bit < 8; bit++)
        asm volatile(
            "{ .reg .pred set; setp.ne.u32 set, %1, 0; vote.sync.ballot.b32 %0, set, -1; @!set not.b32 %0, %0; }"
            : "=r"(alike[bit])
            : "r"(digit & 1 << bit));
    unsigned peers = alike[0];
#pragma unroll
    for (int bit = 1; bit < 8; bit += 2) // three at a time
        asm("lop3.b32 %0, %0, %1, %2, 0x80;" : "+r"(peers) : "r"(alike[bit]), "r"(alike[bit + 1]));
    return peers;
}

sley_inline void sley_stage_tile(sley_key *keys, const sley_payload *values, int pass, const sley_key_order *order)
{
    asm volatile("" : "+r"(pass)); // or else the digits that were counted are kept, in as many registers again
    unsigned later = ~1U << sley_lane, *offsets = sley_tile_storage.offsets[sley_warp];
    asm volatile("" : "+r"(later)); // or else it is worked out for each key
    SLEY_EACH_ITEM
    {
        const unsigned digit = sley_digit_of(keys[k], pass, order), peers = sley_peers_of(digit);
        const unsigned offset = offsets[digit] + __popc(peers & ~later) - 1;
        __syncwarp();
        if ((peers & later) == 0)
            offsets[digit] = offset + 1;
        __syncwarp();
        sley_tile_storage.keys[offset] = keys[k];
        if (SLEY_VALUE_SIZE)
            sley_tile_storage.values[offset] = values[k];
    }
}
