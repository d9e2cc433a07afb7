/* The CPU as a device: which loops it can run, and its memory. */
#include "backend/cpu/cpu.h"
#include "backend/cpu/generated.h"
#include "backend/cpu/stream.h"
#include "base/os/memory.h"
#include "base/util.h"

#include <sley/device.h>

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#ifdef __x86_64__
#include <cpuid.h>
#endif

enum { ALIGNMENT = 256 };

static const sley_index huge_page = 2 * SLY_MIB;

static const char *const loop_names[SLEY_LOOP_FORMS_] = {
    [SLEY_LOOP_DENSE_] = "portable", [SLEY_LOOP_AVX2_] = "avx2", [SLEY_LOOP_AVX512_] = "avx512"};

/* The features are those that kernel_define.h compiles for. */
static int best_supported_loop(void)
{
#ifdef __x86_64__
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("bmi") ||
        !__builtin_cpu_supports("bmi2"))
        return SLEY_LOOP_DENSE_;
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                   __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq")
               ? SLEY_LOOP_AVX512_
               : SLEY_LOOP_AVX2_;
#else
    return SLEY_LOOP_DENSE_;
#endif
}

static sley_status choose_loop(sly_cpu *device)
{
    const char *const wanted = sly_variable("SLEY_CPU_LOOPS");
    const int best = best_supported_loop();
    for (int form = best; form >= SLEY_LOOP_DENSE_; form--) {
        if (!wanted || strcmp(wanted, loop_names[form]) == 0) {
            const sley_status status = sly_configure_generated_code(form);
            device->best_loop = status == SLEY_OK ? form : 0;
            return status;
        }
    }
    return sly_fail(SLEY_ERROR_NO_DEVICE, "SLEY_CPU_LOOPS is '%s': use portable, avx2 or avx512, up to %s on this CPU",
                    wanted, loop_names[best]);
}

static void describe(char *description, size_t size, int form)
{
    unsigned brand[13] = {0};
#ifdef __x86_64__
    for (size_t k = 0; k < 3; k++)
        __get_cpuid(0x80000002U + (unsigned)k, &brand[4 * k], &brand[4 * k + 1], &brand[4 * k + 2], &brand[4 * k + 3]);
#endif
    const char *const name = brand[0] ? (const char *)brand + strspn((const char *)brand, " ") : "CPU";
    size_t length = strlen(name);
    while (length > 0 && name[length - 1] == ' ')
        length--;
    (void)snprintf(description, size, "%.*s, %s loops", (int)length, name, loop_names[form]);
}

int sly_cpu_count(void)
{
    return 1;
}

static sly_cpu cpu;

int sly_cpu_best_loop(void)
{
    return cpu.best_loop;
}

sley_status sly_cpu_open(int ordinal, sly_device_facts *facts)
{
    (void)ordinal;
    sley_status status = SLEY_OK;
    if (cpu.best_loop < SLEY_LOOP_DENSE_ && (status = sly_choose_streaming()) == SLEY_OK)
        status = choose_loop(&cpu);
    if (status != SLEY_OK)
        return status;
    facts->state = &cpu;
    facts->memory_size = sly_memory_size();
    facts->pool_limit = facts->memory_size / SLY_HOST_POOL_FRACTION;
    const int length = snprintf(facts->software, sizeof facts->software, "%d threads; ", sley_cpu_threads());
    describe(facts->description, sizeof facts->description, cpu.best_loop);
    return sly_describe_generated_code(facts->software + length, sizeof facts->software - (size_t)length);
}

static _Atomic sley_index held_bytes; /* in arrays and in the pool */

/* Counts the bytes as held, unless the control group would kill the process for them. */
static sley_status reserve(sley_index bytes)
{
    const sly_cgroup *const group = sly_own_cgroup();
    const sley_index held = atomic_fetch_add(&held_bytes, bytes);
    if (bytes <= 0 || sly_fits_cgroup(group, held, bytes))
        return SLEY_OK;
    held_bytes -= bytes;
    return sly_fail(SLEY_ERROR_MEMORY,
                    "out of host memory: %jd more bytes are wanted, and the control group allows %jd in all", bytes,
                    group->memory_bytes);
}

/* On huge pages, arrays that start alike agree in the low 20 bits of their physical addresses. Intel's cores then take
 * a stencil's load from one for a use of its last store to the other, and it runs at half its speed. So each starts
 * some way into its mapping, and that distance is kept just before it. */
