/* Devices, which open on first use and stay open, and the choice of the default one. */
#ifndef SLY_RUNTIME_DEVICE_H
#define SLY_RUNTIME_DEVICE_H

#include "runtime/memory/pool.h"
#include "runtime/transfer/ring.h"

typedef struct sly_device {
    const sly_backend *backend, *kind; /* they differ once a fork has cut it off */
    sly_device_facts facts;
    sly_pool pool;
    sly_rings rings;
    sly_queue *queue;           /* its own */
    atomic_bool has_queues;     /* any other: from then on, uses of its memory are noted and ordered */
    sly_timeline_value unnoted; /* the end of the work from before that, which the other queues follow */
    int ordinal;
    bool is_open, explains;
    char name[24];
    struct sly_device *next;
} sly_device;

static inline sley_status sly_check_alive(const sly_device *device)
{
    return device->backend->check_alive ? device->backend->check_alive(device->facts.state) : SLEY_OK;
}

enum { SLY_BACKENDS = 4 };
extern const sly_backend *const sly_backends[SLY_BACKENDS];

/* Checks the cache's limit, and starts a profile if one is asked for. Opening one does this too. */
sley_status sly_read_settings(void);

sley_status sly_open_device(const sly_backend *backend, int ordinal, sly_device **result);

sley_status sly_open_by_name(const char *name, sly_device **device);

/* NULL until a call has needed it. */
const sly_device *sly_default_device(void);

/* It may warn, so call it with no lock held. */
sley_status sly_open_default(sly_device **device);

/* The CPU, whose memory is the program's. */
sley_status sly_host_device(sly_device **device);

#endif
