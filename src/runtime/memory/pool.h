/* Keeps the memory of destroyed arrays for new ones, since a driver's allocator is slow and stalls the device. An
 * allocation may come back while queued work still uses it. Until that is done, it goes only to the same queue. */
#ifndef SLY_RUNTIME_POOL_H
#define SLY_RUNTIME_POOL_H

#include "base/os/lock.h"
#include "runtime/memory/history.h"

enum { SLY_POOL_BINS = 64 * 8 };

typedef struct sly_pool {
    const char *device; /* its name */
    const sly_backend *backend;
    const sly_device_facts *facts;
    sly_mutex lock;
    sley_index held;
    sly_allocation *bins[SLY_POOL_BINS];
} sly_pool;

void sly_pool_init(sly_pool *pool, const char *device, const sly_backend *backend, const sly_device_facts *facts);

/* An allocation of at least that many bytes, which must be positive. When the device is full, trims and tries again. */
sley_status sly_pool_take(sly_pool *pool, const sly_queue *user, sley_index bytes, sly_allocation **allocation);

/* As the back end's resize. The allocation may be NULL. */
sley_status sly_pool_resize(sly_pool *pool, sly_allocation *allocation, sley_index bytes);

/* Accepts NULL. */
void sly_pool_give(sly_pool *pool, sly_allocation *allocation);

void sly_pool_trim(sly_pool *pool);

#endif
