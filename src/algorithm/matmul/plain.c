/* The product without a library: loops for the CPU and the checking device, and the plan of a GPU's kernel. */
#include "algorithm/access.h"
#include "algorithm/complex_number.h"
#include "algorithm/matmul/matmul.h"
#include "algorithm/program.h"

extern const char sly_matmul_h[];

/* As device/matmul.h has it. */
typedef struct matrix_layout {
    sley_index offset, row_stride, column_stride; /* in bytes */
    sly_map batch;
} matrix_layout;

static matrix_layout layout_of(const sley_array *view)
{
    return (matrix_layout){sly_first_byte(view), sly_row_stride(view) * view->type.size,
                           sly_column_stride(view) * view->type.size, sly_map_of(view, 0, view->extent.rank - 2)};
}

static sley_index batch_of(const sley_array *c)
{
    return sly_element_count(&c->extent) / sly_rows_of(c) / sly_columns_of(c);
}

/* The CPU computes a strip of this many elements of a row at a time, in doubles. */
enum { STRIP = 128 };

typedef struct cpu_job {
    const sly_computation *computation;
    matrix_layout layouts[3];
    sley_index m, n, k, strips_in_row;
} cpu_job;

SLEY_INLINE_ sly_complex add_product(sly_complex sum, sly_complex x, sly_complex y, sley_scalar scalar)
{
    if (scalar < SLEY_COMPLEX64)
        return (sly_complex){sum.real + x.real * y.real, 0};
    const sly_complex product = sly_complex_product(x, y);
    return (sly_complex){sum.real + product.real, sum.imaginary + product.imaginary};
}

static char *element_of(const cpu_job *job, int operand, sley_index member, sley_index row, sley_index column)
{
    const sly_operand *const matrix = &job->computation->operands[operand];
    const matrix_layout *const layout = &job->layouts[operand];
    return (char *)matrix->memory + layout->offset + sly_follow_map(&layout->batch, member) * matrix->view.type.size +
           row * layout->row_stride + column * layout->column_stride;
}

SLEY_INLINE_ void multiply_strip(const cpu_job *job, sley_index strip, sley_scalar scalar)
{
    const sly_computation *const computation = job->computation;
    const sley_index first = strip % job->strips_in_row * STRIP, length = sly_min(STRIP, job->n - first);
    const sley_index row = strip / job->strips_in_row % job->m, member = strip / job->strips_in_row / job->m;
    const double a_sign = computation->mode & SLY_CONJUGATES_A ? -1 : 1;
    const double b_sign = computation->mode & SLY_CONJUGATES_B ? -1 : 1;
    sly_complex sums[STRIP] = {{0}};
    for (sley_index term = 0; term < job->k; term++) {
        sly_complex a = sly_load_complex(element_of(job, SLY_A, member, row, term), scalar);
        const char *const row_of_b = element_of(job, SLY_B, member, term, first);
        a.imaginary *= a_sign;
        for (sley_index column = 0; column < length; column++) {
            sly_complex b = sly_load_complex(row_of_b + column * job->layouts[SLY_B].column_stride, scalar);
            b.imaginary *= b_sign;
            sums[column] = add_product(sums[column], a, b, scalar);
        }
    }
    const sly_complex alpha = {computation->numbers[0], computation->numbers[1]};
    const sly_complex beta = {computation->numbers[2], computation->numbers[3]};
    for (sley_index column = 0; column < length; column++) {
        char *const c = element_of(job, SLY_C, member, row, first + column);
        sly_complex result = add_product((sly_complex){0, 0}, alpha, sums[column], scalar);
        if (!sly_replaces_c(computation))
            result = add_product(result, beta, sly_load_complex(c, scalar), scalar);
        sly_store_complex(c, result, scalar);
    }
}

