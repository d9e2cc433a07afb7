/* Selections on the CPU. A thread tests and counts a chunk, learns how many those before it have, and moves its own. A
 * partition counts them all first. */
#include "algorithm/chained_scan.h"
#include "algorithm/changes.h"
#include "algorithm/select/select.h"
#include "base/util.h"

#include <stdatomic.h>

enum { CHUNK = 1 << 14 };

typedef struct job {
    const sly_computation *computation;
    sly_access to, from, keys;
    sley_index count;
    _Atomic sley_index *total; /* of a partition */
    sley_index so_far;
} job;

/* NOLINTBEGIN(clang-analyzer-core.*): the analyser has a batch's loop run no times, and so leave its flags unset */
SLEY_INLINE_ void test_flags(bool *restrict is_chosen, const void *flags, sley_index count, sley_index size)
{
    for (sley_index k = 0; k < count; k++)
        is_chosen[k] = sly_bits_at(flags, k, size) != 0;
}

SLEY_VECTORIZED_ static sley_index test_chunk(bool *restrict is_chosen, const job *work, sly_range chunk)
{
    const sley_predicate *const predicate = &work->computation->predicate;
    const sley_index size = work->keys.type.size, batch = sly_batch_length(size);
    sly_batch buffer;
    const bool is_by_change = work->computation->mode == SLY_BY_CHANGE;
    if (is_by_change)
        sly_find_changes(is_chosen, &work->keys, chunk);
    for (sley_index first = chunk.begin; !is_by_change && first < chunk.end; first += batch) {
        const sly_range part = {first, sly_min(first + batch, chunk.end)};
        const void *const keys =
            sly_view_elements(buffer.bytes, &work->keys, part, (sley_scalar)work->keys.type.scalar);
        bool *const these = is_chosen + (first - chunk.begin);
        if (work->computation->mode == SLY_BY_PREDICATE)
            predicate->sley_test_of_->run(these, keys, part.end - first, predicate->sley_argument_);
        else
            SLY_FOR_SIZE(size, test_flags, these, keys, part.end - first);
    }
    uint16_t chosen = 0;
    for (sley_index k = 0; k < chunk.end - chunk.begin; k++)
        chosen += ((const uint8_t *)is_chosen)[k];
    return chosen;
}

/* Every element is written, and the next overwrites one that isn't wanted, so there is no branch to mispredict. */
SLEY_INLINE_ sley_index compress(char *restrict to, const char *from, const bool *is_chosen, bool wanted,
                                 sley_index count, sley_index size)
{
    sley_index kept = 0;
#pragma GCC unroll 4
    for (sley_index k = 0; k < count; k++) {
        memcpy(to + kept * size, from + k * size, (size_t)size);
        kept += is_chosen[k] == wanted;
    }
    return kept;
}

static void move_matching(const job *work, const bool *is_chosen, bool wanted, sly_range chunk, sley_index next)
{
    const sley_index size = work->from.type.size;
    if (!sly_is_primitive_size(size) || work->from.fields || work->to.fields) {
        for (sley_index k = chunk.begin; k < chunk.end; k++)
            if (is_chosen[k - chunk.begin] == wanted)
                sly_move_element(&work->to, next++, &work->from, k);
        return;
    }
    sly_batch buffer, kept;
    for (sley_index first = chunk.begin, batch = sly_batch_length(size); first < chunk.end; first += batch) {
        const sly_range part = {first, sly_min(first + batch, chunk.end)};
        const char *const from =
            sly_view_elements(buffer.bytes, &work->from, part, (sley_scalar)work->from.type.scalar);
        const sley_index count =
            SLY_FOR_SIZE(size, compress, kept.bytes, from, is_chosen + (first - chunk.begin), wanted, part.end - first);
        sly_write_elements(&work->to, (sly_range){next, next + count}, kept.bytes);
        next += count;
    }
}
/* NOLINTEND(clang-analyzer-core.*) */

static sly_range chunk_at(const job *work, sley_index chunk)
{
    return (sly_range){chunk * CHUNK, sly_min((chunk + 1) * CHUNK, work->count)};
}

static void count_chunks(const void *shared, sly_range chunks)
{
    const job *const work = shared;
    bool is_chosen[CHUNK];
    for (; chunks.begin < chunks.end; chunks.begin++)
        atomic_fetch_add_explicit(work->total, test_chunk(is_chosen, work, chunk_at(work, chunks.begin)),
                                  memory_order_relaxed);
}

static void move_chunk(void *shared, sly_chain *chain, sley_index number)
{
    job *const work = shared;
    const sly_range chunk = chunk_at(work, number);
    bool is_chosen[CHUNK];
    const sley_index chosen = test_chunk(is_chosen, work, chunk);
    sly_await_predecessor(chain, number);
    const sley_index before = work->so_far;
    work->so_far += chosen;
    sly_release_successor(chain);
    move_matching(work, is_chosen, true, chunk, before);
    if (work->computation->axes)
        move_matching(work, is_chosen, false, chunk, *work->total + chunk.begin - before);
}

sley_status sly_select_on_cpu(const sly_computation *computation)
{
    const sly_operand *const operands = computation->operands;
    const sly_access selected_count = sly_access_of(&operands[SLY_SELECTED_COUNT], 0);
    _Atomic sley_index total = 0;
    job work = {computation,
                sly_access_of(&operands[SLY_SELECTED], 0),
                sly_access_of(&operands[SLY_CANDIDATES], 0),
                sly_access_of(&operands[SLY_SELECTION_KEYS], 0),
                sly_length(&operands[SLY_CANDIDATES]),
                &total,
                0};
    const sley_index chunks = sly_divide_up(work.count, CHUNK);
    if (computation->axes)
        sly_share_work(count_chunks, &work, chunks, work.count * work.keys.type.size);
    sly_run_chained_scan(move_chunk, &work, chunks);
    sly_write_position(&selected_count, 0, work.so_far);
    return SLEY_OK;
}
