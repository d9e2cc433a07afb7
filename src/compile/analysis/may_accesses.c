#include "compile/analysis/may_accesses.h"

#include "base/util.h"
#include "compile/analysis/accesses.h"
#include "compile/analysis/ranges.h"
#include "compile/transform/lower.h"

/* Past these it gives up. */
enum { MOST_STEPS = 50 * 1000, MOST_DEPTH = 500 };

typedef enum value_kind {
    NUMBER,
    ARGUMENT, /* a value parameter, or a part of one */
    IN_VIEW   /* a view, an element of one, or a pointer into that */
} value_kind;

typedef struct value {
    value_kind kind;
    sly_symbolic number; /* or, for the other kinds, the bytes from the start of the argument or the element */
    int parameter;
    int fixed; /* of a view's axes */
    const sly_symbolic *starts[SLEY_MAX_RANK];
    bool is_narrowed;
} value;

static const value unknown;

typedef struct frame {
    const sly_function *function;
    const value **objects; /* by number */
    const value *result;
} frame;

typedef struct analysis {
    sly_arena *arena;
    const sley_kernel_ *kernel;
    frame *frame;
    sly_list accesses;
    uint64_t anywhere;
    bool needs_small_indices;
    int steps, depth;
} analysis;

static const value *evaluate(analysis *state, sly_expr *expr);
static void run_statements(analysis *state, sly_stmt *first);

static value *copy_of(const analysis *state, const value *original)
{
    value *const copy = SLY_NEW(state->arena, value);
    *copy = *original;
    return copy;
}

static const value *number(const analysis *state, sly_symbolic range)
{
    return range.form ? copy_of(state, &(value){NUMBER, .number = range}) : &unknown;
}

static const value *constant(const analysis *state, sley_index integer)
{
    return number(state, sly_constant_range(state->arena, integer, integer));
}

static const value *term(const analysis *state, sly_term wanted)
{
    return number(state, (sly_symbolic){.form = sly_affine_unknown(state->arena, wanted)});
}

/* For a value that is used in a way that only a number can be followed through. */
static const value *as_number(analysis *state, const value *given)
{
    if (given->kind == IN_VIEW)
        state->anywhere |= (uint64_t)1 << given->parameter;
    return given->kind == NUMBER ? given : &unknown;
}

static const sly_symbolic *range_of(analysis *state, sly_expr *expr)
{
    return &as_number(state, evaluate(state, expr))->number;
}

static sly_axis_range axis_range(const sly_symbolic *index)
{
    return index->form ? (sly_axis_range){true, *index->form, index->spread} : (sly_axis_range){0};
}

static bool has_index(const sly_affine *form)
{
    bool any = false;
    for (int k = 0; k < form->count; k++)
        any |= form->terms[k].unknown == SLY_OF_INDEX;
    return any;
}

/* Fixed positions along an axis, such as two fields or two edges, stay apart. */
static bool can_merge(const sly_axis_range *a, const sly_axis_range *b)
{
    if (!a->is_known || !b->is_known)
        return a->is_known == b->is_known;
    return sly_have_same_terms(&a->first, &b->first) &&
           (has_index(&a->first) || a->first.constant == b->first.constant);
}

static bool merge(sly_may_access *into, const sly_may_access *added)
{
    bool are_alike = into->parameter == added->parameter && into->writes == added->writes;
    for (int axis = 0; are_alike && axis < SLEY_MAX_RANK; axis++)
        are_alike = can_merge(&into->axes[axis], &added->axes[axis]);
    for (int axis = 0; are_alike && axis < SLEY_MAX_RANK; axis++) {
        sly_axis_range *const a = &into->axes[axis];
        const sly_axis_range *const b = &added->axes[axis];
        const sley_index last = sly_max(a->first.constant + a->spread, b->first.constant + b->spread);
        a->first.constant = sly_min(a->first.constant, b->first.constant);
        a->spread = last - a->first.constant;
    }
    return are_alike;
}

