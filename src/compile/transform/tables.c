/* OpenCL promises only 64 KiB of constant memory, and compilers are slow to read long lists of numbers. */
#include "base/util.h"
#include "compile/transform/lower.h"

enum { MOST_CONSTANT_BYTES = 48 << 10, TABLE_ALIGNMENT = 256 };

static bool must_be_constant(const sly_object *table)
{
    return table->is_string || table->is_pointed_to || table->relocations.count > 0;
}

void sly_place_tables(sly_module *module)
{
    sley_index constant = 0;
    for (int k = 0; k < module->tables.count; k++)
        if (must_be_constant(module->tables.items[k]))
            constant += sly_size_of(((const sly_object *)module->tables.items[k])->type);

    /* The small ones first, as compilers can fold what is read from those. */
    for (int pass = 0; pass < 2; pass++) {
        for (int k = 0; k < module->tables.count; k++) {
            sly_object *const table = module->tables.items[k];
            const sley_index size = sly_size_of(table->type);
            if (must_be_constant(table) || (size > SLY_KIB) != (pass == 1))
                continue;
            if (constant + size <= MOST_CONSTANT_BYTES) {
                constant += size;
            } else {
                table->space = SLY_IN_GLOBAL;
                table->buffer_offset = module->buffer_size;
                module->buffer_size += sly_round_up(size, TABLE_ALIGNMENT);
            }
        }
    }
}
