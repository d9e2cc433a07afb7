/* Sorts on a GPU: on CUDA Onesweep, with one launch for each byte of the keys, and on OpenCL three launches for each
 * four bits. */
#include "algorithm/program.h"
#include "algorithm/scan/scan.h"
#include "algorithm/sort/sort.h"

extern const char sly_pairs_h[], sly_histograms_cuh[], sly_count_digits_cuh[], sly_rank_cuh[], sly_onesweep_cuh[],
    sly_sort_tile_cuh[], sly_split_h[];

/* clang-format off */
#define FILES(...) {SLY_FILE(keys, h), SLY_FILE(counts, h), SLY_FILE(block_scan, h), SLY_FILE(pairs, h), __VA_ARGS__, {NULL, NULL}}
/* clang-format on */
static const sly_source_file count_files[] = FILES(SLY_FILE(histograms, cuh), SLY_FILE(count_digits, cuh));
static const sly_source_file onesweep_files[] =
    FILES(SLY_FILE(histograms, cuh), SLY_FILE(rank, cuh), SLY_FILE(onesweep, cuh));
static const sly_source_file tile_files[] =
    FILES(SLY_FILE(histograms, cuh), SLY_FILE(rank, cuh), SLY_FILE(sort_tile, cuh));
static const sly_source_file split_files[] = FILES(SLY_FILE(split, h));

enum {
    DIGITS = 256,
    LINE = 128,
    MOST_IN_PORTION = 1 << 29, /* so that a count fits in a state */
    MOST_COUNTING_BLOCKS = 1024,
    STATES_SHARE = 25 /* the data is at least this many times the size of the states */
};

typedef struct plan {
    sly_key_order order;
    uint64_t padding;
    sley_index keys, values, count, histograms, states;
    int32_t pass, portion, portions, step;
} plan;

typedef struct tuning {
    int threads, items, blocks, window;
} tuning;

static sley_index key_size(const sly_gpu_work *work)
{
    return work->job->operands[SLY_KEYS].view.type.size;
}

static sley_index pair_size(const sly_gpu_work *work)
{
    return key_size(work) + sly_value_size(work->job);
}

static sly_program program_for(const sly_gpu_work *work, const sly_source_file *files, const plan *made,
                               sley_index items, sley_index value_size)
{
    sly_program program = sly_program_of(work, files, made->count);
    sly_define_keys(&program, work->job->operands[SLY_KEYS].view.type);
    SLY_DEFINE(&program, {"ITEMS", items}, {"VALUE_SIZE", value_size});
    return program;
}

static sley_status run(sly_gpu_work *work, sly_program *program, sley_index blocks, const plan *made)
{
    const sly_operand *const sides = work->job->operands;
    return SLY_RUN(work, program, blocks, *made, sides[SLY_KEYS].memory, sides[SLY_VALUES].memory,
                   sides[SLY_SPARE_KEYS].memory, sides[SLY_SPARE_VALUES].memory, work->job->scratch);
}

/* At least the size of a sley_sort_storage. */
static sley_index storage_bytes(const sly_gpu_work *work, tuning shape)
{
    return (sley_index)shape.threads * shape.items * pair_size(work) + (shape.threads / SLY_WARP + 2L) * DIGITS * 4 +
           4L * LINE;
}

static sly_program ranking_program(const sly_gpu_work *work, const sly_source_file *files, const plan *made,
                                   tuning shape)
{
    sly_program program = program_for(work, files, made, shape.items, sly_value_size(work->job));
    program.threads = shape.threads;
    program.shared_bytes = storage_bytes(work, shape);
    SLY_DEFINE(&program, {"BLOCKS", shape.blocks}, {"WINDOW", shape.window});
    return program;
}

static tuning tuning_for(const sly_gpu_work *work, sley_index count)
{
    /* By the count, and by the registers that a key and its value take. Longer tiles leave in longer runs, and shorter
     * ones give every multiprocessor some. */
    static const tuning table[][4] = {{{256, 8, 4, 8}, {256, 8, 4, 8}, {256, 8, 4, 8}, {256, 8, 4, 8}},
                                      {{512, 16, 2, 8}, {512, 12, 2, 8}, {512, 8, 2, 8}, {512, 8, 2, 8}},
                                      {{256, 32, 3, 8}, {256, 22, 3, 8}, {256, 15, 3, 8}, {256, 12, 3, 8}},
                                      {{256, 64, 2, 1}, {256, 36, 2, 1}, {256, 26, 2, 1}, {256, 20, 2, 1}}};
    static const tuning two_registers[] = {{256, 36, 2, 4}, {512, 40, 1, 1}}; /* in the last two rows */
    const sley_index registers = sly_divide_up(key_size(work), 4) + sly_divide_up(sly_value_size(work->job), 4);
    const int row = (count > 1 << 19) + (count > 1 << 21) + (count > 1 << 25);
    tuning shape =
        row >= 2 && registers == 2 && key_size(work) <= 4 ? two_registers[row - 2] : table[row][registers - 1];
    while (shape.blocks * storage_bytes(work, shape) > work->gpu->compiler->shared_bytes)
        *(shape.items > 8 || shape.blocks == 1 ? &shape.items : &shape.blocks) -= 1;
    return shape;
}

