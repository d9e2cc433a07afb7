/* npy_copy FROM TO: loads a .npy file, prints its type, and saves it again. */
#include <sley/sley.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    sley_array array = sley_load_npy(argv[1]);
    sley_must(sley_save_npy(argv[2], array));
    printf("%s\n", sley_type_name(array.type));
    sley_must(sley_destroy(&array));
}
