/* .npy files, made byte by byte from the format's description. */
#ifndef TESTS_NPY_FILES_H
#define TESTS_NPY_FILES_H

#include "support.h"

#include <unistd.h>

static inline const char *path(void)
{
    static char name[64];
    (void)snprintf(name, sizeof name, "test-%d.npy", (int)getpid());
    return name;
}

/* Writes the file at path(), and gives the byte at which its data starts. */
static inline sley_index write_npy(int version, const char *dict, const void *data, size_t size)
{
    const uint32_t length = (uint32_t)strlen(dict);
    FILE *const file = fopen(path(), "wb");
    assert_non_null(file);
    assert_int_equal(fprintf(file, "\x93NUMPY%c%c", version, 0), 8);
    assert_int_equal(fwrite(&length, version == 1 ? 2 : 4, 1, file), 1);
    assert_true(fputs(dict, file) >= 0);
    const sley_index start = ftell(file);
    assert_int_equal(fwrite(data, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    return start;
}

static inline const char *dict_of(const char *descr, const char *shape)
{
    static char dict[500];
    (void)snprintf(dict, sizeof dict, "{'descr': %s, 'fortran_order': False, 'shape': %s}", descr, shape);
    return dict;
}

/* Removes the file, and hands on what was loaded from it. */
static inline sley_array removing_file(sley_array loaded)
{
    assert_int_equal(remove(path()), 0);
    return loaded;
}

#endif
