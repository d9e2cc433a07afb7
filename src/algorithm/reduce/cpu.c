/* Reductions on the CPU: how rows, columns and segments are shared among the threads. */
#include "algorithm/reduce/cpu_tree.h"
#include "base/util.h"

enum { FEWEST_SHARES = 256, FEWEST_COLUMNS = 16, COLUMN_BYTES = 2048, SHORTEST_COLUMN_SHARE = 256 };
enum { COLUMN_LEVELS = 12 }; /* in one share, which bounds its stack */

typedef struct job {
    const sly_computation *computation;
    const sley_operator_ *op;
    sley_type type; /* of a result, and of a total */
    sly_access results, source, offsets;
    sly_map kept;
    sley_index rows, count; /* of elements in a row, or in the source of segments */
    sley_index span, parts; /* the share of a row that one thread takes, and their number */
    char *partials;         /* a row of them for each part, if there are several */
    sly_index_error *index_error;
} job;

static sley_index rows_in_batch(const job *work)
{
    return sly_batch_length(work->type.size) >> sly_levels_for(work->count);
}

/* Rows that fit in a batch go through it together. Threads share whole batches, so a row's position in the operator's
 * vector loops, and with that its rounding, doesn't depend on their number. */
static void reduce_short_rows(const void *shared, sly_range batches)
{
    const job *const work = shared;
    const sley_scalar scalar = (sley_scalar)work->type.scalar;
    const int levels = sly_levels_for(work->count);
    const sley_index size = work->type.size, together = rows_in_batch(work);
    sly_range rows = {batches.begin * together, sly_min(batches.end * together, work->rows)};
    const sly_access all = sly_access_of(&work->computation->operands[SLY_REDUCED], 0);
    sly_batch buffers[2];
    for (sly_range some; rows.begin < rows.end; rows.begin = some.end) {
        const char *values = buffers[0].bytes;
        some = (sly_range){rows.begin, sly_min(rows.begin + together, rows.end)};
        if (work->count == 1L << levels) {
            values = sly_view_elements(buffers[0].bytes, &all, (sly_range){some.begin << levels, some.end << levels},
                                       scalar);
        } else {
            sly_pad_totals(work->op, buffers[0].bytes, size, (sly_range){0, (some.end - some.begin) << levels});
            for (sley_index row = some.begin; row < some.end; row++)
                sly_read_elements(buffers[0].bytes + ((row - some.begin) << levels) * size, &all,
                                  (sly_range){row * work->count, (row + 1) * work->count}, scalar);
        }
        sly_write_elements(&work->results, some,
                           sly_fold_levels(work->op, values, (some.end - some.begin) << levels, levels, buffers));
    }
}

static sly_range part_of_row(const job *work, sley_index part)
{
    return (sly_range){part * work->span, sly_min((part + 1) * work->span, work->count)};
}

static void put_totals(const job *work, sley_index part, sly_range rows, const void *totals)
{
    if (work->parts == 1)
        sly_write_elements(&work->results, rows, totals);
    else
        memcpy(work->partials + (part * work->rows + rows.begin) * work->type.size, totals,
               (size_t)((rows.end - rows.begin) * work->type.size));
}

SLEY_INLINE_ void find_best(sley_index *best, uint64_t *least, const void *values, sly_range numbers, sley_index size,
                            const sly_key_order *order)
{
    for (sley_index k = numbers.begin; k < numbers.end; k++) {
        const uint64_t key = sly_key_of(sly_bits_at(values, k - numbers.begin, size), order);
        if (__builtin_expect(key < *least, 0)) {
            *least = key;
            *best = k;
        }
    }
}

static sley_index position_of_best(const job *work, const sly_access *source, sly_range numbers)
{
    const sly_key_order order = sly_order_for_position(work->computation);
    const sley_index size = source->type.size, batch = sly_batch_length(size);
    sley_index best = numbers.begin;
    uint64_t least = UINT64_MAX;
    sly_batch buffer;
    for (; numbers.begin < numbers.end; numbers.begin += batch) {
        const sly_range part = {numbers.begin, sly_min(numbers.begin + batch, numbers.end)};
        const void *const values = sly_view_elements(buffer.bytes, source, part, (sley_scalar)source->type.scalar);
        if (size == 1)
            find_best(&best, &least, values, part, 1, &order);
        else if (size == 4)
            find_best(&best, &least, values, part, 4, &order);
        else
            find_best(&best, &least, values, part, size, &order);
    }
    return best;
}

/* A position is counted from `first`. */
static void reduce_range(sly_value *result, const job *work, const sly_access *source, sly_range numbers,
                         sley_index first)
{
    if (numbers.begin == numbers.end)
        sly_empty_result(result->bytes, work->computation, work->type);
    else if (work->op)
        sly_total_of(result->bytes, work->op, work->type, source, numbers);
    else
        memcpy(result->bytes, &(sley_index){position_of_best(work, source, numbers) - first}, sizeof first);
}

static void reduce_long_rows(const void *shared, sly_range shares)
{
    const job *const work = shared;
    for (; shares.begin < shares.end; shares.begin++) {
        const sley_index row = shares.begin / work->parts, part = shares.begin % work->parts;
        const sly_access source = sly_access_moved(&work->source, sly_follow_map(&work->kept, row));
        sly_value total;
        reduce_range(&total, work, &source, part_of_row(work, part), 0);
        put_totals(work, part, (sly_range){row, row + 1}, total.bytes);
    }
}

static sley_index strip_width(const job *work)
{
    return sly_min(COLUMN_BYTES / work->type.size, work->rows);
}

