/* Declarations and statements. */
#include "generator.h"

void write_note(generator *g, place whole)
{
    const type *const own = whole.type;
    if (own->count == 0)
        line(g, "NOTE(%s);", value_of(g, whole).text);
    for (int k = 0; k < own->count; k++) {
        const char *const text = format(g, own->element ? "%s[%d]" : "%s.m%d", whole.text, k);
        if (k == 0 || one_in(g, 2))
            write_note(g, (place){text, .type = own->element ? own->element : own->members[k]});
    }
}

static void declare_variable(generator *g)
{
    const type *const own = one_in(g, 3) ? &g->types[below(g, g->type_count)] : any_type(g);
    if (own->is_bit_field)
        return;
    const char *const name = new_name(g, "v");
    const bool is_table = one_in(g, 8), is_volatile = !is_table && own->count == 0 && one_in(g, 10);
    const char *const values =
        own->element || is_table || one_in(g, 2) ? initializer(g, own, is_table) : pure_value_of_type(g, own);
    line(g, "%s%s%s %s = %s;", is_table ? "static const " : "", is_volatile ? "volatile " : "", own->name, name,
         values);
    add_variable(g, (place){name, own, .is_const = is_table, .has_no_address = is_volatile});
}

/* It may lie in a struct, in an array, or behind another pointer. */
static void declare_pointer(generator *g)
{
    const wish wanted = {any_type(g), .to_write = !one_in(g, 3)};
    const char *const address = find_pointer(g, wanted), *const name = new_name(g, "p"), *pointer = name;
    const char *const pointee = format(g, "%s%s", wanted.to_write ? "" : "const ", wanted.type->name);
    if (!address)
        return;
    switch (below(g, 5)) {
    case 0:
        line(g, "struct { char tag; %s *to; } %s = {.to = %s};", pointee, name, address);
        pointer = format(g, "%s.to", name);
        break;
    case 1:
        line(g, "%s *%s[3] = {[1] = %s};", pointee, name, address);
        pointer = format(g, "%s[!%s[2]]", name, name);
        break;
    case 2:
        line(g, "%s *%s_inner = %s, **%s = &%s_inner;", pointee, name, address, name, name);
        pointer = format(g, "(*%s)", name);
        break;
    default:
        line(g, "%s *%s = %s;", pointee, name, address);
    }
    add_variable(g, (place){format(g, "(*%s)", pointer), wanted.type, !wanted.to_write, .pointer = pointer});
}

static void assign_pointer(generator *g)
{
    for (int k = g->variable_count - 1; k > 0; k--) {
        const place variable = g->variables[k];
        const char *const address =
            variable.pointer ? find_pointer(g, (wish){variable.type, !variable.is_const, .before = k}) : NULL;
        if (address && one_in(g, 2)) {
            line(g, "NOTE(%s == %s);", variable.pointer, address);
            line(g, "%s = %s;", variable.pointer, address);
            return;
        }
    }
}

static void assign_struct(generator *g)
{
    const type *const whole = g->structs[below(g, STRUCTS)];
    const place target = find_place(g, (wish){whole, .to_write = true});
    if (target.text)
        line(g, "%s = %s;", target.text, pure_value_of_type(g, whole));
}

static const char *condition(generator *g)
{
    const value tested = one_in(g, 4) ? effectful_value(g, 1) : pure_value(g, 2);
    return tested.rank >= FLOAT ? format(g, "%s > 1", tested.text) : format(g, "%s & %d", tested.text, 1 + below(g, 3));
}

static void write_if(generator *g, int depth)
{
    line(g, "if (%s) {", condition(g));
    write_statements(g, depth);
    if (one_in(g, 2)) {
        g->has_tick = true;
        line(g, "} else %s{", one_in(g, 2) ? format(g, "if (%s) ", condition(g)) : "");
        write_statements(g, depth);
    }
    line(g, "}");
}

