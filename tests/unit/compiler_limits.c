/* The compiler at its limits (docs/limits.md), on code that could make it slow, and on code that is malformed. */
#include "compile/translate.h"
#include "support.h"

/* "", or why the kernel k(i, value(int, n)) was refused. With `is_tile`, it has a tile of 4. */
static const char *refusal_of(const sley_fragment_ *fragments, sly_language language, bool is_tile)
{
    const sley_parameter_ parameters[] = {{"window", .type = sley_type_of(sley_window_)},
                                          {"n", .type = sley_type_of(int)}};
    const sley_kernel_ kernel = {
        1, 1 + is_tile, "k", &parameters[!is_tile], &fragments, .tile = {is_tile, is_tile, 4 * is_tile}};
    sly_translation translation;
    const sley_status status = sly_translate(&translation, &kernel, &(sly_dialect){.language = language}, false);
    if (status != SLEY_OK) {
        assert_int_equal(status, SLEY_ERROR_COMPILE);
        return sly_cause();
    }
    assert_contains(translation.source.data, "sley_body");
    sly_free_translation(&translation);
    return "";
}

/* Frees the text. */
static const char *refusal(sly_text text, sly_language language)
{
    const sley_fragment_ fragment = {.kind = SLEY_FRAGMENT_FILE_, .file = "test.h", .text = text.data};
    const char *const why = refusal_of(&fragment, language, strstr(text.data, "SLEY_TILE_KERNEL"));
    sly_text_free(&text);
    return why;
}

/* In a part that is repeated, @ stands for the number of the turn, from 1 on, and ` for the number before. */
static void repeat(sly_text *text, const char *part, int count)
{
    for (int turn = 1; turn <= count; turn++)
        for (const char *at = part; *at; at++)
            if (*at == '@' || *at == '`')
                sly_text_format(text, "%d", turn - (*at == '`'));
            else
                sly_text_add_bytes(text, at, 1);
}

/* The second and fourth parts are repeated. */
typedef struct pattern {
    const char *message;
    int count;
    const char *parts[5];
} pattern;

static sly_text text_of(const pattern *code, int count)
{
    sly_text text = {0};
    for (int k = 0; k < LENGTH(code->parts) && code->parts[k]; k++)
        repeat(&text, code->parts[k], k % 2 ? count : 1);
    return text;
}

#define KERNEL "SLEY_KERNEL(k, (i), value(int, n))"
#define TILE_KERNEL "SLEY_TILE_KERNEL(k, (t), (4), value(int, n))"

/* NOLINTBEGIN(bugprone-suspicious-missing-comma) */
TEST(each_limit_is_reached_and_then_named)
{
    static const pattern limits[] = {
        {"brackets nest deeper than the limit of 200", 199, {KERNEL "{ n = ", "(", "1", ")", "; }"}},
        {"statements nest deeper than the limit of 200", 200, {KERNEL "{", "if (n) ", "n++; }"}},
        {"conditionals nest deeper than the limit of 200", 200, {"", "#if 1\n", KERNEL "{}", "\n#endif"}},
        {"operands nest deeper than the limit of 200", 199, {"#if ", "+ ", "1\n" KERNEL "{}\n#endif"}},
        {"arguments nest deeper than the limit of 200", 200, {"#define f(x) x\n" KERNEL "{", "f(", "n++", ")", "; }"}},
        {"calls nest deeper than the limit of 200",
         200,
         {"int f0(void) { return 0; }", "int f@(void) { return f`(); }", "\n#define last ",
          "\n#undef last\n#define last f`", "\n" TILE_KERNEL "{ last(); }"}},
        {"declarations nest deeper than the limit of 200",
         199,
         {"typedef int t0;", "typedef t` t@;", "", "\n#undef T\n#define T t@",
          "\nSLEY_KERNEL(k, (i), value(T, n)) {}"}},
        {"types nest deeper than the limit of 200", 200, {KERNEL "{ int ", "*", "p; }"}},
        {"chains more than the limit of 4000", 3998, {KERNEL "{ n = n", " + n", "; }"}},
        {"chains more than the limit of 4000", 1998, {KERNEL "{ n = ({ n", " + n", "; })", " + n", "; }"}},
        {"chain deeper than the limit of 4000", 3998, {KERNEL "{ if (n) n++;", "else if (n == @) n = 0;", "}"}},
    };
    for (const pattern *limit = limits; limit < limits + LENGTH(limits); limit++) {
        assert_string_equal(refusal(text_of(limit, limit->count), SLY_CUDA), "");
        assert_contains(refusal(text_of(limit, limit->count + 1), SLY_CUDA), limit->message);
    }
}
/* NOLINTEND(bugprone-suspicious-missing-comma) */

TEST(includes_nest_as_deeply_as_in_gcc)
{
    static sley_fragment_ fragments[201];
    for (int count = 200; count <= 201; count++) {
        for (int k = 0; k < count; k++)
            fragments[k] = (sley_fragment_){SLEY_FRAGMENT_FILE_,
                                            k,
                                            k,
                                            1,
                                            "a.h",
                                            "#if 1\n#include \"a.h\"\n#endif",
                                            .next = k > 0 ? &fragments[k - 1] : NULL};
        fragments[count - 1].text = "#include <math.h>\n" KERNEL "{}";
        const char *const why = refusal_of(&fragments[count - 1], SLY_CUDA, false);
        assert_string_equal(
            why, count == 200
                     ? ""
                     : "a.h:1:2: error: includes nest deeper than the limit of 200\n    #include <math.h>\n     ^");
    }
}