/* When the rows lie side by side, a strip of them goes up the tree as one vector. */
static void reduce_columns(const void *shared, sly_range shares)
{
    const job *const work = shared;
    const sley_index width = strip_width(work), strips = sly_divide_up(work->rows, width);
    _Alignas(sly_value) char stack[(COLUMN_LEVELS + 1) * COLUMN_BYTES];
    sly_access across = work->source;
    across.layout.map = work->kept;
    across.is_flat = sly_is_flat(&across.layout, across.type.size);
    for (; shares.begin < shares.end; shares.begin++) {
        const sley_index part = shares.begin / strips, first = shares.begin % strips * width;
        const sly_range strip = {first, sly_min(first + width, work->rows)}, numbers = part_of_row(work, part);
        sly_total_stack totals = {work->op, stack, width * work->type.size, .width = strip.end - strip.begin};
        for (sley_index k = numbers.begin; k < numbers.end; k++) {
            const sly_access line = sly_access_moved(&across, sly_follow_map(&work->source.layout.map, k));
            sly_read_elements(stack + totals.depth * totals.pitch, &line, strip, (sley_scalar)work->type.scalar);
            sly_push_total(&totals);
        }
        put_totals(work, part, strip, sly_finish_totals(&totals));
    }
}

static sley_index best_of_parts(const job *work, sley_index row, const sly_access *candidates)
{
    const sly_access source = sly_access_moved(&work->source, sly_follow_map(&work->kept, row));
    const sly_key_order order = sly_order_for_position(work->computation);
    sley_index best = sly_read_position(candidates, 0);
    uint64_t least = UINT64_MAX;
    for (sley_index part = 0; part < work->parts; part++) {
        const sley_index k = sly_read_position(candidates, part);
        find_best(&best, &least, sly_address_of(&source, k), (sly_range){k, k + 1}, source.type.size, &order);
    }
    return best;
}

static void join_parts(const void *shared, sly_range rows)
{
    const job *const work = shared;
    sly_operand column = sly_flat_operand(work->partials, 0, work->type, work->parts);
    column.view.stride[0] = work->rows;
    const sly_access first = sly_access_of(&column, 0);
    for (; rows.begin < rows.end; rows.begin++) {
        const sly_access partials = sly_access_moved(&first, rows.begin);
        sly_value total;
        if (work->op)
            sly_total_of(total.bytes, work->op, work->type, &partials, (sly_range){0, work->parts});
        else
            memcpy(total.bytes, &(sley_index){best_of_parts(work, rows.begin, &partials)}, sizeof(sley_index));
        sly_write_elements(&work->results, (sly_range){rows.begin, rows.begin + 1}, total.bytes);
    }
}

static void reduce_segments(const void *shared, sly_range segments)
{
    const job *const work = shared;
    for (sley_index k = segments.begin; k < segments.end; k++) {
        const sly_range numbers = sly_segment_at(&work->offsets, k, work->count, work->index_error);
        sly_value total;
        reduce_range(&total, work, &work->source, numbers, numbers.begin);
        sly_write_elements(&work->results, (sly_range){k, k + 1}, total.bytes);
    }
}

static sley_status reduce_in_parts(job *work, bool by_columns, sley_index bytes)
{
    const sley_index across = by_columns ? sly_divide_up(work->rows, strip_width(work)) : work->rows;
    const sley_index shortest = by_columns ? SHORTEST_COLUMN_SHARE : 4 * sly_batch_length(work->type.size);
    const int levels = sly_levels_for(sly_max(work->count / sly_divide_up(FEWEST_SHARES, across), shortest));
    work->span = 1L << sly_min(levels, by_columns ? COLUMN_LEVELS : 30);
    work->parts = sly_divide_up(work->count, work->span);
    const sley_index partial_bytes = sly_round_up(work->parts * work->rows * work->type.size, sizeof(sly_value));
    if (work->parts > 1 && !(work->partials = aligned_alloc(_Alignof(sly_value), (size_t)partial_bytes)))
        return sly_out_of_memory();
    sly_share_work(by_columns ? reduce_columns : reduce_long_rows, work, across * work->parts, bytes);
    if (work->parts > 1)
        sly_share_work(join_parts, work, work->rows, partial_bytes);
    free(work->partials);
    return SLEY_OK;
}

sley_status sly_reduce_on_cpu(const sly_computation *computation)
{
    const sly_operand *const to = &computation->operands[SLY_RESULTS], *const from =
                                                                           &computation->operands[SLY_REDUCED];
    const sley_index bytes = sly_length(from) * from->view.type.size;
    sly_index_error index_error = {0};
    job work = {computation,
                computation->op,
                to->view.type,
                sly_access_of(to, 0),
                sly_access_of(from, computation->axes),
                sly_access_of(&computation->operands[SLY_OFFSETS], 0),
                sly_map_of(&from->view, 0, computation->axes),
                sly_length(to),
                sly_length(from),
                .index_error = &index_error};
    if (work.offsets.memory) {
        sly_share_work(reduce_segments, &work, work.rows, bytes + 64 * work.rows);
        return sly_explain_index_error(&index_error);
    }
    work.count /= work.rows;
    const bool by_columns = work.op && work.kept.size[0] >= FEWEST_COLUMNS &&
                            labs(work.kept.stride[0]) < labs(work.source.layout.map.stride[0]);
    if (by_columns || !work.op || work.count > sly_batch_length(work.type.size))
        return reduce_in_parts(&work, by_columns, bytes);
    sly_share_work(reduce_short_rows, &work, sly_divide_up(work.rows, rows_in_batch(&work)), bytes);
    return SLEY_OK;
}
