/* Transforms by oneMKL. As for products, every call of the library is serial, and Sley's threads share the calls: those
 * of a batch or, where that is short, those of each of a transform's stages. The shape alone decides how it is cut. */
#include "backend/cpu/cpu.h"
#include "backend/cpu/stream.h"
#include "backend/cpu/threads.h"
#include "backend/cpu/twiddles.h"
#include "backend/fft_library.h"
#include "base/optional_library.h"
#include "base/os/module.h"
#include "base/os/thread.h"
#include "base/os/vendor_files.h"

#include <limits.h>
#include <stdio.h>

/* As mkl_dfti.h and mkl_service.h have them. Its integers are `long` on every system. */
enum {
    DFTI_BACKWARD_SCALE = 5,
    DFTI_NUMBER_OF_TRANSFORMS = 7,
    DFTI_CONJUGATE_EVEN_STORAGE = 10,
    DFTI_PLACEMENT = 11,
    DFTI_INPUT_STRIDES = 12,
    DFTI_OUTPUT_STRIDES = 13,
    DFTI_INPUT_DISTANCE = 14,
    DFTI_OUTPUT_DISTANCE = 15,
    DFTI_THREAD_LIMIT = 27
};
enum { DFTI_COMPLEX = 32, DFTI_REAL = 33, DFTI_COMPLEX_COMPLEX = 39, DFTI_NOT_INPLACE = 44 };
enum { DFTI_MEMORY_ERROR = 1, MKL_THREADING_SEQUENTIAL = 1 };

typedef struct mkl_version {
    int major, minor, update, patch;
    const char *texts[4];
} mkl_version;

typedef struct mkl_api {
    long (*create_1d[2])(void **descriptor, int domain, ...); /* for floats and for doubles */
    long (*create[2])(void **descriptor, int domain, long rank, ...);
    long (*set)(void *descriptor, int parameter, ...);
    long (*commit)(void *descriptor);
    long (*compute[2])(void *descriptor, void *from, ...); /* forward and backward */
    long (*release)(void **descriptor);
    const char *(*message)(long status);
    int (*set_threading_layer)(int layer);
    void (*get_version)(mkl_version *version);
} mkl_api;

#define AT(member) offsetof(mkl_api, member)
static const sly_symbol symbols[] = {
    {"DftiCreateDescriptor_s_1d", AT(create_1d[0])},
    {"DftiCreateDescriptor_d_1d", AT(create_1d[1])},
    {"DftiCreateDescriptor_s_md", AT(create[0])},
    {"DftiCreateDescriptor_d_md", AT(create[1])},
    {"DftiSetValue", AT(set)},
    {"DftiCommitDescriptor", AT(commit)},
    {"DftiComputeForward", AT(compute[0])},
    {"DftiComputeBackward", AT(compute[1])},
    {"DftiFreeDescriptor", AT(release)},
    {"DftiErrorMessage", AT(message)},
    {"MKL_Set_Threading_Layer", AT(set_threading_layer)},
    {"MKL_Get_Version", AT(get_version)},
};

static mkl_api api;

/* Left to itself it would load an OpenMP runtime, and end the process if it found none. A program that links to it has
 * made its own choice. */
static bool start(sly_optional_library *self)
{
    mkl_version version = {0};
    if (!sly_find_dynamic_symbol(&api, "MKL_Set_Threading_Layer"))
        api.set_threading_layer(MKL_THREADING_SEQUENTIAL);
    api.get_version(&version);
    (void)snprintf(self->version, sizeof self->version, "oneMKL %d.%d", version.major, version.update);
    return true;
}

static sley_status open_mkl(void *state, const char **version)
{
    static const char *const files[] = {SLY_LIBRARY_NAME("libmkl_rt.so.3", "mkl_rt.3.dll"),
                                        SLY_LIBRARY_NAME("libmkl_rt.so.2", "mkl_rt.2.dll"),
                                        SLY_LIBRARY_NAME("libmkl_rt.so", "mkl_rt.dll"), NULL};
    static sly_optional_library library = {"oneMKL",      "SLEY_MKL",          "the package mkl (pip or conda-forge)",
                                           symbols,       SLY_LENGTH(symbols), &api,
                                           .start = start};
    (void)state;
    *version = library.version;
    return sly_find_library(&library, files);
}

