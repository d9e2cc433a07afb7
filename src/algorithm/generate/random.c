/* The random fill, with its code for the CPU. */
#include "algorithm/access.h"
#include "algorithm/generate/generate.h"
#include "algorithm/keys.h"

#include <sley/generate.h>
#include <sley/random.h>

enum { BLOCK_BYTES = 16 };

static sley_status fill_plainly(const sly_computation *job)
{
    const sly_access to = sly_access_of(&job->operands[0], 0);
    sley_random stream = sley_random_stream(job->seed, 0);
    for (sley_index k = 0, count = sly_length(&job->operands[0]); k < count; k++) {
        union {
            float narrow;
            double wide;
            uint64_t bits; /* a narrower integer is its first bytes */
        } draw;
        if (to.type.scalar == SLEY_FLOAT32)
            draw.narrow = sley_random_float(&stream);
        else if (to.type.scalar == SLEY_FLOAT64)
            draw.wide = sley_random_double(&stream);
        else if (to.type.scalar == SLEY_BOOL)
            draw.bits = sley_random_uint32(&stream) & 1;
        else
            draw.bits = to.type.size == 8 ? sley_random_uint64(&stream) : sley_random_uint32(&stream);
        sly_write_elements(&to, (sly_range){k, k + 1}, &draw);
    }
    return SLEY_OK;
}

SLEY_VECTORIZED_ static void draw_blocks(sley_uint4 *restrict to, uint64_t seed, sly_range blocks)
{
    for (sley_index k = blocks.begin; k < blocks.end; k++)
        to[k - blocks.begin] = sley_philox((sley_uint4){(uint32_t)k, (uint32_t)(k >> 32), 0, 0},
                                           (sley_uint2){(uint32_t)seed, (uint32_t)(seed >> 32)});
}

SLEY_VECTORIZED_ static void shape_draws(void *restrict to, const void *restrict draws, sley_index count,
                                         sley_type type)
{
    for (sley_index k = 0; k < count; k++) {
        if (type.scalar == SLEY_FLOAT32)
            ((float *)to)[k] = (float)(int32_t)(sly_bits_at(draws, k, 4) >> 8) * 0x1p-24F;
        else if (type.scalar == SLEY_FLOAT64)
            ((double *)to)[k] = (double)(int64_t)(sly_bits_at(draws, k, 8) >> 11) * 0x1p-53;
        else if (type.size == 2)
            ((uint16_t *)to)[k] = (uint16_t)sly_bits_at(draws, k, 4);
        else
            ((uint8_t *)to)[k] = (uint8_t)(sly_bits_at(draws, k, 4) & (type.scalar == SLEY_BOOL ? 1 : UINT8_MAX));
    }
}

static sley_index per_block(sley_type type)
{
    return BLOCK_BYTES / sly_max(type.size, 4);
}

static void fill_blocks(const void *shared, sly_range blocks)
{
    const sly_computation *const job = shared;
    const sly_access to = sly_access_of(&job->operands[0], 0);
    const bool are_as_drawn = to.type.scalar >= SLEY_INT32 && to.type.scalar <= SLEY_UINT64;
    sly_batch draws, shaped;
    for (const sley_index batch = sly_batch_length(BLOCK_BYTES); blocks.begin < blocks.end; blocks.begin += batch) {
        const sly_range part = {blocks.begin, sly_min(blocks.begin + batch, blocks.end)};
        const sly_range numbers = {part.begin * per_block(to.type),
                                   sly_min(part.end * per_block(to.type), sly_length(&job->operands[0]))};
        SLY_ASSUME(part.begin < part.end);
        draw_blocks((void *)draws.bytes, job->seed, part);
        if (!are_as_drawn)
            shape_draws(shaped.bytes, draws.bytes, numbers.end - numbers.begin, to.type);
        sly_write_elements(&to, numbers, are_as_drawn ? draws.bytes : shaped.bytes);
    }
}

static sley_status fill_on_cpu(const sly_computation *job)
{
    const sley_index blocks = sly_divide_up(sly_length(&job->operands[0]), per_block(job->operands[0].view.type));
    sly_share_work(fill_blocks, job, blocks, blocks * 4 * BLOCK_BYTES);
    return SLEY_OK;
}

static const sly_algorithm algorithm = {fill_plainly, fill_on_cpu, sly_plan_fill_random, 1, 0};

sley_status sley_fill_random(sley_array array, uint64_t seed)
{
    sly_call call = SLY_CALL(__func__);
    sly_add_argument(&call, &array, NULL, SLY_REPLACES);
    if (sly_begin_call(&call)) {
        const sley_type type = array.type;
        sly_require_type(&call, 0,
                         type.lanes == 1 && type.scalar >= SLEY_BOOL && type.scalar <= SLEY_FLOAT64 &&
                             type.scalar != SLEY_FLOAT16,
                         "integers, floats or doubles");
    }
    if (sly_place_call(&call) && sly_count_of(&call, 0) > 0)
        sly_compute(&call, &(sly_computation){&algorithm, .operands = {sly_operand_of(&call, 0)}, .seed = seed});
    return sly_end_call(&call);
}
