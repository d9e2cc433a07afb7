/* Histograms on a GPU. */
#include "algorithm/histogram/histogram.h"
#include "algorithm/program.h"

extern const char sly_histogram_h[];

static const sly_source_file files[] = {SLY_FILE(histogram, h), {NULL, NULL}};

enum {
    PACK_BYTES = 16,
    LOADS = 4,
    FEW_BINS = 1024,
    FEWEST_BYTES_FOR_COPIES = 1 << 22,
    SAMPLES_PER_BIN = 1024, /* that a block should count, so that adding its bins to the rest costs little */
    FEWEST_BLOCKS = 512     /* which matters more */
};

typedef struct kernel_params {
    sly_layout counts, samples;
    sly_binning rule;
    sley_index count, iterations, count_size;
} kernel_params;

void sly_plan_histogram(sly_planner *planner)
{
    const sly_operand *const counts = &planner->job->operands[SLY_COUNTS];
    const sly_operand *const samples = &planner->job->operands[SLY_SAMPLES];
    const sley_index size = samples->view.type.size, most_held = sly_is_cuda(planner) ? 8192 : 4096;
    kernel_params params = {sly_layout_of(&counts->view, 0), sly_layout_of(&samples->view, 0),
                            sly_binning_of(planner->job), sly_length(samples), .count_size = counts->view.type.size};
    sly_program program = sly_program_of(planner, files, sly_max(params.count, params.rule.bins));
    program.to = (sley_scalar)params.rule.scalar;
    program.from = (sley_scalar)samples->view.type.scalar;

    const bool has_packs = sly_has_packs(&params.samples, &params.samples.map, NULL, size, PACK_BYTES / size);
    const sley_index width = has_packs ? PACK_BYTES / size : 1, loads = has_packs ? LOADS : 2 * LOADS;
    const bool copies_per_lane = sly_is_cuda(planner) && params.count >= FEWEST_BYTES_FOR_COPIES;
    sley_index copies = 0, used = params.rule.bins, held = 0; /* bins, and those that shared memory has room for */
    if (size == 1) {
        copies = copies_per_lane ? SLY_WARP : 1;
        held = used = 256 * copies;
    } else if (used <= most_held) {
        held = used <= FEW_BINS ? FEW_BINS : most_held;
    }
    const sley_index tile = program.threads * loads * width, tiles = sly_divide_up(params.count, tile);
    params.iterations = held ? sly_max(sly_min(SAMPLES_PER_BIN * used / tile, tiles / FEWEST_BLOCKS), 1) : 1;
    SLY_DEFINE(&program, {"WIDTH", width}, {"LOADS", loads}, {"HELD_BINS", held}, {"BYTE_COPIES", copies},
               {"TO_IS_WIDE", program.to != SLEY_FLOAT32}, {"IS_FLAT", sly_is_flat(&params.samples, size)});
    SLY_ADD_PROGRAM(planner, &program, sly_divide_up(tiles, params.iterations), params, counts->memory,
                    samples->memory);
}
