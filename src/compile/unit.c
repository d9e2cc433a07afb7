#include "compile/unit.h"

#include "base/os/lock.h"
#include "base/os/process.h"
#include "base/util.h"
#include "compile/parse/outline.h"
#include "compile/parse/prelude.h"
#include "compile/preprocess/fragments.h"
#include "compile/preprocess/preprocess.h"

enum { KEPT_UNITS = 8, MOST_KEPT_MEBIBYTES = 32 };

static sly_mutex lock;
static sly_unit *kept[KEPT_UNITS]; /* the latest first */

static void add_string(sly_text *key, const char *string)
{
    sly_text_add_bytes(key, string ? string : "\1", string ? strlen(string) + 1 : 2);
}

/* All that the fragments say. Their address would not do, as another library may be loaded there. */
static void write_key(sly_text *key, const sley_fragment_ *fragment, const char *macros)
{
    add_string(key, macros);
    for (; fragment; fragment = fragment->next) {
        const int numbers[] = {fragment->kind,  fragment->order,   fragment->depth,       fragment->line,
                               fragment->flags, fragment->packing, sly_is_stale(fragment)};
        sly_text_add_bytes(key, numbers, sizeof numbers);
        add_string(key, fragment->file);
        add_string(key, fragment->text);
        add_string(key, fragment->macros);
        add_string(key, fragment->expanded);
        add_string(key, fragment->path);
        for (int k = 0, count = sly_count_imports(fragment); k < count; k++)
            add_string(key, fragment->values[k]);
    }
}

/* Returns the optional parts of the prelude that the program needs. It is outlined only if it has them. */
static unsigned read_with(sly_unit *unit, const sley_fragment_ *fragments, const char *macros, bool locate,
                          unsigned parts)
{
    sly_arena *const arena = unit->arena;
    if (setjmp(arena->escape) != 0)
        return 0;
    unit->definitions = 0;
    sly_read_prelude(arena, parts, &unit->definitions);
    sly_token *const program = sly_preprocess(arena, fragments, macros, locate);
    const unsigned needed = parts ? parts : sly_prelude_parts_for(program);
    if (needed == parts)
        sly_outline(arena, program, false, &unit->definitions);
    return needed;
}

static sley_status read_unit(sly_unit *unit, const sley_fragment_ *fragments, const char *macros, bool locate)
{
    unit->flags = fragments ? fragments->flags : 0;
    if (!(unit->arena = calloc(1, sizeof *unit->arena)))
        return sly_out_of_memory();
    const unsigned parts = read_with(unit, fragments, macros, locate, 0);
    if (parts) {
        sly_free_arena(unit->arena);
        if (!(unit->arena = calloc(1, sizeof *unit->arena)))
            return sly_out_of_memory();
        (void)read_with(unit, fragments, macros, locate, parts);
    }
    return unit->arena->status;
}

static void free_unit(sly_unit *unit)
{
    sly_free_arena(unit->arena);
    sly_text_free(&unit->key);
    free(unit);
}

void sly_release_unit(sly_unit *unit)
{
    if (unit && __atomic_sub_fetch(&unit->references, 1, __ATOMIC_ACQ_REL) == 0)
        free_unit(unit);
}

static sly_unit *find_kept(const sly_text *key)
{
    sly_unit *found = NULL;
    sly_lock_mutex(&lock);
    for (int k = 0; !found && k < KEPT_UNITS && kept[k]; k++)
        if (kept[k]->key.size == key->size && memcmp(kept[k]->key.data, key->data, key->size) == 0)
            found = kept[k];
    if (found)
        __atomic_add_fetch(&found->references, 1, __ATOMIC_RELAXED);
    sly_unlock_mutex(&lock);
    return found;
}

static void keep(sly_unit *unit)
{
    unit->references++;
    sly_lock_mutex(&lock);
    sly_unit *const oldest = kept[KEPT_UNITS - 1];
    memmove(kept + 1, kept, (KEPT_UNITS - 1) * sizeof(sly_unit *));
    kept[0] = unit;
    sly_unlock_mutex(&lock);
    sly_release_unit(oldest);
}

static void lock_units(void)
{
    sly_lock_mutex(&lock);
}

static void unlock_units(void)
{
    sly_unlock_mutex(&lock);
}

void sly_watch_units_for_fork(void)
{
    sly_at_fork(lock_units, unlock_units, unlock_units);
}

sley_status sly_acquire_unit(const sley_fragment_ *fragments, const char *macros, bool locate, sly_unit **unit,
                             bool *is_spent)
{
    sly_unit *const made = calloc(1, sizeof *made);
    *unit = NULL;
    if (!made)
        return sly_out_of_memory();
    if (!locate)
        write_key(&made->key, fragments, macros);
    sley_status status = sly_text_status(&made->key);
    if (status == SLEY_OK && made->key.size > 0)
        *unit = find_kept(&made->key);
    if (status == SLEY_OK && !*unit)
        status = read_unit(made, fragments, macros, locate);
    *is_spent = made->arena && sly_is_spent(made->arena);
    if (!made->arena || status != SLEY_OK) {
        free_unit(made);
        return status;
    }
    made->references = 1;
    if (made->key.size > 0 && made->arena->bytes <= MOST_KEPT_MEBIBYTES * SLY_MIB)
        keep(made);
    *unit = made;
    return SLEY_OK;
}
