/* The radix sort on a GPU: on CUDA Onesweep, with one launch for each byte of the keys, and on OpenCL three launches
 * for each four bits. */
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
    SHORTEST_LONE_LINE = 1 << 24,    /* that fills the GPU alone */
    SHORTEST_BATCHED_LINE = 1 << 16, /* for keys of up to 4 bytes, and four times that for longer ones */
    STATES_SHARE = 25                /* the data is at least this many times the size of the states */
};

typedef struct kernel_params {
    sly_key_order order;
    uint64_t padding;
    sley_index keys, values, count, histograms, states, lines, histograms_apart;
    int32_t pass, portion, portions, step;
} kernel_params;

typedef struct tuning {
    int threads, items, blocks, window;
} tuning;

static sley_index key_size(const sly_planner *planner)
{
    return planner->job->operands[SLY_KEYS].view.type.size;
}

static sley_index pair_size(const sly_planner *planner)
{
    return key_size(planner) + sly_value_size(planner->job);
}

static sly_program program_for(const sly_planner *planner, const sly_source_file *files, const kernel_params *params,
                               sley_index items, sley_index value_size)
{
    sly_program program = sly_program_of(planner, files, params->lines * params->count);
    sly_define_keys(&program, planner->job->operands[SLY_KEYS].view.type);
    SLY_DEFINE(&program, {"ITEMS", items}, {"VALUE_SIZE", value_size}, {"HAS_LINES", params->lines > 1});
    return program;
}

static void add_step(sly_planner *planner, sly_program *program, sley_index blocks, const kernel_params *params)
{
    const sly_operand *const sides = planner->job->operands;
    SLY_ADD_PROGRAM(planner, program, blocks, *params, sides[SLY_KEYS].memory, sides[SLY_VALUES].memory,
                    sides[SLY_SPARE_KEYS].memory, sides[SLY_SPARE_VALUES].memory, SLY_WORKSPACE);
}

/* At least the size of a sley_sort_storage. */
static sley_index storage_bytes(const sly_planner *planner, tuning shape)
{
    return (sley_index)shape.threads * shape.items * pair_size(planner) + (shape.threads / SLY_WARP + 2L) * DIGITS * 4 +
           4L * LINE;
}

static sly_program ranking_program(const sly_planner *planner, const sly_source_file *files,
                                   const kernel_params *params, tuning shape)
{
    sly_program program = program_for(planner, files, params, shape.items, sly_value_size(planner->job));
    program.threads = shape.threads;
    program.shared_bytes = storage_bytes(planner, shape);
    SLY_DEFINE(&program, {"BLOCKS", shape.blocks}, {"WINDOW", shape.window});
    return program;
}

static tuning tuning_for(const sly_planner *planner, sley_index count)
{
    /* By the count, and by the registers that a key and its value take. Longer tiles leave in longer runs, and shorter
     * ones give every multiprocessor some. */
    static const tuning table[][4] = {{{256, 8, 4, 8}, {256, 8, 4, 8}, {256, 8, 4, 8}, {256, 8, 4, 8}},
                                      {{512, 16, 2, 8}, {512, 12, 2, 8}, {512, 8, 2, 8}, {512, 8, 2, 8}},
                                      {{256, 32, 3, 8}, {256, 22, 3, 8}, {256, 15, 3, 8}, {256, 12, 3, 8}},
                                      {{256, 64, 2, 1}, {256, 36, 2, 1}, {256, 26, 2, 1}, {256, 20, 2, 1}}};
    static const tuning two_registers[] = {{256, 36, 2, 4}, {512, 40, 1, 1}}; /* in the last two rows */
    const sley_index registers = sly_divide_up(key_size(planner), 4) + sly_divide_up(sly_value_size(planner->job), 4);
    const int row = (count > 1 << 19) + (count > 1 << 21) + (count > 1 << 25);
    tuning shape =
        row >= 2 && registers == 2 && key_size(planner) <= 4 ? two_registers[row - 2] : table[row][registers - 1];
    while (shape.blocks * storage_bytes(planner, shape) > planner->gpu->compiler->shared_bytes) {
        if (shape.items > 8 || shape.blocks == 1)
            shape.items--;
        else
            shape.blocks--;
    }
    return shape;
}

static void count_digits(sly_planner *planner, const kernel_params *params)
{
    const sley_index items = key_size(planner) > 4 ? 8 : 16;
    sly_program program = program_for(planner, count_files, params, items, 0);
    program.threads = 512;
    const sley_index tiles = sly_divide_up(params->count, program.threads * items);
    const sley_index blocks =
        sly_min(sly_divide_up(tiles, tiles > 256 ? 2 : 1), sly_divide_up(MOST_COUNTING_BLOCKS, params->lines));
    add_step(planner, &program, params->lines * blocks, params);
}

