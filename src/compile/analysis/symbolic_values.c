/* Evaluates expressions on symbols, and notes their accesses and predictions. */
#include "base/util.h"
#include "compile/analysis/symbolic_run.h"
#include "compile/tree/image.h"

/* In the time of an addition. */
enum { DIVISION_COST = 8, FUNCTION_COST = 16 };

static sly_known *copy_of(const sly_symbolic_run *run, const sly_known *value)
{
    sly_known *const copy = SLY_NEW(run->arena, sly_known);
    *copy = *value;
    return copy;
}

const sly_known *sly_known_number(const sly_symbolic_run *run, sly_symbolic number)
{
    return copy_of(run, &(sly_known){SLY_KNOWN_NUMBER, number, .parameter = -1});
}

static const sly_known *range(const sly_symbolic_run *run, sley_index least, sley_index most)
{
    return sly_known_number(run, sly_constant_range(run->arena, least, most));
}

static const sly_known *function_of(const sly_symbolic_run *run, const sly_known *a, const sly_known *b)
{
    return sly_known_number(run, sly_function_of(&a->number, &b->number));
}

/* Of which only the analysis of uniformity knows anything. */
static const sly_known *unknown_variable(const sly_symbolic_run *run, const sly_object *object)
{
    sly_symbolic number = {.is_offset = true};
    for (int axis = 0; axis < SLEY_MAX_RANK; axis++)
        number.steps[axis] = object->is_addressed || object->varies >> axis & 1 ? SLY_IRREGULAR_STEP : 0;
    if (run->loop >= 0)
        number.steps[SLY_FIRST_LOOP_VARIABLE + run->loop] = SLY_IRREGULAR_STEP;
    return sly_known_number(run, number);
}

const sly_known *sly_either_known(const sly_symbolic_run *run, const sly_known *a, const sly_known *b)
{
    if (a->kind == SLY_KNOWN_NUMBER && b->kind == SLY_KNOWN_NUMBER)
        return sly_known_number(run, sly_either_of(run->arena, &a->number, &b->number));
    if (a->kind != SLY_KNOWN_VIEW)
        return function_of(run, a, b);
    sly_known *const view = copy_of(run, a);
    memset(view->sizes, 0, sizeof view->sizes);
    return view;
}

/* A variable that is in several indices, as along a diagonal, counts in the first. */
static sly_access_pattern pattern_of(const sly_symbolic_run *run, const sly_known *element, const sly_token *where)
{
    sly_access_pattern pattern = {element->parameter, run->loop, .line = where->line,
                                  .plain_loop_line = run->plain_loop_line};
    for (int axis = SLEY_MAX_RANK - 1; axis >= 0; axis--) {
        const sly_symbolic *const index = element->indices[axis];
        for (int k = 0; index && k < SLY_VARIABLES; k++) {
            if (index->steps[k] == 0)
                continue;
            pattern.motions[k] = (sly_motion){index->steps[k], (int8_t)axis};
            pattern.is_offset |= index->is_offset;
            if (k < SLEY_MAX_RANK) {
                pattern.lowest[k] = index->lowest[k];
                pattern.highest[k] = index->highest[k];
            }
        }
    }
    return pattern;
}

static void note_access(sly_symbolic_run *run, const sly_known *element, const sly_token *where, bool reads,
                        bool writes)
{
    const sly_access_pattern made = pattern_of(run, element, where);
    sly_access_pattern *same = NULL;
    for (int k = 0; !same && k < run->accesses.count; k++) {
        sly_access_pattern *const other = run->accesses.items[k];
        if (other->parameter == made.parameter && other->loop == made.loop &&
            memcmp(other->motions, made.motions, sizeof made.motions) == 0)
            same = other;
    }
    run->found->is_incomplete |= !same && run->accesses.count == SLY_MOST_PATTERNS;
    if (!same && run->accesses.count == SLY_MOST_PATTERNS)
        return;
    if (!same) {
        *(same = SLY_NEW(run->arena, sly_access_pattern)) = made;
        sly_add_item(run->arena, &run->accesses, same);
    }
    for (int axis = 0; axis < SLEY_MAX_RANK; axis++) {
        same->lowest[axis] = (int16_t)sly_min(same->lowest[axis], made.lowest[axis]);
        same->highest[axis] = (int16_t)sly_max(same->highest[axis], made.highest[axis]);
    }
    same->is_offset |= made.is_offset;
    same->reads += reads ? run->weight : 0;
    same->writes += writes ? run->weight : 0;
}

