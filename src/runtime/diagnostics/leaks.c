#include "runtime/diagnostics/leaks.h"

#include "base/os/module.h"
#include "runtime/memory/buffer.h"

#include <stdio.h>

enum { MOST_LISTED = 20 };

static bool is_checked(const sly_buffer *buffer)
{
    const sly_device *const usual = sly_default_device();
    for (const sly_replica *replica = &buffer->home; replica; replica = replica->next)
        if (replica->device->backend->checks_program)
            return true;
    return usual && usual->backend->checks_program;
}

static void report(sly_buffer *buffer, void *count)
{
    if (!is_checked(buffer) || ++*(int *)count > MOST_LISTED)
        return;
    /* The text is in the object that made the array, which may have been closed. */
    const char *const site = buffer->site && sly_is_in_module(buffer->site) ? buffer->site : NULL;
    const sly_phrase name = buffer->label ? sly_phrase_of("'%.100s'", buffer->label) : sly_phrase_of("an array");
    (void)fprintf(stderr, "sley: error: at exit: %s%s%s of %jd elements (%jd bytes) was never destroyed%s\n",
                  site ? site : "", site ? ": " : "", name.text, buffer->count, buffer->bytes,
                  buffer->wrap && !buffer->home_whole ? ", and the memory that it wraps is out of date" : "");
}

void sly_report_leaks(void)
{
    int count = 0;
    sly_visit_buffers(report, &count);
    if (count > MOST_LISTED)
        (void)fprintf(stderr, "sley: error: at exit: %d more arrays were never destroyed\n", count - MOST_LISTED);
}