static void multiply_strips(const void *shared, sly_range strips)
{
    const cpu_job *const job = shared;
    const sley_scalar scalar = (sley_scalar)job->computation->operands[SLY_C].view.type.scalar;
    for (sley_index strip = strips.begin; strip < strips.end; strip++) {
        if (scalar == SLEY_FLOAT32)
            multiply_strip(job, strip, SLEY_FLOAT32);
        else if (scalar == SLEY_FLOAT64)
            multiply_strip(job, strip, SLEY_FLOAT64);
        else
            multiply_strip(job, strip, scalar);
    }
}

static sley_status multiply_on_cpu(const sly_computation *computation)
{
    const sley_array *const c = &computation->operands[SLY_C].view, *const a = &computation->operands[SLY_A].view;
    const cpu_job job = {computation,       {layout_of(c), layout_of(a), layout_of(&computation->operands[SLY_B].view)},
                         sly_rows_of(c),    sly_columns_of(c),
                         sly_columns_of(a), sly_divide_up(sly_columns_of(c), STRIP)};
    const sley_index bytes = sly_element_count(&c->extent) * c->type.size * sly_min(job.k + 1, 4096);
    sly_share_work(multiply_strips, &job, batch_of(c) * job.m * job.strips_in_row, bytes);
    return SLEY_OK;
}

static void plan_for_gpu(sly_planner *planner)
{
    enum { EACH = 4, MOST_THREADS = 256 }; /* a thread has 4 x 4 elements of c */
    static const sly_source_file files[] = {SLY_FILE(matmul, h), {NULL, NULL}};
    const sly_computation *const job = planner->job;
    const sly_operand *const c = &job->operands[SLY_C], *const a = &job->operands[SLY_A];
    const sly_operand *const b = &job->operands[SLY_B];
    const sley_scalar scalar = (sley_scalar)c->view.type.scalar;

    sly_program program = sly_program_of(planner, files, batch_of(&c->view));
    program.threads = (int)sly_min(program.threads, MOST_THREADS);
    program.to = program.from = sly_has_doubles(scalar) ? SLEY_FLOAT64 : SLEY_FLOAT32;
    const sley_index across = (sley_index)1 << sly_log2(program.threads) / 2, down = program.threads / across;
    SLY_DEFINE(&program, {"EACH", EACH}, {"ACROSS", across}, {"IS_DOUBLE", sly_has_doubles(scalar)},
               {"IS_COMPLEX", scalar >= SLEY_COMPLEX64});

    struct {
        matrix_layout c, a, b;
        sley_index m, n, k, tiles_down, tiles_across, mode, reads_c;
        sley_index alpha[2], beta[2]; /* the bytes of a sly_blas_scalar */
    } params = {layout_of(&c->view),
                layout_of(&a->view),
                layout_of(&b->view),
                sly_rows_of(&c->view),
                sly_columns_of(&c->view),
                sly_columns_of(&a->view),
                sly_divide_up(sly_rows_of(&c->view), EACH * down),
                sly_divide_up(sly_columns_of(&c->view), EACH * across),
                job->mode,
                .reads_c = !sly_replaces_c(job)};
    const sly_blas_scalar alpha = sly_blas_scalar_of(scalar, job->numbers);
    const sly_blas_scalar beta = sly_blas_scalar_of(scalar, job->numbers + 2);
    memcpy(params.alpha, &alpha, sizeof params.alpha);
    memcpy(params.beta, &beta, sizeof params.beta);
    SLY_ADD_PROGRAM(planner, &program, batch_of(&c->view) * params.tiles_down * params.tiles_across, params, c->memory,
                    a->memory, b->memory);
}

const sly_algorithm sly_plain_matmul = {multiply_on_cpu, multiply_on_cpu, plan_for_gpu, 1U << SLY_C,
                                        1U << SLY_A | 1U << SLY_B};
const sly_algorithm sly_plain_matmul_add = {multiply_on_cpu, multiply_on_cpu, plan_for_gpu, 1U << SLY_C,
                                            1U << SLY_C | 1U << SLY_A | 1U << SLY_B};
