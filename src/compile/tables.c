#include "compile/tables.h"

#include "base/util.h"
#include "compile/declarator.h"
#include "compile/scope.h"

typedef struct sly_table {
    sly_declaration *declaration;
    int rank;
    int copy; /* from 1 on, once it has one */
} sly_table;

typedef struct placer {
    sly_pass *pass;
    sly_text *copying;
    int moved, copies;
    int typedef_rank; /* the most of any array typedef */
} placer;

static sly_token *end_of_declaration(sly_pass *pass, sly_token *token)
{
    while (!sly_is(token, ";") && token->next)
        token = sly_after(pass, token);
    return token;
}

static bool can_leave_function(const sly_token *first, const sly_token *last)
{
    for (const sly_token *token = first; token != last; token = token->next)
        if (token->local && token->local->declaration != first && !token->local->new_name)
            return false;
    return true;
}

/* Moves a function's `static const` declaration before the function, and leaves an empty statement. */
static sly_declaration *move_out(placer *all, sly_token *first, sly_token *last, sly_declaration *function)
{
    sly_tokens moved = {0};
    for (const sly_token *token = first; token != last->next; token = token->next) {
        sly_token *const copy = sly_append_copy(all->pass, &moved, token);
        if (token->local && !token->local->new_name) {
            const char *const name = sly_pass_format(all->pass, "sley_%d_%s", all->moved++, token->word->text);
            token->local->new_name = sly_word_of(all->pass, name, strlen(name));
        }
        if (token->local)
            copy->word = token->local->new_name;
    }
    *first = *last;
    sly_declaration *const declaration = sly_pass_allocate(all->pass, sizeof *declaration);
    *declaration = (sly_declaration){SLY_DATA_OR_TYPE, moved.first, false, true, function, NULL};
    return declaration;
}

/* One that needs the function's own types becomes an ordinary local instead. */
static void move_statics(placer *all, sly_declaration **link)
{
    sly_declaration *const function = *link;
    const bool returns_pointer =
        function->kind == SLY_FUNCTION && sly_declarator_at(all->pass, function->first).is_pointer;
    for (sly_token *token = function->first, *previous = NULL; token; previous = token, token = token->next) {
        if (token->local && token->local->new_name) {
            token->word = token->local->new_name;
            token->local = NULL;
            token->is_global = true;
        }
        if (!sly_is(token, "static") || !token->is_global || !sly_is_among(previous, "{ } ; : const"))
            continue;
        sly_token *const first = sly_is(previous, "const") ? previous : token;
        sly_token *const last = end_of_declaration(all->pass, first);
        if (can_leave_function(first, last)) {
            *link = move_out(all, first, last, function);
            link = &(*link)->next;
            token = first;
        } else if (returns_pointer) {
            sly_refuse(all->pass, token, "on OpenCL, this table and its type must be outside the function");
        } else {
            token->word = sly_word_of(all->pass, "const", strlen("const"));
        }
    }
}

static void note_member_ranks(sly_pass *pass, sly_token *token)
{
    for (; token; token = token->next) {
        int rank = 0;
        for (sly_token *after = token->next; sly_is(after, "["); after = sly_after(pass, after))
            rank++;
        if (sly_is_name(token))
            token->word->member_rank = (int)sly_max(token->word->member_rank, rank);
    }
}

static int rank_of_specifiers(sly_pass *pass, const sly_declarator *first)
{
    int rank = 0;
    for (sly_token *token = first->first; token != first->end && token != first->name; token = sly_after(pass, token))
        rank += token->word->type_rank;
    return rank;
}

/* A variable that was withheld is here for the sake of its type, and OpenCL insists on a value. */
static void make_constant(placer *all, sly_declaration *declaration, sly_declarator one, int rank)
{
    if (!one.is_pointer) {
        one.name->word->table = sly_pass_allocate(all->pass, sizeof(sly_table));
        *one.name->word->table = (sly_table){declaration, rank, 0};
    }
    if (!sly_is(one.end, "="))
        sly_insert_before(all->pass, one.end, "= {0}");
    if (one.is_pointer)
        sly_insert_before(all->pass, one.name, "__constant");
}

