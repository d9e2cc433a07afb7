#include "compile/tree/type.h"

#include "base/util.h"

#define BASIC(name, T, sign) [SLY_C_##name] = {SLY_C_##name, sign, .alignment = _Alignof(T), .size = sizeof(T)}

static const sly_ctype basics[] = {
    BASIC(VOID, char, false),        BASIC(BOOL, bool, false),
    BASIC(CHAR, char, true),         BASIC(SCHAR, char, true),
    BASIC(UCHAR, char, false),       BASIC(SHORT, short, true),
    BASIC(USHORT, short, false),     BASIC(INT, int, true),
    BASIC(UINT, int, false),         BASIC(LONG, long, true),
    BASIC(ULONG, long, false),       BASIC(LLONG, long long, true),
    BASIC(ULLONG, long long, false), BASIC(FLOAT, float, true),
    BASIC(DOUBLE, double, true),     BASIC(LONG_DOUBLE, long double, true),
};

const sly_ctype *sly_basic(sly_ctype_kind kind)
{
    return &basics[kind];
}

const sly_ctype *sly_plain_char(bool is_signed)
{
    static const sly_ctype without_sign = {SLY_C_CHAR, .alignment = 1, .size = 1};
    return is_signed ? &basics[SLY_C_CHAR] : &without_sign;
}

sly_ctype *sly_derive(sly_arena *arena, const sly_token *where, sly_ctype_kind kind, const sly_ctype *base,
                      sley_index length)
{
    static const sley_index most_bytes = (sley_index)1 << 40;
    sly_ctype *const type = SLY_NEW(arena, sly_ctype);
    *type = (sly_ctype){kind, .alignment = _Alignof(void *), .size = sizeof(void *), .base = base, .length = length};
    type->depth = 1 + (kind == SLY_C_ARRAY && base->tag ? base->tag->depth : base->depth);
    if (type->depth > SLY_MAX_NESTING)
        sly_refuse(arena, where, "types nest deeper than the limit of %d", SLY_MAX_NESTING);
    if (kind == SLY_C_ARRAY) {
        type->alignment = 0;
        type->qualifiers = base->qualifiers;
        if (__builtin_mul_overflow(sly_size_of(base), sly_max(length, 0), &type->size) || type->size > most_bytes ||
            length > most_bytes)
            sly_refuse(arena, where, "this array is larger than the limit of 2^40 bytes");
    }
    return type;
}

static const sly_ctype *with_qualifiers(sly_arena *arena, const sly_ctype *type, int qualifiers)
{
    if (type->qualifiers == qualifiers)
        return type;
    sly_ctype *const copy = SLY_NEW(arena, sly_ctype);
    *copy = *type;
    copy->qualifiers = qualifiers;
    if (type->kind == SLY_C_ARRAY)
        copy->base = with_qualifiers(arena, type->base, qualifiers);
    return copy;
}

const sly_ctype *sly_qualified(sly_arena *arena, const sly_ctype *type, int qualifiers)
{
    return with_qualifiers(arena, type, type->qualifiers | qualifiers);
}

const sly_ctype *sly_unqualified(sly_arena *arena, const sly_ctype *type)
{
    return with_qualifiers(arena, type, 0);
}

bool sly_are_compatible(const sly_ctype *a, const sly_ctype *b)
{
    if (a->kind != b->kind || a->tag != b->tag || a->scale != b->scale)
        return false;
    if (!a->base)
        return true;
    if (a->length != b->length && a->length >= 0 && b->length >= 0)
        return false;
    if (a->kind != SLY_C_ARRAY && a->base->qualifiers != b->base->qualifiers)
        return false;
    return sly_are_compatible(a->base, b->base);
}

bool sly_are_alike(const sly_ctype *a, const sly_ctype *b)
{
    if (sly_is_integer(a) && sly_is_integer(b) && a->kind != SLY_C_BOOL && b->kind != SLY_C_BOOL)
        return a->size == b->size && a->is_signed == b->is_signed;
    return sly_are_compatible(a, b);
}

sley_index sly_size_of(const sly_ctype *type)
{
    return type->tag ? type->tag->size : type->size;
}

int sly_alignment_of(const sly_ctype *type)
{
    if (type->alignment)
        return type->alignment;
    return type->tag ? type->tag->alignment : sly_alignment_of(type->base);
}

const sly_ctype *sly_innermost(const sly_ctype *type)
{
    while (type->kind == SLY_C_ARRAY)
        type = type->base;
    return type;
}

bool sly_holds_pointer(const sly_ctype *type)
{
    type = sly_innermost(type);
    return sly_is_pointer(type) || sly_is_handle(type) || (type->tag && type->tag->pointer);
}

static const char *spell_handle(sly_arena *arena, const sly_ctype *type)
{
    const bool is_const = type->base->qualifiers & SLY_CONST;
    const char *const base = sly_spell_type(arena, sly_unqualified(arena, type->base));
    if (type->kind == SLY_C_VIEW)
        return sly_format_in(arena, "sley_%s(%s, %jd)", is_const ? "in" : "inout", base, type->length);
    return sly_format_in(arena, "sley_%s%s(%s)", is_const ? "const_" : "",
                         type->kind == SLY_C_RECORD ? "ref" : "records", base);
}

const char *sly_spell_type(sly_arena *arena, const sly_ctype *type)
{
    static const char *const names[] = {"void",
                                        "bool",
                                        "char",
                                        "signed char",
                                        "unsigned char",
                                        "short",
                                        "unsigned short",
                                        "int",
                                        "unsigned",
                                        "long",
                                        "unsigned long",
                                        "long long",
                                        "unsigned long long",
                                        "float",
                                        "double",
                                        "long double"};
    const char *const qualifier = type->qualifiers & SLY_CONST ? "const " : "";
    if (sly_is_handle(type))
        return spell_handle(arena, type);
    if (sly_is_complex(type))
        return sly_format_in(arena, "%s%s _Complex", qualifier, names[type->tag->complex_part->kind]);
    switch (type->kind) {
    case SLY_C_POINTER:
        return sly_format_in(arena, "%s *", sly_spell_type(arena, type->base));
    case SLY_C_ARRAY:
        return sly_format_in(arena, "an array of %s", sly_spell_type(arena, type->base));
    case SLY_C_FUNCTION:
        return "a function";
    case SLY_C_STRUCT:
        return sly_format_in(arena, "%s%s", qualifier, type->tag->name ? type->tag->name : "a struct");
    default:
        return sly_format_in(arena, "%s%s", qualifier, names[type->kind]);
    }
}
