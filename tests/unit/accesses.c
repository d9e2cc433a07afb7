/* The analysis of accesses: what a kernel surely touches, and what it may. */
#include "compile/summary.h"
#include "text_kernel.h"

static const char helpers[] = "static int peek(sley_in(int, 2) view) { return sley_at(view, 0, 0); }"
                              "static void put(sley_inout(int, 1) row, sley_index k) { sley_at(row, k) = 1; }"
                              "static sley_index next(sley_index k) { return k + 1; }"
                              "static int second(const int *p) { return p[1]; }"
                              "static void set(int *p) { *p = 1; }";

static sly_summary summary_of(const char *body)
{
    text_kernel made;
    sly_summary summary;
    make_text_kernel(&made, helpers, body);
    assert_int_equal(sly_summarise(&summary, &made.kernel, false), SLEY_OK);
    sly_text_free(&made.text);
    return summary;
}

static void add_affine(sly_text *text, const sly_affine *value)
{
    static const char *const names[] = {"index", "tile", "size", "value"};
    sly_text_format(text, "%ld", value->constant);
    for (const sly_term *term = value->terms; term < value->terms + value->count; term++)
        sly_text_format(text, "%+ld%s%d.%d", term->coefficient, names[term->unknown], term->parameter, term->axis);
}

static void add_intervals(sly_text *text, const sly_interval *intervals, int count)
{
    sly_text_add(text, "");
    for (const sly_interval *one = intervals; one && one < intervals + count; one++) {
        sly_text_format(text, "%s%d.%d ", one > intervals ? "; " : "", one->parameter, one->axis);
        add_affine(text, &one->lowest);
        sly_text_add(text, " to ");
        add_affine(text, &one->highest);
        for (int k = 0; k < one->condition_count; k++) {
            sly_text_add(text, " if ");
            add_affine(text, &one->conditions[k]);
        }
    }
}

TEST(a_sure_index_is_an_affine_function)
{
    static const char *const cases[][2] = {
        {"n = sley_at(c, x);", "2.0 0+1index0.1 to 0+1index0.1"},
        {"n = sley_at(c, x - 1) + sley_at(c, x + 2);", "2.0 -1+1index0.1 to 2+1index0.1"},
        {"const long k = 3 * y - x; n = sley_at(c, next(k));", "2.0 1+3index0.0-1index0.1 to 1+3index0.0-1index0.1"},
        {"int sum = sley_at(c, n);", "2.0 0+1value3.0 to 0+1value3.0"},
        {"n = sley_at(c, sley_size(a, 1) - 1);", "2.0 -1+1size0.1 to -1+1size0.1"},
        {"n = sley_at(sley_narrow(c, 0, 5, 2), 1);", "2.0 6 to 6"},
        {"for (int k = -2; k <= 2; k++) n += sley_at(c, x + k);", "2.0 -2+1index0.1 to 2+1index0.1"},
        {"int s = 0; for (long k = 0; k < n; k++) s += sley_at(c, k);", "2.0 0 to -1+1value3.0 if -1+1value3.0"},
        {"if (n) n = sley_at(c, 7); else n -= sley_at(c, 7);", "2.0 7 to 7"},
        {"do { n = sley_at(c, 1); } while (0);", "2.0 1 to 1"},
        {"sley_phase(ly, lx) s[ly][lx] = sley_at(c, 8 * tx + lx);", "3.0 0+8tile0.1 to 7+8tile0.1"},
        {"sley_phase(ly, lx) if (sley_inside()) s[ly][lx] = sley_at(c, sley_position(1));",
         "3.0 0+1index0.1 to 0+1index0.1"},

        {"if (n) n = sley_at(c, x);", ""},
        {"n = n ? sley_at(c, x) : 0;", ""},
        {"n = n && sley_at(c, x);", ""},
        {"if (n) return; n = sley_at(c, x);", ""},
        {"assert(n); n = sley_at(c, x);", ""},
        {"if (n) goto end; n = sley_at(c, x); end:;", ""},
        {"switch (n) { case 1: n = sley_at(c, x); }", ""},
        {"while (n) n -= sley_at(c, x);", ""},
        {"for (int k = 0; k < 9; k++) { n += sley_at(c, k); if (n) break; }", ""},
        {"for (int k = 0; k < 9; k++) { if (n) continue; n += sley_at(c, k); }", ""},
        {"for (int k = 0; k < 9; k++) n += sley_at(c, k++);", ""},
        {"for (int k = 0; k < 9; k += 4) n += sley_at(c, k);", ""},
        {"for (int k = 5; k < 5; k++) n += sley_at(c, x);", ""},
        {"x /= 2; n = sley_at(c, x);", ""},
        {"n = sley_at(c, x * y);", ""},
        {"n = sley_at(c, (unsigned char)x);", ""},
        {"const int *end = &sley_at(c, sley_size(c, 0));", ""},
        {"sley_phase(ly, lx) if (sley_inside()) s[ly][lx] = sley_at(c, 8 * tx + lx);", ""},
        {"sley_phase(ly, lx) s[ly][lx] = sley_at(c, sley_position(1));", ""},
    };
    for (int k = 0; k < LENGTH(cases); k++) {
        sly_summary summary = summary_of(cases[k][0]);
        sly_text found = {0};
        add_intervals(&found, summary.intervals, summary.interval_count);
        if (!summary.is_known || strcmp(found.data, cases[k][1]) != 0)
            fail_msg("%s gives '%s'", cases[k][0], summary.is_known ? found.data : sly_cause());
        sly_text_free(&found);
        sly_free_summary(&summary);
    }
}

