/* C's types as the host compiler has them, and the built-in types of views and records. A type never changes once it
 * is made, except that a struct's tag is completed. */
#ifndef SLY_COMPILE_TYPE_H
#define SLY_COMPILE_TYPE_H

#include "compile/preprocess/token.h"

/* The arithmetic types are in the order of their ranks, each unsigned one after its signed one. An enum is the integer
 * type that the host gives it. */
typedef enum sly_ctype_kind {
    SLY_C_VOID,
    SLY_C_BOOL,
    SLY_C_CHAR,
    SLY_C_SCHAR,
    SLY_C_UCHAR,
    SLY_C_SHORT,
    SLY_C_USHORT,
    SLY_C_INT,
    SLY_C_UINT,
    SLY_C_LONG,
    SLY_C_ULONG,
    SLY_C_LLONG,
    SLY_C_ULLONG,
    SLY_C_FLOAT,
    SLY_C_DOUBLE,
    SLY_C_LONG_DOUBLE, /* only constants can have it */
    SLY_C_POINTER,
    SLY_C_ARRAY,
    SLY_C_FUNCTION,
    SLY_C_STRUCT, /* or a union */
    SLY_C_VIEW,   /* sley_in and sley_inout. Here and below, the base is const if it is only read */
    SLY_C_RECORD, /* sley_ref */
    SLY_C_RECORDS /* sley_records */
} sly_ctype_kind;

/* The kinds of sley_index and of size_t. On Windows a long has 32 bits. */
#define SLY_C_INT64 (sizeof(long) == 8 ? SLY_C_LONG : SLY_C_LLONG)
#define SLY_C_UINT64 (sizeof(long) == 8 ? SLY_C_ULONG : SLY_C_ULLONG)

enum { SLY_CONST = 1, SLY_VOLATILE = 2, SLY_RESTRICT = 4 };

typedef struct sly_ctype {
    sly_ctype_kind kind;
    bool is_signed;
    int qualifiers; /* an array's are its element's */
    int alignment;  /* 0 for a struct or an array, unless a typedef has changed it */
    sley_index size;
    const struct sly_ctype *base; /* what is pointed to, an element, or a function's result */
    sley_index length;            /* of an array, or -1 if unknown; a view's rank */
    /* An array of variable length, which only a pointer can lead to, has length 1. This variable says how many of
     * those it really is. */
    struct sly_object *scale;
    struct sly_tag *tag;
    const struct sly_parameters *parameters;
    int depth; /* of derivation */
} sly_ctype;

typedef struct sly_member {
    const char *name; /* NULL for an anonymous struct, or a bit-field that only pads */
    const sly_token *where;
    const sly_ctype *type;
    int alignment; /* that was asked for, or 0; once it is laid out, the one that it has */
    bool is_packed, is_bit_field, is_filler;
    bool is_misaligned; /* so a GPU stores it as an array of bytes */
    int width;
    sley_index offset;
    int number; /* among its struct's members */

    const struct sly_member *filler; /* the bytes that hold a bit-field */
    sley_index first_bit;            /* counted from their start */
} sly_member;

typedef struct sly_tag {
    const char *name; /* may be NULL */
    const sly_token *where;
    bool is_union, is_complete, is_being_completed;
    sly_list members; /* sly_member; without those that only pad, once it is laid out */
    sley_index size;
    int alignment, depth;
    const sly_token *pointer; /* the member that is, or holds, a pointer or a view; NULL if none does */
    bool holds_view;
    bool has_ms_bit_fields; /* they are laid out as on Windows, and under -mms-bitfields */

    /* The struct as a device sees it: the aligned members but bit-fields, and arrays of bytes in place of the rest. A
     * union's first covers all of it. */
    sly_list storage;
    bool is_packed; /* it has a misaligned member */

    const sly_ctype *complex_part; /* NULL unless it stands for a complex type: see parse/complex.h */

    int record_width; /* 0 unless it is from SLEY_RECORD */
    struct sly_function *reader, *writer;

    bool is_bundle;
    int leaf_count; /* of a bundle: its members, with those of each bundle in it in that one's place */

    const char *printed_name;
} sly_tag;

/* For a kind up to SLY_C_LONG_DOUBLE, but SLY_C_CHAR. */
const sly_ctype *sly_basic(sly_ctype_kind kind);
const sly_ctype *sly_plain_char(bool is_signed);

/* `kind` is that of a pointer, an array, a function, a view or a record. An array's base is complete. */
sly_ctype *sly_derive(sly_arena *arena, const sly_token *where, sly_ctype_kind kind, const sly_ctype *base,
                      sley_index length);

const sly_ctype *sly_qualified(sly_arena *arena, const sly_ctype *type, int qualifiers);
const sly_ctype *sly_unqualified(sly_arena *arena, const sly_ctype *type);

/* Whether they are the same but for their own qualifiers. */
bool sly_are_compatible(const sly_ctype *a, const sly_ctype *b);

/* The same, but `long` and `long long` are alike, and so are the chars of one sign. */
bool sly_are_alike(const sly_ctype *a, const sly_ctype *b);

sley_index sly_size_of(const sly_ctype *type);
int sly_alignment_of(const sly_ctype *type);

/* Without what typedefs have asked for, which is how a device sees it. */
int sly_natural_alignment(const sly_ctype *type);

/* The element under all the dimensions of an array; any other type itself. */
const sly_ctype *sly_innermost(const sly_ctype *type);

/* Whether a value of the type is, or holds, a pointer or a handle. */
bool sly_holds_pointer(const sly_ctype *type);

/* As a message would have it: "const float *". */
const char *sly_spell_type(sly_arena *arena, const sly_ctype *type);

/* Gives offsets to the members, and completes the tag. `packing` is the most alignment that a member may have, or 0;
 * `alignment` is the least that the whole must have. */
void sly_lay_out(sly_arena *arena, sly_tag *tag, int packing, int alignment);

static inline bool sly_is_integer(const sly_ctype *type)
{
    return type->kind >= SLY_C_BOOL && type->kind <= SLY_C_ULLONG;
}

static inline bool sly_is_floating(const sly_ctype *type)
{
    return type->kind >= SLY_C_FLOAT && type->kind <= SLY_C_LONG_DOUBLE;
}

static inline bool sly_is_arithmetic(const sly_ctype *type)
{
    return sly_is_integer(type) || sly_is_floating(type);
}

static inline bool sly_is_complex(const sly_ctype *type)
{
    return type->tag && type->tag->complex_part;
}

static inline bool sly_is_pointer(const sly_ctype *type)
{
    return type->kind == SLY_C_POINTER;
}

static inline bool sly_is_scalar(const sly_ctype *type)
{
    return sly_is_arithmetic(type) || sly_is_pointer(type);
}

static inline bool sly_is_aggregate(const sly_ctype *type)
{
    return type->kind == SLY_C_ARRAY || type->kind == SLY_C_STRUCT;
}

static inline bool sly_is_bundle(const sly_ctype *type)
{
    return type->tag && type->tag->is_bundle;
}

static inline int sly_leaf_count(const sly_ctype *type)
{
    return sly_is_bundle(type) ? type->tag->leaf_count : 1;
}

/* A view, or a reference to records. */
static inline bool sly_is_handle(const sly_ctype *type)
{
    return type->kind >= SLY_C_VIEW;
}

#endif
