/* Initialisers, as C11 6.7.9 has them. Whatever their braces and designators, each value goes to its own part. */
#include "base/util.h"
#include "compile/parse/complex.h"
#include "compile/tree/image.h"

/* The part that the next value goes to. */
typedef struct cursor {
    sly_initializer *whole;
    sley_index position;
} cursor;

static void parse_braced(sly_parser *in, sly_initializer *root);

static sly_initializer *new_initializer(sly_parser *in, const sly_ctype *type)
{
    sly_initializer *const initializer = SLY_NEW(in->arena, sly_initializer);
    initializer->type = type;
    return initializer;
}

static sley_index part_count(const sly_ctype *type)
{
    if (type->tag)
        return type->tag->members.count;
    return type->length < 0 ? INT32_MAX : type->length;
}

static sly_initializer *part_at(sly_parser *in, cursor at)
{
    sly_initializer *const whole = at.whole;
    const sly_tag *const tag = whole->type->tag;
    if (tag && ((const sly_member *)tag->members.items[at.position])->type->length < 0)
        sly_refuse(in->arena, in->at.token, "a flexible array can't be given values in device code: give it a size");
    if (whole->value)
        sly_refuse(in->arena, in->at.token,
                   "this changes part of a struct that the list has set whole, and compilers differ on what is left: "
                   "assign it afterwards");
    for (int k = 0; tag && tag->is_union && k < whole->parts.count; k++)
        if (k != at.position)
            whole->parts.items[k] = NULL;
    while (whole->parts.count <= at.position)
        sly_add_item(in->arena, &whole->parts, NULL);
    sly_initializer *part = whole->parts.items[at.position];
    if (!part) {
        part =
            new_initializer(in, tag ? ((const sly_member *)tag->members.items[at.position])->type : whole->type->base);
        part->whole = whole;
        part->position = (int)at.position;
        whole->parts.items[at.position] = part;
    }
    return part;
}

static cursor after(const sly_initializer *part)
{
    const sly_ctype *const type = part->whole->type;
    return (cursor){part->whole, type->tag && type->tag->is_union ? part_count(type) : part->position + 1};
}

static bool is_string_for(const sly_expr *value, const sly_ctype *type)
{
    return value->kind == SLY_EXPR_OBJECT && value->object->is_string && type->kind == SLY_C_ARRAY &&
           sly_is_integer(type->base);
}

/* To an initialiser, a complex number is a scalar. */
static bool has_parts(const sly_ctype *type)
{
    return sly_is_aggregate(type) && !sly_is_complex(type);
}

static bool fills(const sly_expr *value, const sly_ctype *type)
{
    return !has_parts(type) || is_string_for(value, type) || (type->tag && type->tag == value->type->tag);
}

static void set_string(sly_parser *in, sly_initializer *array, const sly_expr *string)
{
    const sly_ctype *const unit = string->type->base;
    for (sley_index k = 0; k < sly_min(string->type->length, part_count(array->type)); k++) {
        sly_expr *const value =
            sly_read_constant(in->arena, string->where, unit, string->object->bytes + k * unit->size);
        part_at(in, (cursor){array, k})->value = sly_converted(in->arena, value, array->type->base);
    }
}

static void set_value(sly_parser *in, sly_initializer *part, sly_expr *value)
{
    part->parts = (sly_list){0};
    if (is_string_for(value, part->type))
        set_string(in, part, value);
    else
        part->value = sly_as_if_assigned(in, value, part->type);

    sly_expr *parts[2];
    if (part->value && sly_find_complex_parts(in, part->value, parts) && sly_is_constant(parts[0]) &&
        sly_is_constant(parts[1])) {
        part->value = NULL;
        for (int k = 0; k < 2; k++)
            part_at(in, (cursor){part, k})->value = parts[k];
    }
}

static sley_index parse_element_number(sly_parser *in, const sly_ctype *array)
{
    const sly_expr *const index = sly_parse_constant(in);
    if (index->integer >= (uint64_t)sly_min(part_count(array), INT32_MAX))
        sly_refuse(in->arena, index->where, "this element is outside the array");
    return (sley_index)index->integer;
}

/* Steps into any anonymous structs on the way. */
static cursor designate_member(sly_parser *in, sly_initializer *whole, const sly_token *name)
{
    for (;;) {
        const sly_member *const member = whole->type->tag ? sly_find_member(in, whole->type->tag, name) : NULL;
        if (!member)
            sly_refuse(in->arena, name, "%s has no member %s", sly_spell_type(in->arena, whole->type),
                       name->spelling->text);
        const cursor at = {whole, member->number};
        if (member->name)
            return at;
        whole = part_at(in, at);
    }
}

/* item = braced | assignment
 * A value that is too small for its part goes to the part's first part. Returns the one that it filled. */
