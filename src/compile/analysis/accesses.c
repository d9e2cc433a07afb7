#include "compile/analysis/accesses.h"

#include "base/util.h"
#include "compile/analysis/access_walk.h"
#include "compile/transform/lower.h"

/* Past these it gives up on the calls that are left. */
enum { MOST_STEPS = 200 * 1000, MOST_DEPTH = 500, MOST_COMPARED = 64 };

/* The ways in which control may leave a statement early. */
enum { RETURNS = 1, BREAKS = 2, CONTINUES = 4 };

static unsigned run_statements(sly_access_walk *state, sly_stmt *first);

static const sly_access_symbol *number(const sly_access_walk *state, const sly_affine *value)
{
    return value ? sly_copy_symbol(state, &(sly_access_symbol){.number = value}) : &sly_no_symbol;
}

static const sly_affine *unknown(const sly_access_walk *state, sly_unknown kind, int parameter, int axis)
{
    return sly_affine_unknown(
        state->arena, (sly_term){.unknown = (uint8_t)kind, .parameter = (uint8_t)parameter, .axis = (uint8_t)axis});
}

static const sly_access_symbol *load(sly_access_walk *state, sly_expr *place)
{
    const sly_access_symbol *const value = sly_use_place(state, place, SLY_PLACE_READ);
    const sly_ctype *const type = place->type;
    if (!value->has_parameter || sly_is_handle(type) || type->tag)
        return value;
    if (!sly_is_integer(type))
        return &sly_no_symbol;
    const sly_term term = {.offset = (uint16_t)value->offset,
                           SLY_OF_VALUE,
                           (uint8_t)value->parameter,
                           .bytes = (uint8_t)type->size,
                           type->is_signed};
    return number(state, sly_affine_unknown(state->arena, term));
}

/* Arithmetic in 64 bits is exact or wraps, either of which keeps an index what it is. */
static const sly_access_symbol *as_type(const sly_access_walk *state, const sly_affine *value, const sly_ctype *type)
{
    if (!sly_is_integer(type) || (type->size < 8 && type->kind != SLY_C_INT))
        return &sly_no_symbol;
    return number(state, type->size == 8 ? value : sly_affine_narrowed(state->arena, value));
}

static const sly_access_symbol *evaluate_unsurely(sly_access_walk *state, sly_expr *expr)
{
    sly_list *const sure = state->sure;
    state->sure = NULL;
    (void)sly_evaluate_symbol(state, expr);
    state->sure = sure;
    return &sly_no_symbol;
}

static bool has_only(const sly_affine *value, sly_unknown kind)
{
    for (int k = 0; k < value->count; k++)
        if (value->terms[k].unknown != kind)
            return false;
    return true;
}

/* Indices times values are affine once a launch has given the values. */
static const sly_affine *product_of(const sly_access_walk *state, const sly_affine *left, const sly_affine *right)
{
    if (!left || !right || left->count == 0 || right->count == 0)
        return sly_affine_product(state->arena, left, right);
    const sly_affine *const indices = has_only(left, SLY_OF_INDEX) ? left : right;
    const sly_affine *const values = indices == left ? right : left;
    if (!has_only(indices, SLY_OF_INDEX) || !has_only(values, SLY_OF_VALUE))
        return NULL;
    const sly_affine *product =
        sly_affine_sum(state->arena, &(sly_affine){.is_narrow = indices->is_narrow}, indices->constant, values);
    for (const sly_term *index = indices->terms; index < indices->terms + indices->count; index++) {
        sly_affine row = *values;
        for (int k = 0; k < row.count; k++) {
            row.terms[k].unknown = SLY_OF_PRODUCT;
            row.terms[k].axis = index->axis;
        }
        row.constant = 0;
        product = sly_affine_sum(
            state->arena, product, index->coefficient,
            sly_affine_sum(state->arena, &row, values->constant, unknown(state, SLY_OF_INDEX, 0, index->axis)));
    }
    return product;
}

static const sly_access_symbol *evaluate_conversion(sly_access_walk *state, const sly_expr *expr)
{
    const sly_access_symbol *const operand = sly_evaluate_symbol(state, expr->operands[0]);
    if (sly_is_pointer(expr->type))
        return operand->is_pointer ? operand : &sly_no_symbol;
    sly_expose_pointer(state, expr->operands[0], operand);
    return as_type(state, operand->number, expr->type);
}

