#include "compile/print/variant.h"

#include "base/util.h"
#include "compile/embedded.h"
#include "compile/fused_kernel.h"
#include "compile/print/group_code.h"

static bool has(uint64_t mask, int parameter)
{
    return mask >> parameter & 1;
}

static int slots_before(const sley_kernel_ *kernel, const sly_variant *variant, int parameter)
{
    int count =
        SLY_FIXED_SLOTS + 2 * (kernel->rank - 1) + 2 * kernel->rank * variant->has_interior + variant->has_teams;
    for (int k = 0; k < parameter; k++)
        count += 2 * kernel->parameters[k].rank + 3 * has(variant->blocked, k);
    return count;
}

int sly_first_received_slot(const sley_kernel_ *kernel, const sly_variant *variant)
{
    return slots_before(kernel, variant, kernel->parameter_count);
}

int sly_slot_count(const sley_kernel_ *kernel, const sly_variant *variant)
{
    return sly_first_received_slot(kernel, variant) +
           (variant->received ? 2 + __builtin_popcountll(variant->received) : 0);
}

bool sly_finishes_totals(const sley_kernel_ *kernel, const sly_dialect *dialect)
{
    if (kernel->totals_size == 0 || dialect->language != SLY_CUDA || dialect->checks_bounds)
        return false;
    sley_index words = 0;
    for (int k = 0; k < kernel->parameter_count; k++)
        if (kernel->parameters[k].use == SLEY_USE_REDUCTION_)
            words += sly_divide_up(kernel->parameters[k].type.size, 4);
    return words <= SLY_MOST_PUBLISHED_WORDS;
}

static void define_cuda_parameters(sly_text *source, const sley_kernel_ *kernel, const sly_variant *variant)
{
    sly_text_format(source, "struct sley_pack { sley_offset slots[%d]; };\n", sly_slot_count(kernel, variant));
    sly_text_add(source, "#define SLEY_UNPACK_PARAMETERS const sley_offset *const slots = pack.slots;\n"
                         "#define SLEY_KERNEL_PARAMETERS const SLEY_READ_IN_PLACE sley_pack pack");
    for (int k = 0; k < kernel->parameter_count; k++) {
        const int use = kernel->parameters[k].use;
        const char *const pointer = has(variant->unrestricted, k) ? "*" : "*__restrict__ ";
        sly_text_format(source, ", sley_type_%d %s%ssley_argument_%d", k, use == SLEY_USE_IN_ ? "const " : "",
                        use == SLEY_USE_VALUE_ ? "" : pointer, k);
    }
}

/* The elements of one wide access. */
static int width_of(const sley_kernel_ *kernel, const sly_variant *variant, int parameter)
{
    const sly_fused_pass *const pass = sly_fused_pass_of(kernel);
    if (!has(variant->aligned, parameter))
        return 1;
    return sly_access_width(&kernel->parameters[parameter], pass ? pass->width : variant->per_thread,
                            sly_row_length(variant, parameter));
}

/* A value travels as plain numbers, since a parameter may not hold a bool. The mask on a view's offset changes nothing,
 * but shows the compiler the alignment. */
static void define_unpacking(sly_text *source, const sley_kernel_ *kernel, const sly_variant *variant)
{
    sly_text_format(source, "#define SLEY_UNPACK_PARAMETERS %s const sley_offset *const slots = pack.slots;",
                    variant->indirect ? "const sley_pack pack = *packed;" : "");
    for (int k = 0; k < kernel->parameter_count; k++) {
        const sley_parameter_ *const parameter = &kernel->parameters[k];
        if (parameter->use == SLEY_USE_VALUE_)
            sly_text_format(
                source,
                " \\\n    const union { sley_packed_%d packed; sley_type_%d value; } unpacked_%d = {pack.packed_%d};"
                " const sley_type_%d sley_argument_%d = unpacked_%d.value;",
                k, k, k, k, k, k, k);
        else
            sly_text_format(source,
                            " \\\n    sley_global char *const sley_argument_%d = (sley_global char *)sley_buffer_%d + "
                            "(pack.packed_%d.at[0] & -%d);",
                            k, k, k,
                            width_of(kernel, variant, k) > 1 ? width_of(kernel, variant, k) * (int)parameter->type.size
                                                             : 1);
    }
    sly_text_add(source, "\n");
}

