/* The Trace Event Format, as an array of events. It is written as the run goes, and Perfetto opens one that was cut
 * off. */
#include "base/json.h"
#include "base/os/file.h"
#include "base/os/process.h"
#include "base/profile/outputs.h"
#include "base/util.h"

#include <errno.h>

enum { MOST_PENDING_BYTES = 1 << 16 };

/* No FILE, whose buffer a forked child would write again. */
static struct {
    sly_text path, pending;
    int descriptor, error, process;
    int64_t origin;
} trace = {.descriptor = -1};

static void flush(void)
{
    trace.error = trace.error == 0 && trace.pending.failed ? ENOMEM : trace.error;
    for (size_t done = 0; trace.error == 0 && done < trace.pending.size;) {
        const sley_index count = sly_write_some(trace.descriptor, trace.pending.data + done, trace.pending.size - done);
        trace.error = count < 0 ? errno : 0;
        done += count > 0 ? (size_t)count : 0;
    }
    sly_text_free(&trace.pending);
}

/* Times are microseconds. They are put together from integers, as the locale may have a decimal comma. */
static void add_time(const char *key, int64_t nanoseconds)
{
    nanoseconds = sly_max(nanoseconds, 0);
    sly_text_format(&trace.pending, ",\"%s\":%jd.%03jd", key, nanoseconds / 1000, nanoseconds % 1000);
}

static void add_text(const char *before, const char *text)
{
    sly_text_add(&trace.pending, before);
    sly_text_add_json(&trace.pending, text);
}

static bool begin_event(char phase, int track, const char *name)
{
    if (trace.descriptor < 0)
        return false;
    if (trace.pending.size > MOST_PENDING_BYTES)
        flush();
    sly_text_format(&trace.pending, ",\n{\"ph\":\"%c\",\"pid\":%d,\"tid\":%d", phase, trace.process, track);
    add_text(",\"name\":", name);
    return true;
}

sley_status sly_open_trace(const char *pattern)
{
    sly_text_free(&trace.path);
    trace.process = sly_process_id();
    for (const char *mark; (mark = strstr(pattern, "%p")); pattern = mark + 2)
        sly_text_format(&trace.path, "%.*s%d", (int)(mark - pattern), pattern, trace.process);
    sly_text_add(&trace.path, pattern);
    if (trace.path.failed)
        return sly_out_of_memory();
    trace.descriptor = sly_create_file(trace.path.data);
    if (trace.descriptor < 0)
        return sly_fail(SLEY_ERROR_IO, "can't create %s: %s", trace.path.data, sly_errno_text(errno));
    trace.origin = sly_nanoseconds();
    sly_text_format(&trace.pending, "[{\"ph\":\"M\",\"pid\":%d,\"name\":\"process_name\"", trace.process);
    add_text(",\"args\":{\"name\":", sly_program_name());
    sly_text_add(&trace.pending, "}}");
    return SLEY_OK;
}

void sly_trace_name(int track, const char *name)
{
    if (begin_event('M', track, "thread_name")) {
        add_text(",\"args\":{\"name\":", name);
        sly_text_add(&trace.pending, "}}");
    }
}

void sly_trace_span(const sly_span *span)
{
    if (!begin_event('X', span->track, span->name))
        return;
    add_text(",\"cat\":", span->kind);
    add_time("ts", span->start - trace.origin);
    add_time("dur", span->end - span->start);
    add_text(",\"args\":{\"device\":", span->device);
    if (span->call[0])
        add_text(",\"call\":", span->call);
    if (span->labels[0])
        add_text(",\"arrays\":", span->labels);
    sly_text_format(&trace.pending, ",\"bytes\":%jd}}", span->bytes);
}

void sly_trace_memory(const char *device, sley_index bytes)
{
    if (begin_event('C', trace.process, device)) {
        add_time("ts", sly_nanoseconds() - trace.origin);
        sly_text_format(&trace.pending, ",\"args\":{\"bytes in use\":%jd}}", bytes);
    }
}

sley_status sly_close_trace(void)
{
    if (trace.descriptor < 0)
        return SLEY_OK;
    sly_text_add(&trace.pending, "]\n");
    flush();
    if (!sly_close_file(trace.descriptor) && trace.error == 0)
        trace.error = errno;
    trace.descriptor = -1;
    return trace.error == 0
               ? SLEY_OK
               : sly_fail(SLEY_ERROR_IO, "can't write %s: %s", trace.path.data, sly_errno_text(trace.error));
}
