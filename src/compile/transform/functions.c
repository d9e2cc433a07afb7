/* The instances of functions. Callers are lowered first, so all of a function's instances are known by its turn. */
#include "base/util.h"
#include "compile/analysis/independence.h"
#include "compile/transform/lowering.h"

/* A pointer that is only ever null may as well be private. */
unsigned sly_inferred_spaces(const sly_lowering *state, sly_target *target)
{
    if (!target || (!state->has_spaces && state->module->parallel_loop_count == 0))
        return 0;
    target = sly_final_target(target);
    const bool is_listed = state->instance && target->listed_in == state->source;
    const unsigned spaces = is_listed ? state->instance->interface_spaces[target->number] : target->spaces;
    return spaces ? spaces : SLY_IN_PRIVATE;
}

unsigned sly_spaces_of(const sly_lowering *state, sly_target *target)
{
    return state->has_spaces ? sly_inferred_spaces(state, target) : 0;
}

sly_object *sly_new_variable(sly_lowering *state, const sly_token *where, const char *name, const sly_ctype *type,
                             unsigned spaces)
{
    sly_object *const variable = sly_new_object(state->arena, where, name, type);
    variable->spaces = sly_is_pointer(type) ? spaces : 0;
    variable->number = state->instance->object_count++;
    return variable;
}

sly_object *sly_lowered_object(sly_lowering *state, sly_object *source)
{
    sly_target *const contents = sly_contents_of(state->arena, state->source, source);
    sly_object *const object =
        sly_new_variable(state, source->where, source->name, source->type, sly_spaces_of(state, contents));
    object->points_into = sly_holds_pointer(source->type) ? sly_inferred_spaces(state, contents) : 0;
    object->is_total = source->is_total;
    object->alignment = (int)sly_max(source->alignment, sly_alignment_of(source->type));
    object->space = source->space;
    object->is_addressed = source->is_addressed;
    object->is_own = source->is_own;
    if (source->space == SLY_IN_PRIVATE)
        state->instance->frame_size += sly_size_of(source->type);
    return source->lowered = object;
}

/* Its parameters are made when its body is lowered. */
static sly_function *new_instance(const sly_lowering *caller, sly_function *source, unsigned *interface_spaces)
{
    sly_function *const instance = SLY_NEW(caller->arena, sly_function);
    *instance = (sly_function){source->name,
                               source->where,
                               source->result,
                               .is_entry = source->is_entry,
                               .must_inline = source->must_inline,
                               .has_effects = source->has_effects,
                               .has_parallel_loop = source->has_parallel_loop};
    instance->interface_spaces = interface_spaces;
    const sly_lowering callee = {caller->arena, caller->module, caller->has_spaces, source, .instance = instance};
    instance->result_spaces = sly_is_pointer(source->result) ? sly_spaces_of(&callee, source->result_target) : 0;
    sly_add_item(caller->arena, &source->instances, instance);
    return instance;
}

sly_function *sly_instance_for(sly_lowering *state, const sly_expr *call)
{
    sly_function *const source = call->function, *instance = NULL;
    const size_t size = (size_t)source->interface.count * sizeof(unsigned);
    unsigned *const spaces = sly_allocate_in(state->arena, size);
    for (int k = 0; k < source->interface.count; k++)
        spaces[k] = sly_inferred_spaces(state, call->targets[k]);
    sly_step(state->arena, 8 * (size_t)source->instances.count);
    for (int k = 0; !instance && k < source->instances.count; k++)
        if (memcmp(((const sly_function *)source->instances.items[k])->interface_spaces, spaces, size) == 0)
            instance = source->instances.items[k];
    if (!instance)
        instance = new_instance(state, source, spaces);
    sly_add_item(state->arena, &state->callees, instance);
    return instance;
}

static void add_entry_instance(const sly_lowering *state, sly_function *source)
{
    unsigned *const spaces = SLY_NEW_ARRAY(state->arena, unsigned, source->interface.count);
    for (int k = 0; k < source->interface.count; k++)
        spaces[k] = sly_inferred_spaces(state, source->interface.items[k]);
    new_instance(state, source, spaces);
}

/* A pointer whose address is taken lies in memory, where it has another type than a parameter. */
static void lower_parameter(sly_lowering *state, sly_object *source)
{
    sly_object *parameter = sly_lowered_object(state, source);
    if (sly_is_pointer(source->type) && source->is_addressed) {
        sly_object *const variable = parameter;
        parameter = sly_new_variable(state, source->where, source->name, source->type, variable->spaces);
        sly_emit(state, source->where, SLY_STMT_DECLARE, NULL)->object = variable;
        sly_store(state, sly_use_of(state->arena, source->where, variable),
                  sly_use_of(state->arena, source->where, parameter));
    }
    sly_add_item(state->arena, &state->instance->parameters, parameter);
}

static void lower_instance(sly_lowering *state)
{
    const sly_function *const source = state->source;
    sly_stmts body = {0};
    state->out = &body;
    for (int k = 0; k < source->parameters.count; k++)
        lower_parameter(state, source->parameters.items[k]);
    if (source->is_entry && source->may_stop)
        sly_emit(state, source->where, SLY_STMT_EVALUATE,
                 sly_builtin_call(state->arena, source->where, sly_builtin_of(SLY_BUILTIN_RESUME),
                                  sly_basic(SLY_C_VOID), 0, NULL));
    sly_lower_statements(state, source->body);
    if (source->result->kind != SLY_C_VOID && (!body.last || body.last->kind != SLY_STMT_RETURN))
        sly_emit_return(state, source->where);
    if (state->hoisted.last)
        state->hoisted.last->next = body.first;
    state->instance->body = state->hoisted.first ? state->hoisted.first : body.first;
    state->instance->callees = state->callees;
}

static void add_deepest_frame(sly_function *instance)
{
    sley_index deepest = 0;
    for (int k = 0; k < instance->callees.count; k++)
        deepest = sly_max(deepest, ((const sly_function *)instance->callees.items[k])->frame_size);
    instance->frame_size += deepest;
}

void sly_lower(sly_module *module, bool has_spaces)
{
    const sly_lowering outside = {module->arena, module, .has_spaces = has_spaces};
    for (int k = 0; k < module->functions.count; k++)
        if (((const sly_function *)module->functions.items[k])->is_entry)
            add_entry_instance(&outside, module->functions.items[k]);

    for (int k = module->functions.count - 1; k >= 0; k--) {
        const sly_function *const source = module->functions.items[k];
        for (int n = 0; n < source->instances.count; n++)
            lower_instance(
                &(sly_lowering){module->arena, module, has_spaces, source, .instance = source->instances.items[n]});
    }
    for (int k = 0; k < module->functions.count; k++) {
        const sly_function *const source = module->functions.items[k];
        for (int n = 0; n < source->instances.count; n++) {
            add_deepest_frame(source->instances.items[n]);
            sly_add_item(module->arena, &module->instances, source->instances.items[n]);
        }
    }
    sly_find_obstacles(module);
}
