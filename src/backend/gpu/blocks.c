/* Turns a move of records, or of their fields, into a launch of backend/gpu/device/blocks.h. */
#include "backend/gpu/loops.h"

/* What a side is like. */
enum { NO_SIDE, PLAIN_RUN, ANY_SIDE };

typedef struct form {
    const sly_fields *fields;
    int to, from;
    int wide;
    unsigned threads;
} form;

/* A tile of records fits in shared memory several times over, so that one thread block loads while another stores. */
static sley_index tile_records(const form *wanted)
{
    const sly_fields *const fields = wanted->fields;
    const sley_index fitting = sly_max(16 * SLY_KIB / (fields->plain.size + fields->plain.alignment), 1);
    return sly_min((sley_index)1 << sly_log2(fitting), wanted->threads);
}

static sley_status write_source(sly_text *source, const sly_gpu *gpu, const void *key)
{
    const form *const wanted = key;
    const sly_fields *const fields = wanted->fields;
    sly_text_format(source,
                    "#define SLEY_WORD_SIZE %d\n#define SLEY_WIDE %d\n#define SLEY_THREADS %u\n"
                    "#define SLEY_RECORD_SIZE %u\n#define SLEY_TILE %jd\n#define SLEY_TO %d\n#define SLEY_FROM %d\n",
                    fields->plain.alignment, wanted->wide, wanted->threads, fields->plain.size, tile_records(wanted),
                    wanted->to, wanted->from);
    sly_define_leaves(source, fields);
    sly_add_language(source, gpu->compiler->dialect.language);
    sly_add_file(source, "loops.h", sly_loops_h);
    sly_add_file(source, "blocks.h", sly_blocks_h);
    return SLEY_OK;
}

static int kind_of_side(const sly_block_move *move, const sly_blocking *side)
{
    return move->positions.loops.rank == 0 && side->width_log == 0 && side->stride == move->fields->plain.size
               ? PLAIN_RUN
               : ANY_SIDE;
}

sley_status sly_gpu_move_blocks(sly_gpu_queue *queue, void *to, const void *from, const sly_block_move *move)
{
    struct {
        sly_gpu_loops loops;
        sly_blocking to, from;
        uint64_t constant;
    } params = {.to = move->to, move->from, move->constant};
    sly_gpu *const gpu = queue->gpu;
    form wanted = {move->fields, from ? kind_of_side(move, &move->to) : ANY_SIDE,
                   from ? kind_of_side(move, &move->from) : NO_SIDE,
                   .wide = sly_set_gpu_loops(&params.loops, &move->positions, 1, move->positions.run)};
    sly_builtin_launch launch = {.threads = gpu->limits.threads, .memory_count = 2, {to, from}, sizeof params};
    do {
        wanted.threads = launch.threads;
        const sley_status status = sly_find_builtin(gpu, write_source, &wanted, sizeof wanted, &launch);
        if (status != SLEY_OK)
            return status;
    } while (launch.threads < wanted.threads);
    return sly_run_builtin(queue, &launch, sly_divide_up(params.loops.count, tile_records(&wanted)), &params);
}
