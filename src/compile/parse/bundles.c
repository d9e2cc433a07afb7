/* SLEY_BUNDLE. In device code a bundle is a struct of const members: values, views, pointers, records and bundles. */
#include "compile/parse/parser.h"

const sly_ctype *sly_parse_bundle_name(sly_parser *in)
{
    const sly_token *const name = sly_expect_identifier(in);
    const sly_symbol *const symbol = sly_look_up(in, name->spelling, SLY_TAGS);
    if (!symbol || !sly_is_bundle(symbol->type))
        sly_refuse(in->arena, name, "%s is no SLEY_BUNDLE of device code. " SLY_WHAT_A_GPU_SEES, name->spelling->text);
    return sly_complete(in, name, symbol->type);
}

const sly_ctype *sly_parse_argument_type(sly_parser *in, const sly_token *kind)
{
    if (sly_is(kind, "bundle"))
        return sly_parse_bundle_name(in);
    const sly_ctype *const given = sly_complete(in, kind, sly_parse_type_name(in));
    const sly_ctype *const type = sly_qualified(in->arena, given, sly_is_among(kind, "in records_in") ? SLY_CONST : 0);
    if (sly_is(kind, "value"))
        return type;
    if (sly_is(kind, "pointer"))
        return sly_derive(in->arena, kind, SLY_C_POINTER, type, 0);
    if (sly_is_among(kind, "records records_in"))
        return sly_handle_of_records(in, kind, SLY_C_RECORDS, type);
    sly_expect(in, ",");
    return sly_view_type(in, kind, type, (sley_index)sly_parse_constant(in)->integer);
}

/* member = kind "(" argument-type "," identifier ")" */
static sly_member *parse_member(sly_parser *in)
{
    const sly_token *const kind = sly_expect_identifier(in);
    if (!sly_is_among(kind, SLY_ARGUMENT_KINDS))
        sly_refuse(in->arena, kind, "a bundle holds values, views, pointers, records and bundles, and no %s",
                   kind->spelling->text);
    sly_expect(in, "(");
    sly_member *const member = SLY_NEW(in->arena, sly_member);
    member->type = sly_qualified(in->arena, sly_parse_argument_type(in, kind), SLY_CONST);
    sly_expect(in, ",");
    member->where = sly_expect_identifier(in);
    member->name = member->where->spelling->text;
    sly_expect(in, ")");
    return member;
}

/* bundle = "SLEY_BUNDLE" "(" identifier ("," member)+ ")" */
void sly_parse_bundle_members(sly_parser *in, sly_tag *tag)
{
    sly_advance(in);
    sly_expect(in, "(");
    sly_expect_identifier(in);
    while (sly_accept(in, ",")) {
        sly_member *const member = parse_member(in);
        tag->leaf_count += sly_leaf_count(member->type);
        if (tag->leaf_count > SLEY_MAX_PARAMETERS_)
            sly_refuse(in->arena, member->where, "a bundle has at most %d members, with those of the bundles in it",
                       SLEY_MAX_PARAMETERS_);
        sly_add_item(in->arena, &tag->members, member);
    }
    sly_expect(in, ")");
    sly_lay_out(in->arena, tag, 0, 0);
}
