/* Gathers and scatters, with their code for the CPU. */
#include "algorithm/index/move.h"

#include "algorithm/index/index.h"
#include "base/util.h"

#include <sley/select.h>

static void move_each(const void *shared, sly_range numbers)
{
    const sly_indexed_move *const work = shared;
    const bool gathers = work->kind == SLY_INDEX_ERROR_GATHER;
    for (sley_index k = numbers.begin; k < numbers.end; k++) {
        const sley_index position = sly_read_position(&work->positions, k);
        if (sly_check_position(work, k, position))
            sly_move_element(&work->to, gathers ? k : position, &work->from, gathers ? position : k);
    }
}

SLEY_INLINE_ void move_primitives(const sly_indexed_move *work, const int64_t *positions, sly_range numbers,
                                  sley_index size)
{
    char *const to = sly_address_of(&work->to, 0);
    const char *const from = sly_address_of(&work->from, 0);
    const bool gathers = work->kind == SLY_INDEX_ERROR_GATHER;
    const uint64_t limit = (uint64_t)work->limit; /* as a store could change `work`, for all that a compiler knows */
    for (sley_index k = numbers.begin; k < numbers.end; k++) {
        const sley_index position = positions[k - numbers.begin];
        if (__builtin_expect((uint64_t)position >= limit, 0))
            (void)sly_check_position(work, k, position);
        else if (gathers)
            memcpy(to + k * size, from + position * size, (size_t)size);
        else
            memcpy(to + position * size, from + k * size, (size_t)size);
    }
}

SLEY_VECTORIZED_ static void move_flat(const void *shared, sly_range numbers)
{
    const sly_indexed_move *const work = shared;
    sly_batch buffer;
    for (const sley_index batch = sly_batch_length(sizeof(int64_t)); numbers.begin < numbers.end;
         numbers.begin += batch) {
        const sly_range part = {numbers.begin, sly_min(numbers.begin + batch, numbers.end)};
        SLY_FOR_SIZE(work->to.type.size, move_primitives, work,
                     sly_view_elements(buffer.bytes, &work->positions, part, SLEY_INT64), part);
    }
}

void sly_move_in_order(const void *move, sly_range numbers)
{
    if (((const sly_indexed_move *)move)->is_flat)
        move_flat(move, numbers);
    else
        move_each(move, numbers);
}

static sley_status move(const sly_computation *computation, bool is_plain)
{
    const sly_operand *const operands = computation->operands;
    const sley_index count = sly_length(&operands[SLY_POSITIONS]);
    const bool gathers = computation->mode == SLY_INDEX_ERROR_GATHER;
    sly_index_error index_error = {0};
    sly_indexed_move work = {sly_access_of(&operands[SLY_TARGET], 0),
                             sly_access_of(&operands[SLY_ORIGIN], 0),
                             sly_access_of(&operands[SLY_POSITIONS], 0),
                             computation->mode,
                             .limit = sly_length(&operands[gathers ? SLY_ORIGIN : SLY_TARGET]),
                             &index_error};
    work.is_flat = work.to.is_flat && work.from.is_flat && sly_is_primitive_size(work.to.type.size) && work.limit > 0;
    if (is_plain)
        move_each(&work, (sly_range){0, count});
    else if (gathers)
        sly_share_work(sly_move_in_order, &work, count, count * sly_max(work.to.type.size, 16));
    else
        sly_scatter_on_cpu(&work, count);
    return sly_explain_index_error(&index_error);
}

static sley_status move_plainly(const sly_computation *computation)
{
    return move(computation, true);
}

static sley_status move_on_cpu(const sly_computation *computation)
{
    return move(computation, false);
}

static const sly_algorithm gather = {move_plainly, move_on_cpu, sly_plan_gather, 1U << SLY_TARGET, 1U << SLY_POSITIONS};
static const sly_algorithm scatter = {move_plainly, move_on_cpu, sly_plan_scatter, 1U << SLY_TARGET,
                                      1U << SLY_POSITIONS};

void sly_gather(sly_call *call, const sly_operand *to, const sly_operand *from, const sly_operand *positions)
{
    sly_compute(call,
                &(sly_computation){&gather, .operands = {*to, *from, *positions}, .mode = SLY_INDEX_ERROR_GATHER});
}

static sley_status start(const char *name, const sley_array *to, const sley_array *from, const sley_array *positions,
                         int kind)
{
    sly_call call = SLY_CALL(name);
    sly_computation move = {kind == SLY_INDEX_ERROR_GATHER ? &gather : &scatter, .mode = kind};
    sly_add_argument(&call, to, "destination", kind == SLY_INDEX_ERROR_GATHER ? SLY_REPLACES : SLY_UPDATES);
    sly_add_argument(&call, from, "source", SLY_READS);
    sly_add_argument(&call, positions, "positions", SLY_READS);
    if (sly_begin_call(&call)) {
        sly_require_same_type(&call, SLY_TARGET, SLY_ORIGIN);
        sly_require_positions(&call, SLY_POSITIONS, 0);
        sly_require_count(&call, kind == SLY_INDEX_ERROR_GATHER ? SLY_TARGET : SLY_ORIGIN,
                          sly_count_of(&call, SLY_POSITIONS));
    }
    if (sly_place_call(&call) && sly_count_of(&call, SLY_POSITIONS) > 0) {
        move.operands[SLY_TARGET] = sly_operand_of(&call, SLY_TARGET);
        move.operands[SLY_ORIGIN] = sly_input_of(&call, SLY_ORIGIN);
        move.operands[SLY_POSITIONS] = sly_input_of(&call, SLY_POSITIONS);
        sly_compute(&call, &move);
    }
    return sly_end_call(&call);
}

sley_status sley_gather(sley_array destination, sley_array source, sley_array positions)
{
    return start(__func__, &destination, &source, &positions, SLY_INDEX_ERROR_GATHER);
}

sley_status sley_scatter(sley_array destination, sley_array source, sley_array positions)
{
    return start(__func__, &destination, &source, &positions, SLY_INDEX_ERROR_SCATTER);
}