TEST(a_box_is_wholly_written_only_if_no_element_is_passed_over_or_read)
{
    static const char own[] = "0.0 0+1index0.0 to 0+1index0.0; 0.1 0+1index0.1 to 0+1index0.1";
    static const char *const cases[][2] = {
        {"sley_at(a, y, x) = 1;", own},
        {"put(sley_row(a, y), x);", own},
        {"if (n) sley_at(a, y, x) = 1; else sley_at(a, y, x) = 2;", own},
        {"sley_at(a, x, y) = 1;", "0.0 0+1index0.1 to 0+1index0.1; 0.1 0+1index0.0 to 0+1index0.0"},
        {"for (long k = 0; k < sley_size(a, 1); k++) sley_at(a, y, k) = 1;",
         "0.0 0+1index0.0 to 0+1index0.0 if -1+1size0.1; 0.1 0 to -1+1size0.1 if -1+1size0.1"},

        {"if (n) sley_at(a, y, x) = 1;", ""},
        {"sley_at(a, y, 2 * x) = 1;", ""},
        {"sley_at(a, y, y) = 1;", ""},
        {"sley_at(a, y, x) += 1;", ""},
        {"sley_at(a, y, x) = peek(a);", ""},
        {"sley_at(a, y, x) = second(&sley_at(a, 0, 0));", ""},
        {"for (long k = 0; k <= y; k++) sley_at(a, y, k) = 1;", ""},
    };
    for (int k = 0; k < LENGTH(cases); k++) {
        sly_summary summary = summary_of(cases[k][0]);
        sly_text found = {0};
        add_intervals(&found, summary.written_boxes[0], summary.written_boxes[0] ? 2 : 0);
        if (!summary.is_known || strcmp(found.data, cases[k][1]) != 0)
            fail_msg("%s gives '%s'", cases[k][0], summary.is_known ? found.data : sly_cause());
        sly_text_free(&found);
        sly_free_summary(&summary);
    }
}

TEST(reads_writes_and_walks_are_followed_through_pointers)
{
    static const struct {
        uint64_t read, written, walked;
        const char *body;
    } cases[] = {
        {C, A, 0, "sley_at(a, y, x) = sley_at(c, x) + (int)sley_size(b, 0);"},
        {0, B, 0, "set(&sley_at(b, y, x)); set(&n);"},
        {B, A, B, "sley_at(a, y, x) = second(&sley_at(b, y, 0));"},
        {A, A, 0, "sley_atomic_add(&sley_at(a, 0, 0), 1);"},
        {0, A | B, 0, "struct { int *to; } way = {n ? &sley_at(a, y, x) : &sley_at(b, y, x)}; *way.to = 1;"},
        {C, 0, 0, "memcpy(&n, &sley_at(c, x), sizeof n);"},
        {C, 0, C, "int two[2]; memcpy(two, &sley_at(c, x), sizeof two);"},
    };
    for (int k = 0; k < LENGTH(cases); k++) {
        sly_summary summary = summary_of(cases[k].body);
        if (summary.read != cases[k].read || summary.written != cases[k].written || summary.walked != cases[k].walked)
            fail_msg("%s reads %ju, writes %ju and walks %ju", cases[k].body, summary.read, summary.written,
                     summary.walked);
        sly_free_summary(&summary);
    }
}

