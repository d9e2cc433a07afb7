/* Scans on the CPU, in one pass over memory. A thread totals a chunk, which brings it into its cache, adds that to what
 * the chunks before come to, and scans it from there. The chunks don't depend on the threads, so nor do the bits. */
#include "algorithm/chained_scan.h"
#include "algorithm/scan/scan.h"
#include "backend/cpu/stream.h"

enum { CHUNK_BYTES = 128 << 10 };

typedef struct job {
    const sly_computation *computation;
    sly_access to, from;
    sley_index count, chunk;
    bool streams;
    sly_value carry;
} job;

static void scan_from(const job *work, sly_range numbers, sly_value *carry)
{
    const sley_index size = work->to.type.size, batch = sly_batch_length(size) / (work->streams ? 8 : 1);
    sly_batch buffer;
    for (; numbers.begin < numbers.end; numbers.begin += batch) {
        const sly_range part = {numbers.begin, sly_min(numbers.begin + batch, numbers.end)};
        const void *const values =
            sly_view_elements(buffer.bytes, &work->from, part, (sley_scalar)work->to.type.scalar);
        char *const target = sly_address_of(&work->to, part.begin);
        const bool is_direct = work->to.is_flat && !work->streams;
        work->computation->op->scan(is_direct ? target : buffer.bytes, values, part.end - part.begin, carry->bytes,
                                    work->computation->axes);
        if (work->streams)
            sly_stream_bytes(target, buffer.bytes, (part.end - part.begin) * size);
        else if (!is_direct)
            sly_write_elements(&work->to, part, buffer.bytes);
    }
    sly_finish_streaming();
}

static void scan_chunk(void *shared, sly_chain *chain, sley_index chunk)
{
    job *const work = shared;
    const sley_operator_ *const op = work->computation->op;
    const sly_range numbers = {chunk * work->chunk, sly_min((chunk + 1) * work->chunk, work->count)};
    const bool is_last = numbers.end == work->count;
    sly_value total;
    if (!is_last)
        sly_total_of(total.bytes, op, work->to.type, &work->from, numbers);
    sly_await_predecessor(chain, chunk);
    sly_value before = work->carry;
    if (!is_last) {
        op->lanes(total.bytes, before.bytes, 1);
        memcpy(work->carry.bytes, total.bytes, work->to.type.size);
    }
    sly_release_successor(chain);
    scan_from(work, numbers, &before);
}

sley_status sly_scan_on_cpu(const sly_computation *computation)
{
    const sly_operand *const to = &computation->operands[SLY_RESULTS], *const from =
                                                                           &computation->operands[SLY_REDUCED];
    job work = {computation, sly_access_of(to, 0), sly_access_of(from, 0), sly_length(to),
                .chunk = sly_batch_length(to->view.type.size) * (CHUNK_BYTES / SLY_BATCH_BYTES)};
    work.streams =
        work.to.is_flat && to->memory != from->memory && sly_is_worth_streaming(work.count * work.to.type.size);
    sly_scan_start(work.carry.bytes, computation);
    sly_run_chained_scan(scan_chunk, &work, sly_divide_up(work.count, work.chunk));
    return SLEY_OK;
}
