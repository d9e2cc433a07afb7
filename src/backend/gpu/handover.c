#include "backend/gpu/handover.h"

#include "backend/gpu/schedule.h"
#include "backend/gpu/tuning.h"
#include "base/util.h"
#include "compile/fused_kernel.h"

static uintptr_t address_of(const sly_argument *view)
{
    return (uintptr_t)view->memory + (uintptr_t)view->offset;
}

/* A view of records is taken to be all of its array. */
static bool may_touch(const sly_launch *launch, int parameter, uintptr_t begin, uintptr_t end)
{
    const sly_argument *const view = &launch->arguments[parameter];
    const sley_parameter_ *const wanted = &launch->kernel->parameters[parameter];
    if (view->value || !view->memory)
        return false;
    if (view->block_stride)
        return address_of(view) < end + (uintptr_t)view->allocated &&
               begin < address_of(view) + (uintptr_t)view->allocated;
    sley_index lowest = 0, highest = 0;
    for (int axis = 0; axis < wanted->rank; axis++) {
        const sley_index reach = sly_max(view->size[axis] - 1, 0) * view->stride[axis] * wanted->type.size;
        lowest += sly_min(reach, 0);
        highest += sly_max(reach, 0);
    }
    return address_of(view) + (uintptr_t)lowest < end &&
           begin < address_of(view) + (uintptr_t)highest + wanted->type.size;
}

/* The parameters through which `next` reads that sum of the launch; 0 if it may touch the sum in any other way. */
static uint64_t find_readers(const sly_launch *launch, int sum, const sly_launch *next)
{
    const sley_type type = launch->kernel->parameters[sum].type;
    const uintptr_t address = address_of(&launch->arguments[sum]);
    uint64_t readers = 0;
    for (int k = 0; k < next->kernel->parameter_count; k++) {
        const sley_parameter_ *const parameter = &next->kernel->parameters[k];
        if (!may_touch(next, k, address, address + type.size))
            continue;
        if (parameter->use != SLEY_USE_IN_ || parameter->rank != 0 || !sly_same_type(parameter->type, type) ||
            next->arguments[k].block_stride || address_of(&next->arguments[k]) != address)
            return 0;
        readers |= (uint64_t)1 << k;
    }
    return readers;
}

/* Nothing is gained unless all of the launch's reductions can be handed over. */
static bool match_sums(sly_handover *handover, const sly_launch *launch, uint64_t real_sums, const sly_launch *next)
{
    int word = handover->first_word;
    for (int k = 0; k < launch->kernel->parameter_count; k++) {
        if (launch->kernel->parameters[k].use != SLEY_USE_REDUCTION_)
            continue;
        const bool is_plain = (real_sums >> k & 1) && !launch->arguments[k].block_stride;
        const uint64_t readers = is_plain ? find_readers(launch, k, next) : 0;
        if (!readers || (readers & handover->received))
            return false;
        handover->received |= readers;
        for (uint64_t left = readers; left; left &= left - 1)
            handover->words[__builtin_ctzll(left)] = word;
        word += SLY_HANDED_WORDS;
    }
    return true;
}

static bool can_receive(const sly_handover *handover, const sly_grid_launch *work, const sly_compiled *compiled)
{
    const sly_grid *const grid = &work->grid;
    return sly_is_brief(work->launch, &compiled->translation.traits) && !sly_fused_pass_of(work->launch->kernel) &&
           (sley_index)grid->threads_x * grid->threads_y >=
               sly_max(sly_min(handover->partials, handover->threads), SLY_WARP) &&
           grid->blocks_x * grid->blocks_y <= sly_tuning.most_receiving_blocks;
}

/* A launch that receives sums may hand over its own, so two areas of the tile status take turns. */
sley_status sly_plan_handover(sly_gpu_queue *queue, const sly_grid_launch *work)
{
    const sly_launch *const next = queue->next_launch;
    const bool has_first_area = queue->handover.first_word == SLY_FIRST_HANDED_WORD;
    const int partials = (int)work->blocks[0], threads = (int)(work->grid.threads_x * work->grid.threads_y);
    sly_handover handover = {.first_word = SLY_FIRST_HANDED_WORD + (has_first_area ? SLY_HANDED_AREA_WORDS : 0),
                             .partials = partials,
                             .threads = threads};
    if (!next || next->count == 0 || queue->gpu->compiler->is_absent || partials == 1 ||
        threads > SLY_MAX_BLOCK_THREADS || partials > threads * SLY_MOST_HANDED_ROUNDS ||
        !match_sums(&handover, work->launch, work->traits->real_sums, next))
        return SLEY_OK;
    sly_grid_launch receiver = {.launch = next};
    const sly_compiled *compiled;
    const sley_status status = sly_prepare_launch(queue->gpu, &receiver, &compiled);
    if (status == SLEY_OK && can_receive(&handover, &receiver, compiled))
        queue->handover = handover;
    return status;
}
