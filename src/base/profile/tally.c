/* Totals for each name of work on each device, and the most memory in use. */
#include "base/profile/outputs.h"
#include "base/text.h"
#include "base/util.h"

#include <search.h>
#include <stdio.h>

enum { MOST_DEVICES = 256 };

typedef struct row {
    char name[sizeof((sly_span *)NULL)->name];
    const char *device;
    int64_t calls, nanoseconds;
    double bytes;
} row;

static void *tree;
static sly_text rows; /* of pointers to those in the tree */

static struct {
    const char *device;
    sley_index now, peak;
} memories[MOST_DEVICES];

static int by_name(const void *first, const void *second)
{
    const row *const a = first, *const b = second;
    const int order = strcmp(a->name, b->name);
    return order ? order : strcmp(a->device, b->device);
}

static int by_time(const void *first, const void *second)
{
    const row *const a = *(const row *const *)first, *const b = *(const row *const *)second;
    return a->nanoseconds != b->nanoseconds ? (a->nanoseconds < b->nanoseconds) * 2 - 1 : by_name(a, b);
}

static row *add_row(const row *first)
{
    row *const added = rows.failed ? NULL : malloc(sizeof *added);
    if (added && tsearch(memcpy(added, first, sizeof *added), &tree, by_name)) {
        sly_text_add_bytes(&rows, &added, sizeof(row *));
        return rows.failed ? NULL : added;
    }
    free(added);
    return NULL;
}

bool sly_tally_span(const sly_span *span)
{
    row wanted = {.device = span->device};
    memcpy(wanted.name, span->name, sizeof wanted.name);
    row *const *const found = tfind(&wanted, &tree, by_name);
    row *const total = found ? *found : add_row(&wanted);
    if (total) {
        total->calls++;
        total->nanoseconds += span->end - span->start;
        total->bytes += (double)span->bytes;
    }
    return total;
}

sley_index sly_tally_memory(const char *device, sley_index change)
{
    int k = 0;
    while (k < MOST_DEVICES - 1 && memories[k].device && memories[k].device != device)
        k++;
    memories[k].device = device;
    memories[k].now += change;
    memories[k].peak = sly_max(memories[k].peak, memories[k].now);
    return memories[k].now;
}

void sly_print_tally(void)
{
    row **const list = (void *)rows.data;
    const size_t count = rows.size / sizeof(row *);
    int width = (int)strlen("work");
    for (size_t k = 0; k < count; k++)
        width = (int)sly_max(width, (sley_index)strlen(list[k]->name));
    if (count > 0)
        qsort(list, count, sizeof(row *), by_time);

    (void)fprintf(stderr, "sley: profile\n%-*s  %-9s %9s %12s %12s %9s\n", width, "work", "device", "calls", "total ms",
                  "mean us", "GB/s");
    for (size_t k = 0; k < count; k++) {
        const row *const one = list[k];
        const double time = (double)one->nanoseconds;
        char speed[32] = "-";
        if (one->bytes > 0 && time > 0)
            (void)snprintf(speed, sizeof speed, "%.1f", one->bytes / time);
        (void)fprintf(stderr, "%-*s  %-9s %9ld %12.3f %12.2f %9s\n", width, one->name, one->device, one->calls,
                      1e-6 * time, 1e-3 * time / (double)one->calls, speed);
    }
    for (int k = 0; k < MOST_DEVICES && memories[k].device; k++)
        (void)fprintf(stderr, "peak memory on %s: %.1f MiB\n", memories[k].device,
                      (double)memories[k].peak / (double)SLY_MIB);
}