static void add_access(analysis *state, const sly_may_access *access)
{
    for (int k = 0; k < state->accesses.count; k++)
        if (merge(state->accesses.items[k], access))
            return;
    if (state->accesses.count == SLY_MOST_MAY_ACCESSES) {
        state->anywhere |= (uint64_t)1 << access->parameter;
        return;
    }
    sly_may_access *const copy = SLY_NEW(state->arena, sly_may_access);
    *copy = *access;
    sly_add_item(state->arena, &state->accesses, copy);
}

/* The elements of a pointer's array that hold `size` bytes from each of these on. */
static sly_axis_range elements_at(const analysis *state, const sly_symbolic *bytes, sley_index size, sley_index element)
{
    const sly_affine end = {.constant = bytes->spread + size - 1};
    const sly_affine *const first = sly_affine_quotient(state->arena, bytes->form, element);
    const sly_affine *const last =
        sly_affine_quotient(state->arena, sly_affine_sum(state->arena, bytes->form, 1, &end), element);
    return first && last ? (sly_axis_range){true, *first, last->constant - first->constant} : (sly_axis_range){0};
}

static void note_access(analysis *state, const sly_expr *place, const value *found, bool writes)
{
    const sley_parameter_ *const parameter = &state->kernel->parameters[found->parameter];
    const sly_symbolic *const bytes = &found->number;
    const sley_index size = sly_size_of(place->type);
    sly_may_access access = {found->parameter, writes, .line = place->where->line};
    for (int axis = 0; axis < parameter->rank; axis++)
        access.axes[axis] = axis_range(found->starts[axis]);
    if (parameter->is_pointer)
        access.axes[0] = elements_at(state, bytes, size, parameter->type.size);
    else if (!sly_is_constant_range(bytes) || bytes->form->constant < 0 ||
             bytes->form->constant + bytes->spread + size > parameter->type.size)
        state->anywhere |= (uint64_t)1 << found->parameter;
    add_access(state, &access);
}

/* By so many objects of a size. */
static const value *moved(const analysis *state, const value *start, sley_index size, const sly_symbolic *count)
{
    if (start->kind == NUMBER)
        return &unknown;
    value *const result = copy_of(state, start);
    const sly_symbolic bytes = sly_symbolic_product(state->arena, count, &constant(state, size)->number);
    result->number = sly_symbolic_sum(state->arena, &start->number, 1, &bytes);
    return result;
}

/* In a view, an array that is a struct's member is not left, whatever its subscript. A pointer's rows may be. */
static const value *find_subscript(analysis *state, const sly_expr *place, const value *whole)
{
    const sly_symbolic *index = range_of(state, place->operands[1]);
    const sly_symbolic any = sly_constant_range(state->arena, 0, place->operands[0]->type->length - 1);
    if (!sly_is_constant_range(index) && whole->kind == IN_VIEW &&
        !state->kernel->parameters[whole->parameter].is_pointer && place->operands[0]->type->length > 0)
        index = &any;
    return moved(state, whole, sly_size_of(place->type), index);
}

/* Gives where an lvalue lies or, for a variable, its value. */
static const value *find_place(analysis *state, sly_expr *place)
{
    switch (place->kind) {
    case SLY_EXPR_OBJECT: {
        const value *const held = place->object->is_static ? NULL : state->frame->objects[place->object->number];
        return held ? held : &unknown;
    }
    case SLY_EXPR_MEMBER:
        return moved(state, find_place(state, place->operands[0]), 1, &constant(state, place->member->offset)->number);
    case SLY_EXPR_SUBSCRIPT:
        return find_subscript(state, place, find_place(state, place->operands[0]));
    case SLY_EXPR_ELEMENT:
    case SLY_EXPR_DEREFERENCE: {
        const value *const pointer = evaluate(state, place->operands[0]);
        return pointer->kind == IN_VIEW ? pointer : &unknown;
    }
    case SLY_EXPR_FIELD:
        for (int k = 0; k < place->count; k++)
            (void)range_of(state, place->operands[k]);
        return &unknown;
    default:
        return as_number(state, evaluate(state, place));
    }
}