static const sly_known *moved(const sly_symbolic_run *run, const sly_known *view, int axis, const sly_symbolic *by)
{
    sly_known *const result = copy_of(run, view);
    sly_symbolic *const index = SLY_NEW(run->arena, sly_symbolic);
    *index = view->indices[axis] ? sly_symbolic_sum(run->arena, view->indices[axis], 1, by) : *by;
    result->indices[axis] = index;
    result->number = sly_function_of(&view->number, by); /* so that what is read there moves with it */
    return result;
}

/* By so many objects of a size. Steps within an element are none. */
static const sly_known *advanced(const sly_symbolic_run *run, const sly_known *element, sley_index size,
                                 const sly_known *count)
{
    const sley_parameter_ *const parameter = &run->module->kernel->parameters[element->parameter];
    if (parameter->rank == 0 || llabs(size) < parameter->type.size)
        return element;
    const sly_symbolic scale = sly_constant_range(run->arena, size / parameter->type.size, size / parameter->type.size);
    const sly_symbolic by = sly_symbolic_product(run->arena, &count->number, &scale);
    return moved(run, element, parameter->rank - 1, &by);
}

static const sly_known *find_place(sly_symbolic_run *run, sly_expr *place)
{
    if (place->kind == SLY_EXPR_OBJECT) {
        const sly_known *const value = place->object->is_static ? NULL : run->frame->objects[place->object->number];
        return value ? value : unknown_variable(run, place->object);
    }
    const bool is_part = place->kind == SLY_EXPR_MEMBER || place->kind == SLY_EXPR_SUBSCRIPT;
    const sly_known *const whole =
        is_part ? find_place(run, place->operands[0]) : sly_evaluate_symbolically(run, place->operands[0]);
    const sly_known *const index = place->count > 1 ? sly_evaluate_symbolically(run, place->operands[1]) : whole;
    if (whole->kind == SLY_KNOWN_VIEW)
        return place->kind == SLY_EXPR_SUBSCRIPT ? advanced(run, whole, sly_size_of(place->type), index) : whole;
    if (whole->kind != SLY_KNOWN_ARGUMENT || place->kind != SLY_EXPR_MEMBER)
        return function_of(run, whole, index);
    sly_known *const member = copy_of(run, whole);
    member->offset += place->member->offset;
    return member;
}

static bool is_in_view(sly_expr *place, const sly_known *found)
{
    return found->kind == SLY_KNOWN_VIEW && sly_root_of(place)->kind != SLY_EXPR_OBJECT;
}

void sly_store_symbolically(sly_symbolic_run *run, sly_expr *place, bool also_reads)
{
    const sly_known *const found = find_place(run, place);
    if (is_in_view(place, found))
        note_access(run, found, place->where, also_reads, true);
}

/* Such as the offsets of a lattice's neighbours. */
static const sly_known *range_of_table(const sly_symbolic_run *run, const sly_object *table, const sly_known *otherwise)
{
    enum { LARGEST = 1024 };
    const sly_ctype *const type = sly_innermost(table->type);
    if (!sly_is_integer(type) || sly_size_of(table->type) > LARGEST || sly_size_of(table->type) == 0)
        return otherwise;
    sley_index least = INT64_MAX, most = INT64_MIN;
    for (sley_index at = 0; at < sly_size_of(table->type); at += type->size) {
        const sley_index value =
            (sley_index)sly_read_constant(run->arena, table->where, type, table->bytes + at)->integer;
        least = sly_min(least, value);
        most = sly_max(most, value);
    }
    sly_known *const result = copy_of(run, range(run, least, most));
    memcpy(result->number.steps, otherwise->number.steps, sizeof result->number.steps);
    return sly_known_number(run, sly_symbolic_as(result->number, sly_basic(SLY_C_INT64), type));
}

static const sly_known *load(sly_symbolic_run *run, sly_expr *place)
{
    const sly_known *const found = find_place(run, place);
    const sly_expr *const root = sly_root_of(place);
    const sly_ctype *const type = place->type;
    if (is_in_view(place, found)) {
        note_access(run, found, place->where, true, false);
        return copy_of(run, &(sly_known){SLY_KNOWN_NUMBER, sly_function_of(&found->number, &found->number),
                                         .parameter = found->parameter});
    }
    if (root->kind == SLY_EXPR_OBJECT && root->object->is_static)
        return range_of_table(run, root->object, found);
    if (found->kind != SLY_KNOWN_ARGUMENT || type->tag)
        return found;
    if (!sly_is_integer(type) || (type->size == 8 && !type->is_signed))
        return function_of(run, found, found);
    const sly_term term = {.offset = (uint16_t)found->offset,
                           SLY_OF_VALUE,
                           (uint8_t)found->parameter,
                           .bytes = (uint8_t)type->size,
                           type->is_signed};
    return sly_known_number(run, (sly_symbolic){.form = sly_affine_unknown(run->arena, term), .is_offset = true});
}

