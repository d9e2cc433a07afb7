/* Runs a kernel's CPU loop. Whether a launch is small is a matter of time, not of indices: a hundred of them can take a
 * microsecond or a minute. So each kernel's cost is measured as it runs, and that decides whether threads are worth it.
 */
#include "backend/cpu/cache_blocking.h"
#include "backend/cpu/cpu.h"
#include "backend/cpu/generated.h"
#include "backend/cpu/streamed_job.h"
#include "backend/cpu/threads.h"
#include "backend/cpu/variants.h"
#include "base/util.h"
#include "compile/fused_kernel.h"
#include "runtime/diagnostics/finding.h"
#include "runtime/launch/kernel.h"

static const float worth_threads = 6e-6F;     /* seconds on one thread; starting and joining a team takes 1 to 3 us */
static const float worth_balancing = 200e-6F; /* seconds on each thread */
static const float tiny = 1e-6F;              /* seconds; reading the clock would show in a shorter launch */
enum { LAUNCHES_PER_TIMING = 8 };

/* For each thread, where loops are tiled. With fewer, the pieces that balance the threads are narrower than a strip. */
enum { FEWEST_BALANCED_COLUMNS = 1 << 16 };

typedef sly_cpu_job job;

/* Returns whether the dense loops may run. */
static bool pack_slots(job *work, const sly_launch *launch)
{
    sley_argument_slot_ *slot = work->slots;
    bool dense = !launch->overlap;
    work->rank = (unsigned char)launch->kernel->rank;
    SLY_ASSUME(work->rank > 0);
    for (int axis = 0; axis < work->rank; axis++) {
        slot++->number = launch->origin[axis];
        slot++->number = launch->size[axis];
    }
    for (int k = 0; k < launch->kernel->parameter_count; k++) {
        const sly_argument *const argument = &launch->arguments[k];
        const int rank = launch->kernel->parameters[k].rank;
        slot = sly_pack_argument(slot, &launch->kernel->parameters[k], argument);
        if (argument->value || launch->kernel->parameters[k].use == SLEY_USE_REDUCTION_)
            continue;
        dense &= argument->block_stride == 0 || launch->kernel->parameters[k].record;
        dense &= rank == 0 || argument->stride[rank - 1] == 1 || argument->size[rank - 1] <= 1;
    }
    work->slot_count = (short)(slot - work->slots);
    return dense;
}

static float seconds_since(int64_t start)
{
    return 1e-9F * (float)(sly_nanoseconds() - start + 1);
}

/* A kernel's first launch starts on this thread, in growing steps, until it is over or has shown that it is large. */
static float probe(const job *work, sly_range *indices)
{
    const int64_t start = sly_nanoseconds();
    float seconds = 0;
    for (sley_index step = work->granule; indices->begin < indices->end && seconds < 8 * worth_threads; step *= 4) {
        const sley_index end = sly_min(indices->begin + step, indices->end);
        sly_run_cpu_job(work, (sly_range){indices->begin, end});
        indices->begin = end;
        seconds = seconds_since(start);
    }
    return seconds / (float)indices->begin;
}

/* Times the calling thread's own share, since a team's start and end are no part of the kernel's cost. */
static _Thread_local struct {
    bool is_caller;
    float seconds_per_index;
} own;

static void run_timed(const void *work, sly_range indices)
{
    const int64_t start = own.is_caller ? sly_nanoseconds() : 0;
    sly_run_cpu_job(work, indices);
    if (own.is_caller)
        own.seconds_per_index = seconds_since(start) / (float)(indices.end - indices.begin);
}

/* Returns the cost of an index if it was measured, else 0. */
static float run_rest(const job *work, sly_range indices, float seconds, int threads, bool timed)
{
    sly_task *const task = timed ? run_timed : sly_run_cpu_job;
    own.is_caller = true;
    own.seconds_per_index = 0;
    if (threads == 1)
        task(work, indices);
    else if (seconds > worth_balancing * (float)threads && !work->wants_wide_boxes)
        sly_share_and_balance(task, work, indices);
    else
        sly_share_equally(task, work, offsetof(job, slots) + (size_t)work->slot_count * sizeof(sley_argument_slot_),
                          indices);
    own.is_caller = false;
    return own.seconds_per_index;
}

/* A change between one thread and all of them moves the data between caches. So a kernel near the threshold keeps to
 * what it did last, and the launch that makes a change is not timed. */
