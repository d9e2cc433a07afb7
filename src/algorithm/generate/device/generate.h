// An iota or a random fill. A thread makes one pack.
typedef struct sley_params {
    sley_layout to;
    long count;
#if SLEY_FROM_REAL
    double start, step;
#else
    unsigned long start, step; // or the seed
#endif
} sley_params;

SLEY_DEFINE_PACK(sley_pack, sley_to_item, SLEY_WIDTH, SLEY_HAS_PACKS)

#if SLEY_IS_RANDOM
// Block `number` of the seed's stream 0, as in sley/random.h.
sley_inline void sley_draw(unsigned *words, unsigned long seed, unsigned long number)
{
    words[0] = number, words[1] = number >> 32, words[2] = words[3] = 0;
#pragma unroll
    for (unsigned step = 0; step < 10; step++) {
        const unsigned long first = 0xD2511F53UL * words[0], second = 0xCD9E8D57UL * words[2];
        words[0] = (unsigned)(second >> 32) ^ words[1] ^ ((unsigned)seed + step * 0x9E3779B9U);
        words[1] = second;
        words[2] = (unsigned)(first >> 32) ^ words[3] ^ ((unsigned)(seed >> 32) + step * 0xBB67AE85U);
        words[3] = first;
    }
}

sley_inline void sley_make(sley_pack *pack, const sley_params *params, sley_count first)
{
    enum { is_long = sizeof(sley_from_item) == 8, per_block = is_long ? 2 : 4, spare_bits = is_long ? 11 : 8 };
    unsigned words[4];
    SLEY_UNROLL
    for (int k = 0; k < SLEY_WIDTH; k++) {
        const int lane = k % per_block;
        if (lane == 0)
            sley_draw(words, params->start, (first + k) / per_block);
        const sley_from_item bits =
            is_long ? words[2 * lane % 4] | (unsigned long)words[(2 * lane + 1) % 4] << 32 : words[lane];
#if SLEY_TO_REAL
        pack->at[k] = sley_convert(bits >> spare_bits) * (is_long ? 0x1p-53F : 0x1p-24F);
#elif SLEY_TO_BOOL
        pack->at[k] = bits & 1;
#else
        pack->at[k] = bits;
#endif
    }
}
#else
sley_inline void sley_make(sley_pack *pack, const sley_params *params, sley_count first)
{
    SLEY_UNROLL
    for (int k = 0; k < SLEY_WIDTH; k++)
        pack->at[k] = sley_convert(params->start + (first + k) * params->step);
}
#endif

sley_entry(SLEY_THREADS) sley_generate_kernel(const sley_params params, sley_global char *to)
{
    const sley_count first = ((sley_count)sley_block_x * SLEY_THREADS + sley_thread_x) * SLEY_WIDTH;
    sley_pack pack;
    sley_make(&pack, &params, first);
    if (SLEY_HAS_PACKS && first + SLEY_WIDTH <= (sley_count)params.count) {
        *(sley_global sley_pack *)(to + sley_byte_of(&params.to, first, sizeof(sley_to_item), SLEY_IS_FLAT)) = pack;
        return;
    }
    SLEY_UNROLL
    for (int k = 0; k < SLEY_WIDTH; k++)
        if (first + k < (sley_count)params.count)
            SLEY_ELEMENT(sley_to_item, to, params.to, first + k, SLEY_IS_FLAT) = pack.at[k];
}
