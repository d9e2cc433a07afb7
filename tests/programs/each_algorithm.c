/* Calls each algorithm on a few elements and on many, which take different kernels, and prints how many were compiled.
 */
#include <sley/sley.h>

#include <stdio.h>

static void call_each(sley_index count)
{
    sley_array keys = sley_create(float, count), other = sley_create(float, count), total = sley_create(float);
    sley_array positions = sley_create(int32_t, count), how_many = sley_create(int64_t), bins = sley_create(int32_t, 8);
    sley_must(sley_fill_random(keys, 1));
    sley_must(sley_iota(positions, 0, 1));
    sley_must(sley_reduce(total, keys, SLEY_SUM));
    sley_must(sley_reduce_axes(bins, sley_reshape(positions, sley_dims(count / 8, 8)), sley_dims(0), SLEY_MAX));
    sley_must(sley_reduce_segments(sley_slice(other, 0, 0, 7, 1), keys, sley_slice(positions, 0, 0, 8, 1), SLEY_MIN));
    sley_must(sley_scan(other, keys, SLEY_SUM));
    sley_must(sley_histogram(bins, keys, 0, 1));
    sley_must(sley_partition(other, how_many, keys, positions));
    sley_must(sley_sort_pairs(keys, positions, SLEY_ASCENDING));
    sley_must(sley_gather(other, keys, positions));
    sley_must(sley_lower_bound(positions, keys, other));
    sley_must(sley_unique(other, how_many, keys));
    sley_must(sley_wait());
    sley_array *const all[] = {&keys, &other, &total, &positions, &how_many, &bins};
    for (size_t k = 0; k < sizeof all / sizeof(sley_array *); k++)
        sley_must(sley_destroy(all[k]));
}

int main(void)
{
    call_each(64);
    call_each(1 << 16);
    printf("%d\n", (int)sley_counter(SLEY_COMPILES));
}