static bool is_in_view(sly_expr *place, const value *found)
{
    return found->kind == IN_VIEW && sly_root_of(place)->kind != SLY_EXPR_OBJECT;
}

static const value *load(analysis *state, sly_expr *place)
{
    const value *const found = find_place(state, place);
    const sly_ctype *const type = place->type;
    if (is_in_view(place, found)) {
        note_access(state, place, found, false);
        return &unknown;
    }
    if (found->kind != ARGUMENT || sly_is_aggregate(type))
        return found;
    if (!sly_is_integer(type) || (type->size == 8 && !type->is_signed) || !sly_is_constant_range(&found->number) ||
        found->number.spread > 0)
        return &unknown;
    return term(state, (sly_term){.offset = (uint16_t)found->number.form->constant,
                                  SLY_OF_VALUE,
                                  (uint8_t)found->parameter,
                                  .bytes = (uint8_t)type->size,
                                  type->is_signed});
}

static const value *evaluate_conversion(analysis *state, const sly_expr *expr)
{
    const sly_ctype *const from = expr->operands[0]->type;
    const value *const operand = evaluate(state, expr->operands[0]);
    if (sly_is_pointer(from) && sly_is_pointer(expr->type))
        return operand;
    const sly_symbolic result = sly_symbolic_as(as_number(state, operand)->number, from, expr->type);
    state->needs_small_indices |= result.form && result.form->count > 0 && expr->type->size < from->size;
    return number(state, result);
}

static const value *arithmetic(const analysis *state, sly_operation operation, const sly_ctype *type,
                               const sly_symbolic *a, const sly_symbolic *b)
{
    return number(state, sly_symbolic_as(sly_symbolic_result(state->arena, operation, a, b), NULL, type));
}

static const value *evaluate_binary(analysis *state, const sly_expr *expr)
{
    const value *const left = evaluate(state, expr->operands[0]);
    const sly_symbolic *const right = range_of(state, expr->operands[1]);
    if (sly_is_pointer(expr->type) && left->kind == IN_VIEW)
        return moved(state, left, (expr->operation == SLY_OP_ADD ? 1 : -1) * sly_size_of(expr->type->base), right);
    const sly_symbolic *const left_range = &as_number(state, left)->number;
    if (sly_compares(expr->operation) || sly_short_circuits(expr->operation))
        return number(state, sly_constant_range(state->arena, 0, 1));
    return arithmetic(state, expr->operation, expr->type, left_range, right);
}

static const value *evaluate_view(analysis *state, const sly_expr *call)
{
    const sly_builtin_kind kind = call->builtin->kind;
    const value *const view = evaluate(state, call->operands[0]);
    const sly_symbolic *arguments[3] = {&unknown.number, &unknown.number, &unknown.number};
    for (int k = 1; k < call->count; k++)
        arguments[k - 1] = range_of(state, call->operands[k]);
    const bool names_axis = kind != SLY_BUILTIN_ROW;
    if (view->kind != IN_VIEW || (names_axis && !sly_is_constant(call->operands[1])))
        return kind == SLY_BUILTIN_SIZE ? &unknown : as_number(state, view);
    const int axis = view->fixed + (names_axis ? (int)call->operands[1]->integer : 0);
    if (kind == SLY_BUILTIN_SIZE) {
        const sly_term size = {.unknown = SLY_OF_SIZE, .parameter = (uint8_t)view->parameter, .axis = (uint8_t)axis};
        return view->is_narrowed ? &unknown : term(state, size);
    }
    value *const part = copy_of(state, view);
    part->starts[axis] =
        &number(state, sly_symbolic_sum(state->arena, view->starts[axis], 1, arguments[names_axis]))->number;
    part->is_narrowed |= names_axis;
    part->fixed += !names_axis;
    return part;
}

