/* Reductions on the CPU: how rows, columns and segments are shared among the threads. */
#include "algorithm/reduce/cpu_positions.h"
#include "algorithm/reduce/cpu_runs.h"
#include "algorithm/reduce/cpu_tree.h"
#include "base/util.h"

enum { FEWEST_SHARES = 256, FEWEST_COLUMNS = 16, COLUMN_BYTES = 2048, SHORTEST_COLUMN_SHARE = 256 };
enum { MOST_RUNS = SLY_MOST_TOTALLED, FEWEST_PADDED = 48 /* for each byte of a total */, FEWEST_SEARCHED = 256 };
enum { COLUMN_LEVELS = 12 };                                          /* in one share, which bounds its stack */
enum { PRODUCED_LEVELS = 13, PRODUCED_BYTES = 8 << PRODUCED_LEVELS }; /* that a producer gives at a time */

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

    /* These depend on whether it finds totals or positions. */
    const sly_position_loops *positions; /* NULL for totals */
    void (*runs)(void *to, const void *from, const sley_index *starts, sley_index count);
    sly_vector_runs *vector_runs; /* may be NULL */
    sley_type read_as;
} job;

typedef struct padded_batch {
    _Alignas(sly_batch) char bytes[SLY_BATCH_BYTES + SLY_READ_BEYOND_RUN];
} padded_batch;

/* Whether runs that end here can be read where they lie, in a source of so many elements. */
static bool is_readable_in_place(const job *work, const sly_access *source, sley_index end, sley_index length)
{
    return source->is_flat && source->type.scalar == work->read_as.scalar &&
           (!work->vector_runs || (length - end) * work->read_as.size >= SLY_READ_BEYOND_RUN);
}

static const void *view_runs(padded_batch *buffer, const job *work, const sly_access *source, sly_range numbers,
                             sley_index length)
{
    if (is_readable_in_place(work, source, numbers.end, length))
        return sly_address_of(source, numbers.begin);
    sly_read_elements(buffer->bytes, source, numbers, (sley_scalar)work->read_as.scalar);
    return buffer->bytes;
}

static void reduce_each_run(const job *work, void *results, const void *values, const sley_index *starts,
                            sley_index count, sley_index longest)
{
    if (work->vector_runs)
        work->vector_runs(results, values, starts, count, longest);
    else
        work->runs(results, values, starts, count);
}

static bool finds_extreme(const job *work)
{
    return work->computation->mode == SLEY_MIN || work->computation->mode == SLEY_MAX;
}

static sley_index rows_in_batch(const job *work)
{
    return sly_min(sly_batch_length(work->read_as.size) >> sly_levels_for(work->count),
                   sly_batch_length(work->type.size));
}

/* The levels of the tree suit rows whose length is a power of two. Padding others to that costs more than runs do,
 * unless they are long and have only a scalar loop. */
static bool are_rows_runs(const job *work)
{
    if (!work->op)
        return true;
    if (sly_is_power_of_two(work->count))
        return work->vector_runs && finds_extreme(work) && work->count > 4 && work->type.size == 8;
    return work->vector_runs ||
           (work->count < FEWEST_PADDED * (sley_index)work->type.size && work->count < SLEY_LONG_RUN_);
}

static void reduce_rows_as_runs(const job *work, const sly_access *all, sly_range rows)
{
    sley_index starts[MOST_RUNS + 1];
    const sley_index together = sly_min(rows_in_batch(work), MOST_RUNS);
    padded_batch buffer;
    sly_batch results;
    for (sley_index k = 0; !work->vector_runs && k <= sly_min(together, rows.end - rows.begin); k++)
        starts[k] = k * work->count;
    for (; rows.begin < rows.end; rows.begin += together) {
        const sly_range some = {rows.begin, sly_min(rows.begin + together, rows.end)};
        const void *const values =
            view_runs(&buffer, work, all, (sly_range){some.begin * work->count, some.end * work->count},
                      work->rows * work->count);
        reduce_each_run(work, work->results.is_flat ? sly_address_of(&work->results, some.begin) : results.bytes,
                        values, work->vector_runs ? NULL : starts, some.end - some.begin, work->count);
        if (!work->results.is_flat)
            sly_write_elements(&work->results, some, results.bytes);
    }
}

