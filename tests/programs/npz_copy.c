/* npz_copy [FROM TO]...: loads each archive's arrays, and saves them again; deflated, if TO starts with "z". An array
 * that has a type's name is loaded as that type. Prints a line for each archive: "copied", or the error. */
#include "../npy_records.h"

#include <stdio.h>
#include <stdlib.h>

static sley_status copy_arrays(sley_npz *archive, const char *to)
{
    const int count = sley_npz_count(archive);
    sley_named_array *const arrays = calloc((size_t)count + 1, sizeof *arrays);
    if (!arrays)
        return SLEY_ERROR_MEMORY;
    sley_status status = SLEY_OK;
    for (int k = 0; status == SLEY_OK && k < count; k++) {
        const char *const name = sley_npz_name(archive, k);
        arrays[k] = (sley_named_array){name, load_member_as(name, archive, name)};
        status = sley_status_of(arrays[k].array);
    }
    if (status == SLEY_OK)
        status = sley_save_npz(to, arrays, count, &(sley_npz_options){.deflate = to[0] == 'z'});
    for (int k = 0; k < count; k++)
        sley_must(sley_destroy(&arrays[k].array));
    free(arrays);
    return status;
}

int main(int argc, char **argv)
{
    for (int k = 1; k + 1 < argc; k += 2) {
        sley_npz *archive;
        const bool is_open = sley_open_npz(&archive, argv[k], NULL) == SLEY_OK;
        puts(is_open && copy_arrays(archive, argv[k + 1]) == SLEY_OK ? "copied" : sley_error());
        sley_close_npz(&archive);
    }
}
