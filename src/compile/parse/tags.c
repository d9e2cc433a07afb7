/* Structs, unions and enums. */
#include "base/util.h"
#include "compile/parse/parser.h"

/* What stands before a tag's body. */
typedef struct head {
    const sly_token *keyword, *name;
    sly_attributes attributes;
    const sly_ctype *underlying; /* that an enum names */
} head;

/* head = ("struct" | "union" | "enum") attributes identifier? (":" specifiers)? */
static head parse_head(sly_parser *in)
{
    head found = {.keyword = sly_advance(in)};
    sly_parse_attributes(in, &found.attributes);
    found.name = sly_is_identifier(in->at.token) ? sly_advance(in) : NULL;
    if (sly_is(found.keyword, "enum") && sly_sees(in, ":") && sly_starts_type(in, in->at.token->next)) {
        sly_advance(in);
        found.underlying = sly_parse_specifiers(in).type;
        if (!found.underlying || !sly_is_integer(found.underlying))
            sly_refuse(in->arena, found.keyword, "an enum's type must be an integer type");
    }
    return found;
}

static const sly_ctype *new_struct(sly_parser *in, const sly_token *keyword, const sly_token *name)
{
    sly_ctype *const type = SLY_NEW(in->arena, sly_ctype);
    type->kind = SLY_C_STRUCT;
    type->tag = SLY_NEW(in->arena, sly_tag);
    *type->tag = (sly_tag){name ? name->spelling->text : NULL, keyword, .is_union = sly_is(keyword, "union"),
                           .is_bundle = sly_is(keyword, "SLEY_BUNDLE")};
    return type;
}

static void parse_width(sly_parser *in, sly_member *member)
{
    const sly_expr *const width = sly_parse_constant(in);
    if (!sly_is_integer(member->type) || width->integer > 8 * (uint64_t)member->type->size ||
        (width->integer == 0 && member->name))
        sly_refuse(in->arena, width->where, "a bit-field must be an integer, and no wider than its type");
    if (member->type->is_signed && member->name && sly_host_has(in, SLEY_KERNEL_HAS_UNSIGNED_BIT_FIELDS_))
        sly_refuse(in->arena, width->where,
                   "under -funsigned-bitfields, a bit-field in device code must be declared unsigned");
    member->is_bit_field = true;
    member->width = (int)width->integer;
}

/* member = declarator (":" constant)? attributes */
static void parse_member(sly_parser *in, sly_tag *tag, const sly_specifiers *specifiers)
{
    sly_member *const member = SLY_NEW(in->arena, sly_member);
    member->where = in->at.token;
    sly_declarator declarator = sly_parse_declarator(in, specifiers);
    member->name = declarator.name ? declarator.name->spelling->text : NULL;
    member->type = declarator.type;
    if (member->type->scale)
        sly_refuse_variable_length(in, member->where);
    if (member->type->kind != SLY_C_ARRAY)
        sly_complete(in, member->where, member->type);
    if (sly_accept(in, ":"))
        parse_width(in, member);
    sly_parse_attributes(in, &declarator.attributes);
    member->alignment = declarator.attributes.alignment;
    member->is_packed = declarator.attributes.is_packed;
    const bool is_anonymous = member->type->tag && !member->type->tag->name;
    if (member->name || member->is_bit_field || is_anonymous)
        sly_add_item(in->arena, &tag->members, member);
}

/* members = "{" (specifiers member ("," member)* ";" | static-assertion | ";")* "}" attributes */
static void parse_members(sly_parser *in, sly_tag *tag, sly_attributes attributes)
{
    const sly_token *const opening = sly_expect(in, "{");
    tag->is_being_completed = true;
    while (!sly_accept(in, "}")) {
        if (sly_accept(in, "_Static_assert"))
            in->at.token = sly_after(in->at.token);
        if (sly_accept(in, ";"))
            continue;
        const sly_specifiers specifiers = sly_parse_specifiers(in);
        do
            parse_member(in, tag, &specifiers);
        while (sly_accept(in, ","));
        sly_expect(in, ";");
    }
    sly_parse_attributes(in, &attributes);
    for (int k = 0; k < tag->members.count; k++)
        ((sly_member *)tag->members.items[k])->is_packed |= attributes.is_packed;
    tag->has_ms_bit_fields = sly_host_has(in, SLEY_KERNEL_HAS_MS_BIT_FIELDS_);
    sly_lay_out(in->arena, tag, opening->partner->packing, attributes.alignment);
    if (tag->size == 0 && sly_host_has(in, SLEY_KERNEL_IS_CPLUSPLUS_))
        sly_refuse(in->arena, opening, "an empty struct has another size in C++ than in C: give it a member");
}

