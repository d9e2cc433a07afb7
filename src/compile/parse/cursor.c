/* Stepping through tokens, and saying what was wrong with one. */
#include "compile/parse/parser.h"

static void refuse_if_doubted(sly_parser *in, const sly_token *token)
{
    if (token->doubt)
        sly_refuse(in->arena, token, "%s", token->doubt);
}

const sly_token *sly_advance(sly_parser *in)
{
    const sly_token *const token = in->at.token;
    if (sly_is_end(token))
        sly_refuse(in->arena, token, "the device code ends in the middle of a declaration");
    refuse_if_doubted(in, token);
    sly_step(in->arena, 1);
    in->at.token = token->next;
    return token;
}

void sly_refuse_unknown(sly_parser *in, const sly_token *name)
{
    const char *const text = name->spelling->text;
    const sly_binding *const binding = name->spelling->bindings;
    refuse_if_doubted(in, name);
    if (sly_is_among(name, "malloc calloc realloc aligned_alloc free alloca __builtin_alloca"))
        sly_refuse(in->arena, name, "%s can't be used in device code: use an array of a fixed size, or pass one", text);
    if (binding && binding->kind == SLY_BINDS_KERNEL)
        sly_refuse(in->arena, name, "a kernel can't launch %s: move its body to a helper, and call that", text);
    if (binding && binding->kind == SLY_BINDS_PROTOTYPE)
        sly_refuse_undefined(in, name, text);
    const sly_token *const elsewhere = sly_find_undeclared(in, text);
    if (elsewhere)
        sly_refuse(in->arena, name,
                   "%s is defined at %s:%d, but this file's device code doesn't declare it: put its "
                   "declaration in SLEY_CODE, or its header in SLEY_EMBED",
                   text, elsewhere->file, elsewhere->line);
    if (sly_is(name->next, "("))
        sly_refuse(in->arena, name, "%s is no function of device code. " SLY_WHAT_A_GPU_SEES, text);
    sly_refuse(in->arena, name, "%s is not defined in device code. " SLY_WHAT_A_GPU_SEES, text);
}

void sly_refuse_unexpected(sly_parser *in, const char *wanted)
{
    const sly_token *const token = in->at.token;
    refuse_if_doubted(in, token);
    const char *const advice = sly_host_has(in, SLEY_KERNEL_IS_CPLUSPLUS_)
                                   ? "Device code is C, in a C++ file too"
                                   : "Does it use a macro that device code can't see? SLEY_IMPORT shows it one";
    sly_refuse(in->arena, token, "%s should stand here, and not %s. %s", wanted,
               sly_is_end(token) ? "the end" : token->spelling->text, advice);
}

const sly_token *sly_expect(sly_parser *in, const char *text)
{
    if (!sly_sees(in, text))
        sly_refuse_unexpected(in, text);
    return sly_advance(in);
}

const sly_token *sly_expect_identifier(sly_parser *in)
{
    if (!sly_is_identifier(in->at.token))
        sly_refuse_unexpected(in, "a name");
    return sly_advance(in);
}

void sly_skip_item(sly_parser *in)
{
    while (!sly_is_end(in->at.token) && !sly_sees(in, ",") && sly_bracket(in->at.token) >= 0) {
        sly_step(in->arena, 1);
        in->at.token = sly_after(in->at.token);
    }
}

void sly_lengthen_chain(sly_parser *in)
{
    if (++in->chain > SLY_MAX_CHAIN)
        sly_refuse(in->arena, in->at.token, "operators and `else`s chain deeper than the limit of %d: split them",
                   SLY_MAX_CHAIN);
}

void sly_refuse_function_pointer(sly_parser *in, const sly_token *where)
{
    sly_refuse(in->arena, where, "a function pointer can't be used in device code: choose the function with a switch");
}
