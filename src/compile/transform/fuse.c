#include "compile/transform/fusing.h"

#include <string.h>

const sly_ctype *sly_type_of_scalar(sley_scalar scalar)
{
    static const sly_ctype_kind kinds[] = {
        [SLEY_BOOL] = SLY_C_BOOL,     [SLEY_INT8] = SLY_C_SCHAR,    [SLEY_UINT8] = SLY_C_UCHAR,
        [SLEY_INT16] = SLY_C_SHORT,   [SLEY_UINT16] = SLY_C_USHORT, [SLEY_INT32] = SLY_C_INT,
        [SLEY_UINT32] = SLY_C_UINT,   [SLEY_INT64] = SLY_C_INT64,   [SLEY_UINT64] = SLY_C_UINT64,
        [SLEY_FLOAT32] = SLY_C_FLOAT, [SLEY_FLOAT64] = SLY_C_DOUBLE};
    return sly_basic(kinds[scalar]);
}

sly_expr *sly_fused_use(const sly_fusing *state, sly_object *object)
{
    return sly_use_of(state->arena, state->where, object);
}

sly_expr *sly_fused_index(const sly_fusing *state, int axis)
{
    return sly_fused_use(state, state->whole->body->parameters.items[axis]);
}

sly_expr *sly_fused_parameter(const sly_fusing *state, int parameter)
{
    return sly_fused_use(state, sly_argument_of(state->whole, state->whole->body, parameter));
}

sly_expr *sly_fused_int(const sly_fusing *state, int value)
{
    return sly_integer(state->arena, state->where, sly_basic(SLY_C_INT), (uint64_t)value);
}

sly_expr *sly_fused_apply(const sly_fusing *state, sly_expr *left, sly_operation operation, sly_expr *right)
{
    return sly_binary(state->arena, state->where, operation, left, right);
}

sly_expr *sly_fused_opaque(const sly_fusing *state, sly_expr *real, int zero, bool may_fold)
{
    static const sly_builtin builtins[2][2] = {
        {{SLY_BUILTIN_PURE, "sley_opaque_float", "ffu", NULL}, {SLY_BUILTIN_PURE, "sley_opaque_double", "ddu", NULL}},
        {{SLY_BUILTIN_PURE, "sley_rounded_float", "ffu", NULL},
         {SLY_BUILTIN_PURE, "sley_rounded_double", "ddu", NULL}}};
    return sly_builtin_call(state->arena, state->where, &builtins[may_fold][real->type->kind != SLY_C_FLOAT],
                            real->type, 2, (sly_expr *[]){real, sly_fused_parameter(state, zero)});
}

sly_object *sly_fused_declare(const sly_fusing *state, const char *name, const sly_ctype *type, sly_expr *value)
{
    sly_object *const object = sly_new_object(state->arena, state->where, name, type);
    object->initializer = SLY_NEW(state->arena, sly_initializer);
    *object->initializer = (sly_initializer){.type = type, .value = sly_converted(state->arena, value, type)};
    sly_add_statement(state->arena, state->out, state->where, SLY_STMT_DECLARE, NULL)->object = object;
    return object;
}

void sly_fused_evaluate(const sly_fusing *state, sly_expr *expr)
{
    sly_add_statement(state->arena, state->out, state->where, SLY_STMT_EVALUATE,
                      sly_converted(state->arena, expr, sly_basic(SLY_C_VOID)));
}

void sly_fused_assign(const sly_fusing *state, sly_expr *place, sly_expr *value)
{
    sly_fused_evaluate(
        state, sly_assignment(state->arena, state->where, place, sly_converted(state->arena, value, place->type)));
}

sly_expr *sly_fused_element(const sly_fusing *state, sly_expr *view, sly_expr *const *indices)
{
    for (int axis = 0; view->type->length > 0; axis++) {
        const sly_ctype *const row =
            sly_derive(state->arena, state->where, SLY_C_VIEW, view->type->base, view->type->length - 1);
        view = sly_builtin_call(state->arena, state->where, sly_builtin_of(SLY_BUILTIN_ROW), row, 2,
                                (sly_expr *[]){view, indices[axis]});
    }
    return sly_new_expr(state->arena, state->where, SLY_EXPR_ELEMENT, view->type->base, 1, &view);
}