typedef struct enum_range {
    int64_t least;
    uint64_t most;
} enum_range;

static bool holds_range(const sly_ctype *type, enum_range range)
{
    const uint64_t most = UINT64_MAX >> (64 - 8 * type->size + type->is_signed);
    return range.most <= most && (range.least == 0 || (type->is_signed && (uint64_t) - (range.least + 1) <= most));
}

/* In C an enum is unsigned unless it has a negative constant. In C++ it acts as an int if it can. */
static const sly_ctype *type_for_range(const sly_parser *in, enum_range range, bool is_packed)
{
    const bool is_short = is_packed || sly_host_has(in, SLEY_KERNEL_HAS_SHORT_ENUMS_);
    if (!is_short && sly_host_has(in, SLEY_KERNEL_IS_CPLUSPLUS_) && holds_range(sly_basic(SLY_C_INT), range))
        return sly_basic(SLY_C_INT);
    sly_ctype_kind kind = (is_short ? SLY_C_SCHAR : SLY_C_INT) + (range.least == 0);
    while (kind < SLY_C_INT64 && !holds_range(sly_basic(kind), range))
        kind += 2;
    return sly_basic(kind);
}

static enum_range range_of(const sly_expr *value)
{
    const bool is_negative = value->type->is_signed && (int64_t)value->integer < 0;
    return is_negative ? (enum_range){(int64_t)value->integer, 0} : (enum_range){0, value->integer};
}

static bool fits_int(const sly_expr *value)
{
    return holds_range(sly_basic(SLY_C_INT), range_of(value));
}

/* enumerator = identifier attributes ("=" constant)? */
static sly_symbol *parse_enumerator(sly_parser *in, const sly_symbol *previous)
{
    const sly_token *const name = sly_expect_identifier(in);
    sly_expr *value = sly_long(in->arena, name, previous ? (sley_index)(previous->constant->integer + 1) : 0);
    sly_parse_attributes(in, &(sly_attributes){0});
    if (sly_accept(in, "="))
        value = sly_parse_constant(in);
    else if (previous && previous->constant->type->kind != SLY_C_INT)
        value = sly_converted(in->arena, value, previous->constant->type);
    sly_symbol *const symbol = sly_declare(in, name, SLY_ORDINARY_NAMES, SLY_SYMBOL_CONSTANT);
    symbol->constant = fits_int(value) ? sly_converted(in->arena, value, sly_basic(SLY_C_INT)) : value;
    return symbol;
}

/* enumerators = "{" enumerator ("," enumerator)* ","? "}" attributes */
static const sly_ctype *parse_enumerators(sly_parser *in, head *found)
{
    sly_list symbols = {0};
    enum_range range = {0};
    sly_expect(in, "{");
    do {
        sly_symbol *const symbol = parse_enumerator(in, symbols.count ? symbols.items[symbols.count - 1] : NULL);
        const enum_range own = range_of(symbol->constant);
        range = (enum_range){sly_min(range.least, own.least), range.most > own.most ? range.most : own.most};
        sly_add_item(in->arena, &symbols, symbol);
    } while (sly_accept(in, ",") && !sly_sees(in, "}"));
    sly_expect(in, "}");
    sly_parse_attributes(in, &found->attributes);

    const sly_ctype *const type =
        found->underlying ? found->underlying : type_for_range(in, range, found->attributes.is_packed);
    const bool all_take_it = found->underlying || (!holds_range(sly_basic(SLY_C_INT), range) &&
                                                   sly_host_has(in, SLEY_KERNEL_WIDENS_ENUMERATORS_));
    for (int k = 0; k < symbols.count; k++) {
        sly_symbol *const symbol = symbols.items[k];
        if (all_take_it || !fits_int(symbol->constant))
            symbol->constant = sly_converted(in->arena, symbol->constant, type);
    }
    return type;
}