static const sly_access_symbol *evaluate_pointers(sly_access_walk *state, const sly_expr *expr)
{
    const sly_access_symbol *const left = sly_evaluate_symbol(state, expr->operands[0]), *const right =
                                                                                             sly_evaluate_symbol(
                                                                                                 state,
                                                                                                 expr->operands[1]);
    if (!sly_is_pointer(expr->type)) {
        sly_expose_pointer(state, expr->operands[0], left);
        sly_expose_pointer(state, expr->operands[1], right);
        return &sly_no_symbol;
    }
    const sley_index size = sly_size_of(expr->type->base);
    return left->is_pointer ? sly_moved_symbol(state, left, expr->operation == SLY_OP_ADD ? size : -size, right->number)
                            : &sly_no_symbol;
}

static const sly_access_symbol *evaluate_binary(sly_access_walk *state, sly_expr *expr)
{
    if (sly_is_pointer(expr->operands[0]->type))
        return evaluate_pointers(state, expr);
    const sly_affine *const left = sly_evaluate_symbol(state, expr->operands[0])->number;
    if (sly_short_circuits(expr->operation))
        return evaluate_unsurely(state, expr->operands[1]);
    const sly_affine *const right = sly_evaluate_symbol(state, expr->operands[1])->number;
    if (expr->operation == SLY_OP_ADD || expr->operation == SLY_OP_SUBTRACT)
        return as_type(state, sly_affine_sum(state->arena, left, expr->operation == SLY_OP_ADD ? 1 : -1, right),
                       expr->type);
    return expr->operation == SLY_OP_MULTIPLY ? as_type(state, product_of(state, left, right), expr->type)
                                              : &sly_no_symbol;
}

static const sly_affine *index_in_tile(const sly_access_walk *state, const sly_expr *call)
{
    const int depth = (int)call->operands[0]->integer - (3 - state->kernel->rank);
    return unknown(state, SLY_OF_COUNTER, 0, state->phase_depth + depth);
}

static const sly_access_symbol *evaluate_view(sly_access_walk *state, sly_expr *call)
{
    sly_access_symbol *const view = sly_copy_symbol(state, sly_evaluate_symbol(state, call->operands[0]));
    const sly_affine *arguments[3] = {0};
    for (int k = 1; k < call->count; k++)
        arguments[k - 1] = sly_evaluate_symbol(state, call->operands[k])->number;
    const sly_builtin_kind kind = call->builtin->kind;
    const bool names_axis = kind == SLY_BUILTIN_SIZE || kind == SLY_BUILTIN_NARROW;
    if (!view->has_parameter || (names_axis && !sly_is_constant(call->operands[1])))
        return &sly_no_symbol;
    const int axis = view->fixed + (names_axis ? (int)call->operands[1]->integer : 0);
    if (kind == SLY_BUILTIN_SIZE)
        return number(state, view->sizes[axis]);
    view->starts[axis] = sly_affine_sum(state->arena, view->starts[axis], 1, arguments[names_axis]);
    view->sizes[axis] = arguments[2];
    view->fixed += !names_axis;
    if (kind != SLY_BUILTIN_RECORD)
        return view;
    sly_note_sure_access(state, (sly_sure_access){view->parameter, .indices = {view->starts[0]}, .where = call->where});
    return &sly_no_symbol;
}

static const sly_access_symbol *evaluate_builtin(sly_access_walk *state, sly_expr *call)
{
    const sly_builtin_kind kind = call->builtin->kind;
    if (kind <= SLY_BUILTIN_RECORD)
        return evaluate_view(state, call);
    if (kind == SLY_BUILTIN_THREAD)
        return number(state, index_in_tile(state, call));
    if (kind == SLY_BUILTIN_POSITION)
        return number(state,
                      state->is_inside ? unknown(state, SLY_OF_INDEX, 0, (int)call->operands[0]->integer) : NULL);
    for (int k = 0; k < call->count; k++) {
        sly_expr *const argument = call->operands[k];
        if (kind == SLY_BUILTIN_ATOMIC && argument->kind == SLY_EXPR_ADDRESS)
            (void)sly_use_place(state, argument->operands[0], SLY_PLACE_UPDATED);
        else
            sly_expose_pointer(state, argument, sly_evaluate_symbol(state, argument));
    }
    return &sly_no_symbol;
}

