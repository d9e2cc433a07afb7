/* Links device code as the host's linkers link the same functions and constants: first within the executable or library
 * that uses a name, and then as the dynamic linker has bound it. */
#include "base/os/module.h"
#include "compile/parse/parser.h"

/* Whether the word is among the declaration's specifiers, or in an attribute there. */
static bool is_declared(const sly_binding *binding, const char *words)
{
    for (const sly_token *token = binding->first; !sly_is_end(token) && !sly_is_among(token, "* ( [ = , ;");
         token = sly_after(token)) {
        if (sly_is_among(token, words))
            return true;
        if (!token->spelling->is_keyword || !sly_is(token->next, "("))
            continue;
        token = token->next;
        for (const sly_token *inside = token; inside != token->partner; inside = inside->next)
            if (sly_is_among(inside, words))
                return true;
    }
    return false;
}

typedef struct definition {
    const sly_program_unit *owner;
    const sly_spelling *name;
    const sly_binding *binding;
    bool is_weak;
} definition;

/* What C's rules say of all a unit's declarations of one name. */
typedef struct linkage {
    const sly_binding *definition;
    bool is_static, is_weak, is_external;
} linkage;

static linkage linkage_of(const sly_unit *unit, const sly_spelling *name)
{
    const bool is_cplusplus = unit->flags & SLEY_KERNEL_IS_CPLUSPLUS_;
    linkage found = {0};
    for (const sly_binding *binding = name ? name->bindings : NULL; binding; binding = binding->next) {
        const bool is_data = binding->kind == SLY_BINDS_DATA;
        if (binding->in_prelude || binding->kind > SLY_BINDS_FUNCTION)
            continue;
        if (binding->kind == SLY_BINDS_FUNCTION || binding->has_value)
            found.definition = binding;
        found.is_static |= is_declared(binding, "static sley_inline typedef");
        found.is_weak |= is_declared(binding, "weak __weak__");
        found.is_external |=
            is_declared(binding, "extern") || (is_data ? !is_cplusplus : !is_declared(binding, "inline"));
    }
    return found;
}

static void add_units(sly_parser *in, const char *name)
{
    if (sly_add_units(in->program, name) != SLEY_OK)
        sly_run_out_of_memory(in->arena);
}

static sly_list find_definitions(sly_parser *in, const char *text)
{
    sly_list found = {0};
    for (const sly_program_unit *owner = &in->program->own; owner; owner = owner->next) {
        const sly_spelling *const name = owner->unit ? sly_find_spelling(owner->unit->arena, text) : NULL;
        const linkage there = name ? linkage_of(owner->unit, name) : (linkage){0};
        sly_step(in->arena, 1);
        if (there.definition && there.is_external && !there.is_static) {
            definition *const one = SLY_NEW(in->arena, definition);
            *one = (definition){owner, name, there.definition, there.is_weak};
            sly_add_item(in->arena, &found, one);
        }
    }
    return found;
}

/* A name that macros paste together is in no text. */
static sly_list search(sly_parser *in, const char *name)
{
    add_units(in, name);
    const sly_list found = find_definitions(in, name);
    if (found.count > 0)
        return found;
    add_units(in, NULL);
    return find_definitions(in, name);
}

static const void *module_of(const sly_program_unit *owner)
{
    return owner->is_listed ? NULL : sly_module_of(owner->address);
}

void sly_refuse_doubled(sly_parser *in, const sly_token *use, const char *name, const sly_binding *first,
                        const sly_binding *second)
{
    sly_refuse(in->arena, use,
               "%s is defined twice in device code, at %s:%d and at %s:%d: rename one, or make it static", name,
               first->first->file, first->first->line, second->first->file, second->first->line);
}

/* `sley check` may be given a header, and also a file that includes it. */
static bool is_same_text(const definition *a, const definition *b)
{
    const sly_token *const first = a->binding->first, *const second = b->binding->first;
    return a->owner->is_listed && first->line == second->line && strcmp(first->file, second->file) == 0;
}

