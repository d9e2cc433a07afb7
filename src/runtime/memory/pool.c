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

/* A small allocation fills its bin's size, so that any in the bin will do. A large one wastes less than a GPU page. */
static sley_index rounded(sley_index bytes)
{
    bytes = sly_round_up(bytes, SMALLEST);
    return sly_round_up(bytes, sly_min((sley_index)1 << (sly_log2(bytes) - BIN_BITS), 2 * SLY_MIB));
}

void sly_pool_init(sly_pool *pool, const char *device, const sly_backend *backend, const sly_device_facts *facts)
{
    *pool = (sly_pool){.device = device, backend, facts};
}

static void note_use(const sly_pool *pool, sley_index change)
{
    if (sly_is_profiling() && change != 0)
        sly_note_memory(pool->device, change);
}

static sly_allocation *take_held(sly_pool *pool, const sly_queue *user, sley_index bytes)
{
    sly_lock_mutex(&pool->lock);
    sly_allocation **link = &pool->bins[bin_of(bytes)];
    while (*link && ((*link)->bytes < bytes || sly_is_busy_elsewhere(*link, user)))
        link = &(*link)->next;
    sly_allocation *const allocation = *link;
    if (allocation) {
        *link = allocation->next;
        pool->held -= allocation->bytes;
    }
    sly_unlock_mutex(&pool->lock);
    return allocation;
}

sley_status sly_pool_take(sly_pool *pool, const sly_queue *user, sley_index bytes, sly_allocation **allocation)
{
    bytes = rounded(bytes);
    *allocation = take_held(pool, user, bytes);
    if (*allocation) {
        note_use(pool, (*allocation)->bytes);
        return SLEY_OK;
    }

    sly_allocation *const fresh = malloc(sizeof *fresh);
    if (!fresh)
        return sly_out_of_memory();
    *fresh = (sly_allocation){.bytes = bytes};
    sley_status status = pool->backend->allocate(pool->facts->state, bytes, &fresh->memory);
    if (status == SLEY_ERROR_MEMORY) {
        sly_pool_trim(pool);
        status = pool->backend->allocate(pool->facts->state, bytes, &fresh->memory);
    }
    if (status == SLEY_OK)
        *allocation = fresh;
    else
        free(fresh);
    note_use(pool, status == SLEY_OK ? bytes : 0);
    return status;
}

sley_status sly_pool_resize(sly_pool *pool, sly_allocation *allocation, sley_index bytes)
{
    if (!allocation || !pool->backend->resize)
        return SLEY_ERROR_UNSUPPORTED;
    const sley_index before = allocation->bytes;
    sley_status status =
        pool->backend->resize(pool->facts->state, &allocation->memory, &allocation->bytes, rounded(bytes));
    if (status == SLEY_ERROR_MEMORY) {
        sly_pool_trim(pool);
        status = pool->backend->resize(pool->facts->state, &allocation->memory, &allocation->bytes, rounded(bytes));
    }
    note_use(pool, allocation->bytes - before);
    return status;
}

static void release(const sly_pool *pool, sly_allocation *allocation)
{
    pool->backend->release(pool->facts->state, allocation->memory, allocation->bytes);
    sly_free_allocation(allocation);
}

static void release_held(sly_pool *pool)
{
    for (int bin = 0; pool->held > 0 && bin < SLY_POOL_BINS; bin++) {
        while (pool->bins[bin]) {
            sly_allocation *const allocation = pool->bins[bin];
            pool->bins[bin] = allocation->next;
            pool->held -= allocation->bytes;
            release(pool, allocation);
        }
    }
}

/* A program may lower its own cap at any time. Asking costs nothing beside the use of a large allocation. */
static sley_index limit_for(const sly_pool *pool, const sly_allocation *allocation)
{
    if (!pool->backend->is_host || allocation->bytes < 2 * SLY_MIB)
        return pool->facts->pool_limit;
    return sly_min(pool->facts->pool_limit, sly_address_space_cap() / SLY_HOST_POOL_FRACTION);
}

void sly_pool_give(sly_pool *pool, sly_allocation *allocation)
{
    if (!allocation)
        return;
    note_use(pool, -allocation->bytes);
    const sley_index limit = limit_for(pool, allocation);
    if (allocation->bytes > limit) {
        release(pool, allocation);
        return;
    }
    sly_lock_mutex(&pool->lock);
    if (pool->held + allocation->bytes > limit)
        release_held(pool); /* the sizes in use have changed, so the newest allocation is the one to keep */
    sly_allocation **const bin = &pool->bins[bin_of(allocation->bytes)];
    allocation->next = *bin;
    *bin = allocation;
    pool->held += allocation->bytes;
    sly_unlock_mutex(&pool->lock);
}

void sly_pool_trim(sly_pool *pool)
{
    sly_lock_mutex(&pool->lock);
    release_held(pool);
    sly_unlock_mutex(&pool->lock);
}
