#include "backend/cpu/generated.h"

#include "backend/cpu/variants.h"
#include "backend/cpu/vector_math.h"
#include "base/os/module.h"
#include "base/os/process.h"
#include "compile/toolchain/system_compiler.h"
#include "runtime/launch/kernel.h"

#include <sley/kernel.h>

#include <stdio.h>

/* A scalar loop takes about a millisecond for so many, and compiling takes a few hundred. */
static const double fewest_operations = 4e6;

/* A launch with fewer indices is small without the generator's estimate, unless its kernel has a loop. */
enum { FEWEST_INDICES = 4096, FEWEST_LOOPING_INDICES = 32, MOST_GUESSED_TRIPS = 1 << 16 };

static struct {
    sly_vector_variant variant; /* with what all variants share */
    char objection[128];        /* to any generated code */
} settings;

/* One variant of a kernel. They are in a list that only grows. */
typedef struct sly_generated {
    sly_vector_variant variant;
    sly_vector_code code;
    atomic_bool is_built;
    sley_loop_ *loop;
    sly_text failure; /* why there is no loop, once it is built */
    struct sly_generated *next;
} sly_generated;

static sley_status choose_vectors(int best_loop)
{
    const char *const bits = sly_variable("SLEY_VECTOR_BITS");
#ifdef __aarch64__
    (void)best_loop;
    settings.variant.instructions = SLY_NEON;
    settings.variant.vector_bytes = 16;
#else
    if (best_loop >= SLEY_LOOP_AVX2_)
        settings.variant.instructions = best_loop == SLEY_LOOP_AVX512_ ? SLY_AVX512 : SLY_AVX2;
    settings.variant.vector_bytes = best_loop == SLEY_LOOP_AVX512_ ? 64 : 32;
#endif
    if (bits && strcmp(bits, "128") != 0 && strcmp(bits, "256") != 0 && strcmp(bits, "512") != 0)
        return sly_fail(SLEY_ERROR_NO_DEVICE, "SLEY_VECTOR_BITS is '%s': use 128, 256 or 512", bits);
    if (bits)
        settings.variant.vector_bytes = (uint8_t)(strtol(bits, NULL, 10) / 8);
    return SLEY_OK;
}

sley_status sly_configure_generated_code(int best_loop)
{
    const char *const given = sly_variable("SLEY_CPU_CODE"), *const wanted = given ? given : "auto";
    memset(&settings, 0, sizeof settings);
    settings.variant.is_forced = strcmp(wanted, "generated") == 0;
    if (!settings.variant.is_forced && strcmp(wanted, "host") != 0 && strcmp(wanted, "auto") != 0)
        return sly_fail(SLEY_ERROR_NO_DEVICE, "SLEY_CPU_CODE is '%s': use auto, host or generated", wanted);
    const sley_status status = choose_vectors(best_loop);
    const char *const watcher = settings.variant.is_forced ? NULL : sly_find_watcher();
    if (strcmp(wanted, "host") == 0)
        (void)snprintf(settings.objection, sizeof settings.objection, "SLEY_CPU_CODE is host");
    else if (!settings.variant.instructions)
        (void)snprintf(settings.objection, sizeof settings.objection, "generated code needs AVX2 or NEON");
    else if (watcher)
        (void)snprintf(settings.objection, sizeof settings.objection, "the program runs under %s", watcher);
    return status;
}

sley_status sly_describe_generated_code(char *description, size_t size)
{
    sly_text path = {0};
    const sley_status found = settings.objection[0] ? SLEY_OK : sly_find_system_compiler(&path);
    if (settings.objection[0])
        (void)snprintf(description, size, "no generated code: %s", settings.objection);
    else if (found == SLEY_OK)
        (void)snprintf(description, size, "%d-bit generated code, by %s", 8 * settings.variant.vector_bytes, path.data);
    else
        (void)snprintf(description, size, "%s: %s",
                       sly_variable("SLEY_PREBUILT_DIR") ? "only prebuilt code" : "no generated code", sly_cause());
    sly_text_free(&path);
    return found == SLEY_ERROR_MEMORY ? found : SLEY_OK;
}

/* A sequence's launches of one kernel share the wait for the compiler. A kernel with a reduction or a sley_for is
 * judged by each launch alone, as generated code may sum in another order. */
