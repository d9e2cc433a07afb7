#include "compile/translate.h"

#include "base/util.h"
#include "compile/analysis/accesses.h"
#include "compile/analysis/patterns.h"
#include "compile/analysis/pointers.h"
#include "compile/analysis/rules.h"
#include "compile/analysis/traits.h"
#include "compile/analysis/uniformity.h"
#include "compile/driver.h"
#include "compile/fused_kernel.h"
#include "compile/print/print.h"
#include "compile/transform/contract.h"
#include "compile/transform/lower.h"
#include "compile/transform/schedule.h"

typedef struct job {
    sly_translation *translation;
    sly_sections sections;
} job;

/* CUDA gives a thread 512 KiB. A CPU's OpenCL keeps a block's variables on one stack, and a block that is no tile has
 * up to 64 threads there. */
static void check_frame(const sly_module *module, const sly_dialect *dialect)
{
    enum { GPU_THREAD_KIB = 480, CPU_BLOCK_KIB = 4096, CPU_THREADS = 64 };
    const int *const tile = module->kernel->tile;
    const sley_index threads = sly_max(CPU_THREADS, (sley_index)tile[0] * tile[1] * tile[2]);
    const sley_index most = dialect->is_cpu ? CPU_BLOCK_KIB / threads : GPU_THREAD_KIB;
    const sley_index bytes = sly_lowered_body(module)->frame_size;
    if (bytes > most * SLY_KIB)
        sly_refuse_feature(
            module->arena, module->where,
            "the local variables of one index take %jd bytes, and the limit on this device is %jd KiB: pass "
            "an array with a row for each index",
            bytes, most);
}

static void gather_tables(const sly_module *module, sly_translation *translation)
{
    enum { MOST_CONSTANT_KIB = 64 };
    sley_index constant = 0;
    char *const buffer =
        module->buffer_size > 0 ? sly_text_extend(&translation->tables, (size_t)module->buffer_size) : NULL;
    if (translation->tables.failed)
        sly_run_out_of_memory(module->arena);
    if (buffer)
        memset(buffer, 0, (size_t)module->buffer_size);
    for (int k = 0; k < module->tables.count; k++) {
        const sly_object *const table = module->tables.items[k];
        if (buffer && table->space == SLY_IN_GLOBAL)
            memcpy(buffer + table->buffer_offset, table->bytes, (size_t)sly_size_of(table->type));
        else if ((constant += sly_size_of(table->type)) > MOST_CONSTANT_KIB * SLY_KIB &&
                 translation->dialect.language == SLY_OPENCL)
            sly_refuse_feature(
                module->arena, table->where,
                "on OpenCL, strings, tables that point or are pointed to, and an operator's tables have at "
                "most %d KiB in all: use indices for pointers",
                MOST_CONSTANT_KIB);
    }
}

static void prepare_for_schedules(const sly_module *module, sly_translation *translation)
{
    const sly_patterns *const patterns = &translation->patterns;
    bool can_share = false;
    sly_find_patterns(module, &translation->patterns);
    for (int n = 0; n < patterns->loop_count; n++)
        can_share |= patterns->loops[n].is_shareable;
    if (patterns->border_count > 0)
        sly_fold_in_interior(module);
    if (can_share)
        sly_share_among_groups(module, translation);
    translation->has_context |= can_share || patterns->border_count > 0;
}

bool sly_rounds_by_context(const sley_kernel_ *kernel, const sly_traits *traits, const sly_dialect *dialect)
{
    if (dialect->is_cpu || (kernel->flags & (SLEY_KERNEL_IS_EXACT_ | SLY_KERNEL_IS_FUSED)))
        return false;
    return traits->has_loop || kernel->tile[0] > 0 || dialect->is_for_algorithm;
}

static void choose_contraction(const sly_module *module, sly_translation *translation)
{
    const sly_dialect *const dialect = &translation->dialect;
    translation->is_exact = module->kernel->flags & SLEY_KERNEL_IS_EXACT_;
    if (translation->is_exact || dialect->is_cpu ||
        sly_rounds_by_context(module->kernel, &translation->traits, dialect))
        return;
    sly_contract_products(module);
    translation->is_exact = true;
}

static void translate(sly_module *module, void *result)
{
    job *const work = result;
    sly_translation *const translation = work->translation;
    const sly_dialect *const dialect = &translation->dialect;
    if (dialect->lacks_exact_floats && (module->kernel->flags & SLEY_KERNEL_IS_EXACT_))
        sly_refuse_feature(module->arena, NULL,
                           "SLEY_EXACT needs denormal floats and correctly rounded division, which %s lacks",
                           dialect->device);
    if (!dialect->is_for_algorithm)
        sly_place_tables(module);
    sly_analyse_pointers(module);
    sly_check_phases(module);
    sly_check_order(module);

    sly_lower(module, dialect->language == SLY_OPENCL);
    const sly_accesses accesses = sly_analyse_accesses(module);
    sly_check_subscripts(module, &accesses);
    sly_analyse_uniformity(module);
    check_frame(module, dialect);

    gather_tables(module, translation);
    translation->traits = sly_traits_of(module);
    translation->shared_count = module->shared_count;
    translation->has_context = sly_reports_faults(translation) || module->buffer_size > 0;
    if (sly_fused_pass_of(module->kernel))
        sly_fold_in_pass(module);
    else if (!dialect->is_for_algorithm && !dialect->checks_bounds)
        prepare_for_schedules(module, translation);
    translation->patterns.own_only = ~accesses.used_elsewhere;
    choose_contraction(module, translation);
    sly_print(module, translation, &work->sections);
}

sley_status sly_translate(sly_translation *translation, const sley_kernel_ *kernel, const sly_dialect *dialect,
                          bool locate)
{
    job work = {.translation = translation};
    *translation = (sly_translation){.dialect = *dialect, .renames_entry = dialect->language != SLY_CUDA};
    const sly_outcome outcome = sly_compile(kernel, locate, translate, &work);
    sly_text_free(&work.sections.types);
    sly_text_free(&work.sections.tables);
    sly_text_free(&work.sections.functions);
    sly_text_free(&work.sections.name);
    if (outcome.status != SLEY_OK)
        sly_free_translation(translation);
    return outcome.can_locate ? sly_translate(translation, kernel, dialect, true) : outcome.status;
}

void sly_free_translation(sly_translation *translation)
{
    sly_text_free(&translation->source);
    sly_text_free(&translation->sites);
    sly_text_free(&translation->tables);
    sly_free_patterns(&translation->patterns);
}
