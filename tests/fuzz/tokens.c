/* The token pass, in both languages. An input is a header of device code, and its last kernel is translated. */
#include "fuzz.h"

#include "base/util.h"
#include "compile/preprocess/preprocess.h"
#include "compile/translate.h"

/* The header can include the second block, and import the third's names. */
static const char *const values[] = {"(2 + 1)", "UNSET"};
static const sley_block_ imports = {SLEY_BLOCK_IMPORT_, 2, 1, 1, "fuzz.h", "GAIN, UNSET", values, NULL};
static const sley_block_ inner = {SLEY_BLOCK_FILE_, 1, 2, 1, "inner.h", "typedef int inner;", NULL, &imports};

/* The library of math, vectors and random numbers takes most of a translation's time, so the linker puts this in the
 * way, and only a header that includes <sley/sley.h> gets it. */
static bool wants_library;
__typeof__(sly_preprocess_prelude) real_prelude __asm__("__real_sly_preprocess_prelude"), lean_prelude
    __asm__("__wrap_sly_preprocess_prelude");

sly_token *lean_prelude(sly_pass *pass, const char *text, const char *name)
{
    const bool is_library = strstr(name, "math") || strstr(name, "vector") || strstr(name, "random");
    return real_prelude(pass, is_library && !wants_library ? "" : text, name);
}

/* The pass only asks whether a parameter has one. */
static const sley_record_ *record(void)
{
    abort();
}

static const sley_parameter_ kinds[] = {{"value(", .use = SLEY_USE_VALUE_},
                                        {"in(", SLEY_USE_IN_, .rank = 1},
                                        {"inout(", SLEY_USE_INOUT_, .rank = 2},
                                        {"out(", SLEY_USE_OUT_, .rank = 1},
                                        {"log(", SLEY_USE_INOUT_, .rank = 1},
                                        {"each(", SLEY_USE_INOUT_, 1, .record = record, .is_each = true},
                                        {"each_in(", SLEY_USE_IN_, 1, .record = record, .is_each = true},
                                        {"records(", SLEY_USE_INOUT_, 1, .record = record},
                                        {"records_in(", SLEY_USE_IN_, 1, .record = record},
                                        {"sum(", .use = SLEY_USE_REDUCTION_},
                                        {"minimum(", .use = SLEY_USE_REDUCTION_},
                                        {"maximum(", .use = SLEY_USE_REDUCTION_},
                                        {"reduction(", .use = SLEY_USE_REDUCTION_}};

/* What the host compiler would have made of the kernel, more or less. */
typedef struct description {
    sley_kernel_ kernel;
    sley_parameter_ parameters[SLEY_MAX_PARAMETERS_];
    char name[64];
} description;

static void add_parameter(description *made, sley_parameter_ parameter)
{
    parameter.name = "given";
    parameter.type = sley_type_of(int);
    if (made->kernel.parameter_count < SLEY_MAX_PARAMETERS_)
        made->parameters[made->kernel.parameter_count++] = parameter;
}

static void describe_last_kernel(description *made, const char *text)
{
    static const char marker[] = "_KERNEL(";
    const char *at = "";
    bool is_tile = false;
    for (const char *next = text; (next = strstr(next, marker)); at = next += strlen(marker))
        is_tile = next > text && next[-1] == 'E';
    *made = (description){{.name = made->name, .parameters = made->parameters}, .name = ""};
    (void)snprintf(made->name, sizeof made->name, "%.*s", (int)strcspn(at, ", "), at);
    for (; *at && *at != ')'; at++)
        made->kernel.rank += *at == ',' && made->kernel.rank < (is_tile ? 3 : SLEY_MAX_RANK);
    made->kernel.rank += made->kernel.rank == 0;
    if (is_tile) {
        for (int axis = 0; axis < 3; axis++)
            made->kernel.tile[axis] = axis < 3 - made->kernel.rank ? 1 : 4;
        add_parameter(made, kinds[0]);
    }
    for (; *at && *at != '{'; at++) {
        for (int k = 0; *at == ' ' && k < SLY_LENGTH(kinds); k++)
            if (sly_starts_with(at + 1, kinds[k].name))
                add_parameter(made, kinds[k]);
        if (sly_starts_with(at, " log("))
            add_parameter(made, kinds[0]);
    }
}

static sley_status translate(const sley_kernel_ *kernel, sly_dialect dialect)
{
    sly_translation translation;
    const sley_status status = sly_translate(&translation, kernel, &dialect, true);
    if (status == SLEY_OK) {
        require(strstr(translation.source.data, "sley_body") &&
                strlen(translation.source.data) == translation.source.size);
        sly_free_translation(&translation);
    } else {
        require((status == SLEY_ERROR_COMPILE || status == SLEY_ERROR_UNSUPPORTED) && *sly_cause());
    }
    return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *const text = string_of(data, size);
    const sley_block_ header = {SLEY_BLOCK_FILE_, 0, 1, 1, "fuzz.h", text, NULL, &inner}, *const blocks = &header;
    description made;
    wants_library = strstr(text, "<sley/sley.h>");
    describe_last_kernel(&made, text);
    made.kernel.blocks = &blocks;

    /* The name chooses the options, so that they survive changes to the rest. */
    const uint64_t options = sly_hash(made.name, strlen(made.name)) >> 8;
    const bool checks_bounds = options % 2, is_lesser = options / 2 % 8 == 0;
    made.kernel.flags = (int)(options / 16 % 8);
    if (translate(&made.kernel, (sly_dialect){SLY_CUDA, checks_bounds, .device = "cuda"}) == SLEY_OK)
        translate(&made.kernel, (sly_dialect){SLY_OPENCL, checks_bounds, is_lesser, is_lesser, is_lesser, "opencl"});
    free(text);
    return 0;
}