static void write_loop(generator *g, int depth)
{
    const char *const counter = new_name(g, "k");
    const char *const extra = one_in(g, 4) ? effectful_value(g, 0).text : "1";
    const int limit = 1 + below(g, 4), kind = below(g, 5), outer_count = g->variable_count;
    const bool could_break = g->can_break;
    if (kind < 2)
        line(g, "for (int %s = 0; %s < %d; %s++, %s) {", counter, counter, limit, counter, extra);
    else
        line(g, "int %s = 0;", counter);
    if (kind == 2)
        line(g, "while (%s++ < %d && %s) {", counter, limit, extra);
    else if (kind == 3)
        line(g, "do {");
    else if (kind == 4)
        line(g, "again_%s: do {", counter);
    add_variable(g, (place){counter, &g->types[BYTE], true, true, .is_counter = true});
    g->can_break = true;
    g->loops++;
    write_statements(g, depth);
    g->loops--;
    g->can_break = could_break;
    g->variable_count = outer_count;
    if (kind == 3)
        line(g, "} while (%s, ++%s < %d);", extra, counter, limit);
    else if (kind == 4)
        line(g, "} while (0); if (++%s < %d) goto again_%s;", counter, limit, counter);
    else
        line(g, "}");
}

static void write_switch(generator *g, int depth)
{
    const bool could_break = g->can_break;
    const int default_case = below(g, 4);
    line(g, "switch (%s %% 6) {", as_integer(g, pure_value(g, 1)).text);
    g->can_break = true;
    for (int k = 0; k < 3; k++) {
        if (k == default_case)
            line(g, "default: {");
        else
            line(g, one_in(g, 2) ? "case %d ... %d: {" : "case %d: case %d: {", 2 * k, 2 * k + 1);
        write_statements(g, depth - 1);
        line(g, one_in(g, 3) ? "}" : "} break;");
    }
    g->can_break = could_break;
    line(g, "}");
}

static void write_block(generator *g, int depth)
{
    const char *const outer = g->exit_label;
    g->exit_label = new_name(g, "after");
    line(g, "{");
    write_statements(g, depth);
    line(g, "} %s:;", g->exit_label);
    g->exit_label = outer;
}

static void write_jump(generator *g)
{
    const char *const tested = condition(g);
    if (g->exit_label && one_in(g, 2))
        line(g, "if (%s) goto %s;", tested, g->exit_label);
    else if (g->loops > 0 && one_in(g, 2))
        line(g, "if (%s) continue;", tested);
    else if (g->can_break)
        line(g, "if (%s) break;", tested);
    else if (g->result && g->result->count == 0)
        line(g, "if (sum %% 4 == 0 && %s) return sum >> 40;", tested);
}

static void write_statement(generator *g, int depth)
{
    const int kind = below(g, depth > 0 ? 20 : 14);
    g->has_tick = kind != 3;
    if (kind < 2)
        declare_variable(g);
    else if (kind == 2)
        declare_pointer(g);
    else if (kind == 3)
        assign_pointer(g);
    else if (kind == 4)
        assign_struct(g);
    else if (kind == 5)
        write_jump(g);
    else if (kind < 9)
        line(g, "%s;", assignment(g).text);
    else if (kind < 11)
        line(g, "NOTE(%s);", effectful_value(g, 2).text);
    else if (kind < 14)
        line(g, "NOTE(%s);", kind == 11 ? pure_value(g, 3).text : call(g, true).text);
    else if (kind < 16)
        write_if(g, depth - 1);
    else if (kind < 18)
        write_loop(g, depth - 1);
    else if (kind == 18)
        write_switch(g, depth - 1);
    else
        write_block(g, depth - 1);
}

/* A function's own block starts with variables to work on. Every block ends by noting those that it could change. */
void write_statements(generator *g, int depth)
{
    const int outer_count = g->variable_count, count = 1 + below(g, 3) + (depth > 0 ? 2 * depth : 0);
    g->indent++;
    g->has_tick = false;
    for (int k = 0; k < depth; k++) {
        declare_variable(g);
        declare_pointer(g);
    }
    for (int k = 0; k < count; k++)
        write_statement(g, depth);
    g->has_tick = false;
    for (int k = outer_count; k < g->variable_count; k++)
        if (!g->variables[k].is_const)
            write_note(g, g->variables[k]);
    g->variable_count = outer_count;
    g->indent--;
}