static sley_status count_digits(sly_gpu_work *work, const plan *made)
{
    const sley_index items = key_size(work) > 4 ? 8 : 16;
    sly_program program = program_for(work, count_files, made, items, 0);
    program.threads = 512;
    const sley_index tiles = sly_divide_up(made->count, program.threads * items);
    return run(work, &program, sly_min(sly_divide_up(tiles, tiles > 256 ? 2 : 1), MOST_COUNTING_BLOCKS), made);
}

static sley_status sort_by_onesweep(sly_gpu_work *work, plan *made)
{
    const tuning shape = tuning_for(work, made->count);
    sly_program program = ranking_program(work, onesweep_files, made, shape);
    const sley_index tile = (sley_index)shape.threads * shape.items, all_tiles = sly_divide_up(made->count, tile);
    const sley_index state_bytes = DIGITS * sizeof(uint32_t), passes = sly_max(key_size(work), 2);
    const sley_index most_tiles =
        sly_min(sly_max(made->count * pair_size(work) / STATES_SHARE, SLY_MIB) / state_bytes, MOST_IN_PORTION / tile);
    const sley_index tiles = sly_divide_up(all_tiles, sly_divide_up(all_tiles, most_tiles));
    made->portions = (int32_t)sly_divide_up(all_tiles, tiles);
    const sley_index histogram_bytes =
        LINE + made->portions * passes * (LINE + DIGITS * (sley_index)sly_count_type(&program).size);
    sley_status status = sly_claim_zeros(work, histogram_bytes + tiles * state_bytes, &made->histograms);
    made->states = made->histograms + histogram_bytes;
    if (status == SLEY_OK)
        status = count_digits(work, made);
    for (sley_index k = 0; status == SLEY_OK && k < (work->queue ? passes * made->portions : 1); k++) {
        made->pass = (int32_t)(k / made->portions);
        made->portion = (int32_t)(k % made->portions);
        status = run(work, &program, tiles, made);
    }
    return status;
}

static sley_status sort_on_cuda(sly_gpu_work *work, plan *made)
{
    static const tuning alone[] = {{256, 4, 1, 0}, {512, 8, 1, 0}};
    for (const tuning *shape = alone; shape < alone + SLY_LENGTH(alone); shape++) {
        if (made->count <= (sley_index)shape->threads * shape->items &&
            storage_bytes(work, *shape) <= work->gpu->compiler->shared_bytes) {
            sly_program program = ranking_program(work, tile_files, made, *shape);
            return run(work, &program, 1, made);
        }
    }
    return sort_by_onesweep(work, made);
}

static sley_status sort_on_opencl(sly_gpu_work *work, plan *made)
{
    enum { HALF_BYTE_DIGITS = 16, COUNT = 0, MOVE = 1 };
    const sley_index items = key_size(work) > 4 ? 7 : 13; /* odd, against conflicts of banks; all in 32 KiB */
    sly_program program = program_for(work, split_files, made, items, sly_value_size(work->job));
    const sley_index tiles = sly_divide_up(made->count, program.threads * items);
    const sly_operand counts = sly_claim_counts(work, &program, HALF_BYTE_DIGITS * tiles, &made->states);
    const sley_index scratch_kept = work->scratch_used;
    sley_status status = SLEY_OK;
    for (; status == SLEY_OK && made->pass < 2 * key_size(work); made->pass++) {
        work->scratch_used = scratch_kept; /* each scan has the same */
        made->step = COUNT;
        if (tiles > 1 && (status = run(work, &program, tiles, made)) == SLEY_OK)
            status = sly_scan_counts_on_gpu(work, &counts);
        made->step = MOVE;
        if (status == SLEY_OK)
            status = run(work, &program, tiles, made);
    }
    return status;
}

sley_status sly_sort_on_gpu(sly_gpu_work *work)
{
    const sly_operand *const sides = work->job->operands;
    const sly_key_order order = sly_order_for_sort(work->job);
    plan made = {order, order.infinity ? UINT64_MAX : ~order.flip, sly_start_of(&sides[SLY_KEYS]),
                 sly_start_of(&sides[SLY_VALUES]), .count = sly_length(&sides[SLY_KEYS])};
    return (sly_is_cuda(work) ? sort_on_cuda : sort_on_opencl)(work, &made);
}
