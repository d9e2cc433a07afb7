/* Most pragmas are for the host compiler alone. */
#include "compile/preprocess/reader.h"

#include <stdlib.h>

/* pack(), pack(n), pack(push), pack(push, n) or pack(pop). */
static void obey_pack(sly_preprocessor *all, const sly_token *pragma, const sly_token *where)
{
    const sly_token *token = pragma->next ? pragma->next->next : NULL;
    if (sly_is(token, ")")) {
        all->packings[all->packing_depth] = 0;
        return;
    }
    if (sly_is(token, "push") && all->packing_depth + 1 < SLY_MOST_PACKINGS) {
        all->packings[all->packing_depth + 1] = all->packings[all->packing_depth];
        all->packing_depth++;
        token = sly_is(token->next, ",") ? token->next->next : token->next;
    } else if (sly_is(token, "pop") && all->packing_depth > 0) {
        all->packing_depth--;
        token = token->next;
    }
    if (token && sly_is_among(token, "1 2 4 8 16")) {
        all->packings[all->packing_depth] = (uint8_t)strtol(token->spelling->text, NULL, 10);
        token = token->next;
    }
    if (!sly_is(token, ")"))
        sly_refuse(all->arena, where,
                   "device code can't have this form of #pragma pack: use pack(push, n) and pack(pop)");
}

void sly_obey_pragma(sly_preprocessor *all, const sly_token *pragma, const sly_token *where)
{
    if (sly_is(pragma, "pack") && all->doubt)
        sly_refuse(all->arena, where, "%s", all->doubt);
    if (sly_is(pragma, "pack"))
        obey_pack(all, pragma, where);
    else if (sly_is_among(pragma, "pop_macro scalar_storage_order ms_struct"))
        sly_refuse(all->arena, where, "#pragma %s can't be used in device code", pragma->spelling->text);
}

sly_token *sly_obey_pragma_operator(sly_preprocessor *all, sly_token *token)
{
    sly_token *const closing = sly_closing(all->arena, token->next);
    const sly_spelling *const quoted = token->next->next->spelling;
    if (quoted->text[0] == '"')
        sly_obey_pragma(all, sly_lex(all->arena, quoted->text + 1, token->file), token);
    return closing->next;
}
