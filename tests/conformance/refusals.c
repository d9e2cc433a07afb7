/* C that no GPU can run, and code that would mean different things on different devices. Each is refused by name, at
 * its line. */
#include "support.h"

#pragma GCC diagnostic ignored "-Wvla"
#pragma GCC diagnostic ignored "-Wpedantic"
#pragma GCC diagnostic ignored "-Wignored-qualifiers"
#pragma GCC diagnostic ignored "-Wincompatible-pointer-types"
#pragma GCC diagnostic ignored "-Waddress-of-packed-member"

enum { FIRST_LINE = __LINE__ };
/* clang-format off */
/* NOLINTBEGIN */
SLEY_CODE(
    static inline int down(int n);
    static inline int up(int n) { return n > 0 ? down(n - 1) : 0; }
    static inline int down(int n) { return up(n) + 1; }
    static inline int same(int n) { return n; }
    static inline int draw(int *state) { return ++*state; }
    static inline void clear(sley_inout(int, 1) cells) { sley_at(cells, 0) = 0; }
    typedef struct { const int *start; int count; } list;
    typedef struct { list lists[2]; } lists;
    struct __attribute__((packed)) tight { char c; int i; };

    SLEY_KERNEL(recurse, (i), inout(int, 1, a)) { sley_at(a, i) = up((int)i); }
    SLEY_KERNEL(point_to_code, (i), inout(int, 1, a)) { int (*f)(int) = same; sley_at(a, i) = f(1); }
    SLEY_KERNEL(vary_length, (i), inout(int, 1, a)) { int n = (int)i + 1, v[n]; v[0] = 1; sley_at(a, i) = v[0]; }
    SLEY_KERNEL(subtract_draws, (i), inout(int, 1, a)) { int s = 0; sley_at(a, i) = draw(&s) - draw(&s); }
    SLEY_KERNEL(read_and_draw, (i), inout(int, 1, a)) { int s = 0; sley_at(a, i) = s + draw(&s); }
    SLEY_KERNEL(misalign, (i), inout(int, 1, a)) { struct tight t = {0, 1}; sley_at(a, i) = draw(&t.i); }
    SLEY_KERNEL(add_to_local, (i), inout(int, 1, a)) { int n = 0; sley_at(a, i) = sley_atomic_add(&n, 1); }
    SLEY_KERNEL(allocate_memory, (i), inout(int, 1, a)) { free(malloc(4)); }
    SLEY_KERNEL(follow, (i), inout(int, 1, a), value(lists, all)) { sley_at(a, i) = *all.lists[0].start; }

    SLEY_TILE_KERNEL(count, (t), (4), inout(int, 1, a)) { int n = 0; sley_phase(x) n += x; sley_phase(x) sley_at(a, x) = n; }
    SLEY_TILE_KERNEL(mark, (t), (4), inout(int, 1, a)) { int v[4]; sley_phase(x) (v[x])++; }
    SLEY_TILE_KERNEL(lend, (t), (4), inout(int, 1, a)) { int n = 0, *p = &n; sley_phase(x) draw(p); }
    SLEY_TILE_KERNEL(write_view, (t), (4), inout(int, 1, a)) { sley_at(a, 0) += 1; }
    SLEY_TILE_KERNEL(write_shared, (t), (4), inout(int, 1, a), shared(int, s, 4)) { s[0] = 1; }
    SLEY_TILE_KERNEL(write_in_helper, (t), (4), inout(int, 1, a)) { clear(a); }
    SLEY_TILE_KERNEL(write_by_pointer, (t), (4), inout(int, 1, a)) { draw(&sley_at(a, 0)); }
    SLEY_TILE_KERNEL(add_outside, (t), (4), inout(int, 1, a)) { sley_atomic_add(&sley_at(a, 0), 1); }
    SLEY_TILE_KERNEL(leave_by_break, (t), (4), inout(int, 1, a)) { while (t) sley_phase(x) { if (x) break; } }
    SLEY_TILE_KERNEL(leave_by_return, (t), (4), inout(int, 1, a)) { sley_phase(x) { for (;;) return; } }
    SLEY_TILE_KERNEL(leave_by_goto, (t), (4), inout(int, 1, a)) { sley_phase(x) goto end; end:; }
    SLEY_TILE_KERNEL(leave_row, (t), (4), inout(int, 1, a), shared(int, s, 2, 4)) { sley_phase(x) s[0][x + 1] = 0; }

    SLEY_RECORD(pair, 8, field(int, both, 2))
    static inline int second_of(const int *both) { return both[1]; }
    static inline sley_ref(pair) itself(sley_ref(pair) one) { return one; }
    static inline float first_float(sley_in(float, 1) view) { return sley_at(view, 0); }
    SLEY_KERNEL(walk_field, (i), each(pair, p)) { sley_field(p, both[0]) = second_of(&sley_field(p, both[0])); }
    SLEY_KERNEL(return_record, (i), each(pair, p)) { sley_field(itself(p), both[0]) = 1; }
    SLEY_KERNEL(pass_wrong_view, (i), inout(int, 1, a)) { sley_at(a, i) = (int)first_float(a); }

    static const struct ring { const struct ring *next; } ring = {&ring};
    static inline int next_ticket(void) { static int tickets; return draw(&tickets); }
    static inline int *lent_table(void) { static int table[2] = {1, 2}; return table; }
    SLEY_KERNEL(go_round, (i), inout(int, 1, a)) { sley_at(a, i) = ring.next == &ring; }
    SLEY_KERNEL(write_static, (i), inout(int, 1, a)) { sley_at(a, i) = next_ticket(); }
    SLEY_KERNEL(lend_static, (i), inout(int, 1, a)) { sley_at(a, i) = *lent_table(); }
    static const struct __attribute__((packed)) { char c; const char *text; } tight_texts[] = {{1, "a"}, {2, "b"}};
    SLEY_KERNEL(read_tight_text, (i), inout(int, 1, a)) { sley_at(a, i) = *tight_texts[i % 2].text; }
    SLEY_KERNEL(vary_precision, (i), inout(int, 1, a)) { printf("%4.*f", sley_at(a, i), 0.5); }
)
/* NOLINTEND */
/* clang-format on */

