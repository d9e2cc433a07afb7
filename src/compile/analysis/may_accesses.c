#include "compile/analysis/may_accesses.h"

#include "base/util.h"
#include "compile/analysis/accesses.h"
#include "compile/analysis/formulas.h"
#include "compile/transform/lower.h"

/* Past these it gives up. */
enum { MOST_STEPS = 50 * 1000, MOST_DEPTH = 500, MOST_ACCESSES = 512 };

typedef enum value_kind {
    NUMBER,
    ARGUMENT, /* a value parameter, or a part of one */
    IN_VIEW   /* a view, an element of one, or a pointer into that */
} value_kind;

/* All zeros is a number that is not known. */
typedef struct value {
    value_kind kind;
    int formula; /* of a number; in a view, of the bytes from the element's start */
    int parameter;
    sley_index offset; /* in an argument */
    int fixed;         /* of a view's axes */
    int starts[SLEY_MAX_RANK];
    bool is_narrowed;
} value;

static const value unknown;

/* The code that is being run is reached only where `outer_path` and `path` both hold. Until a return from a loop, it is
 * reached wherever they do, outside loops. */
typedef struct frame {
    const sly_function *function;
    const value **objects; /* by number */
    int outer_path, path;
    int loop_depth;
    bool has_result, is_inexact;
    int result;
} frame;

typedef struct analysis {
    sly_arena *arena;
    const sley_kernel_ *kernel;
    sly_formulas *formulas;
    frame *frame;
    sly_list accesses;
    uint64_t anywhere;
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

static const value *number(const analysis *state, int formula)
{
    return formula == SLY_ANY_NUMBER ? &unknown : copy_of(state, &(value){NUMBER, .formula = formula});
}

/* For a value that is used in a way that only a number can be followed through. */
static int as_number(analysis *state, const value *given)
{
    if (given->kind == IN_VIEW)
        state->anywhere |= (uint64_t)1 << given->parameter;
    return given->kind == NUMBER ? given->formula : SLY_ANY_NUMBER;
}

static int formula_of(analysis *state, sly_expr *expr)
{
    return as_number(state, evaluate(state, expr));
}

/* For an operand that is evaluated only if the condition holds. */
static int formula_under(analysis *state, int condition, sly_expr *expr)
{
    const int path = state->frame->path;
    state->frame->path = sly_and_formula(state->formulas, path, condition);
    const int formula = formula_of(state, expr);
    state->frame->path = path;
    return formula;
}

static int long_operation(const analysis *state, int a, sly_operation operation, int b)
{
    return sly_operation_formula(state->formulas, operation, sly_basic(SLY_C_INT64), a, b);
}

static int whole_path(const analysis *state)
{
    return sly_and_formula(state->formulas, state->frame->outer_path, state->frame->path);
}

static void note_access(analysis *state, const sly_expr *place, const value *found, bool writes)
{
    if (state->accesses.count == MOST_ACCESSES) {
        state->anywhere |= (uint64_t)1 << found->parameter;
        return;
    }
    sly_may_access *const access = SLY_NEW(state->arena, sly_may_access);
    *access = (sly_may_access){found->parameter,         writes,
                               place->where->line,       whole_path(state),
                               .offset = found->formula, sly_size_of(place->type)};
    memcpy(access->indices, found->starts, sizeof access->indices);
    sly_add_item(state->arena, &state->accesses, access);
}

/* A place or a pointer in a view, after so many objects of a size. */
static const value *moved(const analysis *state, const value *start, sley_index size, int count)
{
    if (start->kind != IN_VIEW)
        return &unknown;
    value *const result = copy_of(state, start);
    const int bytes = long_operation(state, count, SLY_OP_MULTIPLY, sly_constant_formula(state->formulas, size));
    result->formula = long_operation(state, start->formula, SLY_OP_ADD, bytes);
    return result;
}

static const value *find_member(const analysis *state, const value *whole, sley_index offset)
{
    if (whole->kind != ARGUMENT)
        return moved(state, whole, offset, SLY_ONE);
    value *const member = copy_of(state, whole);
    member->offset += offset;
    return member;
}

/* An array that is a struct's member is not left, whatever its subscript. A pointer's rows may be. */
static const value *find_subscript(analysis *state, const sly_expr *place, const value *whole)
{
    const sly_expr *const array = place->operands[0];
    int index = formula_of(state, place->operands[1]);
    if (index == SLY_ANY_NUMBER && whole->kind == IN_VIEW && array->kind == SLY_EXPR_MEMBER &&
        array->type->length > 1 && !sly_is_aggregate(place->type))
        index = sly_between_formula(state->formulas, SLY_ZERO,
                                    sly_constant_formula(state->formulas, array->type->length - 1));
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
        return find_member(state, find_place(state, place->operands[0]), place->member->offset);
    case SLY_EXPR_SUBSCRIPT:
        return find_subscript(state, place, find_place(state, place->operands[0]));
    case SLY_EXPR_ELEMENT:
    case SLY_EXPR_DEREFERENCE: {
        const value *const pointer = evaluate(state, place->operands[0]);
        return pointer->kind == IN_VIEW ? pointer : &unknown;
    }
    case SLY_EXPR_FIELD:
        for (int k = 0; k < place->count; k++)
            (void)formula_of(state, place->operands[k]);
        return &unknown;
    default:
        (void)formula_of(state, place);
        return &unknown;
    }
}

