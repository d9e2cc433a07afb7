/* Random numbers that are the same on the host and on every device: Philox4x32-10, by Salmon, Moraes, Dror and Shaw
 * ("Parallel random numbers: as easy as 1, 2, 3", 2011). Device code is built from this same file. */
#ifndef SLEY_RANDOM_H
#define SLEY_RANDOM_H

#include <sley/kernel.h>
#include <sley/vectors.h>

/** 128 random bits for each counter and key. */
sley_inline sley_uint4 sley_philox(sley_uint4 counter, sley_uint2 key)
{
    sley_unroll
    for (int step = 0; step < 10; step++) {
        const uint64_t first = (uint64_t)0xD2511F53U * counter.x, second = (uint64_t)0xCD9E8D57U * counter.z;
        counter.x = (uint32_t)(second >> 32) ^ counter.y ^ key.x;
        counter.y = (uint32_t)second;
        counter.z = (uint32_t)(first >> 32) ^ counter.w ^ key.y;
        counter.w = (uint32_t)first;
        key.x += 0x9E3779B9U;
        key.y += 0xBB67AE85U;
    }
    return counter;
}

/** A stream of numbers. It is plain data, which an array may keep from one launch to the next. */
typedef struct sley_random {
    uint64_t seed, stream;
    uint64_t position; /**< the 32-bit words drawn so far; only the library changes it */
    uint32_t sley_ahead_[3];
    uint32_t sley_padding_;
} sley_random;

/** Each seed has 2^64 independent streams, and starting one costs nothing: give each index its own. Word k is lane k %
 * 4 of Philox with the counter (k / 4, stream) and the seed as its key, low halves first. */
sley_inline sley_random sley_random_stream(uint64_t seed, uint64_t stream)
{
    const sley_random start = {seed, stream, 0, {0, 0, 0}, 0};
    return start;
}

sley_inline uint32_t sley_random_uint32(sley_random *state)
{
    const uint64_t block = state->position / 4;
    const uint32_t next = state->sley_ahead_[0];
    if (state->position++ % 4 != 0) {
        state->sley_ahead_[0] = state->sley_ahead_[1];
        state->sley_ahead_[1] = state->sley_ahead_[2];
        return next;
    }
    const sley_uint4 counter = {(uint32_t)block, (uint32_t)(block >> 32), (uint32_t)state->stream,
                                (uint32_t)(state->stream >> 32)};
    const sley_uint2 key = {(uint32_t)state->seed, (uint32_t)(state->seed >> 32)};
    const sley_uint4 bits = sley_philox(counter, key);
    state->sley_ahead_[0] = bits.y;
    state->sley_ahead_[1] = bits.z;
    state->sley_ahead_[2] = bits.w;
    return bits.x;
}

/** Two words, the low one first. */
sley_inline uint64_t sley_random_uint64(sley_random *state)
{
    const uint64_t low = sley_random_uint32(state);
    return low | (uint64_t)sley_random_uint32(state) << 32;
}

/** Uniform in [0, 1): the top 24 bits of one word, or 53 of two. */
sley_inline float sley_random_float(sley_random *state)
{
    return (float)(int32_t)(sley_random_uint32(state) >> 8) * 0x1p-24F;
}

sley_inline double sley_random_double(sley_random *state)
{
    return (double)(int64_t)(sley_random_uint64(state) >> 11) * 0x1p-53;
}

#endif
