#include "compile/rewrite/lower.h"

#include "base/util.h"
#include "compile/preprocess/macro.h"
#include "compile/rewrite/declarator.h"

enum { MOST_ITEMS = 5 };

/* kind(items...). Each item runs up to the token before the next. */
typedef struct parameter {
    sly_token *kind, *items[MOST_ITEMS + 1];
    int count;
} parameter;

typedef struct lowering {
    sly_pass *pass;
    const sley_kernel_ *kernel;
    const sly_token *place; /* of the text that is being added */
    sly_tokens before, head,
        start; /* the declarations before the body's function, its parameters, its first statements */
    int position, shared_count;
} lowering;

static void add(const lowering *out, sly_tokens *list, const char *text)
{
    for (sly_token *token = sly_expand(out->pass, sly_lex(out->pass, text, out->place->file)), *next; token;
         token = next) {
        next = token->next;
        token->line = out->place->line;
        sly_append(list, token);
    }
}

#define ADD(out, list, ...) add(out, &(out)->list, sly_pass_format((out)->pass, __VA_ARGS__))

static void add_item(const lowering *out, sly_tokens *list, const parameter *from, int item)
{
    for (const sly_token *token = from->items[item]; token->next != from->items[item + 1]; token = token->next)
        sly_append_copy(out->pass, list, token);
}

static _Noreturn void refuse_mismatch(const lowering *out)
{
    sly_refuse(out->pass, out->place, "the kernel's parameters are not those that the host compiler saw");
}

static parameter read_list(const lowering *out, sly_token *opening)
{
    parameter read = {NULL, {opening->next}, 0};
    if (!sly_is(opening, "("))
        refuse_mismatch(out);
    for (sly_token *end = opening; !sly_is(end, ")"); read.items[++read.count] = end->next)
        if (read.count == MOST_ITEMS || (end = sly_end_of_item(out->pass, end->next)) == read.items[read.count])
            refuse_mismatch(out);
    return read;
}

/* Takes the host's next parameter, and names its type. */
static const sley_parameter_ *add_type(lowering *out, const parameter *given, const char *spelling)
{
    const int k = out->position++;
    if (k >= out->kernel->parameter_count)
        refuse_mismatch(out);
    const sley_parameter_ *const host = &out->kernel->parameters[k];
    ADD(out, before, "typedef %s", spelling);
    if (given)
        add_item(out, &out->before, given, 0);
    ADD(out, before,
        "sley_type_%d; sley_native_static_assert(sizeof(sley_type_%d) == %u && sley_native_alignof(sley_type_%d) == "
        "%d, "
        "\"the type of parameter %s has another size or alignment on the host\");",
        k, k, host->type.size, k, host->type.alignment, host->name);
    return host;
}

static const char *extreme_of(sley_type type, bool is_most)
{
    const bool is_real = type.scalar == SLEY_FLOAT32 || type.scalar == SLEY_FLOAT64;
    const bool is_signed =
        type.scalar == SLEY_INT8 || type.scalar == SLEY_INT16 || type.scalar == SLEY_INT32 || type.scalar == SLEY_INT64;
    if (is_real)
        return is_most ? "1.0F / 0.0F" : "-1.0F / 0.0F";
    if (is_signed)
        return is_most ? "~0UL >> (65 - 8 * sizeof sley_a)" : "1UL << (8 * sizeof sley_a - 1)";
    return is_most ? "~0UL" : "0";
}

static void add_reduction(lowering *out, const parameter *given, const sley_parameter_ *host)
{
    const int k = out->position - 1;
    const bool is_own = sly_is(given->kind, "reduction"), is_minimum = sly_is(given->kind, "minimum");
    const char *const type = sly_pass_format(out->pass, "sley_type_%d", k);
    if (given->count != (is_own ? 4 : 2))
        refuse_mismatch(out);
    ADD(out, before, "sley_inline %s sley_combine_%d(%s sley_a, %s sley_b) { return", type, k, type, type);
    if (is_own)
        add_item(out, &out->before, given, 1);
    ADD(out, before, "%s; }",
        is_own ? "(sley_a, sley_b)"
        : !sly_is(given->kind, "sum")
            ? sly_pass_format(out->pass, "sley_b %c sley_a || sley_b != sley_b ? sley_b : sley_a",
                              is_minimum ? '<' : '>')
        : host->type.lanes > 1 ? "sley_vadd(sley_a, sley_b)"
                               : "sley_a + sley_b");
    ADD(out, before, "sley_inline %s sley_identity_%d(void) { %s sley_a = {0};", type, k, type);
    if (is_own) {
        ADD(out, before, "%s", "sley_a =");
        add_item(out, &out->before, given, 2);
    } else if (!sly_is(given->kind, "sum")) {
        ADD(out, before, "sley_a = %s", extreme_of(host->type, is_minimum));
    }
    ADD(out, before,
        "; return sley_a; } sley_inline %s sley_combine_of_%s(%s sley_a, %s sley_b) { return sley_combine_%d(sley_a, "
        "sley_b); }",
        type, host->name, type, type, k);
    ADD(out, head, ", %s *sley_total_of_%s", type, host->name);
}

