#include "compile/translate.h"

#include "compile/embedded.h"
#include "compile/emit.h"
#include "compile/preprocess.h"

static const struct {
    const char *text, *name;
} prelude[] = {{sly_c_library_h, "sley/c_library.h"},
               {sly_vectors_h, "sley/vectors.h"},
               {sly_list_h, "sley/list.h"},
               {sly_record_struct_h, "sley/record_struct.h"},
               {sly_records_h, "sley/records.h"}};

static void run(sly_pass *pass, sly_translation *translation, const sley_kernel_ *kernel)
{
    sly_outline outline = {0};
    for (size_t k = 0; k < sizeof prelude / sizeof *prelude; k++)
        sly_add_declarations(pass, &outline, sly_preprocess_prelude(pass, prelude[k].text, prelude[k].name), true);
    sly_add_declarations(pass, &outline, sly_preprocess(pass, *kernel->blocks), false);
    translation->traits = sly_mark_needed(pass, &outline, kernel->name);
    sly_emit(pass, &translation->source, &outline, kernel);
    pass->status = sly_text_status(&translation->source);
}

static void run_until_refused(sly_pass *pass, sly_translation *translation, const sley_kernel_ *kernel)
{
    if (setjmp(pass->escape) == 0)
        run(pass, translation, kernel);
}

sley_status sly_translate(sly_translation *translation, const sley_kernel_ *kernel, bool locate)
{
    *translation = (sly_translation){0};
    sly_pass *const pass = calloc(1, sizeof *pass);
    if (!pass)
        return sly_out_of_memory();
    pass->locate = locate;
    run_until_refused(pass, translation, kernel);
    const sley_status status = pass->status;
    sly_pass_free(pass);
    if (status != SLEY_OK)
        sly_text_free(&translation->source);
    return status == SLEY_ERROR_COMPILE && !locate ? sly_translate(translation, kernel, true) : status;
}
