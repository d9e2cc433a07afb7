/* Scalar replacement of bundles. Each leaf, a member that is no bundle, becomes an object of its own, and a helper
 * takes the leaves that it uses as parameters. The analyses then tell the members apart, as they do a kernel's
 * parameters.
 *
 * Members are const, so a copy of a bundle and a pointer to it are both as good as the bundle. If the code does more
 * with one than name its members, pass it and declare aliases, all bundles stay structs, which costs only precision. */
#include "compile/parse/parser.h"

/* The leaves of one of the kernel's bundles, or of a helper's parameter. */
typedef struct leaves {
    sly_object *objects[SLEY_MAX_PARAMETERS_];
    uint64_t used;
    int count;
} leaves;

/* What a bundle, or a pointer to one, stands for. */
typedef struct run {
    leaves *all;
    int first;
} run;

typedef struct binding {
    const sly_object *object;
    run run;
} binding;

/* A helper that has been split. */
typedef struct signature {
    const sly_function *function;
    leaves **parameters; /* for each that it had; NULL for one that was no bundle */
} signature;

typedef struct splitter {
    sly_arena *arena;
    const sly_list *kernel_bundles;
    sly_list bindings, signatures;
    long made, taken; /* the expressions that give a bundle, and how many of them go where a split one can */
    bool has_other_source;
} splitter;

static bool points_to_bundle(const sly_ctype *type)
{
    return sly_is_pointer(type) && sly_is_bundle(type->base);
}

/* That of a bundle, or of a pointer to one; else NULL. */
static const sly_tag *bundle_of(const sly_ctype *type)
{
    if (points_to_bundle(type))
        return type->base->tag;
    return sly_is_bundle(type) ? type->tag : NULL;
}

static const sly_kernel_bundle *find_kernel_bundle(const splitter *state, const sly_object *object)
{
    for (int k = 0; k < state->kernel_bundles->count; k++)
        if (((const sly_kernel_bundle *)state->kernel_bundles->items[k])->object == object)
            return state->kernel_bundles->items[k];
    return NULL;
}

/* Whether it stands for its operand's leaves, or some of them. */
static bool is_path(const sly_expr *expr)
{
    if (expr->count != 1 || !bundle_of(expr->type))
        return false;
    const sly_ctype *const operand = expr->operands[0]->type;
    if (expr->kind == SLY_EXPR_MEMBER || expr->kind == SLY_EXPR_ADDRESS)
        return sly_is_bundle(operand);
    return (expr->kind == SLY_EXPR_DEREFERENCE || expr->kind == SLY_EXPR_CONVERT) &&
           bundle_of(operand) == bundle_of(expr->type);
}

static bool is_leaf(const sly_expr *expr)
{
    return expr->kind == SLY_EXPR_MEMBER && sly_is_bundle(expr->operands[0]->type) && !sly_is_bundle(expr->type);
}

static bool discards(const sly_expr *expr)
{
    return expr->kind == SLY_EXPR_CONVERT && expr->type->kind == SLY_C_VOID;
}

/* Such an address may outlive the helper, and so the helper's copy of the leaf. */
static bool is_address_through_pointer(const sly_expr *expr)
{
    if (expr->kind != SLY_EXPR_ADDRESS || bundle_of(expr->type))
        return false;
    const sly_expr *const root = sly_root_of(expr->operands[0]);
    return root->kind == SLY_EXPR_DEREFERENCE && sly_is_bundle(root->type);
}

static void survey_expression(void *context, sly_expr *expr)
{
    splitter *const state = context;
    if (bundle_of(expr->type)) {
        state->made++;
        state->has_other_source |= !is_path(expr) && (expr->kind != SLY_EXPR_OBJECT || expr->object->is_static);
    }
    state->has_other_source |= is_address_through_pointer(expr);
    if (is_path(expr) || is_leaf(expr) || discards(expr) || expr->kind == SLY_EXPR_CALL)
        for (int k = 0; k < expr->count; k++)
            state->taken += bundle_of(expr->operands[k]->type) != NULL;
}

static void survey_statement(void *context, sly_stmt *statement)
{
    splitter *const state = context;
    const sly_object *const object = statement->object;
    if (statement->kind != SLY_STMT_DECLARE || !bundle_of(object->type) || find_kernel_bundle(state, object))
        return;
    if (object->initializer && object->initializer->value)
        state->taken++;
    else
        state->has_other_source = true;
}

static void bind(splitter *state, const sly_object *object, run meaning)
{
    binding *const added = SLY_NEW(state->arena, binding);
    *added = (binding){object, meaning};
    sly_add_item(state->arena, &state->bindings, added);
}

static run resolve(const splitter *state, const sly_expr *expr)
{
    if (expr->kind == SLY_EXPR_OBJECT) {
        sly_step(state->arena, (size_t)state->bindings.count);
        for (int k = 0; k < state->bindings.count; k++)
            if (((const binding *)state->bindings.items[k])->object == expr->object)
                return ((const binding *)state->bindings.items[k])->run;
        sly_refuse(state->arena, expr->where, "%s is used before it has its value", expr->object->name);
    }
    run found = resolve(state, expr->operands[0]);
    for (int k = 0; expr->kind == SLY_EXPR_MEMBER && k < expr->member->number; k++)
        found.first += sly_leaf_count(((const sly_member *)expr->operands[0]->type->tag->members.items[k])->type);
    return found;
}

static sly_expr *use_leaf(const splitter *state, const sly_token *where, run bundle, int k)
{
    bundle.all->used |= (uint64_t)1 << (bundle.first + k);
    return sly_use_of(state->arena, where, bundle.all->objects[bundle.first + k]);
}

