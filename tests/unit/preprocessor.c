/* The compiler's preprocessor, on text of its own. */
#include "compile/preprocess/preprocess.h"
#include "support.h"

/* The tokens, with a space after each, or "refused: " and the cause. */
static const char *preprocessed(const char *text)
{
    static char result[SLY_MESSAGE_SIZE + 16];
    const sley_fragment_ fragment = {.kind = SLEY_FRAGMENT_FILE_, .file = "test.h", .text = text};
    sly_arena *const arena = allocate(sizeof *arena);
    result[0] = '\0';
    if (setjmp(arena->escape) == 0) {
        for (const sly_token *token = sly_preprocess(arena, &fragment, NULL, false); token; token = token->next)
            (void)snprintf(result + strlen(result), sizeof result - strlen(result), "%s ", token->spelling->text);
    } else {
        (void)snprintf(result, sizeof result, "refused: %s", sly_cause());
    }
    sly_free_arena(arena);
    return result;
}

TEST(macros_expand_as_in_c)
{
    static const char *const cases[][2] = {
        {"#define A B\n#define B A + 1\nA B", "A + 1 B + 1 "},
        {"#define f(x) x * f(x)\nf(f(2))", "2 * f ( 2 ) * f ( 2 * f ( 2 ) ) "},
        {"#define f(x) [x]\n#define g f\ng(1) g + f\n(2)", "[ 1 ] f + [ 2 ] "},
        {"#define f (x)\n#define h() 3\nf h() h", "( x ) 3 h "},
        {"#define s(...) #__VA_ARGS__\ns( a  +\"b\\n\",c )", "\"a +\\\"b\\\\n\\\",c\" "},
        {"#define j(a, b, c) a ## b ## c\nj(x,,z) j(,,) j(1,.,5) j(p q,r,s t)", "xz 1.5 p qrs t "},
        {"#define N 4\n#define j(a, b) a ## b\n#define k(a, b) j(a, b)\nj(N, 2) k(N, 2)", "N2 42 "},
        {"#define p(a, ...) q(a, ## __VA_ARGS__)\np(1) p(1, 2, (3, 4))", "q ( 1 ) q ( 1 , 2 , ( 3 , 4 ) ) "},
        {"#define v(rest...) {rest}\nv(1, 2)", "{ 1 , 2 } "},
        {"caf\\u00e9 <: :> __FILE__", "caf\xc3\xa9 [ ] \"test.h\" "},
        {"#define A 1\nA\n#undef A\nA", "1 A "},
        {"a/* x\n*/b // c \\\n d\ne 1e+5+x '\\''", "a b e 1e+5 + x '\\'' "},
        {"\xef\xbb\xbf#define LO\\\r\nNG 1 \\\r\n + 2\r\nLONG\r\n__LINE__", "1 + 2 5 "},
    };
    for (int k = 0; k < LENGTH(cases); k++)
        assert_string_equal(preprocessed(cases[k][0]), cases[k][1]);
}

TEST(conditions_evaluate_as_in_c)
{
    static const char *const truths[] = {
        "1 + 2 * 3 == 7", "-1 < 0",        "-1 > 0u",           "(7 / -2) == -3 && 7 % -2 == 1",
        "1 || 1 / 0",     "0 ? 1 / 0 : 2", "1 << 4 >> 2 == 4",  "(0x10 | 010 ^ 3 & 1) == 25",
        "~0 == -1 && !0", "'a' == 97",     "2 >= 2 && 2 <= 2",  "defined ON && !defined(OFF)",
        "OFF == 0 && ON", "-8 >> 1 == -4", "10 - 3 - 2 == 5UL", "(1 ? 0 ? 1 : 2 : 3) != 1",
    };
    for (int k = 0; k < 2 * LENGTH(truths); k++) {
        char text[200];
        (void)snprintf(text, sizeof text, "#define ON 1\n#undef OFF\n#if %s(%s)\nyes\n#else\nno\n#endif",
                       k % 2 ? "!" : "", truths[k / 2]);
        assert_string_equal(preprocessed(text), k % 2 ? "no " : "yes ");
    }
    assert_string_equal(preprocessed("#if 0\n#if UNSEEN\ndon't\n#endif\n#elif 1\na\n#elif UNSEEN\n#else\n#endif"),
                        "a ");
}

TEST(a_conditional_on_an_unknown_name_is_refused)
{
    static const char *const texts[] = {
        "\n#ifdef GAIN\n#endif",
        "\n#if GAIN > 2\n#endif",
        "\n#if defined(GAIN)\n#endif",
        "\n#ifndef GAIN\n#define GAIN 2\n#endif",
        "#define LEVEL GAIN\n#if LEVEL\n#endif",
    };
    for (int k = 0; k < LENGTH(texts); k++)
        assert_contains(preprocessed(texts[k]), "error: this conditional tests GAIN");
    assert_string_equal(preprocessed("#if !defined(G)\n#define G 1\nSLEY_SOURCE(g)\na\n#endif"), "a ");
    assert_string_equal(preprocessed("#ifdef __cplusplus\nextern \"C\" {\n#endif\na"), "a ");
}

TEST(malformed_text_is_refused)
{
    static const char *const cases[][2] = {
        {"#if 1\n", "no #endif"},
        {"#endif\n", "#endif"},
        {"#if\n#endif", "malformed"},
        {"#if 1 +\n#endif", "malformed"},
        {"#if 1 / 0\n#endif", "divides by zero"},
        {"#define\n", "needs a name"},
        {"#define f(\n", "never closed"},
        {"#define f(a) a\nf(1", "not closed"},
        {"#define f(a) a\nf(1, 2)", "takes 1 arguments, not 2"},
        {"#define j(a, b) a ## b\nj(+, -)", "gives no token"},
        {"#error too small\n", "test.h:1:2: error: #error too small"},
        {"#pragma pack(push, name, 1)\n", "pack"},
        {"#pragma pop_macro(\"N\")\n", "pop_macro can't"},
        {"_Pragma(\"pack(pop)\")", "pack"},
        {"const int w[] = {\n#include \"w.inc\"\n};", "inside a declaration"},
        {"#include <tgmath.h>\n", "tgmath.h> can't"},
        {"SLEY_CODE(int a;)", "not needed"},
        {"#include\n", "file's name"},
    };
    for (int k = 0; k < LENGTH(cases); k++)
        assert_contains(preprocessed(cases[k][0]), cases[k][1]);

    char deep[1000] = "#if ";
    memset(deep + 4, '!', 900);
    memcpy(deep + 904, "1\n#endif", 9);
    assert_contains(preprocessed(deep), "limit of 200");
}

RUN_TESTS(CASE(macros_expand_as_in_c), CASE(conditions_evaluate_as_in_c),
          CASE(a_conditional_on_an_unknown_name_is_refused), CASE(malformed_text_is_refused))
