// What the kernels of the merge sort share. It follows compare.h and comes before merge_path.h. sort/merge_sort_gpu.c
// has the same structs, and says how the kernels work together.
enum { sley_tile = SLEY_THREADS * SLEY_ITEMS, sley_long_bin = 9, sley_bins };
enum { sley_index_error_segment = 2, sley_index_error_comparison = 4 };

#if SLEY_VALUE_SIZE
typedef SLEY_BYTES(SLEY_VALUE_SIZE) sley_payload;
#else
typedef unsigned char sley_payload;
#endif

typedef struct sley_params {
    unsigned long flip, argument[8];
    long keys, values;                              // the offsets of their first elements
    long lines, line_length, line_tiles, group_log; // without offsets
    long tally, parts, lists[sley_bins];            // offsets in the workspace
    long pass;
} sley_params;

typedef struct sley_tally {
    unsigned is_unsound; // the offsets are wrong, or the comparison has contradicted itself
    unsigned has_short;  // some segment is of bin 0
    unsigned counts[sley_bins];
    unsigned char needs_pass[64];
} sley_tally;

// An entry in a bin's list: a short segment, or one tile of a long one.
typedef struct sley_segment {
    sley_count begin, length, tile;
} sley_segment;

// What one tile of a merge pass takes from two runs, and where it goes.
typedef struct sley_part {
    sley_count a, b, to;
    int a_count, count, is_from_spare, is_last;
} sley_part;

#define SLEY_SORT_PARAMETERS                                                                                  \
    const sley_params params, sley_global char *keys, sley_global char *values, sley_global char *spare_keys, \
        sley_global char *spare_values, sley_global char *workspace, sley_global sley_index_error *index_error

#define SLEY_SIDE(T, name, is_spare) ((sley_global T *)((is_spare) ? spare_##name : name + params.name))
#define SLEY_TALLY(params) ((sley_global sley_tally *)(workspace + (params).tally))
#define SLEY_LIST(params, bin) ((sley_global sley_segment *)(workspace + (params).lists[bin]))
#define SLEY_EACH_ITEM SLEY_UNROLL for (int k = 0; k < SLEY_ITEMS; k++)

// Only the device knows how much work offsets make. On CUDA a smaller grid then loops, and elsewhere spare blocks
// leave, as some compilers are slow over barriers in nested loops.
#if SLEY_HAS_OFFSETS && SLEY_WARP > 1
#define SLEY_EACH_TURN(turn, turns) \
    for (unsigned turn = sley_block_x; turn < (turns); turn += sley_blocks_x, sley_barrier())
#define SLEY_SKIP_TURN continue
#else
#define SLEY_EACH_TURN(turn, turns)     \
    const unsigned turn = sley_block_x; \
    if (turn >= (turns))                \
        return;
#define SLEY_SKIP_TURN return
#endif

// Item k of the `thread`, when neighbours take neighbouring elements.
#define SLEY_PLACE (k * SLEY_THREADS + thread)

// A kernel gets its thread from here for each stage. Otherwise NVRTC keeps every place's address across the sort, or
// across all turns, and runs out of registers.
sley_inline int sley_thread_anew(void)
{
    int thread = sley_thread_x;
#if SLEY_WARP > 1
    asm volatile("" : "+r"(thread));
#endif
    return thread;
}

#if SLEY_HAS_COMPARISON
typedef sley_type_0 sley_merge_key;
#define sley_flipped(key, flip) (key)

sley_inline bool sley_compare(sley_merge_key x, sley_merge_key y, const sley_type_2 *argument)
{
    int is_before = 0;
    SLEY_ENTER_PROGRAM
    sley_body(SLEY_HERE 0, x, y, sley_value(*argument), &is_before);
    return is_before != 0;
}

#define sley_is_before(x, y) sley_compare(x, y, argument)
#define SLEY_ORDER_PARAMETER , const sley_type_2 *argument
#define SLEY_ORDER_ARGUMENT , argument
#define SLEY_BEGIN_COMPARING                     \
    sley_type_2 given, *const argument = &given; \
    sley_memcpy(argument, params.argument, sizeof given);
#else
// From their first load to their last store, keys are flipped so that any order is the ascending one of compare.h.
#define sley_flipped(key, flip) ((sley_key)((key) ^ (sley_key)(flip)))
#define SLEY_BEGIN_COMPARING
#endif

// A long segment's merge passes. Each moves it between the operands and their spares, and the last brings it home.
sley_inline int sley_passes_for(sley_count length)
{
    const unsigned later_tiles = length > 0 ? (length - 1) / sley_tile : 0;
    return 32 - (int)sley_leading_zeros(later_tiles);
}

sley_inline unsigned sley_long_tiles(const sley_params *params, sley_global char *workspace)
{
#if SLEY_HAS_OFFSETS
    return SLEY_TALLY(*params)->is_unsound ? 0 : SLEY_TALLY(*params)->counts[sley_long_bin];
#else
    return params->lines * params->line_tiles;
#endif
}

sley_inline sley_segment sley_long_tile_at(const sley_params *params, sley_global char *workspace, unsigned number)
{
#if SLEY_HAS_OFFSETS
    return SLEY_LIST(*params, sley_long_bin)[number];
#else
    const unsigned line = number / (unsigned)params->line_tiles;
    const sley_count length = params->line_length;
    const sley_segment segment = {line * length, length, number - line * (unsigned)params->line_tiles};
    return segment;
#endif
}

// The tiles of a merge pass.
sley_inline unsigned sley_merged_tiles(const sley_params *params, sley_global char *workspace)
{
    return !SLEY_HAS_OFFSETS || SLEY_TALLY(*params)->needs_pass[params->pass] ? sley_long_tiles(params, workspace) : 0;
}

// Where a segment begins, for the kernels that read offsets.
#define SLEY_OFFSET(offsets, layout, number)                                                               \
    (SLEY_OFFSET_SIZE == 4 ? (long)SLEY_ELEMENT(const int, offsets, layout, number, SLEY_HAS_FLAT_OFFSETS) \
                           : SLEY_ELEMENT(const long, offsets, layout, number, SLEY_HAS_FLAT_OFFSETS))