static void *map_staggered(sley_index bytes)
{
    enum { STEP = 70 << 10, STEPS = 7 };
    static atomic_uint count;
    const size_t stagger = (size_t)STEP * (1 + count++ % STEPS), size = stagger + (size_t)bytes;
    char *const start = sly_map_pages(size, SLY_HUGE_PAGES);
    if (!start)
        return NULL;
    memcpy(start + stagger - sizeof stagger, &stagger, sizeof stagger);
    return start + stagger;
}

static size_t stagger_of(const void *memory)
{
    size_t stagger;
    memcpy(&stagger, (const char *)memory - sizeof stagger, sizeof stagger);
    return stagger;
}

/* Large arrays are mapped, and on huge pages where the system has them. */
sley_status sly_cpu_allocate(void *state, sley_index bytes, void **memory)
{
    (void)state;
    const sley_status status = reserve(bytes);
    if (status != SLEY_OK)
        return status;
    if (bytes < huge_page) {
        *memory = sly_allocate_aligned(ALIGNMENT, (size_t)bytes);
    } else {
        *memory = map_staggered(bytes);
    }
    if (*memory)
        return SLEY_OK;
    held_bytes -= bytes;
    return sly_fail(SLEY_ERROR_MEMORY, "out of host memory: %jd bytes are wanted", bytes);
}

static sley_status resize(void *state, void **memory, sley_index *bytes, sley_index wanted)
{
    (void)state;
    if (*bytes < huge_page || wanted < huge_page)
        return SLEY_ERROR_UNSUPPORTED;
    sley_status status = reserve(wanted - *bytes);
    if (status != SLEY_OK)
        return status;
    const size_t stagger = stagger_of(*memory);
    void *start = (char *)*memory - stagger;
    status = sly_remap_pages(&start, stagger + (size_t)*bytes, stagger + (size_t)wanted);
    if (status != SLEY_OK) {
        held_bytes -= wanted - *bytes;
        return sly_fail(status, "out of host memory: %jd more bytes are wanted", wanted - *bytes);
    }
    *memory = (char *)start + stagger;
    *bytes = wanted;
    return SLEY_OK;
}

void sly_cpu_release(void *state, void *memory, sley_index bytes)
{
    (void)state;
    held_bytes -= bytes;
    if (bytes < huge_page)
        sly_free_aligned(memory);
    else
        sly_unmap_pages((char *)memory - stagger_of(memory), stagger_of(memory) + (size_t)bytes);
}

sley_status sly_cpu_pin(void *state, sley_index bytes, void **host, void **handle)
{
    (void)state;
    *host = *handle = sly_fits_cgroup(sly_own_cgroup(), held_bytes, bytes) ? malloc((size_t)bytes) : NULL;
    return *host ? SLEY_OK : sly_fail(SLEY_ERROR_MEMORY, "out of host memory: %jd bytes are wanted", bytes);
}

static void unpin(void *state, void *host, void *handle)
{
    (void)state, (void)handle;
    free(host);
}

static sley_status open_queue(void *state, void **queue, void **stream)
{
    *queue = state;
    *stream = NULL;
    return SLEY_OK;
}

/* The runtime never waits for the host, so an event is only a time. */
static sley_status signal_event(void *queue, void **event)
{
    (void)queue;
    if (!*event && !(*event = malloc(sizeof(int64_t))))
        return sly_out_of_memory();
    *(int64_t *)*event = sly_nanoseconds();
    return SLEY_OK;
}

static sley_status elapsed(void *state, void *from, void *to, double *seconds)
{
    (void)state;
    *seconds = 1e-9 * (double)(*(const int64_t *)to - *(const int64_t *)from);
    return SLEY_OK;
}

static void release_event(void *state, void *event)
{
    (void)state;
    free(event);
}

static const sly_events events = {.signal = signal_event, .elapsed = elapsed, .release = release_event};

static sley_status explain(void *state, sly_text *text, const sly_launch *launch)
{
    (void)state;
    sly_explain_cpu_launch(text, launch);
    return sly_text_status(text);
}

const sly_backend sly_cpu_backend = {
    .name = "cpu",
    .is_host = true,
    .count = sly_cpu_count,
    .open = sly_cpu_open,
    .open_queue = open_queue,
    .allocate = sly_cpu_allocate,
    .resize = resize,
    .release = sly_cpu_release,
    .pin = sly_cpu_pin,
    .unpin = unpin,
    .commands = {.copy = sly_cpu_copy, sly_cpu_fill, sly_cpu_move_blocks, sly_cpu_launch, sly_cpu_compute},
    .explain = explain,
    .events = &events,
    .fuser = &sly_cpu_fuser,
    .blas = &sly_openblas,
#ifdef __x86_64__
    .fft = &sly_mkl,
#endif
};
