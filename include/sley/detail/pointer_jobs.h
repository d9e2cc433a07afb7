/* What a pointer adds to a kernel's definition: see kernel_jobs.h. It is passed as a view of rank 1. */
#ifndef SLEY_DETAIL_POINTER_JOBS_H
#define SLEY_DETAIL_POINTER_JOBS_H

#include <sley/detail/kernel_jobs.h>

#define SLEY_KIND_pointer(T, name) (SLEY_AS_POINTER_, , T, 1, name)
#define SLEY_AS_POINTER_(job, ...) SLEY_CHOOSE_JOB_(job##POINTER_, job##VIEW_, )(__VA_ARGS__)

/* A pointer to rows, such as double[3] or double[3][3], takes an array of their numbers. */
#ifdef __cplusplus
#define SLEY_POINTED_ELEMENT_(T) std::remove_extent_t<std::remove_extent_t<T>>
#define SLEY_IS_CONST_(T) std::is_const_v<T>
#else
#define SLEY_POINTED_ELEMENT_(T) __typeof__(*(SLEY_PEEL_(SLEY_PEEL_(__typeof__(T) *)))1)
#define SLEY_IS_CONST_(T) __builtin_types_compatible_p(T *, const T *)
#endif

#define SLEY_DESCRIPTION_POINTER_ , SLEY_DESCRIBE_POINTER_
#define SLEY_DESCRIBE_POINTER_(use, T, rank, name) SLEY_DESCRIBE_ELEMENTS_(SLEY_POINTED_ELEMENT_(T), #name)
#define SLEY_DESCRIBE_ELEMENTS_(T, text) \
    {text, SLEY_IS_CONST_(T) ? SLEY_USE_IN_ : SLEY_USE_OUT_, 1, SLEY_TYPE_INITIALIZER_(T), 0, false, true, 0, 0},

#define SLEY_NEEDS_FLATTENING_POINTER_ , SLEY_OR_TRUE_
#define SLEY_UNPACK_POINTER_ , SLEY_AS_NOTHING_
#define SLEY_BODY_ARGUMENT_POINTER_ , SLEY_PASS_POINTER_
#define SLEY_PASS_POINTER_(use, T, rank, name) , (__typeof__(T) *)(void *)sley_base_##name
#define SLEY_BODY_PARAMETER_POINTER_ , SLEY_TAKE_POINTER_
#define SLEY_TAKE_POINTER_(use, T, rank, name) , SLEY_UNUSED_ __typeof__(T) *name

#endif
