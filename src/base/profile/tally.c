/* Totals for each name of work on each device, the most memory in use, and advice on plain wraps. */
#include "base/profile/outputs.h"
#include "base/text.h"
#include "base/util.h"

#include <search.h>
#include <stdio.h>

enum { MOST_DEVICES = 256 };

typedef struct row {
    char name[sizeof((sly_span *)NULL)->name];
    const char *device;
    int64_t calls, nanoseconds, longest;
    double bytes;
    bool computes, is_emulated;
} row;

typedef struct table {
    void *tree;
    sly_text rows; /* of pointers to those in the tree */
} table;

static table work, wraps;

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

static row *add_row(table *to, const row *first)
{
    row *const added = to->rows.failed ? NULL : malloc(sizeof *added);
    if (added && tsearch(memcpy(added, first, sizeof *added), &to->tree, by_name)) {
        sly_text_add_bytes(&to->rows, &added, sizeof(row *));
        return to->rows.failed ? NULL : added;
    }
    free(added);
    return NULL;
}

/* Returns the span's row, or NULL. */
static row *add_span(table *to, const sly_span *span)
{
    row wanted = {.device = span->device};
    memcpy(wanted.name, span->name, sizeof wanted.name);
    row *const *const found = tfind(&wanted, &to->tree, by_name);
    row *const total = found ? *found : add_row(to, &wanted);
    if (total) {
        total->calls++;
        total->nanoseconds += span->end - span->start;
        total->longest = sly_max(total->longest, span->end - span->start);
        total->bytes += (double)span->bytes;
    }
    return total;
}

bool sly_tally_span(const sly_span *span)
{
    row *const total = add_span(&work, span);
    if (total)
        total->computes = strcmp(span->kind, "kernel") == 0 || strcmp(span->kind, "algorithm") == 0 ||
                          strcmp(span->kind, "replay") == 0;
    return total;
}

void sly_tally_wrap_transfer(const sly_span *span, bool is_emulated)
{
    row *const total = add_span(&wraps, span);
    if (total)
        total->is_emulated = is_emulated;
}

/* The most time first. */
static row **sorted_rows(table *of, size_t *count)
{
    *count = of->rows.size / sizeof(row *);
    if (*count > 0)
        qsort(of->rows.data, *count, sizeof(row *), by_time);
    return (void *)of->rows.data;
}

/* One call uploads a wrap and writes it back. */
static bool is_repeated(const row *wrap)
{
    return wrap->calls > 4;
}

static bool is_computation(const row *one)
{
    return one->computes;
}

/* Each row's longest piece is left out of the time, as a driver may have compiled during it. */
static row add_up(const table *of, const char *device, bool (*counts)(const row *))
{
    row sum = {0};
    row *const *const list = (void *)of->rows.data;
    for (size_t k = 0; k < of->rows.size / sizeof(row *); k++) {
        if (list[k]->device == device && counts(list[k])) {
            sum.nanoseconds += list[k]->nanoseconds - (list[k]->calls > 1 ? list[k]->longest : 0);
            sum.bytes += list[k]->bytes;
        }
    }
    return sum;
}

/* An emulated device's times say nothing of a GPU's, whose bus is many times slower than its memory. */
static bool transfers_dominate(const row *wrap)
{
    const row moved = add_up(&wraps, wrap->device, is_repeated), computed = add_up(&work, wrap->device, is_computation);
    return wrap->is_emulated ? 4 * moved.bytes > computed.bytes : moved.nanoseconds > computed.nanoseconds / 2;
}

static void print_advice(void)
{
    enum { MOST_NAMED = 8 };
    size_t count;
    row *const *const list = sorted_rows(&wraps, &count);
    int named = 0;
    for (size_t k = 0; k < count && named < MOST_NAMED; k++) {
        const row *const wrap = list[k];
        if (!is_repeated(wrap) || !transfers_dominate(wrap))
            continue;
        if (named++ == 0)
            (void)fputs("repeated transfers of plain wraps dominate; sley_make_resident keeps a wrap on the device:\n",
                        stderr);
        (void)fprintf(stderr, "  %s: %jd transfers to or from %s, %.1f MiB, %.3f ms\n", wrap->name, wrap->calls,
                      wrap->device, wrap->bytes / (double)SLY_MIB, 1e-6 * (double)wrap->nanoseconds);
    }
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
    size_t count;
    row *const *const list = sorted_rows(&work, &count);
    int width = (int)strlen("work");
    for (size_t k = 0; k < count; k++)
        width = (int)sly_max(width, (sley_index)strlen(list[k]->name));

    (void)fprintf(stderr, "sley: profile\n%-*s  %-9s %9s %12s %12s %9s\n", width, "work", "device", "calls", "total ms",
                  "mean us", "GB/s");
    for (size_t k = 0; k < count; k++) {
        const row *const one = list[k];
        const double time = (double)one->nanoseconds;
        char speed[32] = "-";
        if (one->bytes > 0 && time > 0)
            (void)snprintf(speed, sizeof speed, "%.1f", one->bytes / time);
        (void)fprintf(stderr, "%-*s  %-9s %9jd %12.3f %12.2f %9s\n", width, one->name, one->device, one->calls,
                      1e-6 * time, 1e-3 * time / (double)one->calls, speed);
    }
    for (int k = 0; k < MOST_DEVICES && memories[k].device; k++)
        (void)fprintf(stderr, "peak memory on %s: %.1f MiB\n", memories[k].device,
                      (double)memories[k].peak / (double)SLY_MIB);
    print_advice();
}
