/* Accesses where each lane has a short row or a struct of its own. The lanes' 16-byte blocks are loaded side by side,
 * and each square of them is transposed, so that a few shuffles serve several members. simd.h has the shuffles. */
#include "compile/vector/generator.h"

enum { BLOCK_BYTES = 16, FEWEST_MEMBERS = 5 /* fewer are as quick in plain shuffles */ };

const sly_value *sly_mark_whole(sly_generator *gen, const sly_value *address, sley_index bytes)
{
    if (address->shape != SLY_LINEAR)
        return address;
    sly_value *const marked = sly_copy_value(gen, address);
    marked->whole = address;
    marked->whole_bytes = bytes;
    return marked;
}

bool sly_suits_transposing(const sly_generator *gen, int size, sley_index members)
{
    return size >= 4 && members >= FEWEST_MEMBERS && sly_fills_registers(gen, size);
}

/* -1 if the address is not known to be that of a member. */
static sley_index offset_in_whole(const sly_generator *gen, const sly_value *address, int size)
{
    const sly_value *const whole = address->whole;
    if (!whole || address->shape != SLY_LINEAR || address->base->variable != whole->base->variable ||
        memcmp(address->pattern, whole->pattern, (size_t)gen->lanes * sizeof *whole->pattern) != 0)
        return -1;
    const uint64_t offset = (uint64_t)address->base->constant - (uint64_t)whole->base->constant;
    const bool is_member = offset < (uint64_t)address->whole_bytes && offset % (uint64_t)size == 0;
    return is_member && address->whole_bytes % size == 0 ? (sley_index)offset : -1;
}

/* "a, b": the blocks of one row of the squares in a register, whose first lane is given. */
static const char *list_blocks(sly_generator *gen, const sly_value *start, int lane, int size)
{
    const char *list = sly_address_of_lane(gen, start, lane);
    for (int byte = BLOCK_BYTES; byte < gen->variant->vector_bytes; byte += BLOCK_BYTES)
        list = SLY_TEXT(gen, "%s, %s", list, sly_address_of_lane(gen, start, lane + byte / size));
    return list;
}

/* The C compiler shares the loads and shuffles between a block's members. */
const sly_value *sly_load_transposed(sly_generator *gen, const sly_value *address, sly_number type)
{
    const int size = type.size, side = BLOCK_BYTES / size;
    const sley_index offset = offset_in_whole(gen, address, size);
    if (offset < 0 || !sly_suits_transposing(gen, size, address->whole_bytes / size))
        return NULL;
    const sley_index block = sly_min(offset & -BLOCK_BYTES, address->whole_bytes - BLOCK_BYTES);
    const sly_value *const start = sly_add_bytes(gen, address->whole, block);
    const sly_value *const result = sly_new_vector(gen, SLY_VARYING, type, sly_limits_of(type), size);
    for (int k = 0; k < sly_register_count(gen, size); k++) {
        const char *text = SLY_TEXT(gen, "transposed_%d(%jd", 8 * size, (offset - block) / size);
        for (int row = 0; row < side; row++)
            text = SLY_TEXT(gen, "%s, load_blocks(%s)", text,
                            list_blocks(gen, start, k * gen->variant->vector_bytes / size + row, size));
        sly_define_register(gen, result, k, SLY_TEXT(gen, "%s)", text));
    }

    const char *const key = SLY_TEXT(gen, "transposed %s", sly_address_of_lane(gen, start, 0));
    if (!sly_recall(gen, key)) {
        (void)sly_remember(gen, key, start);
        sly_add_cost(gen, 1.5 * gen->lanes);
    }
    gen->now.tally.features |= SLY_HAS_SHUFFLES;
    return result;
}

/* The last block may overlap the one before. */
void sly_store_transposed(sly_generator *gen, const sly_value *address, const sly_value *const *members, int count)
{
    const int size = members[0]->type.size, side = BLOCK_BYTES / size;
    for (int k = 0; k < sly_register_count(gen, size); k++) {
        for (int block = 0; block < count; block += side) {
            const int first = (int)sly_min(block, count - side);
            const sly_value *const start = sly_add_bytes(gen, address, (sley_index)first * size);
            const char *square = "";
            for (int member = first; member < first + side; member++)
                square = SLY_TEXT(gen, "%s, %s", square, sly_register(gen, members[member], k));
            for (int row = 0; row < side; row++)
                SLY_LINE(gen, "store_blocks(transposed_%d(%d%s), %s);", 8 * size, row, square,
                         list_blocks(gen, start, k * gen->variant->vector_bytes / size + row, size));
            sly_add_cost(gen, 2 * side + (double)gen->variant->vector_bytes / size);
        }
    }
}
