/* What names mean. A name at file scope has one meaning in the whole unit, so its declaration can be parsed whenever it
 * is first needed. */
#include "compile/parse/parser.h"

typedef struct sly_meanings {
    sly_symbol *local[SLY_NAMESPACES], *global[SLY_NAMESPACES];
    int sought[SLY_NAMESPACES]; /* at file scope: 1 more than the parser's `comparisons` then, or 0 */
} sly_meanings;

static const sly_program_unit *owner_of(const sly_parser *in, const sly_spelling *spelling)
{
    const sly_program_unit *owner = &in->program->own;
    while (!owner->unit || owner->unit->arena != spelling->arena)
        owner = owner->next;
    return owner;
}

bool sly_host_has(const sly_parser *in, int flag)
{
    const sly_program_unit *const owner = owner_of(in, in->at.token->spelling);
    return (owner->unit->flags | (owner == &in->program->own ? in->module->kernel->flags : 0)) & flag;
}

sly_file_scope *sly_file_scope_of(sly_parser *in, const sly_spelling *spelling)
{
    for (int k = 0; k < in->files.count; k++) {
        sly_file_scope *const file = in->files.items[k];
        if (file->owner->unit->arena == spelling->arena)
            return file;
    }
    sly_file_scope *const file = SLY_NEW(in->arena, sly_file_scope);
    file->owner = owner_of(in, spelling);
    file->meanings = SLY_NEW_ARRAY(in->arena, sly_meanings, spelling->arena->spelling_count);
    file->defined_types = SLY_NEW_ARRAY(in->arena, const sly_ctype *, file->owner->unit->definitions + 1);
    sly_add_item(in->arena, &in->files, file);
    return file;
}

static sly_meanings *meanings_of(sly_parser *in, const sly_spelling *name)
{
    return &sly_file_scope_of(in, name)->meanings[name->number];
}

void sly_open_scope(sly_parser *in)
{
    sly_scope *const scope = SLY_NEW(in->arena, sly_scope);
    scope->outer = in->at.scope;
    scope->outermost = scope->outer ? scope->outer->outermost : scope;
    in->at.scope = scope;
}

void sly_close_scope(sly_parser *in)
{
    for (const sly_symbol *symbol = in->at.scope->last; symbol; symbol = symbol->previous)
        *symbol->slot = symbol->hidden;
    in->at.scope = in->at.scope->outer;
}

sly_symbol *sly_declare(sly_parser *in, const sly_token *name, sly_namespace space, sly_symbol_kind kind)
{
    sly_meanings *const meanings = meanings_of(in, name->spelling);
    sly_symbol *const symbol = SLY_NEW(in->arena, sly_symbol);
    sly_scope *scope = in->at.scope;
    while (scope && scope->outer && space == SLY_LABELS && kind == SLY_SYMBOL_LABEL)
        scope = scope->outer;
    symbol->kind = kind;
    symbol->scope = scope;
    symbol->slot = scope ? &meanings->local[space] : &meanings->global[space];
    symbol->hidden = *symbol->slot;
    *symbol->slot = symbol;
    if (scope) {
        symbol->previous = scope->last;
        scope->last = symbol;
    }
    return symbol;
}

sly_position sly_leave_for(sly_parser *in, const sly_token *token)
{
    const sly_position position = in->at;
    sly_nest(in->arena, token, SLY_TYPES);
    in->at = (sly_position){.token = token};
    return position;
}

void sly_return_to(sly_parser *in, sly_position position)
{
    sly_unnest(in->arena, SLY_TYPES);
    in->at = position;
}

static bool is_in_namespace(const sly_binding *binding, sly_namespace space)
{
    if (binding->kind == SLY_BINDS_RECORD)
        return space == SLY_ORDINARY_NAMES || space == SLY_TAGS;
    return binding->kind == SLY_BINDS_TAG ? space == SLY_TAGS : space == SLY_ORDINARY_NAMES;
}