static void run_adaptively(const job *work, sly_pace *pace, sley_index count, int threads)
{
    sly_range indices = {0, count};
    float cost = atomic_load_explicit(&pace->seconds_per_index, memory_order_relaxed);
    if (cost == 0)
        cost = probe(work, &indices);

    const float seconds = cost * (float)(indices.end - indices.begin);
    const bool was_parallel = atomic_load_explicit(&pace->was_parallel, memory_order_relaxed);
    const bool parallel =
        seconds > (was_parallel ? worth_threads / 3 : worth_threads) && indices.end - indices.begin > 1;
    const unsigned launches = atomic_load_explicit(&pace->launches, memory_order_relaxed);
    const bool timed =
        parallel == was_parallel && (launches % LAUNCHES_PER_TIMING == 0 || (!parallel && seconds > tiny));
    const float measured =
        indices.begin < indices.end ? run_rest(work, indices, seconds, parallel ? threads : 1, timed) : 0;

    /* The estimate rises at once but falls by steps: needless threads cost microseconds, and missing ones any time. */
    if (measured > 0)
        cost = measured > cost / 8 ? measured : cost / 8;
    atomic_store_explicit(&pace->seconds_per_index, cost, memory_order_relaxed);
    atomic_store_explicit(&pace->was_parallel, parallel, memory_order_relaxed);
    atomic_store_explicit(&pace->launches, launches + 1, memory_order_relaxed);
}

/* Whether the launch is known to be so short that it need not ask about threads. One in a few is still timed. */
static bool takes_short_cut(sly_pace *pace, sley_index count)
{
    const float seconds = atomic_load_explicit(&pace->seconds_per_index, memory_order_relaxed) * (float)count;
    const unsigned launches = atomic_load_explicit(&pace->launches, memory_order_relaxed);
    if (seconds == 0 || seconds > tiny || launches % LAUNCHES_PER_TIMING == 0)
        return false;
    atomic_store_explicit(&pace->launches, launches + 1, memory_order_relaxed);
    return true;
}

static void run(const job *work, sly_kernel *state)
{
    const int threads = takes_short_cut(&state->pace, work->count) ? 1 : sley_cpu_threads();
    if (threads == 1)
        sly_run_cpu_job(work, (sly_range){0, work->count});
    else
        run_adaptively(work, &state->pace, work->count, threads);
}

/* A reduction's granules depend on the kernel and the number of indices alone. 48 of them suit most numbers of threads,
 * but starting and folding so many would show in a launch of some microseconds. */
enum { FEW_PARTS = 16, PARTS = 48, MOST_PARTS = 20 * PARTS, LONG_GRANULE = 1 << 15, LANES = 32 };
enum { MOST_LIGHT_OPERATIONS = 48, MOST_BRIEF_INDICES = 1 << 18 };

static sley_index parts_for(const sly_launch *launch)
{
    const sly_summary *const summary = &launch->state->summary;
    const bool is_light = summary->is_known && !summary->traits.has_loop && launch->kernel->tile[0] == 0 &&
                          summary->traits.operations <= MOST_LIGHT_OPERATIONS;
    if (is_light && launch->count <= MOST_BRIEF_INDICES)
        return FEW_PARTS;
    return sly_min(sly_max(launch->count / LONG_GRANULE / PARTS, 1) * PARTS, MOST_PARTS);
}

static sley_index granule_for(const sly_launch *launch)
{
    const sley_index count = launch->count;
    if (launch->kernel->totals_size == 0)
        return count >= 128L * SLY_WIDEST_VECTOR && launch->kernel->tile[0] == 0 ? SLY_WIDEST_VECTOR : 1;
    const sley_index granule = sly_divide_up(count, parts_for(launch));
    return granule > LANES ? sly_round_up(granule, LANES) : granule;
}

/* A vector takes as long for one index as for all its lanes, so a launch of a few long indices is not cut finer. */
static sley_index granule_for_lanes(int lanes, sley_index count)
{
    enum { FEWEST_LANES = 16 };
    return (sley_index)1 << sly_log2(sly_min(lanes, sly_max(count / sley_cpu_threads(), FEWEST_LANES)));
}

void sly_finish_reductions(const sly_cpu_job *work, const sly_launch *launch)
{
    const size_t size = launch->kernel->totals_size, parts = (size_t)sly_divide_up(work->count, work->granule);
    for (size_t apart = 1; apart < parts; apart *= 2)
        for (size_t k = 0; k + apart < parts; k += 2 * apart)
            launch->kernel->fold(work->totals + k * size, work->totals + (k + apart) * size);
    sly_store_totals(launch, work->totals);
}

__attribute__((noinline)) static sley_status run_reductions(job *work, const sly_launch *launch)
{
    const size_t size = launch->kernel->totals_size, parts = (size_t)sly_divide_up(work->count, work->granule);
    _Alignas(sly_totals) char room[32 * MOST_PARTS];
    work->totals =
        parts * size <= sizeof room ? room : sly_allocate_aligned(_Alignof(sly_totals), parts * sizeof(sly_totals));
    if (!work->totals)
        return sly_out_of_memory();
    run(work, launch->state);
    sly_finish_reductions(work, launch);
    if (work->totals != room)
        sly_free_aligned(work->totals);
    work->totals = NULL;
    return SLEY_OK;
}