static sley_status check(long result, const char *doing)
{
    if (result == 0)
        return SLEY_OK;
    if (result == DFTI_MEMORY_ERROR)
        return sly_out_of_memory();
    return sly_fail(SLEY_ERROR_DEVICE, "oneMKL failed %s: %s", doing, api.message(result));
}

static bool takes(const sly_fft_shape *shape)
{
    for (int axis = 0; axis < shape->rank; axis++)
        if (sly_max(shape->axes[axis].from_stride, shape->axes[axis].to_stride) > LONG_MAX)
            return false;
    return true;
}

/* For `count` transforms along the shape's first batch axis. */
static long describe(void **descriptor, const sly_fft_shape *shape, sley_index count)
{
    long sizes[SLY_MOST_FFT_AXES] = {0}, from_strides[1 + SLY_MOST_FFT_AXES] = {0};
    long to_strides[1 + SLY_MOST_FFT_AXES] = {0};
    for (int axis = 0; axis < shape->rank; axis++) {
        sizes[axis] = (long)shape->axes[axis].size;
        from_strides[1 + axis] = (long)shape->axes[axis].from_stride;
        to_strides[1 + axis] = (long)shape->axes[axis].to_stride;
    }
    const int domain = sly_is_real_fft(shape->kind) ? DFTI_REAL : DFTI_COMPLEX;
    long result = shape->rank == 1 ? api.create_1d[shape->has_doubles](descriptor, domain, sizes[0])
                                   : api.create[shape->has_doubles](descriptor, domain, shape->rank, sizes);
#define SET(parameter, value) (result = result ? result : api.set(*descriptor, parameter, value))
    SET(DFTI_THREAD_LIMIT, 1L);
    SET(DFTI_INPUT_STRIDES, from_strides);
    SET(DFTI_OUTPUT_STRIDES, to_strides);
    if (!shape->is_in_place)
        SET(DFTI_PLACEMENT, DFTI_NOT_INPLACE);
    if (domain == DFTI_REAL)
        SET(DFTI_CONJUGATE_EVEN_STORAGE, DFTI_COMPLEX_COMPLEX);
    if (shape->normalises)
        SET(DFTI_BACKWARD_SCALE, 1 / (double)sly_fft_points(shape));
    if (count > 1) {
        SET(DFTI_NUMBER_OF_TRANSFORMS, (long)count);
        SET(DFTI_INPUT_DISTANCE, (long)shape->batch[0].from_stride);
        SET(DFTI_OUTPUT_DISTANCE, (long)shape->batch[0].to_stride);
    }
#undef SET
    return result ? result : api.commit(*descriptor);
}

typedef enum place { FROM, TO, WORKSPACE } place;

enum { MOST_LOOPS = SLY_MOST_FFT_AXES - 1 + SLY_MOST_FFT_BATCH_AXES };

/* Transforms along some of the axes. Each call takes a chunk of the shape's one batch axis, and the loops do the rest.
 */
typedef struct stage {
    sly_fft_shape shape;
    place from, to;
    bool twiddles; /* its results are the rows of a matrix, numbered along the batch axis */
    sley_index chunk, chunks, calls;
    void *for_chunk, *for_rest;
    int loop_count;
    sly_fft_axis loops[MOST_LOOPS];
} stage;

typedef struct mkl_plan {
    int stage_count;
    stage stages[SLY_MOST_FFT_AXES];
} mkl_plan;

static void destroy(void *state, void *handle)
{
    mkl_plan *const plan = handle;
    (void)state;
    for (stage *each = plan->stages; each < plan->stages + plan->stage_count; each++) {
        if (each->for_chunk)
            api.release(&each->for_chunk);
        if (each->for_rest)
            api.release(&each->for_rest);
    }
    free(plan);
}

/* The library gets the batch axis of the shortest stride. Where transforms interleave, a chunk has whole cache lines.
 */