/* Rows that fit in a batch go through it together. Threads share whole batches, so a row's position in the operator's
 * vector loops, and with that its rounding, doesn't depend on their number. */
static void reduce_batches(const job *work, const sly_access *all, sly_range batches)
{
    const sley_scalar scalar = (sley_scalar)work->type.scalar;
    const int levels = sly_levels_for(work->count);
    const sley_index size = work->type.size, together = rows_in_batch(work);
    sly_range rows = {batches.begin * together, sly_min(batches.end * together, work->rows)};
    if (are_rows_runs(work)) {
        reduce_rows_as_runs(work, all, rows);
        return;
    }
    sly_batch buffers[2];
    for (sly_range some; rows.begin < rows.end; rows.begin = some.end) {
        const char *values = buffers[0].bytes;
        some = (sly_range){rows.begin, sly_min(rows.begin + together, rows.end)};
        if (work->count == INT64_C(1) << levels) {
            values =
                sly_view_elements(buffers[0].bytes, all, (sly_range){some.begin << levels, some.end << levels}, scalar);
        } else {
            sly_pad_totals(work->op, buffers[0].bytes, size, (sly_range){0, (some.end - some.begin) << levels});
            for (sley_index row = some.begin; row < some.end; row++)
                sly_read_elements(buffers[0].bytes + ((row - some.begin) << levels) * size, all,
                                  (sly_range){row * work->count, (row + 1) * work->count}, scalar);
        }
        sly_write_elements(&work->results, some,
                           sly_fold_levels(work->op, values, (some.end - some.begin) << levels, levels, buffers));
    }
}

