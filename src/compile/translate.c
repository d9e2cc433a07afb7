#include "compile/translate.h"

#include "compile/embedded.h"
#include "compile/preprocess/preprocess.h"
#include "compile/rewrite/arguments.h"
#include "compile/rewrite/context.h"
#include "compile/rewrite/cplusplus.h"
#include "compile/rewrite/emit.h"
#include "compile/rewrite/lower.h"
#include "compile/rewrite/own_elements.h"
#include "compile/rewrite/phases.h"
#include "compile/rewrite/portable.h"
#include "compile/rewrite/refuse.h"
#include "compile/rewrite/scope.h"
#include "compile/rewrite/statics.h"
#include "compile/rewrite/syntax.h"
#include "compile/rewrite/tables.h"

static void read_prelude(sly_pass *pass, sly_outline *outline, const sly_dialect *dialect)
{
    const char *const views = dialect->language == SLY_OPENCL ? sly_opencl_views_h
                              : dialect->checks_bounds        ? sly_checked_views_h
                                                              : "";
    const struct {
        const char *text, *name;
    } files[] = {
        {dialect->lacks_doubles ? "#define SLEY_IF_DOUBLES_(...)" : "#define SLEY_IF_DOUBLES_(...) __VA_ARGS__",
         "sley"},
        {sly_c_library_h, "sley/c_library.h"},
        {sly_c_math_h, "sley/c_math.h"},
        {sly_language_h, "sley/language.h"},
        {sly_vectors_h, "sley/vectors.h"},
        {sly_vector_functions_h, "sley/vector_functions.h"},
        {sly_list_h, "sley/list.h"},
        {sly_record_struct_h, "sley/record_struct.h"},
        {sly_records_h, "sley/records.h"},
        {sly_random_h, "sley/random.h"},
        {views, "sley/views.h"}};
    for (size_t k = 0; k < sizeof files / sizeof *files; k++)
        sly_add_declarations(pass, outline, sly_preprocess_prelude(pass, files[k].text, files[k].name), true);
}

static void read_kernel(sly_pass *pass, sly_outline *outline, sly_translation *translation, const sley_kernel_ *kernel)
{
    read_prelude(pass, outline, &translation->dialect);
    sly_add_declarations(pass, outline, sly_preprocess(pass, *kernel->blocks), false);
    translation->traits =
        sly_mark_needed(pass, outline, sly_lower_kernel(pass, outline, kernel, &translation->shared_count));
}

static void survey(sly_pass *pass, sly_translation *translation, const sley_kernel_ *kernel)
{
    read_kernel(pass, &(sly_outline){0}, translation, kernel);
}

static void survey_own_elements(sly_pass *pass, sly_translation *translation, const sley_kernel_ *kernel)
{
    sly_outline outline = {0};
    read_kernel(pass, &outline, translation, kernel);
    sly_check_syntax(pass, outline.last->first);
    translation->own_elements = sly_find_own_elements(pass, outline.last, kernel);
}

static void translate(sly_pass *pass, sly_translation *translation, const sley_kernel_ *kernel)
{
    const sly_dialect *const dialect = &translation->dialect;
    sly_outline outline = {0};
    read_kernel(pass, &outline, translation, kernel);
    for (const sly_declaration *declaration = outline.first; declaration; declaration = declaration->next) {
        if (declaration->is_needed && !declaration->in_prelude) {
            sly_check_syntax(pass, declaration->first);
            sly_make_portable(pass, declaration, kernel->flags & SLEY_KERNEL_HAS_UNSIGNED_CHAR_);
        }
        if (sly_is_needed_function(declaration))
            sly_resolve_names(pass, declaration);
    }
    sly_refuse_the_impossible(pass, &outline, kernel, dialect);
    if (kernel->tile[0] > 0)
        sly_lower_phases(pass, outline.last, kernel->rank);

    sly_move_statics(pass, &outline, dialect->language == SLY_OPENCL);
    if (dialect->language == SLY_OPENCL) {
        sly_load_arguments(pass, &outline);
        translation->table_count = sly_place_tables(pass, &outline, &translation->copying);
    }
    translation->has_context = sly_reports_faults(translation) || translation->table_count > 0;
    if (translation->has_context)
        sly_pass_context(pass, &outline, kernel->rank);
    if (dialect->language == SLY_CUDA)
        sly_make_cplusplus(pass, &outline);
    sly_emit(translation, &outline);
    if (translation->source.failed || translation->sites.failed || translation->copying.failed)
        pass->status = sly_out_of_memory();
}

typedef void steps(sly_pass *pass, sly_translation *translation, const sley_kernel_ *kernel);

static void run_until_refused(steps *work, sly_pass *pass, sly_translation *translation, const sley_kernel_ *kernel)
{
    if (setjmp(pass->escape) == 0)
        work(pass, translation, kernel);
}

/* Sets `*locate` if an error could be placed better by trying again with it. */
static sley_status run(steps *work, sly_translation *translation, const sley_kernel_ *kernel, bool *locate)
{
    sly_pass *const pass = calloc(1, sizeof *pass);
    if (!pass)
        return sly_out_of_memory();
    pass->locate = *locate;
    run_until_refused(work, pass, translation, kernel);
    const sley_status status = pass->status;
    *locate |= status != SLEY_ERROR_MEMORY && !sly_is_spent(pass);
    sly_pass_free(pass);
    return status;
}

sley_status sly_survey(sly_traits *traits, const sley_kernel_ *kernel)
{
    sly_translation translation = {0};
    const sley_status status = run(survey, &translation, kernel, &(bool){false});
    *traits = translation.traits;
    return status;
}

sley_status sly_survey_own_elements(sly_own_elements *found, const sley_kernel_ *kernel)
{
    sly_translation translation = {0};
    const sley_status status = run(survey_own_elements, &translation, kernel, &(bool){false});
    *found = translation.own_elements;
    return status;
}

sley_status sly_translate(sly_translation *translation, const sley_kernel_ *kernel, const sly_dialect *dialect,
                          bool locate)
{
    *translation = (sly_translation){.dialect = *dialect, .renames_entry = dialect->language != SLY_CUDA};
    bool locate_next = locate;
    const sley_status status = run(translate, translation, kernel, &locate_next);
    if (status == SLEY_OK)
        return status;
    sly_free_translation(translation);
    return locate_next && !locate ? sly_translate(translation, kernel, dialect, true) : status;
}

void sly_free_translation(sly_translation *translation)
{
    sly_text_free(&translation->source);
    sly_text_free(&translation->sites);
    sly_text_free(&translation->copying);
}
