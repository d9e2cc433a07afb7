/* npy_copy [TYPE FROM TO]...: loads each .npy file and saves it again. Prints a line for each: "copied", or the error.
 */
#include "../npy_records.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    for (int k = 1; k + 2 < argc; k += 3) {
        sley_array array = load_as(argv[k], argv[k + 1]);
        puts(sley_valid(array) && sley_save_npy(argv[k + 2], array) == SLEY_OK ? "copied" : sley_error());
        sley_must(sley_destroy(&array));
    }
}
