/* `stored_files save` writes .npy files of each kind in the current folder, and `stored_files load` checks that they
 * hold what was written. tests/stored has a folder of them from each release, which every later one must load. */
#include <sley/sley.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

SLEY_CODE(SLEY_RECORD(planet, 4, field(double, mass), field(float, position, 3))
              SLEY_RECORD(orrery, 8, field(uint8_t, active), nested(planet, planets, 2), field(int16_t, code)))

enum { ORRERIES = 11, MOST_BYTES = 256 };

static bool saves;

static void require(bool holds, const char *path)
{
    if (holds)
        return;
    (void)fprintf(stderr, "%s does not hold what was saved\n", path);
    exit(EXIT_FAILURE);
}

/* For an array of numbers, which this destroys. */
static void store(const char *path, sley_array array, sley_array view)
{
    if (saves) {
        sley_must(sley_save_npy(path, view));
    } else {
        unsigned char bytes[2][MOST_BYTES] = {0};
        sley_array loaded = view.type.lanes > 1 ? sley_load_npy_as(view.type, path) : sley_load_npy(path);
        sley_must(sley_download((void *)bytes[0], sley_count(view), view));
        sley_must(sley_download((void *)bytes[1], sley_count(view), loaded));
        require(sley_same_type(loaded.type, view.type) && loaded.extent.rank == view.extent.rank, path);
        for (int axis = 0; axis < view.extent.rank; axis++)
            require(loaded.extent.size[axis] == view.extent.size[axis], path);
        require(memcmp(bytes[0], bytes[1], MOST_BYTES) == 0, path);
        sley_must(sley_destroy(&loaded));
    }
    sley_must(sley_destroy(&array));
}

/* A transposed view of small numbers. */
static void store_numbers(const char *path, sley_type type)
{
    const int numbers[] = {0, 1, 2, 3, 50, 127};
    sley_array wrap = sley_wrap(numbers, 2, 3);
    const sley_array array = sley_create_as(type, wrap.extent);
    sley_must(sley_copy(array, wrap));
    sley_must(sley_destroy(&wrap));
    store(path, array, sley_transpose(array));
}

static void store_records(const char *path)
{
    orrery made[ORRERIES], found[ORRERIES];
    for (int k = 0; k < ORRERIES; k++)
        made[k] = (orrery){(uint8_t)(k % 2), {{k + 0.5, {1, 2, 3}}, {-k, {4, 5, (float)k}}}, (int16_t)(-300 * k)};
    sley_array records = saves ? sley_create_records(orrery, ORRERIES) : sley_load_npy_records(orrery, path);
    if (saves) {
        sley_must(sley_upload(records, made, ORRERIES));
        sley_must(sley_save_npy(path, records));
    }
    sley_must(sley_download(found, ORRERIES, records));
    for (int k = 0; k < ORRERIES; k++) {
        require(found[k].active == made[k].active && found[k].code == made[k].code, path);
        for (int n = 0; n < 6; n++) {
            const planet *const a = &found[k].planets[n / 3], *const b = &made[k].planets[n / 3];
            require(a->mass == b->mass && a->position[n % 3] == b->position[n % 3], path);
        }
    }
    sley_must(sley_destroy(&records));
}

int main(int argc, char **argv)
{
    const sley_type types[] = {sley_type_of(bool),           sley_type_of(int8_t),         sley_type_of(uint8_t),
                               sley_type_of(int16_t),        sley_type_of(uint16_t),       sley_type_of(int32_t),
                               sley_type_of(uint32_t),       sley_type_of(int64_t),        sley_type_of(uint64_t),
                               sley_type_of(sley_half),      sley_type_of(float),          sley_type_of(double),
                               sley_type_of(float _Complex), sley_type_of(double _Complex)};
    saves = argc > 1 && strcmp(argv[1], "save") == 0;
    for (size_t k = 0; k < sizeof types / sizeof *types; k++) {
        char path[32];
        (void)snprintf(path, sizeof path, "numbers-%02zu.npy", k);
        store_numbers(path, types[k]);
    }
    const sley_float3 points[] = {{1, -2, 3}, {0.25F, 5, 6}};
    const double one = -1.5;
    const sley_array vectors = sley_wrap(points, 2), scalar = sley_wrap(&one), empty = sley_create(float, 3, 0, 2);
    store("vectors.npy", vectors, vectors);
    store("scalar.npy", scalar, scalar);
    store("empty.npy", empty, empty);
    store_records("records.npy");
}
