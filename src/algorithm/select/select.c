/* The public selections, and their reference. */
#include "algorithm/select/select.h"

#include "algorithm/changes.h"
#include "algorithm/operator.h"

#include <sley/select.h>

static bool is_chosen(const sly_computation *job, const sly_access *keys, sley_index k)
{
    const sley_index size = keys->type.size;
    const char *const key = sly_address_of(keys, k);
    if (job->mode == SLY_BY_FLAG)
        return sly_bits_at(key, 0, size) != 0;
    if (job->mode == SLY_BY_CHANGE)
        return sly_starts_run(keys, k);
    bool passes;
    job->predicate.sley_test_of_->run(&passes, key, 1, job->predicate.sley_argument_);
    return passes;
}

static sley_status select_plainly(const sly_computation *job)
{
    const sly_access to = sly_access_of(&job->operands[SLY_SELECTED], 0),
                     from = sly_access_of(&job->operands[SLY_CANDIDATES], 0);
    const sly_access keys = sly_access_of(&job->operands[SLY_SELECTION_KEYS], 0),
                     selected_count = sly_access_of(&job->operands[SLY_SELECTED_COUNT], 0);
    const sley_index count = sly_length(&job->operands[SLY_CANDIDATES]);
    sley_index next = 0;
    for (sley_index k = 0; k < count; k++)
        if (is_chosen(job, &keys, k))
            sly_move_element(&to, next++, &from, k);
    sly_write_position(&selected_count, 0, next);
    for (sley_index k = 0; job->axes && k < count; k++)
        if (!is_chosen(job, &keys, k))
            sly_move_element(&to, next++, &from, k);
    return SLEY_OK;
}

static const sly_algorithm algorithm = {select_plainly, sly_select_on_cpu, sly_plan_select,
                                        1U << SLY_SELECTED | 1U << SLY_SELECTED_COUNT, 1U << SLY_SELECTION_KEYS};

static void check_keys(sly_call *call, const sly_computation *job)
{
    const sley_type type = call->uses[SLY_SELECTION_KEYS].view->type;
    const sley_test_ *const test = job->predicate.sley_test_of_;
    if (job->mode == SLY_BY_FLAG)
        sly_require_type(call, SLY_SELECTION_KEYS,
                         type.lanes == 1 && type.scalar >= SLEY_BOOL && type.scalar <= SLEY_UINT64, "integers or bool");
    else if (job->mode == SLY_BY_CHANGE)
        sly_require_real(call, SLY_SELECTION_KEYS);
    else if (!test)
        call->status = sly_fail(SLEY_ERROR_ARGUMENT, "the predicate must come from the function of a SLEY_PREDICATE");
    else
        call->status = sly_check_element_type(&call->uses[SLY_SELECTION_KEYS], test->kernel()->parameters[0].type,
                                              sly_phrase_of("predicate %s is for", test->kernel()->name).text);
}

/* The views are in the order of the operands. */
static sley_status pick(const char *name, const sley_array views[SLY_SELECTION_KEYS + 1], sly_computation *job)
{
    static const char *const roles[] = {"flags", "source", "keys"};
    const bool is_filled = job->axes && sley_count(views[SLY_SELECTED]) == sley_count(views[SLY_CANDIDATES]);
    sly_call call = SLY_CALL(name);
    sly_add_argument(&call, &views[SLY_SELECTED], "destination", is_filled ? SLY_REPLACES : SLY_UPDATES);
    sly_add_argument(&call, &views[SLY_SELECTED_COUNT], "count", SLY_REPLACES);
    sly_add_argument(&call, &views[SLY_CANDIDATES], "source", SLY_READS);
    sly_add_argument(&call, &views[SLY_SELECTION_KEYS], roles[job->mode], SLY_READS);
    if (sly_begin_call(&call)) {
        const sley_index count = sly_count_of(&call, SLY_CANDIDATES);
        check_keys(&call, job);
        sly_require_count(&call, SLY_SELECTION_KEYS, count);
        sly_require_same_type(&call, SLY_SELECTED, SLY_CANDIDATES);
        sly_require_room(&call, SLY_SELECTED, count);
        sly_require_counter(&call, SLY_SELECTED_COUNT, SLY_SELECTED);
    }
    if (!sly_place_call(&call))
        return sly_end_call(&call);
    job->algorithm = &algorithm;
    job->operands[SLY_SELECTED] = sly_operand_of(&call, SLY_SELECTED);
    job->operands[SLY_SELECTED_COUNT] = sly_operand_of(&call, SLY_SELECTED_COUNT);
    if (sly_count_of(&call, SLY_CANDIDATES) == 0) {
        sly_fill_operand(&call, &job->operands[SLY_SELECTED_COUNT], &(int64_t){0});
        return sly_end_call(&call);
    }
    job->operands[SLY_SELECTION_KEYS] = sly_plain_input_of(&call, SLY_SELECTION_KEYS);
    job->operands[SLY_CANDIDATES] = sly_are_one_view(&views[SLY_CANDIDATES], &views[SLY_SELECTION_KEYS])
                                        ? job->operands[SLY_SELECTION_KEYS]
                                        : sly_input_of(&call, SLY_CANDIDATES);
    sly_compute(&call, job);
    return sly_end_call(&call);
}

sley_status sley_select(sley_array destination, sley_array count, sley_array source, sley_array flags)
{
    return pick(__func__, (const sley_array[]){destination, count, source, flags},
                &(sly_computation){.mode = SLY_BY_FLAG});
}

sley_status sley_select_if(sley_array destination, sley_array count, sley_array source, sley_array keys,
                           sley_predicate predicate)
{
    return pick(__func__, (const sley_array[]){destination, count, source, keys},
                &(sly_computation){.mode = SLY_BY_PREDICATE, .predicate = predicate});
}

sley_status sley_partition(sley_array destination, sley_array count, sley_array source, sley_array flags)
{
    return pick(__func__, (const sley_array[]){destination, count, source, flags},
                &(sly_computation){.mode = SLY_BY_FLAG, .axes = 1});
}

sley_status sley_partition_if(sley_array destination, sley_array count, sley_array source, sley_array keys,
                              sley_predicate predicate)
{
    return pick(__func__, (const sley_array[]){destination, count, source, keys},
                &(sly_computation){.mode = SLY_BY_PREDICATE, .axes = 1, .predicate = predicate});
}

sley_status sley_unique(sley_array destination, sley_array count, sley_array source)
{
    return pick(__func__, (const sley_array[]){destination, count, source, source},
                &(sly_computation){.mode = SLY_BY_CHANGE});
}