TEST(an_own_element_is_stored_only_if_each_index_assigns_it_and_does_no_more)
{
    static const struct {
        uint64_t stored, read;
        const char *body;
    } cases[] = {
        {A, B, "sley_at(a, y, x) = sley_at(b, y, x);"},
        {A | B, 0, "sley_at(a, y, x) = n; sley_at(b, y, x) = (int)sqrt((double)(x + sley_size(a, 1)));"},
        {A, 0, "int s = 0; for (int k = 0; k < n; k++) { s += sley_at(b, k, x); } sley_at(a, y, x) = s + peek(b);"},
        {A, 0, "sley_at(a, y, x) = 0; if (n) sley_at(a, y, x) = 1;"},
        {A, 0, "{ int x = 0; x++; } put(sley_row(a, y), x);"},
        {0, 0, "if (n) n++; else sley_at(a, y, x) = 1;"},
        {0, 0, "for (int k = 0; k < n; k++) sley_at(a, y, x) = 1;"},
        {0, 0, "n && (sley_at(a, y, x) = 1);"},
        {0, A, "sley_at(a, y, x) += 1;"},
        {0, 0, "sley_at(a, y, x) = peek(a);"},
        {0, 0, "sley_at(a, x, y) = 1;"},
        {0, 0, "sley_at(a, y, x) = 1; sley_at(sley_row(a, 0), 0) = 1;"},
        {0, 0, "sley_at(a, y, x) = 1; { const int x = 0; sley_at(a, y, x) = 1; }"},
        {0, 0, "sley_at(a, y, x) = 1; sley_at(n ? a : b, 0, 0) = 1;"},
        {0, A, "sley_at(a, y, x) = 1; set(&sley_at(a, y, x));"},
        {0, 0, "x = n - x; sley_at(a, y, x) = 1;"},
        {0, 0, "long *p = &x; ++*p; sley_at(a, y, x) = 1;"},
        {0, 0, "UNSEEN; sley_at(a, y, x) = 1;"},
    };
    for (int k = 0; k < LENGTH(cases); k++) {
        sly_summary summary = summary_of(cases[k].body);
        if (summary.own_stored != cases[k].stored || summary.own_read != cases[k].read)
            fail_msg("%s stores %ju and reads %ju", cases[k].body, summary.own_stored, summary.own_read);
        sly_free_summary(&summary);
    }
}

TEST(a_subscript_that_surely_leaves_its_array_is_a_mistake)
{
    static const char *const cases[][2] = {
        {"int v[4]; for (int k = 0; k <= 4; k++) v[k] = n;", "of v goes to 4, outside its 4 elements"},
        {"int v[4] = {0}; n = v[-1];", "of v goes to -1"},
        {"sley_phase(ly, lx) s[0][lx + 1] = ly;", "of s goes to 8, outside its 8 elements"},
        {"sley_phase(ly, lx) if (lx < 7) s[ly][lx + 1] = 0;", NULL},
        {"int v[2][2]; for (int k = 0; k < 4; k++) v[0][k] = n;", NULL},
        {"int v[4], *end = &v[4];", NULL},
    };
    for (int k = 0; k < LENGTH(cases); k++) {
        sly_summary summary = summary_of(cases[k][0]);
        if (cases[k][1])
            assert_contains(summary.mistake ? summary.mistake : "", cases[k][1]);
        else
            assert_true(summary.is_known);
        sly_free_summary(&summary);
    }
}

RUN_TESTS(CASE(a_sure_index_is_an_affine_function),
          CASE(a_box_is_wholly_written_only_if_no_element_is_passed_over_or_read),
          CASE(reads_writes_and_walks_are_followed_through_pointers),
          CASE(an_own_element_is_stored_only_if_each_index_assigns_it_and_does_no_more),
          CASE(a_subscript_that_surely_leaves_its_array_is_a_mistake))
