#include "compile/toolchain/compiler.h"

#include "base/counter.h"
#include "base/profile/profile.h"
#include "base/util.h"
#include "base/vendor_call.h"
#include "compile/embedded.h"
#include "compile/toolchain/cache.h"

void sly_add_file(sly_text *source, const char *name, const char *text)
{
    sly_text_format(source, SLY_FILE_START "%s\"\n%s", name, text);
}

void sly_add_language(sly_text *source, sly_language language)
{
    if (language == SLY_CUDA)
        sly_add_file(source, "cuda.cuh", sly_cuda_cuh);
    else
        sly_add_file(source, "opencl.cl", sly_opencl_cl);
    sly_add_file(source, "integers.h", sly_integers_h);
}

/* A binary that the driver won't load is a miss like any other. */
static bool load_cached(const sly_compiler *compiler, sly_cache cache, const sly_text *key, const char *entry,
                        void **function)
{
    sly_text binary = {0};
    const bool is_loaded = sly_cache_find(cache, &binary, key, compiler->name) &&
                           (!function || compiler->load(compiler, &binary, entry, function) == SLEY_OK);
    sly_text_free(&binary);
    return is_loaded;
}

static sley_status build(const sly_compiler *compiler, const sly_text *source, const char *entry, void **function)
{
    const int64_t start = sly_nanoseconds();
    sly_text key = {0}, binary = {0};
    sly_text_format(&key, "%s\n", compiler->target);
    sly_text_add_bytes(&key, source->data, source->size);

    sley_status status = source->failed ? sly_out_of_memory() : sly_text_status(&key);
    const bool is_cached = status == SLEY_OK && (load_cached(compiler, SLY_PREBUILT, &key, entry, function) ||
                                                 load_cached(compiler, SLY_OWN_CACHE, &key, entry, function));
    if (status == SLEY_OK && !is_cached) {
        status = compiler->compile(compiler, source->data, &binary, entry, function);
        if (status == SLEY_OK)
            sly_count(SLEY_COMPILES, 1);
        if (status == SLEY_OK && binary.size > 0 && !binary.failed)
            sly_cache_store(&key, compiler->name, &binary);
    }
    if (sly_is_profiling() && entry)
        sly_note_build(entry, is_cached, start);
    sly_text_free(&binary);
    sly_text_free(&key);
    return status;
}

typedef struct request {
    const sly_compiler *compiler;
    const sly_text *source;
    const char *entry;
    void **function;
} request;

static sley_status build_request(void *argument)
{
    const request *const wanted = argument;
    return build(wanted->compiler, wanted->source, wanted->entry, wanted->function);
}

sley_status sly_build(const sly_compiler *compiler, const sly_text *source, const char *entry, void **function)
{
    return sly_call_vendor(build_request, &(request){compiler, source, entry, function});
}
