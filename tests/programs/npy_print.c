/* npy_print [TYPE FILE PRECISION THRESHOLD EDGE_ITEMS LINE_WIDTH]...: prints each .npy file and a form feed, in the
 * environment's locale. The type "bytes" makes each run of three uint8_t a struct. */
#include "../npy_records.h"

#include <locale.h>

typedef struct three_bytes {
    uint8_t bytes[3];
} three_bytes;

static int number(const char *text)
{
    return (int)strtol(text, NULL, 10);
}

int main(int argc, char **argv)
{
    (void)setlocale(LC_NUMERIC, "");
    (void)fprintf(stderr, "%.1f\n", 0.5);
    for (char **job = argv + 1; job + 6 <= argv + argc; job += 6) {
        const sley_print_options options = {.precision = number(job[2]),
                                            .threshold = number(job[3]),
                                            .edge_items = number(job[4]),
                                            .line_width = number(job[5])};
        sley_array array = load_as(job[0], job[1]);
        const sley_array view = strcmp(job[0], "bytes") == 0 ? sley_reinterpret(three_bytes, array) : array;
        const bool has_options = options.precision || options.threshold || options.edge_items || options.line_width;
        sley_must(has_options ? sley_print_to(stdout, view, &options) : sley_print(view));
        putchar('\f');
        sley_must(sley_destroy(&array));
    }
}
