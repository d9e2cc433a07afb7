/* Statements. */
#include "compile/parse/parser.h"

enum { MOST_CASES_IN_RANGE = 128 }; /* that each get a label */

static void parse_statement(sly_parser *in, sly_stmts *list);

static sly_stmt *add(sly_parser *in, sly_stmts *list, const sly_token *where, sly_stmt_kind kind, sly_expr *value)
{
    return sly_add_statement(in->arena, list, where, kind, value);
}

static sly_label *label_named(sly_parser *in, const sly_token *name)
{
    sly_symbol *symbol = sly_look_up(in, name->spelling, SLY_LABELS);
    if (!symbol)
        symbol = sly_declare(in, name, SLY_LABELS, SLY_SYMBOL_LABEL);
    if (!symbol->label) {
        symbol->label = SLY_NEW(in->arena, sly_label);
        symbol->label->name = name->spelling->text;
    }
    return symbol->label;
}

static void define_label(sly_parser *in, sly_stmts *list)
{
    const sly_token *const name = sly_advance(in);
    sly_label *const label = label_named(in, name);
    if (label->where)
        sly_refuse(in->arena, name, "the label %s is defined twice", label->name);
    label->where = name;
    label->phase = in->at.phase;
    add(in, list, name, SLY_STMT_LABEL, NULL)->label = label;
}

/* Makes the switch take each value of the range for its first. */
static void collapse_range(sly_parser *in, const sly_token *where, uint64_t first, uint64_t last)
{
    sly_arena *const arena = in->arena;
    sly_stmt *const selection = in->at.selection;
    const sly_ctype *const type = sly_unqualified(arena, selection->value->type);
    sly_stmts before = {0};
    sly_expr *const value =
        sly_use_of(arena, where, sly_add_variable(in, &before, where, "selected", type, selection->value));
    sly_expr *const lowest = sly_integer(arena, where, type, first);
    sly_expr *const is_inside =
        sly_binary(arena, where, SLY_OP_AND, sly_binary(arena, where, SLY_OP_GREATER_OR_EQUAL, value, lowest),
                   sly_binary(arena, where, SLY_OP_LESS_OR_EQUAL, value, sly_integer(arena, where, type, last)));
    selection->value = sly_after_statements(in, where, before, sly_choice(arena, where, is_inside, lowest, value));
}

/* case = "case" constant ("..." constant)? | "default" */
static void parse_case(sly_parser *in, sly_stmts *list)
{
    const sly_token *const keyword = sly_advance(in);
    if (!in->at.selection)
        sly_refuse(in->arena, keyword, "%s must stand in a switch, and in the same phase", keyword->spelling->text);
    if (sly_is(keyword, "default")) {
        add(in, list, keyword, SLY_STMT_CASE, NULL);
        return;
    }
    const sly_ctype *const type = in->at.selection->value->type;
    const uint64_t first = sly_converted(in->arena, sly_parse_constant(in), type)->integer;
    uint64_t last = sly_accept(in, "...") ? sly_converted(in->arena, sly_parse_constant(in), type)->integer : first;
    if (type->is_signed ? (int64_t)last < (int64_t)first : last < first)
        return;
    if (last - first >= MOST_CASES_IN_RANGE) {
        collapse_range(in, keyword, first, last);
        last = first;
    }
    for (uint64_t k = 0; k <= last - first; k++)
        add(in, list, keyword, SLY_STMT_CASE, sly_integer(in->arena, keyword, type, first + k));
}

/* labels = ((case | identifier) ":")* */
static void parse_labels(sly_parser *in, sly_stmts *list)
{
    for (;; sly_expect(in, ":")) {
        if (sly_sees(in, "case") || sly_sees(in, "default"))
            parse_case(in, list);
        else if (sly_is_identifier(in->at.token) && sly_is(in->at.token->next, ":"))
            define_label(in, list);
        else
            return;
    }
}

/* local-labels = "__label__" identifier ("," identifier)* ";" */
static void parse_local_labels(sly_parser *in)
{
    do
        sly_declare(in, sly_expect_identifier(in), SLY_LABELS, SLY_SYMBOL_EXTERNAL);
    while (sly_accept(in, ","));
    sly_expect(in, ";");
}

/* braces = "{" (labels (declaration | static-assertion | statement)?)* "}"
 * The host compiler has checked the static assertions. */
void sly_parse_braces(sly_parser *in, sly_stmts *list)
{
    sly_expect(in, "{");
    for (parse_labels(in, list); !sly_accept(in, "}"); parse_labels(in, list)) {
        const sly_token *const first = sly_skip_attributes(in->at.token);
        if (sly_accept(in, "_Static_assert"))
            in->at.token = sly_after(in->at.token);
        else if (sly_accept(in, "__label__"))
            parse_local_labels(in);
        else if (sly_starts_type(in, first))
            sly_parse_local_declaration(in, list);
        else
            parse_statement(in, list);
    }
}

