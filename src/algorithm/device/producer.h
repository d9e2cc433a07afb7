// Computes an algorithm's source as it is read, with the element-wise steps that a sequence has before it. It follows
// operators.h. backend/gpu/producer.c defines the macros, in which X(k) stands for each such parameter.
#ifdef SLEY_FLAT_ARRAYS

#define SLEY_FOR_ITEMS SLEY_UNROLL for (int item = 0; item < SLEY_WIDTH; item++)
#define SLEY_ELEMENTS(k) ((sley_global sley_type_##k *)sley_argument_##k)

#define SLEY_DECLARE_FLAT(k)                                                     \
    SLEY_DEFINE_PACK(sley_flat_##k, sley_type_##k, SLEY_WIDTH, SLEY_MOVES_PACKS) \
    sley_flat_##k flat_##k = {{0}};
#define SLEY_LOAD_PACK(k) flat_##k = *(sley_global const sley_flat_##k *)(SLEY_ELEMENTS(k) + numbers[0]);
#define SLEY_STORE_PACK(k) *(sley_global sley_flat_##k *)(SLEY_ELEMENTS(k) + numbers[0]) = flat_##k;
#define SLEY_LOAD_ITEM(k) flat_##k.at[item] = SLEY_ELEMENTS(k)[numbers[item]];
#define SLEY_STORE_ITEM(k) SLEY_ELEMENTS(k)[numbers[item]] = flat_##k.at[item];
#define SLEY_TAKE_ITEM(k) sley_type_##k total_##k = flat_##k.at[item];
#define SLEY_KEEP_ITEM(k) flat_##k.at[item] = total_##k;
// A search for a position takes a real's bits as its item.
#define SLEY_GIVE_ITEM(k)    \
    const union {            \
        sley_type_##k value; \
        sley_from_item item; \
    } given = {total_##k};   \
    items[item] = given.item;
#define SLEY_FIRST_BYTE(k) pack.packed_##k.at[0]
#define SLEY_MOVES_PACKS (SLEY_HAS_PACKS && SLEY_PRODUCER_IS_ALIGNED)

// Gives the first `valid` of the SLEY_WIDTH elements that would lie at these bytes of the source's allocation. With
// SLEY_HAS_PACKS they are a pack.
sley_inline void sley_produce(sley_from_item *items, const long *bytes, int valid,
                              const sley_pack pack SLEY_PRODUCER_PARAMETERS)
{
    sley_context context, *const sley_here = &context;
    context.is_interior = false;
    SLEY_UNPACK_PARAMETERS
    SLEY_DESCRIBE_VIEWS
    SLEY_FLAT_ARRAYS(SLEY_DECLARE_FLAT)
    sley_count numbers[SLEY_WIDTH];
    SLEY_FOR_ITEMS numbers[item] = (unsigned long)(bytes[item] - SLEY_SOURCE_ARRAY(SLEY_FIRST_BYTE)) / sizeof *items;
    const bool is_pack = SLEY_MOVES_PACKS && valid == SLEY_WIDTH;
    if (is_pack) {
        SLEY_LOADED_ARRAYS(SLEY_LOAD_PACK)
    } else {
        SLEY_FOR_ITEMS if (item < valid)
        {
            SLEY_LOADED_ARRAYS(SLEY_LOAD_ITEM)
        }
    }

    SLEY_FOR_ITEMS if (item < valid)
    {
        struct {
            sley_index first[SLEY_RANK];
        } rows;
        sley_count rest = numbers[item];
#pragma unroll
        for (int axis = SLEY_RANK - 1; axis >= 0; axis--) {
            const sley_count size = slots[SLEY_SIZE_SLOT(axis)];
            rows.first[axis] = slots[SLEY_ORIGIN_SLOT(axis)] + (sley_index)(axis > 0 ? rest % size : rest);
            rest /= size;
        }
        SLEY_FLAT_ARRAYS(SLEY_TAKE_ITEM)
        sley_body(SLEY_ARGUMENTS(0, 0, rows.first[SLEY_RANK - 1]));
        SLEY_FLAT_ARRAYS(SLEY_KEEP_ITEM)
        SLEY_SOURCE_ARRAY(SLEY_GIVE_ITEM)
    }

    if (SLEY_PRODUCER_STORES && is_pack) {
        SLEY_STORED_ARRAYS(SLEY_STORE_PACK)
    } else if (SLEY_PRODUCER_STORES) {
        SLEY_FOR_ITEMS if (item < valid)
        {
            SLEY_STORED_ARRAYS(SLEY_STORE_ITEM)
        }
    }
}

#define SLEY_PRODUCER_PACK sley_pack pack;
#else
#define SLEY_PRODUCER_PACK
#define SLEY_PRODUCER_PARAMETERS
#define SLEY_PRODUCER_ARGUMENTS
#endif
