/* Exits with something undone, as its argument says. scripts/exit.sh names lines of this file. */
#include <sley/sley.h>
#include <string.h>

SLEY_CODE(SLEY_KERNEL(overrun, (i), inout(int, 1, cells)) { sley_at(cells, i + i / 3) = 1; })

static sley_array kept;

static void clean_up(void)
{
    sley_destroy(&kept);
}

int main(int argc, char **argv)
{
    static int host[3];
    const char *const what = argc > 1 ? argv[1] : "";
    if (atexit(clean_up) != 0)
        return EXIT_FAILURE;
    kept = sley_zeros(int, 4);
    if (strcmp(what, "finding") == 0)
        sley_must(overrun(kept.extent, kept));
    if (strcmp(what, "arrays") == 0 || strcmp(what, "failure") == 0) {
        sley_must(sley_set_label(sley_create(double, 2, 5), "speeds"));
        const sley_array wrapped = sley_wrap(host, 3);
        sley_must(sley_make_resident(wrapped));
        sley_must(sley_fill(wrapped, 1));
    }
    for (int k = 0; strcmp(what, "many") == 0 && k < 100; k++)
        sley_must(sley_status_of(sley_create_as(kept.type, kept.extent)));
    sley_must(strcmp(what, "failure") == 0 ? SLEY_ERROR_IO : SLEY_OK);
}