/* Its braces add no block, as every list of statements is one. */
sly_stmt *sly_parse_substatement(sly_parser *in)
{
    sly_stmts list = {0};
    sly_nest(in->arena, in->at.token, SLY_STATEMENTS);
    sly_open_scope(in);
    parse_labels(in, &list);
    if (sly_sees(in, "{"))
        sly_parse_braces(in, &list);
    else
        parse_statement(in, &list);
    sly_close_scope(in);
    sly_unnest(in->arena, SLY_STATEMENTS);
    return list.first;
}

/* Compilers differ on which loop a jump in a loop's own head belongs to, so there it belongs to none. */
static sly_expr *parse_in_head(sly_parser *in)
{
    const sly_stmt *const loop = in->at.loop, *const breakable = in->at.breakable;
    in->at.loop = in->at.breakable = NULL;
    sly_expr *const expr = sly_parse_expression(in);
    in->at.loop = loop;
    in->at.breakable = breakable;
    return expr;
}

static sly_expr *parse_bracketed(sly_parser *in)
{
    sly_expect(in, "(");
    sly_expr *const expr = parse_in_head(in);
    sly_expect(in, ")");
    return expr;
}

/* if = "if" "(" expression ")" statement ("else" statement)? */
static void parse_if(sly_parser *in, sly_stmts *list)
{
    const sly_token *const keyword = sly_advance(in);
    sly_expect(in, "(");
    sly_stmt *const statement = add(in, list, keyword, SLY_STMT_IF, sly_condition_of(in, sly_parse_expression(in)));
    sly_expect(in, ")");
    statement->body = sly_parse_substatement(in);
    if (!sly_accept(in, "else"))
        return;
    if (!sly_sees(in, "if")) {
        statement->other = sly_parse_substatement(in);
        return;
    }
    sly_stmts rest = {0};
    sly_lengthen_chain(in);
    parse_if(in, &rest);
    in->chain--;
    statement->other = rest.first;
}

void sly_parse_loop_body(sly_parser *in, sly_stmt *loop)
{
    const sly_stmt *const outer = in->at.loop, *const breakable = in->at.breakable;
    in->at.loop = in->at.breakable = loop;
    loop->body = sly_parse_substatement(in);
    in->at.loop = outer;
    in->at.breakable = breakable;
}

static void add_evaluation(sly_parser *in, sly_stmts *list, const sly_token *where, sly_expr *expr)
{
    add(in, list, where, SLY_STMT_EVALUATE, sly_cast(in, expr, sly_basic(SLY_C_VOID)));
}

/* for = "for" "(" (declaration | expression? ";") expression? ";" expression? ")" statement */
static sly_stmt *parse_for(sly_parser *in, sly_stmts *list, const sly_token *keyword)
{
    sly_stmts step = {0};
    sly_open_scope(in);
    sly_expect(in, "(");
    if (sly_starts_type(in, in->at.token)) {
        sly_parse_local_declaration(in, list);
    } else if (!sly_accept(in, ";")) {
        add_evaluation(in, list, keyword, parse_in_head(in));
        sly_expect(in, ";");
    }
    sly_expr *const condition = sly_sees(in, ";") ? NULL : sly_condition_of(in, parse_in_head(in));
    sly_expect(in, ";");
    if (!sly_sees(in, ")"))
        add_evaluation(in, &step, keyword, parse_in_head(in));
    sly_expect(in, ")");
    sly_stmt *const loop = add(in, list, keyword, SLY_STMT_LOOP, condition);
    loop->other = step.first;
    sly_parse_loop_body(in, loop);
    sly_close_scope(in);
    return loop;
}

/* loop = for | "while" "(" expression ")" statement | "do" statement "while" "(" expression ")" ";" */
static sly_stmt *parse_loop(sly_parser *in, sly_stmts *list)
{
    const sly_token *const keyword = sly_advance(in);
    if (sly_is(keyword, "for"))
        return parse_for(in, list, keyword);
    sly_stmt *const loop = add(in, list, keyword, SLY_STMT_LOOP, NULL);
    loop->tests_last = sly_is(keyword, "do");
    if (loop->tests_last) {
        sly_parse_loop_body(in, loop);
        sly_expect(in, "while");
    }
    loop->value = sly_condition_of(in, parse_bracketed(in));
    if (loop->tests_last)
        sly_expect(in, ";");
    else
        sly_parse_loop_body(in, loop);
    return loop;
}

/* switch = "switch" "(" expression ")" statement */
static void parse_switch(sly_parser *in, sly_stmts *list)
{
    const sly_token *const keyword = sly_advance(in);
    sly_stmt *const statement = add(in, list, keyword, SLY_STMT_SWITCH, sly_promoted(in, parse_bracketed(in)));
    sly_stmt *const outer = in->at.selection;
    const sly_stmt *const breakable = in->at.breakable;
    if (!sly_is_integer(statement->value->type))
        sly_refuse(in->arena, keyword, "a switch takes an integer");
    in->at.breakable = in->at.selection = statement;
    statement->body = sly_parse_substatement(in);
    in->at.selection = outer;
    in->at.breakable = breakable;
}

