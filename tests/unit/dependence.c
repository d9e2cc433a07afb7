/* The bytes that each row of a launch may touch. */
#include "runtime/sequence/dependence.h"
#include "runtime/launch/kernel.h"
#include "text_kernel.h"

#include <stdlib.h>

enum { SIDE = 100, ROW = SIDE * sizeof(int), VALUE = 3 };

static const char helpers[] = "static long clamp(long i, long n) { if (i < 0) return 0; return i >= n ? n - 1 : i; }"
                              "static long find(long y) { for (int k = 0; k < 9; k++) if (k > 4) return y; return 0; }"
                              "static void put(int *p) { *p = 1; }";

/* The rows of `a` that the launch's row may touch, as a closed interval, and whether each index keeps to its own. */
typedef struct reach {
    sley_index row, first, last;
    bool is_own;
    const char *body;
    int accesses; /* 0 for any number */
} reach;

static void check_reach(const reach *expected)
{
    static const sley_index origin[2], size[] = {SIDE, SIDE}, stride[] = {SIDE, 1};
    static const int n = VALUE;
    static char memories[3];
    text_kernel made;
    void *kept_state = NULL;
    make_text_kernel(&made, helpers, expected->body);
    made.kernel.state = &kept_state;
    sly_recorded_step *const step = allocate(sizeof *step + sizeof(sly_launch));
    sly_launch *const launch = (void *)step->more;
    *step = (sly_recorded_step){.kind = SLY_LAUNCH_STEP};
    *launch = (sly_launch){&made.kernel, .origin = origin, size, (sley_index)SIDE * SIDE, .arguments[3].value = &n};
    for (int k = 0; k < 3; k++)
        launch->arguments[k] =
            (sly_argument){.memory = &memories[k], .size = size, .stride = k < 2 ? stride : stride + 1};
    sly_analysed_step found;
    assert_ok(sly_report(expected->body, sly_kernel_state(&made.kernel, &launch->state)));
    assert_ok(sly_analyse_step(&found, step, false));

    sley_index first = SIDE, last = -1;
    for (const sly_byte_access *access = found.accesses; access && access < found.accesses + found.access_count;
         access++) {
        const sly_range bytes = sly_bytes_of_rows(access, (sly_range){expected->row, expected->row + 1});
        if (access->parameter != 0 || bytes.begin >= bytes.end)
            continue;
        const sly_range rows = sly_rows_touching(access, bytes);
        assert_true(rows.begin <= expected->row && expected->row < rows.end);
        first = sly_min(first, bytes.begin / ROW);
        last = sly_max(last, (bytes.end - 1) / ROW);
    }
    if (first != expected->first || last != expected->last || (found.own & A) != expected->is_own)
        fail_msg("row %ld touches %ld to %ld, own %d: %s", expected->row, first, last, (int)(found.own & A),
                 expected->body);
    assert_true(expected->accesses == 0 || found.access_count == expected->accesses);
    free(found.accesses);
    free(step);
    sly_text_free(&made.text);
}

TEST(affine_indices_are_placed)
{
    static const reach cases[] = {
        {50, 50, 50, true, .body = "if (sley_at(b, y, x)) sley_at(a, y, x) += 1;"},
        {50, 50, 50, true, .body = "int k = y + n; k -= 3; put(&sley_at(a, k, x));"},
        {50, 49, 52, false,
         .body = "if (y > 0 && y < 98) sley_at(b, y, x) = sley_at(a, y - 1, x) + sley_at(a, y + 2, x);"},
        {10, 89, 89, false, .body = "sley_at(a, sley_size(a, 0) - 1 - y, x) = 0;"},
        {50, 50, 53, false, .body = "for (int k = 0; k <= n; k++) if (y + k < 100) sley_at(a, y + k, x) = 0;"},
        {50, 50, 50, false, .body = "sley_at(a, y, sley_at(c, x)) = 0;"},
        {50, 51, 51, false, .body = "int *p = &sley_at(a, 0, 0); if (y < 99) p[(y + 1) * (n + 97) + x] = 0;"},
        {50, SIDE, -1, false, .body = "if (n > 5) sley_at(a, x, y) = 0;"},
    };
    for (int k = 0; k < LENGTH(cases); k++)
        check_reach(&cases[k]);
}

TEST(borders_are_decided_row_by_row)
{
    static const reach cases[] = {
        {50, 48, 48, false, .body = "sley_at(b, y, x) = sley_at(a, clamp(y - 2, 100), x);"},
        {1, 0, 0, false, .body = "sley_at(b, y, x) = sley_at(a, clamp(y - 2, 100), x);"},
        {50, 49, 49, false, .body = "sley_at(b, y, x) = sley_at(a, (y + 99) % 100, x);"},
        {0, 99, 99, false, .body = "sley_at(b, y, x) = sley_at(a, (y + 99) % 100, x);"},
        {50, SIDE, -1, false, .body = "if (y > 0) return; sley_at(a, 99, x) = 0;"},
        {0, 99, 99, false, .body = "if (y > 0) return; sley_at(a, 99, x) = 0;"},
        {50, 49, 49, false, .body = "unsigned long k = y; if (k > 0) sley_at(a, k - 1, x) = 0;"},
    };
    for (int k = 0; k < LENGTH(cases); k++)
        check_reach(&cases[k]);
}

TEST(each_field_of_a_loop_has_its_own_access)
{
    check_reach(&(reach){50, 0, 2, false, .body = "for (int k = 0; k < n; k++) sley_at(a, k, y) = x;", .accesses = 3});
}

TEST(what_is_not_followed_may_be_anywhere)
{
    static const char *const bodies[] = {
        "sley_at(a, sley_at(c, y), x) = 0;",
        "sley_at(a, x, y) = 0;",
        "int *p = &sley_at(a, y, x); p = &sley_at(a, 0, 0); *p = 0;",
        "int *p = x ? &sley_at(a, y, x) : &sley_at(b, y, x); p[-1] = 0;",
        "int *p = &sley_at(a, y, 0); p[sley_at(c, x)] = 0;",
        "long k = y; while (sley_at(a, k, x)) k--;",
        "long k = y; again: if (sley_at(a, k, x)) { k--; goto again; }",
        "long k = y; put((int *)&k); sley_at(a, k, x) = 0;",
        "long k = y; for (int j = 0; j < n; j++) { if (sley_at(c, j)) break; k = j; } sley_at(a, k, x) = 0;",
        "sley_at(a, (unsigned char)(y * 7) % 100, x) = 0;",
        "for (int k = 0; k < sley_at(c, 0); k++) return; sley_at(a, x, y) = 0;",
        "switch (n) { case 1: return; default: sley_at(a, x, y) = 0; }",
        "sley_at(a, find(y), x) = 0;",
    };
    for (int k = 0; k < LENGTH(bodies); k++)
        check_reach(&(reach){50, 0, strstr(bodies[k], "find") ? 95 : SIDE - 1, false, .body = bodies[k]});
}

RUN_TESTS(CASE(affine_indices_are_placed), CASE(borders_are_decided_row_by_row),
          CASE(each_field_of_a_loop_has_its_own_access), CASE(what_is_not_followed_may_be_anywhere))
