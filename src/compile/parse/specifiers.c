/* Declaration specifiers, qualifiers and attributes. */
#include "base/util.h"
#include "compile/parse/complex.h"

static const char handle_keywords[] =
    "sley_in sley_inout sley_ref sley_const_ref sley_records sley_const_records sley_bundle";
static const char statement_keywords[] =
    "break case continue default do else for goto if return sizeof switch while "
    "_Alignof _Generic _Static_assert __asm__ __label__ sley_unroll sley_phase sley_for";

/* The keywords that make up an arithmetic type. */
typedef struct type_keywords {
    sly_ctype_kind kind;
    bool has_kind, is_signed, is_unsigned, is_short, is_complex;
    int longs;
} type_keywords;

bool sly_starts_type(sly_parser *in, const sly_token *token)
{
    if (token->spelling->is_keyword)
        return !sly_is_among(token, statement_keywords);
    return sly_is_typedef_name(in, token);
}

static int checked_alignment(sly_parser *in, const sly_expr *value)
{
    enum { MOST_ALIGNMENT = 4096 };
    if (value->integer > MOST_ALIGNMENT || (value->integer && !sly_is_power_of_two((sley_index)value->integer)))
        sly_refuse(in->arena, value->where, "an alignment in device code is a power of two, up to %d", MOST_ALIGNMENT);
    return (int)value->integer;
}

static bool is_attribute(const sly_token *token, const char *name)
{
    const char *const text = token->spelling->text;
    const size_t length = strlen(name);
    return strcmp(text, name) == 0 || (token->spelling->length == length + 4 && sly_starts_with(text, "__") &&
                                       strncmp(text + 2, name, length) == 0);
}

/* attribute = name ("(" arguments ")")?
 * Most are hints, or are for warnings. */
static void parse_attribute(sly_parser *in, sly_attributes *attributes)
{
    static const char *const refused[] = {"vector_size",
                                          "ext_vector_type",
                                          "mode",
                                          "cleanup",
                                          "ms_struct",
                                          "alias",
                                          "ifunc",
                                          "weak",
                                          "overloadable",
                                          "transparent_union",
                                          "scalar_storage_order"};
    const sly_token *name = sly_advance(in);
    while (sly_accept(in, ":")) {
        sly_expect(in, ":");
        name = sly_advance(in);
    }
    for (int k = 0; k < SLY_LENGTH(refused); k++)
        if (is_attribute(name, refused[k]))
            sly_refuse(in->arena, name, "the attribute %s can't be used in device code: write plain C", refused[k]);
    attributes->is_packed |= is_attribute(name, "packed");
    attributes->must_inline |= is_attribute(name, "always_inline");
    if (is_attribute(name, "aligned")) {
        int alignment = _Alignof(max_align_t);
        if (sly_accept(in, "(")) {
            alignment = checked_alignment(in, sly_parse_constant(in));
            sly_expect(in, ")");
        }
        attributes->alignment = (int)sly_max(attributes->alignment, alignment);
    }
    sly_skip_item(in);
}

/* attributes = ("__attribute__" "(" "(" attribute-list ")" ")" | "[" "[" attribute-list "]" "]")* */
void sly_parse_attributes(sly_parser *in, sly_attributes *attributes)
{
    for (;;) {
        const bool is_gnu = sly_accept(in, "__attribute__");
        if (!is_gnu && !(sly_sees(in, "[") && sly_is(in->at.token->next, "[")))
            return;
        sly_expect(in, is_gnu ? "(" : "[");
        const sly_token *const end = sly_expect(in, is_gnu ? "(" : "[")->partner;
        while (in->at.token != end)
            if (!sly_accept(in, ","))
                parse_attribute(in, attributes);
        sly_advance(in);
        sly_expect(in, is_gnu ? ")" : "]");
    }
}

int sly_parse_qualifiers(sly_parser *in)
{
    for (int qualifiers = 0;;) {
        if (sly_accept(in, "const"))
            qualifiers |= SLY_CONST;
        else if (sly_accept(in, "volatile"))
            qualifiers |= SLY_VOLATILE;
        else if (sly_accept(in, "restrict"))
            qualifiers |= SLY_RESTRICT;
        else
            return qualifiers;
    }
}

/* typeof = "__typeof__" "(" (type-name | expression) ")" */
static const sly_ctype *parse_typeof(sly_parser *in)
{
    sly_expect(in, "(");
    in->at.unevaluated++;
    const sly_ctype *const type =
        sly_starts_type(in, in->at.token) ? sly_parse_type_name(in) : sly_parse_expression(in)->type;
    in->at.unevaluated--;
    sly_expect(in, ")");
    return type;
}

/* alignment-specifier = "_Alignas" "(" (type-name | constant) ")" */
static int parse_alignas(sly_parser *in)
{
    const sly_token *const opening = sly_expect(in, "(");
    const int alignment = sly_starts_type(in, in->at.token)
                              ? sly_alignment_of(sly_complete(in, opening, sly_parse_type_name(in)))
                              : checked_alignment(in, sly_parse_constant(in));
    sly_expect(in, ")");
    return alignment;
}

static bool parse_type_keyword(sly_parser *in, type_keywords *found)
{
    static const struct {
        const char *text;
        sly_ctype_kind kind;
    } kinds[] = {{"int", SLY_C_INT},   {"float", SLY_C_FLOAT}, {"double", SLY_C_DOUBLE},
                 {"char", SLY_C_CHAR}, {"void", SLY_C_VOID},   {"_Bool", SLY_C_BOOL}};
    for (int k = 0; k < SLY_LENGTH(kinds); k++) {
        if (sly_accept(in, kinds[k].text)) {
            found->kind = kinds[k].kind;
            found->has_kind = true;
            return true;
        }
    }
    if (sly_accept(in, "long"))
        found->longs++;
    else if (sly_accept(in, "unsigned"))
        found->is_unsigned = true;
    else if (sly_accept(in, "signed"))
        found->is_signed = true;
    else if (sly_accept(in, "short"))
        found->is_short = true;
    else if (sly_accept(in, "_Complex") || sly_accept(in, "__complex__"))
        found->is_complex = true;
    else
        return false;
    return true;
}