static bool is_in_view(sly_expr *place, const value *found)
{
    return found->kind == IN_VIEW && sly_root_of(place)->kind != SLY_EXPR_OBJECT;
}

static const value *read_argument(const analysis *state, const value *found, const sly_ctype *type)
{
    if (found->kind != ARGUMENT || sly_is_aggregate(type))
        return found;
    if (!sly_is_integer(type))
        return &unknown;
    const sly_term term = {.offset = (uint16_t)found->offset,
                           SLY_OF_VALUE,
                           (uint8_t)found->parameter,
                           .bytes = (uint8_t)type->size,
                           type->is_signed};
    return number(state, sly_conversion_formula(state->formulas, sly_term_formula(state->formulas, term), type));
}

static const value *load(analysis *state, sly_expr *place)
{
    const value *const found = find_place(state, place);
    if (!is_in_view(place, found))
        return read_argument(state, found, place->type);
    note_access(state, place, found, false);
    return &unknown;
}

static const value *evaluate_conversion(analysis *state, const sly_expr *expr)
{
    const value *const operand = evaluate(state, expr->operands[0]);
    if (sly_is_pointer(expr->operands[0]->type) && sly_is_pointer(expr->type))
        return operand;
    return number(state, sly_conversion_formula(state->formulas, as_number(state, operand), expr->type));
}

static const value *evaluate_unary(analysis *state, const sly_expr *expr)
{
    const int operand = formula_of(state, expr->operands[0]);
    if (expr->operation == SLY_OP_NOT)
        return number(state, sly_not_formula(state->formulas, operand));
    if (expr->operation == SLY_OP_NEGATE)
        return number(state, sly_operation_formula(state->formulas, SLY_OP_SUBTRACT, expr->type, SLY_ZERO, operand));
    return &unknown;
}

static const value *evaluate_binary(analysis *state, const sly_expr *expr)
{
    const value *const left = evaluate(state, expr->operands[0]);
    if (sly_is_pointer(expr->type))
        return moved(state, left, (expr->operation == SLY_OP_ADD ? 1 : -1) * sly_size_of(expr->type->base),
                     formula_of(state, expr->operands[1]));
    const int a = as_number(state, left);
    int goes_on = SLY_ONE;
    if (sly_short_circuits(expr->operation))
        goes_on = expr->operation == SLY_OP_AND ? a : sly_not_formula(state->formulas, a);
    const int b = formula_under(state, goes_on, expr->operands[1]);
    return number(state, sly_operation_formula(state->formulas, expr->operation, expr->type, a, b));
}

