/* Rows of strided copies and fills. */
#include "python_peer.h"
#include "rows.h"
#include "stream_kernels.h"

#include <math.h>
#include <string.h>

enum { SEED = 5, FILL = 7, PERMUTATIONS = 50 };

typedef struct shuffle {
    int element_size;
    sley_extent extent, axes; /* no axes for a fill of the interior */
} shuffle;

typedef struct arrays {
    sley_array whole, result; /* owners */
    sley_array to, from;
} arrays;

static void run_copy(const void *data)
{
    sley_must(sley_copy(((const arrays *)data)->to, ((const arrays *)data)->from));
}

static void run_fill(const void *data)
{
    sley_must(sley_fill(((const arrays *)data)->to, FILL));
}

static sley_array bytes_of(sley_array array)
{
    return sley_reinterpret(uint8_t, sley_reshape(array, sley_dims(sley_count(array))));
}

static arrays make_arrays(const shuffle *job)
{
    const sley_type types[] = {sley_type_of(uint8_t), sley_type_of(int16_t), sley_type_of(float),
                               sley_type_of(int64_t)};
    arrays data = {.whole = sley_create_as(types[__builtin_ctz((unsigned)job->element_size)], job->extent)};
    sley_must(randomize_uint8_t(bytes_of(data.whole).extent, bytes_of(data.whole), SEED));
    data.to = data.whole;
    for (int axis = 0; job->axes.rank == 0 && axis < job->extent.rank; axis++)
        data.to = sley_slice(data.to, axis, 1, job->extent.size[axis] - 2, 1);
    if (job->axes.rank > 0) {
        data.from = sley_permute(data.whole, job->axes);
        data.to = data.result = sley_zeros_as(data.whole.type, data.from.extent);
    }
    return data;
}

static bool is_right(const arrays *data, sley_index number, const unsigned char *got)
{
    const bool fills = !sley_valid(data->from);
    const sley_array *const source = fills ? &data->whole : &data->from;
    sley_index position = 0;
    bool is_inside = true;
    for (int axis = source->extent.rank - 1; axis >= 0; number /= source->extent.size[axis--]) {
        const sley_index index = number % source->extent.size[axis];
        position += index * source->stride[axis];
        is_inside &= index > 0 && index < source->extent.size[axis] - 1;
    }
    const float filled = FILL;
    unsigned char wanted[8];
    for (sley_index byte = 0; byte < source->type.size; byte++)
        wanted[byte] = (uint8_t)(200 * random_at(position * source->type.size + byte, SEED));
    return memcmp(got, fills && is_inside ? (const void *)&filled : wanted, source->type.size) == 0;
}

static void check(const char *name, const arrays *data)
{
    enum { SAMPLES = 20011 };
    static unsigned char got[SAMPLES * 8];
    const sley_array all = sley_valid(data->result) ? data->result : data->whole;
    const sley_index count = sley_count(all), step = (count / SAMPLES - 1) | 1,
                     start = count - 1 - (SAMPLES - 1) * step;
    sley_must(
        sley_download((void *)got, SAMPLES, sley_slice(sley_reshape(all, sley_dims(count)), 0, start, SAMPLES, step)));
    for (sley_index k = 0; k < SAMPLES; k++)
        if (!is_right(data, start + k * step, got + k * all.type.size))
            give_up(name, "wrong result");
}

static arrays prepare(row *work, const shuffle *job, const arrays *place, bool on_gpu)
{
    const arrays data = make_arrays(job);
    work->bytes = (job->axes.rank ? 2.0 : 1.0) * (double)sley_count(data.to) * job->element_size;
    work->contenders[work->count++] = (contender){"Sley", job->axes.rank ? run_copy : run_fill, .work = place};
    work->contenders[0].run(&data);
    check(work->name, &data);
    add_python_peers(work, on_gpu, job->element_size, job->extent, job->axes);
    return data;
}

static void destroy_arrays(arrays *data)
{
    sley_destroy(&data->whole);
    sley_destroy(&data->result);
}

