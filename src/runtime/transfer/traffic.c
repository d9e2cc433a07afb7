#include "runtime/transfer/traffic.h"

#include "base/counter.h"
#include "base/switch.h"
#include "runtime/diagnostics/timer.h"
#include "runtime/memory/buffer.h"

#include <sley/transfer.h>

#include <stdio.h>

static _Thread_local bool is_forbidden;

bool sley_forbid_transfers(bool forbid)
{
    const bool old = is_forbidden;
    is_forbidden = forbid;
    return old;
}

static sley_status find_whether_logged(bool *is_logged)
{
    enum { UNKNOWN, OFF, ON };
    static atomic_int setting;
    sley_status status = SLEY_OK;
    *is_logged = setting == ON;
    if (setting == UNKNOWN && (status = sly_read_switch("SLEY_LOG_TRANSFERS", is_logged)) == SLEY_OK)
        setting = *is_logged ? ON : OFF;
    return status;
}

sley_status sly_admit_transfer(sly_reason reason, const sly_device *to, const sly_device *from, sley_index bytes)
{
    if (sly_is_profiling()) {
        sly_set_timed_call(reason.call);
        sly_add_timed_array(reason.view);
    }
    bool is_logged;
    const sley_status status = find_whether_logged(&is_logged);
    if (status != SLEY_OK || to == from || (!is_logged && !is_forbidden))
        return status;
    const sly_phrase array = sly_describe_array(reason.view, reason.role);
    if (is_forbidden)
        return sly_fail(SLEY_ERROR_TRANSFER, "%jd bytes of %s would move from %s to %s, and transfers are forbidden",
                        bytes, array.text, from->name, to->name);
    (void)fprintf(stderr, "sley: transfer: %s moves %jd bytes of %s from %s to %s\n", reason.call, bytes, array.text,
                  from->name, to->name);
    return SLEY_OK;
}

void sly_count_transfer(const sly_device *to, const sly_device *from, sley_index bytes)
{
    if (!from->backend->is_host)
        sly_count(SLEY_BYTES_TO_HOST, (uint64_t)bytes);
    if (!to->backend->is_host)
        sly_count(SLEY_BYTES_TO_DEVICE, (uint64_t)bytes);
}
