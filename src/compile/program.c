#include "compile/program.h"

#include "base/os/lock.h"
#include "base/os/process.h"
#include "compile/facts.h"

#include <stdlib.h>
#include <string.h>

/* While it is held, no registered unit is unloaded. */
static sly_mutex lock;
static sley_unit_ *registered;

static void lock_registry(void)
{
    sly_lock_mutex(&lock);
}

static void unlock_registry(void)
{
    sly_unlock_mutex(&lock);
}

/* The cache of units has a lock that is taken inside this one. So its handlers are installed first. */
__attribute__((constructor)) static void watch_for_fork(void)
{
    sly_watch_units_for_fork();
    sly_at_fork(lock_registry, unlock_registry, unlock_registry);
}

void sley_register_unit_(sley_unit_ *unit)
{
    lock_registry();
    if (!unit->link) {
        unit->next = registered;
        unit->link = &registered;
        if (registered)
            registered->link = &unit->next;
        registered = unit;
    }
    unlock_registry();
}

void sley_unregister_unit_(sley_unit_ *unit)
{
    lock_registry();
    if (unit->link) {
        *unit->link = unit->next;
        if (unit->next)
            unit->next->link = unit->link;
        unit->link = NULL;
    }
    unlock_registry();
}

static const sley_fragment_ *fragments_of(const sley_unit_ *unit)
{
    return __atomic_load_n(unit->fragments, __ATOMIC_ACQUIRE);
}

static bool mentions(const sley_fragment_ *fragment, const char *name)
{
    while (fragment && !strstr(fragment->text, name) && !(fragment->expanded && strstr(fragment->expanded, name)))
        fragment = fragment->next;
    return fragment != NULL;
}

bool sly_may_mention(const sley_kernel_ *kernel, const char *name)
{
    bool found = mentions(*kernel->fragments, name);
    lock_registry();
    for (const sley_unit_ *unit = registered; unit && !found; unit = unit->next)
        found = mentions(fragments_of(unit), name);
    unlock_registry();
    return found;
}

sley_status sly_open_program(sly_program *program, const sley_kernel_ *kernel, bool locate, bool *is_spent)
{
    const sley_fragment_ *const fragments = *kernel->fragments;
    *program = (sly_program){
        .own = {.address = kernel->fragments, .is_listed = fragments && fragments->flags & SLEY_KERNEL_IS_LISTED_},
        .locate = locate};
    return sly_acquire_unit(fragments, kernel->macros, locate, &program->own.unit, is_spent);
}

static sley_status add_unit(sly_program *program, const sley_unit_ *source)
{
    sly_program_unit *last = &program->own;
    while (last->address != source->fragments && last->next)
        last = last->next;
    if (last->address == source->fragments)
        return SLEY_OK;
    sly_program_unit *const added = last->next = calloc(1, sizeof *added);
    if (!added)
        return sly_out_of_memory();
    const sley_fragment_ *const fragments = fragments_of(source);
    added->address = source->fragments;
    added->is_listed = fragments->flags & SLEY_KERNEL_IS_LISTED_;
    const sley_status status = sly_acquire_unit(fragments, NULL, program->locate, &added->unit, &(bool){false});
    if (status == SLEY_OK || status == SLEY_ERROR_MEMORY)
        return status;
    added->failure = strdup(sly_cause());
    return added->failure ? SLEY_OK : sly_out_of_memory();
}

sley_status sly_add_units(sly_program *program, const char *name)
{
    sley_status status = SLEY_OK;
    lock_registry();
    for (const sley_unit_ *unit = registered; unit && status == SLEY_OK; unit = unit->next)
        if (!name || mentions(fragments_of(unit), name))
            status = add_unit(program, unit);
    unlock_registry();
    return status;
}

void sly_close_program(sly_program *program)
{
    sly_release_unit(program->own.unit);
    for (sly_program_unit *other = program->own.next, *next; other; other = next) {
        next = other->next;
        sly_release_unit(other->unit);
        free(other->failure);
        free(other);
    }
}
