#include "backend/check/compute.h"

#include "backend/check/memory.h"
#include "base/util.h"
#include "layout/region.h"

/* Past this many elements the reference would take seconds, so the CPU's own code runs. */
static const sley_index most_for_reference = 1 << 22;

/* Structs may have padding, and the gaps of an inexact list may hold anything. */
static sley_status check_input(const sly_operand *input)
{
    sly_range_set bytes = {0};
    bool is_exact = false;
    sley_status status = sly_list_bytes(&bytes, &input->view, SLY_MOST_RUNS, &is_exact);
    for (sley_index k = 0; status == SLEY_OK && is_exact && input->view.type.scalar != SLEY_STRUCT && k < bytes.count;
         k++)
        if (memchr(sly_shadow_of(input->memory) + bytes.ranges[k].begin, SLY_UNDEFINED,
                   (size_t)(bytes.ranges[k].end - bytes.ranges[k].begin)))
            status = sly_fail(SLEY_ERROR_CHECK, "it reads elements of %s that were never written",
                              sly_describe_type(input->view.type).text);
    sly_set_free(&bytes);
    return status;
}

static sley_status define_output(const sly_operand *output)
{
    sly_range_set bytes = {0};
    bool is_exact;
    const sley_status status = sly_list_bytes(&bytes, &output->view, SLY_MOST_RUNS, &is_exact);
    for (sley_index k = 0; status == SLEY_OK && k < bytes.count; k++)
        sly_check_declare(output->memory, bytes.ranges[k], true);
    sly_set_free(&bytes);
    return status;
}

sley_status sly_check_compute(const sly_computation *job)
{
    sley_status input = SLEY_OK, output = SLEY_OK;
    sley_index largest = 0;
    for (int k = 0; k < SLY_MOST_OPERANDS; k++) {
        const sly_operand *const operand = &job->operands[k];
        if (operand->memory && input == SLEY_OK && job->algorithm->read_whole >> k & 1)
            input = check_input(operand);
        largest = sly_max(largest, operand->memory ? sly_element_count(&operand->view.extent) : 0);
    }
    for (int k = 0; output == SLEY_OK && k < SLY_MOST_OPERANDS; k++)
        if (job->operands[k].memory && job->algorithm->written >> k & 1)
            output = define_output(&job->operands[k]);
    if (input != SLEY_OK || output != SLEY_OK)
        return output != SLEY_OK ? output : input;
    return (largest <= most_for_reference ? job->algorithm->reference : job->algorithm->on_cpu)(job);
}
