/* The built-in functions, but for math.c's. */
#include "compile/vector/generator.h"

enum { MOST_MOVED_PARTS = 256, MOST_ARGUMENTS = 4 };

/* Of what a pointer pointed to before it became a void pointer. */
static int alignment_behind(const sly_expr *pointer)
{
    while (pointer->kind == SLY_EXPR_CONVERT && sly_is_pointer(pointer->operands[0]->type))
        pointer = pointer->operands[0];
    const sly_ctype *const base = pointer->type->base;
    return base->kind == SLY_C_VOID || sly_size_of(base) == 0 ? 1 : (int)sly_min(sly_natural_alignment(base), 8);
}

/* memcpy and memset go by integers as wide as the things that they move. */
static const sly_value *move_bytes(sly_generator *gen, const sly_expr *call, const sly_value *const *arguments)
{
    const bool copies = call->builtin->kind == SLY_BUILTIN_COPY;
    SLY_ASSUME(call->count == 3 && arguments[2]);
    const int64_t bytes = arguments[2]->constant;
    int size = (int)sly_max(alignment_behind(call->operands[0]), copies ? alignment_behind(call->operands[1]) : 1);
    while (bytes % size != 0)
        size /= 2;
    if (arguments[2]->shape != SLY_KNOWN || bytes < 0 || bytes / size > MOST_MOVED_PARTS)
        sly_give_up(gen, "it copies or fills a long run of bytes, or one of unknown length");
    const sly_number type = SLY_UNSIGNED(size);
    const sly_value *part = NULL;
    if (!copies)
        part = sly_operate_with(gen, SLY_OP_MULTIPLY,
                                sly_as_number(gen, sly_as_number(gen, arguments[1], SLY_UNSIGNED(1)), type),
                                0x0101010101010101);
    for (int64_t offset = 0; offset < bytes; offset += size) {
        if (copies)
            part = sly_read_number(gen, sly_add_bytes(gen, arguments[1], offset), type);
        sly_write_number(gen, sly_add_bytes(gen, arguments[0], offset), part);
    }
    return arguments[0];
}

static const sly_value *call_atomic(sly_generator *gen, const sly_expr *call, const sly_value *const *arguments)
{
    enum { INSTRUCTIONS = 20 };
    const char *const name = call->builtin->name + strlen("sley_");
    const sly_number type = sly_number_of(call->type);
    if (gen->lanes > 1 && gen->loop_depth > 0 && (strstr(name, "load") || strstr(name, "exchange")))
        sly_give_up(gen, "a loop with this atomic operation could wait for another lane");
    sly_require_lanes(gen);
    const char *text =
        SLY_TEXT(gen, "%s%s(%s", name, type.is_real && strstr(name, "add") ? "_real" : "", sly_type_name(type));
    for (int k = 0; k < call->count; k++)
        text = SLY_TEXT(gen, "%s, %s", text, sly_one_lane(gen, arguments[k]));
    gen->now.tally.scalar_cost += INSTRUCTIONS * gen->weight * gen->lanes;
    sly_forget_memory(gen);
    sly_add_note(gen, "an atomic operation is done lane by lane");
    return sly_by_lane(gen, type, SLY_TEXT(gen, "%s)", text), INSTRUCTIONS);
}

static const sly_value *call_with_arguments(sly_generator *gen, const sly_expr *call)
{
    const sly_value *arguments[MOST_ARGUMENTS] = {0};
    for (int k = 0; k < call->count; k++)
        arguments[k] = sly_run_expression(gen, call->operands[k]);
    if (call->builtin->kind == SLY_BUILTIN_PURE)
        return sly_call_math(gen, call, arguments);
    return call->builtin->kind == SLY_BUILTIN_ATOMIC ? call_atomic(gen, call, arguments)
                                                     : move_bytes(gen, call, arguments);
}

const sly_value *sly_call_builtin(sly_generator *gen, const sly_expr *call)
{
    switch (call->builtin->kind) {
    case SLY_BUILTIN_ROW:
    case SLY_BUILTIN_NARROW:
    case SLY_BUILTIN_SIZE:
    case SLY_BUILTIN_RECORD:
    case SLY_BUILTIN_NESTED:
        return sly_evaluate_on_handle(gen, call);
    case SLY_BUILTIN_THREAD:
        return sly_as_number(gen, gen->thread[call->operands[0]->integer], SLY_I32);
    case SLY_BUILTIN_POSITION:
    case SLY_BUILTIN_INSIDE:
        return sly_run_expression(gen, call->operands[call->count - 1]);
    case SLY_BUILTIN_BARRIER:
        return NULL;
    case SLY_BUILTIN_ASSERT:
    case SLY_BUILTIN_REQUIRE:
        return sly_check_assertion(gen, call);
    case SLY_BUILTIN_STOPPED: /* C's assert does not return if it fails */
    case SLY_BUILTIN_RESUME:
        return sly_known(gen, SLY_I32, 0);
    case SLY_BUILTIN_COPY:
    case SLY_BUILTIN_FILL:
    case SLY_BUILTIN_ATOMIC:
    case SLY_BUILTIN_PURE:
        return call_with_arguments(gen, call);
    default:
        sly_give_up(gen, "it prints");
    }
}
