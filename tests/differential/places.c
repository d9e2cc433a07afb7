/* Lvalues and pointers. */
#include "generator.h"

void add_variable(generator *g, place variable)
{
    if (g->variable_count < MOST_VARIABLES)
        g->variables[g->variable_count++] = variable;
}

static const char *subscript(generator *g, int count, bool is_stable)
{
    if (one_in(g, 2))
        return format(g, "%d", below(g, count));
    if (g->has_tick && one_in(g, 4)) {
        g->has_tick = false;
        return format(g, "tick++ %% %d", count);
    }
    const value index = is_stable || one_in(g, 2) ? stable_value(g) : pure_value(g, 0);
    return format(g, index.rank >= FLOAT ? "(unsigned)whole(%s) %% %d" : "(unsigned)%s %% %d", index.text, count);
}

place part_of(generator *g, place whole, bool is_stable)
{
    const type *const outer = whole.type;
    place part = {.is_const = whole.is_const, .has_no_address = whole.has_no_address};
    if (outer->element) {
        const char *const index = subscript(g, outer->count, is_stable);
        part.type = outer->element;
        part.text = format(g, !whole.has_no_address && one_in(g, 4) ? "(*(%s + %s))" : "%s[%s]", whole.text, index);
    } else {
        const int number = below(g, outer->count);
        part.type = outer->members[number];
        part.text = format(g, "%s.m%d", whole.text, number);
        part.has_no_address |= outer->is_union || outer->is_packed || part.type->is_bit_field;
    }
    return part;
}

static bool holds(const type *whole, const type *wanted)
{
    bool found = !wanted || whole == wanted || (whole->element && holds(whole->element, wanted));
    for (int k = 0; !whole->element && k < whole->count; k++)
        found |= holds(whole->members[k], wanted);
    return found;
}

place find_place(generator *g, wish wanted)
{
    enum { ATTEMPTS = 40 };
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        place found = g->variables[below(g, wanted.before ? wanted.before : g->variable_count)];
        if ((found.is_const && wanted.to_write) || !holds(found.type, wanted.type))
            continue;
        while (found.type != wanted.type && found.type->count > 0)
            found = part_of(g, found, wanted.is_stable);
        if ((!wanted.type || found.type == wanted.type) && !(found.has_no_address && wanted.to_address))
            return found;
    }
    return (place){0};
}

/* A choice between two may be between address spaces. */
const char *find_pointer(generator *g, wish wanted)
{
    wanted.to_address = true;
    const place first = find_place(g, wanted), second = find_place(g, wanted);
    if (!first.text || !second.text || one_in(g, 2))
        return first.text ? format(g, "&%s", first.text) : NULL;
    const char *const condition = stable_value(g).text;
    if (one_in(g, 2))
        return format(g, "(%s & 1 ? &%s : &%s)", condition, first.text, second.text);
    return format(g, "(%s *)either(%s, &%s, &%s)", wanted.type->name, condition, first.text, second.text);
}