void run_copy_rows(benchmark *bench, bool on_gpu)
{
    const struct {
        const char *name;
        shuffle job;
        double gpu_target;
    } rows[] = {{"strided: transpose", {4, sley_dims(16384, 16384), sley_dims(1, 0)}, 2.7},
                {"strided: permute (2,0,1)", {4, sley_dims(512, 512, 1024), sley_dims(2, 0, 1)}, 4},
                {"strided: (2^25, 8) turned", {4, sley_dims(1 << 25, 8), sley_dims(1, 0)}, 3.5},
                {"strided: fill interior", {4, sley_dims(512, 512, 1024), sley_dims()}, 1.5}};
    for (size_t k = 0; k < sizeof rows / sizeof *rows; k++) {
        row work = {rows[k].name, .target = on_gpu ? rows[k].gpu_target : 2, .rounds = on_gpu ? 0 : 3};
        if (!is_wanted(bench, work.name))
            continue;
        arrays data = prepare(&work, &rows[k].job, &data, on_gpu);
        measure(bench, &work);
        destroy_arrays(&data);
    }
}

/* Sizes are whatever the logarithms give, so few rows are aligned. The permutation is never the identity. */
static shuffle random_shuffle(int number, double bytes)
{
    sley_index draw = 100L * number;
    shuffle job = {1 << (int)(4 * random_at(draw++, SEED)), {0}, {0}};
    const int rank = job.extent.rank = job.axes.rank = 2 + (int)(5 * random_at(draw++, SEED));
    double weights[SLEY_MAX_RANK], weight_left = 0, count_left = bytes / job.element_size;
    for (int axis = 0; axis < rank; axis++)
        weight_left += weights[axis] = 0.2 + random_at(draw++, SEED);
    for (int axis = 0; axis < rank; axis++) {
        job.extent.size[axis] = lround(fmax(pow(count_left, weights[axis] / weight_left), 2));
        count_left /= (double)job.extent.size[axis];
        weight_left -= weights[axis];
    }
    for (bool is_identity = true; is_identity;) {
        for (int k = 0; k < rank; k++) {
            const int other = (int)((k + 1) * random_at(draw++, SEED));
            job.axes.size[k] = job.axes.size[other];
            job.axes.size[other] = k;
            is_identity &= other == k;
        }
    }
    return job;
}

static void show(const shuffle *job, const result *beside_peer, double of_plain)
{
    printf("%8.0f GB/s, %.2f of a plain copy, %5.2f of %s: %d bytes x", beside_peer->sley, of_plain, beside_peer->ratio,
           beside_peer->peer, job->element_size);
    for (int axis = 0; axis < 2 * job->extent.rank; axis++)
        printf("%s%ld", axis == job->extent.rank ? " by " : " ",
               axis < job->extent.rank ? job->extent.size[axis] : job->axes.size[axis - job->extent.rank]);
    printf("\n");
}

/* The same arrays, copied as they lie: one call of memcpy, or of the driver's. */
static result beside_plain_copy(const benchmark *bench, row work, const arrays *data)
{
    const arrays plain = {.to = bytes_of(data->result), .from = bytes_of(data->whole)};
    work.count = 2;
    work.contenders[1] = (contender){"a plain copy", run_copy, .work = &plain};
    return time_row(bench, &work);
}

void run_permutation_rows(benchmark *bench, bool on_gpu)
{
    const benchmark quiet = {0};
    double of_plain[PERMUTATIONS], speeds[PERMUTATIONS];
    result worst = {.ratio = INFINITY};
    if (!is_wanted(bench, "permutations"))
        return;
    for (int k = 0; k < PERMUTATIONS; k++) {
        const shuffle job = random_shuffle(k, on_gpu ? 1 << 29 : 1 << 26);
        row work = {"permutations, worst", .target = on_gpu ? 1 : 2, .rounds = 3};
        arrays data = prepare(&work, &job, &data, on_gpu);
        const result plain = beside_plain_copy(&quiet, work, &data);
        const result peers = work.count > 1 ? time_row(&quiet, &work) : worst;
        of_plain[k] = plain.ratio;
        speeds[k] = plain.sley;
        worst = peers.ratio < worst.ratio ? peers : worst;
        if (bench->verbose && work.count > 1)
            show(&job, &peers, plain.ratio);
        destroy_arrays(&data);
    }
    result typical = {"permutations, median", "a plain copy", "GB/s", median(speeds, PERMUTATIONS),
                      .target = on_gpu ? 0.8 : 0};
    if (!is_alone()) {
        typical.ratio = median_and_noise(of_plain, PERMUTATIONS, &typical.noise);
        typical.best_peer = typical.sley / typical.ratio;
    }
    report(bench, &typical);
    if (worst.name)
        report(bench, &worst);
    else
        printf("%-26s skipped: no peer is installed\n", "permutations, worst");
    stop_python_peers();
}