static void add_log(lowering *out, const sley_parameter_ *entries)
{
    const int k = out->position - 1;
    add_type(out, NULL, "long");
    ADD(out, before,
        "sley_inline bool sley_push_to_%s(sley_inout(sley_type_%d, 1) sley_all, sley_inout(long, 0) sley_pushes, "
        "sley_type_%d sley_one) { const unsigned long sley_slot = sley_atomic_add(&sley_at(sley_pushes), 1L);"
        "if (sley_slot >= (unsigned long)sley_size(sley_all, 0)) return 0; sley_at(sley_all, sley_slot) = sley_one; "
        "return 1; }",
        entries->name, k, k);
    ADD(out, head, ", sley_inout(long, 0) sley_count_of_%s", entries->name);
}

static void add_sizes(lowering *out, sly_tokens *list, const parameter *given)
{
    for (int item = 2; item < given->count; item++) {
        add(out, list, "[");
        add_item(out, list, given, item);
        add(out, list, "]");
    }
}

static void add_own(lowering *out, const parameter *given)
{
    add_item(out, &out->start, given, 0);
    ADD(out, start, "sley_own_%s", given->items[1]->word->text);
    add_sizes(out, &out->start, given);
    ADD(out, start, "%s", "= {0};");
}

static void add_shared(lowering *out, const parameter *given)
{
    ADD(out, before, "%s", "typedef");
    add_item(out, &out->before, given, 0);
    ADD(out, before, "sley_shared_%d", out->shared_count);
    add_sizes(out, &out->before, given);
    ADD(out, before, "%s", ";");
    ADD(out, head, ", sley_shared sley_shared_%d", out->shared_count++);
    add_item(out, &out->head, given, 1);
}

static void add_parameter(lowering *out, const parameter *given)
{
    const sley_parameter_ *const host = add_type(out, given, "");
    const int k = out->position - 1;
    if (host->use == SLEY_USE_REDUCTION_) {
        add_reduction(out, given, host);
        return;
    }
    if (host->use == SLEY_USE_VALUE_)
        ADD(out, head, ", sley_type_%d", k);
    else if (host->record)
        ADD(out, head, ", sley_%s%s(sley_type_%d)", host->use == SLEY_USE_IN_ ? "const_" : "",
            host->is_each ? "ref" : "records", k);
    else
        ADD(out, head, ", sley_%s(sley_type_%d, %d)", host->use == SLEY_USE_IN_ ? "in" : "inout", k, host->rank);
    add_item(out, &out->head, given, given->count - 1);
    if (sly_is(given->kind, "log"))
        add_log(out, host);
}

/* What sley_position and sley_inside need. */
static void add_tile(lowering *out, const parameter *indices)
{
    const int *const tile = out->kernel->tile, missing = 3 - out->kernel->rank;
    add_type(out, NULL, "sley_window_");
    ADD(out, head, "%s", ", const sley_window_ sley_window");
    ADD(out, start,
        "const int sley_in_tile[] = {%d ? sley_thread_y / %d : 0, %d ? sley_thread_y %% %d : sley_thread_y, "
        "sley_thread_x};",
        tile[0] > 1, tile[1], tile[0] > 1, tile[1]);
    for (int pass = 0; pass < 2; pass++) {
        ADD(out, start, "const sley_index sley_tile_%s[] = {", pass ? "inside" : "first");
        for (int axis = 0; axis < 3; axis++) {
            ADD(out, start, pass ? "sley_window.size[%d] - %d *" : "sley_window.origin[%d] + %d *", axis, tile[axis]);
            if (axis >= missing)
                add_item(out, &out->start, indices, axis - missing);
            ADD(out, start, "%s", axis >= missing ? "," : "0,");
        }
        ADD(out, start, "%s", "};");
    }
}

