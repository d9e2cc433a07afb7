/* Outlining: code that goes in a function of its own, so that other threads can run it. The variables from outside that
 * it names are captured, and reach it by value in a struct. */
#include "compile/vector/generator.h"

struct sly_outlined {
    int number; /* a serial: the variables from outside have lower ones */
    const char *parameters;
    sly_list captures;
    sly_line declarations, lines;
    sly_progress outside;
    const sly_outlined *earlier;
};

void sly_begin_outlining(sly_generator *gen, const char *parameters)
{
    sly_outlined *const function = gen->outlined = SLY_NEW(gen->arena, sly_outlined);
    sly_require_lanes(gen);
    *function = (sly_outlined){++gen->serial, parameters, .outside = sly_checkpoint(gen)};
    gen->now.line = &function->lines;
    gen->now.declaration = &function->declarations;
    gen->now.path.waiting = NULL;
    gen->now.edges = NULL;
    gen->now.exits = NULL;
    gen->now.available = NULL;
    gen->now.block = function->number;
    sly_forget_memory(gen);
}

void sly_capture(sly_generator *gen, int variable, const char *type, const char *name)
{
    sly_outlined *const function = gen->outlined;
    if (function && variable <= function->number)
        sly_list_variable(gen, &function->captures, type, name);
}

const char *sly_end_outlining(sly_generator *gen)
{
    sly_outlined *const function = gen->outlined;
    sly_progress outside = function->outside;
    if (gen->now.edges || !sly_is_reachable(gen))
        sly_give_up(gen, "a jump leaves a sley_for");
    function->earlier = outside.functions;
    outside.functions = function;
    outside.erased = gen->now.erased;
    outside.notes = gen->now.notes;
    outside.imports = gen->now.imports;
    outside.passes = gen->now.passes;
    outside.tally = gen->now.tally;
    gen->outlined = NULL;
    sly_rewind(gen, &outside);
    sly_forget_memory(gen);

    const char *values = "0";
    for (int k = 0; k < function->captures.count; k++)
        values = SLY_TEXT(gen, "%s, %s", values, ((const sly_variable_name *)function->captures.items[k])->name);
    SLY_LINE(gen, "captured%d c%d = {%s};", function->number, function->number, values);
    return SLY_TEXT(gen, "outlined%d, &c%d", function->number, function->number);
}

/* The struct's first member keeps it from being empty. */
static void print_function(sly_text *source, const sly_outlined *function)
{
    const sly_variable_name *const *const captures = (const sly_variable_name *const *)function->captures.items;
    sly_text_add(source, "\ntypedef struct {\n    char none;\n");
    for (int k = 0; k < function->captures.count; k++)
        sly_text_format(source, "    %s %s;\n", captures[k]->type, captures[k]->name);
    sly_text_format(source, "} captured%d;\n\nstatic void outlined%d(const void *captured, %s)\n{\n", function->number,
                    function->number, function->parameters);
    for (int k = 0; k < function->captures.count; k++)
        sly_text_format(source, "    %s %s = ((const captured%d *)captured)->%s;\n", captures[k]->type,
                        captures[k]->name, function->number, captures[k]->name);
    sly_print_lines(source, &function->declarations);
    sly_print_lines(source, &function->lines);
    sly_text_add(source, "}\n");
}

void sly_print_outlined(const sly_generator *gen, sly_text *source)
{
    for (const sly_outlined *function = gen->now.functions; function; function = function->earlier)
        print_function(source, function);
}
