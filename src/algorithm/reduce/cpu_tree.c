#include "algorithm/reduce/cpu_tree.h"

const char *sly_fold_levels(const sley_operator_ *op, const char *values, sley_index count, int levels,
                            sly_batch buffers[2])
{
    for (int step; levels > 0; levels -= step) {
        char *const totals = buffers[values == buffers[0].bytes].bytes;
        step = levels >= 3 ? 3 : 1;
        (step == 3 ? op->eights : op->pairs)(totals, values, count >>= step);
        values = totals;
    }
    return values;
}

void sly_pad_totals(const sley_operator_ *op, char *values, sley_index size, sly_range padding)
{
    if (padding.begin < padding.end)
        op->identity(values + padding.begin * size);
    for (sley_index done = 1; done < padding.end - padding.begin; done *= 2)
        memcpy(values + (padding.begin + done) * size, values + padding.begin * size,
               (size_t)(sly_min(done, padding.end - padding.begin - done) * size));
}

/* Totals, or rows of them, with one for each bit that is set in the number pushed so far. */
typedef struct total_stack {
    const sley_operator_ *op;
    char *stack;
    sley_index pitch, width, pushed, depth;
} total_stack;

static void join_top(total_stack *totals)
{
    char *const top = totals->stack + --totals->depth * totals->pitch;
    totals->op->lanes(top, top - totals->pitch, totals->width);
    memcpy(top - totals->pitch, top, (size_t)totals->pitch);
}

/* The next one has been written above the top. */
static void push_total(total_stack *totals)
{
    totals->depth++;
    for (sley_index carries = totals->pushed++; carries & 1; carries >>= 1)
        join_top(totals);
}

static const char *finish_totals(total_stack *totals)
{
    while (totals->depth > 1)
        join_top(totals);
    return totals->stack;
}

__attribute__((noinline)) static void total_by_batches(void *result, const sley_operator_ *op, sley_type type,
                                                       const sly_access *source, sly_range numbers)
{
    const sley_index size = type.size, batch = sly_batch_length(size);
    sly_batch buffers[2];
    sly_value stack[SLY_LEVELS];
    total_stack totals = {op, stack[0].bytes, size, .width = 1};
    for (; numbers.begin < numbers.end; numbers.begin += batch) {
        const sly_range part = {numbers.begin, sly_min(numbers.begin + batch, numbers.end)};
        const int levels = sly_levels_for(part.end - part.begin);
        const char *values = buffers[0].bytes;
        if (part.end - part.begin == INT64_C(1) << levels) {
            values = sly_view_elements(buffers[0].bytes, source, part, (sley_scalar)type.scalar);
        } else {
            sly_read_elements(buffers[0].bytes, source, part, (sley_scalar)type.scalar);
            sly_pad_totals(op, buffers[0].bytes, size, (sly_range){part.end - part.begin, INT64_C(1) << levels});
        }
        memcpy(totals.stack + totals.depth * size, sly_fold_levels(op, values, INT64_C(1) << levels, levels, buffers),
               (size_t)size);
        push_total(&totals);
    }
    memcpy(result, finish_totals(&totals), (size_t)size);
}

enum { WAYS = 4, PIECE_BYTES = 512, LARGEST_VALUE = 64, BYTES_AHEAD = 1024 };

/* For a power of two of batches. A core reads memory faster in several interleaved streams than in one, so the quarters
 * go up their trees side by side. */
__attribute__((noinline)) static void total_by_quarters(void *result, const sley_operator_ *op, const char *values,
                                                        sley_index size, sley_index bytes)
{
    const sley_index eighth = SLY_BATCH_BYTES / 8 / size, piece_eighth = PIECE_BYTES / 8 / size;
    sly_batch buffers[2];
    _Alignas(sly_value) char stack[SLY_LEVELS * WAYS * LARGEST_VALUE];
    total_stack totals = {op, stack, WAYS * size, .width = WAYS};
    for (const char *first = values; first < values + bytes / WAYS; first += SLY_BATCH_BYTES) {
        for (sley_index at = 0; at < SLY_BATCH_BYTES; at += PIECE_BYTES) {
            for (sley_index way = 0; way < WAYS; way++) {
                const char *const piece = first + way * (bytes / WAYS) + at;
#pragma GCC unroll 8
                for (sley_index line = 0; line < PIECE_BYTES; line += 64)
                    __builtin_prefetch(piece + line + BYTES_AHEAD, 0, 3);
                op->eights(buffers[0].bytes + (way * SLY_BATCH_BYTES + at) / 8, piece, piece_eighth);
            }
        }
        memcpy(stack + totals.depth * totals.pitch,
               sly_fold_levels(op, buffers[0].bytes, WAYS * eighth, sly_log2(eighth), buffers), (size_t)totals.pitch);
        push_total(&totals);
    }
    memcpy(result, sly_fold_levels(op, finish_totals(&totals), WAYS, sly_log2(WAYS), buffers), (size_t)size);
}

/* The two above are kept out of line, so that their buffers are no part of each step of this recursion. */
void sly_total_of(void *result, const sley_operator_ *op, sley_type type, const sly_access *source, sly_range numbers)
{
    const sley_index size = type.size, count = numbers.end - numbers.begin;
    if (!source->is_flat || source->type.scalar != type.scalar || !sly_is_power_of_two(size) || size > LARGEST_VALUE ||
        count * size < (sley_index)WAYS * SLY_BATCH_BYTES) {
        total_by_batches(result, op, type, source, numbers);
        return;
    }
    const sley_index whole = INT64_C(1) << sly_log2(count);
    sly_value left, right;
    total_by_quarters(left.bytes, op, sly_address_of(source, numbers.begin), size, whole * size);
    if (whole < count) {
        sly_total_of(right.bytes, op, type, source, (sly_range){numbers.begin + whole, numbers.end});
        op->lanes(right.bytes, left.bytes, 1);
    }
    memcpy(result, whole < count ? right.bytes : left.bytes, (size_t)size);
}