/* Shared arrays go last, after all that the caller passes. */
static void add_parameters(lowering *out, sly_token *comma)
{
    for (int pass = 0; pass < 2; pass++) {
        for (sly_token *at = comma; sly_is(at, ","); at = sly_closing(out->pass, at->next->next)->next) {
            out->place = at->next;
            parameter given = read_list(out, at->next->next);
            given.kind = at->next;
            if (given.count < 2)
                refuse_mismatch(out);
            if (sly_is(given.kind, "shared") == (pass == 1))
                (pass == 1 ? add_shared : sly_is(given.kind, "own") ? add_own : add_parameter)(out, &given);
        }
    }
    if (out->position != out->kernel->parameter_count)
        refuse_mismatch(out);
}

/* CUDA passes 32,764 bytes to a kernel, and the views' sizes and strides may take 6 KiB of them. */
static void limit_values(const lowering *out)
{
    enum { MAX_KIBIBYTES = 24 };
    sley_index bytes = 0;
    for (int k = out->kernel->tile[0] > 0; k < out->kernel->parameter_count; k++)
        if (out->kernel->parameters[k].use == SLEY_USE_VALUE_)
            bytes += out->kernel->parameters[k].type.size;
    if (bytes > MAX_KIBIBYTES * SLY_KIB)
        sly_refuse(out->pass, out->place,
                   "the kernel's values have %ld bytes in all, and the limit on a GPU is %d KiB: pass an array", bytes,
                   MAX_KIBIBYTES);
}

/* CUDA's limit, for every GPU. As in device/entry.h, arrays are aligned to 16 bytes, and reductions share 128 slots. */
static void limit_shared_memory(lowering *out)
{
    sley_index largest = 0;
    for (int k = 0; k < out->kernel->parameter_count; k++)
        if (out->kernel->parameters[k].use == SLEY_USE_REDUCTION_)
            largest = sly_max(largest, out->kernel->parameters[k].type.size);
    ADD(out, before, "sley_native_static_assert(%ld", 128 * largest);
    for (int k = 0; k < out->shared_count; k++)
        ADD(out, before, "+ (sizeof(sley_shared_%d) + 15) / 16 * 16", k);
    ADD(out, before, "<= 48 * 1024, \"the shared arrays of a tile%s pass the limit of 48 KiB\");",
        largest ? ", with 128 values of its largest reduction," : "");
}

static const sly_declaration *find_kernel(sly_pass *pass, const char *name)
{
    const sly_binding *binding = sly_word_of(pass, name, strlen(name))->bindings;
    while (binding && binding->declaration->kind != SLY_KERNEL)
        binding = binding->next;
    if (!binding)
        sly_refuse(pass, NULL,
                   "the kernel is not in device code: put it inside SLEY_CODE( ), or in a header that has SLEY_SOURCE");
    return binding->declaration;
}

sly_declaration *sly_lower_kernel(sly_pass *pass, sly_outline *outline, const sley_kernel_ *kernel, int *shared_count)
{
    sly_token *const marker = find_kernel(pass, kernel->name)->first, *const comma = marker->next->next->next;
    sly_token *const body = sly_closing(pass, marker->next)->next;
    lowering out = {pass, kernel, .place = marker};
    if (!sly_is(comma, ",") || !sly_is(comma->next, "(") || sly_is(marker, "SLEY_TILE_KERNEL") != (kernel->tile[0] > 0))
        refuse_mismatch(&out);

    sly_token *rest = sly_closing(pass, comma->next)->next;
    add(&out, &out.head, "sley_inline void sley_body(");
    for (const sly_token *token = comma->next->next; token->next != rest; token = token->next) {
        add(&out, &out.head, sly_is_name(token) ? "sley_index" : "");
        sly_append_copy(pass, &out.head, token);
    }
    if (kernel->tile[0] > 0) {
        const parameter indices = read_list(&out, comma->next);
        if (indices.count != kernel->rank || !sly_is(rest, ","))
            refuse_mismatch(&out);
        add_tile(&out, &indices);
        rest = sly_end_of_item(pass, rest->next);
    }
    add_parameters(&out, rest);
    out.place = marker;
    limit_values(&out);
    if (out.shared_count > 0)
        limit_shared_memory(&out);

    out.place = body;
    add(&out, &out.head, ") {");
    if (!out.before.last || !out.head.last)
        refuse_mismatch(&out);
    out.before.last->next = out.head.first;
    out.head.last->next = out.start.first ? out.start.first : body->next;
    if (out.start.last)
        out.start.last->next = body->next;
    sly_declaration *const last_of_program = outline->last;
    sly_add_declarations(pass, outline, out.before.first, false);
    if (outline->last->kind != SLY_FUNCTION)
        sly_refuse_syntax(pass, marker);
    *shared_count = out.shared_count;
    return last_of_program->next;
}
