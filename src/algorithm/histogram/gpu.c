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
    SAMPLES_PER_BIN = 64, /* that a block should count, so that adding its bins to the rest costs little */
    FEWEST_BLOCKS = 512   /* which matters more */
};

typedef struct plan {
    sly_layout counts, samples;
    sly_binning rule;
    sley_index count, iterations, count_size;
} plan;

sley_status sly_histogram_on_gpu(sly_gpu_work *work)
{
    const sly_operand *const counts = &work->job->operands[SLY_COUNTS];
    const sly_operand *const samples = &work->job->operands[SLY_SAMPLES];
    const sley_index size = samples->view.type.size, most_held = sly_is_cuda(work) ? 8192 : 4096;
    plan made = {sly_layout_of(&counts->view, 0), sly_layout_of(&samples->view, 0), sly_binning_of(work->job),
                 sly_length(samples), .count_size = counts->view.type.size};
    sly_program program = sly_program_of(work, files, sly_max(made.count, made.rule.bins));
    program.to = (sley_scalar)made.rule.scalar;
    program.from = (sley_scalar)samples->view.type.scalar;

    const bool has_packs = sly_has_packs(&made.samples, &made.samples.map, NULL, size, PACK_BYTES / size);
    const sley_index width = has_packs ? PACK_BYTES / size : 1, loads = has_packs ? LOADS : 2 * LOADS;
    const bool copies_per_lane = sly_is_cuda(work) && made.count >= FEWEST_BYTES_FOR_COPIES;
    sley_index copies = 0, used = made.rule.bins, held = 0; /* bins, and those that shared memory has room for */
    if (size == 1) {
        copies = copies_per_lane ? SLY_WARP : 1;
        held = used = 256 * copies;
    } else if (used <= most_held) {
        held = used <= FEW_BINS ? FEW_BINS : most_held;
    }
    const sley_index tile = program.threads * loads * width, tiles = sly_divide_up(made.count, tile);
    made.iterations = held ? sly_max(sly_min(SAMPLES_PER_BIN * used / tile, tiles / FEWEST_BLOCKS), 1) : 1;
    SLY_DEFINE(&program, {"WIDTH", width}, {"LOADS", loads}, {"HELD_BINS", held}, {"BYTE_COPIES", copies},
               {"TO_IS_WIDE", program.to != SLEY_FLOAT32}, {"IS_FLAT", sly_is_flat(&made.samples, size)});
    return SLY_RUN(work, &program, sly_divide_up(tiles, made.iterations), made, counts->memory, samples->memory);
}
