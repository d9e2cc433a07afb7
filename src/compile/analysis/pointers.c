#include "compile/analysis/pointers.h"

#include "base/util.h"
#include "compile/analysis/effects.h"

typedef struct analysis {
    sly_arena *arena;
    sly_function *function;
    sly_list targets; /* that the function has */
} analysis;

sly_target *sly_final_target(sly_target *target)
{
    while (target->merged_into) {
        if (target->merged_into->merged_into)
            target->merged_into = target->merged_into->merged_into;
        target = target->merged_into;
    }
    return target;
}

static sly_target *new_target(analysis *state, unsigned spaces)
{
    sly_target *const target = SLY_NEW(state->arena, sly_target);
    target->spaces = spaces;
    sly_add_item(state->arena, &state->targets, target);
    return target;
}

static void note_step(sly_target *target, const sly_token *where, sley_index bytes)
{
    if (bytes > target->widest_step) {
        target->widest_step = bytes;
        target->step = where;
    }
}

static void take_facts(sly_target *to, const sly_target *from)
{
    to->spaces |= from->spaces;
    to->parameters |= from->parameters;
    to->tile_variable = to->tile_variable ? to->tile_variable : from->tile_variable;
    to->mutable_static = to->mutable_static ? to->mutable_static : from->mutable_static;
    to->field = to->field ? to->field : from->field;
    to->atomic = to->atomic ? to->atomic : from->atomic;
    to->has_element_address |= from->has_element_address;
    note_step(to, from->step, from->widest_step);
}

static void merge(sly_target *a, sly_target *b)
{
    while (a && b && (a = sly_final_target(a)) != (b = sly_final_target(b))) {
        sly_target *const contents = a->contents;
        take_facts(a, b);
        b->merged_into = a;
        a->contents = contents ? contents : b->contents;
        a = contents;
        b = b->contents;
    }
}

static sly_target *contents_of(analysis *state, sly_target *target)
{
    target = sly_final_target(target);
    if (!target->contents)
        target->contents = new_target(state, 0);
    return target->contents;
}

/* A table can only point to tables, and those stay in constant memory. */
static sly_target *storage_of(analysis *state, sly_object *object)
{
    if (object->storage_owner == state->function)
        return object->storage;
    object->storage_owner = state->function;
    object->storage = new_target(state, object->space);
    if (object->belongs_to_tile && !(object->type->qualifiers & SLY_CONST))
        object->storage->tile_variable = object;
    if (object->is_mutable)
        object->storage->mutable_static = object;
    if (object->relocations.count > 0) {
        sly_target *const tables = object->storage->contents = new_target(state, SLY_IN_CONSTANT);
        tables->contents = tables;
    }
    return object->storage;
}

sly_target *sly_contents_of(sly_arena *arena, const sly_function *function, sly_object *object)
{
    if (object->storage_owner != function || !sly_final_target(object->storage)->contents)
        return SLY_NEW(arena, sly_target);
    return sly_final_target(object->storage)->contents;
}

static bool is_misaligned(const sly_expr *lvalue, int alignment)
{
    for (; lvalue->kind == SLY_EXPR_MEMBER || lvalue->kind == SLY_EXPR_SUBSCRIPT; lvalue = lvalue->operands[0])
        if (lvalue->kind == SLY_EXPR_MEMBER &&
            (lvalue->member->offset % alignment != 0 || lvalue->operands[0]->type->tag->alignment < alignment))
            return true;
    return false;
}

/* For a value that goes somewhere with its type. */
static sly_target *flow_of(const analysis *state, const sly_expr *value)
{
    if (value->kind == SLY_EXPR_ADDRESS && value->operands[0]->kind != SLY_EXPR_DEREFERENCE &&
        is_misaligned(value->operands[0], (int)sly_max(1, sly_alignment_of(value->operands[0]->type))))
        sly_refuse(state->arena, value->where,
                   "this member of a packed struct is not aligned, as a GPU's pointers must be: copy it to a variable");
    return value->target;
}

