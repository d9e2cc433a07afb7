// What generated CPU code starts with, after the definition of VECTOR_BYTES. It includes nothing, as <immintrin.h>
// alone takes longer to compile than most kernels. Each operation has a form in plain vector extensions, and some have
// a better one for an instruction set.
// clang-format off
// NOLINTBEGIN
#if !__has_builtin(__builtin_shufflevector)
#error "generated code needs gcc 12 or later, or clang"
#endif
#define IS_AVX2 (VECTOR_BYTES == 32 && __AVX2__)
#define IS_AVX512 (VECTOR_BYTES == 64 && __AVX512BW__)
#define IS_NEON (VECTOR_BYTES == 16 && __aarch64__)

// Left alone, gcc moves each expression to its one use, and so keeps all of a long sum's loads in registers at once. It
// takes seconds to optimise vectors that are wider than the processor's, which are only for tests.
#if !__clang__ && (IS_AVX2 || IS_AVX512 || IS_NEON)
#pragma GCC optimize("no-tree-ter", "schedule-insns", "sched-pressure", "fp-contract=off", "wrapv", "no-strict-aliasing")
#elif !__clang__ && VECTOR_BYTES == 64
#pragma GCC optimize("O0", "fp-contract=off", "wrapv")
#endif

// Each number has a register, half of one, and a form that may lie anywhere. An address is an i64.
#define NUMBER(name, T)                                               \
    typedef T name;                                                   \
    typedef T name##v __attribute__((vector_size(VECTOR_BYTES)));     \
    typedef T name##h __attribute__((vector_size(VECTOR_BYTES / 2))); \
    typedef T name##u __attribute__((aligned(1)));
NUMBER(i8, signed char) NUMBER(u8, unsigned char) NUMBER(i16, short) NUMBER(u16, unsigned short)
NUMBER(i32, int) NUMBER(u32, unsigned) NUMBER(i64, long long) NUMBER(u64, unsigned long long)
NUMBER(f32, float) NUMBER(f64, double)
typedef char bytes __attribute__((vector_size(VECTOR_BYTES)));
typedef char half_bytes __attribute__((vector_size(VECTOR_BYTES / 2)));
typedef u64 bytes16 __attribute__((vector_size(16), aligned(1)));
typedef u64 bytes32 __attribute__((vector_size(32), aligned(1)));
typedef u64 bytes64 __attribute__((vector_size(64), aligned(1)));

#define INLINE static inline __attribute__((always_inline))
#define OUT_OF_LINE static __attribute__((noinline, unused))
#define unlikely(x) __builtin_expect(x, 0)
#define prefetch(address) __builtin_prefetch((void *)(address), 0, 2)
#define keep_order() __asm__ volatile("")
#define LANES(T) (int)(VECTOR_BYTES / sizeof(T))
#define at(T, address) (*(T##u *)(address))
#define as_f32(x) ((union { u32 from; f32 to; }){x}.to)
#define as_f64(x) ((union { u64 from; f64 to; }){x}.to)
#define as_u32(x) ((union { f32 from; u32 to; }){x}.to)
#define as_u64(x) ((union { f64 from; u64 to; }){x}.to)
#define splat(T, x) ((T)(x) - (T##v){0})
#define merge(mask, yes, no) (((__typeof__(mask))(yes) & (mask)) | ((__typeof__(mask))(no) & ~(mask)))
#if IS_AVX2 && !__clang__
#define select(mask, yes, no)                                                                                  \
    ({ __typeof__(mask) chosen;                                                                                \
       __asm__("vpblendvb %3, %2, %1, %0" : "=x"(chosen) : "x"((bytes)(no)), "xm"((bytes)(yes)), "x"(mask));   \
       chosen; })
#else
#define select merge
#endif
#define permute(V, x, ...) __builtin_shufflevector((V)(x), (V){0}, __VA_ARGS__)
#define for_lanes(bits) for (u64 left = (bits), lane; left && (lane = __builtin_ctzll(left), 1); left &= left - 1)
#define run_chunks(import, ...) \
    ((i64 (*)(void (*)(const void *, i64, i64, i64), const void *, i64, i64))import)(__VA_ARGS__)