static void set_object(analysis *state, const sly_object *object, const value *given)
{
    const bool may_change = object->is_reassigned || object->is_addressed;
    if (may_change)
        (void)as_number(state, given);
    state->frame->objects[object->number] = may_change ? NULL : given;
}

static const value *run_function(analysis *state, const sly_function *function, const value *const *arguments)
{
    frame inner = {function, SLY_NEW_ARRAY(state->arena, const value *, function->object_count), NULL};
    frame *const outer = state->frame;
    state->frame = &inner;
    state->steps += function->object_count;
    for (int k = 0; k < function->parameters.count; k++)
        set_object(state, function->parameters.items[k], arguments[k] ? arguments[k] : &unknown);
    run_statements(state, function->body);
    state->frame = outer;
    return inner.result ? inner.result : &unknown;
}

static const value *evaluate_call(analysis *state, const sly_expr *call)
{
    const value **const arguments = SLY_NEW_ARRAY(state->arena, const value *, call->count);
    for (int k = 0; k < call->count; k++)
        arguments[k] = evaluate(state, call->operands[k]);
    return run_function(state, call->function, arguments);
}

static const value *evaluate_kind(analysis *state, sly_expr *expr)
{
    switch (expr->kind) {
    case SLY_EXPR_CONSTANT:
        if (!sly_is_integer(expr->type) || (!expr->type->is_signed && (int64_t)expr->integer < 0))
            return &unknown;
        return constant(state, (sley_index)expr->integer);
    case SLY_EXPR_ADDRESS: {
        const value *const place = find_place(state, expr->operands[0]);
        return is_in_view(expr->operands[0], place) ? place : &unknown;
    }
    case SLY_EXPR_CONVERT:
        return evaluate_conversion(state, expr);
    case SLY_EXPR_UNARY: {
        const sly_symbolic *const operand = range_of(state, expr->operands[0]);
        if (expr->operation != SLY_OP_NEGATE)
            return &unknown;
        return arithmetic(state, SLY_OP_SUBTRACT, expr->type, &constant(state, 0)->number, operand);
    }
    case SLY_EXPR_BINARY:
        return evaluate_binary(state, expr);
    case SLY_EXPR_CHOICE: {
        (void)range_of(state, expr->operands[0]);
        const sly_symbolic *const yes = range_of(state, expr->operands[1]);
        return number(state, sly_either_of(state->arena, yes, range_of(state, expr->operands[2])));
    }
    case SLY_EXPR_CALL:
        return evaluate_call(state, expr);
    case SLY_EXPR_BUILTIN:
        if (expr->builtin->kind <= SLY_BUILTIN_SIZE)
            return evaluate_view(state, expr);
        for (int k = 0; k < expr->count; k++)
            (void)range_of(state, expr->operands[k]);
        return &unknown;
    default:
        return load(state, expr);
    }
}

static bool gives_up(analysis *state)
{
    const bool is_spent = state->steps++ > MOST_STEPS || state->depth > MOST_DEPTH;
    if (is_spent)
        state->anywhere = UINT64_MAX;
    return is_spent;
}

static const value *evaluate(analysis *state, sly_expr *expr)
{
    if (!expr || gives_up(state))
        return &unknown;
    state->depth++;
    const value *const result = evaluate_kind(state, expr);
    state->depth--;
    return result;
}

