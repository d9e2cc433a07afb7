/* Each command's name in a profile, and the bytes that it reads and writes. */
#include "base/util.h"
#include "layout/region.h"
#include "runtime/device/device.h"
#include "runtime/diagnostics/timer.h"

/* Starts the timing, and gives the commands to time. */
static const sly_commands *start(sly_queue *queue, const char *kind, const char *name, sley_index bytes)
{
    sly_start_timing(queue, kind, name, bytes);
    return &queue->device->backend->commands;
}

static sley_status timed_write(void *self, void *memory, sley_index offset, const void *host, sley_index bytes)
{
    sly_queue *const queue = self;
    return sly_stop_timing(queue,
                           start(queue, "transfer", "upload", bytes)->write(queue->state, memory, offset, host, bytes));
}

static sley_status timed_read(void *self, void *host, const void *memory, sley_index offset, sley_index bytes)
{
    sly_queue *const queue = self;
    return sly_stop_timing(
        queue, start(queue, "transfer", "download", bytes)->read(queue->state, host, memory, offset, bytes));
}

static sley_index size_of(const sly_move *move)
{
    return move->run * sly_element_count(&move->loops);
}

static sley_status timed_copy(void *self, void *to, const void *from, const sly_move *move)
{
    sly_queue *const queue = self;
    const sley_index written = size_of(move);
    const sley_index read =
        sly_converts(move) ? written / sly_scalar_type(move->to_scalar).size * sly_scalar_type(move->from_scalar).size
                           : written;
    return sly_stop_timing(queue, start(queue, "copy", "copy", read + written)->copy(queue->state, to, from, move));
}

static sley_status timed_fill(void *self, void *to, const sly_move *move, sly_pattern pattern)
{
    sly_queue *const queue = self;
    return sly_stop_timing(queue, start(queue, "copy", "fill", size_of(move))->fill(queue->state, to, move, pattern));
}

static sley_status timed_move_blocks(void *self, void *to, const void *from, const sly_block_move *move)
{
    sly_queue *const queue = self;
    const sley_index bytes = size_of(&move->positions) * move->fields->plain.size * (from ? 2 : 1);
    return sly_stop_timing(
        queue, start(queue, "copy", from ? "copy" : "fill", bytes)->move_blocks(queue->state, to, from, move));
}

static sley_status timed_launch(void *self, const sly_launch *launch)
{
    sly_queue *const queue = self;
    sley_index bytes = 0;
    for (int k = 0; k < launch->kernel->parameter_count; k++)
        if (!launch->arguments[k].value)
            bytes += sly_occupied_bytes(launch->arguments[k].array) *
                     (launch->kernel->parameters[k].use == SLEY_USE_INOUT_ ? 2 : 1);
    return sly_stop_timing(queue, start(queue, "kernel", launch->kernel->name, bytes)->launch(queue->state, launch));
}

static sley_status timed_compute(void *self, const sly_computation *job)
{
    sly_queue *const queue = self;
    sley_index bytes = 0;
    for (const sly_operand *operand = job->operands; operand < job->operands + SLY_MOST_OPERANDS; operand++)
        bytes += operand->memory ? sly_occupied_bytes(&operand->view) : 0;
    return sly_stop_timing(queue, start(queue, "algorithm", job->call, bytes)->compute(queue->state, job));
}

const sly_commands sly_timed_commands = {timed_write,       timed_read,   timed_copy,   timed_fill,
                                         timed_move_blocks, timed_launch, timed_compute};