static void choose_chunks(stage *it)
{
    enum { POINTS_IN_CHUNK = 1 << 14, INTERLEAVED = 16 };
    sly_fft_axis *const batch = &it->shape.batch[0], *shortest = it->loops;
    *batch = (sly_fft_axis){1, 0, 0};
    for (int k = 1; k < it->loop_count; k++)
        if (it->loops[k].from_stride < shortest->from_stride)
            shortest = &it->loops[k];
    if (it->loop_count > 0 && sly_max(shortest->from_stride, shortest->to_stride) <= LONG_MAX) {
        *batch = *shortest;
        *shortest = it->loops[--it->loop_count];
    }
    const bool interleaves = batch->to_stride < it->shape.axes[0].to_stride || it->twiddles;
    it->chunk = sly_round_up(sly_divide_up(POINTS_IN_CHUNK, sly_fft_points(&it->shape)), interleaves ? INTERLEAVED : 1);
    it->chunk = sly_min(it->chunk, batch->size);
    it->calls = it->chunks = sly_divide_up(batch->size, it->chunk);
    for (int k = 0; k < it->loop_count; k++)
        it->calls *= it->loops[k].size;
}

/* The axis with the strides that it has in those two places. */
static sly_fft_axis between(const sly_fft_axis *axis, sley_index in_workspace, place from, place to)
{
    const sley_index strides[] = {axis->from_stride, axis->to_stride, in_workspace};
    return (sly_fft_axis){axis->size, strides[from], strides[to]};
}

/* Adds a stage that transforms the axes from `first` up to `end`. The workspace is a row-major spectrum. */
static void add_stage(mkl_plan *plan, const sly_fft_shape *whole, int first, int end, place from, place to)
{
    stage *const it = &plan->stages[plan->stage_count++];
    const int count = whole->batch_rank + whole->rank;
    sly_fft_axis all[SLY_MOST_FFT_BATCH_AXES + SLY_MOST_FFT_AXES];
    sley_index in_workspace = 1;
    for (int k = count - 1; k >= 0; k--) {
        const int axis = k - whole->batch_rank;
        all[k] = between(axis < 0 ? &whole->batch[k] : &whole->axes[axis], in_workspace, from, to);
        const bool is_halved = axis == whole->rank - 1 && sly_is_real_fft(whole->kind);
        const sley_index spectrum_size = is_halved ? all[k].size / 2 + 1 : all[k].size;
        if (axis >= end)
            all[k].size = spectrum_size;
        in_workspace *= spectrum_size;
    }
    *it = (stage){*whole, from, .to = to};
    it->shape.rank = 0;
    it->shape.is_in_place = from == to || whole->is_in_place;
    if (end < whole->rank)
        it->shape.kind = sly_is_inverse_fft(whole->kind) ? SLY_INVERSE_FFT : SLY_FFT;
    for (int k = 0; k < count; k++) {
        if (k - whole->batch_rank >= first && k - whole->batch_rank < end)
            it->shape.axes[it->shape.rank++] = all[k];
        else
            it->loop_count = sly_add_batch_axis(it->loops, it->loop_count, all[k]);
    }
    choose_chunks(it);
}

/* A long complex transform along one axis is taken as a matrix, so that threads can share it. Returns the rows of the
 * squarest one, or 0 if it is to stay whole. */
static sley_index rows_to_split(const sly_fft_shape *shape, sley_index transforms)
{
    enum { FEWEST_POINTS = 1 << 20, FEWEST_ROWS = 64 };
    const sly_fft_axis *const axis = &shape->axes[0];
    bool splits = shape->rank == 1 && !sly_is_real_fft(shape->kind) && axis->size >= FEWEST_POINTS &&
                  transforms <= sly_processor_count() &&
                  sly_max(axis->from_stride, axis->to_stride) <= LONG_MAX / axis->size;
    for (int k = 0; k < shape->batch_rank; k++)
        splits &= shape->batch[k].from_stride > axis->from_stride;
    sley_index found = 0;
    for (sley_index rows = FEWEST_ROWS; splits && rows * rows <= axis->size; rows++)
        found = axis->size % rows == 0 ? rows : found;
    return found;
}

/* The four-step method. The first stage turns each column into a row of the middle place, and twiddles it. The second
 * transforms that place's columns. */
