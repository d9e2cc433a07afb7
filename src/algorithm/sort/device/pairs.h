// What the sort's kernels share. It follows keys.h, and sort/gpu.c has the same struct.
#if SLEY_VALUE_SIZE
typedef SLEY_BYTES(SLEY_VALUE_SIZE) sley_payload;
#else
typedef unsigned char sley_payload;
#endif

typedef struct sley_params {
    sley_key_order order;
    unsigned long padding; // bits whose key is the last
    long keys, values, count;
    long histograms, states;      // offsets in the workspace
    long lines, histograms_apart; // for Onesweep with SLEY_HAS_LINES; the count is then of one line
    int pass, portion, portions, step;
} sley_params;

#define SLEY_SORT_PARAMETERS                                                                                  \
    const sley_params params, sley_global char *keys, sley_global char *values, sley_global char *spare_keys, \
        sley_global char *spare_values, sley_global char *workspace

// The operand, or its spare.
#define SLEY_SIDE(T, name, is_spare) ((sley_global T *)((is_spare) ? spare_##name : name + params.name))

#define SLEY_EACH_ITEM SLEY_UNROLL for (int k = 0; k < SLEY_ITEMS; k++)
enum { sley_tile = SLEY_THREADS * SLEY_ITEMS };
