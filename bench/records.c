/* Rows for records and for growth. */
#include "../examples/ensemble/advance.h"
#include "../examples/ensemble/states.h"
#include "record_kernels.h"
#include "rows.h"
#include "stream_kernels.h"

typedef struct pair {
    sley_array to, from;
    int steps;
} pair;

static void run_copy(const void *data)
{
    sley_must(sley_copy(((const pair *)data)->to, ((const pair *)data)->from));
}

static void run_drift(const void *data)
{
    const sley_array systems = ((const pair *)data)->to;
    sley_must((systems.block_width > 1 ? drift_blocked : drift_single)(systems.extent, systems, DRIFT_STEP));
}

static void run_orbits(const void *data)
{
    sley_must(advance(((const pair *)data)->to, (rules)ORBIT_RULES, ((const pair *)data)->steps));
}

static operands raw(pair arrays)
{
    sley_span to, from;
    sley_must(sley_access(&to, arrays.to.type.record ? sley_raw_blocks(arrays.to) : arrays.to, SLEY_READ | SLEY_WRITE));
    sley_must(sley_access(&from, arrays.from.type.record ? sley_raw_blocks(arrays.from) : arrays.from, SLEY_READ));
    return (operands){to.data, from.data, .count = sley_count(arrays.to), .stream = to.stream, .steps = arrays.steps};
}

/* Resets `to` from `start`, runs the contender once, and holds samples from all over against the host's arithmetic. */
static void check_drift(const char *name, const contender *runner, sley_array to, sley_array start, double step)
{
    sley_must(step > 0 ? sley_copy(to, start) : sley_fill(to, 0));
    runner->run(runner->work);
    for (sley_index i = sley_count(to) - 1; i >= 0; i -= sley_count(to) / 97) {
        blocked before, after;
        sley_must(sley_get(&before, start, i));
        sley_must(sley_get(&after, to, i));
        for (int n = 0; n < 9; n++)
            if (after.planets[n / 3].pos[n % 3] !=
                before.planets[n / 3].pos[n % 3] + step * before.planets[n / 3].vel[n % 3])
                give_up(name, "wrong result");
    }
}

static void measure_drift(benchmark *bench, row work, sley_array start, const pair *wide, const pair *narrow)
{
    const operands memory = raw(*wide);
    work.contenders[work.count++] = (contender){"Sley", run_drift, .work = wide};
    if (narrow)
        add_peer(&work, (contender){"Sley at width 1", run_drift, .work = narrow});
    else
        add_peers(&work, cuda_record_peers, "drift", &memory);
    for (int k = 0; k < work.count; k++)
        check_drift(work.name, &work.contenders[k], k && narrow ? narrow->to : wide->to, start, DRIFT_STEP);
    measure(bench, &work);
}

static void measure_conversion(benchmark *bench, const char *name, pair arrays)
{
    row work = {name, 2.0 * (double)sley_count(arrays.to) * sizeof(blocked), 0.8, .count = 1,
                .contenders = {{"Sley", run_copy, .work = &arrays}}};
    const operands memory = raw(arrays);
    check_drift(name, &work.contenders[0], arrays.to, arrays.from, 0);
    add_peers(&work, cuda_record_peers, "copy", &memory);
    measure(bench, &work);
}

static void run_streaming_rows(benchmark *bench)
{
    const sley_index count = (1L << 30) / (sley_index)sizeof(blocked) / 32 * 32;
    const double bytes = 27.0 * sizeof(double) * (double)count;
    sley_array start = sley_create(blocked, count), wide = sley_create_records(blocked, count),
               narrow = sley_create_records(single, count);
    sley_array numbers = sley_create(double, count);
    for (int n = 0; n < 9; n++) {
        sley_must(randomize_double(numbers.extent, numbers, n));
        sley_must(sley_copy(sley_field_view(wide, blocked, planets[n / 3].pos[n % 3]), numbers));
        sley_must(sley_copy(sley_field_view(wide, blocked, planets[(n + 1) % 9 / 3].vel[(n + 1) % 3]), numbers));
    }
    sley_must(sley_copy(start, wide));
    const pair at_32 = {wide, wide, 0}, at_1 = {narrow, narrow, 0};
    measure_drift(bench, (row){"records, drift", bytes, .target = 0.98}, start, &at_32, NULL);
    measure_drift(bench, (row){"records, drift, by width", bytes, .target = 3}, start, &at_32, &at_1);
    measure_conversion(bench, "records, plain to blocks", (pair){wide, start, 0});
    measure_conversion(bench, "records, blocks to plain", (pair){start, wide, 0});
    sley_destroy(&start);
    sley_destroy(&wide);
    sley_destroy(&narrow);
    sley_destroy(&numbers);
}