const sly_known *sly_apply_symbolically(const sly_symbolic_run *run, sly_operation operation, const sly_ctype *type,
                                        const sly_known *a, const sly_known *b)
{
    if (sly_is_pointer(type) && a->kind == SLY_KNOWN_VIEW)
        return advanced(run, a, (operation == SLY_OP_ADD ? 1 : -1) * sly_size_of(type->base), b);
    if (!sly_is_integer(type))
        return function_of(run, a, b);
    sly_known *const result = copy_of(
        run, sly_known_number(
                 run, sly_symbolic_as(sly_symbolic_result(run->arena, operation, &a->number, &b->number), NULL, type)));
    result->parameter = a->kind == SLY_KNOWN_NUMBER ? a->parameter : -1;
    return result;
}

/* The node keeps a prediction only if every place that reaches it agrees. */
static sly_prediction predict(const sly_symbolic_run *run, sly_expr *expr, sly_prediction prediction)
{
    const bool agrees = expr->prediction == SLY_NOT_MET || expr->prediction == prediction;
    if (run->borders)
        expr->prediction = agrees ? prediction : SLY_UNPREDICTABLE;
    return prediction;
}

/* A test of constant ranges is decided once their loops are unrolled. */
static const sly_known *undecided(const sly_symbolic_run *run, const sly_known *a, const sly_known *b)
{
    return sly_is_constant_range(&a->number) && sly_is_constant_range(&b->number) ? range(run, 0, 1)
                                                                                  : function_of(run, a, b);
}

static const sly_known *evaluate_binary(sly_symbolic_run *run, sly_expr *expr)
{
    const sly_known *const a = sly_evaluate_symbolically(run, expr->operands[0]);
    if (sly_short_circuits(expr->operation) && sly_is_known_truth(a)) {
        const bool holds = a->number.form->constant != 0;
        if (holds == (expr->operation == SLY_OP_OR))
            return range(run, holds, holds);
        const sly_known *const b = sly_evaluate_symbolically(run, expr->operands[1]);
        const bool b_holds = sly_is_known_truth(b) && b->number.form->constant != 0;
        return sly_is_known_truth(b) ? range(run, b_holds, b_holds) : undecided(run, b, b);
    }
    const sly_known *const b = sly_evaluate_symbolically(run, expr->operands[1]);
    if (sly_short_circuits(expr->operation))
        return undecided(run, a, b);
    if (sly_compares(expr->operation)) {
        const sly_prediction outcome = predict(
            run, expr, sly_predict_comparison(run->arena, run->borders, expr->operation, &a->number, &b->number));
        return outcome == SLY_UNPREDICTABLE ? undecided(run, a, b)
                                            : range(run, outcome == SLY_IS_TRUE, outcome == SLY_IS_TRUE);
    }
    if (expr->operation == SLY_OP_REMAINDER) {
        const sly_prediction outcome =
            predict(run, expr, sly_predict_remainder(run->arena, run->borders, &a->number, &b->number));
        if (outcome != SLY_UNPREDICTABLE)
            return outcome == SLY_IS_DIVIDEND ? a : sly_apply_symbolically(run, SLY_OP_SUBTRACT, expr->type, a, b);
    }
    const bool divides = expr->operation == SLY_OP_DIVIDE || expr->operation == SLY_OP_REMAINDER;
    *run->operations += divides && !sly_is_constant_range(&b->number) ? DIVISION_COST * run->weight : 0;
    return sly_apply_symbolically(run, expr->operation, expr->type, a, b);
}

static const sly_known *evaluate_unary(sly_symbolic_run *run, sly_expr *expr)
{
    const sly_known *const a = sly_evaluate_symbolically(run, expr->operands[0]);
    if (expr->operation == SLY_OP_NEGATE)
        return sly_apply_symbolically(run, SLY_OP_SUBTRACT, expr->type, range(run, 0, 0), a);
    if (expr->operation != SLY_OP_NOT)
        return function_of(run, a, a);
    const bool is_zero = sly_is_known_truth(a) && a->number.form->constant == 0;
    return sly_is_known_truth(a) ? range(run, is_zero, is_zero) : undecided(run, a, a);
}

static const sly_known *evaluate_choice(sly_symbolic_run *run, sly_expr *expr)
{
    const sly_known *const condition = sly_evaluate_symbolically(run, expr->operands[0]);
    if (sly_is_known_truth(condition))
        return sly_evaluate_symbolically(run, expr->operands[condition->number.form->constant != 0 ? 1 : 2]);
    const sly_known *const yes = sly_evaluate_symbolically(run, expr->operands[1]);
    return sly_either_known(run, yes, sly_evaluate_symbolically(run, expr->operands[2]));
}

