/* Iotas and random fills on a GPU. */
#include "algorithm/generate/generate.h"
#include "algorithm/program.h"

extern const char sly_generate_h[];

static const sly_source_file files[] = {SLY_FILE(generate, h), {NULL, NULL}};

enum { PACK_BYTES = 16 };

typedef struct kernel_params {
    sly_layout to;
    sley_index count;
    union {
        int64_t whole[2];
        double real[2];
    };
} kernel_params;

/* The element is converted from a number of the scalar `from`. */
static void generate(sly_planner *planner, kernel_params *params, sley_scalar from, bool is_random)
{
    const sly_operand *const to = &planner->job->operands[0];
    const sley_index size = to->view.type.size, width = PACK_BYTES / size;
    params->to = sly_layout_of(&to->view, 0);
    params->count = sly_length(to);
    sly_program program = sly_program_of(planner, files, params->count);
    program.to = (sley_scalar)to->view.type.scalar;
    program.from = from;
    SLY_DEFINE(&program, {"IS_RANDOM", is_random}, {"WIDTH", width}, {"IS_FLAT", sly_is_flat(&params->to, size)},
               {"HAS_PACKS", sly_has_packs(&params->to, &params->to.map, NULL, size, width)});
    SLY_ADD_PROGRAM(planner, &program, sly_divide_up(params->count, program.threads * width), *params, to->memory);
}

void sly_plan_iota(sly_planner *planner)
{
    const double *const numbers = planner->job->numbers;
    kernel_params params = planner->job->mode == SLEY_INT64
                               ? (kernel_params){.whole = {(int64_t)numbers[0], (int64_t)numbers[1]}}
                               : (kernel_params){.real = {numbers[0], numbers[1]}};
    generate(planner, &params, (sley_scalar)planner->job->mode, false);
}

void sly_plan_fill_random(sly_planner *planner)
{
    generate(planner, &(kernel_params){.whole = {(int64_t)planner->job->seed}},
             planner->job->operands[0].view.type.size == 8 ? SLEY_UINT64 : SLEY_UINT32, true);
}
