#include "runtime/memory/pool.h"

#include "base/os/memory.h"
#include "base/profile/profile.h"
#include "base/util.h"

enum { BIN_BITS = 3, SMALLEST = 256 };

/* Eight bins for each doubling of the size. */
static int bin_of(sley_index bytes)
{
    const int log = sly_log2(bytes);
    return (log << BIN_BITS) + (int)(bytes >> (log - BIN_BITS)) % (1 << BIN_BITS);
}

/* A small block fills its bin's size, so that any in the bin will do. A large one wastes less than a GPU page. */
static sley_index rounded(sley_index bytes)
{
    bytes = sly_round_up(bytes, SMALLEST);
    return sly_round_up(bytes, sly_min((sley_index)1 << (sly_log2(bytes) - BIN_BITS), 2 * SLY_MIB));
}

void sly_pool_init(sly_pool *pool, const char *device, const sly_backend *backend, const sly_device_facts *facts)
{
    *pool = (sly_pool){device, backend, facts, .lock = PTHREAD_MUTEX_INITIALIZER};
}

static void note_use(const sly_pool *pool, sley_index change)
{
    if (sly_is_profiling() && change != 0)
        sly_note_memory(pool->device, change);
}

static sly_block *take_held(sly_pool *pool, const sly_queue *user, sley_index bytes)
{
    pthread_mutex_lock(&pool->lock);
    sly_block **link = &pool->bins[bin_of(bytes)];
    while (*link && ((*link)->bytes < bytes || sly_is_busy_elsewhere(*link, user)))
        link = &(*link)->next;
    sly_block *const block = *link;
    if (block) {
        *link = block->next;
        pool->held -= block->bytes;
    }
    pthread_mutex_unlock(&pool->lock);
    return block;
}

sley_status sly_pool_take(sly_pool *pool, const sly_queue *user, sley_index bytes, sly_block **block)
{
    bytes = rounded(bytes);
    *block = take_held(pool, user, bytes);
    if (*block) {
        note_use(pool, (*block)->bytes);
        return SLEY_OK;
    }

    sly_block *const fresh = malloc(sizeof *fresh);
    if (!fresh)
        return sly_out_of_memory();
    *fresh = (sly_block){.bytes = bytes};
    sley_status status = pool->backend->allocate(pool->facts->state, bytes, &fresh->memory);
    if (status == SLEY_ERROR_MEMORY) {
        sly_pool_trim(pool);
        status = pool->backend->allocate(pool->facts->state, bytes, &fresh->memory);
    }
    if (status == SLEY_OK)
        *block = fresh;
    else
        free(fresh);
    note_use(pool, status == SLEY_OK ? bytes : 0);
    return status;
}

sley_status sly_pool_resize(sly_pool *pool, sly_block *block, sley_index bytes)
{
    if (!block || !pool->backend->resize)
        return SLEY_ERROR_UNSUPPORTED;
    const sley_index before = block->bytes;
    sley_status status = pool->backend->resize(pool->facts->state, &block->memory, &block->bytes, rounded(bytes));
    if (status == SLEY_ERROR_MEMORY) {
        sly_pool_trim(pool);
        status = pool->backend->resize(pool->facts->state, &block->memory, &block->bytes, rounded(bytes));
    }
    note_use(pool, block->bytes - before);
    return status;
}

static void release(const sly_pool *pool, sly_block *block)
{
    pool->backend->release(pool->facts->state, block->memory, block->bytes);
    sly_free_block(block);
}

static void release_held(sly_pool *pool)
{
    for (int bin = 0; pool->held > 0 && bin < SLY_POOL_BINS; bin++) {
        while (pool->bins[bin]) {
            sly_block *const block = pool->bins[bin];
            pool->bins[bin] = block->next;
            pool->held -= block->bytes;
            release(pool, block);
        }
    }
}

/* A program may lower its own cap at any time. Asking costs nothing beside the use of a large block. */
static sley_index limit_for(const sly_pool *pool, const sly_block *block)
{
    if (!pool->backend->is_host || block->bytes < 2 * SLY_MIB)
        return pool->facts->pool_limit;
    return sly_min(pool->facts->pool_limit, sly_address_space_cap() / SLY_HOST_POOL_FRACTION);
}

void sly_pool_give(sly_pool *pool, sly_block *block)
{
    if (!block)
        return;
    note_use(pool, -block->bytes);
    const sley_index limit = limit_for(pool, block);
    if (block->bytes > limit) {
        release(pool, block);
        return;
    }
    pthread_mutex_lock(&pool->lock);
    if (pool->held + block->bytes > limit)
        release_held(pool); /* the sizes in use have changed, so the newest block is the one to keep */
    sly_block **const bin = &pool->bins[bin_of(block->bytes)];
    block->next = *bin;
    *bin = block;
    pool->held += block->bytes;
    pthread_mutex_unlock(&pool->lock);
}

void sly_pool_trim(sly_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    release_held(pool);
    pthread_mutex_unlock(&pool->lock);
}