static const sly_ctype *type_of_keywords(const sly_parser *in, type_keywords found)
{
    sly_ctype_kind kind = found.has_kind ? found.kind : SLY_C_INT;
    if (found.is_complex && !found.has_kind)
        kind = SLY_C_DOUBLE;
    if (kind == SLY_C_CHAR && !found.is_signed && !found.is_unsigned)
        return sly_plain_char(!sly_host_has(in, SLEY_KERNEL_HAS_UNSIGNED_CHAR_));
    if (kind == SLY_C_DOUBLE && found.longs > 0)
        return sly_basic(SLY_C_LONG_DOUBLE);
    if (kind != SLY_C_CHAR && kind != SLY_C_INT)
        return sly_basic(kind);
    if (kind == SLY_C_CHAR)
        kind = SLY_C_SCHAR;
    else if (found.is_short)
        kind = SLY_C_SHORT;
    else if (found.longs > 0)
        kind = found.longs == 1 ? SLY_C_LONG : SLY_C_LLONG;
    return sly_basic(kind + found.is_unsigned);
}

static void refuse_missing_keywords(sly_parser *in)
{
    static const char *const advice[][2] = {{"_Atomic", "use sley_atomic_add and its kin on plain numbers"},
                                            {"_Thread_local", "use a local variable"},
                                            {"__int128", "use two 64-bit halves"},
                                            {"_Float16", "use float, or sley_half for storage"}};
    for (int k = 0; k < SLY_LENGTH(advice); k++)
        if (sly_sees(in, advice[k][0]))
            sly_refuse(in->arena, in->at.token, "%s can't be used in device code: %s", advice[k][0], advice[k][1]);
}

/* All but the type. */
static bool parse_other_specifier(sly_parser *in, sly_specifiers *found)
{
    const sly_token *const before = in->at.token;
    found->qualifiers |= sly_parse_qualifiers(in);
    sly_parse_attributes(in, &found->attributes);
    if (sly_accept(in, "typedef"))
        found->is_typedef = true;
    else if (sly_accept(in, "static"))
        found->is_static = true;
    else if (sly_accept(in, "extern"))
        found->is_extern = true;
    else if (sly_accept(in, "sley_inline"))
        found->is_static = found->attributes.must_inline = true;
    else if (sly_accept(in, "_Alignas"))
        found->attributes.alignment = (int)sly_max(found->attributes.alignment, parse_alignas(in));
    else if (in->at.token->spelling->is_keyword && sly_is_among(in->at.token, "inline register auto _Noreturn"))
        sly_advance(in);
    return in->at.token != before;
}

/* A type that is one item. NULL if none starts here. */
static const sly_ctype *parse_named_type(sly_parser *in)
{
    const sly_token *const token = in->at.token;
    if (sly_is_typedef_name(in, token))
        return sly_look_up(in, sly_advance(in)->spelling, SLY_ORDINARY_NAMES)->type;
    if (!token->spelling->is_keyword)
        return NULL;
    if (sly_is_among(token, "struct union enum"))
        return sly_parse_tag(in);
    if (sly_is_among(token, handle_keywords))
        return sly_parse_handle_type(in);
    return sly_accept(in, "__typeof__") ? parse_typeof(in) : NULL;
}

/* C89 takes a missing type for int. `auto x = 1.5` is an int in C17, and a double in C23 and C++. */
static const sly_ctype *implied_type(sly_parser *in, const sly_token *first)
{
    for (const sly_token *token = first; token != in->at.token; token = token->next)
        if (sly_is(token, "auto"))
            sly_refuse(in->arena, token, "auto can't stand for a type in device code: name the type");
    if (sly_is_identifier(in->at.token) && !sly_is_among(in->at.token->next, "= ; , ( ["))
        sly_refuse_unknown(in, in->at.token);
    if (!sly_is_identifier(in->at.token) && !sly_sees(in, "*"))
        sly_refuse_unexpected(in, "a type");
    return sly_basic(SLY_C_INT);
}

/* specifiers = (storage-class | qualifier | attributes | alignment-specifier | type-keyword | tag | typeof |
 *               typedef-name | handle-type | "__auto_type")+ */
sly_specifiers sly_parse_specifiers(sly_parser *in)
{
    const sly_token *const first = in->at.token;
    sly_specifiers found = {0};
    type_keywords keywords = {0};
    bool has_keywords = false, is_inferred = false;
    for (;;) {
        const bool is_keyword = in->at.token->spelling->is_keyword;
        if (is_keyword && parse_type_keyword(in, &keywords))
            has_keywords = true;
        else if (sly_accept(in, "__auto_type"))
            is_inferred = true;
        else if (parse_other_specifier(in, &found))
            continue;
        else if (has_keywords || is_inferred || found.type || !(found.type = parse_named_type(in)))
            break;
    }
    refuse_missing_keywords(in);
    if (has_keywords)
        found.type = type_of_keywords(in, keywords);
    if (!found.type && !is_inferred)
        found.type = implied_type(in, first);
    if (keywords.is_complex)
        found.type = sly_complex_type(in, first, found.type);
    if (found.type)
        found.type = sly_qualified(in->arena, found.type, found.qualifiers);
    return found;
}
