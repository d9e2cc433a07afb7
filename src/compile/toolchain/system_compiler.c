#include "compile/toolchain/system_compiler.h"

#include "base/counter.h"
#include "base/file.h"
#include "base/os/file.h"
#include "base/os/module.h"
#include "base/os/process.h"
#include "base/profile/profile.h"
#include "compile/toolchain/cache.h"

enum { MOST_COMPILERS = 3, MOST_ARGUMENTS = 32, MOST_LOG_BYTES = 600 };

/* The generator has chosen the vectors, and C's signed overflow may happen in lanes that are idle. */
static const char *const common_flags[] = {"-O2",
                                           "-std=gnu11",
                                           "-w",
                                           "-fwrapv",
                                           "-fno-strict-aliasing",
                                           "-ffp-contract=off",
                                           "-fno-math-errno",
                                           "-fno-trapping-math",
                                           "-fno-tree-vectorize",
                                           "-fno-stack-protector",
                                           SLY_MODULE_FLAGS,
#ifndef _WIN32 /* where they run the constructors */
                                           "-nostartfiles",
#endif
                                           "-pipe",
                                           NULL};

/* As in <sley/detail/kernel_define.h>. */
static const char *const *flags_for(sly_instructions instructions)
{
    static const char *const avx512[] = {"-mavx512f", "-mavx512vl", "-mavx512bw", "-mavx512dq",     "-mavx2",
                                         "-mfma",     "-mbmi",      "-mbmi2",     "-mtune=skylake", NULL};
    static const char *const neon[] = {"-march=armv8-a", NULL};
    if (instructions == SLY_NEON)
        return neon;
    return instructions == SLY_AVX512 ? avx512 : avx512 + 4;
}

typedef struct compilers {
    int count;
    sly_text paths[MOST_COMPILERS];
    sly_text identities[MOST_COMPILERS]; /* which change when it is replaced, and cost no run of it */
    bool lacked_memory;
} compilers;

static void add_compiler(compilers *all, const char *name)
{
    sly_text *const path = &all->paths[all->count], *const identity = &all->identities[all->count];
    sly_file_facts facts;
    bool is_new = sly_find_program(path, name) && !path->failed && sly_examine_path(path->data, &facts);
    if (is_new)
        sly_text_format(identity, "%jd %jd", facts.size, facts.modified);
    all->lacked_memory |= path->failed || identity->failed;
    is_new = is_new && !identity->failed;
    for (int k = 0; is_new && k < all->count; k++)
        is_new = strcmp(all->identities[k].data, identity->data) != 0;
    if (is_new) {
        all->count++;
    } else {
        sly_text_free(path);
        sly_text_free(identity);
    }
}

static sley_status find_compilers(compilers *all)
{
    static const char *const usual[MOST_COMPILERS] = {"cc", "gcc", "clang"};
    const char *const chosen = sly_variable("SLEY_CC");
    for (int k = 0; k < (chosen ? 1 : MOST_COMPILERS); k++)
        add_compiler(all, chosen ? chosen : usual[k]);
    if (all->lacked_memory)
        return sly_out_of_memory();
    if (all->count > 0)
        return SLEY_OK;
    if (chosen)
        return sly_fail(SLEY_ERROR_COMPILE, "SLEY_CC is '%s', which is no program", chosen);
    return sly_fail(SLEY_ERROR_COMPILE,
                    "there is no cc, gcc or clang on PATH: install one, or set SLEY_CC or SLEY_PREBUILT_DIR");
}

static void free_compilers(compilers *all)
{
    for (int k = 0; k < all->count; k++) {
        sly_text_free(&all->paths[k]);
        sly_text_free(&all->identities[k]);
    }
}

sley_status sly_find_system_compiler(sly_text *path)
{
    compilers all = {0};
    const sley_status status = find_compilers(&all);
    if (status == SLEY_OK)
        sly_text_add(path, all.paths[0].data);
    free_compilers(&all);
    return status == SLEY_OK ? sly_text_status(path) : status;
}

typedef struct request {
    const sly_vector_code *code;
    sly_instructions instructions;
    sly_text key;
    void **library;
} request;

static sley_status open_library(const request *wanted, const char *path)
{
    if (!wanted->library || (*wanted->library = sly_load_module(path, true)))
        return SLEY_OK;
    return sly_fail(SLEY_ERROR_IO, "can't load generated code: %s", sly_cause());
}

/* An entry is loaded where it lies, so that a profiler can read its symbols after the program has ended. */
static bool load_cached(const request *wanted, sly_cache cache, const char *identity)
{
    sly_text path = {0};
    const bool is_loaded =
        sly_cache_find_file(cache, &path, &wanted->key, identity) && open_library(wanted, path.data) == SLEY_OK;
    sly_text_free(&path);
    return is_loaded;
}

static sley_status write_file(const char *path, const sly_text *text)
{
    sly_writer writer;
    sley_status status = sly_open_writer(&writer, path, SLY_FOR_USER);
    if (status == SLEY_OK)
        status = sly_write(&writer, text->data, text->size);
    return sly_close_writer(&writer, status, false);
}