const sly_ctype *sly_type_defined_at(sly_parser *in, const sly_token *keyword)
{
    const sly_ctype **const type = &sly_file_scope_of(in, keyword->spelling)->defined_types[keyword->definition];
    if (*type)
        return *type;
    if (!sly_is(keyword, "enum")) {
        const sly_token *const name =
            sly_is_among(keyword, "SLEY_RECORD SLEY_BUNDLE") ? keyword->next->next : sly_skip_attributes(keyword->next);
        *type = new_struct(in, keyword, sly_is_identifier(name) ? name : NULL);
        sly_share_struct(in, type);
        return *type;
    }
    const sly_position position = sly_leave_for(in, keyword);
    *type = sly_basic(SLY_C_INT); /* for any mention inside it */
    head found = parse_head(in);
    *type = parse_enumerators(in, &found);
    sly_return_to(in, position);
    return *type;
}

const sly_ctype *sly_complete(sly_parser *in, const sly_token *where, const sly_ctype *type)
{
    sly_tag *const tag = type->tag;
    if (tag && !tag->is_complete && !tag->is_being_completed && tag->where->definition) {
        const sly_position position = sly_leave_for(in, tag->where);
        tag->is_being_completed = true;
        if (sly_is(tag->where, "SLEY_RECORD"))
            sly_parse_record_fields(in, tag);
        else if (tag->is_bundle)
            sly_parse_bundle_members(in, tag);
        else
            parse_members(in, tag, parse_head(in).attributes);
        sly_return_to(in, position);
    }
    if (tag && !tag->is_complete)
        sly_refuse(in->arena, where, "the members of %s are not in device code. " SLY_WHAT_A_GPU_SEES,
                   sly_spell_type(in->arena, type));
    if (type->kind == SLY_C_VOID || type->kind == SLY_C_FUNCTION || (type->kind == SLY_C_ARRAY && type->length < 0))
        sly_refuse(in->arena, where, "%s has no size here", sly_spell_type(in->arena, type));
    return type;
}

static const sly_ctype *declare_struct(sly_parser *in, const head *found)
{
    const sly_ctype *const type = new_struct(in, found->keyword, found->name);
    if (found->name)
        sly_declare(in, found->name, SLY_TAGS, SLY_SYMBOL_TYPE)->type = type;
    return type;
}

static const sly_ctype *refer_to_tag(sly_parser *in, const head *found)
{
    if (!found->name)
        sly_refuse_unexpected(in, "a tag or a body");
    const sly_symbol *const symbol = sly_look_up(in, found->name->spelling, SLY_TAGS);
    const bool is_enum = sly_is(found->keyword, "enum");
    if (!symbol && is_enum)
        sly_refuse_unknown(in, found->name);
    const bool is_new = !symbol || (!is_enum && sly_sees(in, ";") && symbol->scope != in->at.scope);
    return is_new ? declare_struct(in, found) : symbol->type;
}

static const sly_ctype *define_in_block(sly_parser *in, head *found)
{
    if (sly_is(found->keyword, "enum")) {
        const sly_ctype *const type = parse_enumerators(in, found);
        if (found->name)
            sly_declare(in, found->name, SLY_TAGS, SLY_SYMBOL_TYPE)->type = type;
        return type;
    }
    const sly_symbol *const earlier = found->name ? sly_look_up(in, found->name->spelling, SLY_TAGS) : NULL;
    const bool was_declared =
        earlier && earlier->scope == in->at.scope && earlier->type->tag && !earlier->type->tag->is_being_completed;
    const sly_ctype *const type = was_declared ? earlier->type : declare_struct(in, found);
    parse_members(in, type->tag, found->attributes);
    return type;
}

/* tag = head (members | enumerators)? */
const sly_ctype *sly_parse_tag(sly_parser *in)
{
    head found = parse_head(in);
    if (!sly_sees(in, "{"))
        return refer_to_tag(in, &found);
    if (!found.keyword->definition)
        return define_in_block(in, &found);
    in->at.token = sly_skip_attributes(sly_after(in->at.token));
    return sly_type_defined_at(in, found.keyword);
}

const sly_member *sly_find_member(sly_parser *in, const sly_tag *tag, const sly_token *name)
{
    sly_step(in->arena, (size_t)tag->members.count);
    for (int k = 0; k < tag->members.count; k++) {
        const sly_member *const member = tag->members.items[k];
        if (member->name ? sly_is(name, member->name) : sly_find_member(in, member->type->tag, name) != NULL)
            return member;
    }
    return NULL;
}
