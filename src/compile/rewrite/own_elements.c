/* What this says is stored, the CPU sends through a buffer, so any doubt counts against it. */
#include "compile/rewrite/own_elements.h"

#include "base/util.h"
#include "compile/rewrite/declarator.h"
#include "compile/rewrite/scope.h"

typedef struct survey {
    const sley_kernel_ *kernel;
    const sly_word *indices[SLEY_MAX_RANK];
    const sly_token *before_brackets; /* the latest token that is no `(` */
    int brackets, depth;              /* the `(` since then, and the brackets of any kind that are open */
    uint32_t stored, read, used_otherwise;
} survey;

static bool is_parameter(const sly_token *token)
{
    return sly_is_name(token) && token->local && !token->local->declaration;
}

/* The CPU can run a macro that device code can't see, and that may do anything. */
static bool is_unknown(const sly_token *token)
{
    const char *const text = token->word->text;
    return token->is_global && !token->word->bindings && !sly_starts_with(text, "sley_") &&
           !sly_is_among(token,
                         "_Bool bool break case char const continue default do double else enum float for if int "
                         "long short signed sizeof static struct switch typedef union unsigned void while");
}

static bool may_change_index(const survey *so_far, const sly_token *token)
{
    bool is_index = false;
    for (int axis = 0; axis < so_far->kernel->rank; axis++)
        is_index |= is_parameter(token) && token->word == so_far->indices[axis];
    if (!is_index)
        return false;
    const sly_token *after = token->next;
    for (int open = so_far->brackets; open > 0 && sly_is(after, ")"); open--)
        after = after->next;
    return sly_is_among(so_far->before_brackets, "++ -- &") ||
           sly_is_among(after, "++ -- = += -= *= /= %= &= |= ^= <<= >>=");
}

/* A bit for the view of the kernel's rank that the token names, or 0. */
static uint32_t view_named(const survey *so_far, const sly_token *token)
{
    const sley_kernel_ *const kernel = so_far->kernel;
    for (int k = 0; is_parameter(token) && k < kernel->parameter_count; k++) {
        const sley_parameter_ *const parameter = &kernel->parameters[k];
        if (parameter->use != SLEY_USE_VALUE_ && parameter->use != SLEY_USE_REDUCTION_ && !parameter->record &&
            parameter->rank == kernel->rank && strcmp(parameter->name, token->word->text) == 0)
            return 1U << k;
    }
    return 0;
}

/* If the view is followed by just the kernel's indices, returns the bracket after them. */
static const sly_token *after_own_indices(const survey *so_far, const sly_token *view)
{
    const sly_token *token = view->next;
    for (int axis = 0; axis < so_far->kernel->rank; axis++, token = token->next->next)
        if (!sly_is(token, ",") || !is_parameter(token->next) || token->next->word != so_far->indices[axis])
            return NULL;
    return sly_is(token, ")") ? token : NULL;
}

static void note_view(survey *so_far, const sly_token *token)
{
    const uint32_t view = view_named(so_far, token);
    const sly_token *const call = so_far->brackets == 1 ? so_far->before_brackets : NULL;
    if (!view || sly_is(call, "sley_size"))
        return;
    const sly_token *const closing = sly_is(call, "sley_at") ? after_own_indices(so_far, token) : NULL;
    if (closing && sly_is(closing->next, "=")) {
        so_far->stored |= call->starts_statement && so_far->depth == 2 ? view : 0;
    } else {
        so_far->used_otherwise |= view;
        so_far->read |= closing ? view : 0;
    }
}

sly_own_elements sly_find_own_elements(sly_pass *pass, const sly_declaration *body, const sley_kernel_ *kernel)
{
    survey so_far = {.kernel = kernel};
    sly_resolve_names(pass, body);
    const sly_token *const opening = sly_declarator_at(pass, body->first).end;
    int rank = 0;
    for (const sly_token *token = body->first; token != opening && rank < kernel->rank; token = token->next)
        if (is_parameter(token))
            so_far.indices[rank++] = token->word;

    for (const sly_token *token = opening; token; token = token->next) {
        if (sly_is_among(token, "return goto") || is_unknown(token) || may_change_index(&so_far, token))
            return (sly_own_elements){0};
        note_view(&so_far, token);
        so_far.depth += sly_bracket(token);
        so_far.brackets = sly_is(token, "(") ? so_far.brackets + 1 : 0;
        so_far.before_brackets = so_far.brackets > 0 ? so_far.before_brackets : token;
    }
    return (sly_own_elements){so_far.stored & ~so_far.used_otherwise, so_far.read};
}
