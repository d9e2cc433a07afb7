/* Rows for reductions and tiles: a dot product, a matrix multiply and an all-pairs n-body step. */
#include "language_kernels.h"
#include "rows.h"

typedef struct task {
    sley_array a, b, c; /* the result, and the inputs */
    operands raw;
    void (*run)(const void *task);
    bool (*is_right)(const struct task *, const void *a, const void *b, const void *c);
} task;

static void run_dot(const void *data)
{
    const task *const on = data;
    sley_must((on->a.type.size == sizeof(float) ? dot_float : dot_double)(on->b.extent, on->b, on->c, on->a));
}

static void run_multiply(const void *data)
{
    const task *const on = data;
    sley_must(multiply(on->a.extent, on->a, on->b, on->c));
}

static void run_attract(const void *data)
{
    const task *const on = data;
    sley_must(attract_all(on->a.extent, on->a, on->b));
}

static double number_at(const void *numbers, sley_type type, sley_index k)
{
    return type.size == sizeof(float) ? ((const float *)numbers)[k] : ((const double *)numbers)[k];
}

/* OpenMP's long runs of float additions are only good to three digits. */
static bool dot_is_right(const task *on, const void *a, const void *b, const void *c)
{
    double sum = 0;
    for (sley_index k = 0; k < on->raw.count; k++)
        sum += number_at(b, on->a.type, k) * number_at(c, on->a.type, k);
    return fabs(number_at(a, on->a.type, 0) - sum) < (on->a.type.size == sizeof(float) ? 1e-2 : 1e-10) * sum;
}

static bool product_is_right(const task *on, const void *a, const void *b, const void *c)
{
    const sley_index side = on->raw.rows;
    bool is_right = true;
    for (sley_index y = 0; y < side; y++) {
        const sley_index x = (37 * y + side - 1) % side;
        double sum = 0;
        for (sley_index k = 0; k < side; k++)
            sum += (double)((const float *)b)[y * side + k] * ((const float *)c)[k * side + x];
        is_right &= fabs(((const float *)a)[y * side + x] - sum) < 1e-4 * sum;
    }
    return is_right;
}

static bool pulls_are_right(const task *on, const void *a, const void *b, const void *c)
{
    const sley_float4 *const pulls = a, *const bodies = b;
    bool is_right = true;
    (void)c;
    for (sley_index i = on->raw.count - 1; i >= 0; i -= on->raw.count / 97) {
        sley_double3 sum = {0, 0, 0};
        for (sley_index k = 0; k < on->raw.count; k++) {
            const sley_double3 way = {bodies[k].x - bodies[i].x, bodies[k].y - bodies[i].y, bodies[k].z - bodies[i].z};
            sum = sley_vadd(sum, sley_vscale(bodies[k].w * pow(sley_dot(way, way) + SOFTENING, -1.5), way));
        }
        is_right &= sley_length(sley_vsub(sum, (sley_double3){pulls[i].x, pulls[i].y, pulls[i].z})) <
                    1e-4 * (double)on->raw.count;
    }
    return is_right;
}

static void run_task(benchmark *bench, row work, const char *job, task *on, bool on_gpu)
{
    sley_span a, b, c;
    sley_must(sley_access(&a, on->a, SLEY_WRITE));
    sley_must(sley_access(&b, on->b, SLEY_READ));
    sley_must(sley_access(&c, on->c, SLEY_READ));
    on->raw = (operands){a.data, b.data, c.data, sley_count(on->b), on->b.extent.size[0], .stream = a.stream};
    work.contenders[work.count++] = (contender){"Sley", on->run, .work = on};
    add_peers(&work, on_gpu ? cuda_language_peers : openmp_256_language_peers, job, &on->raw);
    if (!on_gpu)
        add_peers(&work, openmp_512_language_peers, job, &on->raw);

    void *const host_b = download_all(on->b), *const host_c = download_all(on->c);
    for (int k = 0; k < work.count; k++) {
        sley_must(sley_fill(on->a, 0));
        work.contenders[k].run(work.contenders[k].work);
        void *const host_a = download_all(on->a);
        if (!on->is_right(on, host_a, host_b, host_c))
            give_up(work.contenders[k].name, "wrong result");
        free(host_a);
    }
    free(host_b);
    free(host_c);
    measure(bench, &work);
    sley_destroy(&on->a);
    sley_destroy(&on->b);
    sley_destroy(&on->c);
}

static sley_array random_numbers(sley_type type, sley_extent extent, uint64_t seed)
{
    const sley_array array = sley_create_as(type, extent), all = sley_reshape(array, sley_dims(sley_count(array)));
    sley_must((type.size == sizeof(float) ? draw_floats : draw_doubles)(all.extent, all, seed));
    return array;
}

void run_dot_rows(benchmark *bench, bool on_gpu, int64_t array_bytes)
{
    const sley_type types[] = {sley_type_of(float), sley_type_of(double)};
    const char *const names[] = {"dot float", "dot double"};
    for (int k = 0; k < 2; k++) {
        if (!is_wanted(bench, names[k]))
            continue;
        const sley_extent extent = sley_dims(array_bytes / types[k].size);
        task on = {sley_create_as(types[k], sley_dims()), random_numbers(types[k], extent, 1),
                   random_numbers(types[k], extent, 2), .run = run_dot, dot_is_right};
        run_task(bench,
                 (row){names[k], 2 * (double)array_bytes, on_gpu ? 0.98 : 0.95,
                       .rounds = on_gpu || array_bytes > 1L << 27 ? 0 : 101},
                 names[k], &on, on_gpu);
    }
}

void run_tile_rows(benchmark *bench, bool on_gpu)
{
    const sley_index side = on_gpu ? 4096 : 1024, count = on_gpu ? 1 << 18 : 1 << 14;
    const double target = on_gpu ? 0.95 : 0.9;
    if (is_wanted(bench, "tiled multiply")) {
        task on = {sley_create(float, side, side), random_numbers(sley_type_of(float), sley_dims(side, side), 1),
                   random_numbers(sley_type_of(float), sley_dims(side, side), 2), .run = run_multiply,
                   product_is_right};
        run_task(bench, (row){"tiled multiply", .target = target}, "multiply", &on, on_gpu);
    }
    if (is_wanted(bench, "tiled n-body")) {
        task on = {sley_create(sley_float4, count), sley_create(sley_float4, count), sley_zeros(float, 1),
                   .run = run_attract, pulls_are_right};
        sley_must(draw_bodies(on.b.extent, on.b));
        run_task(bench, (row){"tiled n-body", .target = target}, "n-body", &on, on_gpu);
    }
}
