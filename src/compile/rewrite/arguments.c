#include "compile/rewrite/arguments.h"

#include "compile/rewrite/declarator.h"

/* A number at the end rules out a struct, and a null pointer constant must stay one. */
static void load(sly_pass *pass, sly_token *separator, const sly_token *end)
{
    sly_token *last = separator;
    while (last->next != end)
        last = last->next;
    if (last == separator || last->kind == SLY_NUMBER || (last == separator->next && last->local))
        return;
    sly_insert_after(pass, last, ")");
    sly_insert_after(pass, separator, "((void)0,");
}

void sly_load_arguments(sly_pass *pass, const sly_outline *outline)
{
    for (const sly_declaration *declaration = outline->first; declaration; declaration = declaration->next) {
        for (sly_token *token = declaration->first; declaration->is_needed && token; token = token->next) {
            if (!token->is_global || !sly_starts_program_function(token))
                continue;
            for (sly_token *separator = token->next, *end; sly_is_among(separator, "( ,"); separator = end) {
                end = sly_end_of_item(pass, separator->next);
                load(pass, separator, end);
            }
        }
    }
}