static sly_initializer *parse_item(sly_parser *in, cursor at, bool is_designated)
{
    if (sly_sees(in, "{")) {
        sly_initializer *const part = part_at(in, at);
        parse_braced(in, part);
        return part;
    }
    sly_expr *const value = sly_parse_assignment(in);
    sly_initializer *part = part_at(in, at);
    if (!is_designated && at.position == 0 && is_string_for(value, at.whole->type)) /* as in {"text"} */
        part = at.whole;
    while (!fills(value, part->type)) {
        if (part_count(part->type) == 0)
            sly_refuse(in->arena, value->where, "this value has nowhere to go: put braces around it");
        part = part_at(in, (cursor){part, 0});
    }
    set_value(in, part, value);
    return part;
}

static sly_initializer *parse_designated(sly_parser *in, sly_initializer *whole);

static sly_initializer *parse_after_designator(sly_parser *in, cursor at)
{
    if (sly_sees(in, "[") || sly_sees(in, "."))
        return parse_designated(in, part_at(in, at));
    sly_accept(in, "=");
    return parse_item(in, at, true);
}

/* designated = ("[" constant ("..." constant)? "]" | "." identifier)+ "=" item | identifier ":" item
 * The rest of a range is parsed once for each element. */
static sly_initializer *parse_designated(sly_parser *in, sly_initializer *whole)
{
    if (sly_accept(in, ".") || !sly_sees(in, "[")) {
        const cursor at = designate_member(in, whole, sly_expect_identifier(in));
        sly_accept(in, ":");
        return parse_after_designator(in, at);
    }
    const sly_token *const opening = sly_advance(in);
    if (whole->type->kind != SLY_C_ARRAY)
        sly_refuse(in->arena, opening, "%s has no elements", sly_spell_type(in->arena, whole->type));
    const sley_index first = parse_element_number(in, whole->type);
    const sley_index last = sly_accept(in, "...") ? parse_element_number(in, whole->type) : first;
    sly_expect(in, "]");
    sly_initializer *part = parse_after_designator(in, (cursor){whole, first});
    if (last > first && !sly_is_constant_initializer(part, true))
        sly_refuse(in->arena, opening, "a range of elements takes a constant in device code: use a loop");
    for (sley_index k = first + 1; k <= last; k++) {
        in->at.token = sly_after(opening);
        part = parse_after_designator(in, (cursor){whole, k});
    }
    return part;
}

static bool starts_designator(const sly_parser *in)
{
    return sly_sees(in, ".") || sly_sees(in, "[") ||
           (sly_is_identifier(in->at.token) && sly_is(in->at.token->next, ":"));
}

/* Values beyond the last part are dropped, as the host does with a warning. */
static void parse_list(sly_parser *in, sly_initializer *root)
{
    for (cursor at = {root, 0}; !sly_sees(in, "}");) {
        while (at.whole != root && at.position >= part_count(at.whole->type))
            at = after(at.whole);
        const sly_initializer *filled = NULL;
        if (starts_designator(in))
            filled = parse_designated(in, root);
        else if (at.position < part_count(at.whole->type))
            filled = parse_item(in, at, false);
        else
            sly_skip_item(in);
        if (filled)
            at = filled == root ? (cursor){root, part_count(root->type)} : after(filled);
        if (!sly_accept(in, ","))
            break;
    }
}

/* braced = "{" ((designated | item) ("," (designated | item))* ","?)? "}" */
static void parse_braced(sly_parser *in, sly_initializer *root)
{
    const sly_token *const opening = sly_expect(in, "{");
    root->value = NULL;
    root->parts = (sly_list){0};
    if (has_parts(root->type))
        parse_list(in, root);
    else if (sly_sees(in, "{"))
        parse_braced(in, root);
    else
        set_value(in, root, sly_sees(in, "}") ? sly_long(in->arena, opening, 0) : sly_parse_assignment(in));
    sly_accept(in, ",");
    sly_expect(in, "}");
}

/* initializer = braced | assignment */
sly_initializer *sly_parse_initializer(sly_parser *in, const sly_ctype **type)
{
    const sly_token *const first = in->at.token;
    sly_initializer *const root = new_initializer(in, *type);
    if ((*type)->kind != SLY_C_ARRAY)
        sly_complete(in, first, *type);
    if (sly_sees(in, "{"))
        parse_braced(in, root);
    else
        set_value(in, root, sly_parse_assignment(in));
    if ((*type)->kind == SLY_C_ARRAY && (*type)->length < 0)
        root->type = *type = sly_derive(in->arena, first, SLY_C_ARRAY, (*type)->base, root->parts.count);
    return root;
}

sly_initializer *sly_initializer_of(sly_parser *in, const sly_ctype *type, sly_expr *value)
{
    sly_initializer *const root = new_initializer(in, type);
    if (value)
        set_value(in, root, value);
    else if (!sly_is_aggregate(type))
        set_value(in, root, sly_long(in->arena, in->at.token, 0));
    return root;
}
