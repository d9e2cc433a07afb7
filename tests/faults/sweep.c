#include "sweep.h"

#include "inject.h"
#include "runtime/memory/buffer.h"

#include <dirent.h>

enum { MOST_STEPS = 64, MOST_TRIES = 1000 };

sley_array held[SCENARIO_ARRAYS];
company together;

typedef struct values {
    void *bytes; /* NULL for no array */
    sley_index count;
} values;

/* The first run notes the values before each step, and at the end. */
static values expected[MOST_STEPS][SCENARIO_ARRAYS];
static int step, tries, faults_before[FAULT_KINDS];

static values values_of(sley_array array)
{
    values found = {NULL, sley_count(array)};
    if (sley_valid(array))
        assert_ok(sley_download(found.bytes = allocate(found.count * array.type.size + 1), found.count, array));
    return found;
}

static void check_values(unsigned may_differ, const char *call)
{
    const fault_plan plan = injected.plan;
    for (int k = 0; k < SCENARIO_ARRAYS; k++) {
        const values *const wanted = &expected[step][k];
        if (wanted->bytes && may_differ >> k & 1)
            assert_ok(sley_upload(held[k], (const void *)wanted->bytes, wanted->count));
        const values got = values_of(held[k]);
        if (!got.bytes != !wanted->bytes || got.count != wanted->count ||
            (got.bytes && memcmp(got.bytes, wanted->bytes, (size_t)got.count * held[k].type.size) != 0))
            fail_msg("held[%d] is wrong after %.70s, with fault %d of kind %d (mode %d)", k, call, plan.number,
                     plan.kind, plan.when);
        free(got.bytes);
    }
}

static void note_values(void)
{
    assert_true(step < MOST_STEPS);
    for (int k = 0; injected.plan.when == EACH_CALL_SITE && k < SCENARIO_ARRAYS; k++) {
        free(expected[step][k].bytes);
        expected[step][k] = values_of(held[k]);
    }
}

static void arm(void)
{
    memcpy(faults_before, injected.faults, sizeof faults_before);
    errors_heard = 0;
    injected.is_armed = !together.is_spared;
}

void begin_step(void)
{
    note_values();
    tries = 0;
    arm();
}

static bool has_met(fault_kind kind)
{
    return injected.faults[kind] > faults_before[kind];
}

/* Over all the processes. */
typedef struct outcome {
    int met[FAULT_KINDS], failures;
} outcome;

static void add_up(int *numbers, int count)
{
    if (together.add_up)
        together.add_up(numbers, count);
}

static outcome outcome_of(sley_status status)
{
    outcome all = {.failures = status != SLEY_OK};
    for (fault_kind kind = 0; kind < FAULT_KINDS; kind++)
        all.met[kind] = has_met(kind);
    add_up((int *)&all, FAULT_KINDS + 1);
    return all;
}

static bool suits(const outcome *all, unsigned outputs, sley_status status)
{
    static const sley_status statuses[] = {SLEY_ERROR_MEMORY, SLEY_ERROR_MEMORY,  SLEY_ERROR_DEVICE, SLEY_ERROR_DEVICE,
                                           SLEY_ERROR_DEVICE, SLEY_ERROR_COMPILE, SLEY_ERROR_IO};
    if (status == SLEY_OK)
        return all->failures == 0 || outputs & UNEVEN;
    if (outputs & UNEVEN && together.is_spared && status == SLEY_ERROR_MPI)
        return all->failures > 1;
    for (fault_kind kind = 0; kind < FAULT_KINDS; kind++)
        if (all->met[kind] && status == statuses[kind])
            return true;
    return false;
}

bool end_step(unsigned outputs, sley_status status, const char *call)
{
    injected.is_armed = false;
    if (injected.plan.when == FROM_THEN_ON && has_met(injected.plan.kind))
        injected.plan.when = NO_FAULT;
    const outcome all = outcome_of(status);
    if (errors_heard != (status != SLEY_OK) || !suits(&all, outputs, status) || ++tries > MOST_TRIES)
        fail_msg("%.70s gave '%s' and %d errors, with fault %d of kind %d: %s", call, sley_status_text(status),
                 errors_heard, injected.plan.number, injected.plan.kind, sley_error());
    if (all.failures == 0) {
        step++;
        return true;
    }
    const bool was_refused =
        has_met(COPY) || has_met(LAUNCH) || has_met(EVENT) || (on("check") && has_met(HOST_MEMORY));
    check_values(was_refused || outputs & MIDWAY || status == SLEY_OK ? outputs : 0, call);
    arm();
    return false;
}

static void count_buffer(sly_buffer *buffer, void *count)
{
    (void)buffer;
    ++*(int *)count;
}

static int open_files(void)
{
    int count = 0;
    DIR *const folder = opendir("/proc/self/fd");
    for (; folder && readdir(folder); count++)
        continue;
    assert_true(folder && closedir(folder) == 0);
    return count;
}

/* Leaks of host memory are left to the sanitizer. */
static void check_nothing_is_left(void)
{
    int buffers = 0;
    const sley_queue queue = sley_current_queue();
    assert_ok(sley_trim());
    assert_ok(sley_use_device("cpu"));
    assert_ok(sley_trim());
    assert_ok(sley_use_queue(queue));
    sly_visit_buffers(count_buffer, &buffers);
    if (buffers != 0 || injected.allocations != 0)
        fail_msg("%d arrays and %ld allocations are left, with fault %d of kind %d", buffers, injected.allocations,
                 injected.plan.number, injected.plan.kind);
}

static int run(void (*scenario)(void), fault_plan plan)
{
    int faults = 0;
    injected = (injection){.plan = plan};
    step = 0;
    scenario();
    note_values();
    check_values(0, "the scenario");
    destroy_each(held, SCENARIO_ARRAYS);
    check_nothing_is_left();
    for (fault_kind kind = 0; kind < FAULT_KINDS; kind++)
        faults += injected.faults[kind];
    add_up(&faults, 1);
    return faults;
}

/* What is done only once, as compiling is, can't be counted from one run to the next. So the first run fails at every
 * place that it has not been to. */
void sweep(void (*scenario)(void))
{
    const int first = run(scenario, (fault_plan){.when = EACH_CALL_SITE}), files = open_files();
    int runs = 0;
    for (fault_kind kind = 0; kind < FAULT_KINDS; kind++)
        for (int number = 1; run(scenario, (fault_plan){ONCE, kind, number}) > 0; number++, runs += 2)
            (void)run(scenario, (fault_plan){FROM_THEN_ON, kind, number});
    assert_int_equal(open_files(), files);
    assert_true(first > 0 && runs > 0);
    print_message("%d faults in the first run, and %d more runs with one\n", first, runs);
}