static void reduce_short_rows(const void *shared, sly_range batches)
{
    const job *const work = shared;
    const sly_access all = sly_access_of(&work->computation->operands[SLY_REDUCED], 0);
    if (!work->computation->producer) {
        reduce_batches(work, &all, batches);
        return;
    }
    _Alignas(sly_batch) char room[PRODUCED_BYTES];
    const sley_index length = rows_in_batch(work) * work->count;
    for (sley_index k = batches.begin; k < batches.end; k++) {
        const sly_range numbers = {k * length, sly_min((k + 1) * length, work->rows * work->count)};
        const sly_access produced = sly_produce(work->computation, &all, numbers, room);
        reduce_batches(work, &produced, (sly_range){k, k + 1});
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

static sley_index position_of_best(const job *work, const sly_access *source, sly_range numbers)
{
    const sley_scalar scalar = (sley_scalar)work->read_as.scalar;
    const sley_index batch = sly_batch_length(work->read_as.size);
    sley_index position = numbers.begin;
    padded_batch buffer;
    sly_value best;
    sly_read_elements(best.bytes, source, (sly_range){position, position + 1}, scalar);
    for (; numbers.begin < numbers.end; numbers.begin += batch) {
        const sly_range part = {numbers.begin, sly_min(numbers.begin + batch, numbers.end)};
        const char *const values = view_runs(&buffer, work, source, part, work->count);
        sley_index first = 0, count = part.end - part.begin;
        if (work->vector_runs) {
            work->vector_runs(&first, values, NULL, 1, count);
            count = 1;
        }
        const sley_index found = work->positions->improve(best.bytes, values + first * work->read_as.size, count);
        position = found < 0 ? position : part.begin + first + found;
    }
    return position;
}

/* A minimum or a maximum is the same for any grouping. */
static void extreme_of(sly_value *result, const job *work, const sly_access *source, sly_range numbers)
{
    const sley_index batch = sly_batch_length(work->type.size);
    padded_batch buffer;
    sly_value next;
    work->op->identity(result->bytes);
    for (; numbers.begin < numbers.end; numbers.begin += batch) {
        const sly_range part = {numbers.begin, sly_min(numbers.begin + batch, numbers.end)};
        work->vector_runs(next.bytes, view_runs(&buffer, work, source, part, work->count), NULL, 1,
                          part.end - part.begin);
        work->op->lanes(next.bytes, result->bytes, 1);
        memcpy(result->bytes, next.bytes, work->type.size);
    }
}

/* A position is counted from `first`. */
static void reduce_range(sly_value *result, const job *work, const sly_access *source, sly_range numbers,
                         sley_index first)
{
    if (numbers.begin == numbers.end)
        sly_empty_result(result->bytes, work->computation, work->type);
    else if (work->vector_runs && finds_extreme(work))
        extreme_of(result, work, source, numbers);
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

static void reduce_produced_rows(const void *shared, sly_range shares)
{
    const job *const work = shared;
    const sly_access all = sly_access_of(&work->computation->operands[SLY_REDUCED], 0);
    _Alignas(sly_batch) char room[PRODUCED_BYTES];
    for (; shares.begin < shares.end; shares.begin++) {
        const sley_index row = shares.begin / work->parts, part = shares.begin % work->parts;
        const sly_range own = part_of_row(work, part);
        const sly_range numbers = {row * work->count + own.begin, row * work->count + own.end};
        const sly_access produced = sly_produce(work->computation, &all, numbers, room);
        sly_value total;
        sly_total_of(total.bytes, work->op, work->type, &produced, numbers);
        put_totals(work, part, (sly_range){row, row + 1}, total.bytes);
    }
}

static sley_index strip_width(const job *work)
{
    return sly_min(COLUMN_BYTES / sly_max(work->type.size, work->read_as.size), work->rows);
}

/* Element k of each row in a strip. */
static const void *view_across(void *buffer, const job *work, const sly_access *across, sly_range strip, sley_index k)
{
    const sly_access line = sly_access_moved(across, sly_follow_map(&work->source.layout.map, k));
    return sly_view_elements(buffer, &line, strip, (sley_scalar)work->read_as.scalar);
}

/* The strip goes up the tree as one vector. Each total stays in the buffer in which it was made. */
static void total_columns(const job *work, const sly_access *across, sly_range strip, sley_index part)
{
    const sly_range numbers = part_of_row(work, part);
    const sley_index width = strip.end - strip.begin;
    _Alignas(sly_value) char room[COLUMN_LEVELS + 2][COLUMN_BYTES];
    char *buffers[COLUMN_LEVELS + 2];
    const void *totals[COLUMN_LEVELS + 2];
    int depth = 0;
    for (int level = 0; level < COLUMN_LEVELS + 2; level++)
        buffers[level] = room[level];
    for (sley_index k = numbers.begin; k < numbers.end; k++) {
        char *const top = buffers[depth];
        const bool is_last = k + 1 == numbers.end;
        sley_index carries = k - numbers.begin;
        const void *total = view_across(top, work, across, strip, k);
        if (total != top && ((carries & 1) || is_last))
            total = memcpy(top, total, (size_t)(width * work->type.size));
        for (; depth > 0 && ((carries & 1) || is_last); carries >>= 1) {
            work->op->lanes(top, totals[--depth], width);
            buffers[depth + 1] = buffers[depth];
            buffers[depth] = top;
        }
        totals[depth++] = total;
    }
    put_totals(work, part, strip, totals[0]);
}

static void search_columns(const job *work, const sly_access *across, sly_range strip, sley_index part)
{
    const sly_range numbers = part_of_row(work, part);
    const sley_index width = strip.end - strip.begin;
    _Alignas(sly_value) char best[COLUMN_BYTES], buffer[COLUMN_BYTES];
    int32_t offsets[COLUMN_BYTES / sizeof(sley_index)] = {0};
    sley_index positions[COLUMN_BYTES / sizeof(sley_index)];
    memcpy(best, view_across(buffer, work, across, strip, numbers.begin), (size_t)(width * work->read_as.size));
    for (sley_index k = numbers.begin + 1; k < numbers.end; k++)
        work->positions->lanes(best, offsets, view_across(buffer, work, across, strip, k), (int32_t)(k - numbers.begin),
                               width);
    for (sley_index k = 0; k < width; k++)
        positions[k] = numbers.begin + offsets[k];
    put_totals(work, part, strip, positions);
}

/* For rows that lie side by side. */
static void reduce_columns(const void *shared, sly_range shares)
{
    const job *const work = shared;
    const sley_index width = strip_width(work), strips = sly_divide_up(work->rows, width);
    sly_access across = work->source;
    across.layout.map = work->kept;
    across.is_flat = sly_is_flat(&across.layout, across.type.size);
    for (; shares.begin < shares.end; shares.begin++) {
        const sley_index first = shares.begin % strips * width;
        const sly_range strip = {first, sly_min(first + width, work->rows)};
        (work->op ? total_columns : search_columns)(work, &across, strip, shares.begin / strips);
    }
}

static sley_index best_of_parts(const job *work, sley_index row, const sly_access *candidates)
{
    const sly_access source = sly_access_moved(&work->source, sly_follow_map(&work->kept, row));
    sley_index position = sly_read_position(candidates, 0);
    sly_value best, other;
    for (sley_index part = 0; part < work->parts; part++) {
        const sley_index k = sly_read_position(candidates, part);
        sly_read_elements(part == 0 ? best.bytes : other.bytes, &source, (sly_range){k, k + 1},
                          (sley_scalar)work->read_as.scalar);
        if (part > 0 && work->positions->improve(best.bytes, other.bytes, 1) == 0)
            position = k;
    }
    return position;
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

static sley_index longest_run(const job *work)
{
    if (work->vector_runs)
        return sly_batch_length(work->read_as.size);
    return work->op ? FEWEST_PADDED * 8 : FEWEST_SEARCHED;
}

/* At least the length of the longest segment, and less than twice that. Negative if any offset is wrong. */
SLEY_VECTORIZED_ static sley_index bound_on_lengths(const job *work, const sley_index *starts, sley_index count)
{
    uint64_t lengths = 0, ends = (uint64_t)starts[0];
    for (sley_index k = 0; k < count; k++) {
        lengths |= (uint64_t)starts[k + 1] - (uint64_t)starts[k];
        ends |= (uint64_t)starts[k + 1];
    }
    return (sley_index)ends < 0 || starts[count] > work->count ? -1 : (sley_index)lengths;
}

/* How many segments, from the first on, are runs that are in order and fit in one batch. */
static sley_index count_runs(const job *work, const sley_index *starts, sley_index most)
{
    const sley_index longest = longest_run(work);
    if (starts[0] < 0 || starts[0] > work->count)
        return 0;
    const sley_index end = sly_min(work->count, starts[0] + sly_batch_length(work->read_as.size));
    sley_index count = 0;
    while (count < most && starts[count + 1] <= end &&
           (uint64_t)starts[count + 1] - (uint64_t)starts[count] <= (uint64_t)longest)
        count++;
    return count;
}

/* `results` is for these segments, and has the empty result in each place. */
static void reduce_runs(char *results, const job *work, const sley_index *starts, sley_index count, sley_index longest)
{
    const sly_range numbers = {starts[0], starts[count]};
    sley_index moved[MOST_RUNS + 1];
    padded_batch buffer;
    if (numbers.begin == numbers.end)
        return;
    if (is_readable_in_place(work, &work->source, numbers.end, work->count)) {
        reduce_each_run(work, results, sly_address_of(&work->source, 0), starts, count, longest);
        return;
    }
    for (sley_index k = 0; k <= count; k++)
        moved[k] = starts[k] - numbers.begin;
    sly_read_elements(buffer.bytes, &work->source, numbers, (sley_scalar)work->read_as.scalar);
    reduce_each_run(work, results, buffer.bytes, moved, count, longest);
}

void sly_total_runs(void *totals, const sley_operator_ *op, sley_type type, const sly_access *source,
                    const sley_index *starts, sley_index count)
{
    const job work = {
        .op = op, .type = type, .source = *source, .count = starts[count], .runs = op->runs, .read_as = type};
    for (sley_index k = 0, runs; k < count; k += sly_max(runs, 1)) {
        char *const next = (char *)totals + k * type.size;
        if ((runs = count_runs(&work, starts + k, count - k)) > 0)
            reduce_runs(next, &work, starts + k, runs, longest_run(&work));
        else
            sly_total_of(next, op, type, source, (sly_range){starts[k], starts[k + 1]});
    }
}

static void reduce_some_segments(const job *work, sly_range segments)
{
    const sley_index count = segments.end - segments.begin, size = work->type.size;
    sley_index buffer[MOST_RUNS + 1];
    const sley_index *const starts =
        sly_view_elements(buffer, &work->offsets, (sly_range){segments.begin, segments.end + 1}, SLEY_INT64);
    sly_batch batch;
    char *const results = work->results.is_flat ? sly_address_of(&work->results, segments.begin) : batch.bytes;
    sly_empty_result(results, work->computation, work->type);
    for (sley_index done = 1; done < count; done *= 2)
        memcpy(results + done * size, results, (size_t)(sly_min(done, count - done) * size));
    const sley_index bound = bound_on_lengths(work, starts, count), longest = bound < 0 ? longest_run(work) : bound;
    const bool are_all_runs = bound >= 0 && bound <= longest_run(work) &&
                              is_readable_in_place(work, &work->source, starts[count], work->count);
    for (sley_index k = 0, runs; k < count; k += sly_max(runs, 1)) {
        if ((runs = are_all_runs ? count : count_runs(work, starts + k, count - k)) > 0) {
            reduce_runs(results + k * size, work, starts + k, runs, longest);
            continue;
        }
        const sly_range numbers = sly_segment_at(&work->offsets, segments.begin + k, work->count, work->index_error);
        sly_value total;
        reduce_range(&total, work, &work->source, numbers, numbers.begin);
        memcpy(results + k * size, total.bytes, (size_t)size);
    }
    if (!work->results.is_flat)
        sly_write_elements(&work->results, segments, results);
}

static void reduce_segments(const void *shared, sly_range segments)
{
    const job *const work = shared;
    const sley_index together = sly_min(sly_batch_length(work->type.size), MOST_RUNS);
    for (; segments.begin < segments.end; segments.begin += together)
        reduce_some_segments(work, (sly_range){segments.begin, sly_min(segments.begin + together, segments.end)});
}

static sley_status reduce_in_parts(job *work, bool by_columns, sley_index bytes)
{
    const sley_index across = by_columns ? sly_divide_up(work->rows, strip_width(work)) : work->rows;
    const sley_index shortest = by_columns ? SHORTEST_COLUMN_SHARE : 4 * sly_batch_length(work->type.size);
    const int levels = sly_levels_for(sly_max(work->count / sly_divide_up(FEWEST_SHARES, across), shortest));
    void (*task)(const void *, sly_range) = reduce_long_rows;
    int most_levels = 30;
    if (work->computation->producer) {
        task = reduce_produced_rows;
        most_levels = PRODUCED_LEVELS;
    } else if (by_columns) {
        task = reduce_columns;
        most_levels = COLUMN_LEVELS;
    }
    work->span = INT64_C(1) << sly_min(levels, most_levels);
    work->parts = sly_divide_up(work->count, work->span);
    const sley_index partial_bytes = sly_round_up(work->parts * work->rows * work->type.size, sizeof(sly_value));
    if (work->parts > 1 && !(work->partials = sly_allocate_aligned(_Alignof(sly_value), (size_t)partial_bytes)))
        return sly_out_of_memory();
    sly_share_work(task, work, across * work->parts, bytes);
    if (work->parts > 1)
        sly_share_work(join_parts, work, work->rows, partial_bytes);
    sly_free_aligned(work->partials);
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
    work.read_as = work.op ? work.type : from->view.type;
    if (!work.op && work.read_as.scalar == SLEY_FLOAT16)
        work.read_as = sly_scalar_type(SLEY_FLOAT32);
    work.positions = work.op ? NULL : sly_position_loops_for(computation->mode, (sley_scalar)work.read_as.scalar);
    work.runs = work.op ? work.op->runs : work.positions->runs;
    work.vector_runs = sly_vector_runs_for(computation->mode, (sley_scalar)work.read_as.scalar);
    if (work.offsets.memory) {
        sly_share_work(reduce_segments, &work, work.rows, bytes + 64 * work.rows);
        return sly_explain_index_error(&index_error);
    }
    work.count /= work.rows;
    const bool by_columns =
        work.kept.size[0] >= FEWEST_COLUMNS && llabs(work.kept.stride[0]) < llabs(work.source.layout.map.stride[0]);
    if (by_columns || work.count > (work.op ? sly_batch_length(work.type.size) : longest_run(&work)))
        return reduce_in_parts(&work, by_columns, bytes);
    sly_share_work(reduce_short_rows, &work, sly_divide_up(work.rows, rows_in_batch(&work)), bytes);
    return SLEY_OK;
}
