/* Rows that cross the bus, and replay. */
#include "rows.h"
#include "stream_kernels.h"

#include <math.h>
#include <string.h>

enum { COUNT = 1 << 28, CHUNK = 1 << 22, SEED = 6 };

SLEY_CODE(SLEY_KERNEL(churn, (i), inout(float, 1, a), value(int, steps)) {
    float x = sley_at(a, i);
    for (int k = 0; k < steps; k++)
        x = (x + 0.5F) - 0.5F;
    sley_at(a, i) = x + 1;
})

typedef struct crossing {
    sley_array device;
    float *in, *out;
    sley_queue queues[3];
    int steps; /* of the kernel */
} crossing;

static void upload(const void *data)
{
    const crossing *const work = data;
    sley_must(sley_upload(work->device, work->in, COUNT));
}

static void download(const void *data)
{
    const crossing *const work = data;
    sley_must(sley_download(work->out, COUNT, work->device));
}

static void compute(const void *data)
{
    const crossing *const work = data;
    sley_must(churn(work->device.extent, work->device, work->steps));
}

static void pipeline(const void *data)
{
    const crossing *const work = data;
    const sley_queue callers = sley_current_queue();
    for (sley_index first = 0; first < COUNT; first += CHUNK) {
        const sley_array chunk = sley_slice(work->device, 0, first, CHUNK, 1);
        sley_must(sley_use_queue(work->queues[0]));
        sley_must((sley_status)sley_upload_async(chunk, work->in + first, CHUNK).status);
        sley_must(sley_use_queue(work->queues[1]));
        sley_must(churn(chunk.extent, chunk, work->steps));
        sley_must(sley_use_queue(work->queues[2]));
        sley_must((sley_status)sley_download_async(work->out + first, CHUNK, chunk).status);
    }
    sley_must(sley_use_queue(callers));
    sley_must(sley_wait_all());
}

static void check_and_clear(const char *name, const crossing *work, float added)
{
    sley_must(sley_wait());
    for (sley_index k = 0; k < COUNT; k += 1009) {
        if (!(fabsf(work->out[k] - work->in[k] - added) < 1e-6F))
            give_up(name, "wrong result");
        work->out[k] = NAN;
    }
    sley_must(sley_fill(work->device, 0));
}

static void run_one_way(benchmark *bench, row work, const crossing *data, bool is_upload)
{
    sley_span span;
    if (!is_wanted(bench, work.name))
        return;
    sley_must(sley_access(&span, data->device, SLEY_READ | SLEY_WRITE));
    const operands raw = {is_upload ? span.data : (void *)data->out, is_upload ? (void *)data->in : span.data,
                          .count = COUNT, .stream = span.stream};
    work.bytes = 4.0 * COUNT;
    work.rounds = 7;
    work.contenders[work.count++] = (contender){"Sley", is_upload ? upload : download, .work = data};
    add_peers(&work, cuda_transfer_peers, "transfer", &raw);
    for (int k = 0; k < work.count; k++) {
        (is_upload ? work.contenders[k].run : upload)(is_upload ? work.contenders[k].work : data);
        (is_upload ? download : work.contenders[k].run)(is_upload ? data : work.contenders[k].work);
        check_and_clear(work.name, data, 0);
    }
    measure(bench, &work);
}

static void run_pipeline(benchmark *bench, const char *name, double target, const crossing *data)
{
    const contender stages[] = {{"the upload alone", upload, .work = data},
                                {"the kernel alone", compute, .work = data},
                                {"the download alone", download, .work = data}};
    row work = {name, .target = target, .rounds = 7, 2, {{"Sley", pipeline, .work = data}}};
    result slowest = {0};
    pipeline(data);
    check_and_clear(work.name, data, 1);
    if (is_alone()) {
        measure(bench, &work);
        return;
    }
    for (int k = 0; k < 3; k++) {
        work.contenders[1] = stages[k];
        const result figures = time_row(bench, &work);
        slowest = figures.ratio > slowest.ratio ? figures : slowest;
    }
    report(bench, &slowest);
}

