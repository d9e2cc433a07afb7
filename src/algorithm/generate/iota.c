/* The iota, with its code for the CPU. */
#include "algorithm/access.h"
#include "algorithm/generate/generate.h"
#include "backend/cpu/convert.h"

#include <sley/generate.h>

#include <math.h>

SLEY_VECTORIZED_ static void count_up(void *to, const sly_computation *job, sly_range numbers)
{
    if (job->mode == SLEY_INT64) {
        const uint64_t start = (uint64_t)(int64_t)job->numbers[0], step = (uint64_t)(int64_t)job->numbers[1];
        for (sley_index k = numbers.begin; k < numbers.end; k++)
            ((uint64_t *)to)[k - numbers.begin] = start + (uint64_t)k * step;
        return;
    }
    for (sley_index k = numbers.begin; k < numbers.end; k++) {
        const volatile double way = (double)k * job->numbers[1]; /* rounded, as on a GPU */
        ((double *)to)[k - numbers.begin] = job->numbers[0] + way;
    }
}

static void fill_some(const void *shared, sly_range numbers)
{
    const sly_computation *const job = shared;
    const sly_access to = sly_access_of(&job->operands[0], 0);
    sly_batch counted, converted;
    for (const sley_index batch = sly_batch_length(2 * sizeof(double)); numbers.begin < numbers.end;
         numbers.begin += batch) {
        const sly_range part = {numbers.begin, sly_min(numbers.begin + batch, numbers.end)};
        count_up(counted.bytes, job, part);
        if (to.type.scalar != job->mode)
            sly_convert(converted.bytes, to.type.size, (sley_scalar)to.type.scalar, counted.bytes, sizeof(double),
                        (sley_scalar)job->mode, part.end - part.begin);
        sly_write_elements(&to, part, to.type.scalar != job->mode ? converted.bytes : counted.bytes);
    }
}

static sley_status iota_plainly(const sly_computation *job)
{
    for (sley_index k = 0, count = sly_length(&job->operands[0]); k < count; k++)
        fill_some(job, (sly_range){k, k + 1});
    return SLEY_OK;
}

static sley_status iota_on_cpu(const sly_computation *job)
{
    sly_share_work(fill_some, job, sly_length(&job->operands[0]), sly_length(&job->operands[0]) * 8);
    return SLEY_OK;
}

static const sly_algorithm algorithm = {iota_plainly, iota_on_cpu, sly_plan_iota, 1, 0};

void sly_number_elements(sly_call *call, const sly_operand *positions)
{
    sly_compute(call, &(sly_computation){&algorithm, .operands = {*positions}, .mode = SLEY_INT64, .numbers = {0, 1}});
}

static bool is_whole(double number)
{
    return number == floor(number) && number >= -0x1p63 && number < 0x1p63;
}

sley_status sley_iota(sley_array array, double start, double step)
{
    sly_call call = SLY_CALL(__func__);
    sly_computation job = {&algorithm, .mode = SLEY_INT64, .numbers = {start, step}};
    sly_add_argument(&call, &array, NULL, SLY_REPLACES);
    if (sly_begin_call(&call)) {
        const bool are_whole = is_whole(start) && is_whole(step), is_integer = array.type.scalar <= SLEY_UINT64;
        sly_require_type(&call, 0, array.type.lanes == 1 && array.type.scalar != SLEY_STRUCT, "numbers");
        if (call.status == SLEY_OK && is_integer && !are_whole)
            call.status = sly_fail(SLEY_ERROR_ARGUMENT,
                                   "%s holds %s, so the start, %g, and the step, %g, must be whole and fit an int64_t",
                                   sly_describe_array(&array, NULL).text, sley_type_name(array.type), start, step);
        /* Where both are exact, integers spare a GPU its doubles. */
        if (!is_integer && !(are_whole && fabs(start) + fabs(step) * (double)sly_count_of(&call, 0) < 0x1p52))
            job.mode = SLEY_FLOAT64;
    }
    if (sly_place_call(&call) && sly_count_of(&call, 0) > 0) {
        job.operands[0] = sly_operand_of(&call, 0);
        sly_compute(&call, &job);
    }
    return sly_end_call(&call);
}
