#include "backend/check/memory.h"

#include "backend/cpu/cpu.h"

#include <string.h>

static sly_cpu plain_cpu = {SLEY_LOOP_DENSE_};

/* An allocation is this, the data and the shadow. */
typedef struct header {
    _Alignas(256) unsigned char *shadow;
    sley_index size;
} header;

unsigned char *sly_shadow_of(const void *memory)
{
    return ((const header *)memory)[-1].shadow;
}

static void set_bytes(void *memory, sly_range bytes, unsigned char value)
{
    if (bytes.begin < bytes.end)
        (void)sly_cpu_fill(&plain_cpu, memory, &(sly_move){.run = bytes.end - bytes.begin, .to.offset = bytes.begin},
                           (sly_pattern){&value, 1});
}

sley_status sly_check_allocate(void *state, sley_index bytes, void **memory)
{
    void *start;
    if (bytes > INT64_MAX / 4 || sly_cpu_allocate(state, (sley_index)sizeof(header) + 2 * bytes, &start) != SLEY_OK)
        return sly_fail(SLEY_ERROR_MEMORY, "out of host memory: %jd bytes are wanted, and as many for their shadow",
                        bytes);
    header *const head = start;
    *memory = head + 1;
    *head = (header){(unsigned char *)*memory + bytes, (sley_index)sizeof(header) + 2 * bytes};
    sly_check_declare(*memory, (sly_range){0, bytes}, false);
    return SLEY_OK;
}

void sly_check_free(void *memory)
{
    header *const head = (header *)memory - 1;
    sly_cpu_release(NULL, head, head->size);
}

void sly_check_declare(void *memory, sly_range bytes, bool are_defined)
{
    set_bytes(sly_shadow_of(memory), bytes, are_defined ? SLY_DEFINED : SLY_UNDEFINED);
    if (!are_defined)
        set_bytes(memory, bytes, SLY_POISON);
}

/* A number has a value if all the bytes that it comes from do. */
static void convert_shadows(unsigned char *to, const unsigned char *from, const sly_move *move)
{
    const sley_index to_size = sly_scalar_type(move->to_scalar).size,
                     from_size = sly_scalar_type(move->from_scalar).size;
    sly_cursor cursor = sly_cursor_at(move, 0);
    for (sley_index left = sly_element_count(&move->loops); left > 0; left--, sly_advance(&cursor, move, 1)) {
        for (sley_index k = 0; k < move->run / to_size; k++) {
            const bool is_defined = !memchr(from + cursor.from + k * from_size, SLY_UNDEFINED, (size_t)from_size);
            memset(to + cursor.to + k * to_size, is_defined ? SLY_DEFINED : SLY_UNDEFINED, (size_t)to_size);
        }
    }
}

sley_status sly_check_copy(void *to, const void *from, const sly_move *move)
{
    const sley_status status = sly_cpu_copy(NULL, to, from, move);
    if (status != SLEY_OK)
        return status;
    if (!sly_converts(move))
        return sly_cpu_copy(NULL, sly_shadow_of(to), sly_shadow_of(from), move);
    convert_shadows(sly_shadow_of(to), sly_shadow_of(from), move);
    return SLEY_OK;
}

void sly_check_fill(void *to, const sly_move *move, sly_pattern pattern)
{
    static const unsigned char defined = SLY_DEFINED;
    (void)sly_cpu_fill(&plain_cpu, to, move, pattern);
    (void)sly_cpu_fill(&plain_cpu, sly_shadow_of(to), move, (sly_pattern){&defined, 1});
}

void sly_check_move_blocks(void *to, const void *from, const sly_block_move *move)
{
    sly_block_move of_shadows = *move;
    memset(&of_shadows.constant, SLY_DEFINED, sizeof of_shadows.constant);
    (void)sly_cpu_move_blocks(NULL, to, from, move);
    (void)sly_cpu_move_blocks(NULL, sly_shadow_of(to), from ? sly_shadow_of(from) : NULL, &of_shadows);
}