static void place_declaration(placer *all, sly_declaration *declaration)
{
    const bool is_type = sly_has_specifier(all->pass, declaration->first, "typedef");
    sly_declarator one = sly_declarator_at(all->pass, declaration->first);
    const int shared_rank = rank_of_specifiers(all->pass, &one);
    note_member_ranks(all->pass, declaration->first);
    if (!one.name || (!is_type && sly_is(one.name->next, "(")))
        return;
    for (sly_token *next = declaration->first; next;) {
        one = sly_declarator_at(all->pass, next);
        next = sly_is(one.last, ",") ? one.last->next : NULL;
        if (one.name && is_type) {
            one.name->word->type_rank = one.is_pointer ? 0 : shared_rank + one.rank;
            all->typedef_rank = (int)sly_max(all->typedef_rank, one.name->word->type_rank);
        } else if (one.name) {
            make_constant(all, declaration, one, shared_rank + one.rank);
        }
    }
    if (!is_type)
        sly_insert_before(all->pass, declaration->first, "__constant");
}

/* It errs on the safe side: members of one name are not told apart, and `&` after a bracket may be unary. */
static bool may_take_address(const placer *all, sly_token *use, const sly_token *before, bool follows_operand)
{
    int rank = use->word->table->rank;
    if (sly_is(before, "sizeof"))
        return false;
    if (sly_is(before, "&") && !follows_operand)
        return true;
    for (sly_token *token = use->next; sly_is_among(token, "[ ."); token = sly_after(all->pass, token)) {
        if (sly_is(token, "[")) {
            rank--;
        } else {
            token = token->next;
            rank = token->word->member_rank + all->typedef_rank;
        }
    }
    return rank > 0;
}

/* A value has no address space, so the type of an element's value, with the table's sizes, is that of the copy. */
static void add_copy(placer *all, sly_word *name)
{
    sly_table *const table = name->table;
    const char *element = name->text, *sizes = "";
    for (int axis = 0; axis < table->rank; axis++) {
        sizes = sly_pass_format(all->pass, "%s[sizeof %s / sizeof %s[0]]", sizes, element, element);
        element = sly_pass_format(all->pass, "%s[0]", element);
    }
    const int k = table->copy = ++all->copies;
    sly_token *last = table->declaration->first;
    while (last->next)
        last = last->next;
    sly_insert_after(all->pass, last,
                     sly_pass_format(all->pass,
                                     "typedef struct { __typeof__(((void)0, %s)) sley_all %s; } sley_copy_%d;"
                                     "sley_inline __constant sley_copy_%d *sley_table_%d(void)"
                                     "{ return (__constant sley_copy_%d *)&%s; }",
                                     element, sizes, k, k, k, k, name->text));
    sly_text_format(all->copying,
                    " const sley_copy_%d copy_%d = *sley_table_%d(); sley_here->sley_tables[%d] = &copy_%d;", k, k, k,
                    k, k);
}

static void redirect_uses(placer *all, sly_token *token)
{
    bool follows_operand = false; /* of `before`, the last token that is no opening bracket */
    for (const sly_token *before = NULL, *previous = NULL; token; previous = token, token = token->next) {
        const sly_table *const table = token->is_global ? token->word->table : NULL;
        if (table && may_take_address(all, token, before, follows_operand)) {
            if (!table->copy)
                add_copy(all, token->word);
            token = sly_insert_before(all->pass, token,
                                      sly_pass_format(all->pass, "((const sley_copy_%d *)sley_here->sley_tables[%d])->",
                                                      table->copy, table->copy));
            token->word = sly_word_of(all->pass, "sley_all", strlen("sley_all"));
        }
        if (!sly_is(token, "(")) {
            follows_operand = previous && (sly_is(previous, "]") || previous->local || previous->kind == SLY_NUMBER);
            before = token;
        }
    }
}

int sly_place_tables(sly_pass *pass, sly_outline *outline, sly_text *copying)
{
    placer all = {.pass = pass, .copying = copying};
    for (sly_declaration **link = &outline->first, *current; (current = *link); link = &current->next)
        if (current->is_needed && sly_is_code(current))
            move_statics(&all, link);
    for (sly_declaration *current = outline->first; current; current = current->next)
        if (current->is_needed && current->kind == SLY_DATA_OR_TYPE)
            place_declaration(&all, current);
    for (const sly_declaration *current = outline->first; current; current = current->next)
        if (current->is_needed && sly_is_code(current))
            redirect_uses(&all, current->first);
    return all.copies;
}
