/* Scatters on the CPU's threads. Each thread owns a stretch of the destination, and goes through the positions in order
 * for those that lie in it. So the last of equal positions wins, with no atomics and no cache line that threads fight
 * over. A first pass finds the bounds of each batch of positions, and a thread skips the batches that miss its stretch.
 */
#include "algorithm/index/move.h"
#include "algorithm/keys.h"
#include "backend/cpu/threads.h"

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

SLEY_VECTORIZED_ static void flag_owned(uint8_t *restrict flags, const void *positions, sley_index count, sly_range own,
                                        bool are_narrow)
{
    if (are_narrow) {
        const int32_t first = (int32_t)own.begin, last = (int32_t)(own.end - 1);
        for (sley_index k = 0; k < count; k++)
            flags[k] = (((const int32_t *)positions)[k] >= first) & (((const int32_t *)positions)[k] <= last);
    } else {
        for (sley_index k = 0; k < count; k++)
            flags[k] = (((const int64_t *)positions)[k] >= own.begin) & (((const int64_t *)positions)[k] < own.end);
    }
}

/* The product gathers the lowest bits of eight bytes in its highest byte. */
static uint64_t mask_of(const uint8_t flags[MASK_BITS])
{
    uint64_t mask = 0;
#pragma GCC unroll 8
    for (int byte = 0; byte < MASK_BITS / 8; byte++)
        mask |= sly_bits_at(flags, byte, 8) * 0x0102040810204080U >> 56 << 8 * byte;
    return mask;
}

/* `size` is 0 unless the elements are flat and primitive. */
SLEY_INLINE_ void move_flagged(const sly_indexed_move *move, const uint8_t *flags, const void *positions,
                               sly_range numbers, sley_index size)
{
    const bool are_narrow = move->positions.type.size == sizeof(int32_t);
    char *const to = size ? sly_address_of(&move->to, 0) : NULL;
    const char *const from = size ? sly_address_of(&move->from, numbers.begin) : NULL;
    for (sley_index first = 0; first < numbers.end - numbers.begin; first += MASK_BITS) {
        for (uint64_t mask = mask_of(flags + first); mask != 0; mask &= mask - 1) {
            const sley_index k = first + __builtin_ctzll(mask), position = position_at(positions, k, are_narrow);
            if (size)
                memcpy(to + position * size, from + k * size, (size_t)size);
            else
                sly_move_element(&move->to, position, &move->from, numbers.begin + k);
        }
    }
}

static void move_owned(const scatter *work, sly_range numbers, sly_range own)
{
    const sly_indexed_move *const move = work->move;
    sly_batch buffer;
    _Alignas(MASK_BITS) uint8_t flags[BATCH] = {0};
    const void *const positions = view_positions(&buffer, work, numbers);
    flag_owned(flags, positions, numbers.end - numbers.begin, own, move->positions.type.size == sizeof(int32_t));
    if (move->is_flat)
        SLY_FOR_SIZE(move->to.type.size, move_flagged, move, flags, positions, numbers);
    else
        move_flagged(move, flags, positions, numbers, 0);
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
            move_owned(work, batch_at(work, batch), own);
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