static void define_pack(sly_text *source, const sley_kernel_ *kernel, const sly_variant *variant)
{
    define_unpacking(source, kernel, variant);
    for (int k = 0; k < kernel->parameter_count; k++)
        sly_text_format(source, "typedef struct { long at[%zu]; } sley_packed_%d;\n",
                        sly_packed_size(&kernel->parameters[k]) / 8, k);
    sly_text_format(source, "typedef struct { sley_offset slots[%d];", sly_slot_count(kernel, variant));
    for (int k = 0; k < kernel->parameter_count; k++)
        sly_text_format(source, " sley_packed_%d packed_%d;", k, k);
    sly_text_add(source, " } sley_pack;\n");
}

static void define_opencl_parameters(sly_text *source, const sley_kernel_ *kernel, const sly_variant *variant)
{
    define_pack(source, kernel, variant);
    sly_text_format(source, "#define SLEY_KERNEL_PARAMETERS %s",
                    variant->indirect ? "__global const sley_pack *restrict packed" : "const sley_pack pack");
    for (int k = 0; k < kernel->parameter_count; k++)
        if (kernel->parameters[k].use != SLEY_USE_VALUE_)
            sly_text_format(source, ", __global uint4 *%s sley_buffer_%d",
                            has(variant->unrestricted, k) ? "" : "restrict", k);
}

/* 0 if the variant leaves it to the launch. */
static int constant_stride(const sly_variant *variant, int parameter, int from_last)
{
    if (from_last == 1 && sly_row_length(variant, parameter) > 1)
        return sly_row_length(variant, parameter);
    if (from_last == 1 && has(variant->fixed, parameter))
        return variant->row_stride;
    return from_last == 2 && has(variant->fixed, parameter) ? variant->plane_stride : 0;
}

/* An initialiser of device/views.h's sley_view. */
static void describe_view(sly_text *source, const sley_kernel_ *kernel, const sly_translation *translation,
                          const sly_variant *variant, int k)
{
    const int rank = kernel->parameters[k].rank, slot = slots_before(kernel, variant, k);
    const int size = (int)kernel->parameters[k].type.size, width = width_of(kernel, variant, k);
    if (has(variant->received, k))
        sly_text_format(source, " sley_type_%d received_%d; __shared__ sley_type_%d held_%d[sley_handing_warps];", k, k,
                        k, k);
    sly_text_format(source, " \\\n    const sley_view view_%d = {(sley_global char *)", k);
    if (has(variant->received, k))
        sly_text_format(source, "&received_%d, {", k);
    else if (width > 1 && translation->dialect.language == SLY_CUDA)
        sly_text_format(source, "__builtin_assume_aligned(sley_argument_%d, %d), {", k, width * size);
    else
        sly_text_format(source, "sley_argument_%d, {", k);
    const int length = sly_row_length(variant, k);
    for (int axis = 0; axis < rank; axis++) {
        const bool is_constant = length > 1 && axis == rank - 1;
        sly_text_format(source, is_constant ? "%d, " : "slots[%d], ", is_constant ? length : slot + axis);
    }
    sly_text_add(source, "0}, {");
    for (int axis = 0; axis < rank; axis++) {
        const int stride = constant_stride(variant, k, rank - 1 - axis);
        sly_text_format(source, stride ? "%d, " : "slots[%d], ", stride ? stride : slot + rank + axis);
    }
    sly_text_format(source, "0}, %d, %d, 0, %s, %d, %d, %d", rank, size,
                    width > 1 && !variant->lanes && !sly_fused_pass_of(kernel) ? "first" : "0",
                    has(variant->unit_stride, k), length > 1, has(variant->blocked, k));
    for (int part = 0; part < 3; part++)
        sly_text_format(source, has(variant->blocked, k) ? ", slots[%d]" : ", 0", slot + 2 * rank + part);
    sly_text_format(source, ", %d};", k);
}

static void describe_records(sly_text *source, const sley_kernel_ *kernel, const sly_variant *variant, int k)
{
    const int slot = slots_before(kernel, variant, k);
    sly_text_format(source,
                    " \\\n    const sley_record_view records_%d = {(sley_global char *)sley_argument_%d, slots[%d], %d "
                    "? 1 : slots[%d], "
                    "slots[%d], %d, %u, %d};",
                    k, k, slot, has(variant->unit_stride, k), slot + 1, slot + 2, kernel->parameters[k].record()->width,
                    kernel->parameters[k].type.size, k);
}

