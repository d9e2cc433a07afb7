/* Static constants. Only those that are read at a place that is no constant are printed. */
#include "compile/tree/image.h"
#include "compile/vector/generator.h"

enum { MOST_TABLE_KIB = 512 };

static sly_local *local_for_table(sly_generator *gen, const sly_object *table)
{
    sly_local *local = NULL;
    for (int k = 0; !local && k < gen->tables.count; k++)
        if (((const sly_local *)gen->tables.items[k])->object == table)
            local = gen->tables.items[k];
    if (!local) {
        local = SLY_NEW(gen->arena, sly_local);
        *local =
            (sly_local){table, table->type, sly_storage_for(gen, table, SLY_BORROWED), .first_slot = gen->tables.count};
        sly_add_item(gen->arena, &gen->tables, local);
    }
    return local;
}

/* A table's `first_slot` is its number, and it has `copies` once the code needs its bytes. */
static void keep_table(sly_generator *gen, sly_local *table)
{
    const sly_list *const pointers = &table->object->relocations;
    if (table->copies > 0)
        return;
    if (sly_size_of(table->type) > MOST_TABLE_KIB * SLY_KIB)
        sly_give_up(gen, "a table is too large to compile quickly");
    table->copies = 1;
    for (int k = 0; k < pointers->count; k++)
        keep_table(gen, local_for_table(gen, ((const sly_relocation *)pointers->items[k])->target));
}

const sly_value *sly_address_of_table(sly_generator *gen, sly_local *table)
{
    keep_table(gen, table);
    return sly_new_uniform(gen, SLY_I64, sly_limits_of(SLY_I64), SLY_TEXT(gen, "(i64)table%d", table->first_slot));
}

const sly_value *sly_pointer_to_table(sly_generator *gen, const sly_object *table)
{
    sly_local *const local = local_for_table(gen, table);
    return local->storage == SLY_BORROWED ? sly_pointer_to(gen, local) : sly_address_of_table(gen, local);
}

static int number_of_table(const sly_generator *gen, const sly_object *table)
{
    int k = 0;
    while (((const sly_local *)gen->tables.items[k])->object != table)
        k++;
    return k;
}

/* The pointers in a table are set as the code is loaded. */
static void print_relocations(const sly_generator *gen, sly_text *source, const sly_local *table)
{
    sly_text_format(source, "__attribute__((constructor)) static void link_table%d(void)\n{\n", table->first_slot);
    for (int k = 0; k < table->object->relocations.count; k++) {
        const sly_relocation *const pointer = table->object->relocations.items[k];
        sly_text_format(source, "    at(i64, table%d + %jd) = (i64)table%d + %jd;\n", table->first_slot,
                        pointer->offset, number_of_table(gen, pointer->target), pointer->addend);
    }
    sly_text_add(source, "}\n");
}

void sly_print_tables(const sly_generator *gen, sly_text *source)
{
    for (int k = 0; k < gen->tables.count; k++) {
        const sly_local *const table = gen->tables.items[k];
        if (table->copies == 0)
            continue;
        sly_text_format(source, "static %s_Alignas(%d) u8 table%d[] = \"",
                        table->object->relocations.count > 0 ? "" : "const ",
                        (int)sly_max(sly_max(table->object->alignment, sly_alignment_of(table->type)), 64), k);
        for (sley_index byte = 0; byte < sly_size_of(table->type); byte++)
            sly_text_format(source, "%s\\%o", byte % 32 == 0 ? "\"\n    \"" : "", table->object->bytes[byte]);
        sly_text_add(source, "\";\n");
    }
    for (int k = 0; k < gen->tables.count; k++) {
        const sly_local *const table = gen->tables.items[k];
        if (table->copies > 0 && table->object->relocations.count > 0)
            print_relocations(gen, source, table);
    }
}