static void add_matrix_stages(mkl_plan *plan, const sly_fft_shape *whole, sley_index rows)
{
    const place middle = whole->is_in_place ? WORKSPACE : TO;
    const sley_index columns = whole->axes[0].size / rows;
    const sly_fft_axis in = between(whole->axes, 1, FROM, middle), out = between(whole->axes, 1, middle, TO);
    stage *const first = &plan->stages[plan->stage_count++], *const second = &plan->stages[plan->stage_count++];
    *first = (stage){*whole, FROM, middle, .twiddles = true};
    first->shape.is_in_place = false;
    first->shape.axes[0] = (sly_fft_axis){rows, in.from_stride * columns, in.to_stride};
    first->loops[first->loop_count++] = (sly_fft_axis){columns, in.from_stride, in.to_stride * rows};
    *second = (stage){*whole, middle, .to = TO};
    second->shape.is_in_place = middle == TO;
    second->shape.axes[0] = (sly_fft_axis){columns, out.from_stride * rows, out.to_stride * rows};
    second->loops[second->loop_count++] = (sly_fft_axis){rows, out.from_stride, out.to_stride};
    sley_index in_workspace = whole->axes[0].size;
    for (int k = whole->batch_rank - 1; k >= 0; in_workspace *= whole->batch[k--].size) {
        first->loops[first->loop_count++] = between(&whole->batch[k], in_workspace, FROM, middle);
        second->loops[second->loop_count++] = between(&whole->batch[k], in_workspace, middle, TO);
    }
    choose_chunks(first);
    choose_chunks(second);
}

/* An inverse real transform ends along its last axis alone, which leaves the spectrum as it was, and gives NumPy's
 * result for one that is not Hermitian. Returns the bytes of workspace. */
static sley_index add_stages(mkl_plan *plan, const sly_fft_shape *shape)
{
    enum { LEAST_SHARED_POINTS = 1 << 15, TRANSFORMS_FOR_EACH_THREAD = 4 };
    const int last = shape->rank - 1;
    sley_index transforms = 1;
    for (int axis = 0; axis < shape->batch_rank; axis++)
        transforms *= shape->batch[axis].size;
    if (last > 0 && shape->kind == SLY_INVERSE_REAL_FFT) {
        for (int axis = 0; axis < last; axis++)
            add_stage(plan, shape, axis, axis + 1, axis == 0 ? FROM : WORKSPACE, WORKSPACE);
        add_stage(plan, shape, last, last + 1, WORKSPACE, TO);
        return transforms * (sly_fft_points(shape) / shape->axes[last].size) * sly_fft_axis_size(shape, last, true) *
               sly_fft_element_bytes(shape, true);
    }
    const sley_index rows = rows_to_split(shape, transforms);
    if (rows > 0) {
        add_matrix_stages(plan, shape, rows);
        return shape->is_in_place ? transforms * sly_fft_points(shape) * sly_fft_element_bytes(shape, true) : 0;
    }
    const bool is_split = last > 0 && sly_fft_points(shape) >= LEAST_SHARED_POINTS &&
                          transforms / TRANSFORMS_FOR_EACH_THREAD < sly_processor_count();
    add_stage(plan, shape, is_split ? 1 : 0, shape->rank, FROM, TO);
    if (is_split)
        add_stage(plan, shape, 0, 1, TO, TO);
    return 0;
}

/* A stage that twiddles turns its columns into rows itself, and the library transforms those in place. */
static sly_fft_shape shape_for_library(const stage *it)
{
    sly_fft_shape shape = it->shape;
    if (it->twiddles) {
        shape.is_in_place = true;
        shape.axes[0].from_stride = shape.axes[0].to_stride;
        shape.batch[0].from_stride = shape.batch[0].to_stride;
    }
    return shape;
}

static sley_status commit_stages(void *handle)
{
    mkl_plan *const plan = handle;
    long result = 0;
    for (stage *each = plan->stages; result == 0 && each < plan->stages + plan->stage_count; each++) {
        const sley_index rest = each->shape.batch[0].size % each->chunk;
        const sly_fft_shape shape = shape_for_library(each);
        result = describe(&each->for_chunk, &shape, each->chunk);
        if (result == 0 && rest > 0)
            result = describe(&each->for_rest, &shape, rest);
    }
    return check(result, "to plan the transform");
}

