/* sley_assert and C's assert, which fail as they do in the host's loops. */
#include "compile/vector/generator.h"

#include <ctype.h>

static const char *as_literal(sly_generator *gen, const char *text)
{
    char *const literal = sly_allocate_in(gen->arena, 4 * strlen(text) + 3), *end = literal;
    *end++ = '"';
    for (const unsigned char *letter = (const unsigned char *)text; *letter; letter++) {
        if (*letter < 128 && (isalnum(*letter) || strchr(" _.,:()<>=!&|+-", *letter)))
            *end++ = (char)*letter;
        else
            end = stpcpy(end, SLY_TEXT(gen, "\\%03o", *letter));
    }
    *end++ = '"';
    *end = '\0';
    return literal;
}

/* The library takes the index from the box, and keeps the first failure that it hears of. */
static const char *report_to_library(sly_generator *gen, const sly_expr *call)
{
    const char *const site = as_literal(gen, SLY_TEXT(gen, "%s:%d", call->where->file, call->where->line));
    return SLY_TEXT(gen, "at(i64, box[%zu]) = %s, ((void (*)(const char *, const char *))%s)(%s, %s)",
                    offsetof(sley_box_, progress) / sizeof(sley_index), sly_one_lane(gen, gen->column),
                    sly_imported(gen, SLY_FAILED_ASSERTION), site, as_literal(gen, call->text));
}

static const char *report_to_c_library(sly_generator *gen, const sly_expr *call)
{
#ifndef __linux__
    sly_give_up(gen, "it calls this C library's assert");
#endif
    sly_add_declaration(gen, "_Noreturn void __assert_fail(const char *, const char *, unsigned, const char *);");
    return SLY_TEXT(gen, "__assert_fail(%s, %s, %d, %s)", as_literal(gen, call->text),
                    as_literal(gen, call->where->file), call->where->line, as_literal(gen, gen->frame->function->name));
}

const sly_value *sly_check_assertion(sly_generator *gen, const sly_expr *call)
{
    const sly_value *const holds = sly_truth(gen, sly_run_expression(gen, call->operands[0]));
    gen->now.tally.features |= SLY_HAS_SCALAR_HOST;
    if (!sly_is_known_as(holds, 1)) {
        const sly_value *const active = gen->now.path.mask;
        const sly_value *const failed = sly_logic(gen, SLY_OP_BIT_AND, active, sly_not(gen, holds));
        const double weight = gen->weight;
        SLY_LINE(gen, "if (unlikely(%s)) {", sly_any_lane(gen, failed));
        const struct sly_available *const available = gen->now.available;
        gen->weight = 0;
        gen->now.path.mask = failed;
        const bool is_from_c = call->builtin->kind == SLY_BUILTIN_REQUIRE;
        (void)sly_by_lane(gen, (sly_number){0},
                          is_from_c ? report_to_c_library(gen, call) : report_to_library(gen, call), 0);
        sly_add_line(gen, "}");
        gen->now.path.mask = active;
        gen->now.available = available;
        gen->weight = weight;
    }
    return sly_as_number(gen, holds, SLY_UNSIGNED(1));
}
