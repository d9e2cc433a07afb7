/* The records that the tests of .npy files and of printing share. scripts/numpy_types.py has their twins. */
#ifndef TESTS_NPY_RECORDS_H
#define TESTS_NPY_RECORDS_H

#include <sley/sley.h>

#include <string.h>

SLEY_RECORD(triple, 8, field(int32_t, a), field(float, b), field(int64_t, c))
SLEY_RECORD(single, 1, field(double, x, 1))
SLEY_RECORD(probe, 4, field(int16_t, code), field(float, grid, 2, 3), field(bool, live))
SLEY_RECORD(station, 32, field(uint8_t, flag), nested(probe, probes, 2), field(double, track, 7), nested(single, home),
            field(uint16_t, year))

/* Beyond ASCII, so its header has version 3. */
SLEY_RECORD(accented, 2, field(int32_t, caf\u00e9))

/* 4,096 fields in all, so its header has version 2. One more level passes 1 MiB. */
#define EIGHT(kind, T, stem)                                                                                          \
    SLEY_RECORD(stem##s, 1, kind(T, stem##0), kind(T, stem##1), kind(T, stem##2), kind(T, stem##3), kind(T, stem##4), \
                kind(T, stem##5), kind(T, stem##6), kind(T, stem##7))
EIGHT(field, uint8_t, a_rather_long_name_of_a_leaf)
EIGHT(nested, a_rather_long_name_of_a_leafs, twig)
EIGHT(nested, twigs, bough)
EIGHT(nested, boughs, tree)
EIGHT(nested, trees, wood)

static inline bool find_type(sley_type *type, const char *name)
{
    const sley_type types[] = {sley_record_type(triple),   sley_record_type(single),  sley_record_type(station),
                               sley_record_type(accented), sley_record_type(trees),   sley_type_of(sley_int2),
                               sley_type_of(sley_float3),  sley_type_of(sley_double4)};
    for (size_t k = 0; k < sizeof types / sizeof *types; k++) {
        *type = types[k];
        if (strcmp(name, sley_type_name(*type)) == 0)
            return true;
    }
    return false;
}

/* Loads a file as the type of this name, or else as its own. */
static inline sley_array load_as(const char *type_name, const char *path)
{
    sley_type type;
    return find_type(&type, type_name) ? sley_load_npy_as(type, path) : sley_load_npy(path);
}

static inline sley_array load_member_as(const char *type_name, sley_npz *archive, const char *name)
{
    sley_type type;
    return find_type(&type, type_name) ? sley_load_npz_as(type, archive, name) : sley_load_npz(archive, name);
}

#endif
