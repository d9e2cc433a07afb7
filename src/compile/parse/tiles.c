/* Phases, and what a thread knows in one. Every tile is taken to have three axes, the first of size 1 if need be. */
#include "base/util.h"
#include "compile/parse/parser.h"

const sly_ctype *sly_window_type(sly_parser *in, const sly_token *where)
{
    const sly_symbol *const symbol =
        sly_look_up(in, sly_find_spelling(in->program->own.unit->arena, "sley_window_"), SLY_ORDINARY_NAMES);
    if (!symbol || symbol->kind != SLY_SYMBOL_TYPE || !symbol->type->tag ||
        sly_complete(in, where, symbol->type)->tag->members.count != 2)
        sly_refuse(in->arena, where, "names that start with sley_ are Sley's: rename sley_window_");
    return symbol->type;
}

static int missing_axes(const sly_parser *in)
{
    return 3 - in->module->kernel->rank;
}

static sly_expr *index_in_tile(sly_parser *in, const sly_token *where, int axis)
{
    sly_expr *const operand = sly_integer(in->arena, where, sly_basic(SLY_C_INT), (uint64_t)axis);
    return sly_builtin_call(in->arena, where, sly_builtin_of(SLY_BUILTIN_THREAD), sly_basic(SLY_C_INT), 1, &operand);
}

/* phase = "sley_phase" "(" identifier ("," identifier)* ")" statement */
void sly_parse_phase(sly_parser *in, sly_stmts *list)
{
    const sly_token *const keyword = sly_advance(in);
    if (!in->window || in->at.function != in->module->body)
        sly_refuse(in->arena, keyword, "a phase must stand in the body of a tile kernel");
    if (in->at.phase)
        sly_refuse_everywhere(in->arena, keyword, "a phase can't be inside another: end that one first");
    const sly_position outside = in->at;
    sly_stmt *const phase = sly_add_statement(in->arena, list, keyword, SLY_STMT_PHASE, NULL);
    sly_stmts body = {0};
    in->at.loop = in->at.breakable = in->at.phase = phase;
    in->at.selection = NULL;
    sly_open_scope(in);
    for (int axis = missing_axes(in); axis < 3; axis++) {
        sly_expect(in, body.first ? "," : "(");
        const sly_token *const name = sly_expect_identifier(in);
        sly_declare(in, name, SLY_ORDINARY_NAMES, SLY_SYMBOL_OBJECT)->object = sly_add_variable(
            in, &body, name, name->spelling->text, sly_basic(SLY_C_INT), index_in_tile(in, name, axis));
    }
    sly_expect(in, ")");
    SLY_ASSUME(body.last); /* a tile has at least one axis */
    body.last->next = sly_parse_substatement(in);
    phase->body = body.first;
    sly_close_scope(in);
    in->at.phase = NULL;
    in->at.loop = outside.loop;
    in->at.breakable = outside.breakable;
    in->at.selection = outside.selection;
}

static void require_phase(sly_parser *in, const sly_token *name)
{
    if (!in->at.phase)
        sly_refuse(in->arena, name, "%s must stand in a phase", name->spelling->text);
}

/* identifier */
sly_expr *sly_parse_mine(sly_parser *in, const sly_token *name)
{
    require_phase(in, name);
    return sly_use_of(in->arena, name, sly_parse_parameter_name(in, SLY_OWN_NAMES, "own")->object);
}

/* The window's origin, as member 0, or its size. */
static sly_expr *window_part(sly_parser *in, const sly_token *where, int member, int axis)
{
    sly_expr *const window = sly_use_of(in->arena, where, in->window);
    return sly_subscript(in->arena, sly_member_of(in->arena, where, window, window->type->tag->members.items[member]),
                         sly_long(in->arena, where, axis));
}

/* From the launch's origin. */
static sly_expr *start_of_tile(sly_parser *in, const sly_token *where, int axis)
{
    return sly_binary(in->arena, where, SLY_OP_MULTIPLY, sly_long(in->arena, where, in->module->kernel->tile[axis]),
                      sly_use_of(in->arena, where, in->tile_indices[axis - missing_axes(in)]));
}

static sly_expr *long_index_in_tile(sly_parser *in, const sly_token *where, int axis)
{
    return sly_converted(in->arena, index_in_tile(in, where, axis), sly_basic(SLY_C_INT64));
}

/* constant */
sly_expr *sly_parse_position(sly_parser *in, const sly_token *name)
{
    require_phase(in, name);
    sly_expr *const given = sly_parse_constant(in);
    if (given->integer >= (uint64_t)in->module->kernel->rank)
        sly_refuse(in->arena, given->where, "the tile has no such axis");
    const int axis = (int)given->integer + missing_axes(in);
    sly_expr *const first =
        sly_binary(in->arena, name, SLY_OP_ADD, window_part(in, name, 0, axis), start_of_tile(in, name, axis));
    sly_expr *const operands[] = {given,
                                  sly_binary(in->arena, name, SLY_OP_ADD, first, long_index_in_tile(in, name, axis))};
    return sly_builtin_call(in->arena, name, sly_builtin_of(SLY_BUILTIN_POSITION), sly_basic(SLY_C_INT64), 2, operands);
}

sly_expr *sly_parse_inside(sly_parser *in, const sly_token *name)
{
    sly_expr *all = sly_integer(in->arena, name, sly_basic(SLY_C_INT), 1);
    require_phase(in, name);
    for (int axis = missing_axes(in); axis < 3; axis++) {
        sly_expr *const left =
            sly_binary(in->arena, name, SLY_OP_SUBTRACT, window_part(in, name, 1, axis), start_of_tile(in, name, axis));
        all = sly_binary(in->arena, name, SLY_OP_AND, all,
                         sly_binary(in->arena, name, SLY_OP_LESS, long_index_in_tile(in, name, axis), left));
    }
    return sly_builtin_call(in->arena, name, sly_builtin_of(SLY_BUILTIN_INSIDE), sly_basic(SLY_C_INT), 1, &all);
}
