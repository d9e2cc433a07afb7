/* The memory and the budgets of one run of the compiler.
 *
 * Everything that the compiler makes belongs to an arena, so on an error it states the cause and jumps back to where
 * the arena was opened. No text can make it run away: its memory, its steps and its recursion have limits
 * (docs/limits.md).
 */
#ifndef SLY_COMPILE_ARENA_H
#define SLY_COMPILE_ARENA_H

#include "base/text.h"

#include <setjmp.h>

struct sly_token;

enum {
    SLY_MAX_NESTING = 200,
    SLY_MAX_CHAIN = 4000 /* of operators in an expression, or of `else if`s, which nest without brackets */
};

/* What nests. Each has the limit to itself. */
typedef enum sly_nesting {
    SLY_INCLUDES,
    SLY_CONDITIONALS,
    SLY_OPERANDS,
    SLY_MACROS,
    SLY_STATEMENTS,
    SLY_CALLS,
    SLY_TYPES,
    SLY_NESTINGS
} sly_nesting;

typedef struct sly_arena {
    jmp_buf escape;
    sley_status status;
    bool found_mistake; /* the refusal holds for the CPU too */
    int nesting[SLY_NESTINGS];
    struct sly_slab *slabs;
    size_t bytes, steps; /* spent so far */

    struct sly_spelling **buckets; /* see sly_intern */
    size_t bucket_count, spelling_count;
} sly_arena;

/* Zeroed. */
void *sly_allocate_in(sly_arena *arena, size_t size);
#define SLY_NEW(arena, T) ((T *)sly_allocate_in(arena, sizeof(T)))
#define SLY_NEW_ARRAY(arena, T, count) ((T *)sly_allocate_in(arena, (size_t)(count) * sizeof(T)))

SLY_PRINTF(2, 3) const char *sly_format_in(sly_arena *arena, const char *format, ...);

/* A growing list of pointers. */
typedef struct sly_list {
    void **items;
    int count, capacity;
} sly_list;

void sly_add_item(sly_arena *arena, sly_list *list, void *item);

/* Frees the arena itself too, which came from calloc. Accepts NULL. */
void sly_free_arena(sly_arena *arena);

/* For what a GPU can't run. `where` may be NULL. */
SLY_PRINTF(3, 4) _Noreturn void sly_refuse(sly_arena *arena, const struct sly_token *where, const char *format, ...);

/* For what is wrong on every device, though the host compiler let it pass. */
SLY_PRINTF(3, 4)
_Noreturn void sly_refuse_everywhere(sly_arena *arena, const struct sly_token *where, const char *format, ...);

/* For what only this device lacks. */
SLY_PRINTF(3, 4)
_Noreturn void sly_refuse_feature(sly_arena *arena, const struct sly_token *where, const char *format, ...);

_Noreturn void sly_run_out_of_memory(sly_arena *arena);

/* Bounds recursion. Each call is matched by one of sly_unnest. */
void sly_nest(sly_arena *arena, const struct sly_token *where, sly_nesting what);

static inline void sly_unnest(sly_arena *arena, sly_nesting what)
{
    arena->nesting[what]--;
}

/* Bounds time. Every search that is made for each of many things, and allocates nothing, counts its steps here. */
void sly_step(sly_arena *arena, size_t steps);

/* Counts bytes that live elsewhere against the limit of memory. */
void sly_spend(sly_arena *arena, size_t bytes);

/* Whether it was refused for its memory or its steps. */
bool sly_is_spent(const sly_arena *arena);

#endif