static sley_index indices_served(const sly_launch *launch)
{
    const bool may_sum = launch->kernel->totals_size > 0 || launch->state->summary.traits.has_parallel_loop;
    return may_sum ? launch->count : sly_max(launch->count, launch->recorded_count);
}

static bool is_surely_small(const sly_launch *launch)
{
    const sly_traits *const traits = &launch->state->summary.traits;
    if (indices_served(launch) >= FEWEST_INDICES || settings.variant.is_forced || launch->kernel->tile[0] > 0)
        return false;
    return !traits->has_loop ||
           (launch->count < FEWEST_LOOPING_INDICES && !(traits->has_parallel_loop && sly_may_reorder(launch)));
}

bool sly_repays_compiling(double operations)
{
    return settings.variant.is_forced || operations >= fewest_operations;
}

/* An open loop is taken to run along the longest axis that there is. */
static bool is_worth_compiling(const sly_launch *launch, const sly_vector_code *code)
{
    sley_index longest = 0;
    for (int k = 0; code->has_open_loops && k < launch->kernel->parameter_count; k++)
        for (int axis = 0; !launch->arguments[k].value && axis < launch->kernel->parameters[k].rank; axis++)
            longest = sly_max(longest, sly_min(launch->arguments[k].size[axis], MOST_GUESSED_TRIPS));
    const double operations =
        (double)indices_served(launch) * code->operations * (double)sly_max(1, longest / SLY_USUAL_TRIPS);
    return code->reorders || code->splits_loops || sly_repays_compiling(operations);
}

static const char *objection_to(const sley_kernel_ *kernel, const sly_kernel *state)
{
    if (settings.objection[0])
        return settings.objection;
    if (!state->summary.is_known)
        return "only the host compiler can read the kernel";
    if (state->may_print)
        return "the kernel prints";
    if (kernel->loops[SLEY_LOOP_STRIDED_] && !kernel->loops[SLEY_LOOP_DENSE_] && !settings.variant.is_forced)
        return "the kernel was built without optimisation, as for a debugger";
    if (sly_fusions_of(kernel) & SLEY_HAS_LIBRARY_MATH_ && !settings.variant.is_forced)
        return "the kernel was built at -O1, and has the C library's math functions";
    if (sly_fusions_of(kernel) & SLEY_FUSES_ANYTHING_)
        return "-ffp-contract=fast rounds in ways that generated code could not match";
    return NULL;
}

bool sly_may_generate_for(const sly_launch *launch)
{
    return !objection_to(launch->kernel, launch->state);
}

static sly_generated *look_up(const sly_launch *launch, const sly_vector_variant *variant)
{
    const size_t size =
        offsetof(sly_vector_variant, views) + (size_t)launch->kernel->parameter_count * sizeof(sly_view_facts);
    sly_generated *known = atomic_load_explicit(&launch->state->generated, memory_order_acquire);
    while (known && memcmp(&known->variant, variant, size) != 0)
        known = known->next;
    return known;
}

static sley_status add_variant(sly_kernel *state, const sley_kernel_ *kernel, const sly_vector_variant *variant)
{
    sly_generated *const added = malloc(sizeof *added);
    if (!added)
        return sly_out_of_memory();
    *added = (sly_generated){*variant, .next = state->generated};
    const sley_status status =
        sly_vectorize(&added->code, kernel, variant, state->asserts || sly_variable("SLEY_EXPLAIN"));
    if (status == SLEY_OK) {
        atomic_store_explicit(&state->generated, added, memory_order_release);
    } else {
        sly_free_vector_code(&added->code);
        free(added);
    }
    return status;
}

static sly_any_function *find_import(const char *name)
{
    if (strcmp(name, SLY_FAILED_ASSERTION) == 0)
        return (sly_any_function *)sley_assertion_failed_;
    return strcmp(name, SLY_RUN_CHUNKS) == 0 ? (sly_any_function *)sly_run_chunks : sly_find_lane_function(name);
}