static sley_status make_plan(void *state, const sly_fft_shape *shape, void **handle, sley_index *workspace_bytes)
{
    mkl_plan *const plan = calloc(1, sizeof *plan);
    if (!plan)
        return sly_out_of_memory();
    *workspace_bytes = add_stages(plan, shape);
    const sley_status status = sly_cpu_call(SLY_KERNEL_STACK_BYTES, commit_stages, plan);
    if (status == SLEY_OK)
        *handle = plan;
    else
        destroy(state, plan);
    return status;
}

typedef struct running_stage {
    const stage *stage;
    char *from, *to;
    atomic_long *failure;
} running_stage;

/* A few rows at a time, as rows that lie a power of two apart push each other out of the cache. */
static void gather_columns(char *to, const char *from, const sly_fft_shape *shape, sley_index columns)
{
    enum { ROWS = 8, AHEAD = 2 * ROWS };
    const sly_fft_axis down = shape->axes[0], across = shape->batch[0];
    const sley_index size = sly_fft_element_bytes(shape, true), pitch = down.from_stride * size;
    for (sley_index row = 0; row < down.size; row += ROWS, from += ROWS * pitch, to += ROWS * down.to_stride * size) {
        for (sley_index k = AHEAD; k < sly_min(AHEAD + ROWS, down.size - row); k++)
            for (sley_index column = 0; column < columns; column += SLY_LINE / size)
                __builtin_prefetch(from + k * pitch + column * across.from_stride * size, 0, 2);
        for (sley_index column = 0; column < columns; column++)
            sly_cpu_copy_strided(to + column * across.to_stride * size, down.to_stride * size,
                                 from + column * across.from_stride * size, pitch, sly_min(ROWS, down.size - row),
                                 size);
    }
}

static void make_calls(const void *job, sly_range numbers)
{
    const running_stage *const running = job;
    const stage *const it = running->stage;
    const sly_fft_axis *const batch = &it->shape.batch[0];
    for (sley_index number = numbers.begin; number < numbers.end; number++) {
        const sley_index first = number % it->chunks * it->chunk;
        sley_index from = first * batch->from_stride, to = first * batch->to_stride, rest = number / it->chunks;
        for (int k = it->loop_count - 1; k >= 0; rest /= it->loops[k--].size) {
            from += rest % it->loops[k].size * it->loops[k].from_stride;
            to += rest % it->loops[k].size * it->loops[k].to_stride;
        }
        const sley_index count = sly_min(it->chunk, batch->size - first);
        char *const source = running->from + from * sly_fft_element_bytes(&it->shape, true);
        char *const results = running->to + to * sly_fft_element_bytes(&it->shape, false);
        if (it->twiddles)
            gather_columns(results, source, &it->shape, count);
        const long result = api.compute[sly_is_inverse_fft(it->shape.kind)](
            count == it->chunk ? it->for_chunk : it->for_rest, it->twiddles ? results : source, results);
        if (result != 0)
            *running->failure = result;
        for (sley_index k = 0; it->twiddles && k < count; k++)
            sly_twiddle_row(results + k * batch->to_stride * sly_fft_element_bytes(&it->shape, false), &it->shape,
                            first + k, batch->size * it->shape.axes[0].size);
    }
}

static sley_status run(void *queue, void *handle, const sly_fft_data *data)
{
    const mkl_plan *const plan = handle;
    char *const places[] = {(char *)data->from + data->from_offset, (char *)data->to + data->to_offset,
                            data->workspace};
    atomic_long failure = 0;
    (void)queue;
    for (const stage *each = plan->stages; failure == 0 && each < plan->stages + plan->stage_count; each++)
        sly_share_and_balance(make_calls, &(running_stage){each, places[each->from], places[each->to], &failure},
                              (sly_range){0, each->calls});
    return check(failure, "to transform");
}

const sly_fft_library sly_mkl = {open_mkl, takes, make_plan, destroy, run, .can_normalise = true};
