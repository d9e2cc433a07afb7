/* Const data, which OpenCL keeps in an address space of its own. */
#ifndef TESTS_TABLE_KERNELS_H
#define TESTS_TABLE_KERNELS_H
#include <sley/sley.h>
SLEY_SOURCE(table_kernels)

typedef double pair[2];
typedef struct material {
    double density;
    pair range;
    int codes[3];
} material;

static const double weights[] = {1, 2, 4, 8}, offset = 0.5;
static const pair corners[] = {{1, 2}, {3, 4}};
static const material materials[] = {{7.5, {1, 9}, {1, 2, 3}}, {2.25, {3, 5}, {4, 5, 6}}};
static const char *const names[] = {"iron", "glass"};
static const unsigned long long masks[2][2] = {{1ULL << 40, 2LL}, {3, 4}};
static const struct {
    int low, high;
} limits = {-3, 11};

static inline double total(const double *list, int count);

static inline double last_of(const double *list, int last)
{
    return list[last];
}

static inline const material *material_for(int k)
{
    return &materials[k % 2];
}

static inline const int *squares(void)
{
    static const int table[] = {0, 1, 4, 9};
    return table;
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
static inline double with_hidden_names(const double *weights, int k)
{
    double sum = weights[0];
    for (int offset = 0; offset < 2; offset++)
        sum += offset;
    do {
        const struct {
            int limits;
        } materials = {k};
        sum += materials.limits;
    } while (sum < 0);
    return sum + total(&offset, 1) + limits.high;
}
#pragma GCC diagnostic pop

static inline double with_a_local_type(int k)
{
    typedef struct {
        int a, b;
    } local;
    static const local table[] = {{1, 2}, {3, 4}};
    static const short steps[] = {5, 6}, count = sizeof steps / sizeof *steps;
    const local *const chosen = &table[k % 2];
    return chosen->b + steps[k % 2] + count;
}

static inline double density_of(material whole)
{
    return whole.density;
}

enum { TABLE_CASES = 10 };

static inline double from_tables(int k)
{
    switch (k) {
    case 0:
        return weights[k + 2] + offset + materials[k].range[1] + limits.low;
    case 1:
        return total(weights, sizeof weights / sizeof weights[0]) + total(weights + k, 2);
    case 2:
        return last_of(corners[k - 1], 1) + total(materials[k - 1].range, 2);
    case 3:
        return material_for(k)->density + material_for(k + 1)->codes[2];
    case 4:
        return squares()[k - 1] + names[k - 3][2];
    case 5:
        return (double)(masks[k - 5][0] >> 38) + (double)*masks[1] + sizeof(long long int) + sizeof(long unsigned long);
    case 6:
        return with_hidden_names(corners[1], k);
    case 7: {
        const material copy = materials[k - 7];
        return density_of(materials[k - 6]) + copy.codes[1] + (&limits)->high;
    }
    default:
        return with_a_local_type(k);
    }
}

static inline double total(const double *list, int count)
{
    return count > 1 ? list[0] + list[1] + list[count - 1] : *list;
}

SLEY_KERNEL(use_tables, (i), out(double, 1, result))
{
    sley_at(result, i) = from_tables((int)i);
}

#endif
