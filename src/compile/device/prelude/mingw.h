/* What is MinGW-w64's own in device code's C library. glibc.h has the same names. */
typedef long long int64_t;
typedef unsigned long long uint64_t;
typedef int int_fast32_t;
typedef unsigned uint_fast32_t;
typedef short int_fast16_t;
typedef unsigned short uint_fast16_t;

#define INT64_C(n) n##LL
#define UINT64_C(n) n##ULL
#define LONG_MAX 2147483647L

#define FP_NAN 0x0100
#define FP_INFINITE 0x0500
#define FP_ZERO 0x4000
#define FP_SUBNORMAL 0x4400
#define FP_NORMAL 0x0400
#define FP_ILOGB0 INT_MIN
#define FP_ILOGBNAN INT_MAX

#define SLEY_ISINF_BELOW 1