static void add_argument(sly_text *source, const sley_kernel_ *kernel, const sly_variant *variant, int k)
{
    const sley_parameter_ *const parameter = &kernel->parameters[k];
    if (parameter->use == SLEY_USE_VALUE_)
        sly_text_format(source, ", sley_argument_%d", k);
    else if (parameter->use == SLEY_USE_REDUCTION_)
        sly_text_format(source, ", &total_%d", k);
    else if (parameter->record)
        sly_text_format(source, parameter->is_each ? ", sley_record(0, 0, records_%d, column)" : ", records_%d", k);
    else
        sly_text_format(source, ", sley_aligned(view_%d, %d)", k, width_of(kernel, variant, k));
}

static void add_index(sly_text *source, int rank, int place)
{
    if (place == rank - 1)
        sly_text_add(source, "column");
    else if (place < rank - 3)
        sly_text_format(source, "rows.first[%d]", place);
    else
        sly_text_format(source, "rows.first[%d] + %s", place, place == rank - 2 ? "down" : "plane");
}

static void add_own_element(sly_text *source, const sley_kernel_ *kernel, const sly_variant *variant, int parameter)
{
    sly_text_format(source, "sley_at(sley_type_%d, ", parameter);
    for (int axis = 0; axis < kernel->rank; axis++)
        sly_text_add(source, "sley_row(");
    sly_text_format(source, "view_%d", parameter);
    for (int axis = 0; axis < kernel->rank; axis++) {
        sly_text_add(source, ", ");
        add_index(source, kernel->rank, sly_axis_at(kernel, variant, axis));
        sly_text_add(source, ")");
    }
    sly_text_add(source, ")");
}

/* The compiler shares no load across a store. So an element that is to be written is stored again just before its
 * index runs: the body's load then comes from that store, and the body's store replaces it. */
static void define_preloads(sly_text *source, const sley_kernel_ *kernel, const sly_variant *variant)
{
    sly_text_add(source, "#define SLEY_DECLARE_PRELOADED(count)");
    for (int k = 0; k < kernel->parameter_count; k++)
        if (has(variant->preloaded, k))
            sly_text_format(source, " sley_type_%d preloaded_%d[count];", k, k);
    sly_text_add(source, "\n#define SLEY_PRELOAD(slot, plane, down, column)");
    for (int k = 0; k < kernel->parameter_count; k++) {
        if (!has(variant->preloaded, k))
            continue;
        sly_text_format(source, " sley_preload(preloaded_%d[slot] = ", k);
        add_own_element(source, kernel, variant, k);
        sly_text_add(source, ");");
    }
    sly_text_add(source, "\n#define SLEY_RESTORE(slot, plane, down, column)");
    for (int k = 0; k < kernel->parameter_count; k++) {
        if (!has(variant->preloaded, k) || kernel->parameters[k].use == SLEY_USE_IN_)
            continue;
        sly_text_add(source, " ");
        add_own_element(source, kernel, variant, k);
        sly_text_format(source, " = preloaded_%d[slot];", k);
    }
    sly_text_add(source, "\n");
}

static bool is_real_scalar(const sley_parameter_ *parameter)
{
    return parameter->use == SLEY_USE_IN_ && parameter->rank == 0 &&
           (sley_same_type(parameter->type, sley_type_of(float)) ||
            sley_same_type(parameter->type, sley_type_of(double)));
}

/* Other scalars are loaded first, or their loads would wait for the sums' barrier. */
static void define_receipt(sly_text *source, const sley_kernel_ *kernel, const sly_traits *traits,
                           const sly_variant *variant)
{
    const int first = sly_first_received_slot(kernel, variant);
    sly_text_add(source, "#define SLEY_REQUEST_SUMS");
    for (int k = 0, slot = first + 2; k < kernel->parameter_count; k++) {
        if (has(variant->received, k))
            sly_text_format(
                source,
                " const auto share_%d = sley_request_sum<sley_type_%d>(tile_status, slots[%d], slots[%d], slots[%d]);",
                k, k, slot++, first, first + 1);
        else if (has(traits->read, k) && is_real_scalar(&kernel->parameters[k]))
            sly_text_format(source, " sley_preload(sley_at(sley_type_%d, view_%d));", k, k);
    }
    sly_text_add(source, "\n#define SLEY_RECEIVE_SUMS");
    for (int k = 0; k < kernel->parameter_count; k++)
        if (has(variant->received, k))
            sly_text_format(source, " received_%d = sley_receive_sum(sley_argument_%d, held_%d, share_%d);", k, k, k,
                            k);
    sly_text_add(source, "\n");
}