static void check_orbits(const char *name, const contender *runner, sley_array to, sley_array start, int steps)
{
    sley_must(sley_copy(to, start));
    runner->run(runner->work);
    for (sley_index i = sley_count(to) - 1; i >= 0; i -= sley_count(to) / 97) {
        orrery expected, got;
        sley_must(sley_get(&expected, start, i));
        sley_must(sley_get(&got, to, i));
        for (int k = 0; k < steps; k++)
            take_step(&expected, (rules)ORBIT_RULES);
        for (int n = 0; n < 9; n++)
            if (!(fabs(got.bodies[n / 3].pos[n % 3] - expected.bodies[n / 3].pos[n % 3]) < 1e-9))
                give_up(name, "wrong result");
    }
}

/* The GPU's peers share Sley's blocks. The CPU's have plain structs of their own. */
static void measure_orbits(benchmark *bench, row work, sley_index count, int steps, bool on_gpu)
{
    sley_array table = sley_zeros(double, count, TIME_COLUMN), start = sley_create_records(orrery, count);
    sley_array systems = sley_create_records(orrery, count), plain = sley_create(orrery, count);
    sley_must(invent_states(start.extent, table));
    sley_must(read_states(start.extent, start, table));
    sley_must(prepare(start.extent, start, (rules)ORBIT_RULES));

    const pair mine = {systems, systems, steps}, theirs = on_gpu ? mine : (pair){plain, plain, steps};
    const operands memory = raw(theirs);
    work.contenders[work.count++] = (contender){"Sley", run_orbits, .work = &mine};
    add_peers(&work, on_gpu ? cuda_record_peers : openmp_256_peers, "orbits", &memory);
    if (!on_gpu)
        add_peers(&work, openmp_512_peers, "orbits", &memory);
    for (int k = 0; k < work.count; k++)
        check_orbits(work.name, &work.contenders[k], k ? theirs.to : systems, start, steps);
    measure(bench, &work);
    sley_destroy(&table);
    sley_destroy(&start);
    sley_destroy(&systems);
    sley_destroy(&plain);
}

static double time_resize(sley_index from, sley_index to, sley_index *capacity)
{
    sley_array vector = sley_create(int, from);
    int old, added;
    sley_must(sley_fill(vector, 7));
    sley_must(sley_wait());
    const double start = now();
    sley_must(sley_resize(&vector, to));
    sley_must(sley_wait());
    const double seconds = now() - start;
    sley_must(sley_get(&old, vector, from - 1));
    sley_must(sley_get(&added, vector, to - 1));
    if (old != 7 || added != 0)
        give_up("growth", "wrong result");
    *capacity = sley_capacity(vector);
    sley_destroy(&vector);
    sley_must(sley_trim());
    return seconds;
}

static void run_growth_rows(benchmark *bench)
{
    enum { ROUNDS = 7 };
    const sley_index from = (16L << 30) / 4, to = from + (64L << 20) / 4;
    double mine[ROUNDS], theirs[ROUNDS], ratios[ROUNDS];
    sley_index capacity = 0;
    for (int round = 0; round < ROUNDS; round++) {
        mine[round] = time_resize(from, to, &capacity);
        theirs[round] = is_alone() ? 0 : time_thrust_resize(from, to);
        ratios[round] = theirs[round] / mine[round];
    }
    result time = {"grow 16 GiB by 64 MiB",      "Thrust",    "ms", 1e3 * median(mine, ROUNDS),
                   1e3 * median(theirs, ROUNDS), .target = 50};
    time.ratio = median_and_noise(ratios, ROUNDS, &time.noise);
    if (is_alone())
        (void)median_and_noise(mine, ROUNDS, &time.noise);
    if (time.best_peer > 0 || is_alone())
        report(bench, &time);
    report(bench, &(result){"grow, memory held", "the new size", "MiB", (double)capacity * 4 / (1 << 20),
                            (double)to * 4 / (1 << 20), (double)to / (double)capacity, 0, 1 / 1.1});
}

void run_record_rows(benchmark *bench, bool on_gpu)
{
    if (on_gpu && is_wanted(bench, "records"))
        run_streaming_rows(bench);
    if (!on_gpu && is_wanted(bench, "three-body step"))
        measure_orbits(bench, (row){"three-body step", .target = 2.5}, 8192, 1, false);
    if (is_wanted(bench, "three-body ensemble"))
        measure_orbits(bench, (row){"three-body ensemble", .target = on_gpu ? 0.95 : 2, .rounds = 11}, 131072,
                       on_gpu ? 100 : 20, on_gpu);
    if (on_gpu && is_wanted(bench, "grow"))
        run_growth_rows(bench);
}
