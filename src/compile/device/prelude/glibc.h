/* What is glibc's own in device code's C library. mingw.h has the same names. */
typedef long int64_t, int_fast32_t, int_fast16_t;
typedef unsigned long uint64_t, uint_fast32_t, uint_fast16_t;

#define INT64_C(n) n##L
#define UINT64_C(n) n##UL
#define LONG_MAX 9223372036854775807L

#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4
#define FP_ILOGB0 (-INT_MAX - ((wchar_t)-1 < 0)) /* x86-64 and aarch64 differ in both */
#define FP_ILOGBNAN ((wchar_t)-1 < 0 ? INT_MIN : INT_MAX)

#define SLEY_ISINF_BELOW (-1) /* what isinf gives for minus infinity */