/* Returns whether it has effects. */
static bool flow_initializer(analysis *state, const sly_initializer *initializer, sly_object *object)
{
    if (!initializer)
        return false;
    bool has_effects = initializer->value && initializer->value->has_effects;
    if (initializer->value && initializer->value->target)
        merge(contents_of(state, storage_of(state, object)), flow_of(state, initializer->value));
    for (int k = 0; k < initializer->parts.count; k++)
        has_effects |= flow_initializer(state, initializer->parts.items[k], object);
    return has_effects;
}

/* A struct that is no lvalue gets a place when one of its members is taken. */
static sly_target *place_of_whole(analysis *state, sly_expr *whole)
{
    if (!whole->place) {
        whole->place = new_target(state, SLY_IN_PRIVATE);
        whole->place->contents = whole->target;
    }
    return whole->place;
}

static void analyse_lvalue(analysis *state, sly_expr *expr)
{
    if (expr->kind == SLY_EXPR_OBJECT || expr->kind == SLY_EXPR_LITERAL)
        expr->place = storage_of(state, expr->object);
    else if (expr->kind == SLY_EXPR_MEMBER || expr->kind == SLY_EXPR_SUBSCRIPT)
        expr->place = place_of_whole(state, expr->operands[0]);
    else
        expr->place = expr->operands[0]->target;
    if (expr->kind == SLY_EXPR_LITERAL)
        expr->has_effects |= flow_initializer(state, expr->object->initializer, expr->object);
    if (sly_holds_pointer(expr->type))
        expr->target = contents_of(state, expr->place);
}

static void analyse_address(sly_expr *expr)
{
    const sly_expr *const root = sly_root_of(expr->operands[0]);
    expr->target = expr->operands[0]->place;
    if (root->kind == SLY_EXPR_OBJECT || root->kind == SLY_EXPR_LITERAL)
        root->object->is_addressed = true;
    if (root->kind == SLY_EXPR_ELEMENT && !root->is_array_start)
        sly_final_target(expr->target)->has_element_address = true;
    if (root->kind == SLY_EXPR_FIELD)
        sly_final_target(expr->target)->field = expr->where;
}

/* Any pointer that is made from an integer may be any that has been made into one. */
static void analyse_conversion(const analysis *state, sly_expr *expr)
{
    const sly_expr *const operand = expr->operands[0];
    if (sly_is_pointer(expr->type) && sly_is_pointer(operand->type))
        expr->target = expr->type->base->size == 1 ? operand->target : flow_of(state, operand);
    else if (sly_is_pointer(expr->type))
        expr->target = state->function->exposed;
    else if (sly_is_pointer(operand->type) && sly_is_integer(expr->type))
        merge(state->function->exposed, operand->target);
}

/* Steps within an array that the code names are no walk beyond it. */
static void note_arithmetic(const sly_expr *expr, const sly_expr *pointer)
{
    if (pointer->kind != SLY_EXPR_ADDRESS || pointer->operands[0]->kind != SLY_EXPR_SUBSCRIPT)
        note_step(sly_final_target(pointer->target), expr->where, sly_size_of(pointer->type->base));
}

static void analyse_binary(const analysis *state, sly_expr *expr)
{
    if (sly_is_pointer(expr->type)) {
        expr->target = flow_of(state, expr->operands[0]);
        note_arithmetic(expr, expr->operands[0]);
    } else {
        merge(expr->operands[0]->target, expr->operands[1]->target);
    }
}

static sly_target *copy_at_call(const sly_expr *call, sly_target *original)
{
    return original ? call->targets[sly_final_target(original)->number] : NULL;
}

