#include "runtime/sequence/step.h"

#include <stdio.h>

const char *sly_name_of_step(const sly_recorded_step *step)
{
    if (step->kind == SLY_LAUNCH_STEP)
        return sly_launch_of(step)->kernel->name;
    if (step->kind == SLY_COMPUTE_STEP)
        return sly_computation_of(step)->call;
    return step->from ? "sley_copy" : "sley_fill";
}

sley_status sly_play_launch(const sly_commands *commands, void *queue, const sly_launch *launch)
{
    const sley_status status = launch->count > 0 ? commands->launch(queue, launch) : SLEY_OK;
    return status == SLEY_OK ? status : sly_fail(status, "kernel %s: %s", launch->kernel->name, sly_cause());
}

sley_status sly_play_step(const sly_commands *commands, void *queue, const sly_recorded_step *step)
{
    switch (step->kind) {
    case SLY_WRITE_STEP:
        return commands->write(queue, step->to, step->offset, step->from, step->bytes);
    case SLY_READ_STEP:
        return commands->read(queue, step->to, step->from, step->offset, step->bytes);
    case SLY_COPY_STEP:
        return commands->copy(queue, step->to, step->from, &step->move);
    case SLY_FILL_STEP:
        return commands->fill(queue, step->to, &step->move, sly_pattern_of(step));
    case SLY_MOVE_BLOCKS_STEP:
        return commands->move_blocks(queue, step->to, step->from, &step->blocks);
    case SLY_COMPUTE_STEP:
        return commands->compute(queue, sly_computation_of(step));
    case SLY_LAUNCH_STEP:
        break;
    }
    return sly_play_launch(commands, queue, sly_launch_of(step));
}

sley_status sly_keep_finding(sly_first_finding *finding, sley_status status)
{
    if (status != SLEY_ERROR_CHECK)
        return status;
    if (!finding->is_kept)
        (void)snprintf(finding->cause, sizeof finding->cause, "%s", sly_cause());
    finding->is_kept = true;
    return SLEY_OK;
}

sley_status sly_restate_finding(const sly_first_finding *finding, sley_status status)
{
    return status == SLEY_OK && finding->is_kept ? sly_fail(SLEY_ERROR_CHECK, "%s", finding->cause) : status;
}

bool sly_step_uses(const sly_recorded_step *step, const void *memory)
{
    bool uses = step->to == memory || step->from == memory;
    for (int k = 0; step->kind == SLY_COMPUTE_STEP && k < SLY_MOST_OPERANDS; k++)
        uses |= sly_computation_of(step)->operands[k].memory == memory;
    for (int k = 0; step->kind == SLY_LAUNCH_STEP && k < sly_launch_of(step)->kernel->parameter_count; k++)
        uses |= sly_launch_of(step)->arguments[k].memory == memory;
    return uses;
}

void sly_replace_memory(sly_recorded_step *step, const void *memory, void *replacement)
{
    sly_launch *const launch = (void *)step->more;
    if (step->to == memory)
        step->to = replacement;
    if (step->from == memory)
        step->from = replacement;
    for (int k = 0; step->kind == SLY_LAUNCH_STEP && k < launch->kernel->parameter_count; k++)
        if (launch->arguments[k].memory == memory)
            launch->arguments[k].memory = replacement;
}