static int choose_form(const sly_cpu *cpu, const sly_launch *launch, bool is_dense)
{
    sley_loop_ *const *const loops = launch->kernel->loops;
    int form = cpu->best_loop;
    if (!is_dense || launch->state->asserts || launch->state->summary.traits.needs_scalar_loop)
        return form >= SLEY_LOOP_AVX2_ && loops[SLEY_LOOP_STRIDED_AVX2_] ? SLEY_LOOP_STRIDED_AVX2_ : SLEY_LOOP_STRIDED_;
    while (!loops[form] && !sly_fused_form_of(launch->kernel))
        form--;
    return form;
}

sley_status sly_cpu_check_exactness(const sley_kernel_ *kernel)
{
    if (!(kernel->flags & SLEY_KERNEL_IS_EXACT_) || (sly_fusions_of(kernel) & ~SLEY_HAS_LIBRARY_MATH_) == 0)
        return SLEY_OK;
    return sly_fail(SLEY_ERROR_UNSUPPORTED, "SLEY_EXACT can't be combined with clang's -ffp-contract=fast, which fuses "
                                            "multiply-adds all the same: build the file without it");
}

/* `*may_stream` says that the views suit streamed_job.h. */
static inline sley_status prepare(job *work, sly_generated_loop *generated, const sly_cpu *cpu,
                                  const sly_launch *launch, bool *may_stream)
{
    const sley_kernel_ *const kernel = launch->kernel;
    const bool is_dense = pack_slots(work, launch);
    const int form = choose_form(cpu, launch, is_dense);
    work->kernel = kernel;
    work->loop = kernel->loops[form];
    work->count = launch->count;
    work->granule = granule_for(launch);
    work->is_tracked = launch->state->asserts;
    work->streamed = work->prefetched = 0;
    work->band = 0;
    work->strip = 0;
    work->wants_wide_boxes = false;
    *may_stream = is_dense && form >= SLEY_LOOP_DENSE_ && form != SLEY_LOOP_STRIDED_AVX2_ && kernel->totals_size == 0 &&
                  kernel->tile[0] == 0;

    sley_status status = sly_cpu_check_exactness(kernel);
    if (status != SLEY_OK || (status = sly_find_generated_loop(generated, launch)) != SLEY_OK)
        return status;
    work->bordered = generated->has_border ? generated : NULL;
    if (generated->loop && !generated->has_border)
        work->loop = generated->loop;
    return SLEY_OK;
}

sley_status sly_prepare_step(sly_prepared_launch *step, const sly_cpu *cpu, const sly_launch *launch)
{
    bool may_stream;
    step->launch = launch;
    step->job.failure = &step->failure;
    return prepare(&step->job, &step->generated, cpu, launch, &may_stream);
}

/* If so, this thread takes all the indices. */
static bool shares_chunks(const sly_generated_loop *generated, sley_index count)
{
    return generated->long_loops.numbers != 0 &&
           sly_should_share_chunks(generated->long_loops, sly_divide_up(count, sly_max(generated->index_lanes, 1)),
                                   sley_cpu_threads());
}

sley_status sly_cpu_run_launch(const sly_cpu *cpu, const sly_launch *launch)
{
    const sley_kernel_ *const kernel = launch->kernel;
    sly_failure failure = {0};
    job work; /* large, so only what is used gets set */
    sly_generated_loop generated;
    bool may_stream;
    sley_status status = prepare(&work, &generated, cpu, launch, &may_stream);
    if (status != SLEY_OK)
        return status;
    work.failure = &failure;
    work.totals = NULL;
    if (may_stream)
        sly_choose_streams(&work, launch, generated.patterns);
    if (generated.patterns)
        work.band = sly_choose_blocking(generated.patterns, launch);
    if (generated.index_lanes > 0 && work.granule == 1 && kernel->totals_size == 0)
        work.granule = granule_for_lanes(generated.index_lanes, work.count);
    work.wants_wide_boxes =
        generated.tiles_loops && work.count < FEWEST_BALANCED_COLUMNS * (sley_index)sley_cpu_threads();
    work.strip = (unsigned char)sly_choose_strips(launch, &generated);
    if (kernel->totals_size > 0)
        status = run_reductions(&work, launch);
    else if (shares_chunks(&generated, work.count))
        sly_run_cpu_job(&work, (sly_range){0, work.count});
    else
        run(&work, launch->state);
    if (status != SLEY_OK || !failure.is_claimed)
        return status;
    sly_state_failed_assertion(
        failure.site, failure.has_index ? sly_describe_indices(kernel, failure.index) : sly_phrase_of("an index"),
        failure.condition);
    return SLEY_ERROR_CHECK;
}