static void analyse_call(analysis *state, sly_expr *call)
{
    const sly_function *const callee = call->function;
    call->targets = SLY_NEW_ARRAY(state->arena, sly_target *, callee->interface.count);
    for (int k = 0; k < callee->interface.count; k++)
        take_facts(call->targets[k] = new_target(state, 0), callee->interface.items[k]);
    for (int k = 0; k < callee->interface.count; k++)
        call->targets[k]->contents = copy_at_call(call, ((const sly_target *)callee->interface.items[k])->contents);
    for (int k = 0; k < call->count; k++)
        if (call->operands[k]->target)
            merge(flow_of(state, call->operands[k]),
                  copy_at_call(call, sly_contents_of(state->arena, callee, callee->parameters.items[k])));
    merge(state->function->exposed, copy_at_call(call, callee->exposed));
    call->target = copy_at_call(call, callee->result_target);
    call->has_effects |= callee->has_effects;
    state->function->prints |= callee->prints;
    state->function->has_parallel_loop |= callee->has_parallel_loop;
    state->function->may_stop |= callee->may_stop;
    state->function->asserts |= callee->asserts;
}

/* It walks if it may go beyond what its argument pointed to before it was converted. */
static void note_bytes(const sly_expr *call, const sly_expr *pointer, const sly_expr *count)
{
    while (pointer->kind == SLY_EXPR_CONVERT && sly_is_pointer(pointer->operands[0]->type))
        pointer = pointer->operands[0];
    const bool is_named_array = pointer->kind == SLY_EXPR_ADDRESS && pointer->operands[0]->kind == SLY_EXPR_SUBSCRIPT;
    if (!is_named_array && (!sly_is_constant(count) || count->integer > (uint64_t)sly_size_of(pointer->type->base)))
        note_step(sly_final_target(pointer->target), call->where, sly_size_of(pointer->type->base));
}

static void analyse_builtin(analysis *state, sly_expr *call)
{
    sly_function *const function = state->function;
    const sly_builtin_kind kind = call->builtin->kind;
    if (sly_holds_pointer(call->type))
        call->target = call->operands[0]->target;
    if (kind == SLY_BUILTIN_COPY) {
        merge(contents_of(state, call->operands[0]->target), contents_of(state, call->operands[1]->target));
        note_bytes(call, call->operands[1], call->operands[2]);
    }
    if (kind == SLY_BUILTIN_COPY || kind == SLY_BUILTIN_FILL)
        note_bytes(call, call->operands[0], call->operands[2]);
    if (kind == SLY_BUILTIN_ATOMIC)
        sly_final_target(flow_of(state, call->operands[0]))->atomic = call->where;
    function->prints |= kind == SLY_BUILTIN_PRINT;
    function->may_stop |= kind == SLY_BUILTIN_REQUIRE;
    function->asserts |= kind == SLY_BUILTIN_REQUIRE || kind == SLY_BUILTIN_ASSERT;
    call->has_effects |= sly_builtin_has_effects(call);
}

static void analyse_expression(void *context, sly_expr *expr)
{
    analysis *const state = context;
    for (int k = 0; k < expr->count; k++)
        expr->has_effects |= expr->operands[k]->has_effects;
    switch (expr->kind) {
    case SLY_EXPR_CONSTANT:
        expr->target = sly_is_pointer(expr->type) ? new_target(state, 0) : NULL;
        break;
    case SLY_EXPR_ADDRESS:
        analyse_address(expr);
        break;
    case SLY_EXPR_CONVERT:
        analyse_conversion(state, expr);
        break;
    case SLY_EXPR_UNARY:
        break;
    case SLY_EXPR_BINARY:
        analyse_binary(state, expr);
        break;
    case SLY_EXPR_CHOICE:
        merge(expr->target = flow_of(state, expr->operands[1]), flow_of(state, expr->operands[2]));
        break;
    case SLY_EXPR_CALL:
        analyse_call(state, expr);
        break;
    case SLY_EXPR_BUILTIN:
        analyse_builtin(state, expr);
        break;
    case SLY_EXPR_ASSIGN:
        merge(expr->target = expr->operands[0]->target, flow_of(state, expr->operands[1]));
        if (expr->operation != SLY_OP_NONE && sly_is_pointer(expr->type))
            note_arithmetic(expr, expr->operands[0]);
        expr->has_effects = true;
        break;
    case SLY_EXPR_COMMA:
    case SLY_EXPR_STATEMENTS:
        expr->target = expr->count > 0 ? flow_of(state, expr->operands[expr->count - 1]) : NULL;
        expr->has_effects |= expr->kind == SLY_EXPR_STATEMENTS;
        break;
    default:
        analyse_lvalue(state, expr);
    }
}