static sley_status link_library(sly_generated *made, void *library)
{
    sly_any_function **const imports = sly_symbol_in(library, SLY_IMPORTS);
    const char *const *const names = sly_symbol_in(library, SLY_IMPORT_NAMES);
    const void *const entry = sly_symbol_in(library, made->code.entry.data);
    bool is_whole = imports && names && entry;
    for (int k = 0; is_whole && names[k]; k++)
        is_whole = (imports[k] = find_import(names[k])) != NULL;
    if (!is_whole)
        return sly_fail(SLEY_ERROR_IO, "the compiled code lacks a symbol");
    memcpy(&made->loop, &entry, sizeof entry);
    return SLEY_OK;
}

/* Any failure but a lack of memory is final, so that all the variant's launches run one loop. But whoever has asked
 * for generated code hears of it. */
static sley_status build(sly_generated *made)
{
    void *library = NULL;
    sley_status status = sly_build_vector_code(&made->code, made->variant.instructions, &library);
    if (status == SLEY_OK)
        status = link_library(made, library);
    if (status == SLEY_ERROR_MEMORY || (status != SLEY_OK && made->variant.is_forced))
        return status;
    if (status != SLEY_OK)
        sly_text_add(&made->failure, sly_cause());
    sly_text_free(&made->code.source);
    atomic_store_explicit(&made->is_built, true, memory_order_release);
    return SLEY_OK;
}

typedef struct choice {
    const char *objection; /* if there is one, the host's loop runs */
    sly_generated *made;   /* NULL if the generator was not asked */
    sly_long_loops long_loops;
} choice;

static sley_status find_variant(choice *chosen, const sly_launch *launch, const sly_vector_variant *variant)
{
    sly_kernel *const state = launch->state;
    if ((chosen->made = look_up(launch, variant)))
        return SLEY_OK;
    sly_lock_mutex(&state->lock);
    const sley_status status = look_up(launch, variant) ? SLEY_OK : add_variant(state, launch->kernel, variant);
    sly_unlock_mutex(&state->lock);
    chosen->made = look_up(launch, variant);
    return status;
}

/* The variant with whole loops tells which of them are long. */
static sley_status find_split_variant(choice *chosen, const sly_launch *launch, sly_vector_variant *variant)
{
    choice split = {.long_loops = sly_find_long_loops(&chosen->made->code.patterns, launch)};
    if (split.long_loops.numbers == 0)
        return SLEY_OK;
    variant->long_loops = split.long_loops.numbers;
    const sley_status status = find_variant(&split, launch, variant);
    if (!split.made) {
        chosen->made = NULL;
    } else if (split.made->code.splits_loops) {
        split.long_loops.has_others = split.made->code.has_whole_loops;
        *chosen = split;
    } else {
        variant->long_loops = 0;
    }
    return status;
}

/* The host's loop may be many times slower, so it must get little. */
static bool has_thin_border(sly_interior *interior, const sly_vector_code *code, const sly_launch *launch)
{
    if (!sly_find_interior(interior, &code->patterns, launch))
        return false;
    sley_index count = 1;
    for (int axis = 0; axis < launch->kernel->rank; axis++)
        count *= interior->end[axis] - interior->begin[axis];
    return launch->count - count <= launch->count / 4;
}

static sley_status build_once(choice *chosen, sly_kernel *state)
{
    sly_generated *const made = chosen->made;
    sley_status status = SLEY_OK;
    if (!atomic_load_explicit(&made->is_built, memory_order_acquire)) {
        sly_lock_mutex(&state->lock);
        status = made->is_built ? SLEY_OK : build(made);
        sly_unlock_mutex(&state->lock);
    }
    if (status == SLEY_OK && !made->loop)
        chosen->objection = made->failure.failed ? "it could not be compiled" : made->failure.data;
    return status;
}

static sley_status choose(choice *chosen, sly_interior *interior, const sly_launch *launch)
{
    static const char too_small[] = "the launch is too small to repay compiling";
    sly_vector_variant variant = settings.variant;
    chosen->objection = objection_to(launch->kernel, launch->state);
    if (!chosen->objection)
        chosen->objection = is_surely_small(launch) ? too_small : sly_find_variant(&variant, launch);
    if (chosen->objection)
        return SLEY_OK;
    sley_status status = find_variant(chosen, launch, &variant);
    if (chosen->made)
        status = find_split_variant(chosen, launch, &variant);
    if (chosen->made && chosen->made->code.patterns.border_count > 0 &&
        !has_thin_border(interior, &chosen->made->code, launch)) {
        variant.has_interior = false;
        status = find_variant(chosen, launch, &variant);
    }
    if (!chosen->made || chosen->made->code.entry.size == 0)
        return status;
    if (is_worth_compiling(launch, &chosen->made->code))
        return build_once(chosen, launch->state);
    chosen->objection = too_small;
    return SLEY_OK;
}

