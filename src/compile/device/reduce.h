// Reductions. Each thread keeps its own totals; a block folds them in a fixed tree, and stores them as its partial
// results; and a second launch of the same entry, with one block, folds those. variant.c defines SLEY_REDUCTIONS(X) as
// X(parameter, offset) for each, and the compiler prints the functions.
enum { sley_slots = 128 };

#define SLEY_PARTIALS(k, offset) ((sley_global sley_type_##k *)(partials + SLEY_MOST_PARTIALS * offset))
#define SLEY_SLOTS_OF(k, offset) sley_type_##k of_##k[sley_slots];
#define SLEY_START_TOTAL(k, offset) sley_type_##k total_##k = sley_identity_##k(SLEY_HERE_ALONE);

#define SLEY_GATHER_PARTIALS(k, offset)                                 \
    for (int part = me; part < words[SLEY_PARTIAL_COUNT]; part += team) \
        total_##k = sley_combine_##k(SLEY_HERE total_##k, sley_value(SLEY_PARTIALS(k, offset)[part]));

// The last threads hand their totals to the first, until one is left.
#define SLEY_FOLD_BLOCK(k, offset)                                                           \
    for (int left = team, leaving; left > 1; left -= leaving) {                              \
        leaving = left / 2 < sley_slots ? left / 2 : sley_slots;                             \
        if (me < left && me >= left - leaving)                                               \
            slots.of_##k[me - (left - leaving)] = total_##k;                                 \
        sley_barrier();                                                                      \
        if (me < leaving)                                                                    \
            total_##k = sley_combine_##k(SLEY_HERE total_##k, sley_value(slots.of_##k[me])); \
        sley_barrier();                                                                      \
    }

#define SLEY_STORE_TOTAL(k, offset)                                  \
    if (sley_blocks_x == 1)                                          \
        *(sley_global sley_type_##k *)sley_argument_##k = total_##k; \
    else                                                             \
        SLEY_PARTIALS(k, offset)[part] = total_##k;