static void define_context(sly_text *source, const sly_translation *translation)
{
    sly_text_format(source, "#define SLEY_HERE %s\n#define SLEY_HERE_ALONE %s\n",
                    translation->has_context ? "sley_here," : "", translation->has_context ? "sley_here" : "");
}

static void define_arguments(sly_text *source, const sley_kernel_ *kernel, const sly_translation *translation,
                             const sly_variant *variant)
{
    const bool has_barriers = kernel->tile[0] > 0 || variant->lanes > 0;
    sly_text_add(source, "#define SLEY_DESCRIBE_VIEWS");
    for (int k = 0; k < kernel->parameter_count; k++) {
        const sley_parameter_ *const parameter = &kernel->parameters[k];
        if (has_barriers && has(variant->unrestricted, k) && parameter->use != SLEY_USE_VALUE_)
            sly_text_format(source, " sley_expose(sley_argument_%d);", k);
        if (parameter->record)
            describe_records(source, kernel, variant, k);
        else if (parameter->use != SLEY_USE_VALUE_ && parameter->use != SLEY_USE_REDUCTION_)
            describe_view(source, kernel, translation, variant, k);
    }
    sly_text_add(source, "\n");
    define_context(source, translation);
    sly_text_add(source, "#define SLEY_ARGUMENTS(plane, down, column) SLEY_HERE");
    for (int axis = 0; axis < kernel->rank; axis++) {
        sly_text_add(source, axis > 0 ? ", " : " ");
        add_index(source, kernel->rank, sly_axis_at(kernel, variant, axis));
    }
    for (int k = 0; k < kernel->parameter_count; k++)
        add_argument(source, kernel, variant, k);
    for (int k = 0; k < translation->shared_count; k++)
        sly_text_format(source, ", shared_%d", k);
    sly_text_add(source, "\n#define SLEY_DECLARE_SHARED");
    for (int k = 0; k < translation->shared_count; k++)
        sly_text_format(source, " sley_shared_storage sley_shared_%d shared_%d __attribute__((aligned(16)));", k, k);
    sly_text_add(source, "\n#define SLEY_REDUCTIONS(X)");
    for (int k = 0; k < kernel->parameter_count; k++)
        if (kernel->parameters[k].use == SLEY_USE_REDUCTION_)
            sly_text_format(source, " X(%d, %zu)", k, kernel->parameters[k].offset);
    sly_text_add(source, "\n");
}

static void add_entry_name(sly_text *text, const sley_kernel_ *kernel, const sly_translation *translation)
{
    sly_add_device_name(text, kernel->name);
    sly_text_add(text, translation->renames_entry ? "_" : "");
}