// to - from, or as near to that as matters when it is compared with a lane's offset.
INLINE i32 distance(i64 from, i64 to)
{
    const i64 most = 1 << 30;
    i64 exact;
    if (__builtin_sub_overflow(to, from, &exact))
        return to < from ? -most : most;
    exact = exact < most ? exact : most;
    return exact > -most ? exact : -most;
}

// Halves, and parts of a register in memory.
#define EVEN_2 0, 2
#define EVEN_4 EVEN_2, 4, 6
#define EVEN_8 EVEN_4, 8, 10, 12, 14
#define EVEN_16 EVEN_8, 16, 18, 20, 22, 24, 26, 28, 30
#define EVEN_32 EVEN_16, 32, 34, 36, 38, 40, 42, 44, 46, 48, 50, 52, 54, 56, 58, 60, 62
#define join_16(a, b) __builtin_shufflevector(a, b, 0, 1, 2, 3)
#if VECTOR_BYTES == 16
#define LOW 0
#define HIGH 1
#define EVEN_BYTES EVEN_16
#define EVEN_SHORTS EVEN_8
#define EVEN_INTS EVEN_4
#define load_16(address) *(bytes16 *)(address)
#define load_blocks load_16
#define store_blocks(x, a) store_16(a, x)
#define IN_BLOCKS(f, side) f(0, side)
#elif VECTOR_BYTES == 32
#define LOW 0, 1
#define HIGH 2, 3
#define EVEN_BYTES EVEN_32
#define EVEN_SHORTS EVEN_16
#define EVEN_INTS EVEN_8
#define load_16(address) join_16(*(bytes16 *)(address), (bytes16){0})
#define load_32(address) *(bytes32 *)(address)
#define load_blocks(a, b) join_16(*(bytes16 *)(a), *(bytes16 *)(b))
#define store_blocks(x, a, b) { const u64v both = (u64v)(x); store_16(a, both); *(bytes16 *)(b) = permute(u64v, both, 2, 3); }
#define IN_BLOCKS(f, side) f(0, 2 * side), f(side, 2 * side)
#else
#define LOW 0, 1, 2, 3
#define HIGH 4, 5, 6, 7
#define EVEN_BYTES EVEN_32, 64, 66, 68, 70, 72, 74, 76, 78, 80, 82, 84, 86, 88, 90, 92, 94, \
    96, 98, 100, 102, 104, 106, 108, 110, 112, 114, 116, 118, 120, 122, 124, 126
#define EVEN_SHORTS EVEN_32
#define EVEN_INTS EVEN_16
#define load_16(address) join(join_16(*(bytes16 *)(address), (bytes16){0}), (u64h){0})
#define load_32(address) join(*(bytes32 *)(address), (u64h){0})
#define load_64(address) *(bytes64 *)(address)
#define load_blocks(a, b, c, d) \
    join(join_16(*(bytes16 *)(a), *(bytes16 *)(b)), join_16(*(bytes16 *)(c), *(bytes16 *)(d)))
#define store_blocks(x, a, b, c, d)                                                                  \
    { const u64v all = (u64v)(x); store_16(a, all); *(bytes16 *)(b) = permute(u64v, all, 2, 3);      \
      *(bytes16 *)(c) = permute(u64v, all, 4, 5); *(bytes16 *)(d) = permute(u64v, all, 6, 7); }
