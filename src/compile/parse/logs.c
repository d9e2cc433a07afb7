/* sley_push, as the statements that it stands for. */
#include "compile/parse/parser.h"

static sly_expr *as_unsigned(sly_parser *in, sly_expr *value)
{
    return sly_converted(in->arena, value, sly_basic(SLY_C_UINT64));
}

/* identifier "," initializer */
sly_expr *sly_parse_push(sly_parser *in, const sly_token *name)
{
    sly_arena *const arena = in->arena;
    const sly_symbol *const log = sly_parse_parameter_name(in, SLY_ORDINARY_NAMES, "log");
    const sly_ctype *type = log->object->type->base;
    sly_stmts list = {0}, store = {0};
    sly_expect(in, ",");
    sly_object *const entry = sly_add_variable(in, &list, name, "entry", type, NULL);
    entry->initializer = sly_parse_initializer(in, &type);

    sly_expr *const count = sly_element_at(in, name, sly_use_of(arena, name, log->count), NULL);
    sly_expr *const taken = sly_apply_builtin(
        in, name, "sley_atomic_add", (sly_expr *[]){sly_address_of(arena, name, count), sly_long(arena, name, 1)}, 2);
    sly_object *const slot = sly_add_variable(in, &list, name, "slot", taken->type, taken);
    sly_expr *const capacity = sly_size_along(in, name, sly_use_of(arena, name, log->object), sly_long(arena, name, 0));
    sly_expr *const has_room =
        sly_binary(arena, name, SLY_OP_LESS, as_unsigned(in, sly_use_of(arena, name, slot)), as_unsigned(in, capacity));
    sly_object *const fits = sly_add_variable(in, &list, name, "fits", sly_basic(SLY_C_BOOL), has_room);

    sly_expr *const place =
        sly_element_at(in, name, sly_use_of(arena, name, log->object), sly_use_of(arena, name, slot));
    sly_add_statement(
        arena, &store, name, SLY_STMT_EVALUATE,
        sly_cast(in, sly_apply_assignment(in, name, SLY_OP_NONE, place, sly_use_of(arena, name, entry), false),
                 sly_basic(SLY_C_VOID)));
    sly_add_statement(arena, &list, name, SLY_STMT_IF, sly_truth_of(arena, sly_use_of(arena, name, fits)))->body =
        store.first;
    return sly_after_statements(in, name, list, sly_use_of(arena, name, fits));
}
