/* For vector/math.c. This makes device code of the headers that follow it: see inline_math.h. */
/* NOLINTBEGIN */
#undef SLEY_DETAIL_EXP_LOG_H
#undef SLEY_DETAIL_POWER_H
#undef SLEY_DETAIL_SIN_COS_H
#undef SLY_BACKEND_CPU_TRIGONOMETRY_H
#undef __clang__
#undef __ARM_FEATURE_FMA
#define __FMA__ 1            /* every processor that code is generated for has it */
#define SLEY_SKIPS_BRANCHES_ /* that no lane takes */
#define SLEY_INLINE_ static inline
#define SLEY_API_ extern
/* NOLINTEND */
