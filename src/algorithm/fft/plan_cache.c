#include "algorithm/fft/plan_cache.h"

#include "base/os/lock.h"

enum { MOST_IDLE_PLANS = 32 }; /* of one device */

static sly_fft_plan *plans; /* the last to be taken is first */
static sly_mutex lock;

/* These two unlink what they return. */
static sly_fft_plan *find(const sly_device *device, const sly_fft_shape *shape)
{
    for (sly_fft_plan **link = &plans; *link; link = &(*link)->next) {
        sly_fft_plan *const plan = *link;
        if (plan->device == device && memcmp(&plan->shape, shape, sizeof *shape) == 0) {
            *link = plan->next;
            return plan;
        }
    }
    return NULL;
}

static sly_fft_plan *find_surplus(const sly_device *device)
{
    int idle = 0;
    for (sly_fft_plan **link = &plans; *link; link = &(*link)->next) {
        sly_fft_plan *const plan = *link;
        if (plan->device == device && plan->users == 0 && ++idle == MOST_IDLE_PLANS) {
            *link = plan->next;
            return plan;
        }
    }
    return NULL;
}

static void add_user(sly_fft_plan *plan)
{
    plan->users++;
    plan->next = plans;
    plans = plan;
}

/* Planning may compile kernels, so it holds no lock. Two threads may then make the same plan, which does no harm. */
sley_status sly_take_fft_plan(const sly_device *device, const sly_fft_shape *shape, sly_fft_plan **plan)
{
    const sly_fft_library *const library = device->backend->fft;
    sly_lock_mutex(&lock);
    *plan = find(device, shape);
    sly_fft_plan *const surplus = *plan ? NULL : find_surplus(device);
    if (*plan)
        add_user(*plan);
    sly_unlock_mutex(&lock);
    if (*plan)
        return SLEY_OK;
    if (surplus)
        library->destroy(device->facts.state, surplus->native);
    free(surplus);

    sly_fft_plan *const made = malloc(sizeof *made);
    if (!made)
        return sly_out_of_memory();
    *made = (sly_fft_plan){device, .shape = *shape};
    const sley_status status = library->plan(device->facts.state, shape, &made->native, &made->workspace_bytes);
    if (status != SLEY_OK) {
        free(made);
        return status;
    }
    sly_lock_mutex(&lock);
    add_user(made);
    sly_unlock_mutex(&lock);
    *plan = made;
    return SLEY_OK;
}

void sly_give_fft_plan(sly_fft_plan *plan)
{
    sly_lock_mutex(&lock);
    plan->users--;
    sly_unlock_mutex(&lock);
}
