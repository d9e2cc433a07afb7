#include "algorithm/program.h"

#include "algorithm/operator.h"
#include "backend/gpu/device_code.h"
#include "base/util.h"
#include "runtime/launch/kernel.h"

extern const char sly_layouts_h[];

enum { CPU_THREADS = 64 }; /* for a CPU's OpenCL */

sly_program sly_program_of(const sly_planner *planner, const sly_source_file *files, sley_index count)
{
    const sley_index threads =
        planner->gpu->limits.has_one_shape ? sly_min(planner->threads, CPU_THREADS) : planner->threads;
    return (sly_program){files, .threads = (int)threads, .wide = count > INT32_MAX - (1 << 24)};
}

void sly_add_defines(sly_program *program, const sly_define *defines)
{
    for (; defines->name; defines++) {
        SLY_ASSUME(program->define_count < SLY_MOST_DEFINES - 1);
        program->defines[program->define_count++] = *defines;
    }
}

void sly_define_keys(sly_program *program, sley_type type)
{
    SLY_DEFINE(program, {"KEY_SIZE", type.size},
               {"KEY_IS_REAL", sly_scalar_family((sley_scalar)type.scalar) == SLY_REAL});
}

sley_index sly_define_operator(sly_program *program, const sly_computation *job, sley_type to, sley_type from)
{
    SLY_DEFINE(program, {"OP", job->mode});
    if (sly_is_arg(job->mode)) {
        sly_define_keys(program, from);
        return 2 * sizeof(int64_t);
    }
    if (job->mode == SLY_OWN_OP) {
        program->own = job->op->kernel();
        program->threads = (int)sly_min(program->threads, INT64_C(1) << sly_log2(8 * SLY_KIB / to.size));
    } else {
        program->to = (sley_scalar)to.scalar;
        program->from = (sley_scalar)from.scalar;
    }
    return to.size;
}

sley_index sly_define_elements_of(sly_program *program, const sly_operand *const *operands, int count)
{
    const sley_index size = operands[0]->view.type.size;
    sley_index misfit = 16 | size;
    bool are_flat = true;
    for (int k = 0; k < count; k++) {
        const sley_array *const view = &operands[k]->view;
        const sly_layout layout = sly_layout_of(view, 0);
        misfit |= layout.blocking.offset | layout.blocking.stride;
        are_flat &= sly_is_flat(&layout, size);
        if (view->type.record && sly_is_blocked(view))
            program->fields = sly_find_record(view->type)->fields;
    }
    SLY_DEFINE(program, {"ELEMENT_SIZE", size}, {"WORD_SIZE", misfit & -misfit}, {"ELEMENTS_ARE_FLAT", are_flat});
    return size <= 16 && !program->fields ? size : (sley_index)sizeof(sley_index);
}

sley_index sly_define_elements(sly_program *program, const sly_operand *to, const sly_operand *from)
{
    return sly_define_elements_of(program, (const sly_operand *[]){to, from}, 2);
}

sly_tuning sly_tuning_for(const sly_tuning *rows, int count, sley_index size)
{
    int row = 0;
    while (row < count - 1 && rows[row].size < size)
        row++;
    return rows[row];
}

sley_index sly_tune(sly_program *program, const sly_planner *planner, sly_tuning tuning, sley_index items,
                    sley_index bytes)
{
    if (sly_is_cuda(planner))
        program->threads = tuning.threads;
    else
        tuning = (sly_tuning){.items = (int)items, .blocks = 1};
    const sley_index tile = (sley_index)program->threads * tuning.items;
    SLY_DEFINE(program, {"ITEMS", tuning.items}, {"BLOCKS", tuning.blocks},
               {"AHEAD", sly_divide_up(tuning.lead * SLY_MIB, tile * bytes)});
    return tile;
}

static sley_status start_with_own_code(sly_text *source, const sly_gpu *gpu, const sly_program *program)
{
    sly_dialect dialect = gpu->compiler->dialect;
    sly_translation translation;
    dialect.checks_bounds = false;
    dialect.is_for_algorithm = true;
    const sley_status status = sly_translate(&translation, program->own, &dialect, false);
    if (status != SLEY_OK)
        return sly_fail(status, "%s: %s", program->own->name, sly_cause());
    sly_source_without_entry(source, program->own, &translation, program->wide);
    sly_free_translation(&translation);
    return SLEY_OK;
}