/* The program's own definition hides the prelude's, and one with a value is better than one without. Of equals the
 * first counts, as a typedef may be repeated in terms of itself. */
static int worth_of(const sly_binding *binding)
{
    if (binding->kind == SLY_BINDS_PROTOTYPE)
        return 1;
    if (binding->in_prelude)
        return 2;
    return binding->kind == SLY_BINDS_DATA && !binding->has_value ? 3 : 4;
}

static bool is_sure_function(const sly_binding *binding)
{
    return binding->kind == SLY_BINDS_FUNCTION && !binding->in_prelude && !binding->first->doubt;
}

static const sly_binding *best_binding(sly_parser *in, const sly_spelling *name, sly_namespace space)
{
    const sly_binding *best = NULL;
    for (const sly_binding *binding = name->bindings; binding; binding = binding->next) {
        sly_step(in->arena, 1);
        if (best && is_in_namespace(binding, space) && is_sure_function(best) && is_sure_function(binding))
            sly_refuse_doubled(in, in->at.token, name->text, binding, best);
        if (is_in_namespace(binding, space) && (!best || worth_of(binding) >= worth_of(best)))
            best = binding;
    }
    return best;
}

static void parse_binding(sly_parser *in, const sly_spelling *name, const sly_binding *binding, sly_symbol **slot)
{
    if (binding->kind == SLY_BINDS_ENUMERATOR) {
        (void)sly_type_defined_at(in, binding->first);
    } else if (binding->kind == SLY_BINDS_TAG || binding->kind == SLY_BINDS_RECORD) {
        const sly_ctype *const type = sly_type_defined_at(in, binding->first);
        *slot = SLY_NEW(in->arena, sly_symbol);
        **slot = (sly_symbol){SLY_SYMBOL_TYPE, .type = type};
    } else if (binding->kind != SLY_BINDS_KERNEL) {
        sly_parse_file_declaration(in, name, binding);
    }
}

sly_symbol *sly_look_up(sly_parser *in, const sly_spelling *name, sly_namespace space)
{
    sly_meanings *const meanings = meanings_of(in, name);
    sly_symbol *const local = meanings->local[space];
    if (local && in->at.scope && local->scope->outermost == in->at.scope->outermost &&
        (local->kind != SLY_SYMBOL_EXTERNAL || space != SLY_ORDINARY_NAMES))
        return local;
    /* Comparing a struct parses its members early, which may need a name whose declaration is being parsed. */
    if (!meanings->global[space] && meanings->sought[space] != in->comparisons + 1) {
        const sly_binding *const binding = best_binding(in, name, space);
        meanings->sought[space] = in->comparisons + 1;
        if (binding)
            parse_binding(in, name, binding, &meanings->global[space]);
    }
    if (!meanings->global[space] && local && local->kind == SLY_SYMBOL_EXTERNAL && !name->bindings) {
        const sly_symbol *const linked = sly_link(in, in->at.token, name);
        if (linked)
            *(meanings->global[space] = SLY_NEW(in->arena, sly_symbol)) = *linked;
    }
    return meanings->global[space];
}

bool sly_is_typedef_name(sly_parser *in, const sly_token *token)
{
    const sly_symbol *const symbol =
        sly_is_identifier(token) ? sly_look_up(in, token->spelling, SLY_ORDINARY_NAMES) : NULL;
    return symbol && symbol->kind == SLY_SYMBOL_TYPE;
}

sly_function *sly_find_function(sly_parser *in, const char *name)
{
    const sly_spelling *const spelling = sly_find_spelling(in->at.token->spelling->arena, name);
    if (!spelling)
        return NULL;
    const sly_position position = sly_leave_for(in, in->at.token);
    const sly_symbol *const symbol = sly_look_up(in, spelling, SLY_ORDINARY_NAMES);
    sly_return_to(in, position);
    return symbol && symbol->kind == SLY_SYMBOL_FUNCTION ? symbol->function : NULL;
}
