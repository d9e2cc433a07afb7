#include "backend/gpu/builtin.h"

#include "base/util.h"

#include <limits.h>

typedef struct sly_builtin {
    sly_source_writer *write;
    void *function;
    unsigned most_threads;
    const struct sly_builtin *next;
    char form[];
} sly_builtin;

static const sly_builtin *find(const sly_gpu *gpu, sly_source_writer *write, const void *form, size_t size)
{
    const sly_builtin *known = atomic_load_explicit(&gpu->builtins, memory_order_acquire);
    while (known && (known->write != write || memcmp(known->form, form, size) != 0))
        known = known->next;
    return known;
}

static sly_phrase entry_of(const char *source)
{
    const char *file = source;
    for (const char *at = source; (at = strstr(at, SLY_FILE_START));)
        file = at += strlen(SLY_FILE_START);
    return sly_phrase_of("sley_%.*s_kernel", (int)strcspn(file, "."), file);
}

static sley_status build(sly_gpu *gpu, sly_source_writer *write, const void *form, size_t size)
{
    sly_text source = {0};
    void *function = NULL;
    sly_builtin *const built = malloc(sizeof *built + size);
    sley_status status = built ? write(&source, gpu, form) : sly_out_of_memory();
    if (status == SLEY_OK)
        status = sly_text_status(&source);
    if (status == SLEY_OK)
        status = sly_build(gpu->compiler, &source, entry_of(source.data).text, gpu->backend ? &function : NULL);
    sly_text_free(&source);
    if (status == SLEY_OK) {
        const unsigned most_threads = gpu->threads_for ? gpu->threads_for(gpu, function) : UINT_MAX;
        *built = (sly_builtin){write, function, most_threads, gpu->builtins};
        memcpy(built->form, form, size);
        atomic_store_explicit(&gpu->builtins, built, memory_order_release);
    } else {
        free(built);
    }
    return status;
}

sley_status sly_find_builtin(sly_gpu *gpu, sly_source_writer *write, const void *form, size_t size,
                             sly_builtin_launch *launch)
{
    const sly_builtin *known = find(gpu, write, form, size);
    if (!known) {
        sly_lock_mutex(&gpu->lock);
        const sley_status status = find(gpu, write, form, size) ? SLEY_OK : build(gpu, write, form, size);
        sly_unlock_mutex(&gpu->lock);
        if (!(known = find(gpu, write, form, size)))
            return status;
    }
    launch->function = known->function;
    if (launch->threads > known->most_threads)
        launch->threads = known->most_threads;
    return SLEY_OK;
}

sley_status sly_set_blocks(sly_builtin_launch *launch, const sly_gpu *gpu, sley_index blocks)
{
    if (blocks > gpu->limits.blocks_x)
        return sly_fail(SLEY_ERROR_UNSUPPORTED, "it needs %jd blocks of threads, and a grid on this device has %jd",
                        blocks, gpu->limits.blocks_x);
    launch->blocks = (unsigned)blocks;
    return SLEY_OK;
}

sley_status sly_run_builtin(sly_gpu_queue *queue, sly_builtin_launch *launch, sley_index blocks, const void *params)
{
    const sley_status status = sly_set_blocks(launch, queue->gpu, blocks);
    if (status != SLEY_OK || queue->only_compiles || !queue->gpu->backend)
        return status;
    return queue->gpu->run_builtin(queue, launch, params);
}

sley_status sly_gpu_precompile_copy(void *state, void *to, const void *from, const sly_move *move)
{
    if (sly_is_plain_run(move)) /* the driver copies those */
        return SLEY_OK;
    return sly_gpu_copy(&(sly_gpu_queue){state, .only_compiles = true}, to, from, move);
}

sley_status sly_gpu_precompile_blocks(void *state, void *to, const void *from, const sly_block_move *move)
{
    return sly_gpu_move_blocks(&(sly_gpu_queue){state, .only_compiles = true}, to, from, move);
}
