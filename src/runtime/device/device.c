#include "runtime/device/device.h"

#include "base/os/lock.h"
#include "base/os/process.h"
#include "base/profile/profile.h"
#include "base/switch.h"
#include "base/util.h"
#include "base/vendor_call.h"
#include "compile/toolchain/cache.h"
#include "compile/toolchain/cache_files.h"
#include "runtime/device/current.h"
#include "runtime/device/forked.h"

#include <sley/device.h>

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

/* In the order in which the default is sought. The CPU always opens, so none after it is ever the default. */
const sly_backend *const sly_backends[SLY_BACKENDS] = {&sly_cuda_backend, &sly_opencl_backend, &sly_cpu_backend,
                                                       &sly_check_backend};

static sly_mutex lock;
static sly_device *devices;

/* A bit for each back end whose driver has found a device: in this process, and before it was forked. */
static atomic_uint started, inherited;

static unsigned bit_of(const sly_backend *backend)
{
    if (backend == &sly_cuda_backend)
        return 1;
    return backend == &sly_opencl_backend ? 2 : 0;
}

int sly_count_devices(const sly_backend *backend)
{
    const int count = backend->count();
    started |= count > 0 ? bit_of(backend) : 0;
    return count;
}

static void leave_drivers_to_parent(void)
{
    sly_queue *queue;
    inherited = started;
    for (uint64_t slot = 0; (queue = sly_queue_in_slot(slot)); slot++) {
        if (bit_of(queue->device->kind)) {
            queue->device->backend = queue->device->pool.backend = &sly_forked_backend;
            queue->commands = &sly_forked_backend.commands;
        }
    }
}

__attribute__((constructor)) static void watch_for_fork(void)
{
    sly_at_fork(NULL, NULL, leave_drivers_to_parent);
}

/* Finds or makes a device's entry, without opening it. The caller holds the lock. */
static sly_device *entry_for(const sly_backend *backend, int ordinal)
{
    sly_device *device = devices;
    while (device && (device->kind != backend || device->ordinal != ordinal))
        device = device->next;
    if (device)
        return device;

    device = calloc(1, sizeof *device);
    if (device) {
        device->kind = device->backend = backend;
        device->ordinal = ordinal;
        if (backend->numbered)
            (void)snprintf(device->name, sizeof device->name, "%s:%d", backend->name, ordinal);
        else
            (void)snprintf(device->name, sizeof device->name, "%s", backend->name);
        sly_pool_init(&device->pool, device->name, backend, &device->facts);
        device->rings = (sly_rings){0};
        device->next = devices;
        devices = device;
    }
    return device;
}

sley_status sly_read_settings(void)
{
    sley_index limit;
    const sley_status status = sly_cache_limit(&limit);
    return status == SLEY_OK ? sly_start_profile() : status;
}

static sley_status open_with_queue(void *entry)
{
    sly_device *const device = entry;
    sley_status status = sly_read_switch("SLEY_EXPLAIN", &device->explains);
    if (status != SLEY_OK)
        return status;
    status = device->is_open ? SLEY_OK : device->backend->open(device->ordinal, &device->facts);
    device->is_open = status == SLEY_OK;
    return status != SLEY_OK || device->queue ? status : sly_open_queue(device, &device->queue);
}

static sley_status open_entry(sly_device *device)
{
    if (device->queue)
        return SLEY_OK;
    return device->backend->is_host ? open_with_queue(device) : sly_load_vendor(open_with_queue, device);
}

sley_status sly_open_device(const sly_backend *backend, int ordinal, sly_device **result)
{
    const sley_status settings = sly_read_settings();
    if (settings != SLEY_OK)
        return settings;
    if (inherited & bit_of(backend))
        return sly_fail_forked();
    const int count = sly_count_devices(backend);
    if (count == 0)
        return SLEY_ERROR_NO_DEVICE;
    if (ordinal >= count)
        return sly_fail(SLEY_ERROR_NO_DEVICE, "the last one is %s:%d", backend->name, count - 1);

    sly_lock_mutex(&lock);
    sly_device *const device = entry_for(backend, ordinal);
    const sley_status status = device ? open_entry(device) : sly_out_of_memory();
    if (status == SLEY_OK)
        *result = device;
    sly_unlock_mutex(&lock);
    static atomic_flag has_looked = ATOMIC_FLAG_INIT;
    if (status == SLEY_OK && !backend->is_host && !atomic_flag_test_and_set(&has_looked))
        sly_warn_of_unused_caches();
    return status;
}

/* Whether the name is the back end's, alone or with a colon and a number. */
static bool parse_name(const char *name, const sly_backend *backend, int *ordinal)
{
    enum { MAX_DIGITS = 6 };
    const size_t length = strlen(backend->name);
    if (strncmp(name, backend->name, length) != 0)
        return false;
    *ordinal = 0;
    if (name[length] == '\0')
        return true;
    const char *const number = name + length + 1;
    const size_t digits = strspn(number, "0123456789");
    if (!backend->numbered || name[length] != ':' || digits == 0 || digits > MAX_DIGITS || number[digits] != '\0')
        return false;
    *ordinal = (int)strtol(number, NULL, 10);
    return true;
}

sley_status sly_open_by_name(const char *name, sly_device **device)
{
    for (int k = 0; k < SLY_BACKENDS; k++) {
        int ordinal;
        if (!parse_name(name, sly_backends[k], &ordinal))
            continue;
        const sley_status status = sly_open_device(sly_backends[k], ordinal, device);
        if (status == SLEY_OK)
            return SLEY_OK;
        return sly_fail(status == SLEY_ERROR_LOST || status == SLEY_ERROR_MEMORY ? status : SLEY_ERROR_NO_DEVICE,
                        "device '%s' is not available: %s", name, sly_cause());
    }
    return sly_fail(SLEY_ERROR_NO_DEVICE, "'%s' is no device's name: use cpu, cuda, cuda:N, opencl, opencl:N or check",
                    name);
}

sley_status sly_host_device(sly_device **device)
{
    static sly_device *_Atomic host;
    *device = atomic_load_explicit(&host, memory_order_acquire);
    const sley_status status = *device ? SLEY_OK : sly_open_device(&sly_cpu_backend, 0, device);
    if (status == SLEY_OK && !host)
        host = *device;
    return status;
}

const char *sley_device_name(void)
{
    sly_device *device;
    return sly_report(__func__, sly_current_device(&device)) == SLEY_OK ? device->name : "none";
}

const char *sley_device_description(void)
{
    sly_device *device;
    return sly_report(__func__, sly_current_device(&device)) == SLEY_OK ? device->facts.description : "none";
}

const char *sley_list_device(int index)
{
    for (int k = 0; index >= 0 && k < SLY_BACKENDS; k++) {
        const int count = sly_count_devices(sly_backends[k]);
        if (index < count) {
            sly_lock_mutex(&lock);
            const sly_device *const device = entry_for(sly_backends[k], index);
            sly_unlock_mutex(&lock);
            return sly_report(__func__, device ? SLEY_OK : sly_out_of_memory()) == SLEY_OK ? device->name : NULL;
        }
        index -= count;
    }
    return NULL;
}

sley_status sley_trim(void)
{
    sly_device *device;
    const sley_status status = sly_current_device(&device);
    if (status == SLEY_OK) {
        sly_pool_trim(&device->pool);
        sly_free_rings(device);
    }
    return sly_report(__func__, status);
}