static void set_object(const sly_access_walk *state, const sly_object *object, const sly_access_symbol *value)
{
    state->frame->objects[object->number] = object->is_reassigned || object->is_addressed ? NULL : value;
}

static const sly_access_symbol *evaluate_call(sly_access_walk *state, sly_expr *call)
{
    const sly_function *const callee = call->function;
    const sly_access_symbol **const arguments = SLY_NEW_ARRAY(state->arena, const sly_access_symbol *, call->count);
    for (int k = 0; k < call->count; k++)
        arguments[k] = sly_evaluate_symbol(state, call->operands[k]);
    state->steps += callee->object_count;
    if (state->steps > MOST_STEPS || state->depth > MOST_DEPTH) {
        state->found->used_otherwise = state->found->used_elsewhere = UINT64_MAX;
        return &sly_no_symbol;
    }
    sly_access_frame inner = {SLY_NEW_ARRAY(state->arena, const sly_access_symbol *, callee->object_count),
                              .loops = state->loops},
                     *const outer = state->frame;
    state->frame = &inner;
    for (int k = 0; k < call->count; k++)
        set_object(state, callee->parameters.items[k], arguments[k]);
    (void)run_statements(state, callee->body);
    state->frame = outer;
    return inner.returns == 1 && inner.result ? inner.result : &sly_no_symbol;
}

static const sly_access_symbol *evaluate_kind(sly_access_walk *state, sly_expr *expr)
{
    switch (expr->kind) {
    case SLY_EXPR_CONSTANT:
        return number(state,
                      sly_is_integer(expr->type) ? sly_affine_constant(state->arena, (sley_index)expr->integer) : NULL);
    case SLY_EXPR_ADDRESS:
        return sly_address_symbol(state, expr->operands[0]);
    case SLY_EXPR_CONVERT:
        return evaluate_conversion(state, expr);
    case SLY_EXPR_UNARY: {
        const sly_affine *const operand = sly_evaluate_symbol(state, expr->operands[0])->number;
        return as_type(
            state,
            sly_affine_sum(state->arena, &(sly_affine){0}, -1, expr->operation == SLY_OP_NEGATE ? operand : NULL),
            expr->type);
    }
    case SLY_EXPR_BINARY:
        return evaluate_binary(state, expr);
    case SLY_EXPR_CHOICE:
        (void)sly_evaluate_symbol(state, expr->operands[0]);
        (void)evaluate_unsurely(state, expr->operands[1]);
        return evaluate_unsurely(state, expr->operands[2]);
    case SLY_EXPR_CALL:
        return evaluate_call(state, expr);
    case SLY_EXPR_BUILTIN:
        return evaluate_builtin(state, expr);
    default:
        return load(state, expr);
    }
}

const sly_access_symbol *sly_evaluate_symbol(sly_access_walk *state, sly_expr *expr)
{
    if (!expr)
        return &sly_no_symbol;
    state->steps++;
    state->depth++;
    const sly_access_symbol *const value = evaluate_kind(state, expr);
    state->depth--;
    return value;
}

/* Runs the statements, with their sure accesses going to `sure`. */
static unsigned run_into(sly_access_walk *state, sly_stmt *first, sly_list *sure)
{
    sly_list *const outer = state->sure;
    state->sure = outer ? sure : NULL;
    const unsigned exits = run_statements(state, first);
    state->sure = outer;
    return exits;
}

static bool are_same_access(const sly_sure_access *a, const sly_sure_access *b)
{
    bool are_same = a->parameter == b->parameter && a->array == b->array && a->length == b->length &&
                    a->loops == b->loops && a->replaces == b->replaces;
    for (int axis = 0; are_same && axis < SLEY_MAX_RANK; axis++)
        are_same = sly_are_equal(a->indices[axis], b->indices[axis]);
    return are_same;
}

static unsigned run_inside(sly_access_walk *state, const sly_stmt *statement)
{
    const bool was_inside = state->is_inside;
    state->is_inside = true;
    const unsigned exits = run_statements(state, statement->body);
    state->is_inside = was_inside;
    return exits | run_into(state, statement->other, NULL);
}