static const value *evaluate_choice(analysis *state, const sly_expr *expr)
{
    const int condition = formula_of(state, expr->operands[0]);
    const int yes = formula_under(state, condition, expr->operands[1]);
    const int no = formula_under(state, sly_not_formula(state->formulas, condition), expr->operands[2]);
    return number(state, sly_choice_formula(state->formulas, condition, yes, no));
}

static const value *evaluate_view(analysis *state, const sly_expr *call)
{
    const sly_builtin_kind kind = call->builtin->kind;
    const value *const view = evaluate(state, call->operands[0]);
    int arguments[3] = {0};
    for (int k = 1; k < call->count; k++)
        arguments[k - 1] = formula_of(state, call->operands[k]);
    const bool names_axis = kind != SLY_BUILTIN_ROW;
    if (view->kind != IN_VIEW || (names_axis && !sly_is_constant(call->operands[1]))) {
        if (kind != SLY_BUILTIN_SIZE)
            (void)as_number(state, view);
        return &unknown;
    }
    const int axis = view->fixed + (names_axis ? (int)call->operands[1]->integer : 0);
    if (kind == SLY_BUILTIN_SIZE) {
        const sly_term size = {.unknown = SLY_OF_SIZE, .parameter = (uint8_t)view->parameter, .axis = (uint8_t)axis};
        return view->is_narrowed ? &unknown : number(state, sly_term_formula(state->formulas, size));
    }
    value *const part = copy_of(state, view);
    part->starts[axis] = long_operation(state, arguments[names_axis], SLY_OP_ADD, view->starts[axis]);
    part->is_narrowed |= names_axis;
    part->fixed += !names_axis;
    return part;
}

/* Only an integer is followed through assignments, and only in a function whose control flow is its nesting. */
static void set_object(analysis *state, const sly_object *object, const value *given)
{
    const bool follows_changes = sly_is_integer(object->type) && !state->frame->function->has_jumps;
    const bool is_lost = object->is_addressed || (object->is_reassigned && !follows_changes);
    if (is_lost)
        (void)as_number(state, given);
    state->frame->objects[object->number] = is_lost ? NULL : read_argument(state, given, object->type);
}