/* A bus may be slower both ways at once than one way alone, so the last row has that for its peer. */
static void run_pipelines(benchmark *bench, crossing *data)
{
    for (int k = 0; k < 3; k++)
        sley_must(sley_create_queue(&data->queues[k]));
    data->steps = 2500;
    run_pipeline(bench, "pipeline, slow kernel", 1 / 1.2, data);
    data->steps = 600;
    run_pipeline(bench, "pipeline, quick kernel", 0, data);

    const operands raw = {data->out, data->in, .count = COUNT, .columns = CHUNK};
    row work = {"pipeline, beside the bus", .rounds = 7, 1, {{"Sley", pipeline, .work = data}}};
    add_peers(&work, cuda_transfer_peers, "both ways", &raw);
    measure(bench, &work);
    for (int k = 0; k < 3; k++)
        sley_must(sley_destroy_queue(&data->queues[k]));
}

static void randomize(float *host)
{
    sley_array wrapped = sley_wrap(host, COUNT);
    sley_must(sley_make_resident(wrapped));
    sley_must(randomize_float(wrapped.extent, wrapped, SEED));
    sley_must(sley_destroy(&wrapped));
}

static void run_crossings(benchmark *bench)
{
    sley_array pinned = sley_create_pinned(float, 2, COUNT);
    crossing data = {sley_create(float, COUNT), malloc(4L * COUNT), .out = malloc(4L * COUNT)};
    if (!data.in || !data.out)
        give_up("transfer", "out of memory");
    randomize(data.in);
    run_one_way(bench, (row){"transfer: upload", .target = 3}, &data, true);
    run_one_way(bench, (row){"transfer: download", .target = 2}, &data, false);

    sley_must(sley_upload(pinned, data.in, COUNT));
    free(data.in);
    free(data.out);
    data.in = sley_host_data(pinned);
    data.out = data.in + COUNT;
    run_one_way(bench, (row){"transfer: upload, pinned", .target = 0.98}, &data, true);
    run_one_way(bench, (row){"transfer: download, pinned", .target = 0.98}, &data, false);
    if (is_wanted(bench, "pipeline"))
        run_pipelines(bench, &data);
    sley_destroy(&data.device);
    sley_destroy(&pinned);
}

static void replay(const void *sequence)
{
    sley_must(sley_replay(*(const sley_sequence *)sequence));
}

static void run_replay(benchmark *bench)
{
    sley_array counts = sley_zeros(int32_t, 32);
    sley_sequence sequence;
    sley_span span;
    sley_must(sley_begin_sequence());
    for (int k = 0; k < REPLAYED_LAUNCHES; k++)
        sley_must(increment_int32_t(counts.extent, counts, INCREMENT));
    sley_must(sley_end_sequence(&sequence));
    sley_must(sley_access(&span, counts, SLEY_READ | SLEY_WRITE));

    const operands raw = {span.data, .count = 32, .stream = span.stream};
    row work = {"replay of 100 launches", .target = 1 / 1.1, .rounds = 51, 1, {{"Sley", replay, .work = &sequence}}};
    add_peers(&work, cuda_transfer_peers, "replay", &raw);
    for (int k = 0; k < work.count; k++) {
        int32_t last;
        work.contenders[k].run(work.contenders[k].work);
        sley_must(sley_get(&last, counts, 31));
        if (last != (k + 1) * REPLAYED_LAUNCHES * INCREMENT)
            give_up(work.name, "wrong result");
    }
    measure(bench, &work);
    sley_destroy_sequence(&sequence);
    sley_destroy(&counts);
}

void run_transfer_rows(benchmark *bench)
{
    if (is_wanted(bench, "replay"))
        run_replay(bench);
    if (is_wanted(bench, "transfer") || is_wanted(bench, "pipeline"))
        run_crossings(bench);
}
