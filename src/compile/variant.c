#include "compile/variant.h"

#include "compile/embedded.h"

static bool has(uint32_t mask, int parameter)
{
    return mask >> parameter & 1;
}

static void define_parameters(sly_text *source, const sley_kernel_ *kernel, const sly_variant *variant)
{
    sly_text_add(source, "#define SLEY_PARAMETERS");
    for (int k = 0; k < kernel->parameter_count; k++) {
        const int use = kernel->parameters[k].use;
        const char *const pointer = variant->overlap ? "*" : "*__restrict__ ";
        sly_text_format(source, " , sley_type_%d %s%ssley_argument_%d", k, use == SLEY_USE_IN_ ? "const " : "",
                        use == SLEY_USE_VALUE_ ? "" : pointer, k);
    }
    sly_text_add(source, "\n");
}

static void define_arguments(sly_text *source, const sley_kernel_ *kernel, const sly_variant *variant)
{
    int word = SLY_FIXED_WORDS + 2 * (kernel->rank - 1);
    sly_text_add(source, "#define SLEY_ARGUMENTS(row, column)");
    for (int axis = 0; axis < kernel->rank - 2; axis++)
        sly_text_format(source, " outer[%d],", axis);
    sly_text_add(source, kernel->rank > 1 ? " row, column" : " column");
    for (int k = 0; k < kernel->parameter_count; k++) {
        const sley_parameter_ *const parameter = &kernel->parameters[k];
        if (parameter->use == SLEY_USE_VALUE_)
            sly_text_format(source, ", sley_argument_%d", k);
        else if (parameter->record)
            sly_text_format(source,
                            parameter->is_each
                                ? ", sley_record(sley_bind_records<%d, %d>(sley_argument_%d, words.at + %d), column)"
                                : ", sley_bind_records<%d, %d>(sley_argument_%d, words.at + %d)",
                            has(variant->unit_stride, k), parameter->record()->width, k, word);
        else
            sly_text_format(source, ", sley_bind<%d, %d, %d, %d>(sley_argument_%d, words.at + %d, first)",
                            parameter->rank, has(variant->unit_stride, k),
                            has(variant->aligned, k) ? variant->per_thread : 1, has(variant->blocked, k), k, word);
        word += 2 * parameter->rank + 3 * has(variant->blocked, k);
    }
    sly_text_format(source, "\n#define SLEY_WORD_COUNT %d\n", word);
}

void sly_variant_source(sly_text *source, const sley_kernel_ *kernel, const sly_translation *translation,
                        const sly_variant *variant)
{
    sly_text_format(source,
                    "#define SLEY_ENTRY %s_\n#define SLEY_RANK %d\n#define SLEY_PER_THREAD %d\n#define SLEY_HEIGHT %d\n"
                    "#define SLEY_ADJACENT %d\n#define SLEY_WIDE %d\n#define SLEY_MAX_THREADS %d\n",
                    kernel->name, kernel->rank, variant->per_thread, variant->height, variant->adjacent, variant->wide,
                    SLY_MAX_BLOCK_THREADS);
    define_parameters(source, kernel, variant);
    define_arguments(source, kernel, variant);
    sly_text_format(source, "#line 1 \"sley/views.cuh\"\n%s%s#line 1 \"sley/entry.cuh\"\n%s", sly_views_cuh,
                    translation->source.data, sly_entry_cuh);
}

static sley_status build(const sly_nvrtc *nvrtc, sly_text *binary, const sley_kernel_ *kernel,
                         const sly_translation *translation, const sly_variant *variant)
{
    sly_text source = {0};
    sly_variant_source(&source, kernel, translation, variant);
    const sley_status status = sly_nvrtc_build(nvrtc, binary, &source);
    sly_text_free(&source);
    return status;
}

sley_status sly_build_variant(const sly_nvrtc *nvrtc, sly_text *binary, const sley_kernel_ *kernel,
                              const sly_translation *translation, const sly_variant *variant)
{
    sley_status status = build(nvrtc, binary, kernel, translation, variant);
    if (status != SLEY_ERROR_COMPILE)
        return status;

    sly_translation located; /* fail again, with better line numbers */
    status = sly_translate(&located, kernel, true);
    if (status == SLEY_OK)
        status = build(nvrtc, binary, kernel, &located, variant);
    sly_text_free(&located.source);
    return status;
}
