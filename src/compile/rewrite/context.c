#include "compile/rewrite/context.h"

#include "compile/rewrite/declarator.h"

static void add_first_item(sly_pass *pass, sly_token *opening, const char *text)
{
    if (!opening || !opening->next)
        return;
    if (sly_is(opening->next, "void") && sly_is(opening->next->next, ")"))
        opening->next = opening->next->next;
    sly_token *const last = sly_insert_after(pass, opening, text);
    if (!sly_is(last->next, ")"))
        sly_insert_after(pass, last, ",");
}

static void note_indices(sly_pass *pass, const sly_declaration *body, int rank)
{
    const sly_declarator head = sly_declarator_at(pass, body->first);
    int axis = 0;
    for (const sly_token *token = head.name; token && axis < rank; token = token->next)
        if (sly_is(token, "sley_index"))
            sly_insert_after(
                pass, head.end,
                sly_pass_format(pass, "sley_here->sley_indices[%d] = %s;", axis++, token->next->word->text));
}

void sly_pass_context(sly_pass *pass, const sly_outline *outline, int rank)
{
    note_indices(pass, outline->last, rank);
    for (const sly_declaration *declaration = outline->first; declaration; declaration = declaration->next) {
        if (!declaration->is_needed || declaration->in_prelude)
            continue;
        int depth = 0;
        for (sly_token *token = declaration->first; token; token = token->next) {
            if (sly_starts_program_function(token) && (depth == 0 || token->is_global))
                add_first_item(pass, token->next, depth == 0 ? "sley_context *sley_here" : "sley_here");
            depth += sly_bracket(token);
        }
    }
}