static unsigned run_if(sly_access_walk *state, const sly_stmt *statement)
{
    sly_list yes = {0}, no = {0};
    if (sly_is_builtin(statement->value, SLY_BUILTIN_INSIDE))
        return run_inside(state, statement);
    (void)sly_evaluate_symbol(state, statement->value);
    const unsigned exits = run_into(state, statement->body, &yes) | run_into(state, statement->other, &no);
    for (int k = 0; k < sly_min(yes.count, MOST_COMPARED); k++) {
        bool is_in_both = false;
        for (int n = 0; !is_in_both && n < sly_min(no.count, MOST_COMPARED); n++)
            is_in_both = are_same_access(yes.items[k], no.items[n]);
        if (is_in_both)
            sly_add_item(state->arena, state->sure, yes.items[k]);
    }
    return exits;
}

typedef struct search {
    const sly_object *object;
    bool is_changed;
} search;

static void look_for_change(void *context, sly_stmt *statement)
{
    search *const wanted = context;
    wanted->is_changed |= statement->kind == SLY_STMT_LABEL ||
                          (statement->kind == SLY_STMT_ASSIGN && statement->place->kind == SLY_EXPR_OBJECT &&
                           statement->place->object == wanted->object);
}

static const sly_expr *without_widening(const sly_expr *expr)
{
    return expr->kind == SLY_EXPR_CONVERT && expr->type->size == 8 && sly_is_integer(expr->type) ? expr->operands[0]
                                                                                                 : expr;
}

const sly_object *sly_counter_of(const sly_stmt *before, sly_stmt *loop)
{
    const sly_stmt *const step = loop->other;
    if (!before || !before->value || !loop->value || loop->value->kind != SLY_EXPR_BINARY || loop->tests_last ||
        !step || step->next || step->place->kind != SLY_EXPR_OBJECT || step->operation != SLY_OP_ADD ||
        step->value->kind != SLY_EXPR_CONSTANT || !sly_is_integer(step->value->type) || step->value->integer != 1)
        return NULL;
    search wanted = {step->place->object, false};
    const sly_expr *const tested = without_widening(loop->value->operands[0]);
    const bool starts_it = before->kind == SLY_STMT_DECLARE
                               ? before->object == wanted.object
                               : before->kind == SLY_STMT_ASSIGN && before->operation == SLY_OP_NONE &&
                                     before->place->kind == SLY_EXPR_OBJECT && before->place->object == wanted.object;
    if (!starts_it || tested->kind != SLY_EXPR_OBJECT || tested->object != wanted.object ||
        wanted.object->is_addressed || !loop->value->operands[0]->type->is_signed ||
        (loop->value->operation != SLY_OP_LESS && loop->value->operation != SLY_OP_LESS_OR_EQUAL))
        return NULL;
    sly_visit_statements(&(sly_visitor){NULL, look_for_change, &wanted}, loop->body);
    return wanted.is_changed ? NULL : wanted.object;
}

static int enter_counter(sly_access_walk *state, const sly_affine *first, const sly_affine *last)
{
    sly_counter *const counter = SLY_NEW(state->arena, sly_counter);
    *counter = (sly_counter){first, last, state->loops, state->loops ? state->loops->depth + 1 : 0};
    state->loops = counter;
    return counter->depth;
}

/* What a loop's body does counts only if the loop runs its whole course. */
static unsigned run_loop(sly_access_walk *state, sly_stmt *loop, const sly_object *counter, const sly_affine *first)
{
    const sly_counter *const outer = state->loops;
    const sly_affine *const end = counter ? sly_evaluate_symbol(state, loop->value->operands[1])->number : NULL;
    const sly_affine *const last =
        sly_affine_sum(state->arena, end, -1, &(sly_affine){.constant = end && loop->value->operation == SLY_OP_LESS});
    const bool counts = first && last && (!outer || outer->depth < SLY_MAX_NESTING),
               runs_once = loop->tests_last && loop->value->kind == SLY_EXPR_CONSTANT;
    sly_list sure = {0};
    (void)evaluate_unsurely(state, loop->value);
    if (counts) {
        const sly_affine *const value = unknown(state, SLY_OF_COUNTER, 0, enter_counter(state, first, last));
        state->frame->objects[counter->number] = as_type(state, value, counter->type);
    }
    const unsigned exits = run_into(state, loop->body, &sure);
    if (counts)
        state->frame->objects[counter->number] = NULL;
    (void)run_into(state, loop->other, NULL);
    state->loops = outer;
    for (int k = 0; k < sure.count && (runs_once || (counts && !(exits & (RETURNS | BREAKS)))); k++)
        sly_add_item(state->arena, state->sure, sure.items[k]);
    return exits & RETURNS;
}