static void analyse_statement(void *context, sly_stmt *statement)
{
    analysis *const state = context;
    if (statement->kind == SLY_STMT_DECLARE)
        (void)flow_initializer(state, statement->object->initializer, statement->object);
    state->function->has_parallel_loop |= statement->parallel != NULL;
    if (statement->kind == SLY_STMT_RETURN && statement->value)
        merge(state->function->result_target, flow_of(state, statement->value));
}

static void note_access(void *context, const sly_access *access)
{
    (void)context;
    access->target->reads |= access->reads;
    access->target->writes |= access->writes;
}

static void list_in_interface(const analysis *state, sly_target *target)
{
    sly_function *const function = state->function;
    for (; target && (target = sly_final_target(target))->listed_in != function; target = target->contents) {
        target->listed_in = function;
        target->number = function->interface.count;
        sly_add_item(state->arena, &function->interface, target);
        function->has_effects |= target->writes != 0;
    }
}

static void check_target(sly_arena *arena, const sly_target *target)
{
    if (target->field && target->step)
        sly_refuse_everywhere(
            arena, target->field,
            "this field's address can't be taken for a C array, as line %d does, since the next number "
            "in memory is the next record's: copy the numbers to an array, or pass the record",
            target->step->line);
    if (target->mutable_static && (target->writes || target->listed_in))
        sly_refuse(arena, target->mutable_static->where,
                   "static can't be used for a variable in device code: make %s const, or pass it as a parameter",
                   target->mutable_static->name);
    if (target->atomic && target->spaces == SLY_IN_PRIVATE)
        sly_refuse(arena, target->atomic, "an atomic operation can't take a local variable on a GPU: use a plain one");
}

static void start_kernel(analysis *state, const sly_module *module)
{
    for (int k = 0; k < module->kernel->parameter_count; k++) {
        const int use = module->kernel->parameters[k].use;
        if (use == SLEY_USE_VALUE_)
            continue;
        sly_target *const target = contents_of(state, storage_of(state, sly_argument_of(module, module->body, k)));
        target->spaces = use == SLEY_USE_REDUCTION_ ? SLY_IN_PRIVATE : SLY_IN_GLOBAL;
        target->parameters = (uint64_t)1 << k;
    }
}

static void analyse_function(const sly_module *module, sly_function *function)
{
    analysis state = {module->arena, function, {0}};
    function->exposed = new_target(&state, 0);
    function->result_target = sly_holds_pointer(function->result) ? new_target(&state, 0) : NULL;
    if (function == module->body)
        start_kernel(&state, module);
    sly_visit_statements(&(sly_visitor){analyse_expression, analyse_statement, &state}, function->body);
    sly_visit_accesses_of_statements(&(sly_access_visitor){state.arena, note_access, NULL}, function->body);

    function->has_effects |= function->prints || function->asserts || function->has_parallel_loop;
    for (int k = 0; k < function->parameters.count; k++) {
        sly_object *const parameter = function->parameters.items[k];
        if (sly_holds_pointer(parameter->type))
            list_in_interface(&state, contents_of(&state, storage_of(&state, parameter)));
    }
    list_in_interface(&state, function->result_target);
    list_in_interface(&state, function->exposed);
    for (int k = 0; k < state.targets.count; k++)
        check_target(state.arena, sly_final_target(state.targets.items[k]));
}

void sly_analyse_pointers(sly_module *module)
{
    for (int k = 0; k < module->functions.count; k++)
        analyse_function(module, module->functions.items[k]);
}
