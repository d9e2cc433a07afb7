#include "base/profile/outputs.h"
#include "base/switch.h"

#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

atomic_bool sly_profile_is_on;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool has_started, has_table;
static _Atomic pid_t owner;
static atomic_long lost;
static _Thread_local int64_t last_build;

sley_status sly_start_profile(void)
{
    const char *const path = sly_variable("SLEY_TRACE");
    pthread_mutex_lock(&lock);
    sley_status status = has_started ? SLEY_OK : sly_read_switch("SLEY_PROFILE", &has_table);
    if (status == SLEY_OK && !has_started && path && (status = sly_open_trace(path)) != SLEY_OK)
        sly_set_cause("SLEY_TRACE: %s", sly_cause());
    if (status == SLEY_OK && !has_started) {
        has_started = true;
        sly_profile_is_on = path || has_table;
        owner = sly_profile_is_on ? getpid() : 0;
    }
    pthread_mutex_unlock(&lock);
    return status;
}

bool sly_owns_profile(void)
{
    return owner == getpid();
}

static bool enter(void)
{
    return sly_owns_profile() && pthread_mutex_lock(&lock) == 0;
}

void sly_name_track(int track, const char *name)
{
    if (enter()) {
        sly_trace_name(track, name);
        pthread_mutex_unlock(&lock);
    }
}

void sly_add_span(const sly_span *span)
{
    if (enter()) {
        sly_trace_span(span);
        lost += has_table && !sly_tally_span(span);
        pthread_mutex_unlock(&lock);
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
        pthread_mutex_unlock(&lock);
    }
}

void sly_note_wrap_transfer(const char *wrap, const char *device, sley_index bytes, int64_t start, bool is_emulated)
{
    sly_span span = {.device = device, .start = start, .end = sly_nanoseconds(), .bytes = bytes};
    (void)snprintf(span.name, sizeof span.name, "%s", wrap);
    if (enter()) {
        if (has_table)
            sly_tally_wrap_transfer(&span, is_emulated);
        pthread_mutex_unlock(&lock);
    }
}

void sly_note_build(const char *kernel, bool was_cached, int64_t start)
{
    sly_span span = {.kind = "compile", "host", gettid(), start, .end = last_build = sly_nanoseconds()};
    (void)snprintf(span.name, sizeof span.name, "%s %s", was_cached ? "load" : "compile", kernel);
    sly_add_span(&span);
}

int64_t sly_last_build(void)
{
    return last_build;
}

/* It runs after the program's own exit handlers and destructors. */
__attribute__((destructor(102))) static void finish_profile(void)
{
    if (!enter())
        return;
    if (sly_close_trace() != SLEY_OK)
        (void)fprintf(stderr, "sley: error: at exit: SLEY_TRACE: %s\n", sly_cause());
    if (has_table)
        sly_print_tally();
    if (lost > 0)
        (void)fprintf(stderr, "sley: warning: the profile lacks %ld pieces of work that could not be timed\n",
                      (long)lost);
    owner = 0;
    pthread_mutex_unlock(&lock);
}
