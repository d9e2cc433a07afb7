/* generate FIRST_SEED COUNT [small]: prints a header with a kernel for each seed, which compare.c includes. */
#include "generator.h"

#include <stdio.h>
#include <stdlib.h>

static void write_tables(generator *g)
{
    for (int k = 0; k < 3; k++) {
        const type *const element = any_type(g);
        const type *const own = new_array(g, one_in(g, 3) ? new_array(g, element) : element);
        const char *const name = new_name(g, "table");
        line(g, "static const %s %s = %s;", own->name, name, initializer(g, own, true));
        add_variable(g, (place){name, own, .is_const = true});
        if (one_in(g, 3)) {
            line(g, "static const %s *const %s_rows[] = {&%s[%d], %s};", own->element->name, name, name, own->count - 1,
                 name);
            add_variable(g, (place){format(g, "(*%s_rows[n & 1])", name), own->element, .is_const = true});
        }
    }
}

static void write_body(generator *g, int first_variable)
{
    g->calls_left = g->is_small ? 1 : 4;
    add_variable(g, (place){"n", &g->types[WORD], .is_const = true, .has_no_address = true});
    line(g, "    uint64_t sum = n;");
    line(g, "    unsigned tick = 0;");
    write_statements(g, g->is_small && g->result ? 1 : 2);
    g->indent++;
    for (int k = first_variable; k < g->variable_count; k++)
        if (!g->variables[k].is_const)
            write_note(g, g->variables[k]);
    line(g, "NOTE(tick);");
    g->indent--;
}

static const char *write_parameter(generator *g, function *helper, int k)
{
    const type *const own = helper->parameters[k].type = any_type(g);
    const bool is_pointer = helper->parameters[k].is_pointer = one_in(g, 2);
    const bool is_const = helper->parameters[k].is_const = one_in(g, 3);
    const char *const name = new_name(g, "a");
    helper->has_effects |= is_pointer && !is_const;
    add_variable(g, (place){is_pointer ? format(g, "(*%s)", name) : name, own, .is_const = is_const});
    return format(g, "%s%s %s%s", is_const ? "const " : "", own->name, is_pointer ? "*" : "", name);
}

static void write_helper(generator *g)
{
    const int table_count = g->variable_count;
    function helper = {new_name(g, "helper"), .count = 1 + below(g, MOST_PARAMETERS)};
    const char *parameters = "const unsigned n";
    g->result = helper.result = one_in(g, 2) ? &g->types[LONG_WORD] : any_type(g);
    for (int k = 0; k < helper.count; k++)
        parameters = format(g, "%s, %s", parameters, write_parameter(g, &helper, k));
    line(g, "\nstatic %s %s(%s)\n{", helper.result->name, helper.name, parameters);
    write_body(g, table_count);
    add_variable(g, (place){"sum", &g->types[LONG_WORD], .is_const = true, .has_no_address = true});
    line(g, "    return %s;\n}", helper.result->count == 0 ? "sum" : pure_value_of_type(g, helper.result));
    g->variable_count = table_count;
    g->helpers[g->helper_count++] = helper;
}

/* Each index has an element and, in a tile, a place in shared memory. */
static void write_kernel(generator *g, long seed)
{
    const type *const element = g->structs[below(g, STRUCTS)], *const shared = any_type(g);
    const bool is_tile = one_in(g, 2);
    const int table_count = g->variable_count;
    const char *const parameters = format(g, "out(uint64_t, 1, sums), inout(%s, 1, cells)", element->name);
    g->result = NULL;
    if (is_tile) {
        line(g, "\nSLEY_TILE_KERNEL(kernel%ld, (t), (4), %s, shared(%s, s, 4))\n{", seed, parameters, shared->name);
        line(g, "sley_phase(x) s[3 - x] = (%s){0};", shared->name);
        line(g, "sley_phase(x) {\n    const sley_index i = sley_position(0);");
        add_variable(g, (place){"s[x]", .type = shared});
    } else {
        line(g, "\nSLEY_KERNEL(kernel%ld, (i), %s)\n{", seed, parameters);
    }
    line(g, "    const unsigned n = (unsigned)i * 2654435761U;");
    line(g, "    sley_at(cells, i) = (%s)%s;", element->name, initializer(g, element, true));
    add_variable(g, (place){"sley_at(cells, i)", .type = element});
    write_body(g, table_count);
    for (int k = 0; k < g->helper_count; k++) {
        g->calls_left = 2;
        line(g, "    NOTE(%s);", call(g, true).text);
    }
    line(g, "    sley_at(sums, i) = sum;\n%s}", is_tile ? "}\n" : "");
    line(g, "typedef %s element%ld;\n", element->name, seed);
}

static void write_program(long seed, bool is_small)
{
    generator g = {.random = (uint64_t)seed, .seed = seed, .is_small = is_small};
    line(&g, "/* Seed %ld. */", seed);
    define_types(&g);
    write_tables(&g);
    while (g.helper_count < (is_small ? 1 : MOST_HELPERS))
        write_helper(&g);
    write_kernel(&g, seed);
    free_texts(&g);
}

int main(int count, char **arguments)
{
    const long first = count == 3 || count == 4 ? strtol(arguments[1], NULL, 10) : -1;
    if (first < 0) {
        (void)fputs("usage: generate FIRST_SEED COUNT [small]\n", stderr);
        return 2;
    }
    const long end = first + strtol(arguments[2], NULL, 10);
    puts("#pragma once\n#pragma GCC system_header\n#include \"common.h\"\nSLEY_SOURCE(programs)\n");
    for (long seed = first; seed < end; seed++)
        write_program(seed, count == 4);
    printf("#define PROGRAMS(X)");
    for (long seed = first; seed < end; seed++)
        printf(" X(%ld)", seed);
    return puts("") < 0 || fflush(stdout) != 0;
}
