/* The two steps that Sley adds to a library's transforms: making a spectrum Hermitian, and scaling. */
#include "algorithm/access.h"
#include "algorithm/complex_number.h"
#include "algorithm/fft/fft.h"
#include "algorithm/program.h"

extern const char sly_spectrum_h[], sly_hermitian_h[], sly_scale_h[];

/* As device/hermitian.h has it. A transform of fewer axes has leading ones of size 1. */
typedef struct hermitian_params {
    sly_map batch;
    sley_index offset;                                             /* in bytes */
    sley_index size[SLY_MOST_FFT_AXES], stride[SLY_MOST_FFT_AXES]; /* the sizes are of `to`, the strides of `from` */
    sley_index length, count;
    sley_index scale; /* its bytes, as a float or a double */
} hermitian_params;

static sley_index bytes_of_real(double value, const sley_array *like)
{
    sley_index bytes = 0;
    sly_store_complex(&bytes, (sly_complex){value, 0},
                      like->type.scalar == SLEY_COMPLEX128 ? SLEY_FLOAT64 : SLEY_FLOAT32);
    return bytes;
}

static hermitian_params params_of(const sly_computation *job)
{
    const sley_array *const to = &job->operands[SLY_FFT_TO].view, *const from = &job->operands[SLY_FFT_FROM].view;
    hermitian_params params = {sly_map_of(from, 0, from->extent.rank - job->axes),
                               sly_first_byte(from),
                               {1, 1, 1},
                               .length = (sley_index)job->numbers[1],
                               .count = sly_element_count(&to->extent),
                               .scale = bytes_of_real(job->numbers[0], to)};
    for (int k = 1; k <= job->axes; k++) {
        params.size[SLY_MOST_FFT_AXES - k] = to->extent.size[to->extent.rank - k];
        params.stride[SLY_MOST_FFT_AXES - k] = from->stride[to->extent.rank - k];
    }
    return params;
}

/* A frequency past the half is the conjugate of its opposite. Where both are given, each becomes their mean. */
static sley_status make_hermitian(const sly_computation *job)
{
    const hermitian_params params = params_of(job);
    const sly_operand *const to = &job->operands[SLY_FFT_TO];
    const sley_scalar scalar = (sley_scalar)to->view.type.scalar;
    const char *const from = (const char *)job->operands[SLY_FFT_FROM].memory + params.offset;
    for (sley_index number = 0; number < params.count; number++) {
        const sley_index k = number % params.size[2], opposite_k = (params.length - k) % params.length;
        sley_index rest = number / params.size[2], own = k * params.stride[2], opposite = opposite_k * params.stride[2];
        for (int axis = 1; axis >= 0; rest /= params.size[axis--]) {
            own += rest % params.size[axis] * params.stride[axis];
            opposite += (params.size[axis] - rest % params.size[axis]) % params.size[axis] * params.stride[axis];
        }
        const char *const start = from + sly_follow_map(&params.batch, rest) * to->view.type.size;
        const sly_complex zero = {0, 0};
        const sly_complex x = k <= opposite_k ? sly_load_complex(start + own * to->view.type.size, scalar) : zero;
        const sly_complex y = k >= opposite_k ? sly_load_complex(start + opposite * to->view.type.size, scalar) : zero;
        const double scale = k == opposite_k ? job->numbers[0] / 2 : job->numbers[0];
        sly_store_complex((char *)to->memory + number * to->view.type.size,
                          (sly_complex){scale * x.real + scale * y.real, scale * x.imaginary - scale * y.imaginary},
                          scalar);
    }
    return SLEY_OK;
}

enum { ITEMS = 4 }; /* for each thread */

static sly_program program_for(const sly_planner *planner, const sly_source_file *files, const sly_operand *numbers)
{
    sly_program program = sly_program_of(planner, files, sly_length(numbers));
    const bool has_doubles = numbers->view.type.scalar == SLEY_COMPLEX128;
    program.to = program.from = has_doubles ? SLEY_FLOAT64 : SLEY_FLOAT32;
    SLY_DEFINE(&program, {"IS_DOUBLE", has_doubles}, {"ITEMS", ITEMS});
    return program;
}

static void plan_hermitian(sly_planner *planner)
{
    static const sly_source_file files[] = {SLY_FILE(spectrum, h), SLY_FILE(hermitian, h), {NULL, NULL}};
    const sly_operand *const operands = planner->job->operands;
    const hermitian_params params = params_of(planner->job);
    sly_program program = program_for(planner, files, &operands[SLY_FFT_TO]);
    SLY_ADD_PROGRAM(planner, &program, sly_divide_up(params.count, (sley_index)ITEMS * program.threads), params,
                    operands[SLY_FFT_TO].memory, operands[SLY_FFT_FROM].memory);
}

const sly_algorithm sly_hermitian_spectrum = {make_hermitian, make_hermitian, plan_hermitian, 1U << SLY_FFT_TO,
                                              1U << SLY_FFT_FROM};

/* The order doesn't matter, so the threads follow the order in memory. */
static sley_array with_slowest_axes_first(sley_array view)
{
    for (int sorted = 1; sorted < view.extent.rank; sorted++)
        for (int axis = sorted; axis > 0 && view.stride[axis - 1] < view.stride[axis]; axis--)
            sly_swap_axes(&view, axis - 1, axis);
    return view;
}

void sly_plan_scaling(sly_planner *planner, const sly_operand *numbers, double factor)
{
    static const sly_source_file files[] = {SLY_FILE(spectrum, h), SLY_FILE(scale, h), {NULL, NULL}};
    const sley_array view = with_slowest_axes_first(numbers->view);
    const struct {
        sly_layout layout;
        sley_index count, scale;
    } params = {sly_layout_of(&view, 0), sly_length(numbers), bytes_of_real(factor, &view)};
    sly_program program = program_for(planner, files, numbers);
    SLY_DEFINE(&program, {"IS_FLAT", sly_is_flat(&params.layout, view.type.size)});
    SLY_ADD_PROGRAM(planner, &program, sly_divide_up(params.count, (sley_index)ITEMS * program.threads), params,
                    numbers->memory);
}
