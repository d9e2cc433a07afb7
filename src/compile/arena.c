#include "compile/arena.h"

#include "base/util.h"
#include "compile/preprocess/token.h"

#include <stdarg.h>
#include <stdio.h>

enum { SLAB_SIZE = 1 << 16, MAX_MEBIBYTES = 512, MAX_STEPS = 200 * 1000 * 1000 };

typedef struct sly_slab {
    struct sly_slab *next;
    size_t used, size;
    _Alignas(max_align_t) char bytes[];
} sly_slab;

void sly_spend(sly_arena *arena, size_t bytes)
{
    arena->bytes += bytes;
    if (arena->bytes > MAX_MEBIBYTES * SLY_MIB)
        sly_refuse(arena, NULL, "the device code expands to more than the limit of %d MiB", MAX_MEBIBYTES);
}

void sly_step(sly_arena *arena, size_t steps)
{
    arena->steps += steps;
    if (arena->steps > MAX_STEPS)
        sly_refuse(arena, NULL, "reading the device code takes more than the limit of %d million steps",
                   MAX_STEPS / 1000000);
}

bool sly_is_spent(const sly_arena *arena)
{
    return arena->bytes > MAX_MEBIBYTES * SLY_MIB || arena->steps > MAX_STEPS;
}

void sly_run_out_of_memory(sly_arena *arena)
{
    arena->status = sly_out_of_memory();
    longjmp(arena->escape, 1);
}

void *sly_allocate_in(sly_arena *arena, size_t size)
{
    const size_t alignment = _Alignof(max_align_t);
    size = (size + alignment - 1) & ~(alignment - 1);
    if (!arena->slabs || size > arena->slabs->size - arena->slabs->used) {
        const size_t room = size > SLAB_SIZE ? size : SLAB_SIZE;
        sly_spend(arena, room);
        sly_slab *const slab = calloc(1, sizeof *slab + room);
        if (!slab)
            sly_run_out_of_memory(arena);
        slab->next = arena->slabs;
        slab->size = room;
        arena->slabs = slab;
    }
    arena->slabs->used += size;
    return arena->slabs->bytes + arena->slabs->used - size;
}

const char *sly_format_in(sly_arena *arena, const char *format, ...)
{
    char usual[256];
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(usual, sizeof usual, format, arguments) + 1;
    va_end(arguments);

    char *const text = sly_allocate_in(arena, size);
    if (size <= sizeof usual)
        return memcpy(text, usual, size);
    va_start(arguments, format);
    (void)vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void sly_add_item(sly_arena *arena, sly_list *list, void *item)
{
    if (list->count == list->capacity) {
        list->capacity = list->capacity ? 2 * list->capacity : 4;
        void **const items = SLY_NEW_ARRAY(arena, void *, list->capacity);
        for (int k = 0; k < list->count; k++)
            items[k] = list->items[k];
        list->items = items;
    }
    list->items[list->count++] = item;
}

void sly_free_arena(sly_arena *arena)
{
    if (!arena)
        return;
    for (sly_slab *slab = arena->slabs, *next; slab; slab = next) {
        next = slab->next;
        free(slab);
    }
    free(arena);
}

/* As gcc has it: the place, the reason, the source line and a caret. A long line is cut to the part around the token.
 */
static void state_cause(const sly_token *where, const char *reason)
{
    enum { REACH = 60 };
    const char *const at = where->line_start + where->column - 1;
    const char *first = where->column > REACH ? at - REACH : where->line_start;
    while (first < at && (*first == ' ' || *first == '\t' || sly_continues_character(*first)))
        first++;
    const char *end = at;
    while (!sly_ends_line(*end) && (end < at + REACH || sly_continues_character(*end)))
        end++;
    int indent = 0;
    for (const char *byte = first; byte < at; byte++)
        indent += !sly_continues_character(*byte);

    char column[16] = "";
    if (!where->is_unplaced)
        (void)snprintf(column, sizeof column, ":%d", where->column);
    sly_set_cause("%s:%d%s: error: %s\n    %.*s\n    %*s^", where->file, where->line, column, reason,
                  (int)(end - first), first, indent, "");
}

SLY_PRINTF(2, 0) static void explain(const sly_token *where, const char *format, va_list arguments)
{
    char reason[SLY_MESSAGE_SIZE / 2];
    (void)vsnprintf(reason, sizeof reason, format, arguments);
    if (where)
        state_cause(where, reason);
    else
        sly_set_cause("%s", reason);
}

void sly_refuse(sly_arena *arena, const sly_token *where, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    explain(where, format, arguments);
    va_end(arguments);
    arena->status = SLEY_ERROR_COMPILE;
    longjmp(arena->escape, 1);
}

void sly_refuse_everywhere(sly_arena *arena, const sly_token *where, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    explain(where, format, arguments);
    va_end(arguments);
    arena->status = SLEY_ERROR_COMPILE;
    arena->found_mistake = true;
    longjmp(arena->escape, 1);
}

void sly_refuse_feature(sly_arena *arena, const sly_token *where, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    explain(where, format, arguments);
    va_end(arguments);
    arena->status = SLEY_ERROR_UNSUPPORTED;
    longjmp(arena->escape, 1);
}

void sly_nest(sly_arena *arena, const sly_token *where, sly_nesting what)
{
    static const char *const names[SLY_NESTINGS] = {
        [SLY_INCLUDES] = "includes",        [SLY_CONDITIONALS] = "conditionals", [SLY_OPERANDS] = "operands",
        [SLY_MACROS] = "macros' arguments", [SLY_STATEMENTS] = "statements",     [SLY_CALLS] = "calls",
        [SLY_TYPES] = "declarations"};
    if (++arena->nesting[what] > SLY_MAX_NESTING)
        sly_refuse(arena, where, "%s nest deeper than the limit of %d", names[what], SLY_MAX_NESTING);
}
