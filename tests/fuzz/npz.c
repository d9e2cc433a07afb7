/* .npz archives: each is opened, and its arrays are loaded. One that has a type's name is loaded as that type. */
#include "input_file.h"

#include "npy_records.h"

enum { MOST_BYTES = 1 << 20 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sley_npz *archive;
    sley_index loaded = 0;
    set_file(data, size);
    const sley_status status = sley_open_npz(&archive, input_path, &(sley_npz_options){.most_bytes = MOST_BYTES});
    if (status != SLEY_OK)
        check_refusal(status);
    for (int k = 0; k < sley_npz_count(archive); k++) {
        const char *const name = sley_npz_name(archive, k);
        sley_array array = load_member_as(name, archive, name);
        if (sley_valid(array))
            loaded += sley_count(array);
        else
            check_refusal(sley_status_of(array));
        require(sley_destroy(&array) == SLEY_OK);
    }
    require(loaded <= MOST_BYTES);
    sley_close_npz(&archive);
    return 0;
}
