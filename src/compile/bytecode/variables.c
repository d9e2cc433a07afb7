/* The homes of variables and tables. */
#include "base/util.h"
#include "compile/bytecode/encoder.h"
#include "compile/tree/image.h"

/* Compilers align arrays well, and a program that casts one may depend on it. */
enum { LEAST_ALIGNMENT = 16 };

sley_scalar sly_scalar_for(const sly_ctype *type)
{
    if (type->kind == SLY_C_BOOL)
        return SLEY_BOOL;
    if (sly_is_integer(type))
        return (sley_scalar)(SLEY_INT8 + 2 * sly_log2(type->size) + !type->is_signed);
    if (sly_is_floating(type))
        return type->kind == SLY_C_FLOAT ? SLEY_FLOAT32 : SLEY_FLOAT64;
    return sly_is_pointer(type) || sly_is_handle(type) ? SLEY_UINT64 : SLEY_STRUCT;
}

static sly_code_variable *add_variable(sly_encoder *out, const char *name, const sly_ctype *type, sly_home home)
{
    sly_bytecode *const code = out->code;
    sly_code_variable *const variable = SLY_NEW(out->arena, sly_code_variable);
    *variable = (sly_code_variable){.name = sly_keep_text(out, name),
                                    .number = code->variables.count,
                                    .routine = code->routines.count - 1,
                                    .home = home,
                                    .scalar = sly_scalar_for(type),
                                    .size = sly_size_of(type),
                                    .element_size = sly_max(1, sly_size_of(sly_innermost(type)))};
    sly_add_item(out->arena, &code->variables, variable);
    if (code->variables.count >= 1 << SLY_VARIABLE_BITS)
        sly_refuse(out->arena, NULL, "the kernel has too many variables to interpret");
    return variable;
}

/* A gap follows each, so that an address one past its end is in no other. */
static void place_in_memory(sly_encoder *out, sly_code_variable *variable, sley_index alignment)
{
    static const sley_index most_bytes = (sley_index)1 << 26;
    variable->offset = sly_round_up(out->code->private_bytes, sly_max(alignment, LEAST_ALIGNMENT));
    out->code->private_bytes = sly_round_up(variable->offset + variable->size + 1, LEAST_ALIGNMENT);
    out->code->private_alignment = (int)sly_max(out->code->private_alignment, sly_max(alignment, LEAST_ALIGNMENT));
    if (out->code->private_bytes > most_bytes)
        sly_refuse(out->arena, NULL, "the kernel's variables are too large to interpret");
}

sly_code_variable *sly_new_temporary(sly_encoder *out, const sly_ctype *type)
{
    sly_code_variable *const variable = add_variable(out, "result", type, SLY_HOME_PRIVATE);
    place_in_memory(out, variable, sly_alignment_of(type));
    return variable;
}

/* The tables are the first variables, in the module's order. */
static sly_code_variable *table_for(const sly_encoder *out, const sly_object *table)
{
    int k = 0;
    while (k < out->module->tables.count && out->module->tables.items[k] != table)
        k++;
    sly_step(out->arena, (size_t)k / 8);
    if (k == out->module->tables.count)
        sly_refuse(out->arena, NULL, "%s is no table of this kernel", table->name);
    return out->code->variables.items[k];
}

void sly_encode_tables(sly_encoder *out)
{
    for (int k = 0; k < out->module->tables.count; k++) {
        const sly_object *const table = out->module->tables.items[k];
        sly_code_variable *const variable = add_variable(out, table->name, table->type, SLY_HOME_TABLE);
        const size_t alignment = (size_t)sly_max(sly_max(table->alignment, sly_alignment_of(table->type)), 1);
        unsigned char *const room = sly_allocate_in(out->arena, (size_t)variable->size + alignment);
        variable->bytes = room + -(uintptr_t)room % alignment;
        memcpy(variable->bytes, table->bytes, (size_t)variable->size);
        for (int n = 0; n < table->relocations.count; n++) {
            const sly_relocation *const pointer = table->relocations.items[n];
            const uintptr_t address = (uintptr_t)table_for(out, pointer->target)->bytes + (uintptr_t)pointer->addend;
            memcpy(variable->bytes + pointer->offset, &address, sizeof address);
        }
    }
}

sly_code_variable *sly_variable_for(sly_encoder *out, const sly_object *object)
{
    if (object->is_static)
        return table_for(out, object);
    if (out->variables[object->number])
        return out->variables[object->number];

    sly_home home = object->is_addressed || sly_is_aggregate(object->type) ? SLY_HOME_PRIVATE : SLY_HOME_REGISTER;
    if (object->space == SLY_IN_SHARED)
        home = SLY_HOME_SHARED;
    sly_code_variable *const variable = add_variable(out, object->name, object->type, home);
    if (home == SLY_HOME_REGISTER)
        variable->offset = out->code->registers++;
    else
        place_in_memory(out, variable, sly_max(object->alignment, sly_alignment_of(object->type)));
    variable->is_seen_by_a_loop = out->function->has_parallel_loop &&
                                  (home == SLY_HOME_PRIVATE || (home == SLY_HOME_REGISTER && object->is_reassigned));
    return out->variables[object->number] = variable;
}
