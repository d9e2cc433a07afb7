/* Keeps the memory of destroyed arrays for new ones, since a driver's allocator is slow and stalls the device. A block
 * may come back while queued work still uses it: its next use goes into the same queue, and so comes later. */
#ifndef SLY_RUNTIME_POOL_H
#define SLY_RUNTIME_POOL_H

#include "runtime/backend.h"

#include <pthread.h>

typedef struct sly_block {
    void *memory;
    sley_index bytes;
    struct sly_block *next;
} sly_block;

enum { SLY_POOL_BINS = 64 * 8 };

typedef struct sly_pool {
    const sly_backend *backend;
    const sly_device_facts *facts;
    pthread_mutex_t lock;
    sley_index held;
    sly_block *bins[SLY_POOL_BINS];
} sly_pool;

void sly_pool_init(sly_pool *pool, const sly_backend *backend, const sly_device_facts *facts);

/* A block of at least that many bytes, which must be positive. When the device is full, trims and tries again. */
sley_status sly_pool_take(sly_pool *pool, sley_index bytes, sly_block **block);

/* As the back end's resize. The block may be NULL. */
sley_status sly_pool_resize(sly_pool *pool, sly_block *block, sley_index bytes);

/* Accepts NULL. */
void sly_pool_give(sly_pool *pool, sly_block *block);

void sly_pool_trim(sly_pool *pool);

#endif
