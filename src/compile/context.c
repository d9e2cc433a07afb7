#include "compile/context.h"

static void add_first_item(sly_pass *pass, sly_token *opening, const char *text)
{
    if (sly_is(opening->next, "void") && sly_is(opening->next->next, ")"))
        opening->next = opening->next->next;
    sly_token *const last = sly_insert_after(pass, opening, text);
    if (!sly_is(last->next, ")"))
        sly_insert_after(pass, last, ",");
}

static void note_indices(sly_pass *pass, const sly_declaration *kernel)
{
    sly_token *const opening = kernel->first->next, *const body = sly_closing(pass, opening)->next;
    int axis = 0;
    for (const sly_token *token = opening->next->next; !sly_is(token, ")"); token = token->next)
        if (sly_is_name(token))
            sly_insert_after(pass, body,
                             sly_pass_format(pass, "sley_here->sley_indices[%d] = %s;", axis++, token->word->text));
}

void sly_pass_context(sly_pass *pass, const sly_outline *outline)
{
    for (const sly_declaration *declaration = outline->first; declaration; declaration = declaration->next) {
        if (!declaration->is_needed || declaration->in_prelude)
            continue;
        int depth = 0;
        for (sly_token *token = declaration->first; token; token = token->next) {
            if (sly_starts_program_function(token) && (depth == 0 || token->is_global))
                add_first_item(pass, token->next, depth == 0 ? "sley_context *sley_here" : "sley_here");
            depth += sly_bracket(token);
        }
        if (declaration->kind == SLY_KERNEL)
            note_indices(pass, declaration);
    }
}
