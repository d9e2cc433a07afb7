/* The public sorts. They bring any views into the plain form that sort.h describes. */
#include "algorithm/sort/sort.h"

#include "algorithm/generate/generate.h"
#include "algorithm/index/index.h"
#include "algorithm/overlap.h"

static const sly_algorithm algorithm = {sly_sort_plainly, sly_sort_on_cpu, sly_plan_sort, (1U << SLY_MOST_OPERANDS) - 1,
                                        1U << SLY_KEYS};

static bool is_plain(const sly_operand *operand)
{
    const sly_layout layout = sly_layout_of(&operand->view, 0);
    const sley_index size = operand->view.type.size;
    return sly_is_flat(&layout, size) && ((sley_index)(uintptr_t)operand->memory | layout.blocking.offset) % size == 0;
}

static sly_operand another(sly_call *call, const sly_operand *like)
{
    return sly_temporary(call, like->view.type, &like->view.extent);
}

/* `values` may be NULL. If they are to be the keys' positions, they are written only once nothing can run out. */
static void sort_plain(sly_call *call, const sly_operand *keys, const sly_operand *values, sley_order order,
                       bool are_positions)
{
    const int kept = call->temporary_count;
    sly_computation job = {&algorithm, .operands = {*keys, [SLY_SPARE_KEYS] = another(call, keys)}, .mode = (int)order};
    if (values) {
        job.operands[SLY_VALUES] = *values;
        job.operands[SLY_SPARE_VALUES] = another(call, values);
    }
    if (sly_length(keys) > 1)
        sly_plan_computation(call, &job);
    if (are_positions)
        sly_number_elements(call, values);
    if (sly_length(keys) > 1)
        sly_submit(call, &job);
    sly_drop_temporaries(call, kept);
}

static sly_operand made_plain(sly_call *call, const sly_operand *operand)
{
    if (is_plain(operand))
        return *operand;
    const sly_operand copy = sly_temporary_copy(call, operand, operand->view.type);
    sly_precompile_operand_copy(call, operand, &copy);
    return copy;
}

static void put_back(sly_call *call, const sly_operand *operand, const sly_operand *plain)
{
    if (plain->memory != operand->memory)
        sly_copy_operand(call, operand, plain);
}

static void sort_primitives(sly_call *call, const sly_operand *keys, const sly_operand *values, sley_order order)
{
    const sly_operand plain_keys = made_plain(call, keys),
                      plain_values = values ? made_plain(call, values) : plain_keys;
    sort_plain(call, &plain_keys, values ? &plain_values : NULL, order, false);
    put_back(call, keys, &plain_keys);
    if (values)
        put_back(call, values, &plain_values);
}

/* The keys take their positions along, and the values then move once. Nothing is written until all memory is there. */
static void sort_by_positions(sly_call *call, const sly_operand *keys, const sly_operand *values, sley_order order)
{
    const sley_scalar scalar = sly_length(keys) <= INT32_MAX ? SLEY_INT32 : SLEY_INT64;
    const sly_operand sorted = sly_temporary_copy(call, keys, keys->view.type);
    const sly_operand positions = sly_temporary(call, sly_scalar_type(scalar), &keys->view.extent);
    sort_plain(call, &sorted, &positions, order, true);
    const sly_operand moved = another(call, values);
    sly_gather(call, &moved, values, &positions);
    sly_precompile_operand_copy(call, keys, &sorted);
    sly_copy_operand(call, values, &moved);
    sly_copy_operand(call, keys, &sorted);
}

static bool begin(sly_call *call, int keys, sley_order order)
{
    if (sly_begin_call(call) && order != SLEY_ASCENDING && order != SLEY_DESCENDING)
        call->status =
            sly_fail(SLEY_ERROR_ARGUMENT, "the order is %d: use SLEY_ASCENDING or SLEY_DESCENDING", (int)order);
    sly_require_real(call, keys);
    return call->status == SLEY_OK;
}

static sley_status sort_keys(const char *name, const sley_array *keys, sley_order order)
{
    sly_call call = SLY_CALL(name);
    sly_add_argument(&call, keys, NULL, SLY_UPDATES);
    if (begin(&call, SLY_KEYS, order) && sly_place_call(&call) && sly_count_of(&call, SLY_KEYS) > 1) {
        const sly_operand operand = sly_operand_of(&call, SLY_KEYS);
        sort_primitives(&call, &operand, NULL, order);
    }
    return sly_end_call(&call);
}

sley_status sley_sort(sley_array keys)
{
    return sort_keys(__func__, &keys, SLEY_ASCENDING);
}

sley_status sley_sort_descending(sley_array keys)
{
    return sort_keys(__func__, &keys, SLEY_DESCENDING);
}

/* A key that is a part of its own value moves with it. One that is a part of another's can't. */
static void check_overlap(sly_call *call, const sley_array *keys, const sley_array *values)
{
    if (call->status == SLEY_OK && sly_count_of(call, SLY_KEYS) > 1 &&
        sly_may_overlap(&call->uses[SLY_KEYS], &call->uses[SLY_VALUES]) && !sly_is_part_of_each(keys, values) &&
        !sly_is_part_of_each(values, keys))
        sly_require_disjoint(call, SLY_KEYS, SLY_VALUES, "a key may lie only in its own value");
}

sley_status sley_sort_pairs(sley_array keys, sley_array values, sley_order order)
{
    sly_call call = SLY_CALL(__func__);
    sly_add_argument(&call, &keys, "keys", SLY_UPDATES);
    sly_add_argument(&call, &values, "values", SLY_UPDATES);
    if (begin(&call, SLY_KEYS, order)) {
        sly_require_count(&call, SLY_VALUES, sly_count_of(&call, SLY_KEYS));
        check_overlap(&call, &keys, &values);
    }
    if (sly_place_call(&call) && sly_count_of(&call, SLY_KEYS) > 1) {
        const sly_operand sides[] = {sly_operand_of(&call, SLY_KEYS), sly_operand_of(&call, SLY_VALUES)};
        const bool go_along = sly_is_primitive_size(values.type.size) && !values.type.record &&
                              !sly_may_overlap(&call.uses[SLY_KEYS], &call.uses[SLY_VALUES]);
        if (go_along)
            sort_primitives(&call, &sides[SLY_KEYS], &sides[SLY_VALUES], order);
        else
            sort_by_positions(&call, &sides[SLY_KEYS], &sides[SLY_VALUES], order);
    }
    return sly_end_call(&call);
}

sley_status sley_argsort(sley_array positions, sley_array keys, sley_order order)
{
    sly_call call = SLY_CALL(__func__);
    sly_add_argument(&call, &keys, "keys", SLY_READS);
    sly_add_argument(&call, &positions, "positions", SLY_REPLACES);
    if (begin(&call, SLY_KEYS, order)) {
        sly_require_positions(&call, SLY_VALUES, sly_count_of(&call, SLY_KEYS) - 1);
        sly_require_count(&call, SLY_VALUES, sly_count_of(&call, SLY_KEYS));
    }
    if (sly_place_call(&call) && sly_count_of(&call, SLY_KEYS) > 0) {
        const sly_operand given = sly_operand_of(&call, SLY_KEYS), results = sly_operand_of(&call, SLY_VALUES);
        const sly_operand sorted = sly_temporary_copy(&call, &given, keys.type);
        const sly_operand plain = is_plain(&results) ? results : another(&call, &results);
        sort_plain(&call, &sorted, &plain, order, true);
        put_back(&call, &results, &plain);
    }
    return sly_end_call(&call);
}
