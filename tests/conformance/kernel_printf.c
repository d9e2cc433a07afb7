/* printf in a kernel prints what it does on the CPU. */
#include "support.h"

#include <inttypes.h>
#include <unistd.h>

/* clang-format off */
SLEY_CODE(
    static const char *const metals[] = {"iron", "100% tin", ""};
    static inline int count(int *calls) { return ++*calls; }
    static inline void label(const char *name, int value) { printf("[%8s|%-6.2s] %d\n", name, name, value); }

    SLEY_KERNEL(print_numbers, (i), value(int, n), in(char, 1, text))
    {
        const uint64_t big = 5000000000U + (uint64_t)n;
        printf("%" PRIu64 " %lld %zu %jd %td|", big, -(long long)big, (size_t)big, (intmax_t)n, (ptrdiff_t)-n);
        printf("%hhd %hhu %hd %hx %c|", (signed char)-n, (unsigned char)(n + 253), (short)(-300 * n), (short)-n, 'a' + n);
        printf("%+5d %-5d| %05d %#x %#o %.3d %*d 100%%|", n, n, -n, 255U * (unsigned)n, 8U, n, 4, n);
        printf("%5.2f %.1e %g %lf %.*f\n", 2.5F * (float)n, 1500.0 * n, 0.25 * n, 0.5, 1, 1.5);
        int calls = 0;
        printf("%d %d %s\n", count(&calls), count(&calls), metals[count(&calls) % 2]);
    }

    SLEY_KERNEL(print_strings, (i), value(int, n), in(char, 1, text))
    {
        char word[] = "word";
        word[0] = (char)('a' + n);
        printf("%s %6s|%-4.1s|%s\n", "50%", "ab", "cd", n > 1 ? "yes" : "no");
        printf("%d %9s %s %d\n", n, metals[n], n ? "on" : metals[2 - n], n + 1);
        printf("<%s> <%*s> <%.*s> <%s>\n", word, 3 * n - 7, word, n, &sley_at(text, 0), &metals[1][n]);
        label(n ? word : metals[0], n);
        puts(word);
        puts("done");
        putchar('!');
    }
)
/* clang-format on */

typedef sley_status printing_kernel(sley_extent extent, int n, sley_array text);
enum { MOST_PRINTED = 1000 };

static void capture(char *printed, const char *device, printing_kernel *kernel, int n)
{
    static const char letters[] = "text";
    FILE *const file = tmpfile();
    const int saved = dup(STDOUT_FILENO);
    assert_true(file && saved >= 0 && fflush(stdout) == 0);
    assert_ok(sley_use_device(device));
    sley_array text = sley_wrap(letters, sizeof letters);
    dup2(fileno(file), STDOUT_FILENO);
    const sley_status launched = kernel(sley_dims(1), n, text), waited = sley_wait();
    const int flushed = fflush(stdout);
    dup2(saved, STDOUT_FILENO);
    assert_ok(launched);
    assert_ok(waited);
    assert_true(flushed == 0 && fseek(file, 0, SEEK_SET) == 0);
    printed[fread(printed, 1, MOST_PRINTED - 1, file)] = 0;
    assert_true(fclose(file) == 0 && close(saved) == 0);
    assert_ok(sley_destroy(&text));
}

static void assert_prints_as_the_cpu(printing_kernel *kernel, const char *part)
{
    for (int n = 0; n < 3; n++) {
        char expected[MOST_PRINTED], got[MOST_PRINTED];
        capture(expected, "cpu", kernel, n);
        capture(got, NULL, kernel, n);
        assert_contains(expected, part);
        assert_string_equal(got, expected);
    }
}

TEST(numbers_take_every_modifier)
{
    assert_prints_as_the_cpu(print_numbers, " -500000000");
}

TEST(strings_come_from_anywhere)
{
    assert_prints_as_the_cpu(print_strings, "50%     ab|c   |");
}

RUN_TESTS(CASE(numbers_take_every_modifier), CASE(strings_come_from_anywhere))