static sley_status follow_pointers(sley_extent extent, sley_array cells)
{
    return follow(extent, cells, (lists){0});
}

static void assert_refused_on(sley_array cells, sley_status (*kernel)(sley_extent, sley_array), int line,
                              const char *text)
{
    char place[40];
    (void)snprintf(place, sizeof place, "refusals.c:%d:", FIRST_LINE + line);
    assert_fails(SLEY_ERROR_COMPILE, text, kernel(cells.extent, cells));
    assert_contains(sley_error(), place);
    assert_ok(sley_destroy(&cells));
}

static void assert_refused(sley_status (*kernel)(sley_extent, sley_array), int line, const char *text)
{
    assert_refused_on(sley_zeros(int, 4), kernel, line, text);
}

TEST(what_no_gpu_can_do_is_named)
{
    if (on("cpu") || strstr(sley_device_description(), "no GPU compiler"))
        skip_because("this device has no GPU compiler");
    assert_refused(recurse, 6, "this call of up is recursion");
    assert_refused(point_to_code, 15, "a function pointer");
    assert_refused(vary_length, 16, "a variable-length array");
    assert_refused(subtract_draws, 17, "C leaves their order to the compiler");
    assert_refused(read_and_draw, 18, "C leaves their order to the compiler");
    assert_refused(misalign, 19, "packed struct is not aligned");
    assert_refused(add_to_local, 20, "can't take a local variable");
    assert_refused(allocate_memory, 21, "free can't be used in device code");
    assert_refused(follow_pointers, 10, "parameter all holds this pointer");
    assert_refused(go_round, 45, "ring points to itself");
    assert_refused(read_tight_text, 51, "tight_texts has a pointer in a packed struct");
    assert_refused(vary_precision, 53, "no * for a number's precision");
    assert_refused(write_static, 46, "make tickets const");
    assert_refused(lend_static, 47, "make table const");
}

TEST(what_would_differ_between_a_tile_and_a_loop_is_refused_everywhere)
{
    assert_refused(count, 24, "n belongs to the whole tile, so a phase can't write to it");
    assert_refused(mark, 25, "v belongs to the whole tile, so a phase can't write to it");
    assert_refused(lend, 26, "through this address");
    assert_refused(write_view, 27, "only a phase may write");
    assert_refused(write_shared, 28, "only a phase may write");
    assert_refused(write_in_helper, 29, "only a phase may write");
    assert_refused(write_by_pointer, 30, "only a phase may write");
    assert_refused(add_outside, 31, "only a phase may write");
    assert_refused(leave_by_break, 32, "break can't leave a phase");
    assert_refused(leave_by_return, 33, "return can't leave a phase");
    assert_refused(leave_by_goto, 34, "goto can't leave a phase");
    assert_refused(leave_row, 35, "this subscript of s goes to 4, outside its 4 elements");
}

TEST(a_misused_view_or_record_is_refused_everywhere)
{
    assert_refused_on(sley_create_records(pair, 4), walk_field, 41, "address can't be taken for a C array");
    assert_refused_on(sley_create_records(pair, 4), return_record, 39, "can't return a view or a reference");
    assert_refused(pass_wrong_view, 43, "this is sley_inout(int, 1), but sley_in(float, 1) is needed");
}

RUN_TESTS(CASE(what_no_gpu_can_do_is_named), CASE(what_would_differ_between_a_tile_and_a_loop_is_refused_everywhere),
          CASE(a_misused_view_or_record_is_refused_everywhere))
