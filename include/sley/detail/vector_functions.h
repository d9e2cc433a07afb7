/* The arithmetic of short vectors. Device code is built from this same file, with other names for the functions. */
#ifndef SLEY_DETAIL_VECTOR_FUNCTIONS_H
#define SLEY_DETAIL_VECTOR_FUNCTIONS_H

/* clang-format off */
#define SLEY_THREE_SIZES_(X, name, T, extra) X(name##2, T, 2, extra) X(name##3, T, 3, extra) X(name##4, T, 4, extra)
#define SLEY_EACH_REAL_VECTOR_(X, extra) \
    SLEY_THREE_SIZES_(X, float, float, extra) SLEY_IF_DOUBLES_(SLEY_THREE_SIZES_(X, double, double, extra))
#define SLEY_EACH_VECTOR_(X, extra) \
    SLEY_THREE_SIZES_(X, int, int32_t, extra) SLEY_THREE_SIZES_(X, uint, uint32_t, extra) SLEY_EACH_REAL_VECTOR_(X, extra)

#define SLEY_LANES_2(X, op) X(x, op) X(y, op)
#define SLEY_LANES_3(X, op) X(x, op) X(y, op) X(z, op)
#define SLEY_LANES_4(X, op) X(x, op) X(y, op) X(z, op) X(w, op)
#define SLEY_LANE_BY_LANE_(lane, op) sley_a_.lane op sley_b_.lane;
#define SLEY_LANE_BY_NUMBER_(lane, op) sley_a_.lane op sley_b_;
#define SLEY_LANE_CHOSEN_(lane, op) sley_a_.lane = sley_b_.lane op sley_a_.lane ? sley_b_.lane : sley_a_.lane;
#define SLEY_LANE_PRODUCT_(lane, op) op sley_a_.lane * sley_b_.lane

#define SLEY_DEFINE_LANEWISE_(function, V, lanes, how, op)                            \
    SLEY_VECTOR_FUNCTION_(sley_##V, function, V)(sley_##V sley_a_, sley_##V sley_b_) \
    {                                                                               \
        SLEY_LANES_##lanes(how, op)                                                 \
        return sley_a_;                                                             \
    }

#define SLEY_DEFINE_ARITHMETIC_(V, T, lanes, unused)                             \
    SLEY_DEFINE_LANEWISE_(sley_vadd, V, lanes, SLEY_LANE_BY_LANE_, +=)           \
    SLEY_DEFINE_LANEWISE_(sley_vsub, V, lanes, SLEY_LANE_BY_LANE_, -=)           \
    SLEY_DEFINE_LANEWISE_(sley_vmul, V, lanes, SLEY_LANE_BY_LANE_, *=)           \
    SLEY_DEFINE_LANEWISE_(sley_vdiv, V, lanes, SLEY_LANE_BY_LANE_, /=)           \
    SLEY_DEFINE_LANEWISE_(sley_vmin, V, lanes, SLEY_LANE_CHOSEN_, <)             \
    SLEY_DEFINE_LANEWISE_(sley_vmax, V, lanes, SLEY_LANE_CHOSEN_, >)             \
    SLEY_VECTOR_FUNCTION_(sley_##V, sley_vscale, V)(T sley_b_, sley_##V sley_a_) \
    {                                                                            \
        SLEY_LANES_##lanes(SLEY_LANE_BY_NUMBER_, *=)                             \
        return sley_a_;                                                          \
    }                                                                            \
    SLEY_VECTOR_FUNCTION_(T, sley_dot, V)(sley_##V sley_a_, sley_##V sley_b_)    \
    {                                                                            \
        return SLEY_LANES_##lanes(SLEY_LANE_PRODUCT_, +);                        \
    }

#define SLEY_DEFINE_GEOMETRY_(V, T, lanes, unused)                              \
    SLEY_VECTOR_FUNCTION_(T, sley_length, V)(sley_##V sley_a_)                  \
    {                                                                           \
        return SLEY_SQRT_##T(SLEY_VECTOR_CALL_(sley_dot, V)(sley_a_, sley_a_)); \
    }                                                                           \
    SLEY_VECTOR_FUNCTION_(sley_##V, sley_normalize, V)(sley_##V sley_a_)        \
    {                                                                           \
        const T sley_b_ = SLEY_VECTOR_CALL_(sley_length, V)(sley_a_);           \
        SLEY_LANES_##lanes(SLEY_LANE_BY_NUMBER_, /=)                            \
        return sley_a_;                                                         \
    }

#define SLEY_DEFINE_CROSS_(V)                                                            \
    SLEY_VECTOR_FUNCTION_(sley_##V, sley_cross, V)(sley_##V sley_a_, sley_##V sley_b_)   \
    {                                                                                    \
        const sley_##V sley_c_ = {sley_a_.y * sley_b_.z - sley_a_.z * sley_b_.y,         \
                                  sley_a_.z * sley_b_.x - sley_a_.x * sley_b_.z,         \
                                  sley_a_.x * sley_b_.y - sley_a_.y * sley_b_.x};        \
        return sley_c_;                                                                  \
    }

SLEY_EACH_VECTOR_(SLEY_DEFINE_ARITHMETIC_, )
SLEY_EACH_REAL_VECTOR_(SLEY_DEFINE_GEOMETRY_, )
SLEY_DEFINE_CROSS_(float3)
SLEY_IF_DOUBLES_(SLEY_DEFINE_CROSS_(double3))
/* clang-format on */

#endif
