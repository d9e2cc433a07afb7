#include "backend/gpu/device_code.h"

#include "base/util.h"
#include "compile/toolchain/compiler.h"

uint32_t sly_inverse_of(sley_index divisor)
{
    if (divisor < 2 || divisor > INT32_MAX)
        return 0;
    return (uint32_t)(((uint64_t)1 << (32 + sly_log2(divisor - 1))) / (uint64_t)divisor + 1);
}

static void add_number_type(sly_text *source, const char *side, sley_scalar scalar)
{
    static const char *const parts[SLY_SCALARS] = {[SLEY_BOOL] = "unsigned char",    [SLEY_INT8] = "signed char",
                                                   [SLEY_UINT8] = "unsigned char",   [SLEY_INT16] = "short",
                                                   [SLEY_UINT16] = "unsigned short", [SLEY_INT32] = "int",
                                                   [SLEY_UINT32] = "unsigned",       [SLEY_INT64] = "long",
                                                   [SLEY_UINT64] = "unsigned long",  [SLEY_FLOAT16] = "unsigned short",
                                                   [SLEY_FLOAT32] = "float",         [SLEY_FLOAT64] = "double",
                                                   [SLEY_COMPLEX64] = "float",       [SLEY_COMPLEX128] = "double"};
    static const char *const families[] = {[SLY_TRUTH] = "BOOL",
                                           [SLY_SIGNED] = "SIGNED",
                                           [SLY_UNSIGNED] = "UNSIGNED",
                                           [SLY_REAL] = "REAL",
                                           [SLY_COMPLEX] = "COMPLEX"};
    sly_text_format(source, "#define SLEY_%s_PART %s\n#define SLEY_%s_%s 1\n", side, parts[scalar], side,
                    scalar == SLEY_FLOAT16 ? "HALF" : families[sly_scalar_family(scalar)]);
}

void sly_add_conversion(sly_text *source, sley_scalar to, sley_scalar from)
{
    add_number_type(source, "TO", to);
    add_number_type(source, "FROM", from);
    sly_add_file(source, "convert.h", sly_convert_h);
}

void sly_define_leaves(sly_text *source, const sly_fields *fields)
{
    sly_text_add(source, "#define SLEY_LEAVES(X)");
    for (const sly_leaves *leaves = fields->leaves; leaves < fields->leaves + fields->count; leaves++)
        sly_text_format(source, " X(%d, %d, %d)", leaves->offset, leaves->count, leaves->size);
    sly_text_add(source, "\n");
}
