/* Scatters on the CPU's threads. Each thread owns a stretch of the destination, and goes through the positions in order
 * for those that lie in it. So the last of equal positions wins, with no atomics and no cache line that threads fight
 * over. A first pass finds the bounds of each batch of positions, and a thread skips the batches that miss its stretch.
 */
#include "algorithm/index/move.h"
#include "backend/cpu/threads.h"

#ifdef __x86_64__
#include <emmintrin.h>
#endif

enum { BATCH = SLY_BATCH_BYTES / sizeof(int64_t), MASK_BITS = 64, FEWEST_SHARED = 1 << 15 };

typedef struct scatter {
    const sly_indexed_move *move;
    sley_index count, owners;
    sly_range *bounds; /* of the positions in each batch */
    sly_range reached; /* by all of them */
} scatter;

static sly_range batch_at(const scatter *work, sley_index batch)
{
    return (sly_range){batch * BATCH, sly_min((batch + 1) * BATCH, work->count)};
}

static const void *view_positions(sly_batch *buffer, const scatter *work, sly_range numbers)
{
    const sly_access *const positions = &work->move->positions;
    return sly_view_elements(buffer->bytes, positions, numbers, (sley_scalar)positions->type.scalar);
}

SLEY_INLINE_ sley_index position_at(const void *positions, sley_index k, bool are_narrow)
{
    return are_narrow ? ((const int32_t *)positions)[k] : ((const int64_t *)positions)[k];
}

SLEY_VECTORIZED_ static void find_extremes(sley_index *least, sley_index *most, const void *positions, sley_index count,
                                           bool are_narrow)
{
    sley_index low = INT64_MAX, high = INT64_MIN;
    for (sley_index k = 0; k < count; k++) {
        low = sly_min(low, position_at(positions, k, are_narrow));
        high = sly_max(high, position_at(positions, k, are_narrow));
    }
    *least = low;
    *most = high;
}

/* A batch with a position out of range gets bounds that lie in no thread's stretch, so it is always filtered. */
static void find_bounds(const void *shared, sly_range batches)
{
    const scatter *const work = shared;
    const sly_indexed_move *const move = work->move;
    const bool are_narrow = move->positions.type.size == sizeof(int32_t);
    sly_batch buffer;
    for (sley_index batch = batches.begin; batch < batches.end; batch++) {
        const sly_range numbers = batch_at(work, batch);
        const void *const positions = view_positions(&buffer, work, numbers);
        sley_index least, most;
        find_extremes(&least, &most, positions, numbers.end - numbers.begin, are_narrow);
        if (least < 0 || most >= move->limit)
            for (sley_index k = numbers.begin; k < numbers.end; k++)
                (void)sly_check_position(move, k, position_at(positions, k - numbers.begin, are_narrow));
        work->bounds[batch] = (sly_range){sly_max(least, -1), sly_min(most, move->limit) + 1};
    }
}

#ifdef __x86_64__
/* All ones for each of four positions whose low half lies in the stretch. SSE2 compares only signed numbers. */
SLEY_INLINE_ __m128i test_four(const void *positions, sley_index k, sly_range own, bool are_narrow)
{
    const __m128i *const at = (const void *)((const char *)positions + k * (are_narrow ? 4 : 8));
    __m128i low = _mm_loadu_si128(at);
    if (!are_narrow)
        low = (__m128i)_mm_shuffle_ps((__m128)low, (__m128)_mm_loadu_si128(at + 1), 0x88);
    return _mm_cmpgt_epi32(_mm_set1_epi32((int32_t)(own.end - own.begin + INT32_MIN)),
                           _mm_sub_epi32(low, _mm_set1_epi32((int32_t)(own.begin + INT32_MIN))));
}

SLEY_INLINE_ void mask_whole_batch(uint64_t *masks, const void *positions, sly_range own, bool are_narrow)
{
    for (sley_index k = 0; k < BATCH; k += 16) {
        const __m128i lower =
            _mm_packs_epi32(test_four(positions, k, own, are_narrow), test_four(positions, k + 4, own, are_narrow));
        const __m128i upper = _mm_packs_epi32(test_four(positions, k + 8, own, are_narrow),
                                              test_four(positions, k + 12, own, are_narrow));
        const uint16_t bits = (uint16_t)_mm_movemask_epi8(_mm_packs_epi16(lower, upper));
        memcpy((char *)masks + k / 8, &bits, sizeof bits);
    }
}
#endif

