// What the kernels of a radix select share. It follows keys.h, and top_k/gpu.c has the same struct.
enum { sley_tile = SLEY_THREADS * SLEY_ITEMS, sley_digit_bits = 11, sley_digits = 1 << sley_digit_bits };

typedef struct sley_params {
    sley_key_order order;
    long keys, length, k, position_size;
    long tiles, tiles_in_block; // of one line
    long searches, counts;      // offsets in the workspace
    long shift, is_placing;     // the lowest bit of this pass's digit
} sley_params;

// One line's search for its kth key, which starts as zeros.
typedef struct sley_search {
    unsigned long prefix, mask; // the bits of that key that are known
    unsigned below, is_done;    // keys with a lesser prefix; whether all that have this one are among the k
    unsigned histogram[sley_digits];
} sley_search;

#define SLEY_SELECT_PARAMETERS                                                                                     \
    const sley_params params, sley_global char *picked, sley_global char *positions, sley_global const char *keys, \
        sley_global char *workspace

#define SLEY_SEARCH(line) ((sley_global sley_search *)(workspace + params.searches) + (line))
#define SLEY_LINE(line) ((sley_global const sley_key *)(keys + params.keys) + (line)*params.length)
#define SLEY_EACH_ITEM SLEY_UNROLL for (int k = 0; k < SLEY_ITEMS; k++)

// Loads the thread's elements of a tile, which are `apart` from the `first` on. Returns how many of them there are.
sley_inline int sley_load_own(sley_key *own, sley_global const sley_key *line, long length, long first, int apart)
{
    if (SLEY_UNROLLS && first + (SLEY_ITEMS - 1) * apart < length) {
        SLEY_EACH_ITEM own[k] = (line + first)[k * apart];
        return SLEY_ITEMS;
    }
    const int count = first < length ? (int)min(length - first - 1, (long)(SLEY_ITEMS - 1) * apart) / apart + 1 : 0;
    SLEY_EACH_ITEM own[k] = k < count ? (line + first)[k * apart] : 0;
    return count;
}