/* A kernel's own arguments keep their types. The other parameters are numbers, or views of them. */
static void add_parameters(const sly_fusing *state)
{
    sly_module *const *const parts = state->parts;
    sly_module *const whole = state->whole;
    const sley_kernel_ *const kernel = whole->kernel;
    const sly_object *originals[SLEY_MAX_PARAMETERS_] = {0};
    for (int n = 0; n < state->form->part_count; n++) {
        const sly_fused_part *const part = &state->form->parts[n];
        for (int k = 0; parts[n] && k < part->kernel->parameter_count; k++) {
            if (part->variables >> k & 1)
                continue;
            originals[part->arguments[k]] = sly_argument_of(parts[n], parts[n]->body, k);
            whole->real_sums |= (parts[n]->real_sums >> k & 1) << part->arguments[k];
            whole->parameter_types[part->arguments[k]] = parts[n]->parameter_types[k];
        }
    }
    for (int axis = 0; axis < kernel->rank; axis++)
        sly_add_item(state->arena, &whole->body->parameters,
                     sly_new_object(state->arena, state->where, "index", sly_basic(SLY_C_INT64)));
    for (int k = 0; k < kernel->parameter_count; k++) {
        const sley_parameter_ *const parameter = &kernel->parameters[k];
        const sly_ctype *type =
            originals[k] ? originals[k]->type : sly_type_of_scalar((sley_scalar)parameter->type.scalar);
        if (!originals[k])
            whole->parameter_types[k] = type;
        if (!originals[k] && parameter->use == SLEY_USE_REDUCTION_)
            type = sly_derive(state->arena, state->where, SLY_C_POINTER, type, 0);
        else if (!originals[k] && parameter->use != SLEY_USE_VALUE_)
            type = sly_derive(state->arena, state->where, SLY_C_VIEW,
                              sly_qualified(state->arena, type, parameter->use == SLEY_USE_IN_ ? SLY_CONST : 0),
                              parameter->rank);
        sly_object *const argument =
            sly_new_object(state->arena, state->where, originals[k] ? originals[k]->name : parameter->name, type);
        argument->is_total = parameter->use == SLEY_USE_REDUCTION_;
        sly_add_item(state->arena, &whole->body->parameters, argument);
    }
}

/* The entry finds a reduction's functions by the number of its parameter. */
static void take_functions(const sly_fusing *state, const sly_fused_part *part, const sly_module *module)
{
    static const char *const roles[] = {"sley_combine", "sley_identity"};
    module->body->name = part->kernel->name;
    module->body->is_entry = false;
    for (int n = 0; n < module->functions.count; n++) {
        sly_function *const function = module->functions.items[n];
        const char *const name = function->name;
        for (int k = 0; function->is_entry && k < part->kernel->parameter_count; k++)
            for (int role = 0; role < 2; role++)
                if (strcmp(name, sly_format_in(state->arena, "%s_%d", roles[role], k)) == 0)
                    function->name = sly_format_in(state->arena, "%s_%d", roles[role], part->arguments[k]);
        sly_add_item(state->arena, &state->whole->functions, function);
    }
    for (int n = 0; n < module->tables.count; n++)
        sly_add_item(state->arena, &state->whole->tables, module->tables.items[n]);
}

sly_module *sly_fuse_modules(sly_arena *arena, const sley_kernel_ *kernel, sly_module *const *parts)
{
    const sly_fused_form *const form = &((const sly_fused_kernel *)kernel)->form;
    sly_module *const *first = parts;
    while (!*first)
        first++;
    sly_stmts statements = {0};
    sly_fusing state = {arena, form, parts, SLY_NEW(arena, sly_module), (*first)->where, &statements};
    sly_function *const body = SLY_NEW(arena, sly_function);
    *body = (sly_function){"sley_body", state.where, sly_basic(SLY_C_VOID), .is_entry = true, .must_inline = true};
    *state.whole = (sly_module){arena, kernel, state.where, .body = body};
    state.whole->parts = memcpy((void *)SLY_NEW_ARRAY(arena, sly_module *, form->part_count), (const void *)parts,
                                (size_t)form->part_count * sizeof(sly_module *));
    add_parameters(&state);
    if (state.form->kind == SLY_FUSED_PASS)
        sly_write_pass(&state);
    else if (state.form->kind == SLY_FUSED_BORDER)
        sly_write_border(&state);
    else if (state.form->kind == SLY_FUSED_SIDE_BY_SIDE)
        sly_write_side_by_side(&state);
    else
        sly_write_chain(&state);
    body->body = statements.first;
    for (int n = 0; n < state.form->part_count; n++)
        if (parts[n])
            take_functions(&state, &state.form->parts[n], parts[n]);
    sly_add_item(arena, &state.whole->functions, body);
    return state.whole;
}
