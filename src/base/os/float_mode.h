/* The floating-point mode that Sley computes in: rounding to nearest, denormals kept, and no traps. The calling thread
 * may be in another, as a program linked with -ffast-math is, and a result must not depend on which thread ran it. */
#ifndef SLY_BASE_OS_FLOAT_MODE_H
#define SLY_BASE_OS_FLOAT_MODE_H

/* sly_enter_float_mode returns the thread's state. sly_leave_float_mode puts that back, with its exception flags. */
#if defined(_WIN64) && defined(__x86_64__)

#include <xmmintrin.h>

/* MinGW-w64's math functions use the x87 unit, whose precision is 64 bits in the main thread and 53 in the others. */
typedef struct sly_float_mode {
    unsigned sse;
    unsigned short x87;
} sly_float_mode;

static inline void sly_leave_float_mode(sly_float_mode before)
{
    _mm_setcsr(before.sse);
    __asm__ volatile("fnclex\n\tfldcw %0" : : "m"(before.x87));
}

static inline sly_float_mode sly_enter_float_mode(void)
{
    sly_float_mode before = {_mm_getcsr(), 0};
    __asm__ volatile("fnstcw %0" : "=m"(before.x87));
    sly_leave_float_mode((sly_float_mode){0x1f80, 0x37f});
    return before;
}

#elif defined(__x86_64__)

#include <xmmintrin.h>

typedef unsigned sly_float_mode;

static inline sly_float_mode sly_enter_float_mode(void)
{
    enum { FLAGS = 0x3f, STANDARD = 0x1f80 };
    const sly_float_mode before = _mm_getcsr();
    if ((before & ~(unsigned)FLAGS) != STANDARD)
        _mm_setcsr(STANDARD);
    return before;
}

static inline void sly_leave_float_mode(sly_float_mode before)
{
    _mm_setcsr(before); /* quicker than reading it to see whether it has changed */
}

#else

#include <fenv.h>

typedef fenv_t sly_float_mode;

static inline sly_float_mode sly_enter_float_mode(void)
{
    sly_float_mode before;
    (void)fegetenv(&before);
    (void)fesetenv(FE_DFL_ENV);
    return before;
}

static inline void sly_leave_float_mode(sly_float_mode before)
{
    (void)fesetenv(&before);
}

#endif
#endif
