/* Iotas and random fills on a GPU. */
#include "algorithm/generate/generate.h"
#include "algorithm/program.h"

extern const char sly_generate_h[];

static const sly_source_file files[] = {SLY_FILE(generate, h), {NULL, NULL}};

enum { PACK_BYTES = 16 };

typedef struct plan {
    sly_layout to;
    sley_index count;
    union {
        int64_t whole[2];
        double real[2];
    };
} plan;

/* The element is converted from a number of the scalar `from`. */
static sley_status generate(sly_gpu_work *work, plan *made, sley_scalar from, bool is_random)
{
    const sly_operand *const to = &work->job->operands[0];
    const sley_index size = to->view.type.size, width = PACK_BYTES / size;
    made->to = sly_layout_of(&to->view, 0);
    made->count = sly_length(to);
    sly_program program = sly_program_of(work, files, made->count);
    program.to = (sley_scalar)to->view.type.scalar;
    program.from = from;
    SLY_DEFINE(&program, {"IS_RANDOM", is_random}, {"WIDTH", width}, {"IS_FLAT", sly_is_flat(&made->to, size)},
               {"HAS_PACKS", sly_has_packs(&made->to, &made->to.map, NULL, size, width)});
    return SLY_RUN(work, &program, sly_divide_up(made->count, program.threads * width), *made, to->memory);
}

sley_status sly_iota_on_gpu(sly_gpu_work *work)
{
    const double *const numbers = work->job->numbers;
    plan made = work->job->mode == SLEY_INT64 ? (plan){.whole = {(int64_t)numbers[0], (int64_t)numbers[1]}}
                                              : (plan){.real = {numbers[0], numbers[1]}};
    return generate(work, &made, (sley_scalar)work->job->mode, false);
}

sley_status sly_fill_random_on_gpu(sly_gpu_work *work)
{
    return generate(work, &(plan){.whole = {(int64_t)work->job->seed}},
                    work->job->operands[0].view.type.size == 8 ? SLEY_UINT64 : SLEY_UINT32, true);
}
