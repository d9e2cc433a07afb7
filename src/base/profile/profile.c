#include "base/os/lock.h"
#include "base/os/process.h"
#include "base/os/thread.h"
#include "base/profile/outputs.h"
#include "base/switch.h"

#include <stdio.h>

atomic_bool sly_profile_is_on;

static sly_mutex lock;
static bool has_started, has_table;
static atomic_int owner;
static _Atomic sley_index lost;
static _Thread_local int64_t last_build;

sley_status sly_start_profile(void)
{
    const char *const path = sly_variable("SLEY_TRACE");
    sly_lock_mutex(&lock);
    sley_status status = has_started ? SLEY_OK : sly_read_switch("SLEY_PROFILE", &has_table);
    if (status == SLEY_OK && !has_started && path && (status = sly_open_trace(path)) != SLEY_OK)
        sly_set_cause("SLEY_TRACE: %s", sly_cause());
    if (status == SLEY_OK && !has_started) {
        has_started = true;
        sly_profile_is_on = path || has_table;
        owner = sly_profile_is_on ? sly_process_id() : 0;
    }
    sly_unlock_mutex(&lock);
    return status;
}

bool sly_owns_profile(void)
{
    return owner == sly_process_id();
}

static bool enter(void)
{
    if (!sly_owns_profile())
        return false;
    sly_lock_mutex(&lock);
    return true;
}

void sly_name_track(int track, const char *name)
{
    if (enter()) {
        sly_trace_name(track, name);
        sly_unlock_mutex(&lock);
    }
}

void sly_add_span(const sly_span *span)
{
    if (enter()) {
        sly_trace_span(span);
        lost += has_table && !sly_tally_span(span);
        sly_unlock_mutex(&lock);
    }
}

void sly_lose_span(void)
{
    lost++;
}

void sly_note_memory(const char *device, sley_index change)
{
    if (enter()) {
        sly_trace_memory(device, sly_tally_memory(device, change));
        sly_unlock_mutex(&lock);
    }
}

void sly_note_wrap_transfer(const char *wrap, const char *device, sley_index bytes, int64_t start, bool is_emulated)
{
    sly_span span = {.device = device, .start = start, .end = sly_nanoseconds(), .bytes = bytes};
    (void)snprintf(span.name, sizeof span.name, "%s", wrap);
    if (enter()) {
        if (has_table)
            sly_tally_wrap_transfer(&span, is_emulated);
        sly_unlock_mutex(&lock);
    }
}

void sly_note_build(const char *kernel, bool was_cached, int64_t start)
{
    sly_span span = {.kind = "compile", "host", sly_thread_id(), start, .end = last_build = sly_nanoseconds()};
    (void)snprintf(span.name, sizeof span.name, "%s %s", was_cached ? "load" : "compile", kernel);
    sly_add_span(&span);
}

int64_t sly_last_build(void)
{
    return last_build;
}

/* It runs after the program's own exit handlers and destructors. */
SLY_AT_END(102, finish_profile)
{
    if (!enter())
        return;
    if (sly_close_trace() != SLEY_OK)
        (void)fprintf(stderr, "sley: error: at exit: SLEY_TRACE: %s\n", sly_cause());
    if (has_table)
        sly_print_tally();
    if (lost > 0)
        (void)fprintf(stderr, "sley: warning: the profile lacks %jd pieces of work that could not be timed\n",
                      (sley_index)lost);
    owner = 0;
    sly_unlock_mutex(&lock);
}
