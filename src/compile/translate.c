#include "compile/translate.h"

#include "compile/arguments.h"
#include "compile/context.h"
#include "compile/embedded.h"
#include "compile/emit.h"
#include "compile/preprocess.h"
#include "compile/refuse.h"
#include "compile/scope.h"
#include "compile/tables.h"

static void read_prelude(sly_pass *pass, sly_outline *outline, const sly_dialect *dialect)
{
    const char *const views = dialect->language == SLY_OPENCL ? sly_opencl_views_h
                              : dialect->checks_bounds        ? sly_checked_views_h
                                                              : "";
    const struct {
        const char *text, *name;
    } files[] = {{sly_c_library_h, "sley/c_library.h"}, {sly_vectors_h, "sley/vectors.h"},
                 {sly_list_h, "sley/list.h"},           {sly_record_struct_h, "sley/record_struct.h"},
                 {sly_records_h, "sley/records.h"},     {views, "sley/views.h"}};
    for (size_t k = 0; k < sizeof files / sizeof *files; k++)
        sly_add_declarations(pass, outline, sly_preprocess_prelude(pass, files[k].text, files[k].name), true);
}

static void run(sly_pass *pass, sly_translation *translation, const sley_kernel_ *kernel)
{
    const sly_dialect *const dialect = &translation->dialect;
    sly_outline outline = {0};
    read_prelude(pass, &outline, dialect);
    sly_add_declarations(pass, &outline, sly_preprocess(pass, *kernel->blocks), false);
    translation->traits = sly_mark_needed(pass, &outline, kernel->name);
    for (const sly_declaration *declaration = outline.first; declaration; declaration = declaration->next)
        if (declaration->is_needed && sly_is_code(declaration))
            sly_resolve_names(pass, declaration);
    sly_refuse_the_impossible(pass, &outline, dialect);

    if (dialect->language == SLY_OPENCL) {
        sly_load_arguments(pass, &outline);
        translation->table_count = sly_place_tables(pass, &outline, &translation->copying);
    }
    translation->has_context = dialect->checks_bounds || translation->table_count > 0;
    if (translation->has_context)
        sly_pass_context(pass, &outline);
    sly_emit(pass, translation, &outline, kernel);
    if (translation->source.failed || translation->sites.failed || translation->copying.failed)
        pass->status = sly_out_of_memory();
}

static void run_until_refused(sly_pass *pass, sly_translation *translation, const sley_kernel_ *kernel)
{
    if (setjmp(pass->escape) == 0)
        run(pass, translation, kernel);
}

sley_status sly_translate(sly_translation *translation, const sley_kernel_ *kernel, const sly_dialect *dialect,
                          bool locate)
{
    *translation = (sly_translation){.dialect = *dialect};
    sly_pass *const pass = calloc(1, sizeof *pass);
    if (!pass)
        return sly_out_of_memory();
    pass->locate = locate;
    run_until_refused(pass, translation, kernel);
    const sley_status status = pass->status;
    sly_pass_free(pass);
    if (status == SLEY_OK)
        return status;
    sly_free_translation(translation);
    return status != SLEY_ERROR_MEMORY && !locate ? sly_translate(translation, kernel, dialect, true) : status;
}

void sly_free_translation(sly_translation *translation)
{
    sly_text_free(&translation->source);
    sly_text_free(&translation->sites);
    sly_text_free(&translation->copying);
}