TEST(source_has_8_mib)
{
    for (int more = 0; more <= 1; more++) {
        sly_text text = {0};
        sly_text_format(&text, "%-*s", (8 << 20) - 2 + more, KERNEL "{} /*");
        sly_text_add(&text, "*/");
        assert_string_equal(refusal(text, SLY_CUDA),
                            more ? "the translation unit has 8388609 bytes of device code, and the limit is 8 MiB"
                                 : "");
    }
}

TEST(what_would_run_away_is_stopped)
{
    sly_text text = {0}, name = {0};
    repeat(&name, "x", 10000); /* so that few tokens reach the limit */
    sly_text_format(&text, "#define m0 %s\n", name.data);
    repeat(&text, "#define m@ m` m`\n", 60);
    sly_text_add(&text, "m60");
    sly_text_free(&name);
    assert_contains(refusal(text, SLY_CUDA), "expands to more than the limit of 512 MiB");

    static const pattern searches = {.parts = {"#define f(", "p@,", "q)", " z", "\nf(,"}};
    text = text_of(&searches, 15000);
    repeat(&text, ",", 14999);
    sly_text_add(&text, ")");
    assert_contains(refusal(text, SLY_CUDA), "takes more than the limit of 200 million steps");
}

/* Time that grew exponentially, or as the square, would pass the limit of steps or the test's own. */
TEST(work_grows_only_as_the_code_does)
{
    static const pattern cases[] = {
        {"", 60, {"int f0(void) { return 0; }", "int f@(void) { return f`() + f`(); }", TILE_KERNEL "{ f60(); }"}},
        {"", 60, {"enum { e0 = 0", ", e@ = e` + e`", "};" KERNEL "{ int a[] = {[e60] = 1}; }"}},
        {"", 12000, {KERNEL "{ int a[", "1 + ", "1]; }"}},
        {"", 6000, {"", "_Static_assert(@, \"\"); REGISTER(@);", KERNEL "{}"}},
        {"", 500000, {"#if 0\n", "\\'", "\n#endif\n" KERNEL "{}"}},
        {"",
         3000,
         {"", "int f@(int *p) { return *p += @; }", KERNEL "{", "n = f@(&n);", "}"}}, /* NOLINT(*-missing-comma) */
        {"", 3000, {KERNEL "{ int v0 = n;", "int v@ = v` + 1, *p@ = &v@; l@: if (*p@ > n++) goto l@;", "}"}},
        {"", 20000, {"const int table[] = {", "@,", "};" KERNEL "{ n = table[i]; }"}},
    };
    for (const pattern *code = cases; code < cases + LENGTH(cases); code++)
        assert_string_equal(refusal(text_of(code, code->count), SLY_CUDA), "");
}

/* To place an error, each fragment is looked up in its file, which is this one. */
TEST(many_fragments_share_one_reading_of_their_file)
{
    static sley_fragment_ fragments[6000];
    for (int k = 0; k < LENGTH(fragments); k++)
        fragments[k] = (sley_fragment_){SLEY_FRAGMENT_CODE_,
                                        k,
                                        0,
                                        7,
                                        __FILE__,
                                        k ? ";" : KERNEL "{ _Atomic int a; }",
                                        .next = k > 0 ? &fragments[k - 1] : NULL};
    assert_contains(refusal_of(&fragments[LENGTH(fragments) - 1], SLY_CUDA, false), ":7: error: _Atomic can't be used");
}

TEST(malformed_code_is_refused)
{
    static const char *const cases[] = {
        KERNEL "{ n = (1]; }",
        KERNEL "{ enum { a, b; ; = 1 }; }",
        KERNEL "{ struct s v = {.a}; }",
        KERNEL "{ n = (n.); }",
        KERNEL "{ int a[sizeof]; }",
        KERNEL "{ sley_field(n,); }",
        KERNEL "{ sley_site_of; }",
        KERNEL "{ sley_native__Pragma; }",
        KERNEL "{ if (n) n++; else }",
        KERNEL "{ { case 1; } next: ; }",
        KERNEL "{ goto nowhere; }",
        "int f(int a[1][sizeof(struct { static const int b = 1 })]) {}" KERNEL "{ f(); }",
        TILE_KERNEL "{ sley_phase; }",
        "SLEY_TILE_KERNEL(k, (t, u), (4), value(int, n)) {}",
        "#if 1\nSLEY_IMPORT(\n#endif\n)\n" KERNEL "{}",
    };
    for (int k = 0; k < LENGTH(cases); k++) {
        sly_text text = {0};
        sly_text_add(&text, cases[k]);
        if (!strstr(refusal(text, SLY_CUDA), "test.h:"))
            fail_msg("%s is not refused at its line", cases[k]);
    }
}

TEST(an_error_shows_its_line_and_column)
{
    sly_text text = {0};
    sly_text_add(&text, KERNEL "\n{\n\tn = 2 * missing;\n}");
    assert_contains(refusal(text, SLY_CUDA), "test.h:3:10: error: missing is not defined in device code.");
    assert_contains(sly_cause(), "\n    n = 2 * missing;\n            ^");
}

RUN_TESTS(CASE(each_limit_is_reached_and_then_named), CASE(includes_nest_as_deeply_as_in_gcc), CASE(source_has_8_mib),
          CASE(what_would_run_away_is_stopped), CASE(work_grows_only_as_the_code_does),
          CASE(many_fragments_share_one_reading_of_their_file), CASE(malformed_code_is_refused),
          CASE(an_error_shows_its_line_and_column))
