/* Plain OpenMP loops. */
#include "openmp.h"
#include "../../examples/ensemble/hermite.h"

#define LOOP(name, T, statement)                                                                               \
    static void name(const void *data)                                                                         \
    {                                                                                                          \
        typedef T element;                                                                                     \
        const operands *const given = data;                                                                    \
        element *restrict const a = given->a;                                                                  \
        const element *restrict const b = given->b, *restrict const c = given->c;                              \
        const int64_t count = given->count;                                                                    \
        (void)b, (void)c;                                                                                      \
        _Pragma("omp parallel for simd schedule(simd: static)") for (int64_t i = 0; i < count; i++) statement; \
    }

#define STREAM(T)                                   \
    LOOP(copy_##T, T, a[i] = b[i])                  \
    LOOP(mul_##T, T, a[i] = (element)SCALAR * b[i]) \
    LOOP(add_##T, T, a[i] = b[i] + c[i])            \
    LOOP(triad_##T, T, a[i] = b[i] + (element)SCALAR * c[i])

STREAM(float)
STREAM(double)
LOOP(increment_int32, int32_t, a[i] += INCREMENT)
LOOP(increment_uint8, uint8_t, a[i] += INCREMENT)
LOOP(branch, float, if (b[i] > 0.5F) a[i] = b[i] + c[i])

typedef struct three {
    int32_t x, y, z;
} three;

#define FILL(name, T)                                                                                        \
    static void name(const void *data)                                                                       \
    {                                                                                                        \
        typedef T element;                                                                                   \
        const operands *const given = data;                                                                  \
        element *restrict const a = given->a;                                                                \
        const element value = *(const element *)given->element;                                              \
        const int64_t count = given->count;                                                                  \
        _Pragma("omp parallel for firstprivate(value, a)") for (int64_t i = 0; i < count; i++) a[i] = value; \
    }

FILL(fill_1, uint8_t)
FILL(fill_4, int32_t)
FILL(fill_8, double)
FILL(fill_12, three)

static void stencil(const void *data)
{
    const operands *const given = data;
    const int64_t rows = given->rows, columns = given->columns;
    float *const next = given->a;
    const float *const field = given->b;
#pragma omp parallel for firstprivate(rows, columns, next, field)
    for (int64_t y = 1; y < rows - 1; y++) {
        float *restrict const to = next + y * columns;
        const float *restrict const from = field + y * columns;
#pragma omp simd
        for (int64_t x = 1; x < columns - 1; x++)
            to[x] = 0.2F * (from[x] + from[x - 1] + from[x + 1] + from[x - columns] + from[x + columns]);
    }
}

/* The example's own arithmetic, over an array of plain structs. */
static void orbits(const void *data)
{
    const operands *const given = data;
    orrery *const systems = given->a;
#pragma omp parallel for
    for (int64_t i = 0; i < given->count; i++) {
        orrery s = systems[i];
        for (int k = 0; k < given->steps && s.fate == RUNNING; k++)
            take_step(&s, (rules)ORBIT_RULES);
        systems[i] = s;
    }
}

#define STREAM_PEERS(T)                                                                                  \
    {"copy " #T, PEER_NAME, copy_##T}, {"mul " #T, PEER_NAME, mul_##T}, {"add " #T, PEER_NAME, add_##T}, \
    {                                                                                                    \
        "triad " #T, PEER_NAME, triad_##T                                                                \
    }

const peer OPENMP_LIST(peers)[] = {
    STREAM_PEERS(float),
    STREAM_PEERS(double),
    {"a += k int32", PEER_NAME, increment_int32},
    {"a += k uint8", PEER_NAME, increment_uint8},
    {"branch float", PEER_NAME, branch},
    {"fill 1 byte", PEER_NAME, fill_1},
    {"fill 4 bytes", PEER_NAME, fill_4},
    {"fill 8 bytes", PEER_NAME, fill_8},
    {"fill 12 bytes", PEER_NAME, fill_12},
    {"stencil", PEER_NAME, stencil},
    {"stencil, odd width", PEER_NAME, stencil},
    {"orbits", PEER_NAME, orbits},
    {NULL, NULL, NULL},
};