static bool has_doubles(const sly_program *program)
{
    return program->to == SLEY_FLOAT64 || program->from == SLEY_FLOAT64;
}

static sley_status write_source(sly_text *source, const sly_gpu *gpu, const void *form)
{
    const sly_program *const program = form;
    const sly_dialect *const dialect = &gpu->compiler->dialect;
    if (dialect->lacks_doubles && has_doubles(program))
        return sly_fail(SLEY_ERROR_UNSUPPORTED, "this needs double precision, which %s lacks", dialect->device);
    if (program->own || program->producer.kernel) {
        const sley_status status = program->own
                                       ? start_with_own_code(source, gpu, program)
                                       : sly_start_with_producer(source, gpu, &program->producer, program->wide);
        if (status != SLEY_OK)
            return status;
    } else {
        sly_text_format(source, SLY_EXACT_LINE "#define SLEY_WIDE %d\n", program->wide);
        sly_add_language(source, dialect->language);
    }
    sly_text_format(source, "#define SLEY_THREADS %d\n", program->threads);
    sly_add_warp_functions(source, dialect->language, !gpu->limits.has_one_shape);
    for (const sly_define *define = program->defines; define->name; define++)
        sly_text_format(source, "#define SLEY_%s %jd\n", define->name, define->value);
    if (program->fields)
        sly_define_leaves(source, program->fields);
    if (program->to != SLEY_STRUCT)
        sly_add_conversion(source, program->to, program->from);
    sly_add_file(source, "layouts.h", sly_layouts_h);
    for (const sly_source_file *file = program->files; file->name; file++)
        sly_add_file(source, file->name, file->text);
    return SLEY_OK;
}

static sley_status find_function(sly_planner *planner, sly_program *program, sly_builtin_launch *launch)
{
    sly_kernel *state = NULL;
    sley_status status = program->own ? sly_kernel_state(program->own, &state) : SLEY_OK;
    if (status != SLEY_OK)
        return status;
    if (state && state->asserts)
        return sly_fail(SLEY_ERROR_COMPILE, "%s: an operator, a predicate or a comparison can't use sley_assert",
                        program->own->name);
    program->own_state = state;
    status = sly_find_builtin(planner->gpu, write_source, program, sizeof *program, launch);
    if (status != SLEY_OK || launch->threads == (unsigned)program->threads)
        return status;
    if (!program->producer.kernel) /* which is to have the plan's usual blocks, and so its bits */
        planner->threads = launch->threads;
    return sly_fail(SLEY_ERROR_UNSUPPORTED, "the driver allows one of Sley's kernels only %u threads", launch->threads);
}

void sly_add_program(sly_planner *planner, sly_program *program, sley_index blocks, const void *params,
                     size_t params_size, int memory_count, const void *const *memories)
{
    sly_builtin_launch launch = {.threads = (unsigned)program->threads,
                                 .shared_bytes = (unsigned)program->shared_bytes,
                                 .memory_count = memory_count,
                                 .params_size = params_size};
    memcpy(launch.memories, memories, (size_t)memory_count * sizeof *memories);
    _Alignas(int64_t) char with_pack[SLY_MOST_PRODUCING_BYTES];
    if (planner->status == SLEY_OK && program->producer.kernel) {
        params = memcpy(with_pack, params, params_size);
        planner->status =
            sly_bind_producer(&launch, with_pack, planner->gpu, planner->job->producer->launch, program->wide);
    }
    if (planner->status == SLEY_OK)
        planner->status = find_function(planner, program, &launch);
    if (planner->status == SLEY_OK)
        planner->status = sly_set_blocks(&launch, planner->gpu, blocks);
    sly_add_launch(planner, &launch, params);
}

sley_index sly_reserve_tile_status(sly_planner *planner, sley_index tiles, sley_index value_size)
{
    const sley_index words = sly_divide_up(value_size, 4) * (tiles + 2 * sly_divide_up(tiles, SLY_WARP));
    return sly_reserve_zeros(planner, 128 + 8 * words);
}

sley_type sly_count_type(const sly_program *program)
{
    return sly_scalar_type(program->wide ? SLEY_UINT64 : SLEY_UINT32);
}

sly_operand sly_reserve_counts(sly_planner *planner, const sly_program *program, sley_index count, sley_index *offset)
{
    const sley_type type = sly_count_type(program);
    *offset = sly_reserve_workspace(planner, count * type.size);
    return sly_flat_operand(SLY_WORKSPACE, *offset, type, count);
}