sley_status sly_find_generated_loop(sly_generated_loop *found, const sly_launch *launch)
{
    choice chosen = {0};
    const sley_status status = is_surely_small(launch) ? SLEY_OK : choose(&chosen, &found->interior, launch);
    found->loop = status == SLEY_OK && chosen.made && !chosen.objection ? chosen.made->loop : NULL;
    found->patterns = chosen.made ? &chosen.made->code.patterns : NULL;
    found->index_lanes = found->loop ? chosen.made->code.index_lanes : 0;
    found->goes_down = found->loop && chosen.made->code.goes_down;
    found->tiles_loops = found->loop && chosen.made->code.tiles_loops;
    found->long_loops = found->loop ? chosen.long_loops : (sly_long_loops){0};
    found->has_border = found->loop && chosen.made->code.patterns.border_count > 0;
    return status;
}

void sly_explain_cpu_launch(sly_text *text, const sly_launch *launch)
{
    choice chosen = {0};
    sly_interior interior;
    if (choose(&chosen, &interior, launch) != SLEY_OK)
        text->failed = true;
    else if (chosen.objection)
        sly_text_format(text, SLY_HOST_LOOP_RUNS "%s\n", chosen.objection);
    else if (chosen.made)
        sly_text_add(text, chosen.made->code.explanation.data);
}

static sley_status generate_usual(sly_vector_code *code, const sley_kernel_ *kernel, sly_loop_tiling tiling,
                                  bool finds_lines)
{
    sly_vector_variant variant = settings.variant;
    variant.tiling = (uint8_t)tiling;
    sly_kernel *state;
    *code = (sly_vector_code){0};
    const sley_status status = sly_kernel_state(kernel, &state);
    if (status != SLEY_OK)
        return status;
    const char *const objection = objection_to(kernel, state);
    if (objection) {
        sly_text_format(&code->explanation, SLY_HOST_LOOP_RUNS "%s\n", objection);
        return sly_text_status(&code->explanation);
    }
    sly_find_usual_variant(&variant, kernel, &state->summary);
    return sly_vectorize(code, kernel, &variant, finds_lines);
}

sley_status sly_explain_cpu_kernel(sly_text *text, const sley_kernel_ *kernel, bool prints_code)
{
    sly_vector_code code;
    sly_text compiler = {0};
    const sley_status status = generate_usual(&code, kernel, SLY_TILE_ALL, true);
    if (status == SLEY_OK)
        sly_text_add(text, code.explanation.data);
    if (code.source.size > 0 && sly_find_system_compiler(&compiler) != SLEY_OK)
        sly_text_format(text, "but unless that code is prebuilt, " SLY_HOST_LOOP_RUNS "%s\n", sly_cause());
    if (code.source.size > 0 && prints_code)
        sly_text_add(text, code.source.data);
    sly_text_free(&compiler);
    sly_free_vector_code(&code);
    return status == SLEY_OK ? sly_text_status(text) : status;
}

/* It finds no lines, as the text must be a launch's, for the cache's key. */
static sley_status prebuild(bool *tiles_loops, const sley_kernel_ *kernel, sly_loop_tiling tiling)
{
    sly_vector_code code;
    sley_status status = generate_usual(&code, kernel, tiling, false);
    if (status == SLEY_OK && code.source.size > 0)
        status = sly_build_vector_code(&code, settings.variant.instructions, NULL);
    *tiles_loops = code.tiles_loops;
    sly_free_vector_code(&code);
    return status;
}

/* A launch has its loops tiled or not by its size, so both forms are built. */
sley_status sly_prebuild_cpu_kernel(const sley_kernel_ *kernel)
{
    bool tiles_loops;
    const sley_status status = prebuild(&tiles_loops, kernel, SLY_TILE_ALL);
    return status == SLEY_OK && tiles_loops ? prebuild(&tiles_loops, kernel, SLY_TILE_NONE) : status;
}