/* Inside a loop that counts by one, the counter lies between its first value and its last. */
static void run_loop(analysis *state, const sly_stmt *before, const value *first, sly_stmt *loop)
{
    const sly_object *const counter = state->frame->function->has_jumps ? NULL : sly_counter_of(before, loop);
    (void)range_of(state, loop->value);
    if (counter && first->kind == NUMBER) {
        const sly_symbolic *const beyond = &constant(state, loop->value->operation == SLY_OP_LESS)->number;
        const sly_symbolic last = sly_symbolic_sum(state->arena, range_of(state, loop->value->operands[1]), -1, beyond);
        const sly_symbolic all = sly_either_of(state->arena, &first->number, &last);
        state->frame->objects[counter->number] = counter->type->size >= 4 ? number(state, all) : NULL;
    }
    run_statements(state, loop->body);
    if (counter)
        state->frame->objects[counter->number] = NULL;
    run_statements(state, loop->other);
}

/* Returns the statement's value. */
static const value *run_statement(analysis *state, sly_stmt *statement)
{
    const value *given = evaluate(state, statement->value);
    if (statement->kind == SLY_STMT_DECLARE) {
        set_object(state, statement->object, given);
        return given;
    }
    given = as_number(state, given);
    if (statement->kind == SLY_STMT_ASSIGN) {
        const value *const found = find_place(state, statement->place);
        if (is_in_view(statement->place, found))
            note_access(state, statement->place, found, true);
    } else if (statement->kind == SLY_STMT_RETURN) {
        const value *const other = state->frame->result ? state->frame->result : given;
        state->frame->result = number(state, sly_either_of(state->arena, &other->number, &given->number));
    }
    run_statements(state, statement->body);
    run_statements(state, statement->other);
    return given;
}

static void run_statements(analysis *state, sly_stmt *first)
{
    const value *latest = &unknown;
    state->depth++;
    for (sly_stmt *statement = first, *before = NULL; statement && !gives_up(state);
         before = statement, statement = statement->next) {
        if (statement->kind == SLY_STMT_LOOP)
            run_loop(state, before, latest, statement);
        latest = statement->kind == SLY_STMT_LOOP ? &unknown : run_statement(state, statement);
    }
    state->depth--;
}

static const value *argument_for(analysis *state, int k)
{
    const sley_parameter_ *const parameter = &state->kernel->parameters[k];
    const value *const zero = constant(state, 0);
    if (parameter->record || (state->kernel->tile[0] > 0 && parameter->use != SLEY_USE_VALUE_))
        state->anywhere |= (uint64_t)1 << k;
    if (parameter->record || parameter->use == SLEY_USE_REDUCTION_)
        return &unknown;
    value *const argument =
        copy_of(state, &(value){parameter->use == SLEY_USE_VALUE_ ? ARGUMENT : IN_VIEW, zero->number, .parameter = k});
    for (int axis = 0; axis < parameter->rank; axis++)
        argument->starts[axis] = &zero->number;
    return argument;
}

sly_may_accesses *sly_analyse_may_accesses(const sly_module *module)
{
    const sley_kernel_ *const kernel = module->kernel;
    const sly_function *const body = sly_lowered_body(module);
    const value **const arguments = SLY_NEW_ARRAY(module->arena, const value *, body->parameters.count);
    analysis state = {module->arena, .kernel = kernel};
    for (int axis = 0; axis < kernel->rank; axis++)
        arguments[axis] = term(&state, (sly_term){.unknown = SLY_OF_INDEX, .axis = (uint8_t)axis});
    for (int k = 0; k < kernel->parameter_count; k++)
        arguments[kernel->rank + k] = argument_for(&state, k);
    (void)run_function(&state, body, arguments);

    sly_may_accesses *const found = malloc(sizeof *found + (size_t)state.accesses.count * sizeof(sly_may_access));
    if (!found)
        sly_run_out_of_memory(module->arena);
    *found = (sly_may_accesses){
        .anywhere = state.anywhere, .needs_small_indices = state.needs_small_indices, .count = state.accesses.count};
    for (int k = 0; k < found->count; k++)
        found->list[k] = *(const sly_may_access *)state.accesses.items[k];
    return found;
}
