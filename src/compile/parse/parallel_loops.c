/* sley_for, as a counting loop that carries its reductions. */
#include "compile/parse/parser.h"

static sly_reduction_kind kind_of(sly_parser *in, const sly_token *name)
{
    if (sly_is(name, "sum"))
        return SLY_SUM;
    if (sly_is(name, "minimum"))
        return SLY_MINIMUM;
    if (!sly_is(name, "maximum"))
        sly_refuse_everywhere(in->arena, name, "a sley_for's reduction is sum(v), minimum(v) or maximum(v), not %s",
                              name->spelling->text);
    return SLY_MAXIMUM;
}

/* reduction = ("sum" | "minimum" | "maximum") "(" identifier ")" */
static void parse_reduction(sly_parser *in, sly_parallel_loop *loop)
{
    sly_loop_reduction *const reduction = SLY_NEW(in->arena, sly_loop_reduction);
    reduction->kind = kind_of(in, sly_expect_identifier(in));
    sly_expect(in, "(");
    const sly_token *const name = in->at.token;
    const sly_symbol *const symbol =
        sly_is_identifier(name) && sly_is(name->next, ")") ? sly_look_up(in, name->spelling, SLY_ORDINARY_NAMES) : NULL;
    if (!symbol || symbol->kind != SLY_SYMBOL_OBJECT || symbol->object->is_static ||
        !sly_is_arithmetic(symbol->object->type))
        sly_refuse_everywhere(in->arena, name, "a sley_for's reduction names a local variable that holds one number");
    if (sly_reduction_of(loop, symbol->object))
        sly_refuse_everywhere(in->arena, name, "%s is in two of this sley_for's reductions", name->spelling->text);
    reduction->object = symbol->object;
    sly_add_item(in->arena, &loop->reductions, reduction);
    sly_advance(in);
    sly_expect(in, ")");
}

/* parallel-loop = "sley_for" "(" identifier "," assignment "," assignment ("," reduction)* ")" statement
 * As on the host, the end is evaluated once, and first. */
void sly_parse_parallel_loop(sly_parser *in, sly_stmts *list)
{
    sly_arena *const arena = in->arena;
    const sly_ctype *const index = sly_basic(SLY_C_INT64);
    const sly_token *const keyword = sly_advance(in);
    sly_parallel_loop *const parallel = SLY_NEW(arena, sly_parallel_loop);
    parallel->number = in->module->parallel_loop_count++;
    sly_open_scope(in);
    sly_expect(in, "(");
    const sly_token *const name = sly_expect_identifier(in);
    sly_expect(in, ",");
    sly_expr *const begin = sly_parse_index(in);
    sly_expect(in, ",");
    parallel->end = sly_add_variable(in, list, keyword, "end", index, sly_parse_index(in));
    parallel->counter = sly_add_variable(in, list, keyword, name->spelling->text, index, begin);
    while (sly_accept(in, ","))
        parse_reduction(in, parallel);
    sly_expect(in, ")");
    sly_declare(in, name, SLY_ORDINARY_NAMES, SLY_SYMBOL_OBJECT)->object = parallel->counter;

    sly_stmts step = {0};
    sly_expr *const next = sly_apply_assignment(in, keyword, SLY_OP_ADD, sly_use_of(arena, keyword, parallel->counter),
                                                sly_long(arena, keyword, 1), false);
    sly_add_statement(arena, &step, keyword, SLY_STMT_EVALUATE, sly_cast(in, next, sly_basic(SLY_C_VOID)));
    sly_stmt *const loop =
        sly_add_statement(arena, list, keyword, SLY_STMT_LOOP,
                          sly_binary(arena, keyword, SLY_OP_LESS, sly_use_of(arena, keyword, parallel->counter),
                                     sly_use_of(arena, keyword, parallel->end)));
    loop->other = step.first;
    loop->parallel = parallel;
    sly_parse_loop_body(in, loop);
    sly_close_scope(in);
}
