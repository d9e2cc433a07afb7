#include "compile/parse/prelude.h"

#include "base/util.h"
#include "compile/embedded.h"
#include "compile/parse/outline.h"
#include "compile/preprocess/preprocess.h"

void sly_read_prelude(sly_arena *arena, unsigned parts, int *definitions)
{
    static const struct {
        const char *text, *name;
        unsigned part;
    } files[] = {
        {sly_c_language_h, "sley/c_language.h", 0},
#ifdef _WIN32
        {sly_mingw_h, "sley/mingw.h", 0},
#else
        {sly_glibc_h, "sley/glibc.h", 0},
#endif
        {sly_c_limits_h, "sley/c_limits.h", 0},
        {sly_c_bits_h, "sley/c_bits.h", 0},
        {sly_c_ctype_h, "sley/c_ctype.h", 0},
        {sly_c_string_h, "sley/c_string.h", 0},
        {sly_c_stdlib_h, "sley/c_stdlib.h", 0},
        {sly_c_math_h, "sley/c_math.h", 0},
        {sly_complex_float_h, "sley/complex_float.h", SLY_PRELUDE_COMPLEX},
        {sly_c_complex_h, "sley/c_complex.h", SLY_PRELUDE_COMPLEX},
        {sly_complex_double_h, "sley/complex_double.h", SLY_PRELUDE_COMPLEX},
        {sly_c_complex_h, "sley/c_complex.h", SLY_PRELUDE_COMPLEX},
        {sly_language_h, "sley/language.h", 0},
        {sly_vectors_h, "sley/vectors.h", 0},
        {sly_vector_functions_h, "sley/vector_functions.h", SLY_PRELUDE_VECTORS},
        {sly_random_h, "sley/random.h", SLY_PRELUDE_RANDOM},
        {sly_cell_grid_h, "sley/cell_grid.h", SLY_PRELUDE_CELLS},
    };
    sly_intern_keywords(arena);
    for (int k = 0; k < SLY_LENGTH(files); k++)
        if ((files[k].part & ~parts) == 0)
            sly_outline(arena, sly_preprocess_prelude(arena, files[k].text, files[k].name), true, definitions);
}

static bool is_complex_function(const char *text)
{
    static const char *const names[] = {"cabs",  "cacos", "cacosh", "carg",  "casin", "casinh", "catan", "catanh",
                                        "ccos",  "ccosh", "cexp",   "cimag", "clog",  "conj",   "cpow",  "cproj",
                                        "creal", "csin",  "csinh",  "csqrt", "ctan",  "ctanh"};
    for (int k = 0; text[0] == 'c' && k < SLY_LENGTH(names); k++) {
        const char *const suffix = sly_starts_with(text, names[k]) ? text + strlen(names[k]) : NULL;
        if (suffix && (!*suffix || strcmp(suffix, "f") == 0))
            return true;
    }
    return false;
}

static unsigned part_for_name(const char *text)
{
    static const char builtin[] = "__builtin_";
    static const struct {
        const char *start;
        unsigned part;
    } starts[] = {
        {"_Complex", SLY_PRELUDE_COMPLEX},
        {"__complex", SLY_PRELUDE_COMPLEX},
        {"__builtin_complex", SLY_PRELUDE_COMPLEX},
        {"CMPLX", SLY_PRELUDE_COMPLEX},
        {"sley_int", SLY_PRELUDE_VECTORS},
        {"sley_uint", SLY_PRELUDE_VECTORS},
        {"sley_float", SLY_PRELUDE_VECTORS},
        {"sley_double", SLY_PRELUDE_VECTORS},
        {"sley_random", SLY_PRELUDE_RANDOM | SLY_PRELUDE_VECTORS},
        {"sley_philox", SLY_PRELUDE_RANDOM | SLY_PRELUDE_VECTORS},
        {"sley_cell_grid", SLY_PRELUDE_CELLS},
        {"sley_adjacent_cell", SLY_PRELUDE_CELLS},
    };
    for (int k = 0; k < SLY_LENGTH(starts); k++)
        if (text[0] == starts[k].start[0] && sly_starts_with(text, starts[k].start))
            return starts[k].part;
    return is_complex_function(sly_starts_with(text, builtin) ? text + strlen(builtin) : text) ? SLY_PRELUDE_COMPLEX
                                                                                               : 0;
}

unsigned sly_prelude_parts_for(const sly_token *program)
{
    unsigned parts = 0;
    for (const sly_token *token = program; token; token = token->next) {
        if (token->kind == SLY_NAME)
            parts |= part_for_name(token->spelling->text);
        else if (token->kind == SLY_NUMBER && strpbrk(token->spelling->text, "iIjJ"))
            parts |= SLY_PRELUDE_COMPLEX;
    }
    return parts;
}