static const signature *signature_of(const splitter *state, const sly_function *function)
{
    sly_step(state->arena, (size_t)state->signatures.count);
    for (int k = 0; k < state->signatures.count; k++)
        if (((const signature *)state->signatures.items[k])->function == function)
            return state->signatures.items[k];
    return NULL;
}

static void split_call(const splitter *state, sly_expr *call)
{
    const signature *const callee = signature_of(state, call->function);
    sly_list arguments = {0};
    for (int k = 0; k < call->count; k++) {
        const leaves *const wanted = callee->parameters[k];
        if (!wanted) {
            sly_add_item(state->arena, &arguments, call->operands[k]);
            continue;
        }
        const run given = resolve(state, call->operands[k]);
        for (int leaf = 0; leaf < wanted->count; leaf++)
            if (wanted->used >> leaf & 1)
                sly_add_item(state->arena, &arguments, use_leaf(state, call->operands[k]->where, given, leaf));
    }
    call->operands = (sly_expr **)arguments.items;
    call->count = arguments.count;
}

static void split_expression(void *context, sly_expr *expr)
{
    const splitter *const state = context;
    bool takes_bundle = false;
    for (int k = 0; k < expr->count; k++)
        takes_bundle |= bundle_of(expr->operands[k]->type) != NULL;
    if (!takes_bundle || is_path(expr))
        return;
    if (is_leaf(expr))
        *expr = *use_leaf(state, expr->where, resolve(state, expr), 0);
    else if (discards(expr))
        expr->operands[0] = sly_long(state->arena, expr->where, 0);
    else
        split_call(state, expr);
}

static void gather_leaves(leaves *all, const sly_initializer *initializer)
{
    if (initializer->value)
        all->objects[all->count++] = initializer->value->object;
    for (int k = 0; k < initializer->parts.count; k++)
        gather_leaves(all, initializer->parts.items[k]);
}

static void split_statement(void *context, sly_stmt *statement)
{
    splitter *const state = context;
    const sly_object *const object = statement->object;
    if (statement->kind != SLY_STMT_DECLARE || !bundle_of(object->type))
        return;
    if (find_kernel_bundle(state, object)) {
        leaves *const all = SLY_NEW(state->arena, leaves);
        gather_leaves(all, object->initializer);
        bind(state, object, (run){all, 0});
    } else {
        bind(state, object, resolve(state, object->initializer->value));
    }
    *statement = (sly_stmt){SLY_STMT_BLOCK, statement->where, .next = statement->next};
}

static void make_leaves(const splitter *state, leaves *all, const sly_token *where, const char *path,
                        const sly_tag *bundle)
{
    for (int k = 0; k < bundle->members.count; k++) {
        const sly_member *const member = bundle->members.items[k];
        const char *const name = sly_format_in(state->arena, "%s_%s", path, member->name);
        if (sly_is_bundle(member->type))
            make_leaves(state, all, where, name, member->type->tag);
        else
            all->objects[all->count++] = sly_new_object(state->arena, where, name, member->type);
    }
}

static void split_function(splitter *state, sly_function *function)
{
    const sly_list declared = function->parameters;
    signature *const split = SLY_NEW(state->arena, signature);
    *split = (signature){function, SLY_NEW_ARRAY(state->arena, leaves *, declared.count)};
    for (int k = 0; k < declared.count; k++) {
        const sly_object *const parameter = declared.items[k];
        if (!bundle_of(parameter->type))
            continue;
        split->parameters[k] = SLY_NEW(state->arena, leaves);
        make_leaves(state, split->parameters[k], parameter->where, parameter->name, bundle_of(parameter->type));
        bind(state, parameter, (run){split->parameters[k], 0});
    }
    if (state->bindings.count > 0)
        sly_add_item(state->arena, &state->signatures, split);
    sly_visit_statements(&(sly_visitor){split_expression, split_statement, state}, function->body);

    function->parameters = (sly_list){0};
    for (int k = 0; k < declared.count; k++) {
        const leaves *const all = split->parameters[k];
        if (!all)
            sly_add_item(state->arena, &function->parameters, declared.items[k]);
        for (int leaf = 0; all && leaf < all->count; leaf++)
            if (all->used >> leaf & 1)
                sly_add_item(state->arena, &function->parameters, all->objects[leaf]);
    }
}

/* The bindings are the body's. */
static uint64_t unused_members(const splitter *state)
{
    uint64_t unused = 0;
    for (int k = 0; k < state->bindings.count; k++) {
        const binding *const bound = state->bindings.items[k];
        const sly_kernel_bundle *const bundle = find_kernel_bundle(state, bound->object);
        for (int leaf = 0; bundle && leaf < bound->run.all->count; leaf++)
            unused |= (~bound->run.all->used >> leaf & 1) << (bundle->first_parameter + leaf);
    }
    return unused;
}

void sly_split_bundles(sly_module *module, const sly_list *kernel_bundles)
{
    splitter state = {module->arena, .kernel_bundles = kernel_bundles};
    if (kernel_bundles->count == 0)
        return;
    for (int k = 0; k < module->functions.count; k++)
        sly_visit_statements(&(sly_visitor){survey_expression, survey_statement, &state},
                             ((const sly_function *)module->functions.items[k])->body);
    if (state.has_other_source || state.made != state.taken)
        return;
    for (int k = 0; k < module->functions.count; k++) {
        state.bindings = (sly_list){0};
        split_function(&state, module->functions.items[k]);
        if (module->functions.items[k] == module->body && !module->skips_operands)
            module->unused_members = unused_members(&state);
    }
}