static const definition *choose_in_module(sly_parser *in, const sly_token *use, const sly_list *found,
                                          const void *module)
{
    const definition *chosen = NULL;
    for (int k = 0; k < found->count; k++) {
        const definition *const one = found->items[k];
        if (module_of(one->owner) != module || (chosen && one->is_weak && !chosen->is_weak))
            continue;
        if (chosen && one->is_weak == chosen->is_weak && !is_same_text(chosen, one))
            sly_refuse_doubled(in, use, one->name->text, chosen->binding, one->binding);
        chosen = one;
    }
    return chosen;
}

static const definition *choose(sly_parser *in, const sly_token *use, const sly_program_unit *user,
                                const sly_list *found)
{
    const definition *const first = found->items[0], *const near = choose_in_module(in, use, found, module_of(user));
    const char *const name = first->name->text;
    const bool is_function = first->binding->kind == SLY_BINDS_FUNCTION;
    if (near && is_function && module_of(user) && sly_is_interposed(user->address, name))
        sly_refuse(
            in->arena, use,
            "%s is defined twice, at %s:%d and outside that library, and the host may call either: rename one, or "
            "hide the library's",
            name, near->binding->first->file, near->binding->first->line);
    if (near || user->is_listed)
        return near;
    const void *const bound = sly_find_dynamic_symbol(user->address, name);
    const definition *const far = bound ? choose_in_module(in, use, found, sly_module_of(bound)) : NULL;
    if (far || !bound || is_function || sly_module_of(bound))
        return far;
    if (found->count > 1) /* the executable has a copy of a library's constant, and nothing says of which */
        sly_refuse_doubled(in, use, name, first->binding, ((const definition *)found->items[1])->binding);
    return first;
}

const sly_symbol *sly_link(sly_parser *in, const sly_token *use, const sly_spelling *name)
{
    const sly_program_unit *const user = sly_file_scope_of(in, name)->owner;
    if (linkage_of(user->unit, name).is_static)
        return NULL;
    const sly_list found = search(in, name->text);
    const definition *const chosen = found.count > 0 ? choose(in, use, user, &found) : NULL;
    if (!chosen)
        return NULL;
    const sly_position position = sly_leave_for(in, use);
    const sly_symbol *const symbol = sly_look_up(in, chosen->name, SLY_ORDINARY_NAMES);
    sly_return_to(in, position);
    return symbol;
}

const sly_symbol *sly_find_override(sly_parser *in, const sly_token *use, const sly_spelling *name)
{
    const sly_program_unit *const user = sly_file_scope_of(in, name)->owner;
    const linkage own = linkage_of(user->unit, name);
    if (own.is_static || !own.is_external || !(own.is_weak || user->is_listed))
        return NULL;
    const sly_list found = search(in, name->text);
    const definition *const chosen = choose_in_module(in, use, &found, module_of(user));
    return own.is_weak && chosen && !chosen->is_weak ? sly_link(in, use, name) : NULL;
}

void sly_refuse_undefined(sly_parser *in, const sly_token *use, const char *name)
{
    const sly_list found = find_definitions(in, name);
    if (found.count > 0) {
        const sly_token *const where = ((const definition *)found.items[0])->binding->first;
        sly_refuse(in->arena, use, "the host's %s is not in device code: it is not linked to the one at %s:%d", name,
                   where->file, where->line);
    }
    const sly_program_unit *unread = in->program->own.next;
    while (unread && unread->unit)
        unread = unread->next;
    sly_refuse(in->arena, use,
               "%s is declared, but its definition is not in device code: put that in SLEY_CODE, or its file in "
               "SLEY_EMBED%s%s%s",
               name, in->program->own.is_listed ? ", and give `sley check` that file too" : "",
               unread ? ". It may be in device code that can't be read: " : "", unread ? unread->failure : "");
}

const sly_token *sly_find_undeclared(sly_parser *in, const char *name)
{
    add_units(in, name);
    const sly_list found = find_definitions(in, name);
    return found.count > 0 ? ((const definition *)found.items[0])->binding->first : NULL;
}
