#ifndef TESTS_COMPILE_ERROR_KERNELS_H
#define TESTS_COMPILE_ERROR_KERNELS_H
#include <sley/sley.h>
SLEY_SOURCE(compile_error_kernels)

enum { LINE_OF_CALL = __LINE__ + 3 };
SLEY_KERNEL(call_the_host, (i), out(int, 1, result))
{
    sley_at(result, i) = host_function();
}

/* Each of these would be the GPU's own, and blind to what the host writes. */
static int mutable_global, second_of_two = 2;
static const char *mutable_pointer = "a";
static struct settings {
    int gain;
} with_its_type;
extern const int defined_elsewhere;
int declared_only(void);

#define READ(name, expression)                         \
    SLEY_KERNEL(read_##name, (i), out(int, 1, result)) \
    {                                                  \
        sley_at(result, i) = (expression);             \
    }
READ(a_variable, mutable_global)
READ(a_second_variable, second_of_two)
READ(a_pointer, *mutable_pointer == 'a')
READ(a_struct, with_its_type.gain + (int)sizeof(struct settings))
READ(an_extern, defined_elsewhere)
READ(a_prototype, declared_only())

SLEY_KERNEL(keep_a_static, (i), out(int, 1, result))
{
    static int calls = 3;
    sley_at(result, i) = calls++;
}

SLEY_KERNEL(use_long_double, (i), out(int, 1, result))
{
    sley_at(result, i) = (int)((long double)i / 2);
}

SLEY_KERNEL(use_long_double_constant, (i), out(int, 1, result))
{
    sley_at(result, i) = (int)(i * 0.5L);
}

SLEY_KERNEL(be_correct, (i), out(int, 1, result))
{
    sley_at(result, i) = 4;
}

#endif
