/* The compiler: a kernel's summary, and its translation in both dialects. An input is a header of device code. Its
 * functions in the style of tests/conformance/corpus are called by a kernel; without those, its last kernel is taken.
 */
#include "fuzz.h"

#include "base/util.h"
#include "compile/preprocess/preprocess.h"
#include "compile/translate.h"

/* The header can include the second fragment, and import the third's names. */
static const char *const values[] = {"(2 + 1)", "UNSET"};
static const sley_fragment_ imports = {SLEY_FRAGMENT_IMPORT_, 2, 1, 1, "fuzz.h", "GAIN, UNSET", .values = values};
static const sley_fragment_ inner = {SLEY_FRAGMENT_FILE_, 1, 2, 1, "inner.h", "typedef int inner;", .next = &imports};

/* The libraries take most of a translation's time, so the linker puts this in the way, and only a header that has
 * <sley/sley.h> in it gets them. */
static bool wants_libraries;
__typeof__(sly_preprocess_prelude) real_prelude __asm__("__real_sly_preprocess_prelude"), lean_prelude
    __asm__("__wrap_sly_preprocess_prelude");

sly_token *lean_prelude(sly_arena *arena, const char *text, const char *name)
{
    const bool is_basic = strstr(name, "language") || strstr(name, "limits");
    return real_prelude(arena, is_basic || wants_libraries ? text : "", name);
}

/* The compiler only asks whether a parameter has one. */
static const sley_record_ *record(void)
{
    abort();
}

static const sley_parameter_ kinds[] = {{"value(", .use = SLEY_USE_VALUE_},
                                        {"in(", .use = SLEY_USE_IN_},
                                        {"inout(", .use = SLEY_USE_INOUT_},
                                        {"out(", .use = SLEY_USE_OUT_},
                                        {"pointer(", SLEY_USE_INOUT_, 1, .is_pointer = true},
                                        {"log(", SLEY_USE_INOUT_, .rank = 1},
                                        {"each(", SLEY_USE_INOUT_, 1, .record = record, .is_each = true},
                                        {"each_in(", SLEY_USE_IN_, 1, .record = record, .is_each = true},
                                        {"records(", SLEY_USE_INOUT_, 1, .record = record},
                                        {"records_in(", SLEY_USE_IN_, 1, .record = record},
                                        {"sum(", .use = SLEY_USE_REDUCTION_},
                                        {"minimum(", .use = SLEY_USE_REDUCTION_},
                                        {"maximum(", .use = SLEY_USE_REDUCTION_},
                                        {"reduction(", .use = SLEY_USE_REDUCTION_}};

/* Any other is taken for a struct of six ints. */
static sley_type type_at(const char *text)
{
    static const struct {
        const char *name;
        sley_type type;
    } types[] = {{"in", SLEY_TYPE_INITIALIZER_(int)},
                 {"float", SLEY_TYPE_INITIALIZER_(float)},
                 {"double", SLEY_TYPE_INITIALIZER_(double)},
                 {"long", SLEY_TYPE_INITIALIZER_(long)}};
    for (int k = 0; k < SLY_LENGTH(types); k++)
        if (sly_starts_with(text, types[k].name))
            return types[k].type;
    return (sley_type){6 * sizeof(int), _Alignof(int), SLEY_STRUCT, .lanes = 1};
}

/* What the host compiler would have made of the kernel, more or less. */
typedef struct description {
    sley_kernel_ kernel;
    sley_parameter_ parameters[SLEY_MAX_PARAMETERS_];
    char name[64];
} description;

static void add_parameter(description *made, sley_parameter_ parameter, sley_type type)
{
    parameter.name = "given";
    parameter.type = type;
    if (made->kernel.parameter_count < SLEY_MAX_REDUCTIONS_)
        made->parameters[made->kernel.parameter_count++] = parameter;
}

static void describe_parameter(description *made, sley_parameter_ kind, const char *text)
{
    const char *const second = text + strcspn(text, ",");
    if (second[0] && second[1] && second[2] >= '0' && second[2] <= '8' && strchr("io", kind.name[0]))
        kind.rank = second[2] - '0';
    add_parameter(made, kind, type_at(text + strlen(kind.name)));
    if (sly_starts_with(text, "log("))
        add_parameter(made, (sley_parameter_){.use = SLEY_USE_INOUT_}, sley_type_of(long));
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
        add_parameter(made, kinds[0], sley_type_of(sley_window_));
    }
    for (; *at && *at != '{'; at++)
        for (int k = 0; *at == ' ' && k < SLY_LENGTH(kinds); k++)
            if (sly_starts_with(at + 1, kinds[k].name))
                describe_parameter(made, kinds[k], at + 1);
}

static void add_calls(sly_text *header, const char *text)
{
    static const char marker[] = "FUNCTION(";
    sly_text_format(header, "\nSLEY_KERNEL(k%d, (i), out(double, 1, all)) {", (int)(strlen(text) % 512));
    for (const char *at = text; (at = strstr(at, marker));) {
        at += strlen(marker);
        sly_text_format(header, " sley_at(all, i) += %.*s((int)i);", (int)strcspn(at, "()\n"), at);
    }
    sly_text_add(header, "}");
}

static const char *corpus_header(void)
{
    static char *text;
    if (!text) {
        FILE *const file = fopen(CORPUS_H, "r");
        require(file && getdelim(&text, &(size_t){0}, 0, file) > 0 && fclose(file) == 0);
    }
    return text;
}

static sly_text header_of(const char *text)
{
    sly_text header = {0};
    const bool has_functions = strstr(text, "FUNCTION(");
    sly_text_format(&header, "%s\n%s", has_functions ? corpus_header() : "", text);
    if (has_functions)
        add_calls(&header, text);
    require(!header.failed);
    return header;
}

static void translate(const sley_kernel_ *kernel, sly_dialect dialect)
{
    sly_translation translation;
    const sley_status status = sly_translate(&translation, kernel, &dialect, false);
    if (status == SLEY_OK) {
        require(strstr(translation.source.data, "sley_body") &&
                strlen(translation.source.data) == translation.source.size);
        sly_free_translation(&translation);
    } else {
        require((status == SLEY_ERROR_COMPILE || status == SLEY_ERROR_UNSUPPORTED) && *sly_cause());
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *const text = string_of(data, size);
    sly_text whole = header_of(text);
    char *const exact = string_of((const uint8_t *)whole.data, whole.size);
    const sley_fragment_ header = {SLEY_FRAGMENT_FILE_, 0, 1, 1, "fuzz.h", exact, .next = &inner}, *const fragments =
                                                                                                       &header;
    description made;
    wants_libraries = strstr(text, "<sley/sley.h>");
    describe_last_kernel(&made, exact);
    made.kernel.fragments = &fragments;

    /* The name chooses the options, so that they survive changes to the rest. */
    const uint64_t options = sly_hash(made.name, strlen(made.name)) >> 8;
    const bool checks_bounds = options % 2, is_lesser = options / 2 % 8 == 0;
    made.kernel.flags = (int)(options / 16 % 128);
    sly_summary summary;
    require(sly_summarise(&summary, &made.kernel, false) == SLEY_OK);
    if (summary.is_known || size % 8 == 0) { /* a refusal is nearly always the same again */
        translate(&made.kernel, (sly_dialect){SLY_CUDA, checks_bounds, .device = "cuda"});
        translate(&made.kernel,
                  (sly_dialect){SLY_OPENCL, checks_bounds, is_lesser, is_lesser, is_lesser, .device = "opencl"});
    }
    sly_free_summary(&summary);
    sly_text_free(&whole);
    free(exact);
    free(text);
    return 0;
}