static sley_status read_file(sly_text *text, const char *path, sley_index most)
{
    sly_reader reader;
    sley_status status = sly_open_reader(&reader, path);
    const size_t size = status == SLEY_OK ? (size_t)sly_max(0, sly_min(reader.size, most)) : 0;
    char *const place = sly_text_extend(text, size);
    if (status == SLEY_OK)
        status = place ? sly_read(&reader, place, size) : sly_out_of_memory();
    sly_close_reader(&reader);
    return status;
}

static sley_status explain_failure(const char *compiler, const char *log_path)
{
    sly_text log = {0};
    const bool has_log = read_file(&log, log_path, MOST_LOG_BYTES) == SLEY_OK && log.size > 0;
    const char *const error = has_log ? strcasestr(log.data, "error") : NULL, *const said = error ? error : log.data;
    sly_set_cause("%s can't compile generated code%s%.*s", compiler, has_log ? ": " : "",
                  has_log ? (int)strcspn(said, "\n") : 0, has_log ? said : "");
    sly_text_free(&log);
    return SLEY_ERROR_COMPILE;
}

enum { SOURCE, OUTPUT, LOG, FILES };

static sley_status run_compiler(const request *wanted, const char *compiler, const char *folder, const sly_text *files)
{
    const char *arguments[MOST_ARGUMENTS] = {compiler, files[SOURCE].data, "-o", files[OUTPUT].data, "-lm"};
    const char **next = arguments;
    while (*next)
        next++;
    for (const char *const *flag = common_flags; *flag; flag++)
        *next++ = *flag;
    for (const char *const *flag = flags_for(wanted->instructions); *flag; flag++)
        *next++ = *flag;
    sly_file_facts facts;
    const sley_status status = sly_run_program(arguments, folder, files[LOG].data);
    if (status == SLEY_ERROR_COMPILE || (status == SLEY_OK && !sly_examine_path(files[OUTPUT].data, &facts)))
        return explain_failure(compiler, files[LOG].data);
    return status;
}

static sley_status compile_in(const request *wanted, const char *compiler, const char *identity, const char *folder)
{
    static const char *const names[FILES] = {"kernel.c", ("kernel" SLY_MODULE_SUFFIX), "log"};
    sly_text files[FILES] = {0}, binary = {0};
    sley_status status = SLEY_OK;
    for (int k = 0; k < FILES && status == SLEY_OK; k++) {
        sly_text_format(&files[k], "%s/%s", folder, names[k]);
        status = sly_text_status(&files[k]);
    }
    if (status == SLEY_OK)
        status = write_file(files[SOURCE].data, &wanted->code->source);
    if (status == SLEY_OK)
        status = run_compiler(wanted, compiler, folder, files);
    if (status == SLEY_OK)
        status = read_file(&binary, files[OUTPUT].data, 256 * SLY_MIB);
    if (status == SLEY_OK) {
        sly_count(SLEY_COMPILES, 1);
        sly_cache_store(&wanted->key, identity, &binary);
        if (!load_cached(wanted, SLY_OWN_CACHE, identity))
            status = open_library(wanted, files[OUTPUT].data);
    }
    for (int k = 0; k < FILES; k++)
        sly_text_free(&files[k]);
    sly_text_free(&binary);
    return status;
}

static sley_status compile(const request *wanted, const char *compiler, const char *identity)
{
    sly_text folder = {0};
    sley_status status = sly_make_private_folder(&folder);
    if (status == SLEY_OK) {
        status = compile_in(wanted, compiler, identity, folder.data);
        sly_remove_folder(folder.data);
    }
    sly_text_free(&folder);
    return status;
}

/* If the first compiler is too old, the next is tried. */
static sley_status build(const request *wanted, bool *was_cached)
{
    compilers all = {0};
    *was_cached = load_cached(wanted, SLY_PREBUILT, "");
    sley_status status = *was_cached ? SLEY_OK : find_compilers(&all);
    for (int k = 0; k < all.count && !*was_cached; k++)
        *was_cached = load_cached(wanted, SLY_OWN_CACHE, all.identities[k].data);
    for (int k = 0; k < all.count && !*was_cached && (k == 0 || status == SLEY_ERROR_COMPILE); k++)
        status = compile(wanted, all.paths[k].data, all.identities[k].data);
    free_compilers(&all);
    return status;
}

sley_status sly_build_vector_code(const sly_vector_code *code, sly_instructions instructions, void **library)
{
    const int64_t start = sly_nanoseconds();
    request wanted = {code, instructions, .library = library};
    bool was_cached = false;
    for (const char *const *flag = common_flags; *flag; flag++)
        sly_text_format(&wanted.key, "%s ", *flag);
    for (const char *const *flag = flags_for(instructions); *flag; flag++)
        sly_text_format(&wanted.key, "%s ", *flag);
    sly_text_format(&wanted.key, "\n%s", code->source.data);
    const sley_status status = wanted.key.failed ? sly_out_of_memory() : build(&wanted, &was_cached);
    if (status == SLEY_OK && sly_is_profiling())
        sly_note_build(code->entry.data, was_cached, start);
    sly_text_free(&wanted.key);
    return status;
}