static void define_numbers(sly_text *source, const sley_kernel_ *kernel, const sly_translation *translation,
                           const sly_variant *variant)
{
    const int tile_threads = kernel->tile[0] * kernel->tile[1] * kernel->tile[2];
    const int block_threads = variant->lanes ? variant->threads : SLY_MAX_BLOCK_THREADS;
    sley_index axes = 1;
    for (int k = 0; k < kernel->parameter_count; k++)
        axes = sly_max(axes, kernel->parameters[k].rank);
    const struct {
        const char *name;
        sley_index value;
    } numbers[] = {{"EXACT", translation->is_exact}, /* first, as compiler.h says */
                   {"RANK", kernel->rank},
                   {"AXES", axes},
                   {"PER_THREAD", variant->per_thread},
                   {"HEIGHT", variant->height},
                   {"DEPTH", variant->depth},
                   {"INTERIOR", variant->has_interior},
                   {"CAN_SHARE", translation->group.loops != 0},
                   {"WHOLE_ROWS", variant->has_whole_rows},
                   {"FINISHES", sly_finishes_totals(kernel, &translation->dialect)},
                   {"TEAM_STATUS_WORDS", SLY_TEAM_STATUS_WORDS},
                   {"HANDED_ROUND", SLY_MAX_BLOCK_THREADS},
                   {"HANDED_ROUNDS", SLY_MOST_HANDED_ROUNDS},
                   {"HANDS_OVER", translation->traits.real_sums != 0},
                   {"RECEIVES", variant->received != 0},
                   {"SCOUTS", variant->scouts},
                   {"GIANT_TURNS", variant->giant_turns},
                   {"GROUPS", variant->lanes > 0},
                   {"TEAMS", variant->has_teams},
                   {"ADJACENT", variant->adjacent},
                   {"WIDE", variant->wide},
                   {"GATED", variant->is_gated != 0},
                   {"IS_TILE", tile_threads > 0},
                   {"TILE_DEPTH", kernel->tile[0]},
                   {"TILE_HEIGHT", sly_max(kernel->tile[1], 1)},
                   {"TILE_WIDTH", kernel->tile[2]},
                   {"MAX_THREADS", tile_threads > 0 ? tile_threads : block_threads},
                   {"CHECKED", translation->dialect.checks_bounds},
                   {"REPORTS", sly_reports_faults(translation)},
                   {"REDUCES", kernel->totals_size > 0},
                   {"MOST_PARTIALS", SLY_MOST_PARTIALS},
                   {"LONG_ATOMICS", !translation->dialect.lacks_long_atomics},
                   {"HAS_TABLES", translation->tables.size > 0}};
    for (int k = 0; k < SLY_LENGTH(numbers); k++)
        sly_text_format(source, "#define SLEY_%s %jd\n", numbers[k].name, numbers[k].value);
    if (variant->lanes)
        sly_text_format(source, "#define SLEY_THREADS %d\n", variant->threads);
    sly_text_format(source, "#define SLEY_UNROLL_EDGE _Pragma(\"unroll%s\")\n", variant->unrolls_edges ? "" : " 1");
    sly_text_add(source, "#define SLEY_ENTRY ");
    add_entry_name(source, kernel, translation);
    sly_text_add(source, "\n");
}

static void add_support(sly_text *source, const sly_translation *translation)
{
    sly_add_file(source, "generated.h", sly_generated_h);
    sly_add_file(source, "context.h", sly_context_h);
    sly_add_file(source, "views.h", sly_views_h);
    if (translation->traits.has_atomics)
        sly_add_file(source, "atomics.h", sly_atomics_h);
}

void sly_add_warp_functions(sly_text *source, sly_language language, bool unrolls)
{
    sly_text_format(source, "#define SLEY_WARP %d\n#define SLEY_UNROLLS %d\n", language == SLY_CUDA ? SLY_WARP : 1,
                    unrolls);
    sly_add_file(source, "warp.h", sly_warp_h);
    sly_add_file(source, "tile_status.cuh", sly_tile_status_cuh);
}

/* The functions for parameter k have names that end in _k. */
static void add_reducers(sly_text *source, const sley_kernel_ *kernel, const sly_translation *translation)
{
    for (int k = 0; k < kernel->parameter_count; k++) {
        if (kernel->parameters[k].use != SLEY_USE_REDUCTION_)
            continue;
        sly_text_format(source,
                        "#define SLEY_TOTAL sley_type_%d\n"
                        "#define SLEY_JOIN(a, b) sley_combine_%d(SLEY_HERE a, b)\n"
                        "#define SLEY_REDUCER(name) name##_%d\n"
                        "#define SLEY_CONTEXT %s\n"
                        "#define SLEY_PASS SLEY_HERE\n",
                        k, k, k, translation->has_context ? "sley_context *sley_here," : "");
        sly_add_file(source, "reduce.h", sly_reduce_h);
    }
}

