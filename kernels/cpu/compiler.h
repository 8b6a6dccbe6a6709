/* The compiler extensions that the kernels use, spelt so that GCC and Clang both take them. */
#ifndef KERNELS_CPU_COMPILER_H
#define KERNELS_CPU_COMPILER_H

/* An inlined function is specialised for its constant arguments, which is how one body serves every
 * operator, tile shape and stride. */
#define INLINE static inline __attribute__((always_inline, unused))
#define OUTLINE static __attribute__((noinline))

/* UNROLL is for loops of a constant count, whose arrays should live in registers. */
#define UNROLL_FOUR_TIMES _Pragma("GCC unroll 4")
#ifdef __clang__
#define UNROLL _Pragma("clang loop unroll(full)")
#define NO_UNROLL _Pragma("clang loop unroll(disable) vectorize(disable)")
#define SHUFFLE(index_type, a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define UNROLL _Pragma("GCC unroll 16")
#define NO_UNROLL _Pragma("GCC unroll 1")
#define SHUFFLE(index_type, a, b, ...) __builtin_shuffle(a, b, (index_type){__VA_ARGS__})
#endif

#define EACH_OF_2(f, x) f(0, x), f(1, x)
#define EACH_OF_4(f, x) EACH_OF_2(f, x), f(2, x), f(3, x)
#define EACH_OF_8(f, x) EACH_OF_4(f, x), f(4, x), f(5, x), f(6, x), f(7, x)
#define EACH_OF_16(f, x)                                                                                     \
    EACH_OF_8(f, x), f(8, x), f(9, x), f(10, x), f(11, x), f(12, x), f(13, x), f(14, x), f(15, x)

#endif
