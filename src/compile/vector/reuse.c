/* Scalars and loads that have been computed on every way to the current point. A C compiler would find most of them
 * too, but the generator gains by knowing that two addresses are the same. */
#include "compile/vector/generator.h"

enum { MOST_SEARCHED = 200 };

typedef struct sly_available {
    const char *expression;
    const sly_value *value;
    int count; /* with the earlier ones */
    const struct sly_available *earlier;
} sly_available;

/* Lines that fill in an earlier place have other things before them. */
static bool is_at_end(const sly_generator *gen)
{
    return gen->now.line->next == NULL;
}

const sly_value *sly_recall(const sly_generator *gen, const char *expression)
{
    const sly_available *known = is_at_end(gen) ? gen->now.available : NULL;
    for (int searched = 0; known && searched < MOST_SEARCHED; known = known->earlier, searched++)
        if (strcmp(known->expression, expression) == 0)
            return known->value;
    return NULL;
}

static int count_of(const sly_available *list)
{
    return list ? list->count : 0;
}

const sly_value *sly_remember(sly_generator *gen, const char *expression, const sly_value *value)
{
    if (is_at_end(gen)) {
        sly_available *const known = SLY_NEW(gen->arena, sly_available);
        *known = (sly_available){expression, value, count_of(gen->now.available) + 1, gen->now.available};
        gen->now.available = known;
    }
    return value;
}

const sly_available *sly_available_in_both(const sly_available *a, const sly_available *b)
{
    while (a != b) {
        if (count_of(a) >= count_of(b))
            a = a->earlier;
        else
            b = b->earlier;
    }
    return a;
}

sly_value *sly_pure_uniform(sly_generator *gen, sly_number type, sly_limits limits, const char *expression)
{
    const char *const key = SLY_TEXT(gen, "%s %s", sly_type_name(type), expression);
    const sly_value *const known = sly_recall(gen, key);
    sly_value *const value =
        sly_copy_value(gen, known ? known : sly_remember(gen, key, sly_new_uniform(gen, type, limits, expression)));
    value->limits = limits;
    return value;
}

void sly_forget_memory(sly_generator *gen)
{
    gen->now.memory = ++gen->serial;
    gen->now.stores = NULL;
}

void sly_close_brace(sly_generator *gen)
{
    sly_add_line(gen, "}");
    gen->now.available = NULL;
    sly_forget_memory(gen);
}