void sly_variant_source(sly_text *source, const sley_kernel_ *kernel, const sly_translation *translation,
                        const sly_variant *variant)
{
    define_numbers(source, kernel, translation, variant);
    sly_add_language(source, translation->dialect.language);
    if (translation->dialect.language == SLY_CUDA)
        define_cuda_parameters(source, kernel, variant);
    else
        define_opencl_parameters(source, kernel, variant);
    sly_text_add(source, variant->is_gated ? ", sley_global const long *gate" : "");
    sly_text_add(source, sly_reports_faults(translation) ? ", sley_global char *fault" : "");
    sly_text_add(source, translation->tables.size > 0 ? ", sley_global char *__restrict__ tables" : "");
    const bool finishes = sly_finishes_totals(kernel, &translation->dialect);
    sly_text_add(source, variant->has_teams || variant->received || finishes ? ", char *tile_status" : "");
    sly_text_add(source, kernel->totals_size > 0 && !finishes ? ", sley_global char *partials\n" : "\n");
    define_arguments(source, kernel, translation, variant);
    if (variant->preloaded && translation->dialect.language == SLY_CUDA)
        define_preloads(source, kernel, variant);
    if (variant->received)
        define_receipt(source, kernel, &translation->traits, variant);
    add_support(source, translation);
    if (kernel->totals_size > 0 || translation->group.loops || variant->received)
        sly_add_warp_functions(source, translation->dialect.language, true);
    if (variant->received)
        sly_add_file(source, "handover.cuh", sly_handover_cuh);
    if (translation->group.loops)
        sly_add_group_code(source, translation, variant);
    sly_text_add_bytes(source, translation->source.data, translation->source.size);
    add_reducers(source, kernel, translation);
    sly_add_file(source, "entry.h", sly_entry_h);
}

void sly_source_without_entry(sly_text *source, const sley_kernel_ *kernel, const sly_translation *translation,
                              bool wide)
{
    define_numbers(source, kernel, translation, &(sly_variant){.per_thread = 1, .height = 1, .wide = wide});
    sly_add_language(source, translation->dialect.language);
    define_context(source, translation);
    add_support(source, translation);
    sly_text_add_bytes(source, translation->source.data, translation->source.size);
}

void sly_producer_source(sly_text *source, const sley_kernel_ *kernel, const sly_translation *translation,
                         const sly_variant *variant)
{
    define_numbers(source, kernel, translation, variant);
    sly_add_language(source, translation->dialect.language);
    define_pack(source, kernel, variant);
    sly_text_format(source,
                    "#define SLEY_ORIGIN_SLOT(axis) ((axis) == SLEY_RANK - 1 ? %d : %d + 2 * (axis))\n"
                    "#define SLEY_SIZE_SLOT(axis) ((axis) == SLEY_RANK - 1 ? %d : %d + 2 * (axis))\n"
                    "#define SLEY_PRODUCER_PARAMETERS",
                    SLY_SLOT_FIRST, SLY_FIXED_SLOTS, SLY_SLOT_COLUMNS, SLY_FIXED_SLOTS + 1);
    for (int k = 0; k < kernel->parameter_count; k++)
        if (kernel->parameters[k].use != SLEY_USE_VALUE_)
            sly_text_format(source, ", sley_global char *%s sley_buffer_%d",
                            has(variant->unrestricted, k) ? "" : "__restrict__", k);
    sly_text_add(source, "\n#define SLEY_PRODUCER_ARGUMENTS");
    for (int k = 0; k < kernel->parameter_count; k++)
        if (kernel->parameters[k].use != SLEY_USE_VALUE_)
            sly_text_format(source, ", sley_buffer_%d", k);
    sly_text_add(source, "\n");
    define_arguments(source, kernel, translation, variant);
    add_support(source, translation);
    sly_text_add_bytes(source, translation->source.data, translation->source.size);
}

static sley_status build(const sly_compiler *compiler, const sley_kernel_ *kernel, const sly_translation *translation,
                         const sly_variant *variant, void **function)
{
    sly_text source = {0}, entry = {0};
    add_entry_name(&entry, kernel, translation);
    sly_variant_source(&source, kernel, translation, variant);
    const sley_status status = entry.failed ? sly_out_of_memory() : sly_build(compiler, &source, entry.data, function);
    sly_text_free(&entry);
    sly_text_free(&source);
    return status;
}

/* On CUDA the entry keeps the kernel's name, for profilers to show, unless that is one of CUDA's own. */
sley_status sly_build_variant(const sly_compiler *compiler, const sley_kernel_ *kernel,
                              const sly_translation *translation, const sly_variant *variant, void **function)
{
    sly_translation renamed = *translation;
    renamed.renames_entry = true;
    const sley_status status = build(compiler, kernel, translation, variant, function);
    if (status == SLEY_ERROR_COMPILE && !translation->renames_entry)
        return build(compiler, kernel, &renamed, variant, function);
    return status;
}