/* Sets a bit for each position in the stretch. If the batch's bounds are true and under 2^32 apart, the positions' low
 * halves are enough to tell. */
static void mask_owned(uint64_t *masks, const scatter *work, const void *positions, sley_index batch, sly_range own)
{
    const sly_range numbers = batch_at(work, batch), bounds = work->bounds[batch];
    const bool are_narrow = work->move->positions.type.size == sizeof(int32_t);
    own = (sly_range){sly_max(own.begin, bounds.begin), sly_min(own.end, bounds.end)};
#ifdef __x86_64__
    if (numbers.end - numbers.begin == BATCH && bounds.begin >= 0 && bounds.end <= work->move->limit &&
        bounds.end - bounds.begin <= UINT32_MAX) {
        if (are_narrow)
            mask_whole_batch(masks, positions, own, true);
        else
            mask_whole_batch(masks, positions, own, false);
        return;
    }
#endif
    for (sley_index k = 0; k < numbers.end - numbers.begin; k++) {
        const sley_index position = position_at(positions, k, are_narrow);
        masks[k / MASK_BITS] |= (uint64_t)((position >= own.begin) & (position < own.end)) << k % MASK_BITS;
    }
}

/* `size` is 0 unless the elements are flat and primitive. */
SLEY_INLINE_ void move_masked(const sly_indexed_move *move, const uint64_t *masks, const void *positions,
                              sly_range numbers, sley_index size)
{
    const bool are_narrow = move->positions.type.size == sizeof(int32_t);
    char *const to = size ? sly_address_of(&move->to, 0) : NULL;
    const char *const from = size ? sly_address_of(&move->from, numbers.begin) : NULL;
    for (sley_index first = 0; first < numbers.end - numbers.begin; first += MASK_BITS) {
        for (uint64_t mask = masks[first / MASK_BITS]; mask != 0; mask &= mask - 1) {
            const sley_index k = first + __builtin_ctzll(mask), position = position_at(positions, k, are_narrow);
            if (size)
                memcpy(to + position * size, from + k * size, (size_t)size);
            else
                sly_move_element(&move->to, position, &move->from, numbers.begin + k);
        }
    }
}

static void move_owned(const scatter *work, sley_index batch, sly_range own)
{
    const sly_range numbers = batch_at(work, batch);
    const sly_indexed_move *const move = work->move;
    sly_batch buffer;
    uint64_t masks[BATCH / MASK_BITS] = {0};
    const void *const positions = view_positions(&buffer, work, numbers);
    mask_owned(masks, work, positions, batch, own);
    if (move->is_flat)
        SLY_FOR_SIZE(move->to.type.size, move_masked, move, masks, positions, numbers);
    else
        move_masked(move, masks, positions, numbers, 0);
}

static void scatter_to_owners(const void *shared, sly_range owners)
{
    const scatter *const work = shared;
    const sley_index each = sly_divide_up(work->reached.end - work->reached.begin, work->owners);
    const sly_range own = {work->reached.begin + owners.begin * each,
                           sly_min(work->reached.begin + owners.end * each, work->reached.end)};
    for (sley_index batch = 0; own.begin < own.end && batch * BATCH < work->count; batch++) {
        const sly_range bounds = work->bounds[batch];
        if (own.begin <= bounds.begin && bounds.end <= own.end)
            sly_move_in_order(work->move, batch_at(work, batch));
        else if (own.begin < bounds.end && bounds.begin < own.end)
            move_owned(work, batch, own);
    }
}

void sly_scatter_on_cpu(const sly_indexed_move *move, sley_index count)
{
    const sley_index batches = sly_divide_up(count, BATCH);
    scatter work = {move, count, count >= FEWEST_SHARED ? sley_cpu_threads() : 1, NULL, {move->limit, 0}};
    if (work.owners > 1)
        work.bounds = malloc((size_t)batches * sizeof *work.bounds);
    if (!work.bounds) { /* for want of memory too, as it is only slower */
        sly_move_in_order(move, (sly_range){0, count});
        return;
    }
    sly_share_equally(find_bounds, &work, sizeof work, (sly_range){0, batches});
    for (sley_index batch = 0; batch < batches; batch++) {
        work.reached.begin = sly_min(work.reached.begin, sly_max(work.bounds[batch].begin, 0));
        work.reached.end = sly_max(work.reached.end, sly_min(work.bounds[batch].end, move->limit));
    }
    if (work.reached.begin < work.reached.end)
        sly_share_equally(scatter_to_owners, &work, sizeof work, (sly_range){0, work.owners});
    free(work.bounds);
}
