/* Random numbers and text. */
#include "generator.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct text {
    struct text *next;
    char letters[];
} text;

/* SplitMix64. */
uint64_t random_bits(generator *g)
{
    uint64_t bits = g->random += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

int below(generator *g, int limit)
{
    return limit > 1 ? (int)(random_bits(g) % (uint64_t)limit) : 0;
}

bool one_in(generator *g, int times)
{
    return below(g, times) == 0;
}

const char *format(generator *g, const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    const size_t size = (size_t)vsnprintf(NULL, 0, pattern, arguments) + 1;
    va_end(arguments);
    text *const made = malloc(sizeof *made + size);
    if (!made)
        abort();
    va_start(arguments, pattern);
    (void)vsnprintf(made->letters, size, pattern, arguments);
    va_end(arguments);
    made->next = g->texts;
    g->texts = made;
    return made->letters;
}

void free_texts(generator *g)
{
    while (g->texts) {
        text *const first = g->texts;
        g->texts = first->next;
        free(first);
    }
}

void line(const generator *g, const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    printf("%*s", 4 * g->indent, "");
    vprintf(pattern, arguments);
    putchar('\n');
    va_end(arguments);
}

const char *new_name(generator *g, const char *prefix)
{
    return format(g, "%s%d_%ld", prefix, g->names++, g->seed);
}
