#include "backend/gpu/compiled.h"

#include "runtime/kernel.h"

#include <string.h>

typedef struct sly_compiled {
    const sly_loader *loader;
    sly_variant variant;
    void *function;
    struct sly_compiled *next;
} sly_compiled;

static sley_status translate_once(const sly_launch *launch)
{
    sly_kernel *const state = launch->state;
    sley_status status = SLEY_OK;
    if (atomic_load_explicit(&state->is_translated, memory_order_acquire))
        return status;
    pthread_mutex_lock(&state->lock);
    if (!state->is_translated)
        status = sly_translate(&state->translation, launch->kernel, false);
    state->is_translated = status == SLEY_OK;
    pthread_mutex_unlock(&state->lock);
    return status;
}

static bool find(sly_kernel *state, const sly_loader *loader, const sly_variant *variant, void **function)
{
    const sly_compiled *found = atomic_load_explicit(&state->compiled, memory_order_acquire);
    while (found && (found->loader != loader || memcmp(&found->variant, variant, sizeof *variant) != 0))
        found = found->next;
    *function = found ? found->function : NULL;
    return found != NULL;
}

static sley_status add(const sly_launch *launch, const sly_loader *loader, const sly_variant *variant, void **function)
{
    sly_kernel *const state = launch->state;
    sly_text binary = {0}, entry = {0};
    sly_compiled *const compiled = malloc(sizeof *compiled);
    sly_text_format(&entry, "%s_", launch->kernel->name);

    sley_status status = compiled ? sly_text_status(&entry) : sly_out_of_memory();
    if (status == SLEY_OK)
        status = sly_build_variant(&loader->nvrtc, &binary, launch->kernel, &state->translation, variant);
    if (status == SLEY_OK && loader->load)
        status = loader->load(&binary, entry.data, function);
    if (status == SLEY_OK) {
        *compiled = (sly_compiled){loader, *variant, *function, state->compiled};
        atomic_store_explicit(&state->compiled, compiled, memory_order_release);
    } else {
        free(compiled);
    }
    sly_text_free(&entry);
    sly_text_free(&binary);
    return status;
}

sley_status sly_prepare_launch(const sly_loader *loader, const sly_launch *launch, sly_grid *grid, void **function)
{
    sly_kernel *const state = launch->state;
    sley_status status = translate_once(launch);
    if (status != SLEY_OK)
        return status;
    sly_plan_grid(grid, launch, state->translation.traits);
    if (find(state, loader, &grid->variant, function))
        return SLEY_OK;

    pthread_mutex_lock(&state->lock);
    if (!find(state, loader, &grid->variant, function))
        status = add(launch, loader, &grid->variant, function);
    pthread_mutex_unlock(&state->lock);
    return status;
}
