/* What the pages' contexts share. */
#include <sley/sley.h>

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* element(T, array, indices...) */
#define element(T, ...)                            \
    __extension__({                                \
        T value_;                                  \
        sley_must(sley_get(&value_, __VA_ARGS__)); \
        value_;                                    \
    })

/* destroy(&a, &b, ...) */
#define destroy(...) destroy_all((sley_array *[]){__VA_ARGS__, NULL})

static inline void destroy_all(sley_array **arrays)
{
    for (; *arrays; arrays++)
        sley_must(sley_destroy(*arrays));
}
