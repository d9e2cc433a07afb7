/* C that no GPU can run, and mistakes in tile kernels. Each is refused by name, at its line. */
#include "support.h"

#include <assert.h>

#pragma GCC diagnostic ignored "-Wvla"
#pragma GCC diagnostic ignored "-Wpedantic"

enum { FIRST_LINE = __LINE__ };
/* clang-format off */
/* NOLINTBEGIN */
SLEY_CODE(
    static inline int down(int n);
    static inline int up(int n) { return n > 0 ? down(n - 1) : 0; }
    static inline int down(int n) { return up(n) + 1; }
    static inline int same(int n) { return n; }
    static inline void clear(sley_inout(int, 1) cells) { sley_at(cells, 0) = 0; }
    typedef struct { const int *start; int count; } list;
    typedef struct { list lists[2]; } lists;

    SLEY_KERNEL(recurse, (i), inout(int, 1, a)) { sley_at(a, i) = up((int)i); }
    SLEY_KERNEL(point_to_code, (i), inout(int, 1, a)) { int (*f)(int) = same; sley_at(a, i) = f(1); }
    SLEY_KERNEL(vary_length, (i), inout(int, 1, a)) { int n = (int)i + 1, v[n]; v[0] = 1; sley_at(a, i) = v[0]; }
    SLEY_KERNEL(choose, (i), inout(int, 1, a)) { sley_at(a, i) = _Generic(i, default: 1); }
    SLEY_KERNEL(be_complex, (i), inout(int, 1, a)) { sley_at(a, i) = (int)sizeof(float _Complex); }
    SLEY_KERNEL(nest, (i), inout(int, 1, a)) { sley_at(a, i) = ({ 1; }); }
    SLEY_KERNEL(insist, (i), inout(int, 1, a)) { assert(sley_at(a, i) < 9); }
    SLEY_KERNEL(allocate_memory, (i), inout(int, 1, a)) { free(malloc(4)); }
    SLEY_KERNEL(follow, (i), inout(int, 1, a), value(lists, all)) { sley_at(a, i) = *all.lists[0].start; }

    SLEY_TILE_KERNEL(count, (t), (4), inout(int, 1, a)) { int n = 0; sley_phase(x) n += x; sley_phase(x) sley_at(a, x) = n; }
    SLEY_TILE_KERNEL(mark, (t), (4), inout(int, 1, a)) { int v[4]; sley_phase(x) (v[x])++; }
    SLEY_TILE_KERNEL(lend, (t), (4), inout(int, 1, a)) { int n = 0, *p = &n; sley_phase(x) *p = x; }
    SLEY_TILE_KERNEL(write_view, (t), (4), inout(int, 1, a)) { sley_at(a, 0) += 1; }
    SLEY_TILE_KERNEL(write_shared, (t), (4), inout(int, 1, a), shared(int, s, 4)) { s[0] = 1; }
    SLEY_TILE_KERNEL(write_in_helper, (t), (4), inout(int, 1, a)) { clear(a); }
    SLEY_TILE_KERNEL(add_outside, (t), (4), inout(int, 1, a)) { sley_atomic_add(&sley_at(a, 0), 1); }
    SLEY_TILE_KERNEL(leave_by_break, (t), (4), inout(int, 1, a)) { while (t) sley_phase(x) { if (x) break; } }
    SLEY_TILE_KERNEL(leave_by_return, (t), (4), inout(int, 1, a)) { sley_phase(x) { for (;;) return; } }
)
/* NOLINTEND */
/* clang-format on */

static sley_status follow_pointers(sley_extent extent, sley_array cells)
{
    return follow(extent, cells, (lists){0});
}

static void assert_refused(sley_status (*kernel)(sley_extent, sley_array), int line, const char *text)
{
    char place[40];
    if (strstr(sley_device_description(), "no GPU compiler"))
        skip_all("this device has no GPU compiler");
    sley_array cells = sley_zeros(int, 4);
    (void)snprintf(place, sizeof place, "refusals.c:%d: error: ", FIRST_LINE + line);
    assert_fails(SLEY_ERROR_COMPILE, text, kernel(cells.extent, cells));
    assert_contains(sley_error(), place);
    assert_ok(sley_destroy(&cells));
}

TEST(what_no_gpu_can_do_is_named)
{
    assert_refused(recurse, 6, "this call of up is recursion");
    assert_refused(point_to_code, 13, "a function pointer");
    assert_refused(vary_length, 14, "v is a variable-length array");
    assert_refused(choose, 15, "_Generic can't");
    assert_refused(be_complex, 16, "_Complex can't");
    assert_refused(nest, 17, "a statement expression");
    assert_refused(insist, 18, "use sley_assert");
    assert_refused(allocate_memory, 19, "free is no function of device code");
    assert_refused(follow_pointers, 9, "parameter all holds this pointer");
}

TEST(what_would_differ_between_a_tile_and_a_loop_is_named)
{
    assert_refused(count, 22, "n belongs to the whole tile, so a phase can't write to it");
    assert_refused(mark, 23, "v belongs to the whole tile, so a phase can't write to it");
    assert_refused(lend, 24, "through this address");
    assert_refused(write_view, 25, "only a phase may write");
    assert_refused(write_shared, 26, "only a phase may write");
    assert_refused(write_in_helper, 27, "only a phase may write");
    assert_refused(add_outside, 28, "only a phase may write");
    assert_refused(leave_by_break, 29, "break can't leave a phase");
    assert_refused(leave_by_return, 30, "return can't leave a phase");
}

RUN_TESTS(CASE(what_no_gpu_can_do_is_named), CASE(what_would_differ_between_a_tile_and_a_loop_is_named))