static _Noreturn void refuse_leaving_phase(sly_parser *in, const sly_token *keyword)
{
    sly_refuse_everywhere(in->arena, keyword, "%s can't leave a phase: `continue` ends one thread's part of it",
                          keyword->spelling->text);
}

static void parse_return(sly_parser *in, sly_stmts *list, const sly_token *keyword)
{
    const sly_ctype *const result = in->at.function->result;
    sly_expr *value = sly_sees(in, ";") ? NULL : sly_parse_expression(in);
    if (in->at.phase)
        refuse_leaving_phase(in, keyword);
    if (value && result->kind == SLY_C_VOID) {
        add_evaluation(in, list, keyword, value);
        value = NULL;
    }
    add(in, list, keyword, SLY_STMT_RETURN, value ? sly_as_if_assigned(in, value, result) : NULL);
}

/* A goto is noted with the phase that it is in, as its `other`, until its label is known. */
static void parse_goto(sly_parser *in, sly_stmts *list, const sly_token *keyword)
{
    if (sly_sees(in, "*"))
        sly_refuse(in->arena, keyword, "a computed goto can't be used in device code: use a switch");
    sly_stmt *const jump = add(in, list, keyword, SLY_STMT_GOTO, NULL);
    jump->label = label_named(in, sly_expect_identifier(in));
    jump->other = in->at.phase;
    sly_add_item(in->arena, &in->at.gotos, jump);
}

void sly_check_gotos(sly_parser *in)
{
    for (int k = 0; k < in->at.gotos.count; k++) {
        sly_stmt *const jump = in->at.gotos.items[k];
        if (!jump->label->where)
            sly_refuse(in->arena, jump->where, "the label %s is not defined", jump->label->name);
        if (jump->other && jump->label->phase != jump->other)
            refuse_leaving_phase(in, jump->where);
        if (jump->label->phase != jump->other)
            sly_refuse_everywhere(in->arena, jump->where, "goto can't enter a phase: put the label before it");
        jump->other = NULL;
    }
}

/* jump = ("return" expression? | "goto" identifier | "break" | "continue") ";" */
static void parse_jump(sly_parser *in, sly_stmts *list)
{
    const sly_token *const keyword = sly_advance(in);
    const bool is_break = sly_is(keyword, "break");
    const sly_stmt *const target = is_break ? in->at.breakable : in->at.loop;
    if (sly_is(keyword, "return"))
        parse_return(in, list, keyword);
    else if (sly_is(keyword, "goto"))
        parse_goto(in, list, keyword);
    else if (!target)
        sly_refuse(in->arena, keyword, "%s must stand in the body of a loop", keyword->spelling->text);
    else if (is_break && target->kind == SLY_STMT_PHASE)
        refuse_leaving_phase(in, keyword);
    else
        add(in, list, keyword, is_break ? SLY_STMT_BREAK : SLY_STMT_CONTINUE, NULL);
    sly_expect(in, ";");
}

static void parse_expression_statement(sly_parser *in, sly_stmts *list)
{
    const sly_token *const first = in->at.token;
    if (sly_accept(in, ";"))
        return;
    add_evaluation(in, list, first, sly_parse_expression(in));
    sly_expect(in, ";");
}

/* statement = attributes (braces | if | "sley_unroll"? loop | switch | jump | phase | parallel-loop | expression? ";")
 */
static void parse_statement(sly_parser *in, sly_stmts *list)
{
    sly_parse_attributes(in, &(sly_attributes){0});
    const bool unrolls = sly_accept(in, "sley_unroll");
    const sly_token *const first = in->at.token;
    if (sly_is(first, "{")) {
        sly_stmt *const block = add(in, list, first, SLY_STMT_BLOCK, NULL);
        block->body = sly_parse_substatement(in);
    } else if (sly_is(first, "if")) {
        parse_if(in, list);
    } else if (sly_is_among(first, "for while do")) {
        parse_loop(in, list)->unrolls = unrolls;
    } else if (sly_is(first, "switch")) {
        parse_switch(in, list);
    } else if (sly_is_among(first, "return goto break continue")) {
        parse_jump(in, list);
    } else if (sly_is(first, "sley_phase")) {
        sly_parse_phase(in, list);
    } else if (sly_is(first, "sley_for")) {
        sly_parse_parallel_loop(in, list);
    } else if (sly_is(first, "__asm__")) {
        sly_refuse(in->arena, first, "asm can't be used in device code: write C");
    } else {
        parse_expression_statement(in, list);
    }
}
