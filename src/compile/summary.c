#include "compile/summary.h"

#include "compile/analysis/accesses.h"
#include "compile/analysis/pointers.h"
#include "compile/analysis/rules.h"
#include "compile/analysis/traits.h"
#include "compile/driver.h"
#include "compile/transform/lower.h"

static void note_uses(const sly_module *module, sly_summary *summary)
{
    for (int k = 0; k < module->kernel->parameter_count; k++) {
        const sley_parameter_ *const parameter = &module->kernel->parameters[k];
        if (parameter->use == SLEY_USE_VALUE_ || parameter->use == SLEY_USE_REDUCTION_)
            continue;
        const sly_target *const target =
            sly_final_target(sly_contents_of(module->arena, module->body, sly_argument_of(module, module->body, k)));
        summary->read |= (uint64_t)(target->reads != 0) << k;
        summary->written |= (uint64_t)(target->writes != 0) << k;
        if (!parameter->record && target->has_element_address && target->widest_step >= parameter->type.size)
            summary->walked |= (uint64_t)1 << k;
    }
}

/* The CPU runs what the host compiler made of operands in an open order, so that is not checked. */
static void summarise(sly_module *module, void *result)
{
    sly_summary *const summary = result;
    sly_analyse_pointers(module);
    sly_check_phases(module);
    sly_lower(module, false);
    const sly_accesses accesses = sly_analyse_accesses(module);
    sly_check_subscripts(module, &accesses);
    note_uses(module, summary);
    sly_summarise_accesses(module, &accesses, summary);
    summary->traits = sly_traits_of(module);
    summary->is_known = true;
}

sley_status sly_summarise(sly_summary *summary, const sley_kernel_ *kernel, bool locate)
{
    *summary = (sly_summary){0};
    const sly_outcome outcome = sly_compile(kernel, locate, summarise, summary);
    if (outcome.status == SLEY_OK)
        return SLEY_OK;
    sly_free_summary(summary);
    if (outcome.found_mistake && outcome.can_locate)
        return sly_summarise(summary, kernel, true);
    if (outcome.found_mistake && !(summary->mistake = strdup(sly_cause())))
        return sly_out_of_memory();
    return outcome.status == SLEY_ERROR_MEMORY ? outcome.status : SLEY_OK;
}

void sly_free_summary(sly_summary *summary)
{
    free(summary->mistake);
    free(summary->intervals);
    for (int k = 0; k < SLEY_MAX_PARAMETERS_; k++)
        free(summary->written_boxes[k]);
    *summary = (sly_summary){0};
}