#define IN_BLOCKS(f, side) f(0, 4 * side), f(side, 4 * side), f(2 * side, 4 * side), f(3 * side, 4 * side)
#endif
#define low_half(x) permute(u64v, x, LOW)
#define high_half(x) ((union { u64v all; u64h half[2]; }){(u64v)(x)}.half[1])
#define join(low, high) __builtin_shufflevector((u64h)(low), (u64h)(high), LOW, HIGH)
#define load_2(address) (u64v){at(u16, address)}
#define load_4(address) (u64v){at(u32, address)}
#define load_8(address) (u64v){at(u64, address)}
#define store_2(address, x) at(u16, address) = ((u16v)(x))[0]
#define store_4(address, x) at(u32, address) = ((u32v)(x))[0]
#define store_8(address, x) at(u64, address) = ((u64v)(x))[0]
#define store_16(address, x) *(bytes16 *)(address) = permute(u64v, x, 0, 1)
#define store_32(address, x) *(bytes32 *)(address) = permute(u64v, x, 0, 1, 2, 3)
#define store_64(address, x) *(bytes64 *)(address) = (u64v)(x)

// The operands are the rows of a square in each 16-byte block. These give its column n.
#define FIRST_PAIRS(first, lanes) first, lanes + first, first + 1, lanes + first + 1
#define SECOND_PAIRS(first, lanes) FIRST_PAIRS(first + 2, lanes)
#define FIRSTS(first, lanes) first, lanes + first
#define SECONDS(first, lanes) FIRSTS(first + 1, lanes)
#define zip(V, f, side, a, b) __builtin_shufflevector((V)(a), (V)(b), IN_BLOCKS(f, side))
#define zip_32(n, a, b) __builtin_choose_expr((n) < 2, zip(f32v, FIRST_PAIRS, 4, a, b), zip(f32v, SECOND_PAIRS, 4, a, b))
#define transposed_64(n, a, b) __builtin_choose_expr((n) == 0, zip(f64v, FIRSTS, 2, a, b), zip(f64v, SECONDS, 2, a, b))
#define transposed_32(n, a, b, c, d) \
    ({ const u64v row0 = (u64v)(a), row1 = (u64v)(b), row2 = (u64v)(c), row3 = (u64v)(d); \
       const f32v upper = zip_32(n, row0, row1), lower = zip_32(n, row2, row3);           \
       transposed_64((n) % 2, upper, lower); })

// Half a register to a whole one of wider lanes, and two registers to one of narrower lanes.
#define convert(x, From, To) __builtin_convertvector((From)(x), To)
#define narrow_16(a, b) __builtin_shufflevector((u8v)(a), (u8v)(b), EVEN_BYTES)
#define narrow_32(a, b) __builtin_shufflevector((u16v)(a), (u16v)(b), EVEN_SHORTS)
#define narrow_64(a, b) __builtin_shufflevector((u32v)(a), (u32v)(b), EVEN_INTS)
#define f64_to_f32(a, b) join(convert(a, f64v, f32h), convert(b, f64v, f32h))
#define f64_to_i32(a, b) join(convert(a, f64v, i32h), convert(b, f64v, i32h))
#if (IS_AVX2 || IS_AVX512) && !__clang__ // gcc would convert these in quarters
#if IS_AVX2
#define WIDEN(name, x, To) __builtin_ia32_##name##256(x)
#define f32_to_f64(x) __builtin_ia32_cvtps2pd256((f32h)(x))
#else
#define WIDEN(name, x, To) __builtin_ia32_##name##512_mask(x, (To){0}, -1)
#define f32_to_f64(x) __builtin_ia32_cvtps2pd512_mask((f32h)(x), (f64v){0}, -1, 4)
#endif
#define widen_i8(x) WIDEN(pmovsxbw, (half_bytes)(x), i16v)
#define widen_u8(x) WIDEN(pmovzxbw, (half_bytes)(x), i16v)
#define widen_i16(x) WIDEN(pmovsxwd, (i16h)(x), i32v)
#define widen_u16(x) WIDEN(pmovzxwd, (i16h)(x), i32v)
#define widen_i32(x) WIDEN(pmovsxdq, (i32h)(x), i64v)
#define widen_u32(x) WIDEN(pmovzxdq, (i32h)(x), i64v)
#define i32_to_f64(x) WIDEN(cvtdq2pd, (i32h)(x), f64v)
#else
#define widen_i8(x) convert(x, i8h, i16v)
#define widen_u8(x) convert(x, u8h, u16v)
#define widen_i16(x) convert(x, i16h, i32v)
#define widen_u16(x) convert(x, u16h, u32v)
#define widen_i32(x) convert(x, i32h, i64v)
#define widen_u32(x) convert(x, u32h, u64v)
#define i32_to_f64(x) convert(x, i32h, f64v)
#define f32_to_f64(x) convert(x, f32h, f64v)
#endif