static unsigned run_phase(sly_access_walk *state, const sly_stmt *phase)
{
    const sly_counter *const outer = state->loops;
    state->phase_depth = outer ? outer->depth + 1 : 0;
    for (int axis = 3 - state->kernel->rank; axis < 3; axis++)
        enter_counter(state, sly_affine_constant(state->arena, 0),
                      sly_affine_constant(state->arena, state->kernel->tile[axis] - 1));
    const unsigned exits = run_statements(state, phase->body);
    state->loops = outer;
    return exits & RETURNS;
}

/* `*value` is what the statement before has stored, and then what this one has. */
static unsigned run_statement(sly_access_walk *state, const sly_stmt *before, sly_stmt *statement,
                              const sly_access_symbol **value)
{
    const sly_affine *const stored = (*value)->number;
    const bool has_own_order = statement->kind == SLY_STMT_IF || statement->kind == SLY_STMT_LOOP;
    *value = sly_evaluate_symbol(state, has_own_order ? NULL : statement->value);
    switch (statement->kind) {
    case SLY_STMT_DECLARE:
        set_object(state, statement->object, *value);
        return 0;
    case SLY_STMT_ASSIGN:
        (void)sly_use_place(state, statement->place,
                            statement->operation == SLY_OP_NONE ? SLY_PLACE_REPLACED : SLY_PLACE_UPDATED);
        return 0;
    case SLY_STMT_BLOCK:
        return run_statements(state, statement->body);
    case SLY_STMT_IF:
        return run_if(state, statement);
    case SLY_STMT_LOOP:
        return run_loop(state, statement, sly_counter_of(before, statement), stored);
    case SLY_STMT_PHASE:
        return run_phase(state, statement);
    case SLY_STMT_SWITCH:
        return run_into(state, statement->body, NULL) & ~(unsigned)BREAKS;
    case SLY_STMT_RETURN:
        state->frame->returns += state->loops == state->frame->loops ? 1 : 2;
        state->frame->result = *value;
        return RETURNS;
    case SLY_STMT_BREAK:
        return BREAKS;
    case SLY_STMT_CONTINUE:
        return CONTINUES;
    case SLY_STMT_GOTO:
        return RETURNS;
    default:
        return 0;
    }
}

static unsigned run_statements(sly_access_walk *state, sly_stmt *first)
{
    sly_list *const sure = state->sure;
    const sly_access_symbol *value = &sly_no_symbol;
    unsigned exits = 0;
    state->depth++;
    for (sly_stmt *statement = first, *before = NULL; statement; before = statement, statement = statement->next) {
        exits |= run_statement(state, before, statement, &value);
        state->sure = exits ? NULL : sure;
    }
    state->depth--;
    state->sure = sure;
    return exits;
}

static const sly_access_symbol *symbol_for_parameter(const sly_access_walk *state, int k)
{
    const sley_parameter_ *const parameter = &state->kernel->parameters[k];
    sly_access_symbol *const value =
        sly_copy_symbol(state, &(sly_access_symbol){.has_parameter = true, .parameter = k});
    for (int axis = 0; axis < parameter->rank; axis++) {
        value->starts[axis] = sly_affine_constant(state->arena, 0);
        value->sizes[axis] = unknown(state, SLY_OF_SIZE, k, axis);
    }
    return parameter->use == SLEY_USE_REDUCTION_ || parameter->is_each ? &sly_no_symbol : value;
}

sly_accesses sly_analyse_accesses(const sly_module *module)
{
    const sley_kernel_ *const kernel = module->kernel;
    const sly_function *const body = sly_lowered_body(module);
    sly_accesses found = {0};
    sly_access_frame outermost = {.objects =
                                      SLY_NEW_ARRAY(module->arena, const sly_access_symbol *, body->object_count)};
    sly_access_walk state = {module->arena, kernel, &found, &found.sure, .frame = &outermost};
    for (int axis = 0; axis < kernel->rank; axis++)
        set_object(&state, body->parameters.items[axis],
                   number(&state, unknown(&state, kernel->tile[0] > 0 ? SLY_OF_TILE : SLY_OF_INDEX, 0, axis)));
    for (int k = 0; k < kernel->parameter_count; k++) {
        set_object(&state, sly_argument_of(module, body, k), symbol_for_parameter(&state, k));
        state.pointers |= (uint64_t)kernel->parameters[k].is_pointer << k;
    }
    (void)run_statements(&state, body->body);
    return found;
}
