/* The choice of the default device. */
#include "base/util.h"
#include "runtime/device/device.h"

#include <sley/device.h>

#include <stdatomic.h>

static sly_device *_Atomic default_device;

static sley_status open_best(sly_device **device)
{
    static atomic_flag warned = ATOMIC_FLAG_INIT;
    sley_status status = sly_read_settings();
    if (status != SLEY_OK) /* which is no GPU's fault */
        return status;
    status = SLEY_ERROR_NO_DEVICE;
    for (int k = 0; status != SLEY_OK && k < SLY_BACKENDS; k++) {
        const int count = sly_count_devices(sly_backends[k]);
        for (int ordinal = 0; status != SLEY_OK && ordinal < count; ordinal++) {
            if (sly_backends[k]->suits_default && !sly_backends[k]->suits_default(ordinal))
                continue;
            status = sly_open_device(sly_backends[k], ordinal, device);
            if (sly_backends[k]->is_host)
                return status;
            if (status != SLEY_OK && !atomic_flag_test_and_set(&warned))
                sly_warn("%s:%d is present but can't be used: %s", sly_backends[k]->name, ordinal, sly_cause());
        }
    }
    return status;
}

sley_status sly_open_default(sly_device **device)
{
    *device = atomic_load_explicit(&default_device, memory_order_acquire);
    if (*device)
        return SLEY_OK;
    const char *const name = sly_variable("SLEY_DEVICE");
    const sley_status status = name ? sly_open_by_name(name, device) : open_best(device);
    if (status != SLEY_OK)
        return name ? sly_fail(status, "SLEY_DEVICE: %s", sly_cause()) : status;

    sly_device *first = NULL;
    if (!atomic_compare_exchange_strong(&default_device, &first, *device))
        *device = first;
    return SLEY_OK;
}

const sly_device *sly_default_device(void)
{
    return atomic_load(&default_device);
}

sley_status sley_set_default_device(const char *name)
{
    sly_device *device;
    const sley_status status =
        name ? sly_open_by_name(name, &device) : sly_fail(SLEY_ERROR_ARGUMENT, "the name is NULL");
    if (status == SLEY_OK)
        atomic_store(&default_device, device);
    return sly_report(__func__, status);
}