static void sort_by_onesweep(sly_planner *planner, kernel_params *params)
{
    const tuning shape = tuning_for(planner, params->lines * params->count);
    sly_program program = ranking_program(planner, onesweep_files, params, shape);
    const sley_index tile = (sley_index)shape.threads * shape.items, all_tiles = sly_divide_up(params->count, tile);
    const sley_index state_bytes = DIGITS * sizeof(uint32_t), passes = sly_max(key_size(planner), 2);
    const sley_index most_tiles = sly_min(
        sly_max(params->count * pair_size(planner) / STATES_SHARE, SLY_MIB) / state_bytes, MOST_IN_PORTION / tile);
    const sley_index tiles = sly_divide_up(all_tiles, sly_divide_up(all_tiles, most_tiles));
    params->portions = (int32_t)sly_divide_up(all_tiles, tiles);
    params->histograms_apart =
        LINE + params->portions * passes * (LINE + DIGITS * (sley_index)sly_count_type(&program).size);
    params->histograms = sly_reserve_zeros(planner, params->lines * (params->histograms_apart + tiles * state_bytes));
    params->states = params->histograms + params->lines * params->histograms_apart;
    count_digits(planner, params);
    for (params->pass = 0; params->pass < passes; params->pass++)
        for (params->portion = 0; params->portion < params->portions; params->portion++)
            add_step(planner, &program, params->lines * tiles, params);
}

static void sort_on_cuda(sly_planner *planner, kernel_params *params)
{
    static const tuning alone[] = {{256, 4, 1, 0}, {512, 8, 1, 0}};
    for (const tuning *shape = alone; shape < alone + SLY_LENGTH(alone); shape++) {
        if (params->count <= (sley_index)shape->threads * shape->items &&
            storage_bytes(planner, *shape) <= planner->gpu->compiler->shared_bytes) {
            sly_program program = ranking_program(planner, tile_files, params, *shape);
            add_step(planner, &program, 1, params);
            return;
        }
    }
    sort_by_onesweep(planner, params);
}

static void sort_on_opencl(sly_planner *planner, kernel_params *params)
{
    enum { HALF_BYTE_DIGITS = 16, COUNT = 0, MOVE = 1 };
    const sley_index items = key_size(planner) > 4 ? 7 : 13; /* odd, against conflicts of banks; all in 32 KiB */
    sly_program program = program_for(planner, split_files, params, items, sly_value_size(planner->job));
    const sley_index tiles = sly_divide_up(params->count, program.threads * items);
    const sly_operand counts = sly_reserve_counts(planner, &program, HALF_BYTE_DIGITS * tiles, &params->states);
    const sley_index workspace_kept = planner->workspace_used;
    for (; params->pass < 2 * key_size(planner); params->pass++) {
        planner->workspace_used = workspace_kept; /* each scan has the same */
        if (tiles > 1) {
            params->step = COUNT;
            add_step(planner, &program, tiles, params);
            sly_plan_scan_counts(planner, &counts);
        }
        params->step = MOVE;
        add_step(planner, &program, tiles, params);
    }
}

/* Only CUDA takes more than one line, and those are long. */
static void plan_radix_sort(sly_planner *planner, sley_index lines)
{
    const sly_operand *const sides = planner->job->operands;
    const sly_key_order order = sly_order_for_sort(planner->job);
    kernel_params params = {order,
                            order.infinity ? UINT64_MAX : ~order.flip,
                            sly_start_of(&sides[SLY_KEYS]),
                            sly_start_of(&sides[SLY_VALUES]),
                            .count = sly_length(&sides[SLY_KEYS]) / lines,
                            .lines = lines};
    if (sly_is_cuda(planner))
        sort_on_cuda(planner, &params);
    else
        sort_on_opencl(planner, &params);
}

static void plan_line_by_line(sly_planner *planner)
{
    const sly_computation *const job = planner->job;
    const sley_index length = sly_line_length(job), workspace_kept = planner->workspace_used;
    sly_computation line = *job;
    planner->job = &line;
    for (sley_index first = 0; first < sly_length(&job->operands[SLY_KEYS]); first += length) {
        for (int side = SLY_KEYS; side <= SLY_VALUES && job->operands[side].memory; side++) {
            const sly_operand *const all = &job->operands[side];
            line.operands[side] =
                sly_flat_operand(all->memory, sly_start_of(all) + first * all->view.type.size, all->view.type, length);
        }
        planner->workspace_used = workspace_kept;
        plan_radix_sort(planner, 1);
    }
    planner->job = job;
}

void sly_plan_sort(sly_planner *planner)
{
    const sly_computation *const job = planner->job;
    const sley_index length = job->axes && sly_is_cuda(planner) ? sly_line_length(job) : 0;
    if (!sly_has_comparison(job) && !sly_sorts_in_parts(job))
        plan_radix_sort(planner, 1);
    else if (length >= SHORTEST_LONE_LINE)
        plan_line_by_line(planner);
    else if (length >= SHORTEST_BATCHED_LINE * (key_size(planner) > 4 ? 4L : 1L))
        plan_radix_sort(planner, sly_length(&job->operands[SLY_KEYS]) / length);
    else
        sly_plan_merge_sort(planner);
}
