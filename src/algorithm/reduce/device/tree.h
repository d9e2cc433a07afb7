// What the reductions' kernels share. It follows compile/device/reduce.h, and reduce/gpu.c has the same struct.
//
// The tree is the balanced one over the elements' numbers, so any aligned run of a power of two is a part of it,
// whichever threads build it. A block reduces a span of each of its rows. If a row has several, their totals go to
// another launch or, if they are few and of the only row, to the last block.
typedef struct sley_params {
    sley_layout to, from;
    sley_map kept;
    sley_key_order order;
    long rows, count, parts;
    int span_log, iterations, columns_log, is_last;
    SLEY_PRODUCER_PACK
} sley_params;

SLEY_DEFINE_PACK(sley_items, sley_from_item, SLEY_WIDTH, SLEY_HAS_PACKS)

// With flat maps, the stride of the one along which a pack lies is 1.
sley_inline long sley_byte_in(const sley_params *params, const sley_map *along, long line, sley_count number)
{
    return SLEY_IS_FLAT ? params->from.offset + (line + number) * (long)sizeof(sley_from_item)
                        : sley_byte_at(&params->from, line + sley_follow_map(along, number), 0, sizeof(sley_from_item));
}

// Reads the first `valid` elements of a pack. Each use of a map is a loop, and with two for each element of a thread a
// compiler takes seconds.
sley_inline void sley_load(sley_items *items, sley_global const char *from, const sley_params *params, sley_count row,
                           sley_count number, int valid, bool by_columns SLEY_PRODUCER_PARAMETERS)
{
    const sley_map *const along = by_columns ? &params->kept : &params->from.map;
    const sley_map *const other = by_columns ? &params->from.map : &params->kept;
    const sley_count first = by_columns ? row : number, across = by_columns ? number : row;
    const long line = SLEY_IS_FLAT ? across * other->stride[0] : sley_follow_map(other, across);
    const long start = sley_byte_in(params, along, line, first);
#ifdef SLEY_FLAT_ARRAYS
    long bytes[SLEY_WIDTH];
    SLEY_UNROLL
    for (int k = 0; k < SLEY_WIDTH; k++)
        bytes[k] =
            SLEY_HAS_PACKS ? start + k * (long)sizeof(sley_from_item) : sley_byte_in(params, along, line, first + k);
    sley_produce(items->at, bytes, valid, params->pack SLEY_PRODUCER_ARGUMENTS);
#else
    if (SLEY_HAS_PACKS && valid == SLEY_WIDTH) {
        *items = *(sley_global const sley_items *)(from + start);
        return;
    }
    SLEY_UNROLL
    for (int k = 0; k < SLEY_WIDTH; k++) {
        const long byte = SLEY_HAS_PACKS || k == 0 ? start + k * (long)sizeof(sley_from_item)
                                                   : sley_byte_in(params, along, line, first + k);
        if (k < valid)
            items->at[k] = *(sley_global const sley_from_item *)(from + byte);
    }
#endif
}

sley_inline int sley_valid_from(sley_count first, long end)
{
    const sley_offset left = (sley_offset)end - (sley_offset)first;
    if (left < 0)
        return 0;
    return left < SLEY_WIDTH ? left : SLEY_WIDTH;
}

sley_inline void sley_store(sley_global char *to, const sley_params *params, sley_count number, sley_total total)
{
    if (params->is_last)
        SLEY_ELEMENT(sley_to_item, to, params->to, number, false) = sley_result_of(total);
    else
        SLEY_ELEMENT(sley_total, to, params->to, number, true) = total;
}
