/* For tests of the CPU's generated code: choosing it, and arrays that end at a page that can't be touched. */
#ifndef TESTS_GENERATED_SUPPORT_H
#define TESTS_GENERATED_SUPPORT_H

#include "support.h"

#include "backend/cpu/cpu.h"
#include "backend/cpu/generated.h"

#include <sys/mman.h>
#include <unistd.h>

static const char *const widths[] = {"128", "256", "512"};

/* Other widths than the processor's are slow to compile. Only the kernels that fold lanes or shuffle stores have them,
 * unless SLEY_TEST_WIDTHS is set, as by `make differential`. */
static bool wants_every_width;

static inline bool is_tried(const char *bits)
{
    const char *native = sly_cpu_best_loop() == SLEY_LOOP_AVX512_ ? "512" : "256";
    if (sly_cpu_best_loop() < SLEY_LOOP_AVX2_)
        native = "128";
    return wants_every_width || getenv("SLEY_TEST_WIDTHS") || strcmp(bits, native) == 0;
}

static inline void use_code(const char *code, const char *bits)
{
    assert_int_equal(setenv("SLEY_CPU_CODE", code, 1) | setenv("SLEY_VECTOR_BITS", bits, 1), 0);
    assert_ok(sly_configure_generated_code(sly_cpu_best_loop()));
}

static inline void require_explanation(const sley_kernel_ *kernel, const char *words)
{
    sly_text text = {0};
    assert_ok(sley_use_device("cpu"));
    use_code("generated", widths[0]);
    assert_ok(sly_explain_cpu_kernel(&text, kernel, false));
    const bool lacks_instructions = strstr(text.data, "needs AVX2");
    if (!lacks_instructions)
        assert_contains(text.data, words);
    sly_text_free(&text);
    if (lacks_instructions)
        skip_because("code is generated only for AVX2, AVX-512 and NEON");
}

typedef struct guarded {
    char *mapping, *bytes;
    size_t mapped, size;
    sley_array array;
} guarded;

static inline guarded new_guarded(sley_type type, sley_extent extent)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    guarded made = {.size = type.size};
    for (int axis = 0; axis < extent.rank; axis++)
        made.size *= (size_t)extent.size[axis];
    made.mapped = (made.size / page + 2) * page;
    made.mapping = mmap(NULL, made.mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_int_equal(mprotect(made.mapping + made.mapped - page, page, PROT_NONE), 0);
    made.bytes = made.mapping + made.mapped - page - made.size;
    made.array = sley_wrap_as(type, made.bytes, extent, SLEY_READ | SLEY_WRITE);
    assert_ok(sley_status_of(made.array));
    return made;
}

static inline void free_guarded(guarded *all, int count)
{
    for (int k = 0; k < count; k++) {
        assert_ok(sley_destroy(&all[k].array));
        munmap(all[k].mapping, all[k].mapped);
    }
}

static inline float random_real(void)
{
    return (float)(random_below(4001) - 2000) / 1300 + 0.0001F;
}

#endif