// A bit for each lane of a mask.
#if IS_AVX512
#define bits_8(mask) (u64)__builtin_ia32_cvtb2mask512((bytes)(mask))
#define bits_16(mask) (u64)__builtin_ia32_cvtw2mask512((i16v)(mask))
#define bits_32(mask) (u64)__builtin_ia32_cvtd2mask512((i32v)(mask))
#define bits_64(mask) (u64)__builtin_ia32_cvtq2mask512((i64v)(mask))
#elif IS_AVX2
#define bits_8(mask) (u64)(u32)__builtin_ia32_pmovmskb256((bytes)(mask))
#define bits_32(mask) (u64)__builtin_ia32_movmskps256((f32v)(mask))
#define bits_64(mask) (u64)__builtin_ia32_movmskpd256((f64v)(mask))
#else
#define DEFINE_BITS(n)                               \
    OUT_OF_LINE u64 bits_##n(u##n##v mask)           \
    {                                                \
        u64 bits = 0;                                \
        for (int k = 0; k < LANES(u##n); k++)        \
            bits |= (u64)(mask[k] & 1) << k;         \
        return bits;                                 \
    }
DEFINE_BITS(8) DEFINE_BITS(32) DEFINE_BITS(64)
#endif

#if IS_AVX2 || IS_AVX512
#define any(mask) (bits_8(mask) != 0)
#else
#define any(mask) any_of((u64v)(mask))
INLINE int any_of(u64v mask)
{
    u64 bits = 0;
    for (int k = 0; k < LANES(u64); k++)
        bits |= mask[k];
    return bits != 0;
}
#endif

// Accesses that leave inactive lanes' elements alone. A load gives zeros for them.
#define DEFINE_MASKED(n)                                                           \
    OUT_OF_LINE u##n##v load_some_##n(i64 address, u##n##v mask)                   \
    {                                                                              \
        u##n##v x = {0};                                                           \
        for (int k = 0; k < LANES(u##n); k++)                                      \
            if (mask[k])                                                           \
                x[k] = at(u##n, address + k * sizeof(u##n));                       \
        return x;                                                                  \
    }                                                                              \
    OUT_OF_LINE void store_some_##n(i64 address, u##n##v x, u##n##v mask)          \
    {                                                                              \
        for (int k = 0; k < LANES(u##n); k++)                                      \
            if (mask[k])                                                           \
                at(u##n, address + k * sizeof(u##n)) = x[k];                       \
    }
typedef u64 whole __attribute__((vector_size(VECTOR_BYTES), aligned(1)));
#define LOAD_SOME(n, address, mask) (any(~(mask)) ? load_some_##n(address, mask) : (u##n##v)*(whole *)(address))
#define STORE_ALL_OR(address, x, mask, otherwise) (any(~(mask)) ? otherwise : (void)(*(whole *)(address) = (u64v)(x)))
#define STORE_SOME(n, address, x, mask) STORE_ALL_OR(address, x, mask, store_some_##n(address, x, mask))
#if IS_AVX512
#define LOAD(kind, V, n, address, mask) __builtin_ia32_loaddqu##kind##512_mask((void *)(address), (V){0}, bits_##n(mask))
#define STORE(kind, V, n, address, x, mask) __builtin_ia32_storedqu##kind##512_mask((void *)(address), (V)(x), bits_##n(mask))
#define load_masked_8(address, mask) LOAD(qi, bytes, 8, address, mask)
#define load_masked_16(address, mask) LOAD(hi, i16v, 16, address, mask)
#define load_masked_32(address, mask) LOAD(si, i32v, 32, address, mask)
#define load_masked_64(address, mask) LOAD(di, i64v, 64, address, mask)
#define store_masked_8(address, x, mask) STORE(qi, bytes, 8, address, x, mask)
#define store_masked_16(address, x, mask) STORE(hi, i16v, 16, address, x, mask)
#define store_masked_32(address, x, mask) STORE(si, i32v, 32, address, x, mask)
#define store_masked_64(address, x, mask) STORE(di, i64v, 64, address, x, mask)
#else
DEFINE_MASKED(8) DEFINE_MASKED(16)
#define load_masked_8(address, mask) LOAD_SOME(8, address, mask)
#define load_masked_16(address, mask) LOAD_SOME(16, address, mask)
#define store_masked_8(address, x, mask) STORE_SOME(8, address, x, mask)
#define store_masked_16(address, x, mask) STORE_SOME(16, address, x, mask)
#if IS_AVX2 // whose masked stores are slow on AMD's processors
#define load_masked_32(address, mask) __builtin_ia32_maskloadd256((void *)(address), (i32v)(mask))
#define load_masked_64(address, mask) __builtin_ia32_maskloadq256((void *)(address), (i64v)(mask))
#define store_masked_32(address, x, mask) \
    STORE_ALL_OR(address, x, mask, any(mask) ? __builtin_ia32_maskstored256((void *)(address), (i32v)(mask), (i32v)(x)) : (void)0)
#define store_masked_64(address, x, mask) \
    STORE_ALL_OR(address, x, mask, any(mask) ? __builtin_ia32_maskstoreq256((void *)(address), (i64v)(mask), (i64v)(x)) : (void)0)
#else
DEFINE_MASKED(32) DEFINE_MASKED(64)
#define load_masked_32(address, mask) LOAD_SOME(32, address, mask)
#define load_masked_64(address, mask) LOAD_SOME(64, address, mask)
#define store_masked_32(address, x, mask) STORE_SOME(32, address, x, mask)
#define store_masked_64(address, x, mask) STORE_SOME(64, address, x, mask)
#endif
#endif

// The indices are ints, and `scale` is 1, 2, 4 or 8.
#if IS_AVX512
#define gather_32(base, indices, scale, mask) \
    __builtin_ia32_gathersiv16si((i32v){0}, (void *)(base), (i32v)(indices), bits_32(mask), scale)
#define gather_64(base, indices, scale, mask) \
    __builtin_ia32_gathersiv8di((i64v){0}, (void *)(base), (i32h)(indices), bits_64(mask), scale)
#elif IS_AVX2
#if __clang__
#define __builtin_ia32_gathersiv8si __builtin_ia32_gatherd_d256
#define __builtin_ia32_gathersiv4di __builtin_ia32_gatherd_q256
#endif
#define gather_32(base, indices, scale, mask) \
    __builtin_ia32_gathersiv8si((i32v){0}, (void *)(base), (i32v)(indices), (i32v)(mask), scale)
#define gather_64(base, indices, scale, mask) \
    __builtin_ia32_gathersiv4di((i64v){0}, (void *)(base), (i32h)(indices), (i64v)(mask), scale)

// For all lanes. The instruction is slow on many of AVX2's processors, and plain loads share their indices.
INLINE i64 lane_address(i64 base, i32h indices, i64 scale, int k)
{
    const i64 pair = ((i64h)indices)[k / 2];
    return base + scale * (k % 2 ? pair >> 32 : (i32)pair);
}
#define BROADCAST(T, text, indices, k) \
    ({ T##v x; __asm__(text " %1, %0" : "=x"(x) : "m"(at(T, lane_address(base, (i32h)(indices), scale, k)))); x; })
#define BLEND(n, a, b, bits) __builtin_ia32_blendp##n##256(a, b, bits)
#define FOUR_LANES(T, n, indices, first)                                                                     \
    BLEND(n, BLEND(n, BROADCAST(T, "vbroadcasts" #n, indices, 0), BROADCAST(T, "vbroadcasts" #n, indices, 1), 2 << first), \
          BLEND(n, BROADCAST(T, "vbroadcasts" #n, indices, 2), BROADCAST(T, "vbroadcasts" #n, indices, 3), 8 << first), 12 << first)
INLINE u32v load_lanes_32(i64 base, i32v indices, i64 scale)
{
    return (u32v)BLEND(s, FOUR_LANES(f32, s, low_half(indices), 0), FOUR_LANES(f32, s, high_half(indices), 4), 0xf0);
}
INLINE u64v load_lanes_64(i64 base, i32h indices, i64 scale)
{
    return (u64v)FOUR_LANES(f64, d, indices, 0);
}
#define gather_all_32(base, indices, scale, mask) load_lanes_32(base, (i32v)(indices), scale)
#define gather_all_64(base, indices, scale, mask) load_lanes_64(base, (i32h)(indices), scale)
#else
#define DEFINE_GATHER(n, Indices)                                                     \
    INLINE u##n##v gather_some_##n(i64 base, Indices indices, i64 scale, u##n##v mask) \
    {                                                                                 \
        u##n##v x = {0};                                                              \
        _Pragma("GCC unroll 4") for (int k = 0; k < LANES(u##n); k++)                 \
            if (mask[k])                                                              \
                x[k] = at(u##n, base + scale * indices[k]);                           \
        return x;                                                                     \
    }
DEFINE_GATHER(32, i32v) DEFINE_GATHER(64, i32h)
#define gather_32(base, indices, scale, mask) gather_some_32(base, (i32v)(indices), scale, mask)
#define gather_64(base, indices, scale, mask) gather_some_64(base, (i32h)(indices), scale, mask)
#endif
#if !IS_AVX2
#define gather_all_32 gather_32
#define gather_all_64 gather_64
#endif

// Instructions that the two compilers have no common name for. min(a, b) is a < b ? a : b, even for a NaN.
#define ASM_1(V, text, a) ({ V result; __asm__(text : "=" REGISTER(result) : REGISTER((V)(a))); result; })
#define ASM_2(V, text, a, b) ({ V result; __asm__(text : "=" REGISTER(result) : REGISTER((V)(a)), REGISTER((V)(b))); result; })
#define BY_LANE(T, f, ...) ({ T##v result; for (int k = 0; k < LANES(T); k++) result[k] = f(__VA_ARGS__); result; })
#if IS_AVX2 || IS_AVX512 || IS_NEON // the same value, which the compiler can't fold into its uses
#define opaque(a) ({ __typeof__(a) hidden = a; __asm__("" : "+" REGISTER(hidden)); hidden; })
#else
#define opaque(a) ({ volatile __typeof__(a) hidden = a; hidden; })
#endif
#define CHOOSE(T, a, comparison, b) merge(((T##v)(a) comparison (T##v)(b)), a, b)
#if IS_AVX2 || IS_AVX512
#define REGISTER "v"
#define EXTREME(T, x86, comparison, a, b) ASM_2(T##v, x86 " %2, %1, %0", a, b)
#define SQRT(T, x86, neon, f, a) ASM_1(T##v, "vsqrt" x86 " %1, %0", a)
#ifdef __AVX512VL__ // then vectors of any width may be in the upper 16 registers, which vround lacks
#define ROUND(T, x86, mode, neon, f, a) ASM_1(T##v, "vrndscale" x86 " $" mode ", %1, %0", a)
#else
#define ROUND(T, x86, mode, neon, f, a) ASM_1(T##v, "vround" x86 " $" mode ", %1, %0", a)
#endif
#if IS_AVX512
#define LONG_EXTREME EXTREME
#define FMA(x86, a, b, c) __builtin_ia32_vfmadd##x86##512_mask(a, b, c, -1, 4)
#else
#define LONG_EXTREME(T, x86, comparison, a, b) CHOOSE(T, a, comparison, b)
#define FMA(x86, a, b, c) __builtin_ia32_vfmadd##x86##256(a, b, c)
#endif
#else
#define EXTREME(T, x86, comparison, a, b) CHOOSE(T, a, comparison, b)
#define LONG_EXTREME EXTREME
#if IS_NEON
#define REGISTER "w"
#define SQRT(T, x86, neon, f, a) ASM_1(T##v, "fsqrt %0." neon ", %1." neon, a)
#define ROUND(T, x86, mode, neon, f, a) ASM_1(T##v, neon, a)
#else
#define SQRT(T, x86, neon, f, a) BY_LANE(T, f, a[k])
#define ROUND(T, x86, mode, neon, f, a) BY_LANE(T, f, a[k])
#endif
#endif

#if __has_builtin(__builtin_elementwise_fma)
#define fma_f32 __builtin_elementwise_fma
#define fma_f64 __builtin_elementwise_fma
#elif IS_AVX2 || IS_AVX512
#define fma_f32(a, b, c) FMA(ps, a, b, c)
#define fma_f64(a, b, c) FMA(pd, a, b, c)
#elif IS_NEON
#define FMA(V, text, a, b, c) ({ V result = c; __asm__(text : "+w"(result) : "w"(a), "w"(b)); result; })
#define fma_f32(a, b, c) FMA(f32v, "fmla %0.4s, %1.4s, %2.4s", a, b, c)
#define fma_f64(a, b, c) FMA(f64v, "fmla %0.2d, %1.2d, %2.2d", a, b, c)
#else
#define fma_f32(a, b, c) BY_LANE(f32, __builtin_fmaf, a[k], b[k], c[k])
#define fma_f64(a, b, c) BY_LANE(f64, __builtin_fma, a[k], b[k], c[k])
#endif

#define sqrt_f32(a) SQRT(f32, "ps", "4s", __builtin_sqrtf, a)
#define sqrt_f64(a) SQRT(f64, "pd", "2d", __builtin_sqrt, a)
#define rint_f32(a) ROUND(f32, "ps", "8", "frintn %0.4s, %1.4s", __builtin_rintf, a)
#define rint_f64(a) ROUND(f64, "pd", "8", "frintn %0.2d, %1.2d", __builtin_rint, a)
#define floor_f32(a) ROUND(f32, "ps", "9", "frintm %0.4s, %1.4s", __builtin_floorf, a)
#define floor_f64(a) ROUND(f64, "pd", "9", "frintm %0.2d, %1.2d", __builtin_floor, a)
#define ceil_f32(a) ROUND(f32, "ps", "10", "frintp %0.4s, %1.4s", __builtin_ceilf, a)
#define ceil_f64(a) ROUND(f64, "pd", "10", "frintp %0.2d, %1.2d", __builtin_ceil, a)
#define trunc_f32(a) ROUND(f32, "ps", "11", "frintz %0.4s, %1.4s", __builtin_truncf, a)
#define trunc_f64(a) ROUND(f64, "pd", "11", "frintz %0.2d, %1.2d", __builtin_trunc, a)
#define min_f32(a, b) EXTREME(f32, "vminps", <, a, b)
#define max_f32(a, b) EXTREME(f32, "vmaxps", >, a, b)
#define min_f64(a, b) EXTREME(f64, "vminpd", <, a, b)
#define max_f64(a, b) EXTREME(f64, "vmaxpd", >, a, b)
#define min_i8(a, b) EXTREME(i8, "vpminsb", <, a, b)
#define max_i8(a, b) EXTREME(i8, "vpmaxsb", >, a, b)
#define min_u8(a, b) EXTREME(u8, "vpminub", <, a, b)
#define max_u8(a, b) EXTREME(u8, "vpmaxub", >, a, b)
#define min_i16(a, b) EXTREME(i16, "vpminsw", <, a, b)
#define max_i16(a, b) EXTREME(i16, "vpmaxsw", >, a, b)
#define min_u16(a, b) EXTREME(u16, "vpminuw", <, a, b)
#define max_u16(a, b) EXTREME(u16, "vpmaxuw", >, a, b)
#define min_i32(a, b) EXTREME(i32, "vpminsd", <, a, b)
#define max_i32(a, b) EXTREME(i32, "vpmaxsd", >, a, b)
#define min_u32(a, b) EXTREME(u32, "vpminud", <, a, b)
#define max_u32(a, b) EXTREME(u32, "vpmaxud", >, a, b)
#define min_i64(a, b) LONG_EXTREME(i64, "vpminsq", <, a, b)
#define max_i64(a, b) LONG_EXTREME(i64, "vpmaxsq", >, a, b)
#define min_u64(a, b) LONG_EXTREME(u64, "vpminuq", <, a, b)
#define max_u64(a, b) LONG_EXTREME(u64, "vpmaxuq", >, a, b)

// C's own complex operators and functions, for the lanes of a mask. The others keep what x and y have.
#define DEFINE_COMPLEX(T, Real, n)                                                                             \
    typedef Real _Complex T##c;                                                                                \
    typedef struct { T##v x, y; } T##pair;                                                                     \
    static inline T##c multiply_##T(T##c z, T##c w) { return z * w; }                                          \
    static inline T##c divide_##T(T##c z, T##c w) { return z / w; }                                            \
    OUT_OF_LINE T##pair apply_##T(void *f, T##v x, T##v y, T##v a, T##v b, T##v c, T##v d, u##n##v mask)       \
    {                                                                                                          \
        for_lanes(bits_##n(mask)) {                                                                            \
            const T##c z = __builtin_complex(a[lane], b[lane]), w = __builtin_complex(c[lane], d[lane]);       \
            const T##c result = ((T##c (*)(T##c, T##c))f)(z, w);                                               \
            x[lane] = __real__ result;                                                                         \
            y[lane] = __imag__ result;                                                                         \
        }                                                                                                      \
        return (T##pair){x, y};                                                                                \
    }
DEFINE_COMPLEX(f32, float, 32)
DEFINE_COMPLEX(f64, double, 64)
#define apply(T, f, real, imaginary, ...) \
    { const T##pair both = apply_##T(f, real, imaginary, __VA_ARGS__); real = both.x; imaginary = both.y; }

// As in <sley/detail/atomics.h>. Each gives the value that it found.
#define RETRY(T, address, x, next)                                                                        \
    ({ T *const place = (T *)(address), given = (x), old, new;                                            \
       __atomic_load(place, &old, __ATOMIC_RELAXED);                                                      \
       do new = (next);                                                                                   \
       while ((new != old || new == 0) &&                                                                 \
              !__atomic_compare_exchange(place, &old, &new, 1, __ATOMIC_RELAXED, __ATOMIC_RELAXED));      \
       old; })
#define atomic_add(T, address, x) __atomic_fetch_add((T *)(address), x, __ATOMIC_RELAXED)
#define atomic_and(T, address, x) __atomic_fetch_and((T *)(address), x, __ATOMIC_RELAXED)
#define atomic_or(T, address, x) __atomic_fetch_or((T *)(address), x, __ATOMIC_RELAXED)
#define atomic_xor(T, address, x) __atomic_fetch_xor((T *)(address), x, __ATOMIC_RELAXED)
#define atomic_add_real(T, address, x) RETRY(T, address, x, old + given)
#define atomic_min(T, address, x) RETRY(T, address, x, given < old || given != given ? given : old)
#define atomic_max(T, address, x) RETRY(T, address, x, given > old || given != given ? given : old)
#define atomic_load(T, address) ({ T old; __atomic_load((T *)(address), &old, __ATOMIC_RELAXED); old; })
#define atomic_exchange(T, address, x) \
    ({ T new = (x), old; __atomic_exchange((T *)(address), &new, &old, __ATOMIC_RELAXED); old; })
#define atomic_compare_exchange(T, address, expected, x) \
    ({ T old = (expected), new = (x);                    \
       __atomic_compare_exchange((T *)(address), &old, &new, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED); old; })
// NOLINTEND
// clang-format on
