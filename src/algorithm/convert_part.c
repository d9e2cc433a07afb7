#include "algorithm/convert_part.h"

#include "algorithm/access.h"
#include "algorithm/program.h"

extern const char sly_convert_part_h[];

enum { TO, FROM, BOUNDS };

typedef struct job {
    sly_access to, from;
    sley_index first;
} job;

static void convert_some(const void *shared, sly_range places)
{
    const job *const work = shared;
    const sley_index batch = sly_batch_length(work->to.type.size), end = work->first + places.end;
    sly_batch buffer;
    for (sley_index first = work->first + places.begin; first < end; first += batch) {
        const sly_range numbers = {first, sly_min(first + batch, end)};
        sly_read_elements(buffer.bytes, &work->from, numbers, (sley_scalar)work->to.type.scalar);
        sly_write_elements(&work->to, numbers, buffer.bytes);
    }
}

static sley_status convert_on_cpu(const sly_computation *computation)
{
    const sly_operand *const operands = computation->operands;
    const sly_access bounds = sly_access_of(&operands[BOUNDS], 0);
    const sley_index last = sly_length(&operands[BOUNDS]) - 1;
    const sley_index begin = last > 0 ? sly_max(sly_read_position(&bounds, 0), 0) : 0;
    const sley_index end = sly_min(sly_read_position(&bounds, last), sly_length(&operands[FROM]));
    const job work = {sly_access_of(&operands[TO], 0), sly_access_of(&operands[FROM], 0), begin};
    if (begin < end)
        sly_share_work(convert_some, &work, end - begin, (end - begin) * work.from.type.size);
    return SLEY_OK;
}

static void plan_conversion(sly_planner *planner)
{
    static const sly_source_file files[] = {SLY_FILE(convert_part, h), {NULL, NULL}};
    const sly_operand *const operands = planner->job->operands;
    const struct {
        sly_layout to, from, bounds;
        sley_index count, bound_count, bound_size;
    } params = {sly_layout_of(&operands[TO].view, 0),
                sly_layout_of(&operands[FROM].view, 0),
                sly_layout_of(&operands[BOUNDS].view, 0),
                sly_length(&operands[FROM]),
                sly_length(&operands[BOUNDS]),
                operands[BOUNDS].view.type.size};
    sly_program program = sly_program_of(planner, files, sly_max(sly_length(&operands[TO]), params.bound_count));
    program.to = (sley_scalar)operands[TO].view.type.scalar;
    program.from = (sley_scalar)operands[FROM].view.type.scalar;
    SLY_ADD_PROGRAM(planner, &program, sly_divide_up(params.count, program.threads), params, operands[TO].memory,
                    operands[FROM].memory, operands[BOUNDS].memory);
}

static const sly_algorithm algorithm = {convert_on_cpu, convert_on_cpu, plan_conversion, 1U << TO, 0};

sly_computation sly_convert_part(const sly_operand *to, const sly_operand *from, const sly_operand *bounds)
{
    return (sly_computation){&algorithm, .operands = {*to, *from, *bounds}};
}
