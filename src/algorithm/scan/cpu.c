/* Scans on the CPU, in one pass over memory. A thread totals a chunk, which brings it into its cache, adds that to what
 * the chunks before come to, and scans it from there. The chunks don't depend on the threads, so nor do the bits. In a
 * segmented scan, a chunk that has a head passes on only what follows the last of them. */
#include "algorithm/chained_scan.h"
#include "algorithm/scan/scan.h"
#include "algorithm/segmented/heads.h"
#include "backend/cpu/stream.h"

enum { CHUNK_BYTES = 128 << 10, FEWEST_COLUMNS = 4 };

typedef struct job {
    const sly_computation *computation;
    sly_access to, from;
    const sly_segmentation *segments;
    sley_index chunk;
    bool streams;
    sly_value start, carry;
} job;

/* A scan's place in a chunk. */
typedef struct progress {
    sly_value carry;
    const sly_heads *heads;
    sley_index next_head;
} progress;

static void scan_batch(char *to, const char *from, const job *work, sly_range part, progress *state)
{
    const sley_index size = work->to.type.size;
    for (sley_index first = part.begin, end; first < part.end; first = end) {
        if (first == state->next_head) {
            state->carry = work->start;
            state->next_head = sly_next_head(state->heads, first + 1);
        }
        end = sly_min(state->next_head, part.end);
        work->computation->op->scan(to + (first - part.begin) * size, from + (first - part.begin) * size, end - first,
                                    state->carry.bytes, work->computation->axes);
    }
}

static void scan_from(const job *work, const sly_access *from, sly_range numbers, progress *state)
{
    const sley_index size = work->to.type.size, batch = sly_batch_length(size) / (work->streams ? 8 : 1);
    sly_batch buffer;
    for (; numbers.begin < numbers.end; numbers.begin += batch) {
        const sly_range part = {numbers.begin, sly_min(numbers.begin + batch, numbers.end)};
        const void *const values = sly_view_elements(buffer.bytes, from, part, (sley_scalar)work->to.type.scalar);
        char *const target = sly_address_of(&work->to, part.begin);
        const bool is_direct = work->to.is_flat && !work->streams;
        scan_batch(is_direct ? target : buffer.bytes, values, work, part, state);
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
    const sly_range all = work->segments->covered;
    const sly_range numbers = {all.begin + chunk * work->chunk,
                               sly_min(all.begin + (chunk + 1) * work->chunk, all.end)};
    const bool is_last = numbers.end == all.end;
    sly_heads heads;
    progress state = {.heads = &heads, .next_head = numbers.end};
    sley_index last_head = -1;
    if (work->segments->form != SLY_WHOLE) {
        sly_find_heads(&heads, work->segments, numbers);
        state.next_head = sly_next_head(&heads, numbers.begin);
        last_head = sly_last_head(&heads);
    }
    _Alignas(sly_batch) char room[CHUNK_BYTES];
    const sly_access from = sly_produce(work->computation, &work->from, numbers, room);
    sly_value total;
    if (!is_last)
        sly_total_of(total.bytes, op, work->to.type, &from,
                     (sly_range){sly_max(numbers.begin, last_head), numbers.end});
    sly_await_predecessor(chain, chunk);
    state.carry = work->carry;
    if (!is_last) {
        op->lanes(total.bytes, last_head < 0 ? state.carry.bytes : work->start.bytes, 1);
        memcpy(work->carry.bytes, total.bytes, work->to.type.size);
    }
    sly_release_successor(chain);
    scan_from(work, &from, numbers, &state);
}

sley_status sly_scan_on_cpu(const sly_computation *computation)
{
    const sly_operand *const to = &computation->operands[SLY_RESULTS], *const from =
                                                                           &computation->operands[SLY_REDUCED];
    sly_segmentation segments;
    const sley_status status = sly_segmentation_of(&segments, computation);
    if (status != SLEY_OK)
        return status;
    job work = {computation, sly_access_of(to, 0), sly_access_of(from, 0), &segments,
                .chunk = sly_batch_length(to->view.type.size) * (CHUNK_BYTES / SLY_BATCH_BYTES)};
    const sley_index count = segments.covered.end - segments.covered.begin;
    if (segments.form != SLY_WHOLE)
        work.chunk = sly_min(work.chunk, SLY_HEADS_CHUNK);
    work.streams = work.to.is_flat && to->memory != from->memory && sly_is_worth_streaming(count * work.to.type.size);
    sly_scan_start(work.start.bytes, computation);
    work.carry = work.start;
    sly_run_chained_scan(scan_chunk, &work, sly_divide_up(count, work.chunk));
    return SLEY_OK;
}

sley_status sly_scan_axis_on_cpu(const sly_computation *computation)
{
    if (sly_axis_pitch(computation) >= FEWEST_COLUMNS)
        return sly_scan_columns_on_cpu(computation);
    const sly_computation rows = sly_along_rows(computation);
    return sly_scan_on_cpu(&rows);
}
