/* Picking on a GPU, by radix select. Each pass finds 11 more bits of each line's kth key from a histogram, and passes
 * do nothing once the bits tell the k keys from the rest. A count and a scan then place those, whatever the timing. */
#include "algorithm/program.h"
#include "algorithm/scan/scan.h"
#include "algorithm/top_k/top_k.h"

extern const char sly_radix_select_h[], sly_count_candidates_h[], sly_choose_digit_h[], sly_place_picked_h[];

/* clang-format off */
#define FILES(last) {SLY_FILE(keys, h), SLY_FILE(counts, h), SLY_FILE(block_scan, h), SLY_FILE(radix_select, h), SLY_FILE(last, h), {NULL, NULL}}
/* clang-format on */
static const sly_source_file count_files[] = FILES(count_candidates), choose_files[] = FILES(choose_digit);
static const sly_source_file place_files[] = FILES(place_picked);

enum {
    DIGIT_BITS = 11,
    SEARCH_BYTES = 24 + (4 << DIGIT_BITS), /* of a sley_search */
    ITEMS = 16,
    FEWEST_BLOCKS = 2048, /* before a block counts several tiles, and so adds to the histogram less often */
    MOST_TILES_IN_BLOCK = 16
};

typedef struct kernel_params {
    sly_key_order order;
    sley_index keys, length, k, position_size;
    sley_index tiles, tiles_in_block;
    sley_index searches, counts;
    sley_index shift, is_placing;
} kernel_params;

static sly_program program_for(const sly_planner *planner, const sly_source_file *files)
{
    const sly_operand *const keys = &planner->job->operands[SLY_CONTENDERS];
    sly_program program = sly_program_of(planner, files, sly_length(keys));
    sly_define_keys(&program, keys->view.type);
    SLY_DEFINE(&program, {"ITEMS", ITEMS});
    return program;
}

static void add_step(sly_planner *planner, sly_program *program, sley_index blocks, const kernel_params *params)
{
    const sly_operand *const operands = planner->job->operands;
    SLY_ADD_PROGRAM(planner, program, blocks, *params, operands[SLY_PICKED].memory,
                    operands[SLY_PICKED_POSITIONS].memory, operands[SLY_CONTENDERS].memory, SLY_WORKSPACE);
}

void sly_plan_picking(sly_planner *planner)
{
    const sly_operand *const operands = planner->job->operands;
    const sly_picking picking = sly_picking_of(planner->job);
    sly_program count = program_for(planner, count_files), choose = program_for(planner, choose_files);
    sly_program place = program_for(planner, place_files);
    kernel_params params = {picking.order,
                            sly_byte_of_first(&operands[SLY_CONTENDERS]),
                            picking.length,
                            picking.k,
                            operands[SLY_PICKED_POSITIONS].view.type.size,
                            .tiles = sly_divide_up(picking.length, (sley_index)count.threads * ITEMS)};
    const sley_index all_tiles = picking.lines * params.tiles;
    params.tiles_in_block = sly_min(sly_divide_up(all_tiles, FEWEST_BLOCKS), MOST_TILES_IN_BLOCK);
    params.searches = sly_reserve_zeros(planner, picking.lines * SEARCH_BYTES);
    for (params.shift = 8 * (sley_index)operands[SLY_CONTENDERS].view.type.size; params.shift > 0;) {
        params.shift = sly_max(params.shift - DIGIT_BITS, 0);
        add_step(planner, &count, picking.lines * sly_divide_up(params.tiles, params.tiles_in_block), &params);
        add_step(planner, &choose, picking.lines, &params);
    }
    const sly_operand counts = sly_reserve_counts(planner, &place, 2 * all_tiles + 1, &params.counts);
    add_step(planner, &place, all_tiles, &params);
    sly_plan_scan_counts(planner, &counts);
    params.is_placing = true;
    add_step(planner, &place, all_tiles, &params);
}