static const sly_known *evaluate_conversion(sly_symbolic_run *run, sly_expr *expr)
{
    const sly_ctype *const from = expr->operands[0]->type;
    const sly_known *const a = sly_evaluate_symbolically(run, expr->operands[0]);
    if (sly_is_pointer(from) && sly_is_pointer(expr->type))
        return a;
    sly_known *const result = copy_of(run, sly_known_number(run, sly_symbolic_as(a->number, from, expr->type)));
    result->parameter = a->kind == SLY_KNOWN_NUMBER ? a->parameter : -1;
    return result;
}

static const sly_known *evaluate_view(const sly_symbolic_run *run, const sly_expr *call,
                                      const sly_known *const *arguments)
{
    const sly_builtin_kind kind = call->builtin->kind;
    const sly_known *const view = arguments[0];
    const bool names_axis = kind == SLY_BUILTIN_SIZE || kind == SLY_BUILTIN_NARROW;
    if (kind == SLY_BUILTIN_NESTED)
        return view;
    if (view->kind != SLY_KNOWN_VIEW || (names_axis && !sly_is_constant(call->operands[1])))
        return function_of(run, view, arguments[1]);
    const int axis = view->fixed + (names_axis ? (int)call->operands[1]->integer : 0);
    if (kind == SLY_BUILTIN_SIZE)
        return sly_known_number(run, (sly_symbolic){.form = view->sizes[axis], .is_offset = true});
    sly_known *const part = copy_of(run, moved(run, view, axis, &arguments[1 + names_axis]->number));
    part->sizes[axis] = names_axis && arguments[3]->number.spread == 0 ? arguments[3]->number.form : NULL;
    part->fixed += !names_axis;
    return part;
}

static const sly_known *evaluate_call(sly_symbolic_run *run, sly_expr *call)
{
    const sly_known **const arguments = SLY_NEW_ARRAY(run->arena, const sly_known *, call->count);
    sly_symbolic any = {.is_offset = true};
    for (int k = 0; k < call->count; k++) {
        arguments[k] = sly_evaluate_symbolically(run, call->operands[k]);
        any = sly_function_of(&any, &arguments[k]->number);
    }
    const sly_known *result = NULL;
    if (call->kind == SLY_EXPR_CALL)
        result = sly_call_symbolically(run, call->function, arguments);
    else if (call->builtin->kind <= SLY_BUILTIN_NESTED)
        result = evaluate_view(run, call, arguments);
    else if (call->builtin->kind == SLY_BUILTIN_ATOMIC && arguments[0]->kind == SLY_KNOWN_VIEW)
        note_access(run, arguments[0], call->where, true, true);
    else if (!sly_starts_with(call->builtin->name, "sley_opaque_")) /* which is one instruction */
        *run->operations += FUNCTION_COST * run->weight;
    return result ? result : sly_known_number(run, any);
}

static const sly_known *evaluate(sly_symbolic_run *run, sly_expr *expr)
{
    switch (expr->kind) {
    case SLY_EXPR_CONSTANT:
        if (!sly_is_integer(expr->type) || (!expr->type->is_signed && (int64_t)expr->integer < 0))
            return sly_known_number(run, (sly_symbolic){0});
        return range(run, (sley_index)expr->integer, (sley_index)expr->integer);
    case SLY_EXPR_ADDRESS: {
        const sly_known *const place = find_place(run, expr->operands[0]);
        return is_in_view(expr->operands[0], place) ? place : function_of(run, place, place);
    }
    case SLY_EXPR_CONVERT:
        return evaluate_conversion(run, expr);
    case SLY_EXPR_UNARY:
        return evaluate_unary(run, expr);
    case SLY_EXPR_BINARY:
        return evaluate_binary(run, expr);
    case SLY_EXPR_CHOICE:
        return evaluate_choice(run, expr);
    case SLY_EXPR_CALL:
    case SLY_EXPR_BUILTIN:
        return evaluate_call(run, expr);
    default:
        return load(run, expr);
    }
}

/* Arithmetic on constants and indices folds away, or is shared between accesses. */
static bool is_free(const sly_expr *expr, const sly_known *value)
{
    return expr->kind == SLY_EXPR_OBJECT || expr->kind == SLY_EXPR_CONSTANT || expr->kind == SLY_EXPR_CONVERT ||
           expr->kind == SLY_EXPR_CALL || value->kind != SLY_KNOWN_NUMBER || value->number.form;
}

const sly_known *sly_evaluate_symbolically(sly_symbolic_run *run, sly_expr *expr)
{
    run->steps++;
    run->depth++;
    const sly_known *const value = evaluate(run, expr);
    run->depth--;
    *run->operations += is_free(expr, value) ? 0 : run->weight;
    return value;
}
