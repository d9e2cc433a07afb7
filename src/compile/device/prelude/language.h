/* Sley's own words in device code. lower.c declares what they name, and phases.c rewrites sley_phase. */
#define sley_contribute(name, ...) \
    ((void)(*sley_total_of_##name = sley_combine_of_##name(*sley_total_of_##name, __VA_ARGS__)))
#define sley_push(name, ...) sley_push_to_##name(name, sley_count_of_##name, __VA_ARGS__)
#define sley_assert(...) sley_check(sley_here, sley_site_of(#__VA_ARGS__), __VA_ARGS__)

/* Kernels that are never launched. algorithm/device calls what lower.c makes of them. */
#define SLEY_OPERATOR(name, T, combine, ...)                                           \
    SLEY_KERNEL(name, (sley_unused), reduction(T, combine, (__VA_ARGS__), sley_total)) \
    {                                                                                  \
    }
#define SLEY_PREDICATE(name, T, test, A)                                                                 \
    SLEY_KERNEL(name, (sley_unused), value(T, sley_tested), value(A, sley_given), sum(int, sley_passes)) \
    {                                                                                                    \
        sley_contribute(sley_passes, test(sley_tested, sley_given) ? 1 : 0);                             \
    }

#define sley_mine(name) (sley_own_##name)
#define sley_position(axis) (sley_tile_first[(axis) + 3 - SLEY_RANK] + sley_in_tile[(axis) + 3 - SLEY_RANK])
#define sley_inside()                                            \
    ((SLEY_RANK < 3 || sley_in_tile[0] < sley_tile_inside[0]) && \
     (SLEY_RANK < 2 || sley_in_tile[1] < sley_tile_inside[1]) && sley_in_tile[2] < sley_tile_inside[2])

typedef struct sley_window_ {
    sley_index origin[3], size[3];
} sley_window_;

#define SLEY_VECTOR_FUNCTION_(Result, function, V) sley_overloaded Result function
#define SLEY_VECTOR_CALL_(function, V) function
#define SLEY_SQRT_float sley_native_sqrt
#define SLEY_SQRT_double sley_native_sqrt
