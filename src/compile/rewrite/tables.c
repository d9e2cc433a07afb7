#include "compile/rewrite/tables.h"

#include "base/util.h"
#include "compile/rewrite/declarator.h"

typedef struct sly_table {
    sly_declaration *declaration;
    int rank;
    int copy; /* from 1 on, once it has one */
} sly_table;

typedef struct placer {
    sly_pass *pass;
    sly_text *copying;
    int copies;
    int typedef_rank; /* the most of any array typedef */
} placer;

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
    for (; last->next; last = last->next)
        sly_step(all->pass, 1);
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

/* Some compilers give a literal no address space at all, and then no pointer can point to it. */
static void place_literals(sly_pass *pass, const sly_declaration *function)
{
    for (sly_token *token = sly_declarator_at(pass, function->first).end, *previous = NULL; token;
         previous = token, token = token->next)
        if (sly_starts_literal(pass, token, previous))
            sly_insert_after(pass, token, "__private");
}

int sly_place_tables(sly_pass *pass, sly_outline *outline, sly_text *copying)
{
    placer all = {.pass = pass, .copying = copying};
    for (sly_declaration *current = outline->first; current; current = current->next)
        if (current->is_needed && current->kind == SLY_DATA_OR_TYPE)
            place_declaration(&all, current);
    for (const sly_declaration *current = outline->first; current; current = current->next)
        if (sly_is_needed_function(current)) {
            redirect_uses(&all, current->first);
            place_literals(pass, current);
        }
    return all.copies;
}
