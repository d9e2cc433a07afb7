/* The body of a chain: each index loads its elements into variables, runs the parts on those, and stores them.
 *
 * A number that one part leaves for another passes through an operation that the device's compiler can't see through.
 * So a real is rounded as it would be by a store, no multiply-add is contracted across two kernels, and no math
 * function is worked out in advance from an earlier part's constant. */
#include "compile/transform/direct_uses.h"
#include "compile/transform/fusing.h"

typedef struct variables {
    sly_object *objects[SLY_MOST_FUSED_VARIABLES];
    uint64_t touched; /* a bit for each that an earlier part has had */
} variables;

static sly_expr *own_element(const sly_fusing *state, const sly_fused_variable *variable)
{
    sly_expr *const parameter = sly_fused_parameter(state, variable->parameter);
    if (variable->is_flat)
        return sly_dereference(state->arena, state->where, parameter);
    sly_expr *indices[SLEY_MAX_RANK];
    for (int axis = 0; axis < state->whole->kernel->rank; axis++)
        indices[axis] = sly_fused_index(state, axis);
    return sly_fused_element(state, parameter, indices);
}

static sly_expr *as_if_loaded(const sly_fusing *state, const variables *held, const sly_fused_part *part, int variable)
{
    sly_expr *const value = sly_fused_use(state, held->objects[variable]);
    if (!(held->touched >> variable & 1))
        return value;
    if (sly_is_floating(value->type))
        return sly_fused_opaque(state, value, (int)part->zero, false);
    sly_expr *const zero = sly_converted(state->arena, sly_fused_parameter(state, (int)part->zero), value->type);
    return sly_fused_apply(state, value, SLY_OP_BIT_XOR, zero);
}

/* The kernel gets the address of its own copy of each variable. */
static void run_kernel(const sly_fusing *state, variables *held, const sly_fused_part *part, const sly_module *module)
{
    const int rank = part->kernel->rank;
    sly_expr *arguments[SLEY_MAX_RANK + SLEY_MAX_PARAMETERS_];
    sly_object *copies[SLY_MOST_FUSED_VARIABLES] = {0};
    uint64_t written = 0;
    for (int axis = 0; axis < rank; axis++)
        arguments[axis] = sly_fused_index(state, axis);
    for (int k = 0; k < part->kernel->parameter_count; k++) {
        const int given = (uint8_t)part->arguments[k];
        if (!(part->variables >> k & 1)) {
            arguments[rank + k] = sly_fused_parameter(state, given);
            continue;
        }
        sly_pass_element_for_view(module, k);
        if (!copies[given])
            copies[given] = sly_fused_declare(state, part->kernel->parameters[k].name, module->parameter_types[k],
                                              as_if_loaded(state, held, part, given));
        written |= (uint64_t)(part->kernel->parameters[k].use != SLEY_USE_IN_) << given;
        arguments[rank + k] =
            sly_converted(state->arena, sly_address_of(state->arena, state->where, sly_fused_use(state, copies[given])),
                          sly_argument_of(module, module->body, k)->type);
    }
    sly_fused_evaluate(state, sly_call_of(state->arena, state->where, module->body, arguments));
    for (int k = 0; k < state->form->variable_count; k++) {
        if (written >> k & 1)
            sly_fused_assign(state, sly_fused_use(state, held->objects[k]), sly_fused_use(state, copies[k]));
        held->touched |= (uint64_t)(copies[k] != NULL) << k;
    }
}

static void run_move(const sly_fusing *state, variables *held, const sly_fused_part *part)
{
    const int to = (uint8_t)part->arguments[0], from = (uint8_t)part->arguments[1];
    sly_fused_assign(state, sly_fused_use(state, held->objects[to]),
                     part->variables & 2 ? sly_fused_use(state, held->objects[from])
                                         : sly_fused_parameter(state, from));
    held->touched |= (uint64_t)1 << to;
}

void sly_write_chain(sly_fusing *state)
{
    variables all = {0}, *const held = &all;
    const sly_fused_form *const form = state->form;
    for (int k = 0; k < form->variable_count; k++) {
        const sly_fused_variable *const variable = &form->variables[k];
        const sly_ctype *const type = sly_type_of_scalar((sley_scalar)variable->scalar);
        held->objects[k] = sly_fused_declare(state, "element", type,
                                             variable->is_loaded ? own_element(state, variable)
                                                                 : sly_zero(state->arena, state->where, type));
    }
    for (int n = 0; n < form->part_count; n++) {
        if (state->parts[n])
            run_kernel(state, held, &form->parts[n], state->parts[n]);
        else
            run_move(state, held, &form->parts[n]);
    }
    for (int k = 0; k < form->variable_count; k++)
        if (form->variables[k].is_stored || form->variables[k].is_flat)
            sly_fused_assign(state, own_element(state, &form->variables[k]), sly_fused_use(state, held->objects[k]));
}
