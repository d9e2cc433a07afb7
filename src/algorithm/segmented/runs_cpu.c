/* Reductions of runs on the CPU. A thread finds a chunk's heads and the total after the last of them, learns how many
 * runs come before and what the open one has so far, and then writes each run that ends in the chunk. */
#include "algorithm/chained_scan.h"
#include "algorithm/segmented/heads.h"

typedef struct job {
    const sley_operator_ *op;
    sly_segmentation runs;
    sly_access totals, values, first_keys;
    sley_index so_far;
    sly_value open; /* the total of the last run so far */
} job;

/* Of the stretches from each of `starts` to the next. */
static void total_stretches(char *totals, const job *work, const sley_index *starts, sley_index count)
{
    if (work->values.memory) {
        sly_total_runs(totals, work->op, work->totals.type, &work->values, starts, count);
        return;
    }
    for (sley_index k = 0; work->totals.type.size == sizeof(int32_t) && k < count; k++)
        ((int32_t *)(void *)totals)[k] = (int32_t)(starts[k + 1] - starts[k]);
    for (sley_index k = 0; work->totals.type.size == sizeof(int64_t) && k < count; k++)
        ((int64_t *)(void *)totals)[k] = starts[k + 1] - starts[k];
}

SLEY_INLINE_ void read_keys(char *restrict to, const sly_access *keys, const sley_index *starts, sley_index count,
                            sley_index size)
{
    for (sley_index k = 0; k < count; k++)
        memcpy(to + k * size, sly_address_of(keys, starts[k]), (size_t)size);
}

/* For the runs that start in the chunk, from run number `next` on. The last of them is still open. */
static void write_runs(const job *work, const sly_heads *heads, sley_index next)
{
    const sley_index most = sly_min(SLY_MOST_TOTALLED, sly_batch_length(work->totals.type.size));
    sley_index starts[SLY_MOST_TOTALLED + 1], count;
    sly_batch buffer;
    for (starts[0] = sly_next_head(heads, heads->numbers.begin); starts[0] < heads->numbers.end; next += count) {
        for (count = 0; count < most && starts[count] < heads->numbers.end; count++)
            starts[count + 1] = sly_next_head(heads, starts[count] + 1);
        SLY_FOR_SIZE(work->first_keys.type.size, read_keys, buffer.bytes, &work->runs.marks, starts, count);
        sly_write_elements(&work->first_keys, (sly_range){next, next + count}, buffer.bytes);
        const sley_index closed = count - (starts[count] == heads->numbers.end);
        total_stretches(buffer.bytes, work, starts, closed);
        sly_write_elements(&work->totals, (sly_range){next, next + closed}, buffer.bytes);
        starts[0] = starts[count];
    }
}

static void reduce_chunk(void *shared, sly_chain *chain, sley_index chunk)
{
    job *const work = shared;
    const sly_range numbers = {chunk * SLY_HEADS_CHUNK, sly_min((chunk + 1) * SLY_HEADS_CHUNK, work->runs.covered.end)};
    sly_heads heads;
    sly_find_heads(&heads, &work->runs, numbers);
    const sley_index count = sly_count_heads(&heads), first = sly_next_head(&heads, numbers.begin);
    sly_value lead, tail;
    if (first > numbers.begin)
        total_stretches(lead.bytes, work, (const sley_index[]){numbers.begin, first}, 1);
    else
        work->op->identity(lead.bytes);
    if (count > 0)
        total_stretches(tail.bytes, work, (const sley_index[]){sly_last_head(&heads), numbers.end}, 1);

    sly_await_predecessor(chain, chunk);
    const sley_index before = work->so_far;
    work->op->lanes(lead.bytes, work->open.bytes, 1);
    memcpy(work->open.bytes, count > 0 ? tail.bytes : lead.bytes, work->totals.type.size);
    work->so_far += count;
    sly_release_successor(chain);

    if (count > 0 && before > 0)
        sly_write_elements(&work->totals, (sly_range){before - 1, before}, lead.bytes);
    write_runs(work, &heads, before);
}

sley_status sly_reduce_runs_on_cpu(const sly_computation *computation)
{
    const sly_operand *const operands = computation->operands;
    const sly_access count = sly_access_of(&operands[SLY_RUN_COUNT], 0);
    job work = {computation->op, .totals = sly_access_of(&operands[SLY_RESULTS], 0),
                sly_access_of(&operands[SLY_REDUCED], 0), sly_access_of(&operands[SLY_FIRST_KEYS], 0)};
    const sley_status status = sly_segmentation_of(&work.runs, computation);
    if (status != SLEY_OK)
        return status;
    work.op->identity(work.open.bytes);
    sly_run_chained_scan(reduce_chunk, &work, sly_divide_up(work.runs.covered.end, SLY_HEADS_CHUNK));
    sly_write_elements(&work.totals, (sly_range){work.so_far - 1, work.so_far}, work.open.bytes);
    sly_write_position(&count, 0, work.so_far);
    return SLEY_OK;
}