static const value *run_function(analysis *state, const sly_function *function, const value *const *arguments)
{
    frame *const outer = state->frame;
    frame inner = {function, SLY_NEW_ARRAY(state->arena, const value *, function->object_count),
                   outer ? whole_path(state) : SLY_ONE, SLY_ONE, .is_inexact = function->has_jumps};
    state->frame = &inner;
    state->steps += function->object_count / 16;
    for (int k = 0; k < function->parameters.count; k++)
        set_object(state, function->parameters.items[k], arguments[k] ? arguments[k] : &unknown);
    run_statements(state, function->body);
    state->frame = outer;
    return number(state, inner.result);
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
        return number(state, sly_constant_formula(state->formulas, (sley_index)expr->integer));
    case SLY_EXPR_ADDRESS: {
        const value *const place = find_place(state, expr->operands[0]);
        return is_in_view(expr->operands[0], place) ? place : &unknown;
    }
    case SLY_EXPR_CONVERT:
        return evaluate_conversion(state, expr);
    case SLY_EXPR_UNARY:
        return evaluate_unary(state, expr);
    case SLY_EXPR_BINARY:
        return evaluate_binary(state, expr);
    case SLY_EXPR_CHOICE:
        return evaluate_choice(state, expr);
    case SLY_EXPR_CALL:
        return evaluate_call(state, expr);
    case SLY_EXPR_BUILTIN:
        if (expr->builtin->kind <= SLY_BUILTIN_SIZE)
            return evaluate_view(state, expr);
        for (int k = 0; k < expr->count; k++)
            (void)formula_of(state, expr->operands[k]);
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

static int formula_in(const value *held)
{
    return held && held->kind == NUMBER ? held->formula : SLY_ANY_NUMBER;
}

/* `k += x` is followed only where x has k's own type, so that nothing is converted. */
static void run_assignment(analysis *state, const sly_stmt *statement)
{
    sly_expr *const place = statement->place;
    int given = formula_of(state, statement->value);
    const value *const found = find_place(state, place);
    if (is_in_view(place, found))
        note_access(state, place, found, true);
    if (place->kind != SLY_EXPR_OBJECT || place->object->is_static)
        return;
    if (statement->operation != SLY_OP_NONE && statement->value->type->kind == place->type->kind &&
        place->type->kind >= SLY_C_INT)
        given = sly_operation_formula(state->formulas, statement->operation, place->type, formula_in(found), given);
    else if (statement->operation != SLY_OP_NONE)
        given = SLY_ANY_NUMBER;
    set_object(state, place->object, number(state, given));
}

static void run_if(analysis *state, const sly_stmt *statement)
{
    frame *const here = state->frame;
    const int count = here->function->object_count, path = here->path;
    const int condition = formula_of(state, statement->value);
    if (here->function->has_jumps) {
        run_statements(state, statement->body);
        run_statements(state, statement->other);
        return;
    }
    const value **const yes = here->objects, **const no = SLY_NEW_ARRAY(state->arena, const value *, count);
    memcpy((void *)no, (const void *)yes, (size_t)count * sizeof(const value *));
    state->steps += count / 16;
    const int into_yes = here->path = sly_and_formula(state->formulas, path, condition);
    run_statements(state, statement->body);
    const int after_yes = here->path;
    const int into_no = here->path =
        sly_and_formula(state->formulas, path, sly_not_formula(state->formulas, condition));
    here->objects = no;
    run_statements(state, statement->other);
    const bool has_returned = after_yes != into_yes || here->path != into_no;
    here->path = has_returned ? sly_choice_formula(state->formulas, after_yes, SLY_ONE, here->path) : path;
    here->objects = yes;
    for (int k = 0; k < count; k++) {
        const bool is_assigned =
            yes[k] != no[k] && (!yes[k] || yes[k]->kind == NUMBER) && (!no[k] || no[k]->kind == NUMBER);
        if (is_assigned)
            yes[k] =
                number(state, sly_choice_formula(state->formulas, condition, formula_in(yes[k]), formula_in(no[k])));
        else if (!yes[k])
            yes[k] = no[k];
    }
}

static void forget_assigned(void *context, sly_stmt *statement)
{
    analysis *const state = context;
    const sly_expr *const place = statement->place;
    state->steps++;
    if (place && place->kind == SLY_EXPR_OBJECT && !place->object->is_static)
        state->frame->objects[place->object->number] = NULL;
}

static void forget_loop(analysis *state, const sly_stmt *loop)
{
    sly_visit_statements(&(sly_visitor){NULL, forget_assigned, state}, loop->body);
    sly_visit_statements(&(sly_visitor){NULL, forget_assigned, state}, loop->other);
}

/* Inside a loop that counts by one, the counter lies between its first value and its last. */
static void run_loop(analysis *state, const sly_stmt *before, sly_stmt *loop)
{
    frame *const here = state->frame;
    const sly_object *const counter = here->function->has_jumps ? NULL : sly_counter_of(before, loop);
    const int path = here->path, first = counter ? formula_in(here->objects[counter->number]) : SLY_ANY_NUMBER;
    here->loop_depth++;
    forget_loop(state, loop);
    (void)formula_of(state, loop->value);
    if (counter) {
        const int end = formula_of(state, loop->value->operands[1]);
        const int last =
            long_operation(state, end, SLY_OP_SUBTRACT, loop->value->operation == SLY_OP_LESS ? SLY_ONE : SLY_ZERO);
        const int counted =
            sly_conversion_formula(state->formulas, sly_between_formula(state->formulas, first, last), counter->type);
        here->objects[counter->number] = counter->type->kind >= SLY_C_INT ? number(state, counted) : NULL;
    }
    run_statements(state, loop->body);
    here->path = path;
    forget_loop(state, loop);
    run_statements(state, loop->other);
    forget_loop(state, loop);
    here->loop_depth--;
}

static void run_return(analysis *state, const sly_stmt *statement)
{
    frame *const here = state->frame;
    const int given = formula_of(state, statement->value);
    here->is_inexact |= here->loop_depth > 0;
    const int is_taken = here->is_inexact ? SLY_ANY_NUMBER : here->path;
    here->result = here->has_result ? sly_choice_formula(state->formulas, is_taken, given, here->result) : given;
    here->has_result = true;
    if (!here->function->has_jumps)
        here->path = SLY_ZERO;
}

static void run_statement(analysis *state, const sly_stmt *before, sly_stmt *statement)
{
    switch (statement->kind) {
    case SLY_STMT_DECLARE:
        set_object(state, statement->object, evaluate(state, statement->value));
        break;
    case SLY_STMT_ASSIGN:
        run_assignment(state, statement);
        break;
    case SLY_STMT_IF:
        run_if(state, statement);
        break;
    case SLY_STMT_LOOP:
        run_loop(state, before, statement);
        break;
    case SLY_STMT_RETURN:
        run_return(state, statement);
        break;
    default:
        (void)formula_of(state, statement->value);
        run_statements(state, statement->body);
        run_statements(state, statement->other);
    }
}

static void run_statements(analysis *state, sly_stmt *first)
{
    state->depth++;
    for (sly_stmt *statement = first, *before = NULL; statement && !gives_up(state);
         before = statement, statement = statement->next)
        run_statement(state, before, statement);
    state->depth--;
}

static const value *argument_for(analysis *state, int k)
{
    const sley_parameter_ *const parameter = &state->kernel->parameters[k];
    if (parameter->record || (state->kernel->tile[0] > 0 && parameter->use != SLEY_USE_VALUE_))
        state->anywhere |= (uint64_t)1 << k;
    if (parameter->record || parameter->use == SLEY_USE_REDUCTION_)
        return &unknown;
    value *const argument =
        copy_of(state, &(value){parameter->use == SLEY_USE_VALUE_ ? ARGUMENT : IN_VIEW, SLY_ZERO, .parameter = k});
    for (int axis = 0; axis < SLEY_MAX_RANK; axis++)
        argument->starts[axis] = SLY_ZERO;
    return argument;
}

static sly_may_accesses *gather(const analysis *state)
{
    const sly_list *const formulas = &state->formulas->list;
    sly_may_accesses *const found = malloc(sizeof *found + (size_t)formulas->count * sizeof(sly_formula) +
                                           (size_t)state->accesses.count * sizeof(sly_may_access));
    if (!found)
        sly_run_out_of_memory(state->arena);
    sly_may_access *const list = (void *)&found->formulas[formulas->count];
    *found = (sly_may_accesses){.anywhere = state->anywhere, .count = state->accesses.count, formulas->count, list};
    for (int k = 0; k < formulas->count; k++)
        found->formulas[k] = *(const sly_formula *)formulas->items[k];
    for (int k = 0; k < found->count; k++)
        list[k] = *(const sly_may_access *)state->accesses.items[k];
    return found;
}

sly_may_accesses *sly_analyse_may_accesses(const sly_module *module)
{
    const sley_kernel_ *const kernel = module->kernel;
    const sly_function *const body = sly_lowered_body(module);
    const value **const arguments = SLY_NEW_ARRAY(module->arena, const value *, body->parameters.count);
    sly_formulas formulas = sly_start_formulas(module->arena);
    analysis state = {module->arena, kernel, .formulas = &formulas};
    for (int axis = 0; axis < kernel->rank; axis++)
        arguments[axis] =
            number(&state, sly_term_formula(&formulas, (sly_term){.unknown = SLY_OF_INDEX, .axis = (uint8_t)axis}));
    for (int k = 0; k < kernel->parameter_count; k++)
        arguments[kernel->rank + k] = argument_for(&state, k);
    (void)run_function(&state, body, arguments);
    if (formulas.list.count == SLY_MOST_FORMULAS)
        state.anywhere = UINT64_MAX;
    return gather(&state);
}
